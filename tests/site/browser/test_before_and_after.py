"""A realistic Material site is built without Faultbook and with it. Its own pages must not change."""

import re
import shutil
import subprocess
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support import BIN, ENTRY, SETTINGS, succeed, write
from support.search import BOX, FILTER, search
from support.site import assert_site_is_whole

REPOSITORY = "https://git.acme.example/docs/edit/main/"
SITE = {
    "mkdocs.yml": """\
site_name: Acme Docs
site_url: https://docs.acme.example/
repo_url: https://git.acme.example/docs
edit_uri: edit/main/docs/
copyright: © <a href="https://acme.example/">Acme</a>
strict: true
theme:
  name: material
  variant: classic
  font: false
  features: [navigation.tabs, navigation.path, navigation.footer, content.action.edit, search.highlight]
extra_css: [brand.css]
nav:
  - Home: index.md
  - Guides:
      - guides/keys.md
      - Events:
          - guides/webhooks.md
      - guides/volumes.md
  - Blog: [blog/index.md]
markdown_extensions: [admonition, tables, {toc: {permalink: true}}]
plugins:
  - search
  - tags
  - blog
  - group: {enabled: true, plugins: [meta]}
""",
    "docs/brand.css": """\
:root { --md-primary-fg-color: #b0301c; --md-accent-fg-color: #0a7050; --md-code-bg-color: #fff4e0; }
.md-typeset :is(h1, h2) { color: #502010; font-weight: 800; }
""",
    "docs/logo.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"/>',
    "docs/index.md": "# Welcome\n\n![Logo](logo.svg)\n\nGet [a key](guides/keys.md#rotation).",
    "docs/guides/keys.md": """\
---
tags: [onboarding]
---
# Keys

!!! tip
    Keep `sk_live` safe.

## Rotation

- Tell [your endpoints](webhooks.md).

| Kind | More |
|---|---|
| Test | [Home](../index.md) |
""",
    "docs/guides/webhooks.md": "# Deliveries\n\n## Failures\n\nHow to retry a webhook.",
    "docs/guides/volumes.md": "# Volumes\n\nA volume outlives its server.\n\n## Backups\n\nRetry nightly.",
    "docs/blog/index.md": "# News",
    "docs/blog/posts/launch.md": "---\ndate: 2026-01-02\ncategories: [Releases]\n---\n"
    "# Launch day\n\nWe ship.\n\n<!-- more -->\n\nMount a [volume](../../guides/volumes.md).",
    "docs/blog/posts/prices.md": "---\ndate: 2026-02-03\n---\n# Lower prices\n\nBackups cost less.",
}
ADDED = {
    "mkdocs.yml": SITE["mkdocs.yml"] + "  - faultbook\n",
    "registry/registry.yaml": SETTINGS,
    "registry/problems/conflict.yaml": ENTRY,
    "registry/problems/billing/declined.yml": ENTRY,
    "registry/async/billing/stuck.yaml": "title: {en: Stuck, ja: 停止しました}",
    "docs/ja/index.md": "# ようこそ\n\n[キー](guides/keys.md)を取得します。",
    "docs/ja/blog/posts/launch.md": "---\ndate: 2026-01-02\n---\n# 公開しました\n\n本日公開です。",
    **{
        f"registry/problems/volume-busy-{n}.yaml": f"status: 409\ntitle: Volume {n} is busy"
        for n in range(15)
    },
}
POST = "/blog/2026/01/02/launch-day/"
PAGES = ["/", "/guides/keys/", "/guides/webhooks/", "/blog/", POST, "/blog/category/releases/"]
QUERIES = ["rotation", "webhook", "volume", "retry", "backups", "launch"]
DESKTOP, PHONE = {"width": 1400, "height": 900}, {"width": 390, "height": 800}
# Zensical 0.1.8's script replaces the label with a button.
DRAWER = ".md-header :is([for=__drawer], [data-md-component=drawer])"
STYLES = """elements => elements.map(element => {
  const style = getComputedStyle(element);
  const names = ["color", "backgroundColor", "fontFamily", "fontSize", "fontWeight", "lineHeight",
    "textDecorationLine", "marginTop", "padding", "display"];
  return [element.tagName, ...names.map(name => style[name])];
})"""
OLD_PARTS = "body, .md-header, .md-tabs, article, article *, .md-copyright, .md-copyright a"


