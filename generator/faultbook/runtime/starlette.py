"""Starlette and FastAPI: `install(app, catalog)`."""

import sys
from collections.abc import Mapping, Sequence
from http.client import responses as default_details
from typing import Any, Unpack

from starlette._utils import is_async_callable
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.errors import ServerErrorMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from .catalog import Catalog
from .core.errors import ProblemError
from .core.statuses import phrase
from .server.fastapi_document import describe_problems
from .server.pydantic_errors import field_errors
from .server.responder import Incoming, Options, Reply, Responder

MAX_DETAIL_BYTES = 4096  # of a middleware's plain-text error
_OWN_ANSWER = "faultbook.own_answer"  # in the scope, once a handler of the application has run


def install(app: Starlette, catalog: Catalog, **options: Unpack[Options]) -> None:
    """Make every error that `app` has no handler for leave as `application/problem+json`."""
    if app.middleware_stack is not None:
        raise RuntimeError("call `install` before the application starts")
    responder = Responder(catalog, **options)
    build = app.build_middleware_stack
    _correct_document(app, catalog, responder)

    # Only when the stack is built are all of the application's handlers and middleware known.
    def build_with_problems() -> ASGIApp:
        registered, middleware = app.exception_handlers, app.user_middleware
        own = _own_handlers(registered)
        app.exception_handlers = {**registered, **_our_handlers(responder), **own}
        handlers = {catalog.error_class: _problem_handler(responder), **app.exception_handlers}
        # The inner layer answers for routes, so that their problems pass through the middleware.
        # The arguments are keywords because Starlette 0.40 passes `app` as one.
        outer, inner = (
            Middleware(_Raised, responder=responder, handlers=handlers, bypassed=bypassed)
            for bypassed in (middleware, ())
        )
        app.user_middleware = [outer, *middleware, inner]
        if catalog.error_class not in own:
            app.user_middleware.append(Middleware(_answer_at_routes, catalog=catalog, responder=responder))
        try:
            stack = build()
        finally:
            app.exception_handlers, app.user_middleware = registered, middleware
        # This layer sends its handler's response, and then raises the crash again for all who report it.
        crashes = _crash_layer(stack)
        crashes.debug = False
        crashes.handler = _crash_handler(responder, crashes.handler, middleware)
        crashes.app = _PlainTextErrors(crashes.app, responder)
        _correct_document(app, catalog, responder)  # `app.openapi` may have been replaced since
        return stack

    app.build_middleware_stack = build_with_problems  # type: ignore[method-assign, unused-ignore]


def _correct_document(app: Any, catalog: Catalog, responder: Responder) -> None:
    generate, corrected = getattr(app, "openapi", None), None
    if generate is None or getattr(generate, "__module__", None) == __name__:
        return

    def openapi() -> Any:
        nonlocal corrected
        document = generate()
        if document is not corrected:  # FastAPI keeps it until the routes change
            validates = _validation_error() not in _own_handlers(app.exception_handlers)
            describe_problems(document, catalog, responder.types, validates=validates)
            corrected = document
        return document

    app.openapi = openapi


def _validation_error() -> Any:
    """None unless FastAPI is loaded."""
    return getattr(sys.modules.get("fastapi.exceptions"), "RequestValidationError", None)


def _problem_handler(responder: Responder) -> Any:
    async def handle(connection: HTTPConnection, error: ProblemError) -> Response:
        return _response(responder.for_problem(error, _incoming(connection)))

    return handle


def _answer_at_routes(app: Any, catalog: Catalog, responder: Responder) -> Any:
    """Give Starlette's `ExceptionMiddleware` a handler, so that a mount's middleware sees a response.

    It is added late because Sentry wraps the handlers that it finds, and would report every 5xx problem.
    """

    async def handle(connection: HTTPConnection, error: ProblemError) -> Response:
        # `_Raised` takes these. Starlette 0.40 drops a handler's response to a WebSocket.
        if error.problem.received or connection.scope["type"] != "http":
            raise error
        return _response(responder.for_problem(error, _incoming(connection)))

    app.add_exception_handler(catalog.error_class, handle)
    return app


def _our_handlers(responder: Responder) -> dict[Any, Any]:
    async def handle_http(connection: HTTPConnection, error: HTTPException) -> Response:
        if problem := responder.problem_in(error):
            return _response(responder.for_problem(problem, _incoming(connection)))
        status = error.status_code
        if status < 400:
            return Response(status_code=status, headers=error.headers)
        detail = _written(status, error.detail)
        return _response(responder.for_status(status, _incoming(connection), error.headers or (), detail))

    async def handle_validation(connection: HTTPConnection, error: Any) -> Response:
        errors = error.errors()
        if any(item.get("type") == "json_invalid" and isinstance(error.body, str) for item in errors):
            return _response(responder.for_status(400, _incoming(connection)))
        return _response(
            responder.for_validation(field_errors(errors, error.body), _incoming(connection), 422)
        )

    handlers: dict[Any, Any] = {HTTPException: handle_http}
    if invalid := _validation_error():
        handlers[invalid] = handle_validation
    return handlers


