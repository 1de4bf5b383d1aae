"""Catalogs and loopback servers for the runtime's tests."""

import json
import threading
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from faultbook.registry.catalog import catalog_bytes
from faultbook.registry.check import require_sound
from faultbook.registry.loader.project import load_project
from faultbook.runtime import Catalog
from support import ROOT, make_project

BASE = "https://developers.deepframe.cloud/errors/"  # only compared, never requested


@cache
def reference_bytes():
    return catalog_bytes(require_sound(load_project(ROOT)).registry)


def reference():
    return Catalog(json.loads(reference_bytes()))


def catalog_of(folder, files):
    project = require_sound(load_project(make_project(folder, files)))
    return Catalog(json.loads(catalog_bytes(project.registry)))


class Answer(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple = ()
    cut: bool = False  # hang up in the middle of the body
    stalls: bool = False  # with `cut`, wait for the client to hang up first


HANG_UP = object()


def problem(slug, **headers):
    entry = reference().problems[slug]
    body = json.dumps({"type": entry.type, "title": entry.title(), "status": entry.status}).encode()
    return Answer(
        entry.status, body, tuple((name.replace("_", "-"), value) for name, value in headers.items())
    )


class Seen(NamedTuple):
    key: str | None
    body: bytes
    port: int


class _Scripted(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        self.server.seen.append(
            Seen(self.headers["Idempotency-Key"], self.read_body(), self.client_address[1])
        )
        script = self.server.script
        answer = script.pop(0) if len(script) > 1 else script[0]
        self.close_connection = answer is HANG_UP or answer.cut
        if answer is not HANG_UP:
            self.send_response(answer.status)
            for header in (*answer.headers, ("Content-Length", len(answer.body) + answer.cut)):
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(answer.body)
            if answer.stalls:
                self.rfile.read()

    do_GET = do_POST = do_PUT = do_PATCH = do_QUERY = answer

    def read_body(self):
        if "Transfer-Encoding" not in self.headers:
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def log_message(self, *_):
        pass


@contextmanager
def scripted_server(tls=None):
    """Gives the answers in its `script` in turn, the last one for ever, and keeps what it has `seen`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Scripted) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.script, server.seen = [Answer(200)], []
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()
