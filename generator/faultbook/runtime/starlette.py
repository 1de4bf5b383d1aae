"""This adapter makes Starlette and FastAPI send their errors as problems."""

import sys
from collections.abc import Mapping, Sequence
from http.client import responses as default_details
from inspect import isawaitable, iscoroutinefunction
from typing import Any, Unpack

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.errors import ServerErrorMiddleware
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocket

from .catalog import Catalog
from .core.errors import ProblemError
from .core.log import warn_of_missing_hook
from .core.statuses import phrase
from .server.fastapi_document import describe_problems
from .server.pydantic_errors import field_errors
from .server.responder import Incoming, InstallOptions, Reply, Responder

MAX_DETAIL_BYTES = 4096  # At most this much of a middleware's plain-text error becomes the `detail`.
_OWN_ANSWER = "faultbook.own_answer"  # This key is in the scope once a handler of the application has run.
_CRASH_KEYS = (500, Exception)  # Starlette gives a crash to the last handler that has one of these keys.


def install(app: Starlette, catalog: Catalog, **options: Unpack[InstallOptions]) -> None:
    """Send every error that `app` has no handler for as `application/problem+json`.

    >>> app = Starlette()
    >>> install(app, catalog)
    >>> TestClient(app).get("/no-such-route").json()["title"]
    'Resource not found'
    """
    if getattr(app, "middleware_stack", None) is not None:
        raise RuntimeError("call `install` before the application starts")
    _hook_stack_building(app, catalog, Responder(catalog, **options))


def _hook_stack_building(app: Any, catalog: Catalog, responder: Responder) -> None:
    """Add our handlers and middleware at the moment when the application builds its middleware stack.

    The application may add its own after `install`, and Starlette documents no way to run code once they
    are all known. If the undocumented names that are used here go away, the application is left as it is.
    """
    for name in ("build_middleware_stack", "user_middleware", "exception_handlers"):
        if not hasattr(app, name):
            warn_of_missing_hook(f"Starlette.{name}")
            return
    build = app.build_middleware_stack
    _correct_document(app, catalog, responder)

    def build_with_problems() -> Any:
        original = app.exception_handlers, app.user_middleware, app.debug
        app.exception_handlers, app.user_middleware = _with_ours(
            app.exception_handlers, app.user_middleware, catalog, responder
        )
        app.debug = False  # In debug mode, Starlette would skip the crash handler and send the traceback.
        try:
            stack = build()
        finally:
            app.exception_handlers, app.user_middleware, app.debug = original
        # The limit on a body's size answers outside `user_middleware`, so this layer must go further out.
        # It cannot be the outermost, because OpenTelemetry requires that to be `ServerErrorMiddleware`.
        if isinstance(stack, ServerErrorMiddleware) and hasattr(stack, "app"):
            stack.app = _PlainTextErrors(stack.app, responder)
        _correct_document(app, catalog, responder)  # `app.openapi` may have been replaced since `install`.
        return stack

    app.build_middleware_stack = build_with_problems


def _with_ours(
    registered: Mapping[Any, Any], middleware: Sequence[Middleware], catalog: Catalog, responder: Responder
) -> tuple[dict[Any, Any], list[Middleware]]:
    """Return the application's handlers and middleware together with ours. Its own handlers win."""
    own = _own_handlers(registered)
    own_for_crashes = [own.pop(key) for key in list(own) if key in _CRASH_KEYS]
    handlers = {**registered, **_our_handlers(responder), **own}
    handlers = {key: handler for key, handler in handlers.items() if key not in _CRASH_KEYS}

    # The inner layer answers for routes, so that their problems pass through the application's middleware.
    # The outer one answers for that middleware. Starlette 0.40 needs these arguments to be keywords.
    for_raised = {catalog.error_class: _problem_handler(responder), **handlers}
    outer = Middleware(_AnswerRaised, responder=responder, handlers=for_raised, bypassed=middleware)
    inner = Middleware(_AnswerRaised, responder=responder, handlers=for_raised, bypassed=())
    layers = [outer, *middleware, inner]
    if catalog.error_class not in own:
        layers.append(Middleware(_answer_at_routes, catalog=catalog, responder=responder))

    # Starlette sends this handler's response, and then raises the crash again for all who report it.
    handlers[Exception] = _crash_handler(
        responder, own_for_crashes[-1] if own_for_crashes else None, middleware
    )
    return handlers, layers


def _correct_document(app: Any, catalog: Catalog, responder: Responder) -> None:
    """Make a FastAPI application's OpenAPI document describe the problems that it sends."""
    generate, corrected = getattr(app, "openapi", None), None
    if generate is None or getattr(generate, "__module__", None) == __name__:
        return

    def openapi() -> Any:
        nonlocal corrected
        document = generate()
        if document is not corrected:  # FastAPI returns the same object until the routes change.
            validates = _validation_error() not in _own_handlers(app.exception_handlers)
            describe_problems(document, catalog, responder.types, validates=validates)
            corrected = document
        return document

    app.openapi = openapi


