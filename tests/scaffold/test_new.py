import pytest

from faultbook.registry.check import sound_project
from support import ENTRY, faultbook, snapshot, succeed, write


@pytest.mark.parametrize(
    ("arguments", "key", "title"),
    [
        (["out-of-credit", "--status", "403"], "out-of-credit", "Out of credit"),
        (["404", "--status", "404"], "404", "Not Found"),
        (["no", "--status", "400"], "no", "No"),
        (["quota.hardLimit", "--status", "429"], "quota.hardLimit", "Quota hard limit"),
        (["JOB_FAILED", "--async"], "async/JOB_FAILED", "Job failed"),
        (["00123", "--async"], "async/00123", "00123"),
    ],
)
def test_a_new_entry_has_no_finding(project, arguments, key, title):
    succeed(project, "new", *arguments)
    checked = sound_project(project)
    assert checked.findings == ()
    assert checked.registry.entries[key].title == {"en": title, "ja": title}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["conflict", "--status", "409"], "registry/problems/Conflict.yml already exists"),
        (["../up", "--status", "409"], "cannot be a slug"),
        (["a.yaml", "--status", "409"], "extension"),
        (["catalog", "--status", "409"], "catalog"),
        (["a", "--status", "200"], "400 to 599"),
        (["a", "--status", "0"], "400 to 599"),
        (["a"], "--status"),
        (["a", "--status", "400", "--async"], "not allowed"),
    ],
)
def test_a_refused_entry_changes_nothing(project, arguments, cause):
    before = snapshot(write(project, {"registry/problems/Conflict.yml": ENTRY}))
    result = faultbook(project, "new", *arguments)
    assert (result.returncode, snapshot(project)) == (2, before)
    assert cause in result.stderr


def test_without_locales_the_settings_are_blamed(project):
    write(project, {"registry/registry.yaml": "name: A\n"})
    result = faultbook(project, "new", "a", "--status", "400")
    assert result.returncode == 1
    assert "`locales`" in result.stderr
