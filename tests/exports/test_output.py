"""What all exports share: determinism, --check, and leaving other people's files alone."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from faultbook import exports
from faultbook.common.files import write_atomically
from faultbook.exports import output
from faultbook.registry import schemas
from faultbook.registry.catalog import catalog_bytes
from faultbook.registry.check import load_sound_project
from faultbook.registry.model import RECORD_CLASSES
from support import BIN, ENTRY, ROOT, faultbook, snapshot, succeed, write
from support.exports import awkward_project

# Kind: what --out names, and one file that it writes.
TARGETS = {
    "catalog": ("catalog.json", "catalog.json"),
    "go": ("apierrors", "apierrors/types.go"),
    "java": ("errors", "errors/Problems.java"),
    "markdown": ("pages", "pages/index.md"),
    "openapi": ("errors.yaml", "errors.yaml"),
    "python": ("acme_errors", "acme_errors/__init__.py"),
    "schema": ("schemas", "schemas/problem.schema.json"),
    "template": ("generated", "generated/types.go"),
    "typescript": ("errors.ts", "errors.ts"),
}
ARGUMENTS = {"java": ["--package", "com.acme.errors"], "template": [ROOT / "templates/exports/go"]}
every_export = pytest.mark.parametrize("kind", exports.kinds())
CONFLICT = {"registry/problems/conflict.yaml": ENTRY}


@every_export
def test_check_follows_the_file(project, kind):
    out, file = (f"出力 先/{name}" for name in TARGETS[kind])
    command = ("export", kind, *ARGUMENTS.get(kind, ()), "--out", out)
    missing = faultbook(write(project, CONFLICT), *command, "--check")
    assert (missing.returncode, (project / "出力 先").exists()) == (1, False)
    assert f"{file}:1:1: error[stale-export]: this file is missing" in missing.stderr

    succeed(project, *command)
    fresh = snapshot(project / "出力 先")
    write(project / "出力 先", {name: content.replace(b"\n", b"\r\n") for name, content in fresh.items()})
    succeed(project, *command, "--check")

    write(project / "出力 先", fresh)
    (project / file).write_bytes((project / file).read_bytes() + b" ")
    stale = faultbook(project, *command, "--check")
    assert stale.returncode == 1
    assert f"{file}:1:1: error[stale-export]: this file is out of date" in stale.stderr
    succeed(project, *command)
    assert snapshot(project / "出力 先") == fresh


@every_export
def test_a_file_of_the_users_is_never_replaced(project, kind):
    out, file = TARGETS[kind]
    before = snapshot(write(project, {file: '{"mine": true}'}))
    result = faultbook(project, "export", kind, *ARGUMENTS.get(kind, ()), "--out", out)
    assert result.returncode == 2
    assert f"{file} was not written by this export" in result.stderr
    assert snapshot(project) == before


@every_export
def test_the_bytes_depend_on_the_registry_alone(tmp_path, kind):
    for seed in "12":
        project = awkward_project(tmp_path / seed)
        succeed(
            project,
            "export",
            kind,
            *ARGUMENTS.get(kind, ()),
            "--out",
            TARGETS[kind][0],
            env={"PYTHONHASHSEED": seed},
        )
    assert snapshot(tmp_path / "1") == snapshot(tmp_path / "2")


def test_standard_output_is_the_catalogs_bytes_on_any_console(project):
    write(project, CONFLICT)
    result = succeed(project, "export", "catalog", env={"PYTHONIOENCODING": "ascii"})
    assert result.stdout.encode() == catalog_bytes(load_sound_project(project).registry)


def test_a_changed_registry_is_exported_again_and_an_unchanged_one_is_not(project):
    command = ("export", "catalog", "--out", "c.json")
    succeed(project, *command)
    os.utime(project / "c.json", (1, 1))
    assert succeed(project, *command).stdout == "c.json is up to date\n"
    assert (project / "c.json").stat().st_mtime == 1
    assert succeed(write(project, CONFLICT), *command).stdout == "wrote c.json\n"


def test_a_registry_with_errors_exports_nothing(project):
    write(project, {"registry/problems/x.yaml": "title: X\n"})
    result = faultbook(project, "export", "python", "--out", "pkg")
    assert (result.returncode, (project / "pkg").exists()) == (1, False)
    assert "missing-field" in result.stderr


def test_schemas_need_no_project(tmp_path):
    succeed(tmp_path, "export", "schema", "--out", "s")
    for kind in RECORD_CLASSES:
        assert json.loads((tmp_path / f"s/{kind}.schema.json").read_bytes()) == schemas.schema(kind)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["python"], "name it with --out DIR"),
        (["catalog", "--check"], "add --out PATH"),
        (["schema", "--out", ""], "--out is empty"),
        (["catalog", "--out", "registry"], "registry is a folder"),
        (["catalog", "--out", "pipe"], "pipe is not a regular file"),
        (["catalog", "--out", "mkdocs.yml/c.json"], "mkdocs.yml"),
        (["schema", "--out", "mkdocs.yml"], "mkdocs.yml is a file"),
        (["python", "--out", "acme-errors"], "cannot import `acme-errors`"),
        (["python", "--out", "import"], "cannot import `import`"),
        (["openapi", "--out", "errors.txt"], "end it in .json or .yaml"),
        (["typescript", "--out", "errors.d.ts"], "no name for a TypeScript module"),
    ],
)
def test_a_wrong_destination_is_explained(project, arguments, message):
    os.mkfifo(project / "pipe")
    result = faultbook(project, "export", *arguments)
    assert result.returncode == 2
    assert message in result.stderr


def test_stale_files_go_and_the_users_stay(tmp_path):
    output.write(output.FolderExport("x", {"a": b"1", "old/b": b"2"}), tmp_path)
    write(tmp_path, {"mine": "3"})
    newer = output.FolderExport("x", {"a": b"1"})
    assert [finding.message for finding in output.differences(newer, tmp_path)] == [
        "this file is out of date",
        "this file is no longer part of the export",
    ]
    output.write(newer, tmp_path)
    assert sorted(os.listdir(tmp_path)) == [".faultbook-x.json", "a", "mine"]
    assert output.differences(newer, tmp_path) == []


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        ('{"format": 1, "files": ["../mkdocs.yml"]}', "is damaged"),
        ('{"format": 1, "files": [7]}', "is damaged"),
        ("<<<<<<< HEAD", "is damaged"),
        ('{"format": 2}', "newer Faultbook"),
    ],
)
def test_a_bad_manifest_removes_nothing(project, manifest, message):
    before = snapshot(write(project, {"s/.faultbook-schema.json": manifest}))
    result = faultbook(project, "export", "schema", "--out", "s")
    assert (result.returncode, snapshot(project)) == (2, before)
    assert message in result.stderr


def test_a_run_stopped_after_any_step_can_be_repeated(tmp_path, monkeypatch):
    old = output.FolderExport("x", {"a": b"1", "b": b"1", "c": b"1"})
    interrupted = output.FolderExport("x", {"a": b"2", "d": b"2"})
    last = output.FolderExport("x", {"a": b"3", "e": b"3"})
    output.write(last, tmp_path / "clean")
    for stop in range(7):
        out = tmp_path / str(stop)
        output.write(old, out)
        steps = list(interrupted.steps(out))
        assert len(steps) == 6
        with monkeypatch.context() as patch:
            patch.setattr(output.FolderExport, "steps", lambda *_, done=steps[:stop]: done)
            output.write(interrupted, out)
        output.write(last, out)
        assert snapshot(out) == snapshot(tmp_path / "clean")


def test_a_full_disk_leaves_the_old_file_whole(project):
    command = ["export", "typescript", "--out", "errors.ts"]
    succeed(project, *command)
    before = snapshot(write(project, CONFLICT))
    result = subprocess.run(
        [BIN / "faultbook", *command],
        cwd=project,
        env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (result.returncode, snapshot(project)) == (2, before)
    assert b"errors.ts: File too large" in result.stderr
    succeed(project, *command)


KILLED_AT_A_PAGE = """
import os, pathlib
from faultbook import exports
from faultbook.exports import output
from faultbook.registry.check import load_sound_registry

