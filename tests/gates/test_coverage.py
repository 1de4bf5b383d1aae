"""`faultbook coverage`, and the names of unregistered errors that it shares with `verify`."""

import json

import pytest

from faultbook.common.prose import to_html
from faultbook.common.report import cells
from faultbook.gates.verify.safe_names import SafeNames
from faultbook.registry.loader.project import load_project
from support import SETTINGS, faultbook, make_project, succeed, write

BASE = "https://docs.acme.example/errors/"
TITLE = "title: {en: Title, ja: 題}\n"
TEXTS = "causes: {en: [Why], ja: [原因]}\nresolution: {en: [How], ja: [対処]}\n"
ENTRIES = {
    "problems/done": f"status: 409\ncode: 409-00001\nretry: never\n{TITLE}{TEXTS}",
    "problems/by-status": f"status: 503\n{TITLE}{TEXTS}",
    "async/crashed": TITLE + TEXTS,
    "problems/old-name": "deprecated: {replaced_by: done}\n",
    "problems/retired": f"status: 410\n{TITLE}deprecated: true\n",
    "problems/billing/blank": "status: 400\ntitle: No … here\n",
    "problems/mail/bare": "status: 400\ntitle:\n  en: mail/bare  # the source has no title\n  ja: 題\n"
    + TEXTS,
    "problems/hush-hush": "status: 400\ncode: HUSH\ninternal: true\ntitle: Hush\n",
}
FILES = {f"registry/{name}.yaml": text for name, text in ENTRIES.items()}
FILES["registry/registry.yaml"] = SETTINGS + "statuses:\n  503: {retry: backoff}\n"


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path, FILES)


def report(project, *arguments):
    return json.loads(succeed(project, "coverage", "--format", "json", *arguments).stdout)


def record(project, *bodies):
    write(project, {"log.jsonl": "".join(json.dumps(body) + "\n" for body in bodies)})
    return "log.jsonl"


def sent(slug):
    return {"type": BASE + slug, "title": "Title", "status": 400}


def test_what_each_entry_lacks(project):
    found = report(project)
    assert [(entry["key"], entry["seen"], entry["lacks"]) for entry in found["entries"]] == [
        ("mail/bare", 0, ["retry", "title"]),
        ("billing/blank", 0, ["explanation", "steps", "retry", "title", "translation"]),
        ("by-status", 0, []),
        ("done", 0, []),
        ("async/crashed", 0, []),
    ]
    assert found["entries"][1]["translations"] == [{"locale": "ja", "field": "title", "state": "missing"}]
    assert [(row["group"], row["percent"]) for row in found["groups"]] == [
        (None, 100),
        ("billing", 0),
        ("mail", 0),
    ]
    assert "entries 13/14" in succeed(project, "translations").stdout
    assert [(row["texts"], row["missing"]) for row in found["locales"]] == [(14, 0), (14, 1)]
    assert report(project, "--group", "mail")["percent"] == 75
    assert "hush-hush" in [entry["key"] for entry in report(project, "--internal")["entries"]]


@pytest.mark.parametrize(("least", "code"), [("60", 0), ("60.1", 1), ("101", 2), ("nan", 2)])
def test_the_gate_compares_the_share_of_entries(project, least, code):
    log = record(project, sent("billing/blank"))
    assert faultbook(project, "coverage", log, "--fail-under", least).returncode == code


def test_a_stale_translation_is_the_next_job(project):
    write(project, {f"registry/problems/{name}.yaml": None for name in ("billing/blank", "mail/bare")})
    succeed(project, "translations", "--accept")
    assert report(project)["next"] == "faultbook build"
    write(project, {"registry/async/crashed.yaml": TITLE + TEXTS.replace("Why", "Because")})
    found = report(project)
    assert found["entries"][0]["translations"] == [{"locale": "ja", "field": "causes", "state": "stale"}]
    assert "1 text for `ja`" in succeed(project, *found["next"].split()[1:]).stdout