def _validation_error() -> Any:
    """Return FastAPI's class for validation errors, or None if FastAPI is not in use."""
    return getattr(sys.modules.get("fastapi.exceptions"), "RequestValidationError", None)


def _problem_handler(responder: Responder) -> Any:
    async def handle(connection: HTTPConnection, error: ProblemError) -> Response:
        return _response(responder.for_problem(error, _incoming(connection)))

    return handle


def _answer_at_routes(app: Any, catalog: Catalog, responder: Responder) -> Any:
    """Give Starlette's `ExceptionMiddleware` a handler, so that a mount's middleware sees a response.

    It is added late because Sentry wraps the handlers that it finds, and would report every 5xx problem.
    """

    async def handle(connection: HTTPConnection, error: Any) -> Response:
        # A received problem is a crash. `_AnswerRaised` answers a WebSocket, because Starlette 0.40
        # drops a handler's response to one.
        if error.problem.received or connection.scope["type"] != "http":
            raise error
        return _response(responder.for_problem(error, _incoming(connection)))

    if isinstance(app, ExceptionMiddleware):  # Otherwise `_AnswerRaised` sends the problem.
        app.add_exception_handler(catalog.error_class, handle)
    return app


def _our_handlers(responder: Responder) -> dict[Any, Any]:
    """Return the handlers that replace the framework's default ones."""

    async def handle_http(connection: HTTPConnection, error: HTTPException) -> Response:
        if problem := responder.problem_in(error):
            return _response(responder.for_problem(problem, _incoming(connection)))
        status = error.status_code
        if status < 400:
            return Response(status_code=status, headers=error.headers)
        detail = _custom_detail(status, error.detail)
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
    """Return the handlers that the application registered, each wrapped to note that it has answered."""

    def noting(handler: Any) -> Any:
        async def handle(connection: HTTPConnection, error: Exception) -> Any:
            connection.scope[_OWN_ANSWER] = True
            if iscoroutinefunction(handler):
                return await handler(connection, error)
            response = await run_in_threadpool(handler, connection, error)
            return await response if isawaitable(response) else response  # `__call__` may be asynchronous.

        return handle

    return {
        key: noting(handler)
        for key, handler in registered.items()
        if getattr(handler, "__module__", None) != "fastapi.exception_handlers"
    }


def _crash_handler(responder: Responder, own: Any, middleware: Sequence[Middleware]) -> Any:
    """Return the handler for crashes. It sends the response of the application's `own`, if it has one."""

    async def handle(request: Request, error: Exception) -> ASGIApp:
        # The problem is made and logged only if it is sent, which it is not once a response has started.
        async def problem(scope: Scope, receive: Receive, send: Send) -> None:
            await _response(responder.for_crash(error, _incoming(request)))(scope, receive, send)

        return _with_cors(await own(request, error) if own else problem, request, middleware)

    return handle


def _with_cors(response: ASGIApp, request: HTTPConnection, middleware: Sequence[Middleware]) -> ASGIApp:
    """Add CORS headers to a response that is made outside the application's CORS middleware."""
    if request.scope.get("method") == "OPTIONS" and "access-control-request-method" in request.headers:
        return response  # The middleware would replace our response with its answer to the preflight.
    for factory, args, kwargs in reversed(middleware):
        if isinstance(factory, type) and issubclass(factory, CORSMiddleware):
            response = factory(response, *args, **kwargs)
    return response


class _AnswerRaised:
    """This middleware gives a raised problem or `HTTPException` to its handler, and lets a crash pass.

    A Starlette handler cannot do this job, because it would turn a crash in a stream's task group into
    another error. `bypassed` is the application's middleware that the response will not pass through.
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
        self._handlers = handlers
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
            if response := await handler(connection, answered):  # A handler may close a WebSocket itself.
                await _with_cors(response, connection, self._bypassed)(scope, receive, send)


class _PlainTextErrors:
    """This middleware replaces other middleware's plain-text errors, such as that for an untrusted host."""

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
        detail = _custom_detail(status, text.decode(errors="replace"))
        return _response(
            self._responder.for_status(status, _incoming(HTTPConnection(scope)), headers, detail)
        )


def _is_middleware_text(scope: Scope, start: Message) -> bool:
    """Tell whether a response that is starting is a plain-text error from a middleware."""
    # A middleware answers before routing has put the endpoint in the scope. Only the limit on a body's
    # size (413) answers later.
    if start["status"] < 400 or _OWN_ANSWER in scope or ("endpoint" in scope and start["status"] != 413):
        return False
    headers = Headers(raw=list(start.get("headers", ())))
    return headers.get("content-type", "").startswith("text/plain") and "content-encoding" not in headers


def _custom_detail(status: int, detail: object) -> object:
    """Return the detail, or None if it only repeats the status's phrase."""
    return None if detail in ("", default_details.get(status), phrase(status)) else detail


def _incoming(connection: HTTPConnection) -> Incoming:
    return Incoming(connection, connection.scope["path"])


def _response(reply: Reply) -> Response:
    response = Response(reply.body, reply.status)
    for name, value in reply.headers:
        response.headers.append(name, value)
    return response
