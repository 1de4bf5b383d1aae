"""This adapter makes Django REST framework send its errors as problems.

Call Django's `install`, and name the handler in your settings:

    REST_FRAMEWORK = {"EXCEPTION_HANDLER": "faultbook.runtime.drf.handler"}
"""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from django.http import HttpResponse
from rest_framework import exceptions
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler, set_rollback

from .django import fill_response, installed_responder
from .server.field_errors import INVALID, MAX_ERRORS, FieldError, constraints, pointer
from .server.responder import Incoming

# A message in the registry may use these attributes of a serializer's field as placeholders.
_CONSTRAINTS = ("min_length", "max_length", "min_value", "max_value", "max_digits", "decimal_places")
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
        reply = responder.for_validation(errors, incoming, status, always_coded=True)
    else:
        reply = responder.for_status(status, incoming, response.headers, _custom_detail(data))
    return fill_response(HttpResponse(), reply)


def _field_errors(found: Any, field: Any, steps: tuple[object, ...], in_query: bool) -> Iterator[FieldError]:
    """Yield the errors in `found`. They nest as the serializer's fields do, so both are walked together."""
    if isinstance(found, str):
        code = str(getattr(found, "code", None) or "invalid")
        place = {"parameter": str(steps[0])} if in_query and steps else pointer(steps)
        limits = constraints(getattr(field, "__dict__", {}), _CONSTRAINTS)
        # A related field passes on the message of Django's model field, which opens with the input.
        quotes_input = code in _QUOTING_THE_INPUT or (code == "invalid" and found.startswith("“"))
        yield FieldError(code, INVALID if quotes_input else str(found), place, limits)
        return
    for key, inner in found.items() if isinstance(found, Mapping) else enumerate(found):
        is_message = isinstance(found, list) and isinstance(inner, str)
        if is_message or key == api_settings.NON_FIELD_ERRORS_KEY:
            yield from _field_errors(inner, field, steps, in_query)
        else:
            child = field.fields.get(key) if hasattr(field, "fields") else getattr(field, "child", None)
            yield from _field_errors(inner, child, (*steps, key), in_query)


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
    text = ".*".join(map(re.escape, re.split(r"\{\w+\}", str(kind.default_detail))))
    return f"{text}.*" if kind is exceptions.Throttled else text
