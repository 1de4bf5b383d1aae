"""Flask: `install(app, catalog)`."""

from collections.abc import Callable
from typing import Any, Unpack

from flask import Flask, Response, request
from werkzeug.exceptions import BadRequestKeyError, HTTPException, SecurityError, default_exceptions
from werkzeug.local import LocalProxy

from .catalog import Catalog
from .core.errors import ProblemError
from .server.responder import Incoming, Options, Reply, Responder


def install(app: Flask, catalog: Catalog, **options: Unpack[Options]) -> None:
    """Make every error that `app` has no handler for leave as `application/problem+json`."""
    responder = Responder(catalog, **options)
    find_own_handler = app._find_error_handler
    handle_crash: Callable[..., Response] = app.handle_exception

    def respond(reply: Reply) -> Response:
        return app.response_class(reply.body, reply.status, reply.headers)

    def handle_problem(error: ProblemError) -> Response:
        return respond(responder.for_problem(error, _incoming()))

    def handle_http(error: HTTPException) -> Response | HTTPException:
        # An unhandled exception arrives wrapped, after Flask has signalled and logged it.
        if (original := getattr(error, "original_exception", None)) is not None:
            return respond(responder.for_crash(original, _incoming()))
        if error.code is None or error.code < 400 or error.response is not None:
            return error
        return respond(responder.for_status(error.code, _incoming(), error.get_headers(), _written(error)))

    # Registered handlers of ours would replace the application's, or hide its handler for `Exception`.
    def find_handler(error: Exception, blueprints: list[str]) -> Any:
        own = find_own_handler(error, blueprints)
        catch_all = find_own_handler(Exception(), blueprints)
        if (own is None or own is catch_all) and (problem := responder.problem_in(error)):
            own = find_own_handler(problem, blueprints)
            answer = handle_problem if own is None or own is catch_all else app.ensure_sync(own)
            return lambda _: answer(problem)
        if not isinstance(error, HTTPException):
            return own

        def handle(error: HTTPException) -> Any:
            answer = app.ensure_sync(own)(error) if own else error
            # A handler declines an error by returning it.
            return handle_http(answer) if isinstance(answer, HTTPException) else answer

        return handle

    # Flask takes whatever an `after_request` function or a handler raises for a crash, and reports it.
    def handle_late(*arguments: Any) -> Response:
        *context, error = arguments  # Flask 3.2 passes a context first, and 3.1 passes none.
        problem = responder.problem_in(error)
        if problem is None:
            return handle_crash(*context, error)
        response = handle_problem(problem)
        finalize: Callable[..., Response] = app.finalize_request
        try:
            return finalize(*context, response)
        except Exception as again:  # the same `after_request` function has run once more
            return response if responder.problem_in(again) else handle_crash(*context, again)

    app.handle_exception = handle_late  # type: ignore[method-assign, assignment, unused-ignore]
    app._find_error_handler = find_handler  # type: ignore[method-assign, assignment, unused-ignore]
    if app.config["PROPAGATE_EXCEPTIONS"] is None:
        # Flask would also propagate in debug mode, which sends the traceback. `testing` may be set later.
        app.config["PROPAGATE_EXCEPTIONS"] = LocalProxy(lambda: app.testing)


def _written(error: HTTPException) -> object:
    """The description, unless it is Werkzeug's stock text or quotes the request."""
    stock = default_exceptions.get(error.code or 0, HTTPException).description
    if isinstance(error, SecurityError | BadRequestKeyError) or error.description == stock:
        return None
    return error.description


def _incoming() -> Incoming:
    return Incoming(request, request.root_path + request.path)