def test_recordings_rank_the_entries_and_show_what_is_not_registered(project):
    log = record(
        project,
        *[sent("billing/blank")] * 4,
        sent("done"),
        sent("old-name"),
        {"status": 409, "body": {"code": "409-00001"}},
        {"status": "failed", "error": {"code": "crashed"}},
        sent("retired"),
        *[sent("no-such-thing")] * 3,
        *[{"status": 409, "body": {"code": "409-00002"}}] * 2,
        sent("hush-hush"),
        sent("s3cr3tT0k3n"),
        {"status": "succeeded"},
        {"hello": 1},
    )
    found = report(project, log)
    ranks = [(entry["key"], entry["seen"]) for entry in found["entries"][:4]]
    assert ranks == [("billing/blank", 4), ("done", 3), ("retired", 1), ("async/crashed", 1)]
    assert found["responses"] == {"errors": 16, "finished": 4, "percent": 25, "not_understood": 1}
    names = [(row["name"], row["seen"]) for row in found["unregistered"]]
    assert names == [(BASE + "no-such-thing", 3), ("409-00002", 2), (None, 2)]
    for command in (["coverage"], ["coverage", "--format", "markdown"], ["verify"]):
        output = faultbook(project, *command, log).stdout
        assert "no-such-thing" in output and "409-00002" in output
        assert "hush" not in output.lower() and "s3cr3t" not in output


def test_which_names_are_safe_to_print(project):
    names = SafeNames(load_project(project).registry)
    safe = ["gone", "QUOTA_EXCEEDED", "InvalidURLScheme", "E1042", "500-12345", "urn:acme:oauth2-failed"]
    safe += ["/errors/not-found", "https://other.example:8080/probs#out-of-credit", BASE + "billing/late/"]
    unsafe = ["a1b2c3d4", "4111111111111111", "4111-1111-1111-1111", "john.smith", "a@b", "x" * 30, "a b"]
    unsafe += [
        "QxZkPwRt",
        "\x1b[2J",
        "`a`",
        "https://me:pw@a.example/gone",
        BASE + "gone?key=value",
        "a-" * 200,
    ]
    assert [name for name in safe + unsafe if names.shown(name)] == safe


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_the_text_fits_a_screen(tmp_path, encoding):
    groups = [f"a-group-with-a-long-name-{number}" for number in range(30)]
    files = {
        f"registry/problems/{group}/x.yaml": f"status: 400\ntitle: {'長い題' * 30}\n" for group in groups
    }
    files["registry/problems/y.yaml"] = f"status: 400\ntitle: {'長い題' * 30}\n"
    files["registry/registry.yaml"] = SETTINGS.replace("[en, ja]", "[ja, en, fr, de, pt-BR]")
    project = make_project(tmp_path, files)
    log = record(project, sent("y"), *(sent(f"{'unknown-' * 9}{number}") for number in range(9)), {"a": 1})
    for options in ([], [log, "--fail-under", "0"], [log, "--internal", "--group", groups[0]]):
        output = succeed(project, "coverage", *options, env={"PYTHONIOENCODING": encoding}).stdout
        lines = output.splitlines()
        assert len(lines) <= 24 and "\\u" not in output
        assert encoding != "utf-8" or max(map(cells, lines)) <= 80
        command = output.rpartition("  faultbook ")[2].replace("\\\n", "").split()
        assert command[:3] == ["translations", "--export", "ja.xlsx"]
    succeed(project, *command)


def test_markdown_keeps_a_title_as_text(project):
    write(project, {"registry/problems/odd.yaml": 'status: 400\ntitle: "a | <b> [c](d) *e* `f`"\n'})
    markdown = succeed(project, "coverage", "--format", "markdown").stdout
    assert "<td>a | &lt;b&gt; [c](d) *e* `f`</td>" in to_html(markdown)


def test_an_empty_registry_does_not_pass_for_a_finished_one(tmp_path):
    assert faultbook(make_project(tmp_path), "coverage", "--fail-under", "80").returncode == 2
