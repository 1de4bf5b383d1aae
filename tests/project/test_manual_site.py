"""The manual builds as a site, and neither its generated pages nor its Japanese ones fall behind."""

import hashlib
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from support import BIN, ROOT, free_port, program, server
from support.site import Page, assert_site_is_whole

MANUAL = ROOT / "docs/manual"
JAPANESE_PAGES = sorted([*ROOT.glob("*.ja.md"), *MANUAL.glob("*.ja.md")])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Build the site. The build is strict, so a dead link or a page that is not in `nav` fails it."""
    folder = tmp_path_factory.mktemp("manual")
    command = [
        BIN / "mkdocs",
        "build",
        "--config-file",
        "scripts/manual_site/mkdocs.yml",
        "--site-dir",
        folder,
    ]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    return folder


def test_the_site_has_what_its_pages_link_to_and_loads_nothing_from_elsewhere(site):
    assert_site_is_whole(site)
    assert "class TicketError(Enum):" in Page(site / "repository/examples/tickets/index.html").text
    assert Page(site / "first-project.ja/index.html").find("article", lang="ja")


def test_the_search_finds_english_and_japanese(site):
    pages_by_query = {
        "status-differs": "existing-errors",
        "duplicate-code": "rules",
        "プロジェクト": "first-project.ja",
        "非同期エラー": "first-project.ja",
        "プロジェクトを作成": "first-project.ja",
        "一元管理": "README.ja",
    }
    port = free_port()
    command = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", port]
    chromium = program("chromium", "chromium-browser", "google-chrome")
    options = [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
        "--disable-gpu",
    ]
    with server(command, port, cwd=site, stderr=subprocess.DEVNULL) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=options).new_page()
        page.goto(url)
        for query, name in pages_by_query.items():
            box = page.get_by_role("textbox", name="Search")
            box.fill(query)
            box.press("End")  # The theme searches when a key is released.
            # A result that lacks one of the query's words lists that word as missing.
            whole = page.locator(f".md-search-result__link[href*='/{name}/']:not(:has(del))")
            expect(whole.first).to_be_attached(timeout=20_000)


def test_the_generated_files_are_current():
    command = [sys.executable, ROOT / "scripts/reference.py", "--check"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("japanese", JAPANESE_PAGES, ids=lambda page: page.name)
def test_a_japanese_page_keeps_up_with_its_english(japanese):
    english = japanese.with_name(japanese.name.replace(".ja.md", ".md"))
    words = " ".join(english.read_text("utf-8").split())  # Wrapping the lines anew is no change.
    comment = f"<!-- Translated from {english.name} at {hashlib.sha256(words.encode()).hexdigest()[:12]}. -->"
    if not japanese.read_text("utf-8").rstrip().endswith(comment):
        pytest.fail(
            f"{english.name} has changed since {japanese.name} was translated; `git log -p` shows how. "
            f"Bring {japanese.name} up to date, and then make this its last line:\n{comment}",
            pytrace=False,
        )
