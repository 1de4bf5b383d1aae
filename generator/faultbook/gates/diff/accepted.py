"""Breaking changes that the team has accepted, each with its reason."""

import re
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from faultbook.common.cjk import unwrap
from faultbook.common.file_sources import DiskFolder, FileSource
from faultbook.common.files import CONFLICT_MARKER, decoded, exclusively, write_atomically
from faultbook.common.findings import Finding, FindingsError, Place, UserError, error, fails
from faultbook.common.suggest import did_you_mean
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.reader import Limits, read_yaml
from faultbook.yaml_files.typing_slips import TextFields
from faultbook.yaml_files.writer import dump_yaml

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


def read_accepted(files: FileSource) -> list[Acceptance]:
    """Raises FindingsError if the file has faults."""
    return _parsed(_content(files))


def add_accepted(root: Path, acceptance: Acceptance) -> None:
    with exclusively(root / FILE):  # or two runs could each write the file without the other's item
        _append(root, acceptance)


def _append(root: Path, acceptance: Acceptance) -> None:
    """Edits the text, so that the team's comments and layout stay."""
    content = _content(DiskFolder(root))
    before, text = _parsed(content), decoded(content)
    newline = "\r\n" if "\r\n" in text else "\n"
    text = re.sub(r"(?m)^accepted: *\[\]", "accepted:", text.replace("\r\n", "\n")).rstrip("\n") + "\n"
    first_item = re.search(r"(?m)^( *)- ", text)
    item = dump_yaml([{"change": acceptance.change, "reason": acceptance.reason}])
    text += textwrap.indent(item, first_item[1] if first_item else "  ")
    content = text.replace("\n", newline).encode()
    with suppress(FindingsError):
        if _parsed(content) == [*before, acceptance]:
            return write_atomically(root / FILE, content)
    hint = f"add an item with `change: {acceptance.change}` and a `reason`"
    raise UserError(f"{FILE} does not end with its `accepted` list, so nothing was added", hint)


def _content(files: FileSource) -> bytes:
    try:
        return files.read(FILE, LIMITS.file_bytes)
    except FileNotFoundError:
        return _EMPTY.encode()


def _parsed(content: bytes) -> list[Acceptance]:
    document = read_yaml(content, FILE, LIMITS, text_fields=TextFields(lambda path: "reason" in path))

    def fault(place: Place, message: str, hint: str) -> FindingsError:
        return FindingsError([error("accepted-breaks", place, message, hint)])

    if marker := CONFLICT_MARKER.search(document.text):
        place = document.at(document.text.count("\n", 0, marker.start()), 0)
        hint = "delete the marker lines, and keep the items of both sides"
        raise fault(place, "a merge conflict is left in the file", hint)
    if fails(document.findings):  # a warning about a comment does not unmake an acceptance
        raise FindingsError(document.findings)
    data = document.data if isinstance(document.data, dict) else {}
    version, items = data.get("format"), data.get("accepted") or []
    if type(version) is int and version > FORMAT:
        message = f"the file has format {version}, and this Faultbook reads up to {FORMAT}"
        raise fault(document.place("format"), message, "upgrade Faultbook")
    if version != FORMAT or not isinstance(items, list) or data.keys() - {"format", "accepted"}:
        message = f"the file must hold `format: {FORMAT}` and a list named `accepted`, and nothing else"
        raise fault(document.place(), message, "give each item a `change` and a `reason`")
    if findings := [found for index, item in enumerate(items) if (found := _fault(item, index, document))]:
        raise FindingsError(findings)
    return [
        Acceptance(each["change"].strip(), one_line(each["reason"]), each.get("note") or "") for each in items
    ]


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
