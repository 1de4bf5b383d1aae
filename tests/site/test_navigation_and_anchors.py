"""Dead items in `nav`, dead anchors, and the links to a page's source."""

import json
import subprocess
from posixpath import normpath
from urllib.parse import unquote, urlsplit

import pytest

from support import BIN, ENTRY, MKDOCS, faultbook, succeed, write
from support.site import ENGINES, Page

ANCHORS = {
    "docs/index.md": """\
        # Home

        [a](guide.md#retries) [b](guide.md#retry) [c](#home) [d](#away) [e](guide/#retries) [f](#top)
        [g](errors/a/#retry) [h](errors/a/#nothing) [i](https://elsewhere.example/#x)
        """,
    "docs/guide.md": "# Guide\n\n## Retries",
    "registry/problems/a.yaml": ENTRY + "description: {en: '[j](../../guide/#gone)', ja: '[k](#retry)'}",
}


def dead_anchors(result, severity="note"):
    lines = [line for line in result.stderr.splitlines() if f"{severity}[broken-link]" in line]
    return [line.split("`")[1] for line in lines]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_link_to_a_missing_anchor_is_told(project, engine):
    result = succeed(write(project, ANCHORS), "build", "--engine", engine)
    dead = ["guide.md#retry", "#away", "errors/a/#nothing", "../../guide/#gone"]
    assert dead_anchors(result) == dead
    assert "docs/index.md:3:27" in result.stderr and "did you mean `retries`" in result.stderr

    # The second build writes no entry's page. The untranslated home page now links into a translation.
    write(project, {"docs/ja/guide.md": "# ガイド\n\n## 再試行"})
    result = succeed(project, "build", "--all", "--engine", engine)
    assert set(dead_anchors(result)) == {*dead, "guide.md#retries", "guide/#retries"}


def test_validation_sets_an_anchors_severity(project):
    write(project, ANCHORS | {"mkdocs.yml": MKDOCS + "strict: true"})
    subprocess.run([BIN / "mkdocs", "build", "--quiet"], cwd=project, check=True)
    write(project, {"mkdocs.yml": MKDOCS + "validation: {links: {anchors: warn}}"})
    assert "#away" in dead_anchors(succeed(project, "build"), "warning")


@pytest.mark.parametrize(
    ("more", "severities"),
    [("", ["warning"]), ("validation: {nav: {not_found: ignore}}", []), ("hooks: [makes_pages.py]", [])],
)
def test_a_nav_item_for_a_missing_page(project, more, severities):
    nav = "nav: [./guide.md, {More: [guid.md, errors/a/, errors/index.md, 'https://a.example/', /api/]}]\n"
    write(project, ANCHORS | {"mkdocs.yml": MKDOCS + nav + more})
    findings = json.loads(faultbook(project, "check", "--format", "json").stdout)
    assert [finding["severity"] for finding in findings] == severities
    assert all("`guid.md`" in finding["message"] and "`guide.md`" in finding["hint"] for finding in findings)


@pytest.mark.parametrize(
    ("engine", "setting", "start"),
    [
        *((engine, "", "edit/master/docs/") for engine in ENGINES),
        ("mkdocs", "edit_uri_template: 'blob/main/docs/{path}?plain=1'", "blob/main/docs/"),
    ],
)
def test_an_edit_link_opens_the_file_that_the_page_is_made_of(project, engine, setting, start):
    theme = "{name: material, features: [content.action.edit]}"
    settings = MKDOCS.replace("{name: material}", theme) + f"repo_url: https://github.com/a/b\n{setting}"
    files = dict.fromkeys(["docs/en/index.md", "docs/en/設定 a.md", "docs/ja/index.md"], "# Page")
    write(project, files | {"mkdocs.yml": settings, "registry/problems/a.yaml": ENTRY})
    succeed(project, "build", "--engine", engine)
    sources = {
        "": "en/index.md",
        "ja": "ja/index.md",
        "ja/設定 a": "en/設定 a.md",
        "ja/errors/a": "../registry/problems/a.yaml",
    }
    for path, source in sources.items():
        [link] = Page(project / "site" / path / "index.html").find("a", rel="edit")
        assert normpath(unquote(urlsplit(link["href"]).path)) == normpath(f"/a/b/{start}{source}")
