"""Django: `install(MIDDLEWARE, catalog)`, at the end of settings.py."""

# An exported copy is type-checked where this library may be absent.
# mypy: disable-error-code="import-not-found, import-untyped"

import sys
from typing import Any, ClassVar, Unpack

from asgiref.sync import iscoroutinefunction, markcoroutinefunction
from django.core.signals import got_request_exception
from django.http import HttpResponse

from .catalog import Catalog
from .responder import BODY_HEADERS, Incoming, Options, Reply, Responder
from .responses import lower_headers

_ERROR = "problem_error"  # the request's attribute for the exception that ended it


def install(middleware: list[str], catalog: Catalog, **options: Unpack[Options]) -> None:
    """Make every error leave as `application/problem+json`, by putting ProblemMiddleware first."""
    if not isinstance(middleware, list):
        raise TypeError("give `install` the MIDDLEWARE setting, as a list")
    ProblemMiddleware.responder = Responder(catalog, **options)
    path = f"{__name__}.{ProblemMiddleware.__name__}"
    middleware[:] = [path, *(other for other in middleware if other != path)]


class ProblemMiddleware:
    sync_capable = async_capable = True
    responder: ClassVar[Responder | None] = None  # Django makes middleware from its name alone

    def __init__(self, get_response: Any) -> None:
        if self.responder is None:
            raise RuntimeError("call `install(MIDDLEWARE, catalog)` in settings.py")
        self._responder = self.responder
        self._get_response = get_response
        self._is_async = iscoroutinefunction(get_response)
        if self._is_async:
            markcoroutinefunction(self)
        got_request_exception.connect(_remember_exception)

    def __call__(self, request: Any) -> Any:
        return (
            self._call_async(request)
            if self._is_async
            else self._finish(request, self._get_response(request))
        )

    async def _call_async(self, request: Any) -> Any:
        return self._finish(request, await self._get_response(request))

    def process_exception(self, request: Any, error: Exception) -> Any:
        if self._responder.is_ours(error):
            return _fill(
                HttpResponse(), self._responder.for_exception(error, Incoming(request, request.path))
            )
        # Left to Django, which picks the status, logs, signals and mails. `_finish` replaces its page.
        request.problem_raised = True
        return None

    def _finish(self, request: Any, response: Any) -> Any:
        if response.status_code < 400 or response.streaming:
            return response
        incoming = Incoming(request, request.path)
        if error := vars(request).pop(_ERROR, None):
            return _fill(response, self._responder.for_exception(error, incoming, response.headers))
        if _is_djangos_page(request, response):
            return _fill(
                response, self._responder.for_status(response.status_code, incoming, response.headers)
            )
        return response


def _remember_exception(request: Any = None, **_: object) -> None:
    """Django turns a middleware's exception into a response at once. Only this signal shows it."""
    if request is not None:
        setattr(request, _ERROR, sys.exception())


def _is_djangos_page(request: Any, response: Any) -> bool:
    """As opposed to a body that the application wrote, which is left alone."""
    if not response.content:
        return True
    if not response.get("Content-Type", "").startswith(("text/html", "text/plain")):
        return False
    # Django marks the refusals that it has logged: CSRF, a bad host, too large a body.
    refused = getattr(response, "_has_been_logged", False)
    return bool(refused or request.resolver_match is None or hasattr(request, "problem_raised"))


def _fill(response: Any, reply: Reply) -> Any:
    """In place, so that cookies and Django's own marks stay."""
    for name in BODY_HEADERS:
        del response[name]
    response.status_code = reply.status
    response.content = reply.body
    for name, value in lower_headers(reply.headers).items():
        response[name] = value
    response["Content-Length"] = len(reply.body)
    return response
