"""HTTP Archive 1.2 entries, and the plainer `{status, headers, body}` records that logs hold."""

import base64
from typing import Any

from faultbook.recordings.record import (
    HTTP_STATUSES,
    Recorded,
    harmless_headers,
    harmless_url,
    method_name,
    parsed_body,
    stated_statuses,
    status_number,
)

# Beside one of the others, `body` is the request's.
_BODY_NAMES = ("response_body", "responseBody", "body")


def unwrapped(found: Recorded) -> list[Recorded]:
    """The responses that a JSON value stands for. Most values are just a body."""
    value = found.body
    # A log has a `type` too, but there it is no URI.
    if type(value) is not dict or "title" in value or _is_uri(value.get("type")):
        return [found]
    if isinstance(entries := _mapping(value, "log").get("entries"), list):
        return [each for entry in entries for each in from_entry(entry, found)]
    if "request" in value and "status" in _mapping(value, "response"):
        return from_entry(value, found)
    for name in _BODY_NAMES:
        if name in value:
            numbers = map(status_number, stated_statuses(value))
            if statuses := [number for number in numbers if number and number in HTTP_STATUSES]:
                return [_from_log(value, max(statuses), value[name], found)]
    return [found]


def _is_uri(kind: object) -> bool:
    return type(kind) is str and (":" in kind or "/" in kind)


def from_entry(entry: Any, at: Recorded) -> list[Recorded]:
    request, response = _mapping(entry, "request"), _mapping(entry, "response")
    status = status_number(response.get("status"))
    if status is None:
        return [Recorded(at.file, at.line, column=at.column, defect="is a HAR entry without a status")]
    if status < 200:  # 0 and -1 stand for a request that got no answer
        return []
    content = _mapping(response, "content")
    headers = _headers(response.get("headers"))
    if headers is not None and isinstance(media_type := content.get("mimeType"), str) and "/" in media_type:
        headers.setdefault("content-type", media_type)
    body = _content(content)
    is_empty = (headers or {}).get("content-length") == "0"
    return [
        Recorded(
            at.file,
            at.line,
            parsed_body(body),
            at.column,
            status,
            headers,
            harmless_url(request.get("url")),
            method_name(request.get("method")),
            has_body=request.get("method") != "HEAD" and (bool(body) or is_empty),
        )
    ]


def _content(content: dict[str, Any]) -> str | bytes:
    text = content.get("text")
    if not isinstance(text, str):
        return ""
    try:
        return base64.b64decode(text) if content.get("encoding") == "base64" else text
    except ValueError:
        return text


def _from_log(record: dict[str, Any], status: int, body: Any, at: Recorded) -> Recorded:
    return Recorded(
        at.file,
        at.line,
        parsed_body(body) if isinstance(body, str) else body,
        at.column,
        status,
        _headers(record.get("headers")),
        harmless_url(record.get("url", record.get("path"))),
        method_name(record.get("method")),
        has_body=body is not None,
    )


def _headers(written: Any) -> dict[str, str] | None:
    if isinstance(written, dict):
        pairs = [(name, value) for name, value in written.items() if value is not None]
    elif isinstance(written, list):
        pairs = [(each.get("name"), each.get("value")) for each in written if isinstance(each, dict)]
    else:
        return None
    return harmless_headers((name, _header_value(value)) for name, value in pairs if isinstance(name, str))


def _header_value(value: Any) -> str:
    last = value[-1] if isinstance(value, list) and value else value
    return str(last) if isinstance(last, str | int) else ""


def _mapping(parent: Any, name: str) -> dict[str, Any]:
    child = parent.get(name) if isinstance(parent, dict) else None
    return child if isinstance(child, dict) else {}
