import json

import pytest

from faultbook.registry.check import load_sound_project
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
def test_a_new_entry_lacks_only_its_translation(project, arguments, key, title):
    succeed(project, "new", *arguments)
    checked = load_sound_project(project)
    assert [each.message for each in checked.findings] == ["`title` has no text in `ja`"]
    assert checked.registry.entries[key].title == {"en": title}


@pytest.mark.parametrize(
    ("locales", "missing"),
    [
        ("en", set()),
        ("ja,en", set()),
        ("en,en-GB", set()),
        ("en,ja", {("gone.yaml", "ja")}),
        ("ja,fr", {("gone.yaml", "fr"), ("index.md", "fr")}),
        ("de,pt-BR,en", {("gone.yaml", "pt-BR"), ("index.md", "pt-BR")}),
    ],
)
def test_english_does_not_pass_for_a_translation(tmp_path, locales, missing):
    succeed(tmp_path, "init", "--locales", locales)
    succeed(tmp_path, "new", "gone", "--status", "410")
    findings = json.loads(succeed(tmp_path, "translations", "--format", "json").stdout)
    assert {
        (each["file"].rpartition("/")[2], each["message"].split("`")[-2])
        for each in findings
        if each["rule"] == "missing-translation"
    } == missing
    succeed(tmp_path, "build")
    assert "Gone" in (tmp_path / "site/errors/gone/index.html").read_text("utf-8")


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
