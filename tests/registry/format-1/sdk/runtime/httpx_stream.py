"""Looking into an httpx response from a transport.

`response.read()` there would break the caller's `iter_raw` and `elapsed`, and has no bound.
"""

# An exported copy is type-checked where this library may be absent.
# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

from collections.abc import AsyncIterator, Iterator
from typing import Any

import httpx

from .parsing import MAX_BODY_BYTES


class PeekedStream(httpx.SyncByteStream, httpx.AsyncByteStream):
    """A body whose start we read. The caller gets all of it, or the error, as if we had not."""

    def __init__(self, stream: Any) -> None:
        self._start = bytearray()
        self.error: httpx.TransportError | None = None
        self._stream = stream
        self._rest: Any = None

    def peek(self) -> None:
        self._rest = iter(self._stream)
        try:
            for chunk in self._rest:
                if not self._hold(chunk):
                    break
        except httpx.TransportError as error:
            self.error = error

    async def apeek(self) -> None:
        self._rest = aiter(self._stream)
        try:
            async for chunk in self._rest:
                if not self._hold(chunk):
                    break
        except httpx.TransportError as error:
            self.error = error

    def unpacked(self, headers: httpx.Headers) -> bytes:
        """The start without its content coding; empty if that fails or gives more than can be parsed."""
        if "content-encoding" not in headers:
            return bytes(self._start)
        pieces = (bytes(self._start[at : at + 1024]) for at in range(0, len(self._start), 1024))
        body = bytearray()
        try:
            for chunk in httpx.Response(200, headers=headers, content=pieces).iter_bytes():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    return b""
        except httpx.DecodingError:
            return b""
        return bytes(body)

    def _hold(self, chunk: bytes) -> bool:
        self._start += chunk
        return len(self._start) <= MAX_BODY_BYTES

    def _replay(self) -> Iterator[bytes]:
        yield bytes(self._start)
        if self.error:
            raise self.error

    def __iter__(self) -> Iterator[bytes]:
        yield from self._replay()
        yield from self._rest

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self._replay():
            yield chunk
        async for chunk in self._rest:
            yield chunk

    def close(self) -> None:
        self._stream.close()

    async def aclose(self) -> None:
        await self._stream.aclose()
