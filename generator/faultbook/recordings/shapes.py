"""Telling errors from other bodies."""

import re
from collections.abc import Iterator
from typing import Any

from faultbook.recordings.record import Recorded

HTTP_STATUSES = range(100, 600)

_STATUS_NAMES = ("status", "status_code", "statusCode")
_NUMBER = re.compile(r"(-?[0-9]{1,3})(?:\.0)?")
# Any other word may name an error, as `error`, `NOT_FOUND` and `rejected` do.
_SOUND_STATES = (
    "queued",
    "pending",
    "running",
    "processing",
    "succeeded",
    "completed",
    "done",
    "success",
    "ok",
)


def stated_statuses(record: dict[str, Any]) -> list[Any]:
    return [record[name] for name in _STATUS_NAMES if name in record]


def status_number(written: object) -> int | None:
    number = _NUMBER.fullmatch(str(written)) if type(written) in (int, float, str) else None
    return int(number[1]) if number else None


def is_success(response: Recorded) -> bool:
    """Whether its status is known to be below 400, or it is a resource in a state that is no failure."""
    if response.status is not None:
        return response.status < 400
    body = response.body
    if type(body) is not dict or body.get("error"):
        return False
    statuses = stated_statuses(body)
    return bool(statuses) and all(map(_is_sound, statuses))


def _is_sound(status: object) -> bool:
    if type(status) is str and status.lower() in _SOUND_STATES:
        return True
    return 100 <= ((status if type(status) is int else status_number(status)) or 0) < 400


def is_problem(response: Recorded) -> bool:
    """Whether the response is an HTTP error or, where only its body is known, reads like one."""
    if response.status is not None:
        return response.status >= 400
    body = response.body
    if type(body) is not dict:
        return False
    status = body.get("status")
    if type(status) is int or type(status) is float:
        if 400 <= status <= 599:
            return True
    elif type(status) is str and status != "error":
        # A resource's state, unless it is a number in quotes.
        return len(status) == 3 and status.isdecimal() and status[0] in "45"
    kind = body.get("type")
    if type(kind) is str:
        return ":" in kind or (
            "title" in body and (kind.startswith("/") or "detail" in body or status == "error")
        )
    return "title" in body and "detail" in body and "code" not in body


def async_errors(response: Recorded) -> Iterator[Any]:
    """The `error` of each failed resource in the body, at any depth: lists of resources hold them too."""
    body = response.body
    if response.status is None and _is_bare_error(body):
        yield body
        return
    pending = [body] if type(body) in (dict, list) else []
    while pending:
        value = pending.pop()
        if type(value) is dict:
            if value.get("status") == "failed" and "error" in value:
                yield value["error"]
                continue
            value = value.values()
        pending += reversed([child for child in value if type(child) in (dict, list)])


def _is_bare_error(body: Any) -> bool:
    if type(body) is not dict or "code" not in body or "title" not in body or "status" in body:
        return False
    return "detail" in body or "next_action" in body or len(body) == 2  # else a product, say
