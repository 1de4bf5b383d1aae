"""Making the errors that a server sends. A mistake here is the programmer's, and raises at once."""

import json
import re
from collections.abc import Mapping
from typing import Any

from .contract import Contract, unknown
from .parsing import has_type
from .problems import Problem
from .responses import lower_headers

_HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9a-z-]+")
_HEADER_VALUE = re.compile(r"[\t -~\x80-\xff]*")


def build_problem(
    catalog: Contract,
    slug: str,
    detail: str | None,
    *,
    status: int | None,
    instance: str | None,
    headers: Mapping[str, str | int] | None,
    members: Mapping[str, Any],
) -> Problem:
    entry = catalog.problem_entry(slug)
    if status is not None and status not in entry.statuses:
        raise ValueError(
            f"`{slug}` is not sent with status {status}: add it to `other_statuses` in the registry"
        )
    _require_text(detail=detail, instance=instance)
    extensions = {}
    for name, value in members.items():
        if name not in entry.members:
            raise TypeError(unknown(name, f"a member of `{slug}`", entry.members))
        schema = catalog.members[name]["schema"]
        # None leaves a member out, unless it must be present and may be null.
        if value is not None or (entry.members[name]["required"] and has_type(None, schema)):
            extensions[name] = _member_value(name, value, schema)
    for name, use in entry.members.items():
        if use["required"] and name not in extensions and name != catalog.request_id_member:
            raise TypeError(f"`{slug}` requires the member `{name}`")
    return Problem(
        type=entry.type,
        status=int(status or entry.status),
        title=entry.title(),
        detail=entry.detail() if detail is None else detail,
        instance=instance,
        extensions=extensions,
        headers=_checked_headers(headers),
        entry=entry,
        received=False,
    )


def build_failure(
    catalog: Contract,
    code: str,
    /,
    detail: str | None = None,
    *,
    next_action: str | None = None,
    locale: str | None = None,
) -> dict[str, str]:
    """The `error` object of a failed resource."""
    entry = catalog.async_errors.get(code)
    if entry is None:
        raise LookupError(unknown(code, f"an asynchronous error of {catalog.name}", catalog.async_errors))
    _require_text(detail=detail, next_action=next_action)
    error = {
        "code": code,
        "title": entry.title(locale),
        "detail": detail or entry.detail(locale),
        "next_action": next_action or entry.next_action(locale),
    }
    return {name: text for name, text in error.items() if text is not None}


def _require_text(**values: object) -> None:
    for name, value in values.items():
        if not (value is None or isinstance(value, str)):
            raise TypeError(f"`{name}` must be a string, not {type(value).__name__}")


def _member_value(name: str, value: object, schema: Mapping[str, Any]) -> object:
    """The value as a client will read it. It fails here, where the traceback shows who gave it."""
    try:
        sent = value if type(value) is str else json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise TypeError(f"the member `{name}` cannot be sent as JSON: {error}") from None
    if not has_type(sent, schema):
        raise TypeError(f"the member `{name}` has the type `{schema['type']}`, not {type(value).__name__}")
    return sent


def _checked_headers(given: Mapping[str, str | int] | None) -> dict[str, str]:
    headers = {name: value.strip(" \t") for name, value in lower_headers(given).items()}
    for name, value in headers.items():
        if not (_HEADER_NAME.fullmatch(name) and _HEADER_VALUE.fullmatch(value)):
            raise ValueError(f"the header {name!r} holds a character that HTTP does not allow")
    return headers
