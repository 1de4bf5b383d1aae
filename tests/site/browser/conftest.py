import functools
import shutil
import threading
from contextlib import ExitStack
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from support import ROOT, copy_reference, program, succeed, write
from support.site import ENGINES

CHROMIUM_OPTIONS = [
    # No host but this one can be reached. Intercepting each request instead would turn off the cache.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    # An emulated graphics card is slower than none.
    "--disable-gpu",
    "--disable-software-rasterizer",
]


class StaticHost(SimpleHTTPRequestHandler):
    """As GitHub Pages does, it answers any unknown path with the root's 404.html."""

    def send_error(self, code, *details):
        body = next(Path(self.directory).glob("**/404.html")).read_bytes()
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *details):
        pass


@pytest.fixture(scope="module")
def host():
    with ExitStack() as stack:

        def serve(folder):
            server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(StaticHost, directory=folder))
            server.handle_error = lambda *details: None  # A closed page drops its connections.
            stack.enter_context(server)
            stack.callback(server.shutdown)
            threading.Thread(target=server.serve_forever, args=(0.02,)).start()
            return f"http://127.0.0.1:{server.server_port}"

        yield serve


@pytest.fixture(scope="module", params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Build one of the repository's own projects, only once for each engine, and return the site's folder.

    Zensical builds its own `modern` look here. Its `classic` look is close to Material's, and the tests that
    build their own sites cover it.
    """

    @functools.cache
    def build(project, engine):
        folder = tmp_path_factory.mktemp("built") / "site"
        if engine == "zensical":
            copy = folder.with_name("project")
            project = copy_reference(copy) if project == ROOT else shutil.copytree(project, copy)
            (project / "mkdocs.yml").rename(project / "base.yml")
            write(project, {"mkdocs.yml": "INHERIT: base.yml\ntheme: {variant: modern}"})
        succeed(project, "build", "--engine", engine, "--out", folder)
        return folder

    return build


@pytest.fixture(scope="module")
def reference(engine, host, built):
    """The reference site's URL."""
    return host(built(ROOT, engine))


@pytest.fixture(scope="module")
def browser():
    """Start Chromium for one module. For a whole session, its event loop would block `asyncio.run`."""
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_OPTIONS)


@pytest.fixture
def visit(browser):
    """Open a page. The test fails on a console error, a failed request or a request to another host."""
    contexts, faults = [], []

    def open_page(url, *, status=200, **options):
        def note_request(request):
            page.requested.append(request.url)
            if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
                faults.append(f"another host: {request.url}")

        def note_error(line):
            is_the_expected_404 = status == 404 and line.location["url"] == url
            # A forwarding page names no icon, so the browser may ask for one before it moves on.
            is_an_icon = line.location["url"].endswith("/favicon.ico")
            if line.type == "error" and not (is_the_expected_404 or is_an_icon):
                faults.append(line.text)

        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.requested = []
        page.on("request", note_request)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "response",
            lambda response: response.status < 400 or response.url == url or faults.append(response.url),
        )
        page.on("console", note_error)
        assert page.goto(url).status == status
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
