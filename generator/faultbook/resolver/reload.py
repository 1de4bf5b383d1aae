"""Telling open pages of each build, as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator

from starlette.responses import Response, StreamingResponse

from faultbook.common.templating import BUILT_IN
from faultbook.resolver.publication import Publication

EVENTS_PATH = "/.faultbook/events"  # hidden, so that no file of a site has it


class Reloader:
    def __init__(self, publication: Publication) -> None:
        self._function = (BUILT_IN / "hosts" / "reload.js").read_text("utf-8")
        self._latest = publication
        self._changed = asyncio.Event()

    def announce(self, publication: Publication) -> None:
        self._latest = publication
        self._changed.set()
        self._changed = asyncio.Event()

    def add_to(self, page: bytes) -> bytes:
        before, end, after = page.rpartition(b"</body>")
        script = f'<script>({self._function})("{self._latest.build}", "{EVENTS_PATH}")</script>'.encode()
        return before + script + end + after if end else page + script

    def events(self) -> Response:
        headers = {"cache-control": "no-store"}
        return StreamingResponse(self._stream(), headers=headers, media_type="text/event-stream")

    async def _stream(self) -> AsyncIterator[str]:
        while True:
            changed = self._changed
            yield f"data: {json.dumps({'build': self._latest.build, 'failure': self._latest.failure})}\n\n"
            await changed.wait()
