"""YAML bytes to a document, or to findings that say why not."""

import json

import yaml

from faultbook.common.findings import Finding, Place, error
from faultbook.registry.file_sources import FileSource
from faultbook.registry.rule_names import Rule
from faultbook.registry.yaml.builder import Builder, Refused
from faultbook.registry.yaml.builder import Limits as Limits
from faultbook.registry.yaml.document import Document
from faultbook.registry.yaml.typing_slips import explain_syntax_error, find_slips

REGISTRY_LIMITS = Limits()


def read_yaml_file(
    files: FileSource, file: str, limits: Limits = REGISTRY_LIMITS, *, foreign: bool = False
) -> tuple[Document, list[Finding]]:
    try:
        content = files.read(file, limits.file_bytes)
    except OSError as fault:
        hint = "check the file's permissions, and its target if it is a link"
        return Document(file, ""), [error(Rule.UNREADABLE_FILE, Place(file), f"{fault.strerror}", hint)]
    return read_yaml(content, file, limits, foreign=foreign)


def read_yaml(
    content: bytes, file: str, limits: Limits = REGISTRY_LIMITS, *, foreign: bool = False
) -> tuple[Document, list[Finding]]:
    """The document, whose `data` is None if it could not be read, and the findings that say why.

    A `foreign` file is not a registry's: its tags are passed over, and valid YAML is taken as meant.
    """
    if len(content) > limits.file_bytes:
        message = f"the file is larger than the limit of {limits.file_bytes // 1024**2} MiB"
        return Document(file, ""), [
            error(Rule.LIMIT, Place(file), message, "split it, or move long text out")
        ]
    try:
        # YAML tells UTF-8, UTF-16 and UTF-32 apart by the same rule as JSON.
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as fault:
        place = Place(file, content.count(b"\n", 0, fault.start) + 1)
        return Document(file, ""), [error(Rule.ENCODING, place, "the file is not UTF-8", "save it as UTF-8")]
    document = Document(file, text.replace("\r\n", "\n").replace("\r", "\n"))
    builder = Builder(document, limits, foreign=foreign)
    try:
        data = builder.build()
    except Refused as refusal:
        causes = [] if foreign or refusal.finding.rule == Rule.LIMIT else find_slips(document)
        return document, builder.findings + (causes or [refusal.finding])
    except yaml.YAMLError as fault:
        causes = [] if foreign else find_slips(document)
        return document, builder.findings + (causes or [explain_syntax_error(document, fault)])
    if data is None:
        message = "the file is empty" + (" apart from comments" if "#" in text else "")
        return document, [error(Rule.EMPTY_FILE, Place(file), message, "fill it in, or delete it")]
    slips = [] if foreign else find_slips(document)
    if not slips:  # else the data is not what was meant, and would only draw misleading findings
        document.data = data
    return document, builder.findings + slips
