"""Retries for requests: `session.mount("https://api.example/", RetryAdapter(catalog))`."""

# An exported copy is type-checked where this library may be absent.
# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

import time
from collections.abc import Callable
from typing import Any

import requests
from requests.adapters import BaseAdapter, HTTPAdapter
from requests.exceptions import ChunkedEncodingError, ContentDecodingError
from urllib3.exceptions import ConnectTimeoutError

from .catalog import Catalog
from .problems import Problem
from .retry_loop import Call, RetryLoop, caused_by
from .retrying import DEFAULT_BUDGET, Budget, NoResponse

_LOSSES = (requests.ConnectionError, requests.Timeout, ChunkedEncodingError)


class RetryAdapter(BaseAdapter):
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

    async def send(self) -> tuple[requests.Response, Problem | NoResponse | None]:
        self._failed: requests.Response | None = None
        self._response = response = self._start()
        if response.status_code >= 400:
            self._failed = response
            return response, self._catalog.parse_response(response)
        if not self._stream:
            _ = response.content  # the session would read it next, too late to retry if it is cut off
        return response, None

    def classify(self, error: Exception) -> Problem | NoResponse | None:
        if self._failed is not None and isinstance(error, (*_LOSSES, ContentDecodingError)):
            # The status arrived and only the body did not, so the status decides.
            self._failed.close()
            return self._catalog.parse(self._failed.status_code, self._failed.headers, b"")
        if not isinstance(error, _LOSSES):
            return None
        # In urllib3, a refused connection and an unknown host are kinds of ConnectTimeoutError.
        return "unsent" if caused_by(error, ConnectTimeoutError) else "lost"

    async def discard(self) -> None:
        self._response.close()
