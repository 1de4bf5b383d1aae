"""This adapter gives requests idempotency keys and retries."""

import io
import time
from collections.abc import Callable, Iterator
from typing import IO, Any

import requests
from requests.adapters import BaseAdapter, HTTPAdapter
from requests.exceptions import ChunkedEncodingError
from urllib3 import HTTPResponse
from urllib3.exceptions import ConnectTimeoutError, DecodeError, HTTPError, ReadTimeoutError

from .client.responses import MAX_BODY_BYTES, note_too_long, read_response
from .client.retry_decision import DEFAULT_BUDGET, Budget, NoResponse
from .client.retry_loop import Attempt, Call, RetryLoop, RetryRules, caused_by
from .core.problems import Problem

_LOSSES = (requests.ConnectionError, requests.Timeout, ChunkedEncodingError)
# A session reads a response's cookies from this private attribute of `response.raw`, so the object that
# replaces `raw` must have it too. If urllib3 drops the attribute, `raw` is not replaced.
_COOKIE_SOURCE = "_original_response"


class RetryAdapter(BaseAdapter):
    """This adapter adds idempotency keys, and retries as the catalog says.

    >>> with requests.Session() as session:
    ...     session.mount(api_url, RetryAdapter(catalog))
    ...     session.post(api_url, json={"video": "clip.mp4"}, timeout=30).status_code
    200
    """

    def __init__(
        self,
        catalog: RetryRules,
        adapter: BaseAdapter | None = None,
        *,
        budget: Budget = DEFAULT_BUDGET,
        safe: Callable[[requests.PreparedRequest], bool] | None = None,
        sleep: Callable[[float], object] | None = None,
        random: Callable[[], float] | None = None,
    ) -> None:
        """Wrap `adapter`, which sends each attempt. The default is a new `HTTPAdapter`.

        `safe` tells whether running a request twice does no harm. `sleep` and `random` replace the waiting
        and the jitter.
        """
        super().__init__()
        self._loop = RetryLoop(catalog, budget, random)
        self._adapter = adapter or HTTPAdapter()
        self._safe = safe
        self._sleep = sleep

    def send(
        self, request: requests.PreparedRequest, stream: bool = False, *args: Any, **options: Any
    ) -> requests.Response:
        """Send a request, with retries."""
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
        """Close the inner adapter."""
        self._adapter.close()


class _Exchange:
    """This is the retry loop's `Exchange` for requests."""

    def __init__(self, catalog: RetryRules, start: Callable[[], requests.Response], stream: bool) -> None:
        self._catalog = catalog
        self._start = start
        self._stream = stream

    async def send(self, attempt: Attempt) -> tuple[requests.Response, Problem | NoResponse | None]:
        self._succeeded = False
        self._response = response = self._start()
        self._succeeded = response.status_code < 400
        if self._succeeded and not self._stream:
            # The session would read the body next, which is too late to retry if it is cut off.
            _ = response.content
        else:
            _read_inside(attempt, response)
        return response, None if self._succeeded else self._problem(response)

    def _problem(self, response: requests.Response) -> Problem:
        raw = response.raw
        # A mock's body is no urllib3 response, and another adapter may have read the body already.
        if isinstance(raw, HTTPResponse) and not raw.closed and hasattr(raw, _COOKIE_SOURCE):
            peeked = _PeekedBody(raw)
            response.raw = peeked.as_response()
            if len(body := peeked.unpacked()) > MAX_BODY_BYTES:
                note_too_long(response)
        else:
            body = read_response(response).body
        problem: Problem = self._catalog.parse(response.status_code, response.headers, body, url=response.url)
        return problem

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
    """Make `iter_content` run inside `attempt`, because requests raises a body's exceptions there."""
    iter_content = response.iter_content

    def inside(chunks: Iterator[Any]) -> Iterator[Any]:
        with attempt:
            yield from chunks

    vars(response)["iter_content"] = lambda *args, **options: inside(iter_content(*args, **options))


class _PeekedBody(io.RawIOBase):
    """This stream reads the start of a body, and still gives the caller all of it, or its error."""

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
        """Decompress the start of the body, stopping just past the longest body that can be parsed.

        Return nothing if it cannot be decompressed.
        """
        try:
            return bytes(self._reading(io.BytesIO(self._start.getvalue())).read(MAX_BODY_BYTES + 1, True))
        except DecodeError:
            return b""

    def as_response(self) -> HTTPResponse:
        """Return a stand-in for `response.raw` that reads from this body."""
        return self._reading(io.BufferedReader(self), original_response=getattr(self._raw, _COOKIE_SOURCE))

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
            enforce_content_length=False,  # `raw` checks the length already.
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
