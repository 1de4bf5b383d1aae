"""Retries for httpx: `httpx.Client(transport=RetryTransport(catalog))`, and `AsyncClient` alike."""

# An exported copy is type-checked where this library may be absent.
# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

import threading
import time
from collections.abc import Callable
from typing import Any

import httpx

from .catalog import Catalog
from .httpx_stream import PeekedStream
from .problems import Problem
from .retry_loop import Call, RetryLoop
from .retrying import DEFAULT_BUDGET, Budget, NoResponse

# A multipart upload or a successful response that states a length up to this is held in memory:
# the first to be sent again, the second to see that it arrived whole.
MAX_HELD_BYTES = 2**20


class RetryTransport(httpx.BaseTransport, httpx.AsyncBaseTransport):
    """Adds idempotency keys, and retries as the catalog says. `transport` sends each attempt."""

    def __init__(
        self,
        catalog: Catalog,
        transport: httpx.BaseTransport | httpx.AsyncBaseTransport | None = None,
        *,
        budget: Budget = DEFAULT_BUDGET,
        safe: Callable[[httpx.Request], bool] | None = None,
        sleep: Callable[[float], object] | None = None,
        random: Callable[[], float] | None = None,
    ) -> None:
        self._loop = RetryLoop(catalog, budget, random)
        self._transport: Any = transport
        self._safe = safe
        self._sleep = sleep
        self._lock = threading.Lock()

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if _is_small_upload(request):
            request.read()
        exchange = _Exchange(self._loop.catalog, self._inner(httpx.HTTPTransport), request)
        return self._loop.run_blocking(self._call(exchange), self._sleep or time.sleep)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        import asyncio

        if _is_small_upload(request):
            await request.aread()
        exchange = _AsyncExchange(self._loop.catalog, self._inner(httpx.AsyncHTTPTransport), request)
        return await self._loop.run(self._call(exchange), self._sleep or asyncio.sleep)

    def close(self) -> None:
        if self._transport is not None:
            self._transport.close()

    async def aclose(self) -> None:
        if self._transport is not None:
            await self._transport.aclose()

    def _inner(self, default: Callable[[], object]) -> Any:
        # Only the first request tells which kind of client this serves.
        with self._lock:
            if self._transport is None:
                self._transport = default()
        return self._transport

    def _call(self, exchange: "_Exchange") -> Call[httpx.Response]:
        request = exchange.request
        safe = bool(request.extensions.get("retry_safe") or (self._safe and self._safe(request)))
        return Call(
            exchange, request.method, request.headers, isinstance(request.stream, httpx.ByteStream), safe
        )


def _is_small(headers: httpx.Headers) -> bool:
    length = headers.get("content-length", "")
    return bool(length.isdecimal() and float(length) <= MAX_HELD_BYTES)


def _is_small_upload(request: httpx.Request) -> bool:
    return request.headers.get("content-type", "").startswith("multipart/") and _is_small(request.headers)


class _Exchange:
    def __init__(self, catalog: Catalog, transport: Any, request: httpx.Request) -> None:
        self.request = request
        self._catalog = catalog
        self._transport = transport

    async def _start(self) -> httpx.Response:
        response: httpx.Response = self._transport.handle_request(self.request)
        return response

    async def _peek(self, body: PeekedStream) -> None:
        body.peek()

    async def discard(self) -> None:
        self._response.close()

    async def send(self) -> tuple[httpx.Response, Problem | NoResponse | None]:
        self._response = response = await self._start()
        failed = response.status_code >= 400
        if response.is_stream_consumed:  # by a mock, or another wrapper
            return response, self._problem(response.content) if failed else None
        if not (failed or _is_small(response.headers)):
            return response, None
        response.stream = body = PeekedStream(response.stream)
        await self._peek(body)
        if not failed:
            return response, "lost" if body.error else None
        return response, self._problem(body.unpacked(response.headers))

    def _problem(self, body: bytes) -> Problem:
        response = self._response
        return self._catalog.parse(response.status_code, response.headers, body, url=str(self.request.url))

    def classify(self, error: Exception) -> NoResponse | None:
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout):
            return "unsent"
        if isinstance(error, httpx.TimeoutException | httpx.NetworkError | httpx.RemoteProtocolError):
            return "lost"
        return None


class _AsyncExchange(_Exchange):
    async def _start(self) -> httpx.Response:
        response: httpx.Response = await self._transport.handle_async_request(self.request)
        return response

    async def _peek(self, body: PeekedStream) -> None:
        await body.apeek()

    async def discard(self) -> None:
        await self._response.aclose()
