"""Pydantic's validation errors as the `errors` of RFC 9457, without the rejected input."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .field_errors import INVALID, MAX_ERRORS, FieldError, constraints, pointer

# The part of an error's context that comes from the model. The rest may come from the input.
_CONSTRAINTS = (
    *("gt", "ge", "lt", "le", "multiple_of", "max_digits", "decimal_places", "whole_digits"),
    *("min_length", "max_length", "pattern", "encoding", "discriminator", "tz_expected"),
    *("expected", "expected_tags", "expected_schemes", "expected_version"),
)
# Pydantic's types of error whose message quotes the input or an exception, and what is sent for each.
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
    return [
        FieldError(
            str(error.get("type", "value_error")),
            _message(error),
            _place(error, body),
            constraints(error.get("ctx") or {}, _CONSTRAINTS),
        )
        for error in errors[:MAX_ERRORS]
    ]


def _place(error: Mapping[str, Any], body: object) -> dict[str, str]:
    location: Sequence[Any] = error.get("loc") or ("body",)
    source, *steps = location
    if source in ("query", "path", "cookie", "header"):
        return {"header" if source == "header" else "parameter": str(steps[0])} if steps else {}
    if source != "body":  # a model's own errors, raised again by the application
        steps.insert(0, source)
    if "[key]" in steps[1:]:  # the step before this mark is a key that was itself rejected
        steps = steps[: steps.index("[key]", 1) - 1]
    if body is not None:
        steps = list(_steps_in(body, steps, missing=error.get("type") == "missing"))
    return pointer(steps)


def _steps_in(value: Any, steps: Sequence[Any], *, missing: bool) -> Iterator[object]:
    """Pydantic also names the arm of a union that it tried, which is no place in the body."""
    for index, step in enumerate(steps, start=1):
        in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
        if in_list or (isinstance(value, Mapping) and step in value):
            value = value[step]
            yield step
        elif missing and index == len(steps):
            yield step


def _message(error: Mapping[str, Any]) -> str:
    kind, message = error.get("type", ""), str(error.get("msg", INVALID))
    context = error.get("ctx") or {}
    if kind == "union_tag_invalid" and "expected_tags" in context:
        return f"{context.get('discriminator')} should be one of {context['expected_tags']}"
    if kind not in ("value_error", "assertion_error"):
        return _WITHOUT_INPUT.get(kind, message)
    # Custom errors use these two types as well. Pydantic's prefix still marks a bare exception
    # after `errors(include_context=False)` has dropped the exception itself.
    if isinstance(context.get("error"), Exception) or message.startswith(
        ("Value error, ", "Assertion failed, ")
    ):
        return INVALID
    return _NOT_AN_EMAIL if message.startswith(f"{_NOT_AN_EMAIL}: ") else message
