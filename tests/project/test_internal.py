"""An internal entry, and any entry's note, is in no output unless `--internal` is given."""

import gzip
import json
import zipfile

import httpx
import pytest

from faultbook import exports
from faultbook.cli import VERBS
from support import BIN, ENTRY, SETTINGS, faultbook, free_port, make_project, server, snapshot, succeed, write
from support.gates import commit, findings_of, git, rules
from support.registry import findings

# Each name and text of what is private holds this word, so one search finds any of them.
MARK = "zqsecret"
HIDDEN = f"status: 418\ntitle: {MARK} title\n"
API = {
    "openapi": "3.1.0",
    "info": {"title": "API", "version": "1"},
    "paths": {"/open": {"get": {"x-problem-types": ["conflict", f"{MARK}-draft"], "responses": {}}}},
}
PRIVATE_API = {
    **API,
    "tags": [{"name": "ops", "x-internal": True}],
    "paths": {f"/{MARK}": {"get": {"tags": ["ops"], "x-problem-types": ["conflict"]}}},
}
FILES = {
    "registry/registry.yaml": SETTINGS
    + f"""\
openapi: [../api.json, ../private.json]
members: {{{MARK}_member: {{description: {{en: {MARK}, ja: {MARK}}}}}}}
groups: {{{MARK}-group: {{title: {{en: {MARK}, ja: {MARK}}}}}}}
tags: {{{MARK}-tag: {{en: {MARK}}}}}
statuses: {{418: {{retry: never, guidance: {{en: {MARK}, ja: {MARK}}}}}}}
""",
    "registry/problems/conflict.yaml": ENTRY + f"added: 1.0\nrelated: [{MARK}-draft]\nx-owner: {MARK} note\n",
    f"registry/problems/{MARK}-draft.yaml": HIDDEN
    + f"internal: true\nadded: 2-{MARK}\ncode: {MARK}1\nmembers: [{MARK}_member]\ntags: [{MARK}-tag]\n",
    f"registry/problems/{MARK}-group/a.yaml": HIDDEN + "x-internal: true\n",
    f"registry/async/{MARK}_job.yaml": f"title: {MARK}\nx-internal: yes\n",
    "docs/en/index.md": "# Home\n\n"
    + "\n\n".join(f"{{{{ faultbook:{name} }}}}" for name in ("problems", "statuses", "members", "changelog")),
    "api.json": json.dumps(API),
    "private.json": json.dumps(PRIVATE_API),
    "sent.jsonl": json.dumps({"type": "https://docs.acme.example/errors/zqsecre-draft", "status": 418}),
    "own/all.txt.jinja": "{{ catalog }}",
}
EXPORT_OPTIONS = {
    "typescript": "--out OUT/errors.ts",
    "template": "own --out OUT/own",
    "go": "--package errors --out OUT/go",
    "java": "--package acme.errors --out OUT/java",
    "catalog": "",
    "openapi": "",
}
COMMANDS = [
    *(f"export {kind} {EXPORT_OPTIONS.get(kind, f'--out OUT/{kind}')}" for kind in exports.kinds()),
    "export openapi --for api.json",
    "export openapi --for private.json",
    "export catalog --group zqsecre-group",
    "build --out OUT/site",
    "build --out OUT/zensical --engine zensical",
    "check --all",
    *(f"coverage sent.jsonl --format {name}" for name in ("text", "json", "markdown")),
    *(f"explain {query}" for query in ("conflict", "418", "zqsecre-draft", "title", "sent.jsonl")),
    "diff empty",
    "diff empty --format markdown",
    "diff empty HEAD --format markdown",
    "translations --all",
    "translations zqsecre-draft",
    "translations --export OUT/en.xlsx --locale en",
    "translations --export OUT/ja.xlf --locale ja",
    "verify sent.jsonl",
]


@pytest.fixture
def marked(tmp_path):
    project = commit(make_project(tmp_path / "api"))
    git(project, "tag", "empty")
    (tmp_path / "out").mkdir()
    return commit(write(project, FILES))