out, replace = pathlib.Path("pages"), pathlib.Path.replace
pathlib.Path.replace = lambda old, new: os._exit(9) if new.parent.name == "conflict" else replace(old, new)
output.write(exports.render(exports.Job("markdown", load_sound_registry, out)), out)
"""


@pytest.mark.parametrize("entry", [ENTRY, None], ids=["kept", "removed"])
def test_the_next_export_tidies_up_after_a_killed_one(project, entry):
    subprocess.run([sys.executable, "-c", KILLED_AT_A_PAGE], cwd=write(project, CONFLICT), check=False)
    assert list(project.glob("pages/conflict/.*.faultbook-partial"))
    write(project, dict.fromkeys(CONFLICT, entry))
    for out in ("pages", "clean"):
        succeed(project, "export", "markdown", "--out", out)
    assert snapshot(project / "pages") == snapshot(project / "clean")
    assert (project / "pages/conflict").exists() == bool(entry)


def test_a_write_tidies_up_and_survives_another_run_that_does(tmp_path, monkeypatch):
    def replace_after_another_run(partial, path):
        monkeypatch.undo()
        script = "import pathlib, faultbook.common.files as f; f.write_atomically(pathlib.Path('b'), b'2')"
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
        partial.replace(path)

    write(tmp_path, {".1.faultbook-partial": "left by a killed run"})
    monkeypatch.setattr(Path, "replace", replace_after_another_run)
    write_atomically(tmp_path / "a", b"1")
    assert snapshot(tmp_path) == {"a": b"1", "b": b"2"}
