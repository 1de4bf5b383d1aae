"""`export template`, and what Go and Java share with it."""

import json
import re

import pytest

from support import ENTRY, ROOT, faultbook, manual_blocks, shell, snapshot, succeed, write
from support.exports import NASTY, awkward_project, bare_python

SHOP = ROOT / "examples/shop"


def rendered(tmp_path, template, *options, project=SHOP):
    write(tmp_path, {"t/a.jinja": template})
    succeed(project, "export", "template", tmp_path / "t", "--out", tmp_path / "out", *options)
    return (tmp_path / "out/a").read_text("utf-8")


def test_the_manual(tmp_path):
    write(
        tmp_path, snapshot(SHOP) | {block.title: block.text for block in manual_blocks("languages", "jinja")}
    )
    shell(tmp_path, "".join(block.text for block in manual_blocks("languages", "sh")))
    assert (
        "    // https://docs.shop.example/ja/errors/billing/invoice-not-found/\n"
        '    BILLING_INVOICE_NOT_FOUND("https://docs.shop.example/errors/billing/invoice-not-found", 404,\n'
        '        "請求書が見つかりません"),\n'
    ) in (tmp_path / "generated/ApiError.kt").read_text("utf-8")


@pytest.mark.parametrize("kind", ["go", "java"])
def test_a_copy_of_a_shipped_folder_writes_the_same_bytes(tmp_path, kind):
    options = ["--package", "shop", "--group", "mail", "--locale", "ja"]
    copy = write(tmp_path / kind, snapshot(ROOT / "templates/exports" / kind))
    succeed(SHOP, "export", kind, "--out", tmp_path / "ours", *options)
    succeed(SHOP, "export", "template", copy, "--out", tmp_path / "theirs", *options)
    assert snapshot(tmp_path / "ours") == snapshot(tmp_path / "theirs")
    code = b"".join(snapshot(tmp_path / "ours").values())
    assert b"MailVariableMissing" in code
    assert b"Billing" not in code
    assert re.search(rb"(See |href=\")https://docs.shop.example/ja/", code)


def test_a_copy_can_reserve_a_name_of_its_own(project):
    templates = snapshot(ROOT / "templates/exports/go")
    templates["_partials/names.jinja"] = templates["_partials/names.jinja"].replace(
        b" Write", b" Write Conflict"
    )
    write(project / "go", templates)
    succeed(
        write(project, {"registry/problems/conflict.yaml": ENTRY}), "export", "template", "go", "--out", "out"
    )
    assert "type ConflictProblem struct" in (project / "out/types.go").read_text("utf-8")


def test_which_files_are_written_and_removed(project):
    pages = """\
        {% for p in catalog.problems %}
        {% call file(p.slug ~ ".md") %}{% include "_partials/p" %}{% endcall %}
        {% endfor %}
    """
    templates = {"each.jinja": pages, "_partials/p": "{{ p.status }}", "sub/logo": b"\xff{{", ".git/x": "x"}
    write(project / "t", templates)
    write(project, {"registry/problems/a.yaml": ENTRY, "out/mine.txt": "mine"})
    command = ["export", "template", "t", "--out", "out"]
    succeed(project, *command)
    files = snapshot(project / "out")
    assert json.loads(files.pop(".faultbook-t.json"))["files"] == ["a.md", "sub/logo"]
    assert files == {"a.md": b"409", "sub/logo": b"\xff{{", "mine.txt": b"mine"}

    write(project, {"registry/problems/a.yaml": None, "registry/problems/b.yaml": ENTRY})
    assert faultbook(project, *command, "--check").returncode == 1
    succeed(project, *command)
    assert sorted(snapshot(project / "out")) == [".faultbook-t.json", "b.md", "mine.txt", "sub/logo"]

    write(project, {"t/mine.txt.jinja": "theirs"})
    assert "was not written by this export" in faultbook(project, *command).stderr
    assert (project / "out/mine.txt").read_text() == "mine"


