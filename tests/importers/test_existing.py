"""What is in the project before an import is still there after it, however the import ends."""

import resource
import signal
import subprocess

import pytest

from support import BIN, SETTINGS, faultbook, make_project, snapshot, succeed, wait_until, write
from support.importers import run_import

FILE = "registry/problems/A.yaml"
JAPANESE = {"ja.csv": "code,message,cause\nA,あ,げ\n"}
CAUSES = "causes:\n  ja:\n    - げ\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "# Mine\nstatus: 400 # sure\ntitle:\n    en: 'A'  # short\n\n# Labels\ntags: [x]",
            "# Mine\nstatus: 400 # sure\ntitle:\n    en: 'A'  # short\n    ja: あ\n"
            + CAUSES
            + "\n# Labels\ntags: [x]",
        ),
        ("status: 400\ntitle: A # short", "status: 400\ntitle:\n  en: A # short\n  ja: あ\n" + CAUSES),
        ("status: 400\ntitle: {en: A} # x\n", "status: 400\ntitle: {en: A, ja: あ} # x\n" + CAUSES),
        (
            "title:\n  en: A\n  ja:  # to do\ncauses:\n- one # first\n- two\nstatus: 400\n",
            "title:\n  en: A\n  ja: あ  # to do\n"
            "causes:\n  en:\n  - one # first\n  - two\n  ja:\n    - げ\nstatus: 400\n",
        ),
        (
            "status: 400\ntitle: >\n  A\ndescription: |\n  Text\n\n  # Heading\n",
            "status: 400\ntitle:\n  en: >\n    A\n  ja: あ\ndescription: |\n  Text\n\n  # Heading\n" + CAUSES,
        ),
        (
            '{"status": 400, "title": "A"}\n',
            '{"status": 400, "title": {en: "A", ja: あ}, causes: {ja: [げ]}}\n',
        ),
    ],
)
@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_language_is_added_and_the_rest_stays(project, before, after, saved):
    write(project, {FILE: saved(before)})
    assert run_import(project, JAPANESE, "--map=slug=code").counts == {"updated": 1}
    assert (project / FILE).read_bytes() == saved(after)


def test_edits_stay_and_conflicts_are_reported(project):
    table = {"a.csv": "code,status,message\nA,400,Theirs\n"}
    write(project, {FILE: "status: 422\ncode: A\ntitle: Mine\n"})
    result = run_import(project, table)
    assert result.found("conflict") == [
        (1, "`status` stays `422`; a.csv:2 has `400`"),
        (3, "`title.en` stays `Mine`; a.csv:2 has `Theirs`"),
    ]
    assert (project / FILE).read_text() == "status: 422\ncode: A\ntitle: Mine\n"


def test_an_addition_that_an_alias_would_spread_is_not_made(project):
    text = "status: 400\ncode: A\ntitle: &t\n  en: A\ndetail: *t\n"
    write(project, {FILE: text})
    result = run_import(project, {"ja.json": {"A": "あ"}})
    assert "cannot write `title.ja`" in result.found("conflict")[0][1]
    assert (project / FILE).read_text() == text


def test_a_renamed_entry_is_known_by_its_type_and_gains_members(project):
    settings = SETTINGS.replace("[en, ja]", "\n  - en # wire") + "members:\n  old: {} # keep\n# End\n"
    entry = "type: urn:a\nstatus: 400\ntitle: A\nmembers: [old] # keep\n"
    write(project, {"registry/registry.yaml": settings, "registry/problems/mine.yml": entry})
    run_import(
        project, {"a.jsonl": '{"type": "urn:a", "status": 400, "title": "あ", "new": true}'}, "--update"
    )
    assert snapshot(project / "registry") == {
        "registry.yaml": settings.replace("wire\n", "wire\n  - ja\n")
        .replace("keep\n", "keep\n  new:\n    schema:\n      type: boolean\n")
        .encode(),
        "problems/mine.yml": entry.replace(" A", "\n  en: A\n  ja: あ").replace("old", "old, new").encode(),
    }


