"""Which files under docs/ reach the site and its search."""

import json
import os
import subprocess

import pytest

from support import BIN, MKDOCS, faultbook, make_project, snapshot, succeed, write
from support.resolver import serving, site_project
from support.site import ENGINES, assert_site_is_whole, search_data

BUILDERS = [*ENGINES, "plain mkdocs"]
LEFTOVERS = [
    "index.md.bak",
    "index.md.BAK",
    "index.md.old",
    "index.md~",
    "index.md.orig",
    "#index.md#",
    "index_BASE_123.md",
]
PARTS = """\
# Parts

Findable first.

Unfindable paragraph.
{ data-search-exclude }

Findable second.

<div data-search-exclude><div>Unfindable inner.</div><h2>Unfindable title</h2>Unfindable outer.</div>

- Unfindable item.
  {: data-search-exclude }
- Findable third.

## Unfindable heading { data-search-exclude }

Unfindable section.

## Later

Findable fourth, on `data-search-exclude`.
"""
FILES = {
    "mkdocs.yml": MKDOCS.replace("material", "material, custom_dir: overrides").replace(
        "search", "search, meta"
    )
    + "markdown_extensions: [attr_list]\n"
    + 'exclude_docs: "en/internal/\\n/private/\\n*.log\\n!en/kept.log"\ndraft_docs: ja/draft.md\n',
    "docs/CNAME": "docs.acme.example",
    "docs/robots.txt": "User-agent: *",
    "docs/assets/logo.svg": "<svg/>",
    "docs/en/terms.md": "# Terms",
    "docs/nginx.conf": "# mine",
    "docs/en/index.md": "# Home\n\n![Logo](assets/logo.svg) [Terms](terms.md)",
    "docs/en/kept.log": "kept",
    "docs/en/parts.md": PARTS,
    "docs/en/unlisted.md": "---\nsearch:\n  exclude: true\n---\n# Unfindable page\n\nUnfindable text.",
    "docs/en/a/.meta.yml": "search: {exclude: true}",
    "docs/en/a/b/c.md": "# Unfindable by its folder",
    "docs/en/a/d.md": "---\nsearch: {exclude: false}\n---\n# Findable fifth",
    "overrides/main.html.bak": "Withheld",
    **{f"docs/en/{name}": "Withheld" for name in LEFTOVERS},
    **{
        f"docs/en/{name}": "Withheld" for name in ("internal/a.md", "internal/a.txt", "private/a.md", "a.log")
    },
    **{f"docs/ja/{name}": "Withheld" for name in ("draft.md", "private/a.md")},
}


def build(project, builder):
    if builder in ENGINES:
        succeed(project, "build", "--engine", builder)
    else:
        subprocess.run([BIN / "mkdocs", "build", "--quiet"], cwd=project, check=True)
    return project / "site"


@pytest.fixture(scope="module", params=BUILDERS)
def site(request, tmp_path_factory):
    return build(make_project(tmp_path_factory.mktemp("project"), FILES), request.param)


def test_files_beside_the_locale_folders_are_published(site):
    assert {"CNAME", "robots.txt", "assets/logo.svg", "terms/index.html"} <= snapshot(site).keys()
    assert_site_is_whole(site)


def test_excluded_files_and_leftovers_are_not(site):
    assert [name for name, content in snapshot(site).items() if b"Withheld" in content] == []
    assert (site / "kept.log").is_file()


def test_a_hosts_file_is_at_the_root_only(site):
    assert [name for name, content in snapshot(site).items() if content == b"# mine"] == ["nginx.conf"]


@pytest.mark.parametrize("prefix", ["", "ja/"])
def test_the_search_leaves_out_what_is_marked(site, prefix):
    text = json.dumps(search_data(site / prefix)["guides"])
    assert "Unfindable" not in text
    assert all(f"Findable {word}" in text for word in ("first", "second", "third", "fourth", "fifth"))
    assert "Unfindable text" in (site / f"{prefix}unlisted/index.html").read_text("utf-8")


def test_an_excluded_post_is_not_found_by_its_excerpt(project):
    post = "---\ndate: 2026-01-02\nsearch: {exclude: true}\n---\n# Unfindable\n\n<!-- more -->\n\nMore."
    files = {"docs/index.md": "# Home", "docs/blog/index.md": "# Blog", "docs/blog/posts/a.md": post}
    site = build(write(project, files | {"mkdocs.yml": MKDOCS.replace("search", "blog")}), "mkdocs")
    assert b"Unfindable" not in (site / "assets/faultbook/search.js").read_bytes()


@pytest.mark.parametrize("builder", BUILDERS)
def test_a_page_in_a_new_locale_folder_drops_nothing(project, builder):
    write(project, {"docs/index.md": "# Home", "docs/old.md": "# Old", "docs/en/new.md": "[Old](old.md)"})
    site = build(project, builder)
    assert (site / "old/index.html").is_file() and (site / "new/index.html").is_file()
    assert not (site / "en").exists() and (site / "ja/old/index.html").is_file()
    assert_site_is_whole(site)
    assert "old.md" not in faultbook(project, "translations").stdout


def test_a_page_in_no_locales_folder_is_neither_published_nor_dropped_in_silence(project):
    write(project, {"docs/en/index.md": "# Home", "docs/internal/roadmap.md": "# Plans"})
    result = faultbook(project, "build")
    assert (result.returncode, "docs/internal/roadmap.md:1:1: error[stray-file]" in result.stderr) == (
        1,
        True,
    )
    succeed(project, "export", "catalog")
    succeed(write(project, {"mkdocs.yml": MKDOCS + "exclude_docs: internal/"}), "build")


def test_the_folder_of_a_dropped_locale_is_withheld_with_a_warning(project):
    write(project, {f"docs/{folder}/index.md": "# Home" for folder in ("en", "fr", "en/faq")})
    assert "`fr` is not in `locales`" in succeed(project, "build").stderr
    assert (project / "site/faq").is_dir() and not (project / "site/fr").exists()


@pytest.mark.parametrize(("beside", "inside"), [("a.txt", "a.txt"), ("README.md", "index.md")])
def test_one_address_in_both_places_is_an_error(project, beside, inside):
    result = faultbook(write(project, {f"docs/{beside}": "a", f"docs/en/{inside}": "b"}), "check")
    assert result.returncode == 1
    assert f"docs/{beside}" in result.stdout and f"docs/en/{inside} would be published" in result.stdout


@pytest.mark.parametrize("command", ["check", "build", "serve --watch --port 0"])
def test_loops_and_fifos_are_errors(project, command):
    docs = write(project, {"docs/en/index.md": "# Home"}) / "docs"
    (docs / "en/a").symlink_to(".")
    (docs / "en/b").symlink_to(".")
    os.mkfifo(docs / "en/pipe.md")
    os.mkfifo(docs / "pipe.txt")
    result = faultbook(project, *command.split(), timeout=60)
    assert result.returncode == 1
    for name in ("en/a", "en/b", "en/pipe.md", "pipe.txt"):
        assert f"docs/{name}:1:1: error[unreadable-file]" in result.stdout + result.stderr


def test_serve_hands_out_no_hosts_file(tmp_path):
    names = ["nginx.conf", "_headers", "_redirects"]
    files = {f"docs/en/{name}": "# mine" for name in (*names, "samples/nginx.conf")}
    with serving(site_project(tmp_path / "project", files=files)) as client:
        assert {client.get(root + name).status_code for root in ("/", "/ja/") for name in names} == {404}
        assert client.get("/samples/nginx.conf").text == "# mine"
