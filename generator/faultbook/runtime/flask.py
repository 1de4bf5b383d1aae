"""This adapter makes Flask send its errors as problems."""

from collections.abc import Callable
from typing import Any, Unpack

from flask import Flask, Response, request, request_finished
from werkzeug.exceptions import BadRequestKeyError, HTTPException, SecurityError, default_exceptions
from werkzeug.local import LocalProxy
from werkzeug.routing import RequestRedirect

from .catalog import Catalog
from .core.errors import ProblemError
from .server.responder import Incoming, InstallOptions, Reply, Responder

_UNKNOWN = object()  # This stands for a handler that the application may or may not have.


def install(app: Flask, catalog: Catalog, **options: Unpack[InstallOptions]) -> None:
    """Send every error that `app` has no handler for as `application/problem+json`.

    >>> app = Flask("api")
    >>> install(app, catalog)
    >>> app.test_client().get("/no-such-route").json["title"]
    'Resource not found'
    """
    # A handler of ours would replace the application's, so three public methods are wrapped instead.
    methods = _WrappedMethods(app, Responder(catalog, **options))
    for name in ("handle_user_exception", "handle_exception", "make_response"):
        setattr(app, name, getattr(methods, name))
    if app.config["PROPAGATE_EXCEPTIONS"] is None:
        # Flask would also propagate in debug mode, which sends the traceback. `testing` may be set later.
        app.config["PROPAGATE_EXCEPTIONS"] = LocalProxy(lambda: app.testing)


class _WrappedMethods:
    """Each public method here wraps the application's method of the same name.

    Flask 3.2 passes a context before the error, and 3.1 passes none, so it is handed on as it comes.
    """

    def __init__(self, app: Flask, responder: Responder) -> None:
        self._app = app
        self._responder = responder
        self._handle_user_exception: Callable[..., Any] = app.handle_user_exception
        self._handle_exception: Callable[..., Any] = app.handle_exception
        self._make_response = app.make_response

    def handle_user_exception(self, *arguments: Any) -> Any:
        """Answer a problem that a view or a `before_request` function raises."""
        error = arguments[-1]
        # Flask gives no handler a redirect, or the response in `abort(response)`.
        is_response = isinstance(error, HTTPException) and (
            error.code is None or isinstance(error, RequestRedirect)
        )
        is_ours = not is_response and not _specific_handler(self._app, error)
        if is_ours and (problem := self._responder.problem_in(error)):
            handler = _specific_handler(self._app, problem)
            return self._app.ensure_sync(handler)(problem) if handler else self._problem_response(problem)
        try:
            return self._handle_user_exception(*arguments)
        except HTTPException as raised:
            # Flask raises a "trapped" error again for its debugger, as with a missing form key in debug mode.
            if raised is error and self._app.trap_http_exception(error):
                return error
            raise

    def handle_exception(self, *arguments: Any) -> Any:
        """Answer a problem from a handler or an `after_request` function, which Flask takes for a crash."""
        *context, error = arguments
        problem = self._responder.problem_in(error)
        if problem is None:
            return self._handle_exception(*arguments)
        app, response = self._app, self._problem_response(problem)
        run_after_request: Callable[..., Response] = app.process_response
        try:
            response = run_after_request(*context, response)
            request_finished.send(app, _async_wrapper=app.ensure_sync, response=response)
        except Exception as again:  # The `after_request` function that raised has run once more.
            if not self._responder.problem_in(again):
                return self._handle_exception(*context, again)
        return response

    def make_response(self, value: Any) -> Any:
        """Send a problem wherever Flask would send Werkzeug's page for an `HTTPException`."""
        if isinstance(value, HTTPException):
            # A crash arrives wrapped in an `InternalServerError`, after Flask has signalled and logged it.
            if (crash := getattr(value, "original_exception", None)) is not None:
                value = self._response(self._responder.for_crash(crash, _incoming()))
            elif value.code is not None and value.code >= 400 and value.response is None:
                headers, detail = value.get_headers(), _custom_detail(value)
                value = self._response(self._responder.for_status(value.code, _incoming(), headers, detail))
        return self._make_response(value)

    def _problem_response(self, problem: ProblemError) -> Response:
        return self._response(self._responder.for_problem(problem, _incoming()))

    def _response(self, reply: Reply) -> Response:
        return self._app.response_class(reply.body, reply.status, reply.headers)


def _specific_handler(app: Any, error: Exception) -> Any:
    """Return the application's handler for an error, unless that is its handler for every `Exception`.

    Flask has no public way to ask this. If its private way changes, every error is left to Flask first,
    and `handle_exception` answers the problems that no handler takes.
    """
    try:
        handler = app._find_error_handler(error, request.blueprints)
        return None if handler is app._find_error_handler(Exception(), request.blueprints) else handler
    except (AttributeError, TypeError):
        return _UNKNOWN


def _custom_detail(error: HTTPException) -> object:
    """Return an error's description, or None if that is Werkzeug's default text or quotes the request."""
    default = default_exceptions.get(error.code or 0, HTTPException).description
    if isinstance(error, SecurityError | BadRequestKeyError) or error.description == default:
        return None
    return error.description


def _incoming() -> Incoming:
    return Incoming(request, request.root_path + request.path)
