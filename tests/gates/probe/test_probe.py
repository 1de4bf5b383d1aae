"""`probe` against a host that misbehaves in one way at a time."""

import base64
import json
import os
import pty
import re
import subprocess
import termios
import threading
import time
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from faultbook.gates.probe.probing import MAX_PAGE_BYTES
from support import BIN, ENTRY, faultbook, free_port, succeed, write
from support.deploy import probe, rules
from support.resolver import ORIGIN, site_project

URI = "/errors/conflict"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = site_project(tmp_path_factory.mktemp("built"))
    succeed(project, "build")
    return project


@contextmanager
def host(project, answers=None):
    """Serves the site, but for `answers`: path to a function of the handler. Yields its URL and requests."""
    seen = []

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            with suppress(ConnectionError):
                super().__init__(*arguments, directory=project / "site")

        def do_GET(self):
            seen.append(self)
            (answers or {}).get(self.path, SimpleHTTPRequestHandler.do_GET)(self)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def reply(status, body=b"", **headers):
    def answer(handler):
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body)

    return answer


def drip(handler):
    reply(200)(handler)
    while True:
        handler.wfile.write(b" ")
        time.sleep(0.05)


def hang_up(handler):
    handler.close_connection = True


@pytest.mark.parametrize(
    ("path", "answer", "rule", "words"),
    [
        (URI, reply(500), "dead-page", "500 Internal Server Error"),
        (URI, reply(302, location="/"), "home-page", "home page"),
        (URI, reply(302, location="/ja/"), "home-page", "home page"),
        (URI, reply(302, location="/errors/a.b/"), "wrong-page", "the page of `a.b`"),
        (URI, reply(302, location="/guide/"), "wrong-page", "not this entry's"),
        (URI + "/", reply(301, location=URI), "redirect-loop", "after 10 steps"),
        (URI, reply(302, location="/ja/errors/conflict/"), "missing-language", "in `ja`, not in `en`"),
        ("/ja/errors/conflict/", reply(404), "missing-language", "the `ja` page is missing"),
        (URI, reply(302, location="http://127.0.0.1:bad"), "unreachable", "could not be fetched"),
        (URI, reply(200, b"plain", content_encoding="gzip"), "unreachable", "could not be fetched"),
        (URI, hang_up, "unreachable", "could not be fetched"),
        (URI, reply(200, b" " * (MAX_PAGE_BYTES + 1)), "too-large", "16 MiB"),
    ],
)
def test_each_fault_is_named(built, path, answer, rule, words):
    with host(built, {path: answer}) as (url, _):
        findings = probe(built, url)
    assert rules(findings) == [(rule, "conflict.yaml")]
    assert words in findings[0]["message"]


@pytest.mark.parametrize(
    "path", ["/errors/conflict.json", "/errors/billing/", "/ja/assets/faultbook/faultbook.css"]
)
def test_a_page_s_own_links_are_followed_once(built, path):
    with host(built, {path: reply(404)}) as (url, seen):
        (finding,) = probe(built, url)
    assert finding["rule"] == "dead-link" and f"links to {url}{path}, which answers 404" in finding["message"]
    assert [each.path for each in seen].count(path) == 1


def test_a_page_served_without_its_closing_slash_must_mend_its_links(built):
    page = (built / "site/errors/conflict/index.html").read_bytes()
    with host(built, {URI: reply(200, page)}) as (url, _):
        assert probe(built, url) == []
    unmended = re.sub(rb"<script data-faultbook-slash>.*?</script>", b"", page)
    with host(built, {URI: reply(200, unmended)}) as (url, _):
        assert set(rules(probe(built, url))) == {("dead-link", "conflict.yaml")}


def test_a_page_that_never_ends_times_out(built):
    with host(built, {URI: drip}) as (url, _):
        findings = probe(built, url, "--timeout", 2)
    assert rules(findings) == [("unreachable", "conflict.yaml")]
    assert "within 2 s" in findings[0]["message"]


@pytest.mark.parametrize("first", [hang_up, reply(429, retry_after="0")])
def test_a_hiccup_is_tried_once_more(built, first):
    turns = iter([first, SimpleHTTPRequestHandler.do_GET])
    with host(built, {URI: lambda handler: next(turns)(handler)}) as (url, _):
        assert probe(built, url) == []


