"""A site that `mike` publishes, with each version in a folder."""

import pytest
from playwright.sync_api import expect

from support import ENTRY, MKDOCS, SETTINGS, make_project, shell, succeed
from support.site import ENGINES, Page

SITE = "https://docs.acme.example/"
FILES = {
    "mkdocs.yml": MKDOCS + "extra: {version: {provider: mike}}",
    "registry/registry.yaml": SETTINGS.replace("/errors/", "/latest/errors/"),
    "registry/problems/a.yaml": ENTRY,
    "docs/index.md": "# Home",
}
DEPLOY = """
git init -q && git config user.name a && git config user.email a@acme.example
git add . && git commit -qm a
mike deploy 1.0 && mike deploy 2.0 latest --alias-type copy
git worktree add -q published gh-pages
"""


def addresses(path):
    links = [link for link in Page(path).find("link") if link["rel"] in ("canonical", "alternate")]
    return [link["href"].removeprefix(SITE) for link in links if link["href"].startswith(SITE)]


def test_the_selector_keeps_the_page_and_its_language(visit, host, tmp_path):
    shell(make_project(tmp_path, FILES), DEPLOY)
    published = tmp_path / "published"
    assert (published / "latest/errors/a/index.html").is_file()  # the type URI
    japanese = "1.0/ja/errors/a/"
    assert addresses(published / japanese / "index.html") == [japanese, "1.0/errors/a/", japanese]

    root = host(published)
    page = visit(f"{root}/{japanese}", viewport={"width": 1400, "height": 900})
    expect(page.locator(".md-version__current")).to_have_text("1.0")
    page.focus(".md-version__current")
    page.click(".md-version__link >> text=2.0")
    page.wait_for_url(root + "/2.0/ja/errors/a/")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_canonical_version_stands_for_every_one(tmp_path, engine):
    settings = FILES["mkdocs.yml"].replace("search", "{mike: {canonical_version: latest}}")
    make_project(tmp_path, FILES | {"mkdocs.yml": settings})
    succeed(tmp_path, "build", "--engine", engine, env={"MIKE_DOCS_VERSION": "1.0"})
    japanese = "latest/ja/errors/"
    assert addresses(tmp_path / "site/ja/errors/index.html") == [japanese, "latest/errors/", japanese]
    assert addresses(tmp_path / "site/ja/index.html") == ["latest/", "latest/"]  # It is untranslated.
    assert f"<loc>{SITE}latest/ja/errors/a/</loc>" in (tmp_path / "site/sitemap.xml").read_text()


def test_type_uris_outside_every_version_are_told(tmp_path):
    result = succeed(make_project(tmp_path, FILES | {"registry/registry.yaml": SETTINGS}), "check")
    assert f"base_uri: {SITE}latest/errors/" in result.stdout + result.stderr