MISTAKES = [
    ("{{ catalog.nmae }}", "has no attribute 'nmae'"),
    ("{{ nothing | quoted }}", "'nothing' is undefined"),
    ("{{ nothing | localised }}", "'nothing' is undefined"),
    ("{{ nothing | identifiers }}", "'nothing' is undefined"),
    ("{% for %}", "Expected an expression"),
    ("{{ 1 | qouted }}", "No filter named 'qouted'"),
    ("{{ [1] | random }}", "No filter named 'random'"),
    ("{{ 1 / 0 }}", "division by zero"),
    ("{{ [] | identifiers('kebab') }}", "`kebab` is not a case"),
    ("{{ catalog.__class__.__name__ }}", "is unsafe"),
    ("{% include '../mkdocs.yml' %}", "there is no template `../mkdocs.yml`"),
    ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "recursion"),
    ("{% call file('../x') %}{% endcall %}", "cannot write `../x`"),
    ("{% call file('link/x') %}{% endcall %}", "a link leads it out"),
    ("{% for n in 'xX' %}{% call file(n) %}{% endcall %}{% endfor %}", "is in its place"),
    ("{% for n in ['y', 'y/z'] %}{% call file(n) %}{% endcall %}{% endfor %}", "is in its place"),
    ("{{ catalog.locales | map('upper') }}", "a sequence of items"),
    ("{{ catalog.items }}", "this is a function"),
    ("{{ catalog.items | quoted }}", "this is a function"),
    ("{{ catalog.members | comment }}", "a mapping is not text"),
    ("{{ none | entities }}", "there is no text here"),
    ("{{ locale | localised }}", "a text for each locale"),
]


def test_each_mistake_is_found_at_its_line(project):
    for number, (line, _) in enumerate(MISTAKES):
        partial = f"_partials/{number}"
        write(
            project / "t",
            {f"{number}.jinja": f'{{% include "{partial}" %}}', partial: f"one\n{line}\nthree\n"},
        )
    (project / "out").mkdir()
    (project / "out/link").symlink_to(project / "registry")
    before = snapshot(project)
    result = faultbook(project, "export", "template", "t", "--out", "out")
    found = dict(
        re.findall(r"^t/_partials/(\d+):2:1: error\[template\]: (.*)", result.stdout + result.stderr, re.M)
    )
    assert result.returncode == 1
    for number, (line, message) in enumerate(MISTAKES):
        assert message in found[str(number)], line
    assert snapshot(project) == before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("template --out out", "the folder of templates is missing"),
        ("template nowhere --out out", "nowhere is not a folder"),
        ("template registry --out out", "holds no template"),
        ("template registry --out registry/out", "would be read as templates"),
        ("template registry", "is a folder"),
        ("go --out api-errors", "`api-errors` cannot be the name of a Go package"),
        ("go out", "takes no `out`"),
        ("java --out out", "needs the name of its package"),
        ("java --out out --package com.acme.int", "cannot be the name of a Java package"),
        ("python --out out --package x", "--package is not an option of the python export"),
    ],
)
def test_a_command_that_cannot_run(project, command, message):
    result = faultbook(project, "export", *command.split())
    assert result.returncode == 2
    assert message in result.stderr


def test_identifiers(tmp_path):
    template = """\
        {{ ["HTTPError-x", "404", "class"] | identifiers("snake", "error", ["class"]) | quoted }}
        {{ ["a-b", "ab", "new-c", "c", "d"] | identifiers(prefixes=["New"]) | quoted }}
    """
    snake, pascal = map(json.loads, rendered(tmp_path, template).strip().splitlines())
    assert list(snake.values()) == ["http_error_x", "error404", "class_error"]
    assert [re.sub("_[0-9a-f]{8}", "#", name) for name in pascal.values()] == [
        "AB#",
        "Ab#",
        "NewC#",
        "C#",
        "D",
    ]


def test_initialisms_and_aliases(tmp_path):
    template = """\
        {{ ["id", "api_url", "idea"] | identifiers("camel", initialisms=["ID", "URL"]) | quoted }}
        {{ catalog.problems | selectattr("code", "eq", "E1001") | first | aliases | map("key") | quoted }}
    """
    names, aliases = map(json.loads, rendered(tmp_path, template).strip().splitlines())
    assert list(names.values()) == ["id", "apiURL", "idea"]
    assert aliases == ["no-such-invoice", "billing/invoice-not-found"]


def test_a_text_cannot_complete_its_comments_prefix(tmp_path):
    assert rendered(tmp_path, '{{ "/ run()" | comment(" *") }}') == " * / run()"


def test_the_registrys_text_stays_text(tmp_path):
    template = """\
        {% set entry = catalog.problems[0] %}
        {{ entry.description | localised | comment("# ") }}
        import html
        print(html.unescape("{{ "<a> & @b */ 題" | entities }}"))
        print({{ entry.title | localised | quoted }}, end="")
    """
    source = rendered(tmp_path, template, project=awkward_project(tmp_path / "project"))
    assert bare_python(tmp_path, source) == f"<a> & @b */ 題\n{NASTY}"
    assert not re.search(r"\*/|/\*|\\u", source.partition("import html")[0])