def test_another_origin_is_named_and_never_visited(built):
    with (
        host(built) as (other, visits),
        host(built, {URI: reply(302, location=f"{other}{URI}?token=secret")}) as (url, _),
    ):
        findings = probe(built, url)
    assert (rules(findings), visits) == ([("redirect-elsewhere", "conflict.yaml")], [])
    assert other in findings[0]["message"] and "secret" not in json.dumps(findings)


def test_a_login_is_sent_and_never_printed(built):
    with host(built, {URI: reply(404)}) as (url, seen):
        result = faultbook(built, "probe", url.replace("//", "//me:secret@"))
    assert {each.headers["authorization"] for each in seen} == {
        f"Basic {base64.b64encode(b'me:secret').decode()}"
    }
    assert "secret" not in result.stdout + result.stderr


def test_a_stale_catalog_is_told_by_entry(built, tmp_path):
    edits = {
        "registry/problems/conflict.yaml": ENTRY + "retry: backoff\n",
        "registry/problems/added.yaml": ENTRY,
        "registry/problems/404.yaml": None,
    }
    with host(built) as (url, _):
        findings = probe(site_project(tmp_path, files=edits), url)
    assert rules(findings) == [
        ("dead-page", "added.yaml"),
        ("missing-language", "added.yaml"),
        ("stale-catalog", "registry.yaml"),
    ]
    assert findings[2]["message"].endswith("it lacks `added`; it still has `404`; it differs in `conflict`")


def test_a_catalog_is_judged_by_its_content(built):
    minified = json.dumps(json.loads((built / "site/errors/catalog.json").read_bytes())).encode()
    for body, expected in [(minified, []), (b"<html>", [("stale-catalog", "registry.yaml")])]:
        with host(built, {"/errors/catalog.json": reply(200, body)}) as (url, _):
            assert rules(probe(built, url)) == expected


def test_urns_and_foreign_uris_are_skipped_aloud(built, tmp_path):
    with host(built) as (foreign, visits), host(built) as (url, _):
        project = site_project(tmp_path, files={"registry/problems/404.yaml": ENTRY + f"type: {foreign}/x\n"})
        output = faultbook(project, "probe", url).stdout
    assert "skipped `urn:acme:named`" in output and f"skipped `{foreign}/x`" in output
    assert visits == []


def test_without_a_url_it_goes_to_the_site_s_own(built, tmp_path):
    with host(built) as (url, seen):
        project = site_project(tmp_path)
        write(
            project, {path: path.read_text("utf-8").replace(ORIGIN, url) for path in project.rglob("*.y*ml")}
        )
        result = faultbook(project, "probe", "--format", "json")
    assert {finding["rule"] for finding in json.loads(result.stdout)} == {"stale-catalog", "skipped-uri"}
    assert {URI, "/probs/old-name"} <= {each.path for each in seen}


def test_a_host_that_is_down_is_one_finding(built):
    assert rules(probe(built, f"http://127.0.0.1:{free_port()}")) == [("unreachable", "registry.yaml")]


def test_it_gives_up_on_a_host_that_stops_answering(built, tmp_path):
    slugs = [f"a{number:02}" for number in range(30)]
    project = site_project(tmp_path, files={f"registry/problems/{slug}.yaml": ENTRY for slug in slugs})
    dead = {path: hang_up for slug in slugs for path in (f"/errors/{slug}", f"/ja/errors/{slug}/")}
    with host(built, dead) as (url, seen):
        findings = probe(project, url, "--jobs", 1)
    assert any("stopped after 20 pages in a row" in finding["message"] for finding in findings)
    assert "/errors/a29" not in {each.path for each in seen}


@pytest.mark.parametrize(
    "arguments", [["127.0.0.1:1"], ["file:///"], [ORIGIN + "?a"], [ORIGIN + "99999"], [ORIGIN, "--jobs", 0]]
)
def test_bad_arguments_are_refused(built, arguments):
    assert faultbook(built, "probe", *arguments).returncode == 2


def test_a_terminal_gets_a_progress_bar(built):
    ours, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with host(built) as (url, _):
        command = [BIN / "faultbook", "probe", url]
        subprocess.run(command, cwd=built, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    assert b"0/22" in os.read(ours, 4096)
    os.close(ours)
    os.close(terminal)