def everything_in(folder):
    """Return the names and the contents of the files below a folder, unpacked, as one text."""
    parts = []
    for name, content in snapshot(folder).items():
        if name.endswith(".xlsx"):
            with zipfile.ZipFile(folder / name) as book:
                content = b"".join(map(book.read, book.namelist()))
        parts += [
            name,
            (gzip.decompress(content) if name.endswith(".gz") else content).decode(errors="replace"),
        ]
    return "\n".join(parts).lower()


def output_of(project, command):
    result = faultbook(project, *command.replace("OUT", "../out").split())
    return result.returncode, (result.stdout + result.stderr).lower()


def test_no_output_of_any_command_has_the_marker(marked):
    # These three only write the registry or a new project. `serve` and `probe` are in the next test.
    assert {command.split()[0] for command in COMMANDS} == VERBS.keys() - {
        "init",
        "new",
        "import",
        "serve",
        "probe",
    }
    for command in COMMANDS:
        code, printed = output_of(marked, command)
        assert MARK not in printed, command
        assert code == 0 or command.split()[0] in ("explain", "verify") or "zqsecre" in command, printed
    written = everything_in(marked.parent / "out")
    assert MARK not in written and "conflict" in written


def test_the_resolver_does_not_know_an_internal_entry(marked):
    port = free_port()
    with server([BIN / "faultbook", "serve", "--port", port], port, cwd=marked) as url:
        code, printed = output_of(marked, f"probe {url}")
        assert code == 0 and MARK not in printed
        for accept in ("text/html", "application/json"):
            answer = httpx.get(f"{url}/errors/zqsecre-draft", headers={"accept": accept}, trust_env=False)
            assert answer.status_code == 404 and MARK not in answer.text


def test_probe_notices_a_deployed_internal_site(marked):
    port = free_port()
    with server([BIN / "faultbook", "serve", "--internal", "--port", port], port, cwd=marked) as url:
        code, printed = output_of(marked, f"probe {url}")
    assert code == 1 and "error[internal-site]" in printed


@pytest.mark.parametrize(
    "command",
    [
        "export catalog",
        "explain conflict",
        "check",
        "diff empty",
        "coverage --format json",
        "verify sent.jsonl",
    ],
)
def test_the_option_includes_them(marked, command):
    assert MARK in output_of(marked, f"{command} --internal")[1]


def test_an_internal_catalog_is_read_as_a_public_one_and_has_no_note(marked):
    succeed(marked, "export", "catalog", "--internal", "--out", "all.json")
    assert f"{MARK} note" not in (marked / "all.json").read_text("utf-8")
    assert MARK not in output_of(marked, "explain 418 --catalog all.json")[1]
    assert MARK in output_of(marked, "explain 418 --catalog all.json --internal")[1]
    assert succeed(marked, "diff", "all.json").stdout.startswith("0 changes")


def test_the_internal_site_never_takes_the_public_sites_folder(marked):
    succeed(marked, "build", "--internal")
    assert not (marked / "site").exists()
    page = (marked / "site-internal/errors/conflict/index.html").read_text("utf-8")
    assert (
        f"{MARK} note" in page
        and f"{MARK}-draft" in page
        and f"GET /{MARK}" in everything_in(marked / "site-internal").replace("get /", "GET /")
    )
    succeed(marked, "build", "--out", "public")
    for folder in ("site", "site/staff", "public", "public/staff"):
        result = faultbook(marked, "build", "--internal", "--out", folder)
        assert result.returncode == 2 and "is for the public site" in result.stderr
    assert MARK not in everything_in(marked / "public")


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("registry/problems/a.yaml", ENTRY + "description: {en: '[x](../draft/)', ja: x}"),
        (
            "registry/problems/a.yaml",
            ENTRY + "causes: {en: '<https://docs.acme.example/errors/draft>', ja: x}",
        ),
        ("registry/problems/a.yaml", ENTRY + "deprecated: {replaced_by: draft}"),
        ("registry/problems/a.yaml", "deprecated: {replaced_by: draft}"),
        ("docs/en/index.md", "{{ faultbook:link draft }}"),
        ("docs/en/index.md", "{{ faultbook:example draft }}"),
        ("docs/en/index.md", "{{ faultbook:problems 418 }}"),
        ("docs/en/index.md", "[x](errors/draft/)"),
    ],
)
def test_a_public_reference_to_an_internal_entry_is_an_error(project, file, text):
    write(project, {"registry/problems/draft.yaml": HIDDEN + "internal: true", file: text})
    errors = [finding for finding in findings(project) if finding["severity"] == "error"]
    assert [(finding["file"], finding["rule"]) for finding in errors] == [(file, "internal-target")]


