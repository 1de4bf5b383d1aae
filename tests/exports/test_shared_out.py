"""Several folders of templates, and one `--out`."""

import json

from support import ROOT, faultbook, snapshot, succeed, write


def export(templates):
    return "export", "template", templates, "--out", "out"


def files(project):
    return sorted(name for name in snapshot(project / "out") if not name.startswith("."))


def test_two_folders_of_one_name_keep_their_own_files(project):
    write(project, {"client/t/a.jinja": "a", "client/t/old.jinja": "old", "server/t/b.jinja": "b"})
    succeed(project, *export(project / "client/t"))
    succeed(project, *export("server/t"))
    succeed(write(project, {"client/t/old.jinja": None}), *export("client/t"))
    succeed(project, *export("server/t"), "--check")
    assert files(project) == ["a", "b"]
    assert project.name.encode() not in b"".join(snapshot(project / "out").values())

    refused = faultbook(write(project, {"server/t/a.jinja": "theirs"}), *export("server/t"))
    assert (refused.returncode, (project / "out/a").read_text()) == (2, "a")


def test_a_folder_that_has_moved_keeps_its_files_and_removes_nothing_in_doubt(project):
    succeed(write(project, {"old/t/a.jinja": "a", "other/t/b.jinja": "b"}), *export("old/t"))
    (project / "old").rename(project / "new")
    assert "may be another export's" in faultbook(project, *export("other/t")).stderr
    succeed(write(project, {"new/t/a.jinja": "changed"}), *export("new/t"))
    assert (files(project), (project / "out/a").read_text()) == (["a"], "changed")


def test_a_manifest_that_names_no_folder_is_honoured_for_the_one_that_wrote_it(project):
    manifest = {"out/.faultbook-t.json": json.dumps({"format": 1, "files": ["README", "a", "old"]})}
    for name in ("README", "a", "old"):
        write(project, {f"out/{name}": name, f"client/t/{name}.jinja": name, **manifest})
    succeed(project, *export("client/t"), "--check")

    before = snapshot(write(project, {"server/t/README.jinja": "README", "server/t/b.jinja": "b"}))
    assert (faultbook(project, *export("server/t")).returncode, snapshot(project)) == (2, before)

    succeed(write(project, {"client/t/old.jinja": None}), *export("client/t"))
    assert files(project) == ["README", "a"]


def test_only_a_copy_of_a_built_in_folder_takes_over_its_files(project):
    succeed(project, "export", "go", "--out", "out")
    before = files(project)
    assert faultbook(write(project, {"other/go/b.jinja": "b"}), *export("other/go")).returncode == 2
    changes = {"retry.go.jinja": None, "mine.go.jinja": "package out"}
    write(project / "go", snapshot(ROOT / "templates/exports/go") | changes)
    succeed(project, *export("go"))
    assert set(files(project)) ^ set(before) == {"retry.go", "mine.go"}
