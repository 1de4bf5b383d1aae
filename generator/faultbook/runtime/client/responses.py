"""This module reads the response objects of httpx, requests, Starlette, Flask and Django alike."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ..core.headers import as_str, lower_headers

# A body that is longer than this is read as an empty one.
MAX_BODY_BYTES = 8 * 2**20

# The retrying transports set these two attributes on a library's response.
_ATTEMPTS = "_faultbook_attempts"
_TOO_LONG = "_faultbook_too_long"


class ResponseParts(NamedTuple):
    """These are the parts of a response, whichever library made it."""

    status: int  # This is the HTTP status.
    headers: Mapping[str, str]  # The names are in lower case.
    body: bytes  # This is empty if the body is too long to parse.
    url: str | None  # This is None if the response does not know its request.


def read_response(response: Any) -> ResponseParts:
    """Take a response apart.

    A synchronous stream is read to its end. An asynchronous one must have been read already.
    """
    if not hasattr(response, "status_code"):
        raise TypeError(
            f"expected a response of httpx, requests, Starlette, Flask or Django, "
            f"not {type(response).__name__}"
        )
    return ResponseParts(
        response.status_code, lower_headers(response.headers), _body(response), _url(response)
    )


def is_too_long(response: Any) -> bool:
    """Tell whether a response's body is known to be too long to parse, so that it must be left unread."""
    length = lower_headers(response.headers).get("content-length", "")
    return hasattr(response, _TOO_LONG) or (length.isdecimal() and float(length) > MAX_BODY_BYTES)


def note_too_long(response: object) -> None:
    """Mark a response whose body turned out to be too long to parse."""
    setattr(response, _TOO_LONG, True)


def _body(response: Any) -> bytes:
    if is_too_long(response):
        return b""
    if hasattr(response, "aread"):  # httpx
        return bytes(response.read())
    if hasattr(response, "get_data"):  # Flask
        return bytes(response.get_data())
    if hasattr(response, "getvalue"):  # Django
        return bytes(response.getvalue())
    if hasattr(response, "raw_headers"):  # Starlette, whose streaming responses hold no body
        return bytes(getattr(response, "body", b""))
    return bytes(response.content or b"")


def request_header(response: object, name: str) -> str | None:
    """Return a header of the request that a response answers, if the response knows its request."""
    value = getattr(request_of(response), "headers", {}).get(name)
    return None if value is None else as_str(value)


def note_attempts(response: object, attempts: int) -> None:
    """Record on a response how many times its request was sent."""
    setattr(response, _ATTEMPTS, attempts)


def attempts_of(response: object) -> int:
    """Return how many times a response's request was sent."""
    return getattr(response, _ATTEMPTS, 1)


def _url(response: Any) -> str | None:
    request = request_of(response)
    if hasattr(request, "build_absolute_uri"):  # Django
        return str(request.build_absolute_uri())
    url = getattr(request, "url", None)
    return str(url) if url else None


def request_of(response: object) -> Any:
    """Return the request that a response answers, or None if the response does not know it."""
    try:
        # Django's test client sets one of the first two.
        found = (getattr(response, name, None) for name in ("wsgi_request", "asgi_request", "request"))
        return next((request for request in found if request is not None), None)
    except RuntimeError:  # httpx raises this for a response that was made without a request.
        return None
