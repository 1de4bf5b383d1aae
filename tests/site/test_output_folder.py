"""A rebuild keeps the output folder, and touches only what differs."""

import itertools
import os
import shutil
import signal
import subprocess
import sys

import pytest

from faultbook.common.findings import UserError
from faultbook.site.output_folder import MARKER, marker_content, publishing, refuse_foreign_folder
from support import BIN, ENTRY, faultbook, snapshot, succeed, write

A, B, C = (f"registry/problems/{slug}.yaml" for slug in "abc")

# Publishes a finished site, and is killed before its nth change to the output folder.
KILLED_AT_STEP = """
import os, shutil, signal, sys
from pathlib import Path
from faultbook.site.output_folder import publishing

steps, site, out = int(sys.argv[1]), sys.argv[2], sys.argv[3]

def count(event, details):
    global steps
    if event in ("os.rename", "os.remove", "os.rmdir") and str(details[0]).startswith(out):
        steps -= 1
        if steps < 0:
            os.kill(os.getpid(), signal.SIGKILL)

with publishing(Path(out)) as new:
    shutil.copytree(site, new, dirs_exist_ok=True)
    sys.addaudithook(count)
"""


def publish(out, files):
    refuse_foreign_folder(out, [])
    with publishing(out) as new:
        write(new, {**files, MARKER: marker_content(files)})
    return out


