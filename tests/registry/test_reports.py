import pytest

from support import ENTRY, faultbook, succeed, write

A = "registry/problems/a.yaml"


def test_text_shows_the_line_and_a_hint(project):
    result = faultbook(write(project, {A: ENTRY + "resolutions: x\n"}), "check")
    assert result.returncode == 1
    assert result.stdout == (
        f"{A}:5:1: error[unknown-field]: `resolutions` is not a field of a problem type\n"
        "   5 | resolutions: x\n"
        "     | ^^^^^^^^^^^\n"
        "  help: did you mean `resolution`?\n"
        "\n"
        "1 entry: 1 error, 0 warnings\n"
        "1 entry has no explanation and no steps: see `faultbook coverage`\n"
    )


def test_carets_line_up_under_japanese(project):
    result = faultbook(write(project, {A: "status: 404\ntitle: {ja: 題名, jp: x, en: T}\n"}), "check")
    assert "| title: {ja: 題名, jp: x, en: T}\n     |                   ^^\n" in result.stdout


def test_annotations_are_escaped_and_start_at_the_repository(project):
    write(project, {A: ENTRY + '"50%\\n::stop": x\n'})
    result = faultbook(project, "check", "--format", "github", env={"GITHUB_WORKSPACE": str(project.parent)})
    assert result.stdout.startswith(
        f"::error file=project/{A},line=5,col=1,title=unknown-field::project/{A}:5: `50%25%0A::stop`"
    )


def test_strict_fails_on_warnings(project):
    write(project, {A: "status: 404\ntitle: Only English"})
    assert [faultbook(project, "check", *options).returncode for options in ([], ["--strict"])] == [0, 1]


def test_control_characters_never_reach_the_terminal(project):
    result = faultbook(write(project, {A: ENTRY + '"\\e[2J\\u202e": x\n'}), "check")
    assert "`\ufffd[2J\ufffd`" in result.stdout


def test_a_console_without_japanese_gets_escapes(project):
    result = faultbook(write(project, {A: ENTRY + "原因: x\n"}), "check", env={"PYTHONIOENCODING": "ascii"})
    assert "\\u539f\\u56e0" in result.stdout


def test_a_name_that_looks_like_an_option(project):
    succeed(project, "new", "--status", "404", "--", "-x")
    assert "-x" in succeed(project, "explain", "--", "-x").stdout


def test_another_directory(project):
    assert succeed(project.parent, "-C", "project", "check").stdout == "0 entries: 0 errors, 0 warnings\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check"], "faultbook init"),
        (["-C", "gone", "check"], "gone: No such"),
        (["chek"], "invalid choice"),
        ([], "COMMAND"),
    ],
)
def test_could_not_run(tmp_path, arguments, words):
    result = faultbook(tmp_path, *arguments)
    assert result.returncode == 2
    assert words in result.stderr
