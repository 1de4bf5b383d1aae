"""What every check reports, and the two ways in which a command stops."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True, order=True)
class Place:
    file: str  # relative to the project, with forward slashes
    line: int = 1
    column: int = 1
    length: int = 1  # characters to underline
    source: str = ""  # the line's text; empty where it must not be shown

    def without_source(self) -> "Place":
        """For a line that adds nothing, or that may be a whole minified file."""
        return Place(self.file, self.line, self.column)


@dataclass(frozen=True, slots=True, order=True)
class Finding:
    place: Place
    severity: Severity
    rule: str
    message: str
    hint: str


def error(rule: str, place: Place, message: str, hint: str = "") -> Finding:
    return Finding(place, "error", rule, message, hint)


def warning(rule: str, place: Place, message: str, hint: str = "") -> Finding:
    return Finding(place, "warning", rule, message, hint)


def note(rule: str, place: Place, message: str, hint: str = "") -> Finding:
    """Worth telling, and never a reason to fail."""
    return Finding(place, "note", rule, message, hint)


def fails(findings: Iterable[Finding], *, strict: bool = False) -> bool:
    failing = ("error", "warning") if strict else ("error",)
    return any(finding.severity in failing for finding in findings)


class FindingsError(Exception):
    """The work stopped on these findings. Exit 1."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)


class UserError(Exception):
    """The command could not run, for a reason that the user can mend. Exit 2, no traceback."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message
