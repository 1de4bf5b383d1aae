"""Guides that one locale borrows from another, leaves out, or links to."""

import re

import pytest

from support import ENTRY, MKDOCS, SETTINGS, faultbook, make_project, snapshot, succeed, write
from support.site import ENGINES, Page, assert_site_is_whole

SITE = "https://docs.acme.example/"
MARKER = re.compile(rb"(?i)faultbookx|faultbook.(frame|group|invalid)")
FILES = {
    "docs/index.md": "# Home\n\n[Start](ja/start.md#steps) with {{ faultbook:link conflict }}.",
    "docs/limits.md": "# Limits\n\n![Chart](chart.svg)\n\n## Daily",
    "docs/keys.md": "# Keys",
    "docs/chart.svg": "<svg/>",
    "docs/brand.css": "body {}",
    "docs/ja/keys.md": "# キー\n\n[制限](limits.md#daily) ![図](../chart.svg) [English](../keys.md)",
    "docs/ja/start.md": "# はじめに\n\n## Steps",
    "registry/problems/conflict.yaml": ENTRY
    + "description: {en: See it., ja: '[制限](../../limits/#daily)を参照してください。'}",
}
NAV = "nav: [index.md, limits.md, keys.md, ja/start.md, {日本語: [ja/keys.md]}]\nextra_css: [brand.css]\n"


def build(folder, engine, options):
    settings = MKDOCS.replace("faultbook", f"faultbook: {options}") + NAV
    result = succeed(make_project(folder, FILES | {"mkdocs.yml": settings}), "build", "--engine", engine)
    assert "broken-link" not in result.stderr and "warning" not in result.stderr
    assert_site_is_whole(folder / "site")
    return folder / "site"


def alternates(page):
    return {link["hreflang"]: link["href"] for link in page.find("link", rel="alternate")}


@pytest.mark.parametrize("engine", ENGINES)
def test_a_borrowed_page_is_a_copy_and_links_reach_other_locales(tmp_path, engine):
    site = build(tmp_path, engine, "{}")
    for path in ("limits", "ja/limits"):
        page = Page(site / path / "index.html")
        assert page.find("link", rel="canonical")[0]["href"] == SITE + "limits/"
        assert alternates(page) == {"en": SITE + "limits/"}
    translated = Page(site / "ja/keys/index.html")
    assert translated.find("link", rel="canonical")[0]["href"] == SITE + "ja/keys/"
    assert alternates(translated) == {"en": SITE + "keys/", "ja": SITE + "ja/keys/"}
    for sitemap in ("sitemap.xml", "ja/sitemap.xml"):
        listed = re.findall(f"{SITE}ja/([^<]*)", (site / sitemap).read_text("utf-8"))
        assert sorted(listed) == ["errors/", "errors/conflict/", "keys/", "start/"]

    home = Page(site / "index.html")
    assert home.find("a", href="ja/start/#steps") and translated.find("a", href="../../keys/")
    assert home.find("a", href="ja/start/") and "はじめに" in home.html and "キー" in home.html
    assert "None" not in home.html + translated.html


@pytest.mark.parametrize("engine", ENGINES)
def test_first_locale_copies_no_guide(tmp_path, engine):
    site = build(tmp_path, engine, "{guides: first-locale, search: theme}")
    files = snapshot(site / "ja")
    assert not files.keys() & {"limits/index.html", "chart.svg", "brand.css"}
    assert b"url=../ja/errors/" in files["index.html"] and "キー" in Page(site / "ja/keys/index.html").text
    entry = Page(site / "ja/errors/conflict/index.html")
    assert entry.find("a", href="../../../limits/#daily") and entry.find("a", href="../../../limits/")
    assert f"{SITE}limits/#daily".encode() in files["llms-full.txt"]
    assert not [name for name, content in snapshot(site).items() if MARKER.search(content)]


