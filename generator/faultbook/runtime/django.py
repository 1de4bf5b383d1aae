"""Django: `install(MIDDLEWARE, catalog)`, at the end of settings.py."""

from functools import cache
from typing import Any, ClassVar, Unpack

from asgiref.sync import iscoroutinefunction, markcoroutinefunction
from django.conf import global_settings, settings
from django.core.exceptions import BadRequest, PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import get_resolver, get_urlconf

from .catalog import Catalog
from .core.headers import lower_headers
from .server.responder import BODY_HEADERS, Incoming, Options, Reply, Responder

# Which handler Django picks for an exception. Any other goes to `handler500`.
_STATUSES = {
    Http404: 404,
    PermissionDenied: 403,
    MultiPartParserError: 400,
    BadRequest: 400,
    SuspiciousOperation: 400,
}


def install(middleware: list[str], catalog: Catalog, **options: Unpack[Options]) -> None:
    """Make every error that the project has no handler for leave as `application/problem+json`."""
    if not isinstance(middleware, list):
        raise TypeError("give `install` the MIDDLEWARE setting, as a list")
    ProblemMiddleware.responder = Responder(catalog, **options)
    path = f"{__name__}.{ProblemMiddleware.__name__}"
    middleware[:] = [path, *(other for other in middleware if other != path)]


def installed_responder() -> Responder:
    if ProblemMiddleware.responder is None:
        raise RuntimeError("call `install(MIDDLEWARE, catalog)` in settings.py")
    return ProblemMiddleware.responder


class ProblemMiddleware:
    """Turns errors into problems. `install` puts it first in MIDDLEWARE."""

    sync_capable = async_capable = True
    responder: ClassVar[Responder | None] = None  # Django makes middleware from its name alone

    def __init__(self, get_response: Any) -> None:
        self._responder = installed_responder()
        self._get_response = get_response
        self._is_async = iscoroutinefunction(get_response)
        if self._is_async:
            markcoroutinefunction(self)
        _watch_exceptions()

    def __call__(self, request: Any) -> Any:
        request.problem_middleware = self
        return (
            self._call_async(request)
            if self._is_async
            else self._finish(request, self._get_response(request))
        )

    async def _call_async(self, request: Any) -> Any:
        return self._finish(request, await self._get_response(request))

    def process_exception(self, request: Any, error: Exception) -> Any:
        if problem := self._responder.problem_in(error):
            return fill_response(
                HttpResponse(), self._responder.for_problem(problem, Incoming(request, request.path))
            )
        return None

    def _finish(self, request: Any, response: Any) -> Any:
        if response.status_code < 400 or response.streaming or hasattr(response, "from_own_handler"):
            return response
        incoming, headers = Incoming(request, request.path), response.headers
        if (crash := vars(response).pop("crash", None)) is not None:
            # Outside debug mode, Django's default logging only mails the traceback.
            reply = self._responder.for_crash(crash, incoming, headers, traceback=not settings.DEBUG)
            return fill_response(response, reply)
        if _is_djangos_page(request, response):
            return fill_response(
                response, self._responder.for_status(response.status_code, incoming, headers)
            )
        return response


@cache
def _watch_exceptions() -> None:
    """Wrap the function that Django gives every exception to.

    No hook sees an exception from a middleware before Django has reported it as a crash, even a 429.
    """
    from django.core.handlers import exception as handling

    djangos_response = handling.response_for_exception

    def response_for_exception(request: Any, error: Exception) -> Any:
        middleware = getattr(request, "problem_middleware", None)
        if middleware is None:
            return djangos_response(request, error)
        if (problem := middleware.process_exception(request, error)) is not None:
            return problem
        response = djangos_response(request, error)  # picks the status, logs, signals and mails
        if _own_handler_answered(error):
            response.from_own_handler = True
        else:
            # The problem is filled in last, when it can take the request id that a middleware has set.
            response.content = b""
            response.crash = error if response.status_code == 500 else None
        return response

    handling.response_for_exception = response_for_exception


def _own_handler_answered(error: Exception) -> bool:
    """Whether Django gave the error to a `handler404` or the like that the project has set."""
    if settings.DEBUG and not isinstance(error, PermissionDenied | MultiPartParserError):
        return False  # it made a debug page instead
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
    handler = get_resolver(get_urlconf()).resolve_error_handler(status)
    return getattr(handler, "__module__", None) != "django.views.defaults"


def _is_djangos_page(request: Any, response: Any) -> bool:
    """As opposed to a body that the application wrote, which is left alone."""
    if not response.content:
        return True
    if not response.get("Content-Type", "").startswith(("text/html", "text/plain")):
        return False
    if getattr(response, "_has_been_logged", False):  # the mark of a CSRF refusal
        return bool(settings.CSRF_FAILURE_VIEW == global_settings.CSRF_FAILURE_VIEW)
    return request.resolver_match is None


def fill_response(response: Any, reply: Reply) -> Any:
    """In place, so that cookies and Django's own marks stay."""
    for name in BODY_HEADERS:
        del response[name]
    response.status_code = reply.status
    response.content = reply.body
    for name, value in lower_headers(reply.headers).items():
        response[name] = value
    response["Content-Length"] = len(reply.body)
    return response
