"""How long a slow phone waits for its first search, at 2,000 entries, in Chromium."""

import gzip
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path

import content
from finding import chromium, run_faultbook
from playwright.sync_api import Page

HEAD = ("Language", "Until a code is found", "Until all the search's data has arrived")

# This is 400 kbit/s, with 400 ms for a round trip.
_SLOW_PHONE = {"offline": False, "latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}
_LOADED_BYTES = """performance.getEntriesByType("resource")
  .filter(({ name }) => name.includes("/faultbook/search"))
  .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)"""


def rows(work: Path, runs: int) -> Iterator[tuple[str, ...]]:
    """Measure once, because the throttling decides the time."""
    run_faultbook(content.write_registry(work, content.entries(2000)), "build")

    class CompressingHost(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            file = work / "site" / self.path[1:]
            body = gzip.compress(file.read_bytes() if file.is_file() else b"", 6)
            self.send_response(200 if file.is_file() else 404)
            self.send_header("Content-Type", f"{guess_type(file)[0]}; charset=utf-8")
            self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), CompressingHost) as host, chromium() as browser:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        for locale, prefix in zip(content.LOCALES, ("", "ja/"), strict=True):
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{host.server_port}/{prefix}index.html", wait_until="networkidle")
            yield locale, *_waits(page)
        host.shutdown()


def _waits(page: Page) -> Iterator[str]:
    """Type a code into the header's box, and yield the time and the compressed bytes until each stage."""
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", _SLOW_PHONE)
    start = time.monotonic()
    page.fill("header input[type=search]", "E01234")
    for stage in (".fb-row:has-text('E01234')", ".fb-count:not([data-loading])"):
        page.wait_for_selector(f"header {stage}", timeout=120_000)
        yield f"{time.monotonic() - start:.1f} s, {page.evaluate(_LOADED_BYTES) / 1000:,.0f} kB"
