"""The site's files for coding assistants."""

import subprocess

import pytest

from faultbook.site.builder import SiteBuilder
from support import BIN, ENTRY, MKDOCS, SETTINGS, snapshot, succeed, write

CONFLICT = "registry/problems/conflict.yaml"
LOCKED = "registry/problems/locked.yaml"


def built(project):
    succeed(project, "build")
    return snapshot(project / "site")


def test_each_locale_lists_its_entries_and_has_them_in_one_file(project):
    prose = 'description: {en: "See [the lock](../locked/).\\n\\n```\\nopen"}'
    site = built(write(project, {CONFLICT: ENTRY + prose, LOCKED: "status: 423\ntitle: {en: Locked}"}))
    assert site["llms.txt"].decode().splitlines() == [
        "# Acme API",
        "",
        "> Every error of Acme API has a page here: what happened, whether to retry, and what to do.",
        "",
        "## Error reference",
        "",
        "- [Every error in one Markdown file](https://docs.acme.example/llms-full.txt)",
        "- [The catalog, for servers and SDKs (JSON)](https://docs.acme.example/errors/catalog.json)",
        "- [Conflict](https://docs.acme.example/errors/conflict/): `conflict` · 409 · See the lock.",
        "- [Locked](https://docs.acme.example/errors/locked/): `locked` · 423",
    ]
    assert "- [競合しています](https://docs.acme.example/ja/errors/conflict/)" in site["ja/llms.txt"].decode()
    full = site["ja/llms-full.txt"].decode()
    assert [line for line in full.splitlines() if line[:2] == "# "] == [
        "# Acme API",
        "# 競合しています",
        "# Locked",
    ]
    assert "See [the lock](https://docs.acme.example/ja/errors/locked/).\n\n```\nopen\n```\n" in full


def test_the_users_own_files_win(project):
    site = built(
        write(project, {CONFLICT: ENTRY, "docs/en/llms.txt": "Ours", "docs/ja/llms-full.txt": "All"})
    )
    assert site["llms.txt"] == site["ja/llms.txt"] == b"Ours"
    assert site["ja/llms-full.txt"] == b"All"
    assert b"# Conflict" in site["llms-full.txt"]


@pytest.mark.parametrize("command", ["faultbook", "mkdocs"])
def test_a_file_that_the_engine_writes_last_wins(project, command):
    hook = """\
        from pathlib import Path

        def on_post_build(config):
            Path(config.site_dir, "llms.txt").write_text("Theirs")
    """
    write(project, {"docs/index.md": "# Home", "mkdocs.yml": MKDOCS + "hooks: [hook.py]", "hook.py": hook})
    subprocess.run([BIN / command, "build"], cwd=project, check=True)
    assert (project / "site/llms.txt").read_text() == "Theirs"


def test_a_type_uri_keeps_its_address(project):
    files = {
        "registry/registry.yaml": SETTINGS.replace("errors/", ""),
        "registry/problems/llms.txt.yaml": ENTRY,
        CONFLICT: ENTRY + "type: https://docs.acme.example/llms-full.txt",
    }
    site = built(write(project, files))
    assert {"llms.txt/index.html", "ja/llms.txt/index.html", "llms-full.txt/index.html"} <= set(site)


def test_an_edit_to_an_entry_reaches_both_files(project):
    write(project, {CONFLICT: ENTRY, LOCKED: ENTRY + "related: [conflict]"})
    builder = SiteBuilder(project, project / "watched")
    builder.build()
    write(project, {CONFLICT: ENTRY.replace("Conflict", "Clash")})
    builder.update([project / CONFLICT])
    watched, fresh = snapshot(project / "watched"), built(project)
    for name in ("llms.txt", "llms-full.txt"):
        assert b"[Clash]" in watched[name] and watched[name] == fresh[name]