def tree(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_folder_and_its_unchanged_files_stay(project):
    site = write(project, {A: ENTRY, B: ENTRY}) / "site"
    site.mkdir()
    mounted = os.open(site, os.O_RDONLY)  # like a bind mount, this follows the folder and not its name
    succeed(project, "build")
    times = {name: (site / name).stat().st_mtime_ns for name in snapshot(site)}
    before, parent_time = snapshot(site), project.stat().st_mtime_ns
    succeed(write(project, {A: ENTRY.replace("Conflict", "Clash")}), "build")
    assert "errors" in os.listdir(mounted)
    os.close(mounted)
    written = {name for name in times if (site / name).stat().st_mtime_ns != times[name]}
    assert written == {name for name, content in snapshot(site).items() if content != before[name]}
    assert "errors/a/index.html" in written and "errors/b/index.html" not in written
    assert project.stat().st_mtime_ns == parent_time  # so the parent may be read-only


def test_a_rebuild_mends_files_that_were_changed_or_deleted(built):
    before = snapshot(built / "site")
    damaged = before["errors/a/index.html"].replace(b"Conflict", b"Conflicz")
    succeed(write(built, {"site/errors/a/index.html": damaged, "site/errors/b.json": None}), "build")
    assert snapshot(built / "site") == before


@pytest.mark.parametrize("old", [{}, {"index.html": "old", "old/a/index.html": "a", "same.css": "same"}])
def test_killed_at_each_step_every_link_works_and_the_next_build_repairs(tmp_path, old):
    new = {"index.html": "new/index.html", "new/index.html": "z.css", "z.css": "", "same.css": "same"}
    finished = publish(tmp_path / "finished", new)
    following = publish(tmp_path / "following", {"index.html": "next"})
    for step in itertools.count():
        out = tmp_path / f"out{step}"
        publish(out, old) if old else out.mkdir()
        code = subprocess.run([sys.executable, "-c", KILLED_AT_STEP, str(step), finished, out]).returncode
        if code == 0:
            break
        assert code == -signal.SIGKILL
        left = {name: content.decode() for name, content in snapshot(out).items() if name[0] != "."}
        assert all(left.get(name) in (old.get(name), new.get(name)) for name in old | new | left)
        assert all(link in left for name, link in left.items() if link in new and (old or link == "z.css"))
        assert left.get("index.html") != "old" or "old/a/index.html" in left
        assert tree(publish(out, {"index.html": "next"})) == tree(following)
    assert step >= 5 and tree(out) == tree(finished)


def test_a_file_becomes_a_folder_and_back(tmp_path):
    for files in ({"a": b"1"}, {"a/b/c": b"2"}, {"A/b/c": b"2"}, {"a": b"3"}):
        assert snapshot(publish(tmp_path / "out", files)) == {**files, MARKER: marker_content(files)}


def test_a_link_in_the_way_is_neither_removed_nor_written_through(tmp_path):
    out = publish(tmp_path / "out", {"index.html": "old"})
    (out / "errors").symlink_to(write(tmp_path / "mine", {"index.html": "mine"}))
    before = tree(tmp_path)
    with pytest.raises(UserError, match="errors was not written by Faultbook"):
        publish(out, {"index.html": "new", "errors/index.html": "new"})
    assert tree(tmp_path) == before


def test_a_dirty_mkdocs_build_gives_the_site_of_a_clean_one(project):
    write(project, {A: ENTRY, B: ENTRY, "docs/en/index.md": "# Home\n\n{{ faultbook:problems }}"})
    succeed(write(project, {"docs/en/.well-known/old.txt": "old"}), "build")
    write(project, {A: ENTRY.replace("Conflict", "Clash"), B: None, "docs/en/.well-known/old.txt": None})
    write(project, {"site/CNAME": "added by hand"})
    for _ in range(2):
        subprocess.run([BIN / "mkdocs", "build", "--quiet", "--dirty"], cwd=project, check=True)
    dirty = snapshot(project / "site")
    assert dirty.pop("CNAME") == b"added by hand"
    shutil.rmtree(project / "site")
    succeed(project, "build")
    assert dirty == snapshot(project / "site")


@pytest.mark.parametrize(
    "command",
    [
        "build --out loop",
        "build --out loop/site",
        "export catalog --out loop",
        "export python --out loop",
        "export typescript --out loop/sdk --check",
        "init loop",
    ],
)
def test_a_loop_of_links_as_the_output(project, command):
    (project / "loop").symlink_to("loop")
    result = faultbook(project, *command.split())
    assert result.returncode == 2 and "loop" in result.stderr and "symbolic links" in result.stderr


@pytest.mark.parametrize("path", ["errors/c/index.html", "ja/errors/c/index.html", "errors/c.json"])
def test_an_added_file_is_not_overwritten_when_an_entry_takes_its_path(built, path):
    before = snapshot(write(built, {f"site/{path}": "mine", C: ENTRY}) / "site")
    result = faultbook(built, "build")
    assert result.returncode == 2 and f"site/{path} was not written by Faultbook" in result.stderr
    assert snapshot(built / "site") == before


def test_a_dirty_mkdocs_build_does_not_overwrite_an_added_file_either(built):
    mine = write(built, {"site/ja/errors/c/index.html": "mine", C: ENTRY}) / "site/ja/errors/c/index.html"
    result = subprocess.run([BIN / "mkdocs", "build", "--dirty"], cwd=built, capture_output=True, text=True)
    assert result.returncode == 1 and f"{mine} was not written by Faultbook" in result.stderr
    assert mine.read_text() == "mine"
    mine.unlink()
    succeed(write(built, {C: ENTRY.replace("Conflict", "Clash")}), "build")


def test_an_added_file_with_the_same_bytes_becomes_the_sites(tmp_path):
    out = write(publish(tmp_path / "out", {"index.html": "a"}), {"CNAME": "docs.acme.example"})
    publish(out, {"CNAME": "docs.acme.example"})
    assert (publish(out, {"CNAME": "new.acme.example"}) / "CNAME").read_text() == "new.acme.example"


# As on Windows, a file cannot be renamed, replaced or removed for some seconds after the first attempt.
OPEN_ELSEWHERE = """
import os, sys, time

file, seconds, attempts = os.environ["OPEN_FILE"], float(os.environ["OPEN_SECONDS"]), []

def refuse(event, details):
    if event in ("os.rename", "os.remove") and file in map(str, details[:2]):
        attempts.append(time.monotonic())
        if attempts[-1] - attempts[0] < seconds:
            raise PermissionError(13, "Access is denied", str(details[0]))

sys.addaudithook(refuse)
"""


@pytest.mark.parametrize("path", ["ja/errors/a/index.html", "errors/b.json"], ids=["replaced", "removed"])
def test_a_file_that_is_open_on_windows(built, path):
    before = snapshot(built / "site")
    write(built, {A: ENTRY.replace("競合", "衝突"), B: None, "windows/sitecustomize.py": OPEN_ELSEWHERE})
    windows = {"PYTHONPATH": str(built / "windows"), "OPEN_FILE": str(built / "site" / path)}
    result = faultbook(built, "build", env=windows | {"OPEN_SECONDS": "1000"})
    assert result.returncode == 2 and f"site/{path} cannot be changed" in result.stderr
    assert snapshot(built / "site") == before
    succeed(built, "build", env=windows | {"OPEN_SECONDS": "0.5"})
    assert snapshot(built / "site").get(path) != before[path]
