"""The README and the manual's core pages do what they show."""

import re

import pytest

from faultbook.cli import VERBS
from faultbook.registry.rule_names import Rule
from site_support import Page
from support import ENTRY, ROOT, faultbook, make_project, manual_blocks, shell, succeed, write

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs/manual").glob("*.md"))]


def files_in(page):
    return {block.title: block.text for block in manual_blocks(page) if block.title}


def test_a_first_project(tmp_path):
    start, finish = (block.text for block in manual_blocks("first-project", "sh"))
    shell(tmp_path, start)
    project = write(tmp_path / "acme-errors", files_in("first-project"))
    succeed(project, "check", "--strict")
    assert "レート制限を超えました" in shell(project, finish).stdout
    assert "https://docs.acme.example/errors/rate-limit-exceeded" in (project / "catalog.json").read_text(
        "utf-8"
    )


def test_the_readmes_own_project(tmp_path):
    [script] = (block.text for block in manual_blocks("../../README", "sh") if "faultbook init" in block.text)
    shell(tmp_path, script.replace("pip install .", ""))
    project = write(tmp_path / "acme-errors", files_in("../../README"))
    succeed(project, "check", "--strict")
    assert (project / "site/ja/errors/rate-limit-exceeded/index.html").is_file()


def test_the_registry_pages_files_have_no_finding(tmp_path):
    assert succeed(make_project(tmp_path, files_in("registry")), "check", "--strict").stdout.startswith(
        "5 entries"
    )


def test_the_site_pages_files_build(tmp_path):
    make_project(tmp_path, files_in("site") | {"registry/problems/conflict.yaml": ENTRY})
    shell(tmp_path, manual_blocks("site", "sh")[0].text)
    page = Page(tmp_path / "site/ja/guide/index.html")
    assert "Acme API ドキュメント" in page.html and "On conflict, wait." in page.text


def test_the_finding_on_the_commands_page(project):
    result = faultbook(write(project, {"registry/problems/conflict.yaml": ENTRY + "resolutions:\n"}), "check")
    assert result.stdout.startswith(manual_blocks("commands", "text")[0].text)


def test_every_verb_and_every_rule_of_check_is_in_the_manual():
    commands, registry = (
        (ROOT / f"docs/manual/{name}.md").read_text("utf-8") for name in ("commands", "registry")
    )
    assert [verb for verb in VERBS if f"| `{verb}" not in commands] == []
    assert [rule for rule in Rule if f"`{rule}`" not in registry] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (
                path
            )
