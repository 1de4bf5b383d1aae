"""What `faultbook serve` answers, for a site under a sub-path."""

import http.client
import re

import pytest
from playwright.sync_api import sync_playwright

from support import ENTRY, ROOT, program
from support.resolver import KEYS, ORIGIN, serving, site_project

URI = "/docs/errors/conflict"
JSON = {"accept": "application/json"}
LARGE = bytes(range(256)) * 4096


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    files = {
        "docs/en/large.bin": LARGE,
        "registry/problems/guided.yaml": ENTRY + f"type: {ORIGIN}/docs/guide/\n",
    }
    with serving(
        site_project(tmp_path_factory.mktemp("served") / "エラー 一覧", "/docs/", files=files)
    ) as client:
        yield client


@pytest.mark.parametrize("key", KEYS)
def test_the_exact_uri_answers_without_a_redirect(client, key):
    page = client.get(f"/docs/errors/{key}")
    assert (page.status_code, page.headers["content-type"]) == (200, "text/html; charset=utf-8")
    assert f'data-faultbook-entry="{key}"' in page.text
    record = client.get(f"/docs/errors/{key}", headers=JSON)
    assert record.headers["content-type"] == "application/json"
    assert record.content == client.get(record.headers["content-location"]).content
    assert record.json()["title"]["ja"] == "競合しています"
    assert record.headers["access-control-allow-origin"] == "*"
    assert page.headers["vary"] == record.headers["vary"] == "Accept, Accept-Language"


@pytest.mark.parametrize(
    ("path", "language", "locale"),
    [
        (URI, "", "en"),
        (URI, "ja-JP", "ja"),
        (URI, "fr, ja;q=0.5, en;q=0.4", "ja"),
        (URI, "ja;q=0, *", "en"),
        (URI, "fr", "en"),
        (URI + "/", "ja", "en"),
        ("/docs/ja/errors/conflict", "en", "ja"),
        ("/docs/ja/errors/conflict/", "en", "ja"),
        ("/docs/ja/guide/", "en", "ja"),
        ("/docs/probs/old-name", "ja", "ja"),
        ("/docs/errors/absent", "ja", "ja"),
        ("/docs/ja/errors/absent", "en", "ja"),
    ],
)
def test_the_locale(client, path, language, locale):
    page = client.get(path, headers={"accept-language": language})
    assert page.status_code == (404 if "absent" in path else 200)
    assert page.headers["content-language"] == locale
    assert f'<html lang="{locale}"' in page.text


def test_a_kept_uri_is_negotiated_unless_it_is_a_guide(client):
    assert client.get("/docs/probs/old-name", headers=JSON).json()["slug"] == "moved"
    assert "<title>Guide" in client.get("/docs/guide/").text


def test_accept_may_come_on_several_lines_and_may_refuse_everything(client):
    lines = [("accept", "text/html;q=0.1"), ("accept", "application/json")]
    assert client.get(URI, headers=lines).json()["slug"] == "conflict"
    assert client.get(URI, headers={"accept": "*/*;q=0"}).json()["status"] == 406


def test_each_variant_has_its_own_etag_and_answers_head(client):
    variants = [(URI, {}), (URI, JSON), (URI, {"accept-language": "ja"}), ("/docs/large.bin", {})]
    tags = set()
    for path, headers in variants:
        whole, head = client.get(path, headers=headers), client.head(path, headers=headers)
        for name in ("etag", "content-length", "content-type"):
            assert head.headers[name] == whole.headers[name]
        assert client.get(path, headers={**headers, "if-none-match": ", ".join(tags)}).status_code == 200
        tags.add(tag := whole.headers["etag"])
        cached = client.get(path, headers={**headers, "if-none-match": f'"other", W/{tag}'})
        assert (cached.status_code, cached.content) == (304, b"")
        assert cached.headers.get("vary") == whole.headers.get("vary")


def test_a_large_file_comes_whole_or_by_range(client):
    assert client.get("/docs/large.bin").content == LARGE
    part = client.get("/docs/large.bin", headers={"range": "bytes=1-3"})
    assert (part.status_code, part.content) == (206, b"\x01\x02\x03")


