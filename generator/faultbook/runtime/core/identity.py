"""This module says which entry an error's body belongs to, for clients, `verify` and `explain` alike."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

BLANK = "about:blank"  # This is the type of a problem that means no more than its status.
URI_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")  # A URI that starts with this is absolute.

Entry_co = TypeVar("Entry_co", covariant=True)


class KnownProblems(Protocol[Entry_co]):
    """This holds an API's problem types. A loaded catalog and the generator's registry both fit it."""

    @property
    def types(self) -> Mapping[str, Entry_co]:
        """Return the problem types by type URI."""
        ...

    @property
    def problems_by_code(self) -> Mapping[str, Sequence[Entry_co]]:
        """Return the problem types by code."""
        ...

    @property
    def code_member(self) -> str:
        """Return the name of the member that holds a body's code."""
        ...


class Identity(NamedTuple, Generic[Entry_co]):
    """An identity is what a problem's body says about which error it is."""

    type: str  # This is the body's `type` made absolute, or `about:blank` if it has none.
    entries: Sequence[Entry_co]  # There are several only where groups share the body's code.
    code: str | None  # This is the body's code as text, whether it is registered or not.
    code_holder: Mapping[str, Any]  # This is the body, or its `error` if the code is in there.


def identify(known: KnownProblems[Entry_co], body: Mapping[str, Any], url: str | None) -> Identity[Entry_co]:
    """Find a problem's entry by its `type` or, if it has none, by its code. `url` is the response's."""
    code, holder = find_code(body, known.code_member, known.problems_by_code)
    uri = body.get("type")
    if not isinstance(uri, str) or uri in ("", BLANK):
        return Identity(BLANK, known.problems_by_code.get(code or "", ()), code, holder)
    types = known.types
    uri = resolved_type(uri, url, types)
    return Identity(uri, (types[uri],) if uri in types else (), code, holder)


def find_code(
    body: Mapping[str, Any], member: str, registered: Container[str]
) -> tuple[str | None, Mapping[str, Any]]:
    """Return the code at the top level or inside `error`, and the object that holds it.

    Where both have a code, the top level's counts unless only the other is registered.
    """
    outer, error = code_text(body.get(member)) or None, body.get("error")
    inner = code_text(error.get(member)) if isinstance(error, dict) else None
    if inner and (outer is None or (inner in registered and outer not in registered)):
        return inner, body["error"]
    return outer, body


def code_text(value: object) -> str | None:
    """Return a code as text.

    A whole number counts if it has up to 15 digits, which JavaScript reads exactly.
    """
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return str(int(value)) if abs(value) < 10**15 and value == int(value) else None


class _Coded(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def code(self) -> str | None: ...
    @property
    def renamed_to(self) -> str | None: ...


Coded = TypeVar("Coded", bound=_Coded)


def index_by_code(entries: Iterable[Coded]) -> dict[str, list[Coded]]:
    """Index entries by their codes. An earlier name is skipped if its successor has the same code."""
    by_key = {entry.key: entry for entry in entries}
    index: dict[str, list[Coded]] = {}
    for entry in by_key.values():
        successor = by_key.get(entry.renamed_to or "")
        if entry.code and not (successor and successor.code == entry.code):
            index.setdefault(entry.code, []).append(entry)
    return index


def resolved_type(reference: str, url: str | None, registered: Container[str]) -> str:
    """Make a relative type absolute, using the response's URL.

    A type that is registered in relative form stays relative, or it would differ from host to host.
    """
    if url is None or reference in registered or URI_SCHEME.match(reference):
        return reference
    from urllib.parse import urljoin  # Few types are relative, and importing this takes a millisecond.

    try:
        # The URL's user, password and query are removed, or they would reach logs as part of the type.
        return urljoin(re.sub(r"(?<=://)[^/?#]*@|[?#].*", "", url), reference)
    except ValueError:
        return reference
