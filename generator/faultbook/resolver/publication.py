"""Telling the server about each build, and telling open pages to reload."""

import asyncio
import json
import secrets
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field

from starlette.responses import Response, StreamingResponse

from faultbook.common.templating import BUILT_IN, load_strings
from faultbook.registry.addresses import Addresses, custom_type_paths
from faultbook.registry.loader.project import Project

EVENTS_PATH = "/.faultbook/events"  # No file of a site can have this path, because it is hidden.


@dataclass(frozen=True)
class Publication:
    """What the server needs to know about a finished build, besides its files."""

    addresses: Addresses
    keys: frozenset[str]  # These are the keys of all entries.
    keys_by_type_path: Mapping[
        str, str
    ]  # This maps the path of each type URI that an entry states itself to its key.
    not_found: Mapping[str, str]  # This is the `detail` of a 404 response, by locale.
    build: str = field(default_factory=lambda: secrets.token_hex(8))  # A page reloads when it changes.
    failure: str = ""  # This says why the latest edit could not be built.

    @classmethod
    def of(cls, project: Project) -> "Publication":
        registry = project.registry
        return cls(
            addresses=project.addresses,
            keys=frozenset(registry.entries),
            keys_by_type_path=custom_type_paths(registry, project.addresses),
            not_found={
                locale: str(load_strings(project.root, locale, "resolver")["not_found"])
                for locale in registry.locales
            },
        )


class Reloader:
    """Makes open pages reload after a build, or show why it failed, by server-sent events."""

    def __init__(self, publication: Publication) -> None:
        self._function = (BUILT_IN / "hosts" / "reload.js").read_text("utf-8")
        self._latest = publication
        self._changed = asyncio.Event()

    def announce(self, publication: Publication) -> None:
        """Tell every open page about a new build."""
        self._latest = publication
        self._changed.set()
        self._changed = asyncio.Event()

    def add_to(self, page: bytes) -> bytes:
        """Add the script that listens for builds to a page's HTML."""
        before, end, after = page.rpartition(b"</body>")
        script = f'<script>({self._function})("{self._latest.build}", "{EVENTS_PATH}")</script>'.encode()
        return before + script + end + after if end else page + script

    def events(self) -> Response:
        """Answer a page's script with an endless stream, which has one event for each build."""
        headers = {"cache-control": "no-store"}
        return StreamingResponse(self._stream(), headers=headers, media_type="text/event-stream")

    async def _stream(self) -> AsyncIterator[str]:
        while True:
            changed = self._changed
            yield f"data: {json.dumps({'build': self._latest.build, 'failure': self._latest.failure})}\n\n"
            await changed.wait()