def test_an_internal_entry_may_link_to_another(project):
    linking = ENTRY + "internal: true\ndescription: {en: '[x](../a/) [y](../gone/)', ja: x}"
    write(project, {"registry/problems/a.yaml": linking})
    assert [finding["rule"] for finding in findings(project, "--internal")] == ["broken-link"]


@pytest.mark.parametrize(
    "text",
    [
        *("x-internal: ask us", "params: {name: {x-internal: true}}", "x-Internal: true", "x-interal: yes"),
        *("x-private: true", "x-visibility: internal", "internal:"),
    ],
)
def test_a_mark_that_hides_nothing_is_reported(project, text):
    write(project, {"registry/problems/a.yaml": ENTRY + text})
    assert [finding["rule"] for finding in findings(project)] == ["internal-mark"]


def test_notes_that_only_mention_such_words_are_fine(project):
    text = "x-internal-owner: billing\nx-note: It is an internal job.\nx-draft: false\ninternal: false"
    assert findings(write(project, {"registry/problems/a.yaml": ENTRY + text})) == []


def test_an_internal_site_among_the_guides_stops_the_build(marked):
    succeed(marked, "build", "--internal")
    (marked / "site-internal").rename(marked / "docs/staff")
    result = faultbook(marked, "build")
    assert result.returncode == 1 and "is a site of `build --internal`" in result.stderr


def test_drift_includes_an_error_that_its_source_has_made_internal(project):
    table = "code,status,title,internal\nE1,400,Bad,no\n"
    succeed(write(project, {"errors.csv": table}), "import", "errors.csv", "--save")
    code, found = findings_of(
        write(project, {"errors.csv": table.replace(",no", ",yes")}), "import", "--check"
    )
    assert (code, rules(found)) == (1, ["internal-in-source"])


def test_making_a_published_entry_internal_is_a_break(project):
    commit(write(project, {"registry/problems/a.yaml": ENTRY}))
    write(project, {"registry/problems/a.yaml": ENTRY + "internal: true", "registry/problems/b.yaml": ENTRY})
    code, found = findings_of(project, "diff", "HEAD")
    assert (code, rules(found)) == (1, ["made-internal", "type-added"])
    succeed(project, "diff", "HEAD", "--internal")


def test_import_keeps_internal_what_a_table_or_an_openapi_document_marks(project):
    def returning(*names):
        examples = {name: {"value": {"type": f"urn:{name}", "title": name}} for name in names}
        return {"responses": {"400": {"content": {"application/problem+json": {"examples": examples}}}}}

    paths = {"/a": {"get": returning("open")}, "/b": {"get": returning("open", "ops"), "x-internal": True}}
    table = "code,status,title,Visibility,Added\nE1,400,A,public,1.10\nE2,400,B,社内,\nE3,400,C,,\n"
    table += "E4,400,D,Internal,\nE5,400,E,ask us,\n"
    write(project, {"api.json": json.dumps({**API, "paths": paths}), "errors.csv": table})
    assert "`ask us` does not say whether it is internal" in succeed(project, "import", "errors.csv").stdout
    succeed(project, "import", "api.json")
    problems = json.loads(succeed(project, "export", "catalog", "--internal").stdout)["problems"]
    assert {problem["title"]["en"]: (problem["internal"], problem["added"]) for problem in problems} == {
        "A": (False, "1.10"),
        "B": (True, None),
        "C": (False, None),
        "D": (True, None),
        "open": (False, None),
        "ops": (True, None),
    }


@pytest.mark.parametrize(("column", "cell"), [("Visibility", "no"), ("visibility", "yes"), ("公開範囲", "×")])
def test_import_does_not_guess_what_a_visibility_of_yes_or_no_means(project, column, cell):
    before = snapshot(write(project, {"errors.csv": f"code,status,title,{column}\nE1,400,A,{cell}\n"}))
    result = faultbook(project, "import", "errors.csv")
    assert (result.returncode, snapshot(project)) == (2, before)
    assert f"`{cell}` under `{column}` may mean public or internal" in result.stderr
