"""This module builds the errors that a server sends.

A wrong argument is the programmer's mistake, so it raises at once, where the traceback shows the caller.
"""

import json
import re
import warnings
from collections.abc import Container, Mapping
from types import FrameType
from typing import Any

from .contract import ASYNC_PREFIX, Contract, unknown_name_message
from .entries import AsyncEntry, ProblemEntry
from .headers import lower_headers
from .identity import code_text
from .json_types import has_type
from .problems import Problem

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
    """Build a problem of a registered type, after checking the arguments against its entry."""
    entry = catalog.problem_entry(slug)
    if status is not None and status not in entry.statuses:
        raise ValueError(
            f"`{slug}` is not sent with status {status}: add it to `other_statuses` in the registry"
        )
    _require_text(detail=detail, instance=instance)
    sent_code = catalog.sent_code(entry)
    given = dict(members)
    for name, value in sent_code.items():
        if given.pop(name, None) not in (None, value):
            raise TypeError(f"`{slug}` is sent with the `{name}` {value!r}: leave `{name}` out")
    filled_in = (*sent_code, catalog.request_id_member)
    extensions = sent_code | _checked_values(catalog, entry, given, filled_in=filled_in)
    sent_headers = _checked_headers(headers) if headers else {}
    _warn_if_deprecated(entry)
    return Problem(
        type=entry.type,
        status=int(status or entry.status),
        title=entry.title(),
        detail=entry.detail(None, extensions) if detail is None else detail,
        instance=instance,
        extensions=extensions,
        headers=sent_headers,
        entry=entry,
        received=False,
        code=entry.code or code_text(extensions.get(catalog.code_member)) or None,
        request_id=catalog.find_request_id(extensions, sent_headers),
        field_wording=catalog.field_wording,
    )


def build_async_error(
    catalog: Contract,
    name: str,
    /,
    detail: str | None = None,
    *,
    next_action: str | None = None,
    locale: str | None = None,
    members: Mapping[str, Any] | None = None,
    **named: Any,
) -> dict[str, Any]:
    """Build the `error` object of a failed resource. `name` is `group/code`, or an unambiguous code.

    Give the entry's params as keywords, or in `members` if their names cannot be keywords.
    """
    with_code = catalog.async_errors_by_code.get(name, ())
    entry = catalog.async_errors.get(name) or (with_code[0] if len(with_code) == 1 else None)
    if entry is None:
        raise LookupError(
            unknown_name_message(name, f"an asynchronous error of {catalog.name}", catalog.async_errors)
        )
    _require_text(detail=detail, next_action=next_action)
    values = _checked_values(catalog, entry, {**(members or {}), **named}, filled_in=())
    _warn_if_deprecated(entry)
    error = {
        "code": entry.code,
        "title": entry.title(locale),
        "detail": detail or entry.detail(locale, values),
        "next_action": next_action or entry.next_action(locale, values),
    }
    return {field: text for field, text in error.items() if text is not None} | values


def _checked_values(
    catalog: Contract,
    entry: ProblemEntry | AsyncEntry,
    given: Mapping[str, Any],
    filled_in: Container[str | None],
) -> dict[str, Any]:
    """Return the params and members to send. The runtime adds those in `filled_in`, so they may be absent."""
    schemas, required = catalog.schemas(entry), entry.value_names
    values = {}
    for name, value in given.items():
        if name not in schemas:
            raise TypeError(unknown_name_message(name, f"a member of `{entry.name}`", schemas))
        # None leaves a member out, unless it must be present and may be null.
        if value is not None or (name in required and has_type(None, schemas[name])):
            values[name] = _member_value(name, value, schemas[name])
    for name in required:
        if name not in values and name not in filled_in:
            kind = "param" if name in entry.params else "member"
            raise TypeError(f"`{entry.name}` requires the {kind} `{name}`")
    return values


def _warn_if_deprecated(entry: ProblemEntry | AsyncEntry) -> None:
    if entry.deprecated is None:
        return
    from inspect import currentframe  # This import is slow, and most programs never need it.

    # The warning must point at the application's line, so the runtime's own frames are counted and skipped.
    frame, level = currentframe(), 1
    while frame and frame.f_back and _is_creating_the_error(frame):
        frame, level = frame.f_back, level + 1
    successor = entry.deprecated.get("replaced_by")
    advice = f": use `{successor.removeprefix(ASYNC_PREFIX)}`" if successor else ""
    warnings.warn(f"`{entry.name}` is deprecated{advice}", DeprecationWarning, stacklevel=level)


def _is_creating_the_error(frame: FrameType) -> bool:
    """Tell whether a frame is in the runtime, in its exported package, or in an exception's constructor."""
    package, runtime = frame.f_globals.get("__package__"), __name__.removesuffix(".core.create_errors")
    return (
        f"{package}.".startswith(f"{runtime}.")
        or f"{package}.runtime" == runtime
        or (frame.f_code.co_name == "__init__" and isinstance(frame.f_locals.get("self"), Exception))
    )


def _require_text(**values: object) -> None:
    for name, value in values.items():
        if not (value is None or isinstance(value, str)):
            raise TypeError(f"`{name}` must be a string, not {type(value).__name__}")


def _member_value(name: str, value: object, schema: Mapping[str, Any]) -> object:
    """Return the value as a client will read it. Raise TypeError if it is no JSON of the schema's type."""
    try:
        sent = value if type(value) in (str, int, bool) else json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise TypeError(f"the member `{name}` cannot be sent as JSON: {error}") from None
    if not has_type(sent, schema):
        raise TypeError(f"the member `{name}` has the type `{schema['type']}`, not {type(value).__name__}")
    return sent


def _checked_headers(given: Mapping[str, str | int]) -> dict[str, str]:
    headers = {name: value.strip(" \t") for name, value in lower_headers(given).items()}
    for name, value in headers.items():
        if not (_HEADER_NAME.fullmatch(name) and _HEADER_VALUE.fullmatch(value)):
            raise ValueError(f"the header {name!r} holds a character that HTTP does not allow")
    return headers