@pytest.fixture(scope="module")
def site(engine, host, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("existing"), SITE)
    subprocess.run([BIN / engine, "build"], cwd=folder, check=True, capture_output=True)
    before = shutil.move(folder / "site", tmp_path_factory.mktemp("before") / "site")
    succeed(write(folder, ADDED), "build", "--engine", engine)
    write(folder, {"mkdocs.yml": SITE["mkdocs.yml"] + "  - faultbook: {search: theme}"})
    after, kept = folder / "site", folder / "with-theme-search"
    succeed(folder, "build", "--engine", engine, "--out", kept)
    urls = {"before": host(before), "after": host(after), "with_theme_search": host(kept)}
    return SimpleNamespace(old_files=before, new_files=after, theme_search_files=kept, **urls)


def active(page):
    chosen = ".md-tabs__item--active, .md-nav--primary .md-nav__item--active > .md-nav__link:visible"
    return [text.strip() for text in page.locator(chosen).all_inner_texts()]


def edit_link(page):
    """A page that a plugin made has none."""
    return page.locator("a[rel=edit]").evaluate_all("links => links[0]?.href ?? ''").removeprefix(REPOSITORY)


def test_every_file_stays(site):
    assert_site_is_whole(site.new_files)
    for old in filter(lambda path: path.is_file(), site.old_files.rglob("*")):
        name = old.relative_to(site.old_files).as_posix()
        if old.suffix == ".html" or name.startswith("sitemap"):
            assert (site.new_files / name).is_file()
        elif not re.search("search|lunr", name):  # the theme's search gives way to ours
            assert (site.new_files / name).read_bytes() == old.read_bytes(), name


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_old_pages_look_and_navigate_as_they_did(visit, site, scheme):
    def seen(root):
        page = visit(root + "/", viewport=DESKTOP, color_scheme=scheme)
        for path in PAGES:
            page.goto(root + path)
            styles = page.locator(OLD_PARTS).evaluate_all(STYLES)
            yield styles, page.inner_text("article >> nth=0"), active(page), edit_link(page)

    assert list(seen(site.after)) == list(seen(site.before))


def theme_results(page, root, query):
    """Type into the theme's own search, and return the results' addresses in their order."""
    page.goto(root + "/")
    page.wait_for_load_state("networkidle")
    page.locator(".md-search__input, .md-search__button").first.click()
    page.keyboard.insert_text(query)
    page.keyboard.press("End")  # Material reads its box when a key is released.
    links = page.locator(f"a[href*='h={query}']")
    expect(links.first).to_be_visible(timeout=15_000)
    return links.evaluate_all("links => links.map(link => link.pathname + link.hash)")


@pytest.mark.parametrize("query", QUERIES)
def test_searches_find_what_they_found(visit, site, query):
    page = visit(site.after + "/", viewport=DESKTOP)
    before = theme_results(page, site.before, query)
    assert theme_results(page, site.with_theme_search, query) == before
    page.goto(site.after + "/")
    search(page, BOX, query)
    best = page.locator(f"header .fb-row:nth-child(-n + 5) a[href*='{urlsplit(before[0]).path}']")
    expect(best.first).to_be_visible()


def test_the_themes_search_leaves_the_index_its_own(visit, site):
    assert_site_is_whole(site.theme_search_files)
    page = visit(site.with_theme_search + "/errors/?q=declined", viewport=DESKTOP)
    expect(page.locator(FILTER)).to_have_value("declined")
    expect(page.locator("article .fb-row:visible")).to_have_count(1)
    page.wait_for_load_state("networkidle")
    expect(page.locator(".fb-search, #__search:checked, dialog[open]")).to_have_count(0)
    assert page.url.endswith("?q=declined")
    assert theme_results(page, site.with_theme_search + "/ja", "rotation") == ["/ja/guides/keys/#rotation"]


def test_the_language_switch_leads_to_a_posts_translation(visit, site):
    page = visit(site.after + POST, viewport=DESKTOP)
    for locale, heading in (("ja", "公開しました"), ("en", "Launch day")):
        page.hover("header .md-select")
        page.click(f"header a[hreflang={locale}]")
        expect(page.locator("h1")).to_contain_text(heading)


def test_the_search_is_entered_and_left_by_the_same_keys(visit, site, engine):
    # Material's own search has no Ctrl+K.
    for root in (site.before, site.after) if engine == "zensical" else (site.after,):
        for key in ("Control+k", "Meta+k"):
            page = visit(root + "/", viewport=DESKTOP)
            page.wait_for_load_state("networkidle")
            link = page.get_by_role("link", name="a key")
            link.focus()
            page.keyboard.press(key)
            expect(page.locator("input:focus")).to_be_visible()
            page.keyboard.press("Escape")
            expect(link).to_be_focused()


