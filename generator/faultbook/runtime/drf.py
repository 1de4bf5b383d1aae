"""This adapter makes Django REST framework send its errors as problems.

Call Django's `install`, and name the handler in your settings:

    REST_FRAMEWORK = {"EXCEPTION_HANDLER": "faultbook.runtime.drf.handler"}
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from django.core.validators import MaxLengthValidator, MinLengthValidator
from django.db import models
from django.http import HttpResponse
from rest_framework import exceptions, serializers, validators
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler, set_rollback

from .core.field_errors import MAX_ERRORS, FieldError
from .core.field_messages import FIELD_LIMITS
from .django import fill_response, installed_responder
from .server.responder import Incoming

# All these fields report the code `invalid`, so each is worded as a code that says what it expects.
_EXACT_CODES = {
    serializers.EmailField: "email_type",
    serializers.URLField: "url_type",
    serializers.UUIDField: "uuid_type",
    serializers.IntegerField: "int_type",
    serializers.FloatField: "float_type",
    serializers.DecimalField: "float_type",
    serializers.BooleanField: "bool_type",
    serializers.DateField: "date_type",
    serializers.DateTimeField: "datetime_type",
    serializers.TimeField: "time_type",
    serializers.Serializer: "dict_type",
}
# These are all the classes whose messages are REST framework's own.
_FIELD_CLASSES: list[Any] = [
    kind
    for kind in vars(serializers).values()
    if isinstance(kind, type) and issubclass(kind, serializers.Field)
]
_UNIQUE_TEXTS = (
    validators.UniqueValidator.message,
    validators.UniqueTogetherValidator.message,
    models.Field.default_error_messages["unique"],
)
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
    limits = {name: getattr(field, name, None) for name in FIELD_LIMITS}
    stock_texts = [kind.default_error_messages.get(code) for kind in _FIELD_CLASSES]
    stock_texts += _UNIQUE_TEXTS if code == "unique" else ()
    kind = {"min_length": MinLengthValidator, "max_length": MaxLengthValidator}.get(code)
    for check in getattr(field, "validators", ()):
        if kind and isinstance(check, kind) and isinstance(check.limit_value, int):
            limits[code] = check.limit_value
            text = kind.message % {"limit_value": check.limit_value, "show_value": 0}
            stock_texts.append(re.sub(r"\d+", "{number}", text))
    if isinstance(field, serializers.ListField | serializers.ListSerializer):
        limits |= {"min_items": limits["min_length"], "max_items": limits["max_length"]}
    # A related field passes on the message of Django's model field, which opens with the input.
    may_quote = code in _QUOTING_THE_INPUT or (code == "invalid" and message.startswith("“"))
    if may_quote and message != getattr(field, "error_messages", {}).get(code):  # Nothing was filled in.
        return FieldError(code, constraints=limits, **place)
    error = FieldError(code, str(message), constraints=limits, **place)
    if not any(re.fullmatch(_text_pattern(text), message, re.DOTALL) for text in stock_texts if text):
        return error
    exact_codes = filter(None, map(_EXACT_CODES.get, type(field).__mro__))
    return error.worded_as(next(exact_codes, "wrong_format") if code == "invalid" else code)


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
    return ".*".join(map(re.escape, re.split(r"\{\w+\}|%\(\w+\)s", str(template))))
