"""Reading what a server or proxy sent. Nothing here raises on it."""

import json
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

from ..core.contract import Contract, Entry
from ..core.json_types import has_type
from ..core.problems import ASYNC_MEMBERS, BLANK, STANDARD_MEMBERS, AsyncFailure, Problem
from ..core.statuses import phrase
from .responses import MAX_BODY_BYTES

# A body that nests deeper is read as an empty one.
MAX_DEPTH = 64

URI_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
# A problem ends up in logs, error trackers and queues, and a header that we do not know may be a credential.
KEPT_HEADER = re.compile(
    "retry-after|date|(x-)?rate-?limit(-(limit|remaining|reset|used|policy))?"
    "|(x-)?(request|correlation|trace)-id|traceparent"
    "|content-type|content-language|www-authenticate|proxy-authenticate"
    "|allow|accept|accept-encoding|accept-patch|accept-post|content-range|etag|deprecation|sunset"
)


def parse_problem(
    catalog: Contract, status: int, headers: Mapping[str, str], body: bytes | str, url: str | None
) -> Problem:
    members = json_object(body)
    uri = resolved_type(_string(members, "type") or BLANK, url, catalog.types)
    entry = catalog.types.get(uri)
    code, holder = find_code(members, catalog.code_member, catalog.problems_by_code)
    candidates: tuple[str, ...] = ()
    if uri == BLANK:
        entry, candidates = _only(catalog.problems_by_code.get(code or "", ()))
        if entry:
            uri = entry.type
            members |= {name: holder[name] for name in catalog.schemas(entry) if name in holder}
    extensions = _extensions(members, STANDARD_MEMBERS, catalog.schemas(entry) if entry else {})
    return Problem(
        type=uri,
        status=status,
        title=_string(members, "title") or (entry.title() if entry else phrase(status)),
        detail=_string(members, "detail"),
        instance=_string(members, "instance"),
        extensions=extensions,
        headers={name: value for name, value in headers.items() if KEPT_HEADER.fullmatch(name)},
        entry=entry,
        received=True,
        code=(entry.code if entry else None) or code,
        candidates=candidates,
        request_id=find_request_id(catalog, members, headers),
    )


def parse_failure(catalog: Contract, error: Mapping[str, Any]) -> AsyncFailure:
    code = code_text(error.get("code"))
    entry, candidates = _only(catalog.async_errors_by_code.get(code or "", ()))
    values = _extensions(error, ASYNC_MEMBERS, catalog.schemas(entry) if entry else {})
    detail, next_action = (
        _string(error, field) or (entry.message(field, None, values) if entry else None)
        for field in ("detail", "next_action")
    )
    title = _string(error, "title") or (entry.title() if entry else None)
    return AsyncFailure(code, title, detail, next_action, values, entry, candidates)


def find_code(
    body: Mapping[str, Any], member: str, registered: Container[str]
) -> tuple[str | None, Mapping[str, Any]]:
    """The code at the top level or inside `error`, and the object that holds it. A registered one wins."""
    outer, error = code_text(body.get(member)) or None, body.get("error")
    inner = code_text(error.get(member)) if isinstance(error, dict) else None
    if inner and (outer is None or (inner in registered and outer not in registered)):
        return inner, body["error"]
    return outer, body


def find_request_id(catalog: Contract, members: Mapping[str, Any], headers: Mapping[str, str]) -> str | None:
    in_body = _string(members, catalog.request_id_member or "request_id")
    return in_body or headers.get("x-request-id") or headers.get("request-id") or None


def code_text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    # JavaScript reads a whole number of up to 15 digits exactly.
    return str(int(value)) if has_type(value, {"type": "integer"}) and abs(value) < 10**15 else None


def _only(entries: Sequence[Entry]) -> tuple[Entry | None, tuple[str, ...]]:
    """The one entry, or else the names of the several."""
    return (entries[0], ()) if len(entries) == 1 else (None, tuple(entry.name for entry in entries))


def _extensions(
    members: Mapping[str, Any], standard: Container[str], schemas: Mapping[str, Mapping[str, Any]]
) -> dict[str, Any]:
    # RFC 9457, 3.1: a member of the wrong JSON type counts as absent.
    return {
        name: value
        for name, value in members.items()
        if name not in standard and (name not in schemas or has_type(value, schemas[name]))
    }


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


_decode = json.JSONDecoder(parse_constant=_refuse).decode


def json_object(body: bytes | str) -> dict[str, Any]:
    """The body's members, whatever its media type. Empty unless it is a JSON object in UTF-8."""
    if len(body) > MAX_BODY_BYTES:
        return {}
    try:
        text = body if isinstance(body, str) else str(body, "utf-8")
        value = _decode(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return {}
    if not isinstance(value, dict) or (text.count("[") + text.count("{") > MAX_DEPTH and _too_deep(value)):
        return {}
    return value


def _too_deep(value: object) -> bool:
    level: list[Any] = [value]
    for _ in range(MAX_DEPTH):
        children = (child for item in level for child in (item.values() if type(item) is dict else item))
        level = [child for child in children if type(child) in (dict, list)]
    return bool(level)


def _string(members: Mapping[str, Any], name: str) -> str | None:
    value = members.get(name)
    return value if isinstance(value, str) else None


def resolved_type(reference: str, url: str | None, registered: Container[str]) -> str:
    """A type that is registered in relative form stays so: resolved, it would differ from host to host."""
    if url is None or reference in registered or URI_SCHEME.match(reference):
        return reference
    from urllib.parse import urljoin

    try:
        # Without the URL's user, password and query, which would travel into logs as part of the type.
        return urljoin(re.sub(r"(?<=://)[^/?#]*@|[?#].*", "", url), reference)
    except ValueError:
        return reference
