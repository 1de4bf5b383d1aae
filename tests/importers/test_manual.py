"""The commands on the manual's pages about import do what those pages show."""

import re
import shlex
import shutil

import pytest

from support import ROOT, faultbook, manual_blocks, program, shell, snapshot, succeed, write
from support.importers import entries


def follow(page, folder):
    """Write the page's files, and run its commands. Each must print what the page shows, if it shows any."""
    succeed(folder, "init", "--name", "Acme API", "--site-url", "https://docs.acme.example/")
    for block in manual_blocks(page):
        if block.title:
            write(folder, {block.title: block.text})
        for step in re.split(r"(?m)^\$ faultbook ", block.text)[1:]:
            command, _, shown = step.partition("\n")
            printed = succeed(folder, *shlex.split(command)).stdout
            assert printed == shown or not shown
    return entries(folder)


def test_the_page_on_files(tmp_path):
    assert sorted(follow("import", tmp_path)) == ["00123", "401-01", "locked", "out-of-credit"]
    entry, sources = (block.text for block in manual_blocks("import", "yaml") if not block.title)
    assert entry == (tmp_path / "registry/problems/401-01.yaml").read_text("utf-8")
    assert sources in (tmp_path / "registry/registry.yaml").read_text("utf-8")
    assert entries(tmp_path / "copy").keys() == entries(tmp_path).keys()
    succeed(tmp_path / "copy", "export", "catalog", "--out", "../catalog.json", "--check")
    succeed(tmp_path, "build")
    assert "Check the &lt;id&gt; in" in (tmp_path / "site/errors/00123/index.html").read_text("utf-8")


def test_the_page_on_source_code(tmp_path):
    imported = follow("import-code", tmp_path)
    assert {"NoFunds", "too_heavy", "seat_taken", "show_over"} <= imported.keys() and "Red" not in imported


@pytest.fixture
def tickets(tmp_path):
    """Copy the example, and take it through the first two steps of existing-errors.md."""
    ignored = shutil.ignore_patterns("api-docs")
    folder = shutil.copytree(ROOT / "examples/tickets", tmp_path / "tickets", ignore=ignored)
    start, read = (block.text for block in manual_blocks("existing-errors", "sh")[:2])
    assert "3 entries: 0 errors, 0 warnings\n" in shell(folder, start + read).stdout
    return folder


def test_from_existing_errors_to_a_site_and_the_gates(tickets):
    project, source = tickets / "api-docs", (tickets / "errors.py").read_text()
    build, gates, accept = (block.text for block in manual_blocks("existing-errors", "sh")[3:])
    enum, edit, findings = (
        manual_blocks("existing-errors", kind)[0].text for kind in ("python", "diff", "text")
    )
    assert enum in source
    shell(project, build)
    assert "は予約済みです" in (project / "site/ja/errors/SEAT_TAKEN/index.html").read_text("utf-8")
    assert not any(b"errors.py" in content for content in snapshot(project / "site").values())
    git = f"{program('git')} -c user.name=Test -c user.email=test@example.invalid"
    shell(tickets, f"{git} init -b main; {git} add .; {git} commit -m Start")
    shell(project, gates)

    old, new = ("".join(re.findall(rf"(?m)^[{sign}](.*\n)", edit)) for sign in "-+")
    write(tickets, {"errors.py": source.replace(old, new)})
    assert shell(project, "! faultbook import --check").stdout == findings
    shell(project, "\n".join(re.findall("help: run `(.*)`", findings)))
    assert faultbook(project, "diff", "main").returncode == 1
    shell(project, accept + gates)


def test_from_existing_errors_to_the_writers_spreadsheet(tickets):
    project = tickets / "api-docs"
    assert "SEAT_TAKEN" in shell(project, manual_blocks("existing-errors", "sh")[2].text).stdout
    succeed(project, "translations", "--import", "en.xlsx")
