"""What a writer did not mean to publish, or not as text, stops the build."""

import pytest

from faultbook.registry.check import check
from faultbook.registry.loader.project import load_project
from support import ENTRY, MKDOCS, faultbook, succeed, write
from support.site import ENGINES, Page

ENTRIES = {f"registry/problems/{key}.yaml": ENTRY for key in ("conflict", "internal/leak")}


def errors(project, files):
    findings = check(load_project(write(project, ENTRIES | files))).findings
    return [(found.rule, found.place.line) for found in findings if found.severity == "error"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("---\ntitle: Errors: how to handle\n---\n", 2),
        ("---\r\ntitle: A\r\ndescription: a: b\r\n---\r\n", 3),
        ("---\n\nTitle: Errors: how\n---\n", 3),
        ("---\n# A comment\ntitle: `code`\n---\n", 3),
        ("---\ntitle:Errors\n---\n", 2),
        ("---\ntitle Errors\n---\n", 2),
        ("---\n- a: b\n---\n", 2),
        ("---\ntitle：エラー\n---\n", 2),
        ("---\ndate: 2026-13-45\n---\n", 2),
        ("---\ndraft: !!bool perhaps\n---\n", 2),
        ("---\ndraft: true\n", 1),
        ("---\ndraft: true\n--\n", 1),
        ("\n---\ndraft: true\n---\n", 2),
    ],
)
def test_broken_front_matter(project, text, line):
    assert errors(project, {"docs/en/index.md": text.encode() + b"\n# Home\n"}) == [("syntax", line)]


@pytest.mark.parametrize(
    "text",
    [
        "{{ faultbook:link conflict }",
        "{ faultbook:link conflict }}",
        "{ faultbook:problems }",
        "{{ faultbook:link conflict",
        "faultbook:link conflict }}",
        "{{{ faultbook:link conflict }}",
        "{{ faultbook:link conflict }}}",
        "{{ faultbook:link conflict } }",
        "{{ faultbook:link\nconflict }}",
        "{{ faultbook link conflict }}",
        "{{ Faultbook:link conflict }}",
        "{{ faultbook：link conflict }}",
        "｛｛ faultbook:link conflict ｝｝",
        "{% faultbook:problems %}",
        "{{ faultbook:link conflict }} and {{ faultbook:link conflict }",
    ],
)
def test_a_malformed_directive(project, text):
    assert errors(project, {"docs/en/index.md": f"# Home\n\n{text}\n"}) == [("guide-directive", 3)]


def test_a_directive_in_front_matter(project):
    page = '---\ntitle: "{{ faultbook:setting name }}"\n---\n'
    assert errors(project, {"docs/en/index.md": page}) == [("guide-directive", 2)]


@pytest.mark.parametrize(
    "text",
    [
        "`{{ faultbook:link conflict }`",
        "\\{\\{ faultbook:link conflict \\}\\}",
        "&#123;&#123; faultbook:link conflict }}",
        "{{ faultbook }} {{ faultbook.version }} {{ other }",
        "## Faultbook: problems {#faultbook-problems}",
        "---\nNote: read this: first.\n\nMore.",
        "---\nhttps://acme.example/\n\n---\n",
        "---\nplugins: {faultbook: {}}\n---\n",
    ],
)
def test_prose_that_only_looks_like_a_slip(project, text):
    assert errors(project, {"docs/en/index.md": text}) == []


@pytest.mark.parametrize("engine", ENGINES)
def test_a_page_may_start_with_a_horizontal_rule(project, engine):
    page = "---\n\nNote: see this: {{ faultbook:link conflict }}.\n\n---\n\nMore.\n"
    succeed(write(project, ENTRIES | {"docs/en/index.md": page}), "build", "--engine", engine)
    assert "Note: see this: conflict. More." in Page(project / "site/index.html").text


@pytest.mark.parametrize(
    ("setting", "is_refused"),
    [
        ("exclude_docs: errors/internal/", True),
        ("exclude_docs: internal/", True),
        ("exclude_docs: /errors/conflict.md", True),
        ("exclude_docs: errors/conflict", True),
        ("draft_docs: ja/errors/internal/*", True),
        ("exclude_docs: /internal/", False),
        ("exclude_docs: errors/internal/notes.md", False),
        ('exclude_docs: "*.tmp\\ndrafts/\\n\\n# errors/\\n*.json\\n*.html"', False),
        ('exclude_docs: "leak*\\n!/errors/internal/leak*"', False),
    ],
)
def test_patterns_cannot_hide_entries(project, setting, is_refused):
    assert errors(project, {"mkdocs.yml": MKDOCS + setting}) == [("site-config", 5)] * is_refused


def test_an_entry_that_was_meant_to_be_hidden_is_not_built(project):
    write(project, ENTRIES | {"mkdocs.yml": MKDOCS + "exclude_docs: errors/internal/"})
    result = faultbook(project, "build")
    assert result.returncode == 1 and not (project / "site").exists()
    assert "cannot hide entries" in result.stderr and "internal/leak.yaml" in result.stderr
