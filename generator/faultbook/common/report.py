"""Printing findings as text, as JSON or as GitHub annotations."""

import json
import os
import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from faultbook.common.findings import Finding, Place, Severity

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_EXCERPT_WIDTH = 120
_FIRST_FEW = 5


def printable(text: str) -> str:
    """Replace the characters that could control a terminal. Tabs and newlines stay."""
    return _CONTROLS.sub("\ufffd", text)


def counted(number: int, noun: str, plural: str = "") -> str:
    """Write a number with its noun, as in `1 entry` or `2,000 entries`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def as_error(message: str, hint: str = "") -> str:
    """Format the message of a command that could not run."""
    return printable(f"error: {message}\n" + (f"  help: {hint}\n" if hint else ""))


def summary(findings: Iterable[Finding]) -> str:
    """Count the errors and the warnings in one line."""
    counts = Counter(finding.severity for finding in findings)
    return f"{counted(counts['error'], 'error')}, {counted(counts['warning'], 'warning')}"


def as_text(findings: Sequence[Finding]) -> str:
    return printable("".join(map(_text_block, findings)))


def shortened(
    findings: Sequence[Finding], how_to_see_all: str, write: Callable[[Sequence[Finding]], str] = as_text
) -> str:
    """Write the first few findings of each rule, and then a line that counts the rest of each."""
    counts: Counter[tuple[Severity, str]] = Counter()
    shown = []
    for finding in findings:
        counts[finding.severity, finding.rule] += 1
        if counts[finding.severity, finding.rule] <= _FIRST_FEW:
            shown.append(finding)
    rest = "".join(
        f"... and {count - _FIRST_FEW:,} more of {severity}[{rule}]\n"
        for (severity, rule), count in counts.most_common()
        if count > _FIRST_FEW
    )
    return write(shown) + (f"{rest}  help: {how_to_see_all}\n\n" if rest else "")


def as_json(findings: Sequence[Finding]) -> str:
    records = [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "file": finding.place.file,
            "line": finding.place.line,
            "column": finding.place.column,
            "message": finding.message,
            "hint": finding.hint,
            "source": finding.place.source,
        }
        for finding in findings
    ]
    # ASCII escapes survive any console encoding.
    return json.dumps(records, indent=2) + "\n"


def as_github(findings: Sequence[Finding]) -> str:
    return printable("".join(map(_annotation, findings)))


FORMATS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "text": as_text,
    "json": as_json,
    "github": as_github,
}


def _text_block(finding: Finding) -> str:
    place = finding.place
    head = f"{place.file}:{place.line}:{place.column}: {finding.severity}[{finding.rule}]: {finding.message}"
    lines = [head.replace("\n", " ")]
    if place.source:
        lines += _excerpt(place)
    if finding.hint:
        lines.append("  help: " + finding.hint.replace("\n", " "))
    return "\n".join(lines) + "\n\n"


def _excerpt(place: Place) -> list[str]:
    """Return the line of source, and the carets that underline the place in it."""
    start = place.column - 1
    left = max(0, start - _EXCERPT_WIDTH // 2) if len(place.source) > _EXCERPT_WIDTH else 0
    shown = place.source[left : left + _EXCERPT_WIDTH].replace("\t", " ")
    start -= left
    carets = "^" * max(1, cells(shown[start : start + place.length]))
    number = f"{place.line:>4}"
    return [f"{number} | {shown}", f"{' ' * len(number)} | {' ' * cells(shown[:start])}{carets}"]


def cells(text: str) -> int:
    """Measure text in a terminal's columns, where most Japanese characters take two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _annotation(finding: Finding) -> str:
    place = finding.place
    level = "notice" if finding.severity == "note" else finding.severity
    path = _from_workspace(place.file)
    file = _escape(path).replace(":", "%3A").replace(",", "%2C")
    # GitHub shows ten annotations of a kind. The rest are only in the log, which has just the message.
    message = _escape(
        f"{path}:{place.line}: {finding.message}" + (f"\nhelp: {finding.hint}" if finding.hint else "")
    )
    return f"::{level} file={file},line={place.line},col={place.column},title={finding.rule}::{message}\n"


def _from_workspace(file: str) -> str:
    """Return a file's path from the repository's root, as GitHub wants it.

    The project may be a folder below that.
    """
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if workspace and Path.cwd().is_relative_to(workspace):
        return posixpath.normpath((Path.cwd().relative_to(workspace) / file).as_posix())
    return file


def _escape(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
