"""A team tightens `check` step by step: the `rules` setting, and text that folds what repeats."""

import pytest

from support import ENTRY, SETTINGS, faultbook, make_project, succeed, write
from support.registry import findings

UNTRANSLATED = {f"registry/problems/e{number}.yaml": "status: 400\ntitle: Bad\n" for number in range(12)}


def with_rules(folder, rules, files=UNTRANSLATED):
    return make_project(folder, {"registry/registry.yaml": f"{SETTINGS}rules: {rules}\n", **files})


@pytest.mark.parametrize("level", ["off", "Off", "note", "warning", "error"])
def test_a_rule_takes_the_level_that_the_settings_give(tmp_path, level):
    found = findings(with_rules(tmp_path, f"{{missing-translation: {level}}}"))
    assert [finding["severity"] for finding in found] == ([] if level.lower() == "off" else [level] * 12)


def test_a_raised_rule_stops_the_site_but_not_the_tools_that_mend_it(tmp_path):
    with_rules(tmp_path, "{missing-translation: error}")
    assert faultbook(tmp_path, "build").returncode == 1
    succeed(tmp_path, "translations", "--export", "ja.xlsx", "--locale", "ja")
    succeed(tmp_path, "export", "catalog")


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        ("{duplicate-code: off}", "always an error"),
        ("{missing-translations: off}", "did you mean `missing-translation`"),
        ("{missing-translation: fatal}", "`warning`"),
    ],
)
def test_a_level_that_cannot_be_had_is_refused(tmp_path, rules, told):
    [finding] = findings(with_rules(tmp_path, rules, {}))
    assert (finding["rule"], finding["line"]) == ("invalid-value", 4)
    assert told in finding["message"] + finding["hint"]


def test_an_error_of_a_rule_that_is_off_stays(tmp_path):
    files = {
        "docs/en/index.md": "[a](gone.md)",
        "registry/problems/a.yaml": ENTRY + "causes: '[b](../gone/)'",
    }
    found = findings(with_rules(tmp_path, "{broken-link: off, missing-translation: off}", files))
    assert [(finding["file"], finding["severity"]) for finding in found] == [("docs/en/index.md", "error")]


def test_a_param_named_id_passes_a_strict_check(tmp_path):
    succeed(
        make_project(tmp_path, {"registry/problems/a.yaml": ENTRY + "params: [id]\n"}), "check", "--strict"
    )


def test_text_shows_the_first_few_of_a_rule_and_counts_the_rest(tmp_path):
    text = succeed(make_project(tmp_path, UNTRANSLATED), "check").stdout
    assert text.count("warning[missing-translation]:") == 5
    assert "... and 7 more of warning[missing-translation]\n  help: add --all" in text
    assert "0 errors, 12 warnings" in text
    assert succeed(tmp_path, "check", "--all").stdout.count("warning[missing-translation]:") == 12


def test_import_folds_its_findings_too(project):
    write(project, {"errors.csv": "code,message\n" + "".join(f"E{n},Fault {n}\n" for n in range(440))})
    text = faultbook(project, "import", "errors.csv").stdout
    assert len(text.splitlines()) < 20 and "435 more of warning[no-status]" in text and "--status" in text
    assert faultbook(project, "import", "errors.csv", "--all").stdout.count("[no-status]") == 440
