"""Reading HTTP headers in the forms that libraries and frameworks give them."""

from collections.abc import Iterable
from typing import Any, Protocol


class _HasItems(Protocol):
    def items(self) -> Iterable[tuple[Any, Any]]: ...


Headers = _HasItems | Iterable[tuple[Any, Any]]


def lower_headers(headers: Headers | None) -> dict[str, str]:
    """Names in lower case. A repeated header's values are joined with `, `, as RFC 9110 allows."""
    joined: dict[str, str] = {}
    for raw_name, raw_value in header_pairs(headers or ()):
        name, value = as_str(raw_name).lower(), as_str(raw_value)
        joined[name] = f"{joined[name]}, {value}" if name in joined else value
    return joined


def header_pairs(headers: Any) -> Iterable[tuple[Any, Any]]:
    pairs: Iterable[tuple[Any, Any]] = headers.items() if hasattr(headers, "items") else headers
    return pairs


def as_str(value: object) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)
