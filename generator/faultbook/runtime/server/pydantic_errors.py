"""This module turns Pydantic's validation errors into field errors that never quote the rejected input."""

from collections.abc import Iterator, Mapping, Sequence
from traceback import walk_tb
from typing import Any

from ..core import field_messages
from ..core.field_errors import MAX_ERRORS, FieldError

INVALID = field_messages.INVALID["en"]  # This replaces a message that may quote the input.

# These keys of an error's context come from the model. The others may come from the input.
_CONSTRAINTS = (
    *("gt", "ge", "lt", "le", "multiple_of", "max_digits", "decimal_places", "whole_digits"),
    *("min_length", "max_length", "pattern", "encoding", "discriminator", "tz_expected"),
    *("expected", "expected_tags", "expected_schemes", "expected_version"),
)
# Pydantic's messages for these types of error quote the input or an exception, so these are sent instead.
_WITHOUT_INPUT = {
    "base64_decode": "Input should be valid Base64",
    "byte_size_unit": "Input should have a valid byte unit",
    "bytes_invalid_encoding": "Data should be validly encoded",
    "date_from_datetime_parsing": "Input should be a valid date or datetime",
    "date_parsing": "Input should be a valid date in the format YYYY-MM-DD",
    "datetime_from_date_parsing": "Input should be a valid datetime or date",
    "datetime_object_invalid": "Input should be a valid datetime",
    "datetime_parsing": "Input should be a valid datetime",
    "get_attribute_error": INVALID,
    "import_error": "Input should be a valid Python path",
    "iteration_error": INVALID,
    "json_invalid": "Input should be valid JSON",
    "mapping_type": "Input should be a valid mapping",
    "time_delta_parsing": "Input should be a valid timedelta",
    "time_parsing": "Input should be in a valid time format",
    "timezone_offset": "Input should have the required timezone offset",
    "union_tag_invalid": "Input should have one of the expected tags",
    "url_parsing": "Input should be a valid URL",
    "url_syntax_violation": "Input should be a valid URL",
    "uuid_parsing": "Input should be a valid UUID",
    "zoneinfo_str": "Input should be a valid timezone",
}
_NOT_AN_EMAIL = "value is not a valid email address"


def field_errors(errors: Sequence[Mapping[str, Any]], body: object) -> list[FieldError]:
    """Convert the `errors()` of a validation error. `body` is the request's parsed body, if it is known."""
    return [
        FieldError(
            str(error.get("type", "value_error")),
            _message(error),
            constraints=_constraints(error),
            **_place(error, body),
        )
        for error in errors[:MAX_ERRORS]
    ]


def _constraints(error: Mapping[str, Any]) -> dict[str, Any]:
    if _message(error) == _NOT_AN_EMAIL:  # This shares its type with the application's own errors.
        return {"format": "email address"}
    return {name: value for name, value in (error.get("ctx") or {}).items() if name in _CONSTRAINTS}


def _place(error: Mapping[str, Any], body: object) -> dict[str, Any]:
    """Return the header, the parameter or the place in the body that an error is about."""
    location: Sequence[Any] = error.get("loc") or ("body",)
    source, *steps = location
    if source in ("query", "path", "cookie", "header"):
        return {"header" if source == "header" else "parameter": str(steps[0])} if steps else {"path": None}
    if source != "body":  # The application has raised a model's own errors again, and they name no source.
        steps.insert(0, source)
    if "[key]" in steps[1:]:  # The step before this mark is a key that was itself rejected.
        steps = steps[: steps.index("[key]", 1) - 1]
    if body is not None:
        steps = list(_steps_in(body, steps, missing=error.get("type") == "missing"))
    return {"path": steps}


def _steps_in(value: Any, steps: Sequence[Any], *, missing: bool) -> Iterator[object]:
    """Yield the steps that exist in the body, and the last one too if that field is `missing`.

    Pydantic's steps also name the alternative of a union that it tried, which is no place in the body.
    """
    for index, step in enumerate(steps, start=1):
        in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
        if in_list or (isinstance(value, Mapping) and step in value):
            value = value[step]
            yield step
        elif missing and index == len(steps):
            yield step


def _message(error: Mapping[str, Any]) -> str:
    """Return an error's message, or a replacement if the message may quote the input."""
    kind, message = error.get("type", ""), str(error.get("msg", INVALID))
    context = error.get("ctx") or {}
    if kind == "union_tag_invalid" and "expected_tags" in context:
        return f"{context.get('discriminator')} should be one of {context['expected_tags']}"
    if kind not in ("value_error", "assertion_error"):
        return _WITHOUT_INPUT.get(kind, message)
    # Custom errors use these two types as well. Pydantic's prefix still marks a bare exception
    # after `errors(include_context=False)` has dropped the exception itself.
    if isinstance(raised := context.get("error"), Exception):
        return str(raised) if _is_written_out(raised) else INVALID
    if message.startswith(("Value error, ", "Assertion failed, ")):
        return INVALID
    return _NOT_AN_EMAIL if message.startswith(f"{_NOT_AN_EMAIL}: ") else message


def _is_written_out(raised: Exception) -> bool:
    """Tell whether an exception's text is a constant in the code that raised it, or in that code's module.

    Such a text is the application's own. One that was put together at run time may quote the input.
    """
    text = str(raised)
    return any(
        type(value) is str and value == text
        for frame, _ in walk_tb(raised.__traceback__)
        for value in (*frame.f_code.co_consts, *frame.f_globals.values())
    )
