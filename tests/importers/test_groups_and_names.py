"""Importing into a registry that has groups, codes and earlier names changes nothing that clients rely on."""

import json

import pytest

from support import ENTRY, SETTINGS, faultbook, make_project, snapshot, succeed, write
from support.importers import entries, run_import
from support.registry import catalog, findings

BASE = "https://docs.acme.example/errors/"
QUOTA = {
    "registry/registry.yaml": SETTINGS + "members: {limit: {schema: {type: integer}}}\n",
    "registry/problems/quota.yaml": """\
        status: 429
        title: Quota
        description: Used up.
        members: {limit: required}
        headers: [Retry-After]
        tags: [money]
        """,
    "registry/problems/old.yaml": "deprecated: {replaced_by: quota}\n",
}


def recording(*bodies):
    return {"a.jsonl": "".join(json.dumps(body) + "\n" for body in bodies)}


def openapi(example, **more):
    response = {"description": "", "content": {"application/problem+json": {"example": example}}, **more}
    paths = {"/a": {"get": {"responses": {str(example["status"]): response}}}}
    return {"openapi.json": {"openapi": "3.1.0", "paths": paths}}


def problem(name, **more):
    return {"type": BASE + name, "title": "A title", "status": 400, **more}


def files_of(project):
    return snapshot(project / "registry/problems")


@pytest.mark.parametrize(
    ("source", "fields"),
    [
        (recording(problem("old", title="Quota", status=429, limit=1, shard="a")), {"members"}),
        (openapi(problem("old", title="Quota", status=429), headers={"X-Limit": {}}), {"headers"}),
        (
            {"a.csv": "name,title_ja,description_ja,tags\nold,上限,使い切りました。,more\n"},
            {"title.ja", "description.ja", "tags"},
        ),
        ({"a.csv": "name,title,description,tags\nold,Quota,Used up.,money\n"}, set()),
    ],
)
def test_an_earlier_name_keeps_what_it_inherits(tmp_path, source, fields):
    project = make_project(tmp_path, QUOTA)
    before = files_of(project)
    result = run_import(project, source, *(["--map=slug=name"] if "a.csv" in source else []))
    assert files_of(project) == before
    assert {message.split("`")[1] for _, message in result.found("conflict")} == fields


def test_an_earlier_name_s_own_field_is_completed(tmp_path):
    old = {"registry/problems/old.yaml": "deprecated: {replaced_by: quota}\nmembers: [limit]\n"}
    source = recording(problem("old", title="Quota", status=429, shard="a"))
    assert run_import(make_project(tmp_path, QUOTA | old), source, "--update").entries["old"]["members"] == [
        "limit",
        "shard",
    ]


def test_a_catalog_changes_no_status_s_policy(tmp_path):
    settings = SETTINGS + "statuses: {409: {retry: backoff}}\n"
    files = {"registry/registry.yaml": settings, "registry/problems/busy.yaml": "status: 409\ntitle: Busy\n"}
    theirs = catalog(make_project(tmp_path / "theirs", files))
    project = make_project(tmp_path / "mine", {"registry/problems/gone.yaml": "status: 404\ntitle: Gone\n"})
    write(project, {"old.json": json.dumps(catalog(project))})
    result = run_import(project, {"a.json": theirs})
    assert [message.split("`")[1] for _, message in result.found("conflict")] == ["statuses.409.retry"]
    assert result.entries["busy"]["retry"] == "backoff"
    assert "status-retry-changed" not in succeed(project, "diff", "old.json").stdout


def test_an_integer_code_is_kept_and_sent_as_one(project):
    assert run_import(project, openapi(problem("b", code=1002))).findings == []
    succeed(project, "new", "c", "--status", "400", "--code", "1003")
    assert [each["examples"][0]["code"] for each in catalog(project)["problems"]] == [1002, 1003]


