"""This module reads what a server or a proxy sent. No response, however malformed, makes it raise."""

import json
import re
from collections.abc import Callable, Container, Mapping, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from ..core.contract import Contract
from ..core.entries import CatalogEntry
from ..core.headers import Headers, as_str, header_pairs
from ..core.identity import code_text, identify
from ..core.json_types import has_type
from ..core.problems import ASYNC_MEMBERS, BLANK, STANDARD_MEMBERS, AsyncFailure, Problem
from ..core.statuses import phrase
from .responses import MAX_BODY_BYTES

MAX_DEPTH = 64  # A body that nests deeper than this is read as an empty one.

# A received problem has only the headers that match this. Problems end up in logs, error trackers and
# queues, and any other header may be a credential.
SAFE_HEADER = re.compile(
    "retry-after|date|(x-)?rate-?limit(-(limit|remaining|reset|used|policy))?"
    "|(x-)?(request|correlation|trace)-id|traceparent"
    "|content-type|content-language|www-authenticate|proxy-authenticate"
    "|allow|accept|accept-encoding|accept-patch|accept-post|content-range|etag|deprecation|sunset"
)

Entry = TypeVar("Entry", bound=CatalogEntry)


def parse_problem(
    catalog: Contract, status: int, all_headers: Headers | None, body: bytes | str, url: str | None
) -> Problem:
    """Read an error response. A standard member that is not text counts as absent (RFC 9457, 3.1)."""
    headers, members = _safe_headers(all_headers), json_object(body)
    if not members:
        request_id = catalog.find_request_id(members, headers)
        return Problem(
            BLANK, status, phrase(status), None, None, {}, headers, None, True, None, (), request_id
        )

    uri, entries, code, code_holder = identify(catalog, members, url)
    entry, candidates = _one_or_names(entries)
    schemas = catalog.schemas(entry) if entry else {}
    if entry and uri == BLANK:  # The entry was found by its code, and its values are beside that code.
        uri = entry.type
        members |= {name: code_holder[name] for name in schemas if name in code_holder}
    title, detail, instance = members.get("title"), members.get("detail"), members.get("instance")
    if not (title and isinstance(title, str)):
        title = entry.title() if entry else phrase(status)
    # The arguments are positional because keywords make this call twice as slow.
    return Problem(
        uri,
        status,
        title,
        detail if isinstance(detail, str) else None,
        instance if isinstance(instance, str) else None,
        _extensions(members, STANDARD_MEMBERS, schemas),
        headers,
        entry,
        True,  # The problem was received.
        (entry and entry.code) or code,
        candidates,
        catalog.find_request_id(members, headers),
        field_wording=catalog.field_wording,
    )


def parse_failure(catalog: Contract, error: Mapping[str, Any]) -> AsyncFailure:
    """Read the `error` of a failed resource. The entry supplies the texts that the server left out."""
    code = code_text(error.get("code"))
    entry, candidates = _one_or_names(catalog.async_errors_by_code.get(code or "", ()))
    values = _extensions(error, ASYNC_MEMBERS, catalog.schemas(entry) if entry else {})
    detail, next_action = (
        _string(error, field) or (entry.message(field, None, values) if entry else None)
        for field in ("detail", "next_action")
    )
    title = _string(error, "title") or (entry.title() if entry else None)
    return AsyncFailure(code, title, detail, next_action, values, entry, candidates)


def _safe_headers(headers: Headers | None) -> dict[str, str]:
    """Return the headers that hold no secret, in the form that `lower_headers` gives."""
    safe: dict[str, str] = {}
    for raw_name, value in header_pairs(headers) if headers else ():
        if name := _safe_name(raw_name):
            safe[name] = f"{safe[name]}, {as_str(value)}" if name in safe else as_str(value)
    return safe


@lru_cache(maxsize=256)  # An API sends the same few names in every response.
def _safe_name(raw_name: object) -> str | None:
    name = as_str(raw_name).lower()
    return name if SAFE_HEADER.fullmatch(name) else None


def _one_or_names(entries: Sequence[Entry]) -> tuple[Entry | None, tuple[str, ...]]:
    """Return the entry if there is exactly one. If there are several, return their names instead."""
    if len(entries) > 1:
        return None, tuple(entry.name for entry in entries)
    return entries[0] if entries else None, ()


def _extensions(
    members: Mapping[str, Any], standard: Container[str], schemas: Mapping[str, Mapping[str, Any]]
) -> dict[str, Any]:
    """Return the members that are not standard. One of the wrong JSON type counts as absent."""
    return {
        name: value
        for name, value in members.items()
        if name not in standard and (name not in schemas or has_type(value, schemas[name]))
    }


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


# This returns the JSON value that a text starts with, and the position at which it ends.
_decode_start: Callable[[str], tuple[dict[str, Any], int]] = json.JSONDecoder(
    parse_constant=_refuse
).raw_decode


def json_object(body: bytes | str) -> dict[str, Any]:
    """Return a body's members, whatever its media type. Only a JSON object in UTF-8 has any."""
    if len(body) > MAX_BODY_BYTES:
        return {}
    try:
        text = (body if isinstance(body, str) else str(body, "utf-8")).removeprefix("\ufeff").strip(" \t\r\n")
        if not text.startswith("{"):
            return {}
        members, end = _decode_start(text)
    except (ValueError, RecursionError):
        return {}
    # Nearly every body has too few brackets to be too deep, and counting them is quicker than a walk.
    if end < len(text) or (text.count("[") + text.count("{") > MAX_DEPTH and _too_deep(members)):
        return {}
    return members


def _too_deep(value: object) -> bool:
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH):
        children = (child for item in level for child in (item.values() if type(item) is dict else item))
        level = [child for child in children if type(child) in (dict, list)]
    return bool(level)


def _string(members: Mapping[str, Any], name: str) -> str | None:
    value = members.get(name)
    return value if isinstance(value, str) else None