def test_escape_leaves_no_focus_in_the_closed_drawer(visit, site):
    page = visit(site.after + "/", viewport={"width": 900, "height": 700})
    page.click(DRAWER)
    page.locator(".md-nav--primary a:visible").first.focus()
    page.keyboard.press("/")
    expect(page.locator(BOX)).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(":is(.md-nav--primary, .fb-search):focus-within")).to_have_count(0)


def test_results_are_not_behind_the_drawer(visit, site):
    page = visit(site.after + "/", viewport={"width": 900, "height": 700})
    page.click(DRAWER)
    page.keyboard.press("/")
    page.keyboard.type("rotation")
    page.click("header .fb-row a")
    page.wait_for_url("**/guides/keys/*")


@pytest.mark.parametrize(
    ("path", "item", "file"),
    [
        ("/errors/conflict/", "Error reference", "problems/conflict.yaml"),
        ("/errors/billing/declined/", "billing", "problems/billing/declined.yml"),
        ("/ja/errors/async/billing/stuck/", "billing", "async/billing/stuck.yaml"),
    ],
)
def test_an_entry_navigates_like_the_other_pages(visit, site, path, item, file):
    page = visit(site.after + path, viewport=DESKTOP)
    index = "エラー一覧" if path.startswith("/ja/") else "Error reference"
    assert active(page) == [index, index, item]
    assert edit_link(page) == "registry/" + file
    contents = page.locator(".md-sidebar--secondary a")
    ids = page.locator("article h2").evaluate_all("all => all.map(heading => '#' + heading.id)")
    assert ids and contents.evaluate_all("links => links.map(link => link.hash)") == ids

    headings = "article h1, article h2:not(.fb-label) >> nth={}"
    styles = [page.locator(headings.format(n)).evaluate_all(STYLES) for n in (0, 1)]
    page.goto(site.after + "/guides/webhooks/")
    assert styles == [page.locator(headings.format(n)).evaluate_all(STYLES) for n in (0, 1)]


@pytest.mark.parametrize("features", ["navigation.indexes", "navigation.indexes, toc.integrate"])
@pytest.mark.parametrize(
    ("builder", "variant"), [("mkdocs", "classic"), ("zensical", "classic"), ("zensical", "modern")]
)
def test_an_entry_has_its_contents_where_a_guide_has(visit, host, tmp_path, builder, variant, features):
    settings = ADDED["mkdocs.yml"].replace("classic", variant).replace("navigation.tabs", features)
    # The index heads a section of groups, and this group's index is all that its section holds.
    settings = settings.replace("nav:\n", "nav:\n  - Files: [errors/files/index.md]\n")
    files = SITE | ADDED | {"mkdocs.yml": settings, "registry/problems/files/locked.yaml": ENTRY}
    succeed(write(tmp_path, files), "build", "--engine", builder)
    root = host(tmp_path / "site")
    page = visit(root + "/")
    for path in (
        "/guides/keys/",
        "/errors/conflict/",
        "/ja/errors/billing/declined/",
        "/errors/files/locked/",
    ):
        for viewport in (DESKTOP, PHONE):
            page.set_viewport_size(viewport)
            page.goto(root + path)
            if viewport == PHONE and variant == "classic":
                page.click(DRAWER)
                page.click(".md-nav__link[for=__toc]")
            elif viewport == PHONE:
                page.click(DRAWER if "toc.integrate" in features else ".md-sidebar-button")
            ids = page.locator("article h2").evaluate_all("all => all.map(heading => '#' + heading.id)")
            links = page.locator(".md-nav--secondary a:visible")
            expect(links).to_have_count(len(ids))
            assert links.evaluate_all("links => links.map(link => link.hash)") == ids
            links.last.click()
            page.wait_for_url(root + path + ids[-1])


def test_the_second_language_shows_the_old_pages_untranslated(visit, site):
    page = visit(site.after + "/ja/", viewport=DESKTOP)
    assert edit_link(page) == "docs/ja/index.md"
    page.click("article >> text=キー")
    page.wait_for_url("**/ja/guides/keys/")
    expect(page.locator(".md-tabs__item")).to_have_text(["Home", "Guides", "Blog", "エラー一覧"])
    expect(page.locator("article .fb-notice[lang=ja]")).to_be_visible()
    assert active(page) == ["Guides", "Guides", "Keys"]
    assert edit_link(page) == "docs/guides/keys.md"


def test_an_entry_works_where_the_host_adds_no_slash(visit, site):
    page = visit(site.after + "/", viewport=DESKTOP)
    entry = site.new_files / "errors/conflict/index.html"
    page.route("**/errors/conflict", lambda route: route.fulfill(path=entry))
    page.goto(site.after + "/errors/conflict")
    page.click(".md-tabs >> text=Guides")
    page.wait_for_url(site.after + "/guides/keys/")