@pytest.mark.parametrize("members", ["", "members: {code: {}}\n"])
@pytest.mark.parametrize("kind", ["openapi", "recording", "catalog"])
def test_codes_that_are_sent_as_text_stay_text(tmp_path, kind, members):
    coded = "status: 400\ntitle: A\ncode: '{}'\n".format
    theirs = {
        "registry/registry.yaml": SETTINGS + "members: {code: {schema: {type: integer}, example: 1}}\n",
        "registry/problems/b.yaml": coded(1002),
    }
    source = {
        "openapi": lambda: openapi(problem("b", code=1002)),
        "recording": lambda: recording(problem("b", code=1002)),
        "catalog": lambda: {"a.json": catalog(make_project(tmp_path / "theirs", theirs))},
    }[kind]()
    files = {"registry/registry.yaml": SETTINGS + members, "registry/problems/a.yaml": coded(1001)}
    project = make_project(tmp_path / "mine", files)
    result = run_import(project, source)
    conflicts = [message.split("`")[1] for _, message in result.found("conflict")]
    # A value alone gives no schema to a member that the registry defines.
    assert conflicts == ([] if members and kind != "catalog" else ["members.code.schema"])
    assert catalog(project)["problems"][0]["examples"][0]["code"] == "1001"
    # A recording's values are never copied.
    assert result.entries["b"].get("code") == (None if kind == "recording" else "1002")


def test_links_follow_the_entries_that_move_into_a_group(tmp_path):
    files = {
        "registry/registry.yaml": SETTINGS + "statuses: {400: {guidance: 'See [A](../a/).'}}\n",
        "registry/problems/a.yaml": """\
            status: 400
            title: A
            description: "[Home](../../), [B](../pay/b/#retry), [C](../c/), [here](#a), `[x](../a/)`,
              [x](urn:a)"
            causes: ["[All](../)", "[Data][1]\\n\\n[1]: ../c.json"]
            params: {id: {description: "[B](<../pay/b>)"}}
            """,
        "registry/problems/c.yaml": ENTRY,
        "registry/problems/pay/b.yaml": """\
            status: 400
            title: "[A](../../a/)"
            deprecated: {note: "[A](../../a/), [ours](../)"}
            """,
    }
    source = {"a.json": catalog(make_project(tmp_path / "theirs", files))}
    project = make_project(tmp_path / "mine", {})
    result = run_import(project, source, "--group", "shop")
    a, b = entries(project, "registry/problems/shop")["a"], entries(project, "registry/problems/pay")["b"]
    assert a["description"]["en"] == (
        "[Home](../../../), [B](../../pay/b/#retry), [C](../c/), [here](#a), `[x](../a/)`, [x](urn:a)"
    )
    assert a["causes"]["en"] == ["[All](../../)", "[Data][1]\n\n[1]: ../c.json"]
    assert a["params"]["id"]["description"]["en"] == "[B](<../../pay/b>)"
    assert b["deprecated"]["note"]["en"] == "[A](../../shop/a/), [ours](../)"
    assert b["title"]["en"] == "[A](../../a/)"
    assert result.settings["statuses"][400]["guidance"]["en"] == "See [A](../shop/a/)."
    left = [each["rule"] for each in findings(project) if each["rule"] != "missing-translation"]
    assert left == [each["rule"] for each in result.findings] == ["member-name"]  # of the param `id`
    assert run_import(project, source, "--group", "shop").counts == {"unchanged": 3}


