"""Running the server: a temporary folder for the site, a listening socket, and a process that serves them."""

import errno
import multiprocessing
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path

from faultbook.common.findings import UserError
from faultbook.common.processes import Background
from faultbook.resolver.publication import Publication

_BACKLOG = 2048


@dataclass(frozen=True)
class Hosting:
    """A running server, as the process that builds the site sees it."""

    folder: Path
    _listener: socket.socket
    _server: Connection

    @property
    def origin(self) -> str:
        """The URL of the server's root, as a browser on this machine reaches it."""
        host, port = self._listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def publish(self, publication: Publication) -> None:
        """Tell the server of a finished build.

        The port opens with the first one, so that nobody gets an empty site.
        """
        self.require_running()
        self._listener.listen(_BACKLOG)
        self._server.send(publication)

    def require_running(self, seconds: float | None = 0) -> None:
        """Raise UserError if the server's process ends within `seconds`. None waits for ever."""
        # The server never writes, so the pipe is ready only once it closes. `poll` would raise on Windows.
        if wait([self._server], seconds):
            raise UserError("the server's process stopped unexpectedly")


@contextmanager
def hosting(host: str, port: int, *, live: bool) -> Iterator[Hosting]:
    """Serve an empty temporary folder until the `with` block ends.

    With `live`, pages reload after each build.
    """
    ours, theirs = multiprocessing.Pipe()
    with _bound(host, port) as listener, tempfile.TemporaryDirectory(prefix="faultbook-serve-") as work, ours:
        site = Path(work, "site")
        with Background(_run_server, listener, site, ours, theirs, live):
            theirs.close()
            yield Hosting(site, listener, ours)


def _run_server(
    listener: socket.socket, site: Path, parents_end: Connection, own_end: Connection, live: bool
) -> None:
    parents_end.close()  # Otherwise the pipe would stay open after the parent is killed.
    from faultbook.resolver.server import serve_site  # This import overlaps the first build.

    serve_site(listener, site, own_end, live=live)


@contextmanager
def _bound(host: str, port: int) -> Iterator[socket.socket]:
    try:
        # IPv4 first: it is what most clients mean by `localhost`.
        family, kind, protocol, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError):
        raise UserError(f"`{host}` is not an address", hint="give --host one such as 127.0.0.1") from None
    with socket.socket(family, kind, protocol) as listener:
        if os.name == "posix":  # On Windows, this option would share a port that is in use.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind(address)
        except OSError as error:
            option = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port"
            message = f"cannot listen on {host}, port {port}: {error.strerror}"
            raise UserError(message, hint=f"choose another with {option}") from None
        yield listener