def test_other_origins_may_read_json_only(client):
    assert client.get("/docs/errors/catalog.json").headers["access-control-allow-origin"] == "*"
    assert "access-control-allow-origin" not in client.get("/docs/guide/").headers
    assert client.options(URI).headers["access-control-allow-headers"] == "*"


@pytest.mark.parametrize(("path", "headers"), [("conflcit", JSON), ("conflcit.json", {})])
def test_an_unknown_type_is_a_problem_for_a_json_client(client, path, headers):
    answer = client.get("/docs/errors/" + path, headers=headers)
    assert (answer.status_code, answer.headers["content-type"]) == (404, "application/problem+json")
    assert answer.json() == {
        "type": "about:blank",
        "title": "Not Found",
        "status": 404,
        "detail": "There is no problem type or page at this URI.",
        "suggestions": [ORIGIN + URI],
    }


def test_it_only_reads(client):
    answer = client.post(URI)
    assert (answer.status_code, answer.headers["allow"]) == (405, "GET, HEAD, OPTIONS")


@pytest.mark.parametrize(
    ("path", "target"),
    [("/", "/docs/"), ("/docs", "/docs/"), ("/docs/errors?q=%E7%AB%B6", "/docs/errors/?q=%E7%AB%B6")],
)
def test_a_folder_gains_its_slash(client, path, target):
    assert client.get(path).headers["location"] == target


@pytest.mark.parametrize(
    "path",
    [
        "/docs/.faultbook-site",
        "/docs/mkdocs.yml",
        "/docs/../site/index.html",
        "/docs/%2e%2e/site/index.html",
        "/docs/.well-known/../.faultbook-site",
        "/docs/errors%5c..%5cindex.html",
        "/docs//errors",
        "//docs/errors",
        "/docs/index.html%00",
        "/docs/index.html/",
        "/docs/%ff%0a",
        "/docs/assets/",
        "/docs/" + "a" * 5000,
        "/errors/conflict",
        "/.faultbook/events",
    ],
    ids=lambda path: path[:40],
)
def test_nothing_but_the_site_is_served(client, path):
    connection = http.client.HTTPConnection("127.0.0.1", client.base_url.port)  # sends the path as it is
    connection.request("GET", path)
    assert connection.getresponse().status == 404
    connection.close()


def test_well_known_files_are_served(client):
    assert client.get("/docs/.well-known/security.txt").text.startswith("Contact:")


def test_the_manual_s_requests(client):
    manual = (ROOT / "docs/manual/resolver.md").read_text("utf-8")
    requests = re.findall(
        r"(?m)^curl (?:-H '(.*): (.*)' )?http://127.0.0.1:8000(\S+) +# (\S+), (\S+)$", manual
    )
    assert len(requests) == manual.count("\ncurl ") > 0
    for name, value, path, status, media_type in requests:
        answer = client.get("/docs" + path, headers={name: value} if name else {})
        assert (answer.status_code, answer.headers["content-type"].split(";")[0]) == (int(status), media_type)


@pytest.mark.parametrize("scripts", [True, False])
def test_a_japanese_browser_gets_a_working_page_and_can_switch_to_english(client, scripts):
    origin = str(client.base_url)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium", "chromium-browser"))
        page = browser.new_page(locale="ja-JP", java_script_enabled=scripts)
        faults = []
        page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(origin + URI + "?from=log#fb-title", wait_until="networkidle")
        assert "競合しています" in page.inner_text("h1")
        if scripts:
            assert page.url == origin + "/docs/ja/errors/conflict/?from=log#fb-title"
        page.hover(".md-select")
        page.click("a[hreflang=en]")
        page.wait_for_url(re.compile(re.escape(origin + URI) + "/"))
        assert "Conflict" in page.inner_text("h1")
        assert faults == []


def test_a_name_without_its_group_is_suggested_with_it(client):
    answer = client.get("/docs/errors/export-failed", headers={"accept": "application/json"})
    assert answer.json()["suggestions"] == [f"{ORIGIN}/docs/errors/async/billing/export-failed"]
