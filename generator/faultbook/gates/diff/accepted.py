"""The file of changes that the team has accepted, each with its reason."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jsonschema_rs

from faultbook.common.cjk import unwrap
from faultbook.common.file_sources import DiskFolder, Edited, FileSource
from faultbook.common.files import CONFLICT_MARKER, exclusively, write_atomically
from faultbook.common.findings import Finding, FindingsError, UserError, error, fails
from faultbook.common.suggest import did_you_mean
from faultbook.yaml_files.builder import Limits
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.editor import Editor
from faultbook.yaml_files.reader import read_yaml
from faultbook.yaml_files.typing_slips import TextFields

FILE = "faultbook-accepted.yaml"
FORMAT = 1
LIMITS = Limits(file_bytes=16 * 1024**2)

_RULE = "accepted-breaks"
_TEXT_FIELDS = TextFields(is_text=lambda path: "reason" in path or "note" in path)
_NEW_FILE = f"""\
# Breaking changes that `faultbook diff` lets pass. `reason` is for the team.
# An optional `note`, text or a mapping from locale to text, goes into the release notes.
format: {FORMAT}
accepted:
"""
_EMPTY: dict[str, Any] = {"enum": [None, False, 0, "", [], {}]}
_FIELDS = {
    "change": {"type": "string"},
    "reason": {"type": ["string", "number"], "pattern": r"\S"},
    "note": {"anyOf": [_EMPTY, {"type": ["string", "object"], "additionalProperties": {"type": "string"}}]},
}
_ITEM = {
    "type": "object",
    "properties": _FIELDS,
    "required": ["change", "reason"],
    "additionalProperties": False,
}
_SCHEMA = {
    "type": "object",
    "properties": {
        "format": {"const": FORMAT},
        "accepted": {"if": _EMPTY, "else": {"type": "array", "items": _ITEM}},
    },
    "required": ["format"],
    "additionalProperties": False,
}
# These are the message and the hint for each field that is missing or wrong.
_WORDING = {
    "change": ("this item names no `change`", "copy the change's id from the output of `faultbook diff`"),
    "reason": (
        "this item gives no `reason`",
        "say why clients can bear it; put text that starts with `#` or holds `: ` in quotes",
    ),
    "note": ("`note` must be text, or a mapping from locale to text", "put it in quotes"),
}


@dataclass(frozen=True)
class Acceptance:
    """One item of the file. `change` is a change's id, and `note` goes into the release notes."""

    change: str
    reason: str
    note: str | Mapping[str, str] = field(default="", compare=False)


def read_accepted(files: FileSource) -> list[Acceptance]:
    """Return the file's items, or none if there is no file. Raises FindingsError if it has errors."""
    document = read_yaml(_content(files), FILE, LIMITS, text_fields=_TEXT_FIELDS)
    if findings := _errors(document):
        raise FindingsError(findings)
    return [
        Acceptance(item["change"].strip(), one_line(item["reason"]), item.get("note") or "")
        for item in document.data.get("accepted") or ()
    ]


def add_accepted(root: Path, acceptance: Acceptance) -> None:
    """Append an item to the project's file, and leave the team's comments and layout as they are."""
    items = [{"change": acceptance.change, "reason": acceptance.reason}]
    folder = DiskFolder(root)
    with exclusively(root / FILE):  # Otherwise two runs could each write the file without the other's item.
        editor = Editor(Edited(folder, {FILE: _content(folder)}), FILE)
        if not editor.append(("accepted",), items):
            hint = f"add an item with `change: {acceptance.change}` and a `reason`"
            raise UserError(f"{FILE} could not be edited safely, so nothing was added", hint)
        write_atomically(root / FILE, editor.content)


def one_line(reason: object) -> str:
    return unwrap(str(reason).strip())


def _content(files: FileSource) -> bytes:
    try:
        return files.read(FILE, LIMITS.file_bytes)
    except FileNotFoundError:
        return _NEW_FILE.encode()


def _errors(document: Document) -> list[Finding]:
    """Return what makes the file unusable: one finding about the whole, or else one for each wrong item."""
    if marker := CONFLICT_MARKER.search(document.text):
        hint = "delete the marker lines, and keep the items of both sides"
        place = document.at(document.text.count("\n", 0, marker.start()), 0)
        return [error(_RULE, place, "a merge conflict is left in the file", hint)]
    if fails(document.findings):  # A warning about a comment does not undo an acceptance.
        return list(document.findings)
    version = document.data.get("format") if isinstance(document.data, dict) else None
    if type(version) is int and version > FORMAT:
        message = f"the file has format {version}, and this Faultbook reads up to {FORMAT}"
        return [error(_RULE, document.place("format"), message, "upgrade Faultbook")]
    failures = list(jsonschema_rs.iter_errors(_SCHEMA, document.data))
    if any(len(failure.instance_path) < 2 for failure in failures):
        message = f"the file must hold `format: {FORMAT}` and a list named `accepted`, and nothing else"
        return [error(_RULE, document.place(), message, "give each item a `change` and a `reason`")]
    # An item's last failure is reported. A misspelt field comes last, because it explains a missing one.
    failures.sort(key=lambda failure: failure.kind.name == "additionalProperties")
    return list({failure.instance_path[1]: _item_error(failure, document) for failure in failures}.values())


def _item_error(failure: jsonschema_rs.ValidationError, document: Document) -> Finding:
    item, inside, details = failure.instance_path[:2], failure.instance_path[2:], failure.kind.as_dict()
    if failure.kind.name == "additionalProperties":
        name = details["unexpected"][0]
        message, hint = (
            f"`{name}` is not a field of an accepted change",
            did_you_mean(name, _FIELDS, "remove it"),
        )
    else:
        name = str(inside[0]) if inside else details.get("property", "change")
        message, hint = _WORDING[name]
    return error(_RULE, document.place(*item, name, key=True), message, hint)
