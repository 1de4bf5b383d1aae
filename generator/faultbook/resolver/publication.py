"""What the server is told after each build, and passes on to open pages as server-sent events."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field

from starlette.responses import Response, StreamingResponse

from faultbook.common.templating import BUILT_IN, load_strings
from faultbook.registry.addresses import Addresses, kept_paths
from faultbook.registry.loader.project import Project

EVENTS_PATH = "/.faultbook/events"  # hidden, so that no file of a site has it


@dataclass(frozen=True)
class Publication:
    addresses: Addresses
    keys: frozenset[str]
    kept: Mapping[str, str]  # path to key
    not_found: Mapping[str, str]  # locale to the `detail` of a 404
    build: str = field(default_factory=lambda: secrets.token_hex(8))
    failure: str = ""  # why the latest edit is not in the site

    @classmethod
    def of(cls, project: Project) -> "Publication":
        registry = project.registry
        return cls(
            addresses=project.addresses,
            keys=frozenset(registry.entries),
            kept=kept_paths(registry, project.addresses),
            not_found={
                locale: str(load_strings(project.root, locale, "resolver")["not_found"])
                for locale in registry.locales
            },
        )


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
