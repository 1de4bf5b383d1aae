"""Responses that come wrapped: in a HAR 1.2 entry, or in a log's `{status, headers, body}` record."""

import base64
from typing import Any

from faultbook.recordings.response import (
    HTTP_STATUSES,
    RecordedResponse,
    harmless_headers,
    harmless_url,
    method_name,
    parsed_body,
    stated_statuses,
    status_number,
)

# These are tried in order, because a log that has one of the first two uses `body` for the request's.
_BODY_NAMES = ("response_body", "responseBody", "body")


def unwrapped(outer: RecordedResponse) -> list[RecordedResponse]:
    """Return the responses that a JSON value stands for.

    Most values are just a body, and stay as they are.
    """
    value = outer.body
    # A log's record may have a `type` too, but there it is no URI.
    if type(value) is not dict or "title" in value or _is_uri(value.get("type")):
        return [outer]
    if isinstance(entries := _mapping(value, "log").get("entries"), list):
        return [response for entry in entries for response in from_entry(entry, outer)]
    if "request" in value and "status" in _mapping(value, "response"):
        return from_entry(value, outer)
    for name in _BODY_NAMES:
        if name in value:
            numbers = map(status_number, stated_statuses(value))
            if statuses := [number for number in numbers if number and number in HTTP_STATUSES]:
                return [_from_log(value, max(statuses), value[name], outer)]
    return [outer]


def _is_uri(kind: object) -> bool:
    return type(kind) is str and (":" in kind or "/" in kind)


def from_entry(entry: Any, outer: RecordedResponse) -> list[RecordedResponse]:
    """Return the response of a HAR entry, if its request got one. `outer` gives its place in the file."""
    request, response = _mapping(entry, "request"), _mapping(entry, "response")
    status = status_number(response.get("status"))
    if status is None:
        return [
            RecordedResponse(
                outer.file, outer.line, column=outer.column, defect="is a HAR entry without a status"
            )
        ]
    if status < 200:  # 0 and -1 stand for a request that got no answer
        return []
    content = _mapping(response, "content")
    headers = _headers(response.get("headers"))
    if headers is not None and isinstance(media_type := content.get("mimeType"), str) and "/" in media_type:
        headers.setdefault("content-type", media_type)
    body = _content(content)
    is_empty = (headers or {}).get("content-length") == "0"
    return [
        RecordedResponse(
            outer.file,
            outer.line,
            parsed_body(body),
            outer.column,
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


def _from_log(record: dict[str, Any], status: int, body: Any, outer: RecordedResponse) -> RecordedResponse:
    return RecordedResponse(
        outer.file,
        outer.line,
        parsed_body(body) if isinstance(body, str) else body,
        outer.column,
        status,
        _headers(record.get("headers")),
        harmless_url(record.get("url", record.get("path"))),
        method_name(record.get("method")),
        has_body=body is not None,
    )


def _headers(written: Any) -> dict[str, str] | None:
    """Read headers that are written as a mapping, or as HAR's list of names and values."""
    if isinstance(written, dict):
        pairs = [(name, value) for name, value in written.items() if value is not None]
    elif isinstance(written, list):
        pairs = [(header.get("name"), header.get("value")) for header in written if isinstance(header, dict)]
    else:
        return None
    return harmless_headers(pairs)


def _mapping(parent: Any, name: str) -> dict[str, Any]:
    child = parent.get(name) if isinstance(parent, dict) else None
    return child if isinstance(child, dict) else {}
