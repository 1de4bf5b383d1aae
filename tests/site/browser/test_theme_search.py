"""What the theme's own search did for a site's pages, ours does too."""

import pytest
from playwright.sync_api import expect

from support import ENTRY, MKDOCS, make_project, succeed
from support.search import BOX, FILTER, search

FILES = {
    "docs/index.md": "# Home",
    "docs/hooks.md": "# Events\n\nHow to retry a webhook that failed.",
    "docs/keys.md": "---\ntags: [onboarding]\n---\n# Keys\n\nKeep them safe.\n\n## Conflict\n\nOf two keys.",
    "registry/problems/a.yaml": ENTRY,
}


@pytest.fixture(scope="module")
def site(engine, host, tmp_path_factory):
    theme = "{name: material, features: [search.share, search.highlight]}"
    files = FILES | {"mkdocs.yml": MKDOCS.replace("{name: material}", theme)}
    folder = make_project(tmp_path_factory.mktemp("site"), files)
    succeed(folder, "build", "--engine", engine)
    return host(folder / "site")


def test_a_page_is_found_by_its_tags_and_by_other_forms_of_its_words(visit, site):
    page = visit(site + "/")
    page.keyboard.press("s")
    expect(page.locator(BOX)).to_be_focused()
    assert search(page, BOX, "onboarding") == ["/keys/"]
    assert search(page, BOX, "webhooks retries")[0] == "/hooks/"
    expect(page.locator("header .fb-count")).to_contain_text("result")
    assert search(page, BOX, "confl") == ["/keys/#conflict", "a"]  # The shorter title leads.
    assert search(page, BOX, "conflict") == ["a", "/keys/#conflict"]


def test_only_typing_keeps_a_key_from_the_search(visit, site):
    page = visit(site + "/errors/")
    page.get_by_title("Switch to dark mode").click()
    page.keyboard.press("/")
    expect(page.locator(BOX)).to_be_focused()

    page.locator(FILTER).press_sequentially("s/f")
    page.keyboard.press("Control+k")
    page.keyboard.type("webhook")
    expect(page.locator("header .fb-row")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Escape")
    expect(page.locator("header .fb-row")).to_be_hidden()
    expect(page.locator(FILTER)).to_be_focused()
    expect(page.locator(FILTER)).to_have_value("s/f")


@pytest.mark.parametrize(("box", "row"), [(BOX, "header .fb-row a"), (FILTER, "article .fb-row a")])
def test_typing_on_a_result_goes_on_in_the_box(visit, site, box, row):
    page = visit(site + "/errors/")
    page.locator(box).press_sequentially("co")
    expect(page.locator(f"{box.split()[0]} .fb-count")).not_to_be_empty()
    for key, text in (("n", "con"), ("f", "conf"), ("Backspace", "con")):
        page.keyboard.press("ArrowDown")
        expect(page.locator(row).first).to_be_focused()
        page.keyboard.press(key)
        expect(page.locator(box)).to_be_focused()
        expect(page.locator(box)).to_have_value(text)


def test_a_result_marks_the_words_on_its_page(visit, site):
    page = visit(site + "/")
    search(page, BOX, "webhooks retry")
    page.keyboard.press("Enter")
    expect(page.locator("article mark[data-md-highlight]")).to_have_text(["retry", "webhook"])


def test_a_search_is_shared_by_a_link(visit, site):
    page = visit(site + "/keys/", permissions=["clipboard-read", "clipboard-write"])
    search(page, BOX, "webhook SECRET")
    assert "SECRET" not in page.inner_html("header .fb-results")
    search(page, BOX, "a webhook")
    page.get_by_role("button", name="Copy a link to this search").click()
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == site + "/keys/?q=a+webhook"
    expect(visit(link).locator("header .fb-row a")).to_have_text("Events")


def test_the_search_works_from_a_disk(browser, engine, tmp_path):
    files = FILES | {"mkdocs.yml": MKDOCS.replace("search", "search, offline")}
    succeed(make_project(tmp_path, files), "build", "--engine", engine)
    root = (tmp_path / "site").as_uri()
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(root + "/index.html")
        search(page, BOX, "webhook")
        page.keyboard.press("Enter")
        page.wait_for_url(root + "/hooks.html")
        page.goto(root + "/ja/errors/index.html")
        search(page, FILTER, "競合")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_contain_text("競合しています")
        page.click(".md-nav--primary >> text=Events")
        page.wait_for_url(root + "/ja/hooks.html")
        page.hover(".md-select")
        page.click(".md-select a[hreflang=en]")
        page.wait_for_url(root + "/hooks.html")
