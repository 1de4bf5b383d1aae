"""This module reads HTTP headers in the forms that libraries and frameworks give them."""

from collections.abc import Iterable
from typing import Any, Protocol


class _HasItems(Protocol):
    def items(self) -> Iterable[tuple[Any, Any]]: ...


# Headers may be a mapping or a list of pairs, of text or of bytes.
Headers = _HasItems | Iterable[tuple[Any, Any]]


def lower_headers(headers: Headers | None) -> dict[str, str]:
    """Return headers by lower-case name. A repeated header's values are joined with `, `, as in RFC 9110."""
    joined: dict[str, str] = {}
    for raw_name, raw_value in header_pairs(headers or ()):
        name, value = as_str(raw_name).lower(), as_str(raw_value)
        joined[name] = f"{joined[name]}, {value}" if name in joined else value
    return joined


def header_pairs(headers: Any) -> Iterable[tuple[Any, Any]]:
    """Return the names and values of a mapping, or a list of pairs as it is."""
    pairs: Iterable[tuple[Any, Any]] = headers.items() if hasattr(headers, "items") else headers
    return pairs


def as_str(value: object) -> str:
    """Return a header's name or value as text."""
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)
