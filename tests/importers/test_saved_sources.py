"""`import --save` records files and options in `sources`, and a bare `import` reads them again."""

import json
import re
import shutil
import subprocess
import sys
import textwrap

import pytest
import yaml

from support import ROOT, SETTINGS, faultbook, snapshot, succeed, write
from support.importers import entries

S = "registry/registry.yaml"
TABLE = "code,status,title\nA,400,First\n"


def saved(project):
    return yaml.safe_load((project / S).read_bytes())["sources"]


def test_every_option_is_saved_and_applies_only_to_its_own_files(project):
    write(project, {"src/a/x.txt": "E404 = Seat <seat> is gone; t; u\n", "b.csv": "code,title\nB,No <b>\n"})
    pattern = r"^(?P<id>\w+) = (?P<words>.*); (?P<t>.); (?P<u>.)$"
    options = {
        "group": "seats",
        "status": 400,
        "status_from": "^E([0-9]{3})",
        "records": "*",
        "map": {"code": "id", "title": "words", "tags": ["t", "u"]},
        "locale": ["en"],
        "only": ["E*"],
        "exclude": ["E5*"],
        "encoding": "cp1252",
        "placeholders": "<name>",
        "pattern": pattern,
    }
    arguments = "--group seats --status 400 --status-from ^E([0-9]{3}) --records * --map code=id --locale en "
    arguments += "--map title=words --map tags=t --map tags=u --only E* --exclude E5* --encoding cp1252 "
    arguments += "--placeholders <name> --save --pattern"
    succeed(project, "import", "src/**/*.txt", *arguments.split(), pattern)
    succeed(project, "import", project / "b.csv", "--status", "409", "--save")
    assert saved(project) == [
        {"files": ["../src/**/*.txt"], **options},
        {"files": ["../b.csv"], "status": 409},
    ]

    before = snapshot(project)
    shutil.rmtree(project / "registry/problems")
    succeed(project, "import")
    assert snapshot(project) == before

    succeed(write(project, {"src/y.txt": "E410 = Over; t; u\nE500 = Broken; t; u\n"}), "import")
    assert sorted(entries(project, "registry/problems/seats")) == ["E404", "E410"]


def test_saving_the_same_files_replaces_their_item_and_keeps_comments(project):
    text = "sources:  # ours\n  - files: [./../a.csv]  # the table\n    status: 400\n    x-owner: ann\n"
    write(project, {S: SETTINGS + text + "  - files: ../b.csv\n", "a.csv": TABLE, "b.csv": TABLE})
    succeed(project, "import", "a.csv", "--status", "409", "--save")
    assert saved(project)[0] == {"files": ["../a.csv"], "status": 409, "x-owner": "ann"}
    succeed(project, "import", "./a.csv", "--save")
    assert saved(project) == [{"files": ["../a.csv"], "x-owner": "ann"}, {"files": ["../b.csv"]}]
    assert re.findall("# .*", (project / S).read_text()) == ["# ours", "# the table"]
    assert "updated registry" not in succeed(project, "import", "a.csv", "--save").stdout


@pytest.mark.parametrize("empty", ["sources:\n", "sources: []  # later\n"])
def test_an_empty_setting_takes_the_first_source(project, empty):
    succeed(write(project, {S: empty + SETTINGS, "a.csv": TABLE}), "import", "a.csv", "--save")
    assert saved(project) == [{"files": ["../a.csv"]}]


def test_nothing_is_saved_unless_the_import_is_written(project):
    before = snapshot(write(project, {"a.csv": TABLE + "B,200,Done\n"}))
    assert faultbook(project, "import", "a.csv", "--save", "--strict").returncode == 1
    assert "save `../a.csv`" in succeed(project, "import", "a.csv", "--save", "--dry-run").stdout
    assert snapshot(project) == before


def test_a_file_is_not_taken_for_a_glob(project):
    succeed(write(project, {"app/[id]/a.csv": TABLE}), "import", "app/[id]/a.csv", "--save")
    assert "1 unchanged" in succeed(project, "import").stdout


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("", "run `faultbook import FILE... --save`"),
        ("- --save", "standard input or a pipe cannot be saved"),
        ("--save", "--save applies only to files"),
        ("--check --status-from x", "--status-from applies only to files"),
        ("--check --update", "--check writes nothing"),
        ("src/*.go", "src/*.go matches no file"),
    ],
)
def test_a_command_that_cannot_work_is_refused(project, arguments, told):
    result = faultbook(project, "import", *arguments.split(), stdin=TABLE)
    assert (result.returncode, told in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("item", "told"),
    [
        ("files: [../a.csv,\n      ../*.go]", f"{S}:6:7: error[source-not-found]"),
        ("files: [../a.csv]\n    status_from: (", f"{S}:5:13: error[source-unreadable]"),
        ("files: [../a.csv]\n    grup: a", "did you mean `group`"),
        ("group: a", "`files`"),
    ],
)
def test_a_faulty_item_is_an_error_at_its_line(project, item, told):
    write(project, {S: f"{SETTINGS}sources:\n  - {item}\n", "a.csv": TABLE})
    result = faultbook(project, "import")
    assert (result.returncode, told in result.stderr, entries(project)) == (1, True, {})


def test_sources_are_in_no_catalog_and_no_diff(project):
    succeed(write(project, {"a.csv": TABLE}), "import", "a.csv")
    succeed(project, "export", "catalog", "--out", "before.json")
    succeed(project, "import", "a.csv", "--save")
    succeed(project, "export", "catalog", "--out", "before.json", "--check")
    assert json.loads(succeed(project, "diff", "before.json", "--format", "json").stdout) == []


def test_the_example_service_answers_with_its_enum():
    script = """
        from fastapi.testclient import TestClient
        from service import app
        for show in ("hamlet", "hamlet", "macbeth", "cats"):
            print(TestClient(app).post(f"/shows/{show}/seats/A1").status_code)
    """
    command = [sys.executable, "-B", "-c", textwrap.dedent(script)]
    printed = subprocess.check_output(command, cwd=ROOT / "examples/tickets", text=True)
    assert printed.split() == ["200", "409", "403", "404"]
