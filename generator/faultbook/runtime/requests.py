"""Retries for requests: `session.mount("https://api.example/", RetryAdapter(catalog))`."""

import io
import time
from collections.abc import Callable, Iterator
from typing import IO, Any

import requests
from requests.adapters import BaseAdapter, HTTPAdapter
from requests.exceptions import ChunkedEncodingError
from urllib3 import HTTPResponse
from urllib3.exceptions import ConnectTimeoutError, DecodeError, HTTPError, ReadTimeoutError

from .catalog import Catalog
from .client.responses import MAX_BODY_BYTES, note_too_long
from .client.retry_decision import DEFAULT_BUDGET, Budget, NoResponse
from .client.retry_loop import Attempt, Call, RetryLoop, caused_by
from .core.problems import Problem

_LOSSES = (requests.ConnectionError, requests.Timeout, ChunkedEncodingError)


class RetryAdapter(BaseAdapter):
    """Adds idempotency keys, and retries as the catalog says. `adapter` sends each attempt."""

    def __init__(
        self,
        catalog: Catalog,
        adapter: BaseAdapter | None = None,
        *,
        budget: Budget = DEFAULT_BUDGET,
        safe: Callable[[requests.PreparedRequest], bool] | None = None,
        sleep: Callable[[float], object] | None = None,
        random: Callable[[], float] | None = None,
    ) -> None:
        super().__init__()
        self._loop = RetryLoop(catalog, budget, random)
        self._adapter = adapter or HTTPAdapter()
        self._safe = safe
        self._sleep = sleep

    def send(
        self, request: requests.PreparedRequest, stream: bool = False, *args: Any, **options: Any
    ) -> requests.Response:
        exchange = _Exchange(
            self._loop.catalog, lambda: self._adapter.send(request, stream, *args, **options), stream
        )
        call = Call(
            exchange,
            method=request.method or "",
            headers=request.headers,
            replayable=isinstance(request.body, bytes | bytearray | str | None),
            safe=bool(self._safe and self._safe(request)),
        )
        return self._loop.run_blocking(call, self._sleep or time.sleep)

    def close(self) -> None:
        self._adapter.close()


class _Exchange:
    def __init__(self, catalog: Catalog, start: Callable[[], requests.Response], stream: bool) -> None:
        self._catalog = catalog
        self._start = start
        self._stream = stream

    async def send(self, attempt: Attempt) -> tuple[requests.Response, Problem | NoResponse | None]:
        self._succeeded = False
        self._response = response = self._start()
        self._succeeded = response.status_code < 400
        if self._succeeded and not self._stream:
            _ = response.content  # the session would read it next, too late to retry if it is cut off
        else:
            _read_inside(attempt, response)
        return response, None if self._succeeded else self._problem(response)

    def _problem(self, response: requests.Response) -> Problem | None:
        raw = response.raw
        if not isinstance(raw, HTTPResponse) or raw.closed:  # a mock's, or read by another wrapper
            return self._catalog.parse_response(response)
        body = _PeekedBody(raw)
        response.raw = body.as_response()
        if len(start := body.unpacked()) > MAX_BODY_BYTES:
            note_too_long(response)
        return self._catalog.parse(response.status_code, response.headers, start, url=response.url)

    def classify(self, error: Exception) -> NoResponse | None:
        if not isinstance(error, _LOSSES):
            return None
        if self._succeeded and caused_by(error, ReadTimeoutError):
            return None  # A success whose body is only slow is never sent again.
        # In urllib3, a refused connection and an unknown host are kinds of ConnectTimeoutError.
        return "unsent" if caused_by(error, ConnectTimeoutError) else "lost"

    async def discard(self) -> None:
        self._response.close()


def _read_inside(attempt: Attempt, response: requests.Response) -> None:
    """Run `iter_content` inside `attempt`, because that is where requests makes its exceptions for a body."""
    iter_content = response.iter_content

    def inside(chunks: Iterator[Any]) -> Iterator[Any]:
        with attempt:
            yield from chunks

    vars(response)["iter_content"] = lambda *args, **options: inside(iter_content(*args, **options))


class _PeekedBody(io.RawIOBase):
    """A body whose start we read. The caller gets all of it, or the error, as if we had not."""

    def __init__(self, raw: HTTPResponse) -> None:
        self._raw = raw
        self._start = io.BytesIO()
        self._error: HTTPError | None = None
        try:
            while self._start.tell() <= MAX_BODY_BYTES and (chunk := raw.read(2**16, decode_content=False)):
                self._start.write(chunk)
        except HTTPError as error:
            self._error = error
        self._start.seek(0)

    def unpacked(self) -> bytes:
        """The start without its content coding, up to just past what can be parsed; empty if that fails."""
        try:
            return bytes(self._reading(io.BytesIO(self._start.getvalue())).read(MAX_BODY_BYTES + 1, True))
        except DecodeError:
            return b""

    def as_response(self) -> HTTPResponse:
        # The session takes its cookies from the original response.
        return self._reading(io.BufferedReader(self), original_response=self._raw._original_response)

    def _reading(self, body: IO[bytes], **options: Any) -> HTTPResponse:
        raw = self._raw
        return HTTPResponse(
            body,
            raw.headers,
            raw.status,
            raw.version,
            reason=raw.reason,
            preload_content=False,
            decode_content=raw.decode_content,
            enforce_content_length=False,  # `raw` does
            retries=raw.retries,
            request_url=raw.url,
            **options,
        )

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._start.read(len(buffer))
        if not chunk and self._error:
            raise self._error
        chunk = chunk or self._raw.read(len(buffer), decode_content=False)
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def close(self) -> None:
        super().close()
        self._raw.close()
        self._raw.release_conn()
