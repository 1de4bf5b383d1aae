"""The README and the manual's core pages do what they show."""

import json
import re

import httpx
import pytest

from support import (
    BIN,
    ENTRY,
    ROOT,
    faultbook,
    free_port,
    make_project,
    manual_blocks,
    server,
    shell,
    succeed,
    write,
)
from support.site import Page

MANUAL = ROOT / "docs/manual"
PAGES = sorted([*ROOT.glob("*.md"), ROOT / "examples/README.md", *MANUAL.glob("*.md")])
languages = pytest.mark.parametrize("language", ["", ".ja"], ids=["en", "ja"])


def files_in(page):
    return {block.title: block.text for block in manual_blocks(page) if block.title}


@languages
def test_a_first_project(tmp_path, language):
    page = f"first-project{language}"
    start, build, export, serve, call = (block.text for block in manual_blocks(page, "sh"))
    shell(tmp_path, start)
    port = free_port()
    files = {name: text.replace("8001", str(port)) for name, text in files_in(page).items()}
    project = write(tmp_path / "acme-errors", files)
    printed = shell(project, build + export).stdout
    assert "0 errors, 0 warnings" in printed and "請求書の ID を確認してください。" in printed
    uvicorn, *arguments = serve.replace("8001", str(port)).splitlines()[-1].split()
    with server([BIN / uvicorn, *arguments], port, cwd=project) as url:
        body = httpx.get(f"{url}/invoices/inv_42", trust_env=False).json()
        caught = shell(project, call, no_proxy="*").stdout
    assert body == json.loads(manual_blocks(page, "json")[0].text)
    assert caught == files["client.py"].rpartition("# ")[2]


@languages
def test_the_readme_shows_the_first_projects_entry_and_code(language):
    readme, files = f"../../README{language}", files_in(f"first-project{language}")
    raising, catching = (block.text for block in manual_blocks(readme, "python"))
    assert raising in files["server.py"] and catching in files["client.py"]
    [(name, entry)] = files_in(readme).items()
    assert entry == files[name]


@languages
def test_the_readmes_own_project(tmp_path, language):
    _, script = manual_blocks(f"../../README{language}", "sh")
    shell(tmp_path, script.text.replace("pip install .", ""))
    assert (tmp_path / "acme-errors/site/ja/errors/invoice-not-found/index.html").is_file()
    shell(tmp_path / "acme-errors", "python -c 'from acme_errors import InvoiceNotFound'")


def test_the_home_page_leads_to_every_page():
    linked = re.findall(r"\]\(([\w.-]+\.md)", (MANUAL / "index.md").read_text("utf-8"))
    assert {page.name for page in MANUAL.glob("*.md")} == {"index.md", *linked}


@languages
def test_the_readme_leads_to_the_manual(language):
    readme = (ROOT / f"README{language}.md").read_text("utf-8")
    assert "(docs/manual/index.md" in readme and "python3 scripts/manual.py" in readme


def test_the_registry_pages_files_have_no_finding(tmp_path):
    assert succeed(make_project(tmp_path, files_in("registry")), "check", "--strict").stdout.startswith(
        "5 entries"
    )


def test_the_site_pages_files_build(tmp_path):
    files = files_in("site") | files_in("guides") | files_in("existing-site")
    make_project(tmp_path, files | {"registry/problems/conflict.yaml": ENTRY})
    succeed(tmp_path, "build")
    page = Page(tmp_path / "site/ja/guide/index.html")
    assert "Acme API ドキュメント" in page.html and "On conflict, wait." in page.text


def test_the_finding_on_the_commands_page(project):
    result = faultbook(write(project, {"registry/problems/conflict.yaml": ENTRY + "resolutions:\n"}), "check")
    assert result.stdout.startswith(manual_blocks("commands", "text")[0].text)


def test_the_architecture_page_names_real_files_and_every_package():
    package = ROOT / "generator/faultbook"
    named = set(re.findall(r"`([\w/]+(?:/|\.py))`", (MANUAL / "architecture.md").read_text("utf-8")))
    assert [name for name in named if not (ROOT / name).exists() and not any(package.rglob(name))] == []
    assert {f"{file.parent.name}/" for file in package.glob("*/__init__.py")} <= named


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert anchor in anchors, path
