"""Reading a YAML file into a `Document`, which holds its data or the findings that say why it has none."""

import json
import re

import yaml

from faultbook.common.file_sources import FileSource
from faultbook.common.files import with_newlines
from faultbook.common.findings import Finding, Place, error
from faultbook.common.rule_names import Rule
from faultbook.yaml_files.builder import DataBuilder, Limits, UnreadableYaml, VerbatimBuilder
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.typing_slips import NO_TEXT_FIELDS, TextFields, explain_syntax_error, find_slips

REGISTRY_LIMITS = Limits()
FOREIGN_LIMITS = Limits(file_bytes=64 * 1024**2, depth=128, alias_growth=20_000_000)

JSON_START = re.compile(r'\s*(?:\[\s*)*\{\s*"')
# JSON allows these in a string, and YAML does not. An escaped backslash is matched only to step over it.
_JSON_ONLY = re.compile(
    r"(?i)\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})|([\x7f-\x9f\u2028\u2029\ufffe\uffff])"
)


def read_yaml_file(
    files: FileSource,
    file: str,
    limits: Limits = REGISTRY_LIMITS,
    *,
    text_fields: TextFields = NO_TEXT_FIELDS,
    foreign: bool = False,
    verbatim: bool = False,
) -> Document:
    """Read a file of a project, as `read_yaml` does."""
    try:
        content = files.read(file, limits.file_bytes)
    except OSError as fault:
        hint = "check the file's permissions, and its target if it is a link"
        return Document.unread(Rule.UNREADABLE_FILE, Place(file), f"{fault.strerror}", hint)
    return read_yaml(content, file, limits, text_fields=text_fields, foreign=foreign, verbatim=verbatim)


def read_yaml(
    content: bytes,
    file: str,
    limits: Limits = REGISTRY_LIMITS,
    *,
    text_fields: TextFields = NO_TEXT_FIELDS,
    foreign: bool = False,
    verbatim: bool = False,
) -> Document:
    """Read a file's bytes. If that fails, the document's `data` is None and its last finding says why.

    `text_fields` says where the file holds text that a comment or a comma may have cut short.

    A `foreign` file is one that was not written for Faultbook, such as an OpenAPI document. Its tags are
    ignored, and it is not searched for typing slips. With `verbatim` too, its values keep their tags and
    their spellings, so that it can be written again.
    """
    if len(content) > limits.file_bytes:
        message = f"the file is larger than the limit of {limits.file_bytes // 1024**2} MiB"
        return Document.unread(Rule.LIMIT, Place(file), message, "split it, or move long text out")
    try:
        # YAML tells UTF-8, UTF-16 and UTF-32 apart by the same rule as JSON.
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as fault:
        place = Place(file, content.count(b"\n", 0, fault.start) + 1)
        return Document.unread(Rule.ENCODING, place, "the file is not UTF-8", "save it as UTF-8")
    return read_yaml_text(text, file, limits, text_fields=text_fields, foreign=foreign, verbatim=verbatim)


def read_yaml_text(
    text: str,
    file: str,
    limits: Limits,
    *,
    text_fields: TextFields = NO_TEXT_FIELDS,
    foreign: bool,
    is_stream: bool = False,
    verbatim: bool = False,
) -> Document:
    """Read decoded text, as `read_yaml` does. With `is_stream`, the data is a list of its YAML documents."""
    looks_like_json = foreign and JSON_START.match(text) is not None
    if looks_like_json:
        text = _JSON_ONLY.sub(_as_yaml_escape, text)
    document = Document(file, with_newlines(text), is_stream=is_stream)
    builder = (
        VerbatimBuilder(document, limits, is_json=looks_like_json and not file.endswith((".yaml", ".yml")))
        if verbatim
        else DataBuilder(document, limits, None if foreign else text_fields)
    )
    reasons = _fill(document, builder, foreign=foreign)
    document.findings = (*builder.findings, *reasons)
    return document


def _fill(document: Document, builder: DataBuilder, *, foreign: bool) -> list[Finding]:
    """Give the document its data, or return the reasons why it gets none.

    A typing slip is reported in place of the error that it causes. Data with a slip is not what was meant,
    and would only draw misleading findings.
    """

    def slips() -> list[Finding]:
        return [] if foreign else find_slips(document)

    try:
        data = builder.build()
    except UnreadableYaml as stop:
        return [stop.finding] if stop.finding.rule == Rule.LIMIT else slips() or [stop.finding]
    except yaml.YAMLError as fault:
        return slips() or [explain_syntax_error(document, fault)]
    if data is None:
        message = "the file is empty" + (" apart from comments" if "#" in document.text else "")
        return [error(Rule.EMPTY_FILE, Place(document.file), message, "fill it in, or delete it")]
    if not (reasons := slips()):
        document.data = data
    return reasons


def _as_yaml_escape(match: re.Match[str]) -> str:
    high_surrogate, low_surrogate, character = match.groups()
    if high_surrogate:
        return bytes.fromhex(high_surrogate + low_surrogate).decode("utf-16-be")
    return f"\\u{ord(character):04x}" if character else match[0]