@pytest.mark.parametrize("engine", ENGINES)
def test_no_marker_stays_in_what_plugins_write(project, engine):
    post = "---\ndate: 2026-01-02\ntags: [News]\n---\n# {}\n\nOn {{{{ faultbook:link billing/late }}}}, pay."
    files = {
        "mkdocs.yml": MKDOCS.replace("faultbook", "offline, blog, faultbook: {search: theme}"),
        "docs/blog/index.md": "# Blog",
        "docs/blog/posts/a.md": post.format("Launch"),
        "docs/ja/blog/posts/a.md": post.format("公開"),
        "registry/problems/billing/late.yaml": ENTRY,
    }
    succeed(write(project, files), "build", "--engine", engine)
    built = snapshot(project / "site")
    assert not [name for name, content in built.items() if MARKER.search(content)]
    index = built["search/search_index.js" if engine == "mkdocs" else "search.js"]
    assert b"late, pay." in index and b"errors/" not in index


def test_first_locale_copies_no_image_of_a_post(project):
    post = "---\ndate: 2026-01-02\n---\n# Launch\n\n![Chart](launch/chart.svg)"
    files = {
        "mkdocs.yml": MKDOCS.replace("faultbook", "blog, faultbook: {guides: first-locale}"),
        "docs/index.md": "# Home",
        "docs/blog/index.md": "# Blog",
        "docs/blog/posts/launch.md": post,
        "docs/blog/posts/launch/chart.svg": "<svg/>",
        "docs/ja/blog/posts/launch.md": post,
    }
    succeed(write(project, files), "build")
    assert_site_is_whole(project / "site")
    assert [name for name in snapshot(project / "site") if "chart" in name] == ["blog/launch/chart.svg"]


def test_first_locale_expects_no_translation_of_a_guide_but_checks_its_anchors(project):
    files = {
        "mkdocs.yml": MKDOCS.replace("faultbook", "faultbook: {guides: first-locale}"),
        "registry/registry.yaml": SETTINGS.replace("en, ja", "en, ja, fr"),
        "docs/en/index.md": "# Home",
        "docs/en/limits.md": "# Limits",
        "docs/ja/index.md": "# ホーム\n\n[制限](limits.md#absent)",
    }
    result = succeed(write(project, files), "translations")
    assert "missing-translation" not in result.stdout + result.stderr
    assert "has no `#absent`" in succeed(project, "build").stderr


def test_languages_are_named_in_the_language_of_the_strings(project):
    files = {
        "registry/registry.yaml": SETTINGS.replace("en, ja", "en, fr, de"),
        "docs/en/index.md": "# Home",
        "templates/strings/fr/site.toml": 'language = "fr"\nuntranslated = "Page en {language}."',
    }
    succeed(write(project, files), "build")
    french, german = (Page(project / "site" / locale / "index.html") for locale in ("fr", "de"))
    assert "Page en anglais." in french.text and french.find("p", role="note", lang="fr")
    assert "English" in german.text and german.find("p", role="note", lang="en")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_strict_site_may_link_into_the_index_and_is_told_where_a_link_is_dead(project, engine):
    files = {
        "mkdocs.yml": MKDOCS + "strict: true\nvalidation: {anchors: warn}\n",
        "docs/index.md": "# Home\n\n[Members](errors/index.md#common-members)",
        "registry/problems/conflict.yaml": ENTRY,
    }
    succeed(write(project, files), "build", "--engine", engine)
    assert_site_is_whole(project / "site")
    assert 'errors/#common-members"' in (project / "site/ja/index.html").read_text("utf-8")
    result = faultbook(write(project, {"docs/keys.md": "[A](gone.md)"}), "build", "--engine", engine)
    assert result.returncode == 2 and "keys.md" in result.stderr


def test_an_existing_sites_dead_link_and_suffixed_translation_are_warnings(project):
    files = {"docs/index.md": "# Home\n\n[A](gone.md)", "docs/index.ja.md": "# ホーム"}
    printed = succeed(write(project, files), "build").stderr
    assert "docs/index.md:3:5: warning[broken-link]" in printed
    assert "warning[locale-suffix]" in printed and "move it to docs/ja/index.md" in printed
    write(project, {"docs/errors/conflict.md": "# Mine", "registry/problems/conflict.yaml": ENTRY})
    result = faultbook(project, "check")
    assert "`conflict` collides with docs/errors/conflict.md" in result.stdout
