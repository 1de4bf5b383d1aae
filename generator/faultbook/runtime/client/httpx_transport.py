"""httpx and httpx2 share this retrying transport.

The two libraries have one interface, but each refuses the other's classes, so neither is imported here.
"""

import sys
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from functools import cache
from typing import Any, Generic, TypeVar

from ..core.problems import Problem
from .responses import MAX_BODY_BYTES, note_too_long
from .retry_decision import DEFAULT_BUDGET, Budget, NoResponse
from .retry_loop import Attempt, Call, RetryLoop, RetryRules

# A multipart upload that states a length up to this is held in memory, so that it can be sent again.
# So is a successful response, to see that it arrived whole.
MAX_HELD_BYTES = 2**20

Request = TypeVar("Request")
Response = TypeVar("Response")
Inner = TypeVar("Inner")


class BaseRetryTransport(Generic[Request, Response, Inner]):
    """`RetryTransport` adds only its library's base classes to this class."""

    def __init__(
        self,
        catalog: RetryRules,
        transport: Inner | None = None,
        *,
        budget: Budget = DEFAULT_BUDGET,
        safe: Callable[[Request], bool] | None = None,
        sleep: Callable[[float], object] | None = None,
        random: Callable[[], float] | None = None,
    ) -> None:
        """Wrap `transport`, which sends each attempt. The default is the library's own.

        `safe` tells whether running a request twice does no harm. `sleep` and `random` replace the waiting
        and the jitter.
        """
        self._loop = RetryLoop(catalog, budget, random)
        self._transport: Any = transport
        self._safe = safe
        self._sleep = sleep
        self._lock = threading.Lock()

    def handle_request(self, request: Request) -> Response:
        """Send a request of a synchronous client, with retries."""
        exchange = _Exchange(self._loop.catalog, self._inner(_library(request).HTTPTransport), request)
        if _is_small_upload(request):
            exchange.request.read()
        return self._loop.run_blocking(self._call(exchange), self._sleep or time.sleep)

    async def handle_async_request(self, request: Request) -> Response:
        """Send a request of an asynchronous client, with retries."""
        import asyncio

        inner = self._inner(_library(request).AsyncHTTPTransport)
        exchange = _AsyncExchange(self._loop.catalog, inner, request)
        if _is_small_upload(request):
            await exchange.request.aread()
        return await self._loop.run(self._call(exchange), self._sleep or asyncio.sleep)

    def close(self) -> None:
        """Close the inner transport of a synchronous client."""
        if self._transport is not None:
            self._transport.close()

    async def aclose(self) -> None:
        """Close the inner transport of an asynchronous client."""
        if self._transport is not None:
            await self._transport.aclose()

    def _inner(self, default: Callable[[], object]) -> Any:
        # The default transport is made late, because only a request shows whether the client is synchronous.
        with self._lock:
            if self._transport is None:
                self._transport = default()
        return self._transport

    def _call(self, exchange: "_Exchange") -> Call[Response]:
        request = exchange.request
        safe = bool(request.extensions.get("retry_safe") or (self._safe and self._safe(request)))
        replayable = isinstance(request.stream, exchange.library.ByteStream)
        return Call(exchange, request.method, request.headers, replayable, safe)


def _library(request: object) -> Any:
    """Return the module `httpx` or `httpx2`, whichever made the request."""
    return sys.modules[type(request).__mro__[-2].__module__.partition(".")[0]]


def _is_small(headers: Any) -> bool:
    length = headers.get("content-length", "")
    return bool(length.isdecimal() and float(length) <= MAX_HELD_BYTES)


def _is_small_upload(request: Any) -> bool:
    return request.headers.get("content-type", "").startswith("multipart/") and _is_small(request.headers)


