"""A retry policy that nobody stated is worded as a default, wherever it is shown."""

import json

import pytest

from support import ENTRY, SETTINGS, make_project, succeed
from support.importers import run_import
from support.registry import catalog
from support.site import Page, search_data

STATED, DEFAULT = "The same request will fail again.", "Clients do not retry this error automatically."
ROWS = "statuses: {400: {retry: never}, 404: {guidance: Check the id.}}\n"
ENTRIES = {
    "busy": ENTRY + "detail: Please retry.\n",
    "own": ENTRY + "retry: never\n",
    "by-row": ENTRY.replace("409", "400"),
    "bare-row": ENTRY.replace("409", "404"),
    "crash": ENTRY.replace("409", "500"),
    "down": ENTRY.replace("409", "503"),
    "slow": ENTRY.replace("409", "429"),
    "was-busy": "deprecated: {replaced_by: busy}\nstatus: 400\n",
    "was-own": "deprecated: {replaced_by: own}\n",
    "was-stated": "deprecated: {replaced_by: busy}\nretry: never\n",
}
WITH_STATED_POLICY = ["by-row", "own", "was-own", "was-stated"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    files = {f"registry/problems/{slug}.yaml": text for slug, text in ENTRIES.items()} | {
        "registry/registry.yaml": SETTINGS + ROWS,
        "registry/async/failed.yaml": "title: Failed\n",
        "docs/en/types.md": "# Types\n\n{{ faultbook:problems status=404 }}\n",
        "docs/en/statuses.md": "# Statuses\n\n{{ faultbook:statuses }}\n",
    }
    project = make_project(tmp_path_factory.mktemp("policies"), files)
    succeed(project, "build")
    return project


def page(project, path):
    return Page(project / "site" / path / "index.html")


def stated(record):
    return [problem["slug"] for problem in record["problems"] if problem["retry_stated"]]


def test_the_catalog_says_which_policies_are_stated(built):
    record = catalog(built)
    assert stated(record) == WITH_STATED_POLICY
    assert {status: row["retry_stated"] for status, row in record["statuses"].items()} == {
        "400": True,
        "404": False,
    }


def test_a_page_claims_only_a_policy_that_someone_stated(built):
    assert (
        sorted(slug for slug in ENTRIES if STATED in page(built, f"errors/{slug}").text) == WITH_STATED_POLICY
    )
    assert DEFAULT in page(built, "errors/busy").text
    assert "自動では再試行しません" in page(built, "ja/errors/busy").text
    assert "partly run" not in page(built, "errors/crash").text
    for key in ("busy", "crash", "down", "slow", "async/failed"):
        assert 'class="fb-card fb-retry--default-' in page(built, f"errors/{key}").html
        assert "しないでください" not in page(built, f"ja/errors/{key}").text


def test_the_index_the_tables_and_the_search_data_follow(built):
    assert "busyDefault: no automatic retry" in page(built, "errors").text
    choices = {option["value"] for option in page(built, "errors").find("option")}
    assert {"never", "default-never", "default-backoff"} <= choices and "backoff" not in choices
    assert "Default: no automatic retry" in page(built, "types").text
    assert page(built, "statuses").text.count("Do not retry") == 1
    data = search_data(built / "site")
    policies = {entry["key"]: entry.get("retry") for entry in data["entries"]}
    assert (policies["busy"], policies["own"]) == ("default-never", "never")
    assert [data["statuses"][status]["retry"] for status in ("400", "404")] == ["never", "default-never"]


def test_markdown_follows(built, tmp_path):
    succeed(built, "export", "markdown", "--out", tmp_path / "out")
    exported = "".join(path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.md"))
    for text in (exported, (built / "site/llms-full.txt").read_text("utf-8")):
        assert (text.count(STATED), text.count(DEFAULT)) == (4, 3)


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("busy", DEFAULT),
        ("own", STATED),
        ("410", DEFAULT),
        ("400", STATED),
        ('{"type": "urn:unknown", "status": 409}', DEFAULT),
        ('{"type": "https://docs.acme.example/errors/own", "status": 404}', DEFAULT),
        ('{"type": "https://docs.acme.example/errors/busy", "status": 400}', STATED),
    ],
)
def test_explain_follows(built, query, answer):
    for options in ([], ["--catalog", "site/errors/catalog.json"]):
        assert answer in succeed(built, "explain", query, *options).stdout


def test_import_keeps_a_default_a_default_and_a_stated_policy_stated(built, tmp_path):
    source = {"catalog.json": catalog(built)}
    succeed(tmp_path, "init", "new", "--site-url", "https://docs.acme.example/")
    run_import(tmp_path / "new", source)
    assert catalog(tmp_path / "new") == catalog(built)

    succeed(tmp_path, "init", "grouped", "--site-url", "https://docs.acme.example/")
    assert run_import(tmp_path / "grouped", source, "--group", "g").settings["statuses"] == {
        400: {"retry": "never"},
        404: {"guidance": {"en": "Check the id."}},
    }

    files = {
        "registry/registry.yaml": SETTINGS + "statuses: {503: {retry: never}}\n",
        "registry/problems/mine.yaml": ENTRY.replace("409", "400"),
        "registry/problems/own.yaml": ENTRY,
    }
    result = run_import(make_project(tmp_path / "other", files), source)
    assert stated(catalog(tmp_path / "other")) == sorted([*WITH_STATED_POLICY, "down"])
    assert "retry" not in result.entries["down"]
    assert [message.split("`")[1] for _, message in result.found("conflict")] == ["statuses.503.retry"]


def test_an_earlier_release_s_catalog_is_imported_with_the_same_policies(project, tmp_path):
    files = {
        "registry/registry.yaml": SETTINGS + "statuses: {409: {retry: backoff}}\n",
        "registry/problems/by-row.yaml": ENTRY,
        "registry/problems/own.yaml": ENTRY + "retry: never\n",
        "registry/problems/plain.yaml": ENTRY.replace("409", "404"),
    }
    earlier = catalog(make_project(tmp_path / "earlier", files))
    for record in (*earlier["problems"], *earlier["statuses"].values()):
        del record["retry_stated"]
    run_import(project, {"catalog.json": earlier})
    assert catalog(project) == catalog(tmp_path / "earlier")


def test_only_a_source_that_states_a_policy_makes_it_stated(built, project):
    table = "code,status,title,retry\nsaid,409,Said,never\nsilent,409,Please retry,\n"
    openapi = json.loads(succeed(built, "export", "openapi").stdout)
    run_import(project, {"errors.csv": table, "openapi.json": openapi})
    succeed(project, "new", "started", "--status", "409")
    assert stated(catalog(project)) == ["said"]