def _own_handlers(registered: Mapping[Any, Any]) -> dict[Any, Any]:
    """The application's handlers without FastAPI's defaults, each made to note that it has answered."""

    def noting(handler: Any) -> Any:
        async def handle(connection: HTTPConnection, error: Exception) -> Any:
            connection.scope[_OWN_ANSWER] = True
            if is_async_callable(handler):
                return await handler(connection, error)
            return await run_in_threadpool(handler, connection, error)

        return handle

    return {
        key: noting(handler)
        for key, handler in registered.items()
        if getattr(handler, "__module__", None) != "fastapi.exception_handlers"
    }


def _crash_layer(stack: Any) -> ServerErrorMiddleware:
    """The one nearest to the application's middleware. OpenTelemetry puts a second around its own."""
    layers = []
    while not isinstance(stack, _Raised):
        layers.append(stack)
        stack = stack.app
    return next(layer for layer in reversed(layers) if isinstance(layer, ServerErrorMiddleware))


def _crash_handler(responder: Responder, own: Any, middleware: Sequence[Middleware]) -> Any:
    async def handle(request: Request, error: Exception) -> ASGIApp:
        # Made only if it is sent: after a response has started, no client would get the logged id.
        async def problem(scope: Scope, receive: Receive, send: Send) -> None:
            await _response(responder.for_crash(error, _incoming(request)))(scope, receive, send)

        return _with_cors(await own(request, error) if own else problem, request, middleware)

    return handle


def _with_cors(response: ASGIApp, request: HTTPConnection, middleware: Sequence[Middleware]) -> ASGIApp:
    """For a response that is made outside the application's CORS middleware."""
    if request.scope.get("method") == "OPTIONS" and "access-control-request-method" in request.headers:
        return response  # the middleware would answer a preflight itself
    for factory, args, kwargs in reversed(middleware):
        if isinstance(factory, type) and issubclass(factory, CORSMiddleware):
            response = factory(response, *args, **kwargs)
    return response


class _Raised:
    """Gives a problem, or an `HTTPException` from a middleware, to its handler. A crash passes through.

    It is no handler of Starlette's, which would turn a crash in a stream's task group into another error.
    """

    def __init__(
        self,
        app: ASGIApp,
        responder: Responder,
        handlers: Mapping[Any, Any],
        bypassed: Sequence[Middleware],
    ) -> None:
        self.app = app
        self._responder = responder
        self._handlers = {key: handler for key, handler in handlers.items() if key not in (500, Exception)}
        self._bypassed = bypassed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        started = False

        async def watch(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self.app(scope, receive, watch)
        except Exception as error:
            if started:
                raise
            answered: Exception | None = self._responder.problem_in(error)
            keys: tuple[object, ...] = type(answered).__mro__
            if answered is None:
                if not isinstance(error, HTTPException):
                    raise
                answered, keys = error, (error.status_code, *type(error).__mro__)
            handler = next(self._handlers[key] for key in keys if key in self._handlers)
            connection = Request(scope) if scope["type"] == "http" else WebSocket(scope, receive, send)
            if response := await handler(connection, answered):  # a handler may close a WebSocket itself
                await _with_cors(response, connection, self._bypassed)(scope, receive, send)


class _PlainTextErrors:
    """Replaces the plain-text refusals of middleware, such as that of an untrusted host."""

    def __init__(self, app: ASGIApp, responder: Responder) -> None:
        self.app = app
        self._responder = responder

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held: Message | None = None
        text = b""

        async def watch(message: Message) -> None:
            nonlocal held, text
            if message["type"] == "http.response.start" and _is_middleware_text(scope, message):
                held = message
            elif held is None:
                await send(message)
            elif message["type"] == "http.response.body":
                text = (text + message.get("body", b""))[:MAX_DETAIL_BYTES]
                if not message.get("more_body"):
                    await self._in_place_of(held, text, scope)(scope, receive, send)

        await self.app(scope, receive, watch)

    def _in_place_of(self, start: Message, text: bytes, scope: Scope) -> Response:
        status, headers = start["status"], Headers(raw=list(start["headers"]))
        detail = _written(status, text.decode(errors="replace"))
        return _response(
            self._responder.for_status(status, _incoming(HTTPConnection(scope)), headers, detail)
        )


def _is_middleware_text(scope: Scope, start: Message) -> bool:
    # Before routing there is no endpoint. The body limit also answers in an endpoint's place.
    if start["status"] < 400 or _OWN_ANSWER in scope or ("endpoint" in scope and start["status"] != 413):
        return False
    headers = Headers(raw=list(start.get("headers", ())))
    return headers.get("content-type", "").startswith("text/plain") and "content-encoding" not in headers


def _written(status: int, detail: object) -> object:
    """The detail, if it is more than the status's phrase."""
    return None if detail in ("", default_details.get(status), phrase(status)) else detail


def _incoming(connection: HTTPConnection) -> Incoming:
    return Incoming(connection, connection.scope["path"])


def _response(reply: Reply) -> Response:
    response = Response(reply.body, reply.status)
    for name, value in reply.headers:
        response.headers.append(name, value)
    return response
