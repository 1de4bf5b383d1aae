"""Flask: `install(app, catalog)`."""

# An exported copy is type-checked where this library may be absent.
# mypy: disable-error-code="import-not-found, import-untyped"

from typing import Unpack

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, SecurityError

from .catalog import Catalog
from .responder import Incoming, Options, Reply, Responder


def install(app: Flask, catalog: Catalog, **options: Unpack[Options]) -> None:
    """Make every error of `app` leave as `application/problem+json`."""
    responder = Responder(catalog, **options)

    def respond(reply: Reply) -> Response:
        return app.response_class(reply.body, reply.status, reply.headers)

    def handle_problem(error: Exception) -> Response:
        if not responder.is_ours(error):
            raise error  # Flask then treats it as any unhandled exception
        return respond(responder.for_exception(error, _incoming()))

    def handle_http(error: HTTPException) -> Response | HTTPException:
        # An unhandled exception arrives wrapped, after Flask's signal. A handler for `Exception` would
        # hide it from that signal and from teardown functions, which may roll back on it.
        if (original := getattr(error, "original_exception", None)) is not None:
            return respond(responder.for_exception(original, _incoming()))
        if error.code is None or error.code < 400 or error.response is not None:
            return error
        # Only a description given to this instance; that of SecurityError quotes the request.
        written = None if isinstance(error, SecurityError) else vars(error).get("description")
        detail = written if isinstance(written, str) else None
        return respond(responder.for_status(error.code, _incoming(), error.get_headers(), detail))

    app.register_error_handler(catalog.error_class, handle_problem)
    app.register_error_handler(HTTPException, handle_http)
    if app.config["PROPAGATE_EXCEPTIONS"] is None:  # in debug mode, that would send the traceback
        app.config["PROPAGATE_EXCEPTIONS"] = False


def _incoming() -> Incoming:
    return Incoming(request, request.root_path + request.path)