def test_a_dry_run_shows_the_plan(project):
    write(project, {FILE: "status: 400\ntitle: A\n", "fr.csv": "code,status,message\nA,400,Un\nB,400,Deux\n"})
    before = snapshot(project)
    assert succeed(project, "import", "fr.csv", "--dry-run").stdout.endswith(
        "fr.csv: table, 2 records, in fr\n"
        "  `code` as code, `status` as status, `message` as title (fr)\n"
        "would update registry/registry.yaml: add the locale `fr`\n"
        "would update registry/problems/A.yaml: add code, title.fr\n"
        "would create registry/problems/B.yaml\n"
        "2 records read: 1 new, 1 updated, 0 unchanged, 0 merged, 0 skipped\n"
        "nothing was written\n"
    )
    assert snapshot(project) == before


@pytest.mark.parametrize(
    ("files", "arguments", "code", "expected"),
    [
        ({"b.json": '{"A": "a"\n"B": "b"}'}, ["b.json"], 2, "b.json:2:1: this is not valid JSON"),
        ({}, ["none.csv"], 2, "none.csv: No such file"),
        ({"b.csv": "code,message\nB,b\n"}, ["b.csv", "--strict"], 1, "`B` has no status"),
        ({"registry/problems/x.yaml": "status: ["}, [], 1, "registry/problems/x.yaml"),
        (
            {"b.json": f'{{"B": "{"b" * 2**20}"}}'},
            ["b.json", "--status=400"],
            1,
            "after this import, the file is larger",
        ),
    ],
    ids=["malformed", "missing", "strict", "broken registry", "entry too large"],
)
def test_a_failed_import_writes_nothing(project, files, arguments, code, expected):
    before = snapshot(write(project, {"a.csv": "code,status,message\nA,400,a\n", **files}))
    result = faultbook(project, "import", "a.csv", *arguments)
    assert (result.returncode, snapshot(project)) == (code, before)
    assert expected in result.stdout + result.stderr


def test_a_full_disk_takes_back_what_was_written(project):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    table = f"code,status,message\nA,400,Un\nB,400,Deux\nC,400,{'x' * 3000}\n"
    before = snapshot(write(project, {FILE: "status: 400\ntitle: A\n", "fr.csv": table}))
    command = [BIN / "faultbook", "import", "fr.csv"]
    result = subprocess.run(command, cwd=project, preexec_fn=limit, capture_output=True, text=True)
    assert (result.returncode, snapshot(project)) == (2, before)
    assert "C.yaml: File too large" in result.stderr
    assert run_import(project, ["fr.csv"]).counts == {"new": 2, "updated": 1}


def test_the_next_run_completes_a_killed_one(tmp_path):
    rows = "".join(f"{'Ee'[n % 2]}{n // 2},400,Erreur {n}\n" for n in range(3000))
    whole, killed = (
        make_project(tmp_path / name, {"fr.csv": "code,status,message\n" + rows}) for name in "ab"
    )
    assert "writing files: 3,001" in succeed(whole, "import", "fr.csv").stderr
    with subprocess.Popen(
        [BIN / "faultbook", "import", "fr.csv"], cwd=killed, stderr=subprocess.DEVNULL
    ) as process:
        wait_until(lambda: (killed / "registry/problems/E5.yaml").exists())
        process.kill()
    expected = snapshot(whole)
    assert all(expected[name] == content for name, content in snapshot(killed).items() if "/." not in name)
    succeed(killed, "import", "fr.csv")
    assert snapshot(killed) == expected


def test_a_console_without_japanese(project):
    write(project, {"a.csv": "code,status,message\n認証,400,あ\n"})
    assert (
        "`\\u8a8d\\u8a3c` is taken"
        in succeed(project, "import", "a.csv", env={"PYTHONIOENCODING": "ascii"}).stdout
    )
