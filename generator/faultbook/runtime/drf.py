"""This adapter makes Django REST framework send its errors as problems.

Call Django's `install`, and name the handler in your settings:

    REST_FRAMEWORK = {"EXCEPTION_HANDLER": "faultbook.runtime.drf.handler"}
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from django.http import HttpResponse
from rest_framework import exceptions, serializers
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler, set_rollback

from .core.field_errors import MAX_ERRORS, FieldError
from .core.field_messages import FIELD_MESSAGES
from .django import fill_response, installed_responder
from .server.responder import Incoming

# A message in the registry may use these attributes of a serializer's field as placeholders.
_CONSTRAINTS = (
    *("min_length", "max_length", "min_value", "max_value"),
    *("max_digits", "max_whole_digits", "decimal_places"),
)
# All these fields report the code `invalid`, so the constraint `format` says what each of them expects.
_FORMATS = {
    serializers.EmailField: "email address",
    serializers.URLField: "URL",
    serializers.UUIDField: "UUID",
    serializers.IPAddressField: "IP address",
    serializers.IntegerField: "integer",
    serializers.FloatField: "number",
    serializers.DecimalField: "number",
    serializers.BooleanField: "boolean",
    serializers.DateField: "date",
    serializers.DateTimeField: "date and time",
    serializers.TimeField: "time",
    serializers.RegexField: "value",
}
# These are all the classes whose messages are REST framework's own.
_FIELD_CLASSES: list[Any] = [
    kind
    for kind in vars(serializers).values()
    if isinstance(kind, type) and issubclass(kind, serializers.Field)
]
_QUOTING_THE_INPUT = ("invalid_choice", "does_not_exist", "invalid_extension")


def handler(error: Exception, context: Mapping[str, Any]) -> Any:
    """Answer an exception in an API view, using the catalog and the options given to Django's `install`."""
    responder, request = installed_responder(), context["request"]
    incoming = Incoming(request, request.path)
    if problem := responder.problem_in(error):
        set_rollback()
        return fill_response(HttpResponse(), responder.for_problem(problem, incoming))
    response = exception_handler(error, context)  # This picks the status and the headers, and rolls back.
    if response is None or response.status_code < 400:
        return response  # With None, a crash goes on to Django, which reports it.
    status, data = response.status_code, response.data
    if isinstance(error, exceptions.ValidationError):
        serializer = getattr(data, "serializer", None)
        in_query = getattr(serializer, "initial_data", None) is request.query_params
        errors = list(islice(_field_errors(data, serializer, (), in_query), MAX_ERRORS))
        reply = responder.for_validation(errors, incoming, status)
    else:
        reply = responder.for_status(status, incoming, response.headers, _custom_detail(data))
    return fill_response(HttpResponse(), reply)


def _field_errors(found: Any, field: Any, steps: tuple[object, ...], in_query: bool) -> Iterator[FieldError]:
    """Yield the errors in `found`. They nest as the serializer's fields do, so both are walked together."""
    if isinstance(found, str):
        yield _field_error(
            found, field, {"parameter": str(steps[0])} if in_query and steps else {"path": steps}
        )
        return
    for key, inner in found.items() if isinstance(found, Mapping) else enumerate(found):
        is_message = isinstance(found, list) and isinstance(inner, str)
        if is_message or key == api_settings.NON_FIELD_ERRORS_KEY:
            yield from _field_errors(inner, field, steps, in_query)
        else:
            child = field.fields.get(key) if hasattr(field, "fields") else getattr(field, "child", None)
            yield from _field_errors(inner, child, (*steps, key), in_query)


def _field_error(message: str, field: Any, place: Mapping[str, Any]) -> FieldError:
    code = str(getattr(message, "code", None) or "invalid")
    limits = {name: getattr(field, name, None) for name in _CONSTRAINTS}
    if isinstance(field, serializers.ListField | serializers.ListSerializer):
        limits |= {"min_items": limits["min_length"], "max_items": limits["max_length"]}
    # A related field passes on the message of Django's model field, which opens with the input.
    may_quote = code in _QUOTING_THE_INPUT or (code == "invalid" and message.startswith("“"))
    if may_quote and message != getattr(field, "error_messages", {}).get(code):  # Nothing was filled in.
        return FieldError(code, constraints=limits, **place)
    stock_texts = (kind.default_error_messages.get(code) for kind in _FIELD_CLASSES)
    if any(re.fullmatch(_text_pattern(text), message, re.DOTALL) for text in stock_texts if text):
        limits["format"] = next(filter(None, map(_FORMATS.get, type(field).__mro__)), None)
    elif code in FIELD_MESSAGES:
        code = "invalid"  # The application wrote this text, and our message for its code would replace it.
    return FieldError(code, str(message), constraints=limits, **place)


def _custom_detail(data: Any) -> object:
    """Return what the application gave to the exception.

    Default texts are left out: some quote the request.
    """
    detail = data.get("detail") if isinstance(data, Mapping) and len(data) == 1 else None
    if not isinstance(detail, str):
        return data
    kinds = (exceptions.APIException, *exceptions.APIException.__subclasses__())
    is_default = any(
        re.fullmatch(_default_text_pattern(kind), detail, re.DOTALL)
        for kind in kinds
        if kind.__module__ == exceptions.__name__ and kind.default_code == getattr(detail, "code", None)
    )
    return None if is_default or " parse error - " in detail else detail


def _default_text_pattern(kind: Any) -> str:
    """Return a pattern for an exception class's default text, in the request's language.

    The text of `Throttled` is followed by the time to wait.
    """
    text = _text_pattern(kind.default_detail)
    return f"{text}.*" if kind is exceptions.Throttled else text


def _text_pattern(template: object) -> str:
    """Return a pattern that matches one of REST framework's texts, whatever fills its placeholders."""
    return ".*".join(map(re.escape, re.split(r"\{\w+\}", str(template))))
