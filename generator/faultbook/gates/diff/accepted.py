"""Breaking changes that the team has accepted, each with its reason."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from faultbook.common.cjk import unwrap
from faultbook.common.files import exclusively, write_atomically
from faultbook.common.findings import Finding, FindingsError, UserError, error, fails
from faultbook.common.suggest import did_you_mean
from faultbook.registry.file_sources import Folder
from faultbook.registry.loader.translation_state import CONFLICT_MARKER, decoded
from faultbook.registry.yaml.document import Document
from faultbook.registry.yaml.reader import Limits, read_yaml
from faultbook.registry.yaml.writer import dump_yaml

FILE = "faultbook-accepted.yaml"
FORMAT = 1
LIMITS = Limits(file_bytes=16 * 1024**2)

_FIELDS = ("change", "reason", "note")
_EMPTY = f"""\
# Breaking changes that `faultbook diff` lets pass. `reason` is for the team.
# An optional `note`, text or a mapping from locale to text, goes into the release notes.
format: {FORMAT}
accepted:
"""


@dataclass(frozen=True)
class Acceptance:
    change: str  # a change's id
    reason: str
    note: str | Mapping[str, str] = field(default="", compare=False)


def read_accepted(root: Path) -> list[Acceptance]:
    """Raises FindingsError if the file has faults."""
    acceptances, findings = parse(_content(root))
    if findings:
        raise FindingsError(findings)
    return acceptances


def add_accepted(root: Path, acceptance: Acceptance) -> None:
    with exclusively(root / FILE):  # or two runs could each write the file without the other's item
        _append(root, acceptance)


def _append(root: Path, acceptance: Acceptance) -> None:
    """Edits the text, so that the team's comments and layout stay."""
    before = read_accepted(root)
    text = decoded(_content(root))
    newline = "\r\n" if "\r\n" in text else "\n"
    text = re.sub(r"(?m)^accepted: *\[\]", "accepted:", text.replace("\r\n", "\n")).rstrip("\n") + "\n"
    first_item = re.search(r"(?m)^( *)- ", text)
    item = dump_yaml([{"change": acceptance.change, "reason": acceptance.reason}])
    text += textwrap.indent(item, first_item[1] if first_item else "  ")
    content = text.replace("\n", newline).encode()
    if parse(content) != ([*before, acceptance], []):
        raise UserError(
            f"{FILE} does not end with its `accepted` list, so nothing was added",
            hint=f"add an item with `change: {acceptance.change}` and a `reason`",
        )
    write_atomically(root / FILE, content)


def _content(root: Path) -> bytes:
    try:
        return Folder(root).read(FILE, LIMITS.file_bytes)
    except FileNotFoundError:
        return _EMPTY.encode()


def parse(content: bytes) -> tuple[list[Acceptance], list[Finding]]:
    document, findings = read_yaml(content, FILE, LIMITS)
    if marker := CONFLICT_MARKER.search(document.text):
        place = document.at(document.text.count("\n", 0, marker.start()), 0)
        hint = "delete the marker lines, and keep the items of both sides"
        return [], [error("accepted-breaks", place, "a merge conflict is left in the file", hint)]
    if fails(findings):  # a warning about a comment does not unmake an acceptance
        return [], findings
    data = document.data if isinstance(document.data, dict) else {}
    version, items = data.get("format"), data.get("accepted") or []
    if type(version) is int and version > FORMAT:
        message = f"the file has format {version}, and this Faultbook reads up to {FORMAT}"
        return [], [error("accepted-breaks", document.place("format"), message, "upgrade Faultbook")]
    if version != FORMAT or not isinstance(items, list) or data.keys() - {"format", "accepted"}:
        message = f"the file must hold `format: {FORMAT}` and a list named `accepted`, and nothing else"
        return [], [
            error("accepted-breaks", document.place(), message, "give each item a `change` and a `reason`")
        ]
    findings = [fault for index, item in enumerate(items) if (fault := _fault(item, index, document))]
    if findings:
        return [], findings
    return [
        Acceptance(item["change"].strip(), one_line(item["reason"]), item.get("note") or "") for item in items
    ], []


def one_line(reason: object) -> str:
    return unwrap(str(reason).strip())


def _fault(item: Any, index: int, document: Document) -> Finding | None:
    def fault(message: str, hint: str, *path: str) -> Finding:
        return error("accepted-breaks", document.place("accepted", index, *path, key=True), message, hint)

    for name in item if isinstance(item, dict) else ():
        if name not in _FIELDS:
            hint = did_you_mean(name, _FIELDS, "remove it")
            return fault(f"`{name}` is not a field of an accepted change", hint, name)
    if not isinstance(item, dict) or not isinstance(item.get("change"), str):
        return fault(
            "this item names no `change`", "copy the change's id from the output of `faultbook diff`"
        )
    if type(item.get("reason")) not in (str, int, float) or not one_line(item["reason"]):
        hint = "say why clients can bear it; put text that starts with `#` or holds `: ` in quotes"
        return fault("this item gives no `reason`", hint, "reason")
    note = item.get("note") or ""
    if not all(isinstance(text, str) for text in (note.values() if isinstance(note, dict) else [note])):
        return fault("`note` must be text, or a mapping from locale to text", "put it in quotes", "note")
    return None
