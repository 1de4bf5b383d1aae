import json

import pytest

from support import ENTRY, faultbook, succeed, write


def test_a_device_name_is_a_warning(project):
    refused = {"con", "NUL", "aux.x", "com1/conflict"}
    write(project, {f"registry/problems/{name}.yaml": ENTRY for name in {*refused, "com10", "x.aux"}})
    findings = json.loads(succeed(project, "check", "--format", "json").stdout)
    assert {(finding["rule"], finding["file"]) for finding in findings} == {
        ("windows-name", f"registry/problems/{name}.yaml") for name in refused
    }


def test_so_is_a_guide_of_that_name(project):
    write(project, {"docs/en/index.md": "# Home\n", "docs/en/nul.md": "# Null\n"})
    findings = json.loads(succeed(project, "check", "--format", "json").stdout)
    assert [finding["file"] for finding in findings if finding["rule"] == "windows-name"] == [
        "docs/en/nul.md"
    ]


@pytest.mark.parametrize("name", ["con", "lpt1/jam"])
def test_new_refuses_one(project, name):
    result = faultbook(project, "new", name, "--status", "409")
    assert result.returncode == 2 and "a device on Windows" in result.stderr


def test_import_refuses_one_as_a_group(project):
    write(project, {"errors.csv": "code,status,title\nE1,409,Conflict\n"})
    result = faultbook(project, "import", "errors.csv", "--group", "con")
    assert result.returncode == 2 and "a device on Windows" in result.stderr


def test_import_avoids_one_and_finds_its_entries_again(project):
    write(project, {"errors.csv": "code,status,title\nCON,409,Conflict\naux.x,404,Gone\n"})
    for _ in range(2):
        succeed(project, "import", "errors.csv")
        assert "windows-name" not in succeed(project, "check").stdout
        problems = json.loads(succeed(project, "export", "catalog").stdout)["problems"]
        assert sorted(problem["code"] for problem in problems) == ["CON", "aux.x"]