@pytest.mark.parametrize("options", [(), ("--group", "pay")])
def test_a_code_is_matched_in_a_group_and_among_the_common_entries(tmp_path, options):
    files = {
        "registry/problems/quota.yaml": "status: 429\ncode: E1\ntitle: Quota\n",
        "registry/problems/pay/late.yaml": "status: 409\ncode: E2\ntitle: The key … has expired\n",
        "registry/async/export_failed.yaml": "title: Export\n",
        "registry/async/pay/payout_failed.yaml": "title: Payout\n",
    }
    project = make_project(tmp_path, files)
    failures = ({"status": "failed", "error": {"code": code}} for code in ("export_failed", "payout_failed"))
    sources = recording(*failures) | {
        "en.json": {"E1": "Quota", "E2": "The key {} has expired"},
        "ja.json": {"E1": "上限です", "E2": "キー {} は期限切れです"},
    }
    result = run_import(project, sources, "--status=400", *options)
    assert result.counts == {"updated": 2, "unchanged": 2, "merged": 2}
    assert [each["title"]["ja"] for each in catalog(project)["problems"]] == [
        "キー … は期限切れです",
        "上限です",
    ]
    assert run_import(project, sources, "--status=400", *options).counts == {"unchanged": 4, "merged": 2}


def test_a_code_of_two_groups_is_not_guessed(tmp_path):
    entry = "status: 400\ncode: E1\ntitle: Same\n"
    project = make_project(
        tmp_path, {f"registry/problems/{group}/a.yaml": entry for group in ("pay", "ship")}
    )
    result = run_import(project, {"ja.json": {"E1": "あります"}}, "--status=400")
    assert (result.counts, len(result.found("left-out"))) == ({"new": 1}, 1)


def test_a_type_under_a_group_s_uri_joins_that_group(tmp_path):
    project = make_project(
        tmp_path, {"registry/problems/pay/a.yaml": ENTRY, "registry/problems/b.yaml": ENTRY}
    )
    slugs = {
        "pay/late": "pay/late",
        "Ship/lost": "Ship/lost",
        "ship/slow": "slow",
        "b/c": "c",
        "async/d": "d",
        "pay/e/f": "f",
        "con/g": "g",
    }
    run_import(project, recording(*map(problem, slugs)))
    found = {each["type"].removeprefix(BASE): each["slug"] for each in catalog(project)["problems"]}
    assert found == slugs | {"pay/a": "pay/a", "b": "b"}


def test_a_moved_entry_of_a_catalog_keeps_its_name(tmp_path):
    moved = {
        f"registry/problems/{new}.yaml": f"{ENTRY}\ntype: {BASE}{old}\n"
        for new, old in ("ab", ("c", "pay/d"))
    }
    theirs = catalog(make_project(tmp_path / "theirs", moved))
    project = make_project(tmp_path / "mine", {})
    run_import(project, {"a.json": theirs})
    assert catalog(project) == theirs


@pytest.mark.parametrize("dash", ["-", "—", "ー", "－", "--"])
def test_a_cell_with_only_a_dash_is_empty(project, dash):
    table = "code,status,title,type,cause,description,tags\nA,400,Title,-,-,-,-\n-,400,T,,,,\n"
    result = run_import(project, {"a.csv": table.replace("-", dash)})
    assert result.entries == {"A": {"status": 400, "code": "A", "title": {"en": "Title"}}}
    assert result.found("skipped") == [(3, "the record has no code")]


def catalog_of(folder, files, settings=""):
    """Of another API, whose URIs are not ours."""
    settings = SETTINGS.replace("/errors/", f"/{folder.name}/") + settings
    return {
        f"{folder.name}.json": catalog(make_project(folder, files | {"registry/registry.yaml": settings}))
    }


@pytest.mark.parametrize(
    "reference", ["deprecated: {replaced_by: expired}\n", ENTRY + "related: [expired]\n"]
)
@pytest.mark.parametrize("command", [("import", "a.csv"), ("new", "expired", "--status", "401")])
def test_a_new_entry_takes_over_no_reference(tmp_path, reference, command):
    files = {
        "registry/problems/pay/expired.yaml": ENTRY,
        "registry/problems/pay/old.yaml": reference,
        "a.csv": "code,status,title\nexpired,401,Session expired\n",
    }
    project = make_project(tmp_path, files)
    before = files_of(project)
    result = faultbook(project, *command)
    assert result.returncode != 0
    assert "`pay/expired` in registry/problems/pay/old.yaml would mean a new entry" in result.stderr
    assert files_of(project) == before

    write(project, {"registry/problems/pay/old.yaml": reference.replace("expired", "pay/expired")})
    succeed(project, *command)


