"""Findings, which every check reports, and the two exceptions with which a command stops."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True, order=True)
class Place:
    """A place in a user's file. Lines and columns count from 1."""

    file: str  # It is relative to the project, with forward slashes.
    line: int = 1
    column: int = 1
    length: int = 1  # This many characters are underlined.
    source: str = ""  # This is the line's text, or empty where that must not be shown.

    def without_source(self) -> "Place":
        """Return the place without its line's text, which may add nothing or be a whole minified file."""
        return Place(self.file, self.line, self.column)


@dataclass(frozen=True, slots=True, order=True)
class Finding:
    """Something that a check found. `rule` names the check, and `hint` says what to do about it."""

    place: Place
    severity: Severity
    rule: str
    message: str
    hint: str


def error(rule: str, place: Place, message: str, hint: str = "") -> Finding:
    """Make a finding that fails the command."""
    return Finding(place, "error", rule, message, hint)


def warning(rule: str, place: Place, message: str, hint: str = "") -> Finding:
    """Make a finding that fails the command under `--strict`."""
    return Finding(place, "warning", rule, message, hint)


def note(rule: str, place: Place, message: str, hint: str = "") -> Finding:
    """Make a finding that is worth telling, and never fails the command."""
    return Finding(place, "note", rule, message, hint)


def fails(findings: Iterable[Finding], *, strict: bool = False) -> bool:
    """Say whether these findings make the command fail."""
    failing = ("error", "warning") if strict else ("error",)
    return any(finding.severity in failing for finding in findings)


class FindingsError(Exception):
    """Stops a command because of these findings. The exit code is 1."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)


class UserError(Exception):
    """Stops a command that cannot run, for a reason that the user can mend. The exit code is 2."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message
