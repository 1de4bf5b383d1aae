"""The HTTP server's process. It is separate from the builds, so that they never delay an answer."""

import asyncio
import os
import shutil
import signal
import socket
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import uvicorn
from starlette.routing import request_response

from faultbook.resolver.app import Resolver

MAX_REQUEST_HEAD_BYTES = 64 * 1024


def serve_site(listener: socket.socket, site: Path, parent: Connection, *, live: bool) -> None:
    """Serve each Publication that `parent` sends. If the parent dies, delete the site's folder and exit."""
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Outlive the terminal, in order to tidy up.
    loop = asyncio.new_event_loop()
    with suppress(EOFError, ConnectionError):
        resolver = Resolver(str(site), parent.recv(), live=live)
        config = uvicorn.Config(
            request_response(resolver.answer),
            http="h11",
            h11_max_incomplete_event_size=MAX_REQUEST_HEAD_BYTES,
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