def test_an_entry_gains_a_param_only_with_its_message(tmp_path):
    mine = {
        "registry/problems/a.yaml": "status: 429\ncode: A\ntitle: A\n",
        "registry/problems/b.yaml": "status: 429\ncode: B\ntitle: B\ndetail: Write \\{max}.\n",
        "registry/async/job.yaml": "title: Job\nnext_action: Try again.\n",
    }
    theirs = {"registry/async/job.yaml": "title: Job\nnext_action: Call {who}.\nparams: [who]\n"}
    sources = {
        "a.csv": "code,title,detail\nA,A,At most {max}.\nB,B,At most {max}.\n",
        "a.json": catalog(make_project(tmp_path / "theirs", theirs)),
    }
    project = make_project(tmp_path / "mine", mine)
    before = files_of(project)
    run_import(project, {"a.csv": sources["a.csv"]}, "--strict", "--only", "A", code=1)
    assert files_of(project) == before

    result = run_import(project, sources)
    assert [each["file"] for each in result.findings if each["rule"] == "param-added"] == [*mine][:1]
    after = catalog(project)
    assert [list(each["params"]) for each in after["problems"] + after["async_errors"]] == [["max"], [], []]
    assert any("`params` stays" in message for _, message in result.found("conflict"))


def test_another_api_s_settings_leave_our_entries_alone(tmp_path):
    theirs = catalog_of(
        tmp_path / "theirs",
        {"registry/problems/b.yaml": "status: 409\ntitle: B\nmembers: [hint, spare]\n"},
        "members: {hint: {schema: {type: integer}}, spare: {schema: {type: integer}}}\n"
        "statuses: {409: {guidance: Call Other Inc.}, 410: {guidance: Move on.}}\n",
    )
    files = {
        "registry/registry.yaml": SETTINGS + "members: {hint: {description: Any.}, spare: {}}\n",
        "registry/problems/a.yaml": "status: 409\ntitle: A\nmembers: [hint]\n",
    }
    project = make_project(tmp_path / "mine", files)
    result = run_import(project, theirs, "--group", "other")
    after = catalog(project)
    assert [each["schema"] for each in after["members"].values()] == [{}, {"type": "integer"}]
    assert [each["guidance"] for each in after["statuses"].values()] == [{}, {"en": "Move on."}]
    conflicts = {message.split("`")[1] for _, message in result.found("conflict")}
    assert conflicts == {"base_uri", "members.hint.schema", "statuses.409.guidance.en"}


def test_an_entry_stays_deprecated_without_its_successor(tmp_path):
    files = {
        "registry/problems/a.yaml": ENTRY + "deprecated: {replaced_by: b}\nrelated: [c]\n",
        "registry/problems/b.yaml": ENTRY,
        "registry/problems/c.yaml": ENTRY,
    }
    result = run_import(
        make_project(tmp_path / "mine", {}), catalog_of(tmp_path / "theirs", files), "--only", "a"
    )
    assert result.entries["a"]["deprecated"] is True
    assert sorted(message.split("`")[3] for _, message in result.found("left-out")) == ["b", "c"]


def test_each_of_two_catalogs_keeps_its_own_references(tmp_path):
    sources = {}
    for name in ("one", "two"):
        files = {
            "registry/problems/quota.yaml": ENTRY,
            f"registry/problems/{name}.yaml": ENTRY + "related: [quota]\n",
        }
        sources |= catalog_of(tmp_path / name, files)
    project = make_project(tmp_path / "mine", {})
    run_import(project, sources)
    problems = {each["slug"]: each for each in catalog(project)["problems"]}
    for name in ("one", "two"):
        [related] = problems[name]["related"]
        assert problems[related]["type"].endswith(f"/{name}/quota")
