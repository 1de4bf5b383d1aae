"""Starlette and FastAPI: `install(app, catalog)`."""

# An exported copy is type-checked where this library may be absent.
# mypy: disable-error-code="import-not-found, import-untyped"

import sys
from http.client import responses as default_details
from typing import Any, Unpack

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.errors import ServerErrorMiddleware
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .catalog import Catalog
from .responder import Incoming, Options, Reply, Responder
from .statuses import phrase
from .validation import field_errors

MAX_DETAIL_BYTES = 4096  # of a middleware's plain-text error


def install(app: Starlette, catalog: Catalog, **options: Unpack[Options]) -> None:
    """Make every error of `app` leave as `application/problem+json`."""
    if app.middleware_stack is not None:
        raise RuntimeError("call `install` before the application starts")
    responder = Responder(catalog, **options)

    async def handle(connection: HTTPConnection, error: Exception) -> Response:
        if not (isinstance(error, HTTPException) or responder.is_ours(error)):
            raise error  # on through the application's middleware, like any unhandled exception
        return _answer(responder, connection, error)

    async def handle_validation(connection: HTTPConnection, error: Any) -> Response:
        errors = error.errors()
        if any(item.get("type") == "json_invalid" and isinstance(error.body, str) for item in errors):
            return _response(responder.for_status(400, _incoming(connection)))
        return _response(responder.for_validation(field_errors(errors, error.body), _incoming(connection)))

    app.add_exception_handler(catalog.error_class, handle)
    app.add_exception_handler(HTTPException, handle)
    if fastapi_errors := sys.modules.get("fastapi.exceptions"):  # loaded if this is a FastAPI application
        app.add_exception_handler(fastapi_errors.RequestValidationError, handle_validation)

    build = app.build_middleware_stack

    # The guard must enclose middleware that is added after this call too, which `add_middleware` cannot
    # do. A handler for `Exception` will not do either: it is skipped in debug mode.
    def build_guarded() -> ASGIApp:
        stack = build()
        layer: Any = stack
        while not isinstance(layer, ServerErrorMiddleware):
            layer = layer.app
        layer.app = _Guard(layer.app, responder)
        return stack

    app.build_middleware_stack = build_guarded  # type: ignore[method-assign, unused-ignore]


class _Guard:
    """Answers for what the handlers never see: unhandled exceptions, and the errors of middleware."""

    def __init__(self, app: ASGIApp, responder: Responder) -> None:
        self.app = app
        self._responder = responder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started = False
        held: Message | None = None
        text = b""

        async def watch(message: Message) -> None:
            nonlocal started, held, text
            if message["type"] == "http.response.start" and _is_middleware_text(scope, message):
                held = message
            elif held is None:
                started = True
                await send(message)
            elif message["type"] == "http.response.body":
                text = (text + message.get("body", b""))[:MAX_DETAIL_BYTES]
                if not message.get("more_body"):
                    started = True
                    await self._in_place_of(held, text, scope)(scope, receive, send)

        try:
            await self.app(scope, receive, watch)
        except Exception as error:
            if started:
                raise  # too late for a problem: the server logs it and drops the connection
            await _answer(self._responder, HTTPConnection(scope), error)(scope, receive, send)

    def _in_place_of(self, start: Message, text: bytes, scope: Scope) -> Response:
        status, headers = start["status"], Headers(raw=list(start["headers"]))
        detail = _written(status, text.decode(errors="replace"))
        return _response(
            self._responder.for_status(status, _incoming(HTTPConnection(scope)), headers, detail)
        )


def _is_middleware_text(scope: Scope, start: Message) -> bool:
    # Before routing there is no endpoint. The body limit also answers in an endpoint's place.
    if start["status"] < 400 or ("endpoint" in scope and start["status"] != 413):
        return False
    headers = Headers(raw=list(start.get("headers", ())))
    return headers.get("content-type", "").startswith("text/plain") and "content-encoding" not in headers


def _answer(responder: Responder, connection: HTTPConnection, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return _response(responder.for_exception(error, _incoming(connection)))
    if error.status_code < 400:
        return Response(status_code=error.status_code, headers=error.headers)
    detail = _written(error.status_code, error.detail)
    return _response(
        responder.for_status(error.status_code, _incoming(connection), error.headers or (), detail)
    )


def _written(status: int, detail: object) -> str | None:
    """The detail, if it is text and more than the status's phrase."""
    if isinstance(detail, str) and detail not in ("", default_details.get(status), phrase(status)):
        return detail
    return None


def _incoming(connection: HTTPConnection) -> Incoming:
    return Incoming(connection, connection.scope["path"])


def _response(reply: Reply) -> Response:
    response = Response(reply.body, reply.status)
    for name, value in reply.headers:
        response.headers.append(name, value)
    return response
