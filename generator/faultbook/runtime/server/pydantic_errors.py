"""This module turns Pydantic's validation errors into field errors that never quote the rejected input."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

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
    return [_field_error(error, body) for error in errors[:MAX_ERRORS]]


def _field_error(error: Mapping[str, Any], body: object) -> FieldError:
    code, message, context = str(error.get("type", "value_error")), _message(error), error.get("ctx") or {}
    # Pydantic counts "items" in a secret, and in a string that has passed through a validator.
    is_text = isinstance(given := error.get("input"), str | bytes) or hasattr(given, "get_secret_value")
    if code in ("too_short", "too_long") and context.get("field_type") == "Value" and is_text:
        code = f"string_{code}"
    constraints = {name: value for name, value in context.items() if name in _CONSTRAINTS}
    field = FieldError(code, message, constraints=constraints, **_place(error, body))
    if message == _NOT_AN_EMAIL:
        return field.worded_as("email_type")
    core = sys.modules.get("pydantic_core.core_schema")
    if core and code not in get_args(core.ErrorType):  # This is a `PydanticCustomError`.
        return field
    if code == "literal_error" and context.get("expected") == "True":
        return field.worded_as("must_be_true")
    for bound, exact in {"gt": "too_early", "ge": "too_early", "lt": "too_late", "le": "too_late"}.items():
        if re.match(r"\d{4}-\d\d-", str(context.get(bound))):
            return field.worded_as(exact)
    return field.worded_as(code)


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
    if error.get("type") in ("union_tag_invalid", "union_tag_not_found"):
        # The discriminator is written as `'name'`, as `'name' | 'alias'`, or as `function()`.
        steps += re.findall("'([^']+)'$", str((error.get("ctx") or {}).get("discriminator")))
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
    raised = context.get("error")
    if isinstance(raised, Exception) or message.startswith(("Value error, ", "Assertion failed, ")):
        return INVALID
    return _NOT_AN_EMAIL if message.startswith(f"{_NOT_AN_EMAIL}: ") else message
