"""This adapter makes Django send its errors as problems."""

from functools import cache
from importlib import import_module
from typing import Any, ClassVar, Unpack

from asgiref.sync import iscoroutinefunction, markcoroutinefunction
from django.conf import global_settings, settings
from django.core.exceptions import BadRequest, PermissionDenied, SuspiciousOperation
from django.http import Http404, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import get_urlconf

from .catalog import Catalog
from .core.headers import lower_headers
from .core.log import warn_of_missing_hook
from .server.responder import BODY_HEADERS, Incoming, InstallOptions, Reply, Responder

# Django gives these exceptions to `handler404` and so on, and any other to `handler500`.
_STATUSES = {
    Http404: 404,
    PermissionDenied: 403,
    MultiPartParserError: 400,
    BadRequest: 400,
    SuspiciousOperation: 400,
}


def install(middleware: list[str], catalog: Catalog, **options: Unpack[InstallOptions]) -> None:
    """Send every error that the project has no handler for as `application/problem+json`.

    Call it at the end of settings.py:

        >>> MIDDLEWARE = ["django.middleware.common.CommonMiddleware"]
        >>> install(MIDDLEWARE, catalog)
        >>> MIDDLEWARE[0].endswith(".ProblemMiddleware")
        True
    """
    if not isinstance(middleware, list):
        raise TypeError("give `install` the MIDDLEWARE setting, as a list")
    ProblemMiddleware.responder = Responder(catalog, **options)
    path = f"{__name__}.{ProblemMiddleware.__name__}"
    middleware[:] = [path, *(other for other in middleware if other != path)]


def installed_responder() -> Responder:
    """Return the responder that `install` made. Raise RuntimeError if it has not been called."""
    if ProblemMiddleware.responder is None:
        raise RuntimeError("call `install(MIDDLEWARE, catalog)` in settings.py")
    return ProblemMiddleware.responder


class ProblemMiddleware:
    """This middleware turns errors into problems. `install` puts it first in MIDDLEWARE."""

    sync_capable = async_capable = True  # These tell Django that it works under WSGI and ASGI.
    # `install` stores the responder here, because Django makes a middleware from its name alone.
    responder: ClassVar[Responder | None] = None

    def __init__(self, get_response: Any) -> None:
        self._responder = installed_responder()
        self._get_response = get_response
        self._is_async = iscoroutinefunction(get_response)
        if self._is_async:
            markcoroutinefunction(self)
        self._sees_exceptions = _hook_exception_handling()

    def __call__(self, request: Any) -> Any:
        request.problem_middleware = self
        if self._is_async:
            return self._call_async(request)
        return self._finish(request, self._get_response(request))

    async def _call_async(self, request: Any) -> Any:
        return self._finish(request, await self._get_response(request))

    def process_exception(self, request: Any, error: Exception) -> Any:
        """Return the response for an exception that stands for a problem, and None for any other."""
        if problem := self._responder.problem_in(error):
            return fill_response(
                HttpResponse(), self._responder.for_problem(problem, Incoming(request, request.path))
            )
        return None

    def _finish(self, request: Any, response: Any) -> Any:
        """Replace Django's own error page with a problem, and leave any other response alone."""
        if not self._sees_exceptions:  # Django's pages cannot be told from the project's own then.
            return response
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
def _hook_exception_handling() -> bool:
    """Wrap the undocumented function that Django gives every exception to, and tell whether that worked.

    Django has no public way to see an exception from a middleware before reporting it as a crash, even if it
    is a 429. The wrapper acts only on requests that passed `ProblemMiddleware`. If the function goes away,
    problems from views are still sent, and Django answers everything else as it does without us.
    """
    try:
        handling: Any = import_module("django.core.handlers.exception")
        djangos_response = handling.response_for_exception
    except (ImportError, AttributeError):
        warn_of_missing_hook("django.core.handlers.exception.response_for_exception")
        return False

    def response_for_exception(*arguments: Any, **named: Any) -> Any:
        middleware = getattr(arguments[0], "problem_middleware", None) if len(arguments) == 2 else None
        if middleware is None:
            return djangos_response(*arguments, **named)
        request, error = arguments
        if (problem := middleware.process_exception(request, error)) is not None:
            return problem
        response = djangos_response(*arguments, **named)  # This picks the status, logs, signals and mails.
        if _own_handler_answered(error):
            response.from_own_handler = True
        else:
            # The problem is filled in last, when it can take the request id that a middleware has set.
            response.content = b""
            response.crash = error if response.status_code == 500 else None
        return response

    handling.response_for_exception = response_for_exception
    return True


def _own_handler_answered(error: Exception) -> bool:
    """Tell whether Django gave the error to a `handler404` or the like that the project has set."""
    if settings.DEBUG and not isinstance(error, PermissionDenied | MultiPartParserError):
        return False  # Django made a debug page instead.
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
    urlconf = get_urlconf() or settings.ROOT_URLCONF
    handler = getattr(
        import_module(urlconf) if isinstance(urlconf, str) else urlconf, f"handler{status}", None
    )
    # A handler is a view, or the dotted path of one.
    module = handler.rpartition(".")[0] if isinstance(handler, str) else getattr(handler, "__module__", None)
    return bool(handler) and module != "django.views.defaults"


def _is_djangos_page(request: Any, response: Any) -> bool:
    """Tell whether an error response is empty or was written by Django, and not by the application."""
    if not response.content:
        return True
    if not response.get("Content-Type", "").startswith(("text/html", "text/plain")):
        return False
    # A CSRF failure raises no exception, and only this private attribute marks its page. If the attribute
    # goes away, that page is sent as it is.
    if getattr(response, "_has_been_logged", False):
        return bool(settings.CSRF_FAILURE_VIEW == global_settings.CSRF_FAILURE_VIEW)
    return request.resolver_match is None


def fill_response(response: Any, reply: Reply) -> Any:
    """Write a reply into an existing response, so that its cookies and Django's own attributes remain."""
    for name in BODY_HEADERS:
        del response[name]
    response.status_code = reply.status
    response.content = reply.body
    for name, value in lower_headers(reply.headers).items():
        response[name] = value
    response["Content-Length"] = len(reply.body)
    return response
