"""The result of looking up an error: its entry, or else as much as is known about it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from faultbook.registry.model import Entry

_STATUS = re.compile(r"(?i)(?:HTTP\s*)?([45][0-9][0-9])(?:\s+[a-z ]+)?")


@dataclass(frozen=True, kw_only=True)
class LookupResult:
    """One error that a query named, or that a response held."""

    entry: Entry | None = None
    status: int | None = None
    name: str | None = None  # This is the type or the code that a response gave.
    is_async: bool = False  # It is the error of a failed resource, so the request was accepted.
    is_code: bool = False  # `name` is a code, and no HTTP status came with it.
    body: Mapping[str, Any] | None = None  # This is None unless the error came from a response.
    wait: float | None = None  # These are the seconds that `Retry-After` asks for.
    may_be_ours: bool = False  # The response says that it is a problem, but no type was read from it.
    is_mention: bool = False  # It was read from a line's words, and not from a response's members.
    near: Sequence[Entry] = ()  # These entries have a name like `name`, which no entry has.
    candidates: Sequence[Entry] = ()  # These entries, of several groups, all fit the code or the name.

    @property
    def entries(self) -> Sequence[Entry]:
        """Return the entry, or else the candidates."""
        return [self.entry] if self.entry else self.candidates

    def matched_to(self, entries: Sequence[Entry]) -> Self:
        """Return the result with its entry, or with its candidates if there are several."""
        return replace(self, entry=entries[0]) if len(entries) == 1 else replace(self, candidates=entries)


def error_status(text: str) -> int | None:
    """Read an error status as people write it, such as `404`, `HTTP 404` or `404 Not Found`."""
    found = _STATUS.fullmatch(text)
    return int(found[1]) if found else None
