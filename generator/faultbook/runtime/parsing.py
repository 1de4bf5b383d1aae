"""Reading what a server or proxy sent. Nothing here raises on it."""

import json
import re
from collections.abc import Container, Mapping
from typing import Any

from .contract import Contract
from .problems import ASYNC_MEMBERS, BLANK, STANDARD_MEMBERS, AsyncFailure, Problem
from .statuses import phrase

# A body past either limit is read as an empty one.
MAX_BODY_BYTES = 8 * 2**20
MAX_DEPTH = 64

URI_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
# A problem ends up in logs, error trackers and queues, and a header that we do not know may be a credential.
_KEPT_HEADER = re.compile(
    "retry-after|date|(x-)?rate-?limit(-(limit|remaining|reset|used|policy))?"
    "|(x-)?(request|correlation|trace)-id|traceparent"
    "|content-type|content-language|www-authenticate|proxy-authenticate"
    "|allow|accept|accept-encoding|accept-patch|accept-post|content-range|etag|deprecation|sunset"
)
_JSON_TYPES: Mapping[type, str] = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
    type(None): "null",
}


def parse_problem(
    catalog: Contract, status: int, headers: Mapping[str, str], body: bytes | str, url: str | None
) -> Problem:
    members = json_object(body)
    uri = resolved_type(_string(members, "type") or BLANK, url, catalog.types)
    entry = catalog.types.get(uri)
    declared = entry.members if entry else ()
    # RFC 9457, 3.1: a member of the wrong JSON type counts as absent.
    extensions = {
        name: value
        for name, value in members.items()
        if name not in STANDARD_MEMBERS
        and (name not in declared or has_type(value, catalog.members[name]["schema"]))
    }
    title = _string(members, "title") or (entry.title() if entry else phrase(status))
    detail, instance = _string(members, "detail"), _string(members, "instance")
    kept = {name: value for name, value in headers.items() if _KEPT_HEADER.fullmatch(name)}
    return Problem(uri, status, title, detail, instance, extensions, kept, entry, True)


def parse_failure(catalog: Contract, error: object) -> AsyncFailure | None:
    if not isinstance(error, Mapping):
        return None
    code = _string(error, "code")
    entry = catalog.async_errors.get(code or "")
    return AsyncFailure(
        code=code,
        title=_string(error, "title") or (entry.title() if entry else None),
        detail=_string(error, "detail") or (entry.detail() if entry else None),
        next_action=_string(error, "next_action") or (entry.next_action() if entry else None),
        extensions={name: value for name, value in error.items() if name not in ASYNC_MEMBERS},
        entry=entry,
    )


def has_type(value: object, schema: Mapping[str, Any]) -> bool:
    """Whether a JSON value has the schema's `type`. Nothing else of the schema is checked."""
    stated = schema.get("type")
    if stated is None:
        return True
    allowed = (stated,) if isinstance(stated, str) else stated
    actual = _JSON_TYPES.get(type(value))
    whole = type(value) is int or (type(value) is float and value.is_integer())
    return actual in allowed or (whole and "integer" in allowed)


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
