"""Real tracebacks of requests, httpx and urllib, from requests that a server on loopback refuses."""

import threading
import traceback
import urllib.request
from collections.abc import Iterable, Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import requests


class _Refuser(BaseHTTPRequestHandler):
    """Answers with the status that ends the request's path."""

    def do_GET(self) -> None:
        self.send_error(int(self.path[-3:]))

    def log_message(self, format: str, *args: object) -> None:
        pass


def tracebacks(statuses: Iterable[int]) -> Iterator[tuple[int, str]]:
    """Yield each status with the traceback of each client. No client goes through a proxy."""
    with HTTPServer(("127.0.0.1", 0), _Refuser) as server, requests.Session() as session:
        session.trust_env = False
        clients = (
            lambda url: session.get(url).raise_for_status(),
            lambda url: httpx.get(url, trust_env=False).raise_for_status(),
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open,
        )
        for status in statuses:
            for get in clients:
                threading.Thread(target=server.handle_request).start()
                try:
                    get(f"http://127.0.0.1:{server.server_port}/v1/videos/{status}")
                except (OSError, httpx.HTTPError):
                    yield status, traceback.format_exc()
