import resource
import subprocess

import pytest

from faultbook.common.findings import FindingsError
from faultbook.site.builder import SiteBuilder
from support import BIN, ENTRY, MKDOCS, faultbook, snapshot, succeed, write

A = "registry/problems/a.yaml"


@pytest.mark.parametrize(
    ("files", "code", "words"),
    [
        ({A: "title: x"}, 1, "missing-field"),
        ({"mkdocs.yml": MKDOCS.replace("search", "no-such")}, 2, '"no-such" plugin is not installed'),
        (
            {"mkdocs.yml": MKDOCS + "hooks: [hook.py]", "hook.py": "def on_env(env, **_): 1/0"},
            2,
            "division by zero",
        ),
        ({"mkdocs.yml": MKDOCS.replace("search", "[search]")}, 2, "plugins"),
        ({"mkdocs.yml": MKDOCS + "exclude_docs: '!'"}, 2, "exclude_docs"),
        ({"mkdocs.yml": None}, 2, "no mkdocs.yml"),
        ({"templates/site/entry.html": "\n{% if %}"}, 2, "entry.html:2"),
        ({"templates/site/entry.html": "{{ entry.nope }}"}, 2, "nope"),
        ({"templates/site/entry.html": "{{ 1 // 0 }}"}, 2, "the template entry.html: integer division"),
        ({"templates/hosts/nginx.conf.j2": "{{ nope }}"}, 2, "the template nginx.conf.j2: 'nope'"),
        ({"templates/hosts/_headers.j2": "\n{% if %}"}, 2, "_headers.j2:2"),
    ],
)
def test_a_failed_build_leaves_the_previous_site(built, files, code, words):
    before = snapshot(built / "site")
    result = faultbook(write(built, files), "build")
    assert (result.returncode, words in result.stderr) == (code, True), result.stderr
    assert snapshot(built / "site") == before
    assert not list(built.glob(".*"))


@pytest.mark.parametrize("out", ["mine", "mine/notes.txt", ".", "docs", "registry/problems/out", ".."])
def test_a_folder_that_we_did_not_write_is_refused(project, out):
    before = snapshot(write(project, {"mine/notes.txt": "keep", "docs/en/index.md": "# Home"}))
    assert faultbook(project, "build", "--out", out).returncode == 2
    assert snapshot(project) == before


def test_added_files_stay_and_our_old_ones_go(built):
    write(
        built,
        {
            "site/CNAME": "docs.acme.example",
            "site/.git/HEAD": "ref",
            A: None,
            "registry/problems/c.yaml": ENTRY,
        },
    )
    (built / "site/.git/refs").mkdir()
    for _ in range(2):
        succeed(built, "build")
    files = snapshot(built / "site")
    assert (files["CNAME"], files[".git/HEAD"]) == (b"docs.acme.example", b"ref")
    assert (built / "site/.git/refs").is_dir()
    assert "errors/c/index.html" in files and not (built / "site/errors/a").exists()


def test_a_disk_that_takes_no_more(built):
    before = snapshot(built / "site")
    result = subprocess.run(
        [BIN / "faultbook", "build"],
        cwd=built,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2 and "File too large" in result.stderr and "Traceback" not in result.stderr
    assert snapshot(built / "site") == before
    succeed(built, "build")


def test_two_builds_at_once(built):
    before = snapshot(built / "site")
    builds = [subprocess.Popen([BIN / "faultbook", "build"], cwd=built) for _ in range(3)]
    assert [build.wait() for build in builds] == [0, 0, 0]
    assert snapshot(built / "site") == before


def test_an_update_gives_the_site_that_a_build_gives(built):
    write(built, {"registry/problems/b.yaml": ENTRY + "related: [a]", "registry/problems/c.yaml": ENTRY})
    builder = SiteBuilder(built, built / "watched")
    builder.build()
    untouched = (built / "watched/errors/c/index.html").stat().st_ino

    def edit(files):
        write(built, files)
        builder.update([built / name for name in files])
        succeed(built, "build")
        assert snapshot(built / "watched") == snapshot(built / "site")

    edit({A: ENTRY.replace("Conflict", "Clash").replace("409", "503")})
    with pytest.raises(FindingsError):
        edit({A: "status: [", "registry/problems/b.yaml": ENTRY + "deprecated: {replaced_by: a}"})
    edit({A: ENTRY})
    assert (built / "watched/errors/c/index.html").stat().st_ino == untouched
    edit({A: ENTRY + "type: https://docs.acme.example/old/a"})
    edit({"registry/problems/c.yaml": None, "docs/en/index.md": "# Changed"})