class _PeekedStream:
    """This stream lets us read the start of a body, and still gives the caller all of it, or its error.

    `response.read()` in a transport would break the caller's `iter_raw` and `elapsed`, and has no bound.
    """

    def __init__(self, stream: Any, library: Any, attempt: Attempt) -> None:
        self._library = library
        self._attempt = attempt
        self._start = bytearray()
        self.error: Exception | None = None
        self._stream = stream
        self._rest = stream

    def peek(self) -> None:
        self._rest = iter(self._stream)
        try:
            for chunk in self._rest:
                if not self._hold(chunk):
                    break
        except self._library.TransportError as error:
            self.error = error

    async def apeek(self) -> None:
        self._rest = aiter(self._stream)
        try:
            async for chunk in self._rest:
                if not self._hold(chunk):
                    break
        except self._library.TransportError as error:
            self.error = error

    def unpacked(self, headers: Any) -> bytes:
        """Decompress the start of the body, stopping just past the longest body that can be parsed.

        Return nothing if it cannot be decompressed.
        """
        if "content-encoding" not in headers:
            return bytes(self._start)
        pieces = (bytes(self._start[at : at + 1024]) for at in range(0, len(self._start), 1024))
        body = bytearray()
        try:
            for chunk in self._library.Response(200, headers=headers, content=pieces).iter_bytes():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    break
        except self._library.DecodingError:
            return b""
        return bytes(body)

    def _hold(self, chunk: bytes) -> bool:
        """Store a chunk, and tell whether there is room for more."""
        self._start += chunk
        return len(self._start) <= MAX_BODY_BYTES

    def _replay(self) -> Iterator[bytes]:
        if self._start:
            yield bytes(self._start)
        if self.error:
            raise self.error

    def __iter__(self) -> Iterator[bytes]:
        with self._attempt:
            yield from self._replay()
            yield from self._rest

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with self._attempt:
            for chunk in self._replay():
                yield chunk
            async for chunk in self._rest:
                yield chunk

    def close(self) -> None:
        self._stream.close()

    async def aclose(self) -> None:
        await self._stream.aclose()


@cache
def _stream_class(library: Any) -> type[_PeekedStream]:
    """Return `_PeekedStream` with the base classes that the library demands of a stream."""
    return type("PeekedStream", (_PeekedStream, library.SyncByteStream, library.AsyncByteStream), {})


class _Exchange:
    """This is the retry loop's `Exchange` for a synchronous client."""

    def __init__(self, catalog: RetryRules, transport: Any, request: Any) -> None:
        self.request = request
        self.library = _library(request)
        self._catalog = catalog
        self._transport = transport

    async def _start(self) -> Any:
        return self._transport.handle_request(self.request)

    async def _peek(self, body: _PeekedStream) -> None:
        body.peek()

    async def discard(self) -> None:
        self._response.close()

    async def send(self, attempt: Attempt) -> tuple[Any, Problem | NoResponse | None]:
        self._response = response = await self._start()
        failed = response.status_code >= 400
        if response.is_stream_consumed:  # A mock or another transport has read the body already.
            return response, self._problem(response.content) if failed else None
        response.stream = body = _stream_class(self.library)(response.stream, self.library, attempt)
        if not (failed or _is_small(response.headers)):
            return response, None
        await self._peek(body)
        if not failed:
            # A success whose body is only slow is never sent again.
            is_cut_off = body.error and not isinstance(body.error, self.library.TimeoutException)
            return response, "lost" if is_cut_off else None
        return response, self._problem(body.unpacked(response.headers))

    def _problem(self, body: bytes) -> Problem:
        response = self._response
        if len(body) > MAX_BODY_BYTES:
            note_too_long(response)
        url = str(self.request.url)
        problem: Problem = self._catalog.parse(response.status_code, response.headers, body, url=url)
        return problem

    def classify(self, error: Exception) -> NoResponse | None:
        httpx = self.library
        if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout):
            return "unsent"
        if isinstance(error, httpx.TimeoutException | httpx.NetworkError | httpx.RemoteProtocolError):
            return "lost"
        return None


class _AsyncExchange(_Exchange):
    """This is the retry loop's `Exchange` for an asynchronous client."""

    async def _start(self) -> Any:
        return await self._transport.handle_async_request(self.request)

    async def _peek(self, body: _PeekedStream) -> None:
        await body.apeek()

    async def discard(self) -> None:
        await self._response.aclose()
