"""The HTTP server's process. It is apart from the builds, so that they never delay an answer."""

import asyncio
import os
import re
import shutil
import signal
import socket
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import h11
import uvicorn
from starlette.routing import request_response
from uvicorn.protocols.http.h11_impl import H11Protocol

from faultbook.resolver.app import Resolver

MAX_REQUEST_HEAD_BYTES = 64 * 1024

_END_OF_HEAD = re.compile(rb"\n\r?\n")


class _BoundedConnection(h11.Connection):
    """h11 limits only a head that is still incomplete, so one that arrives at once would pass."""

    def next_event(self) -> h11.Event | type[h11.NEED_DATA] | type[h11.PAUSED]:
        if self.their_state is h11.IDLE:
            unread, _ = self.trailing_data
            limit = MAX_REQUEST_HEAD_BYTES
            if len(unread) > limit and not _END_OF_HEAD.search(unread, 0, limit):
                raise h11.RemoteProtocolError("the request's head is too large")
        return super().next_event()


class _BoundedProtocol(H11Protocol):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.conn = _BoundedConnection(h11.SERVER, MAX_REQUEST_HEAD_BYTES)


def serve_site(listener: socket.socket, site: Path, parent: Connection, *, live: bool) -> None:
    """Serve each Publication that `parent` sends. If the parent dies, delete the site's folder and exit."""
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # outlive the terminal long enough to tidy up
    loop = asyncio.new_event_loop()
    with suppress(EOFError, ConnectionError):
        resolver = Resolver(str(site), parent.recv(), live=live)
        config = uvicorn.Config(
            request_response(resolver.answer),
            http=_BoundedProtocol,
            lifespan="off",
            ws="none",
            log_level="error",
            proxy_headers=False,
            server_header=False,
        )
        # Off the main thread, uvicorn leaves signals alone: the parent decides when to stop.
        serving = uvicorn.Server(config).serve([listener])
        threading.Thread(target=loop.run_until_complete, args=(serving,), daemon=True).start()
        while True:
            loop.call_soon_threadsafe(resolver.publish, parent.recv())
    shutil.rmtree(site.parent, ignore_errors=True)
    os._exit(0)
