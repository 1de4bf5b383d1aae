import json

import pytest

from faultbook.registry.fields import file_fields, write_record
from faultbook.registry.loader.project import load_project
from faultbook.registry.model import RECORD_CLASSES, Registry
from support import ENTRY, MKDOCS, ROOT, SETTINGS, copy_reference, make_project, snapshot, succeed, write
from support.importers import entries, refusal, run_import
from support.registry import findings

UNUSUAL = {
    "mkdocs.yml": MKDOCS.replace("example/", "example/docs/v1/"),
    "registry/registry.yaml": """\
        name: "Odd: API"
        base_uri: https://docs.acme.example/docs/v1/api/errors/
        locales: [ja, "no", pt-BR]
        idempotency_header: Idem
        idempotency_methods: [PATCH, POST]
        idempotency_quoted: true
        code_member: error_no
        version: 1.10
        groups: {pay: {title: 支払い, description: {"no": "*Betal*"}}}
        tags: {money: {ja: お金, "no": Penger}}
        field_errors: {too_long: "{max_length} 文字までです。"}
        members:
          trace: {schema: {type: string}, example: "007", common: true}
          ratio: {schema: {type: number}, example: 1.0e+20, description: {"no": Tall}}
          bare:
        statuses:
          402: {retry: after-change}
          404: {}
          503: {guidance: "待ちます。\\n\\n- a\\n- b"}
        """,
    "registry/problems/00123.yaml": """\
        type: urn:odd:1#a
        status: 503
        other_statuses: [429, 400]
        title: {ja: "error：<id> *", "no": "No"}
        retry: never
        members: {trace: required, ratio: optional}
        headers: [Retry-After]
        examples: [{trace: "1.10", status: 429, title: "No"}, {trace: "x"}]
        related: [async/00123, old]
        """,
    "registry/problems/pay/late.yaml": """\
        status: 409
        other_statuses: [410]
        code: "007"
        title: 遅延
        added: 1.10
        description: "**遅れ**ました。"
        causes: [期限]
        resolution: [待つ, 再送]
        detail: "{days} 日の遅れです。"
        params: {days: {schema: {type: integer}, description: 日数, example: 3}}
        retry: backoff
        members: [ratio]
        headers: [Retry-After]
        tags: [money]
        """,
    "registry/problems/late.yaml": """\
        deprecated: {replaced_by: pay/late, sunset: 2999-01-01}
        other_statuses: []
        causes: []
        retry: never
        members: []
        headers: []
        tags: []
        """,
    "registry/problems/tardy.yaml": "deprecated: {replaced_by: pay/late}\nother_statuses: [423]\n",
    "registry/problems/slow.yaml": "deprecated: {replaced_by: pay/late}\nstatus: 408\n",
    "registry/problems/old.yaml": """\
        status: 402
        title: 古い
        deprecated: {since: '1.10', replaced_by: '00123', note: 移行}
        """,
    "registry/problems/bare.yaml": "status: 400\ntitle: bare\ndetail: d\ndeprecated: true\nexamples: [{}]\n",
    "registry/async/00123.yaml": """\
        title: 失敗
        added: 2027-01-02
        next_action: 再送
        description: 説明
        causes: [原因]
        resolution: [対処]
        detail: 詳細
        tags: [money]
        related: [old]
        examples: [{detail: x, more: [1]}]
        """,
    "registry/problems/draft.yaml": "status: 400\ntitle: 下書き\ninternal: true\n",
    "registry/async/draft.yaml": "title: 下書き\ninternal: true\n",
    "registry/async/gone.yaml": "title: 消失\nparams: [file]\ndeprecated: true\n",
}


@pytest.fixture(params=["reference", "unusual"])
def original(request, tmp_path):
    folder = tmp_path / "original"
    return copy_reference(folder) if request.param == "reference" else write(folder, UNUSUAL)


def catalog_of(folder):
    return succeed(folder, "export", "catalog", "--internal").stdout


def new_project_for(catalog, folder):
    """Start a project whose site is where the catalog's is."""
    data = json.loads(catalog)
    site_url = data["base_uri"].removesuffix("errors/").removesuffix("api/")
    succeed(folder, "init", "new", "--site-url", site_url, "--locales", ",".join(data["locales"]))
    for page in folder.glob("new/docs/*/index.md"):
        page.write_text("# Home\n")
    return folder / "new"


def test_the_unusual_registry_uses_every_field(tmp_path):
    """So a field that import would lose cannot be added unnoticed."""
    unused = {(each, name) for each in RECORD_CLASSES.values() for name in file_fields(each)}
    registry = load_project(write(tmp_path, UNUSUAL)).registry
    for record in (registry, *registry.entries.values()):
        unused -= {(type(record), name) for name in write_record(record)}
    assert unused == {(Registry, name) for name in ("openapi", "sources", "rules")}  # No catalog holds them.


def test_import_says_that_it_leaves_operations_out(tmp_path):
    catalog = catalog_of(ROOT / "examples/shop")
    result = run_import(new_project_for(catalog, tmp_path), {"catalog.json": catalog.encode()})
    [(_, message)] = result.found("left-out")
    assert "operations" in message


def test_a_catalog_comes_back_the_same_from_a_new_project(original, tmp_path):
    catalog = catalog_of(original)
    new = new_project_for(catalog, tmp_path)
    told = run_import(new, {"catalog.json": catalog.encode()}).findings
    # A catalog holds no guides, so their links and folders are all that import has to tell of.
    of_guides = ("broken-link", "unknown-locale")
    broken = {(each["file"], each["rule"]) for each in findings(new) if each["rule"] in of_guides}
    assert {(each["file"], each["rule"]) for each in told} == broken
    assert catalog_of(new) == catalog
    assert "# The first is served at the type URI" in (new / "registry/registry.yaml").read_text(
        encoding="utf-8"
    )

    for folder in (new, original):
        before = snapshot(folder)
        assert run_import(folder, [new / "catalog.json"]).findings == []
        assert snapshot(folder) == before


def test_a_catalog_does_not_change_the_errors_of_another_project(tmp_path):
    other = make_project(tmp_path / "other", {"registry/problems/old.yaml": "status: 402\ntitle: Mine\n"})
    [mine] = json.loads(catalog_of(other))["problems"]
    result = run_import(other, {"catalog.json": catalog_of(write(tmp_path / "odd", UNUSUAL)).encode()})
    catalog = json.loads(catalog_of(other))
    problems = {problem["slug"]: problem for problem in catalog["problems"]}
    assert problems["old"] | {"pages": mine["pages"]} == mine
    assert catalog["idempotency_header"] is None
    assert problems["errors-old"]["type"] == "https://docs.acme.example/docs/v1/api/errors/old"
    assert problems["errors-old"]["retry"] == "after-change"
    assert problems["00123"]["related"] == ["async/00123", "errors-old"]
    assert any("`base_uri` stays" in message for _, message in result.found("conflict"))


@pytest.mark.parametrize("locales", ["en", "fr", "de,ja"])
def test_a_new_project_builds_once_it_has_the_site_url_that_import_names(tmp_path, locales):
    succeed(tmp_path, "init", "old", "--locales", locales, "--site-url", "https://old.example/docs/")
    succeed(tmp_path / "old", "new", "gone", "--status", "410")
    succeed(tmp_path, "init", "new", "--locales", locales, "--site-url", "https://new.example/")
    new = write(tmp_path / "new", {"catalog.json": catalog_of(tmp_path / "old").encode()})
    before = snapshot(new)
    assert "write `site_url: https://old.example/docs/`" in succeed(new, "import", "catalog.json").stdout
    assert all(name.startswith("registry/") for name, _ in snapshot(new).items() - before.items())
    write(new, {"mkdocs.yml": before["mkdocs.yml"].replace(b"new.example/", b"old.example/docs/")})
    succeed(new, "build")
    assert catalog_of(new) == catalog_of(tmp_path / "old")


def test_every_field_of_a_catalog_moves_into_a_group(original, tmp_path):
    source = {"catalog.json": catalog_of(original).encode()}
    new_project_for(source["catalog.json"], tmp_path)
    count = run_import(tmp_path / "new", source, "--group", "moved").counts["new"]
    assert run_import(tmp_path / "new", source, "--group", "moved").counts == {"unchanged": count}


def test_a_later_format_is_refused(project):
    assert "upgrade Faultbook" in refusal(project, {"catalog.json": {"format": 99, "base_uri": ""}})


@pytest.mark.parametrize("name", ["openapi.json", "openapi.yaml"])
def test_our_openapi_comes_back_with_its_types_statuses_and_titles(original, tmp_path, name):
    def essentials(folder):
        catalog = json.loads(catalog_of(folder))
        for each in catalog["problems"]:  # to OpenAPI, a param or a code is one more required member
            sent = [*each["params"], *([catalog["code_member"]] if each["code"] else [])]
            each["members"] |= {name: {"required": True} for name in sent}
        names = ("status", "other_statuses", "retry", "members", "headers")
        return {
            each["type"]: (each["title"][catalog["locales"][0]], *(each[name] for name in names))
            for each in catalog["problems"]
        }

    first = json.loads(catalog_of(original))["locales"][0]
    succeed(original, "export", "openapi", "--internal", "--out", tmp_path / name)
    succeed(tmp_path, "init", "new", "--locales", first)
    run_import(tmp_path / "new", [tmp_path / name])
    assert essentials(tmp_path / "new") == essentials(original)


def test_a_catalog_completes_the_rows_that_a_project_has(tmp_path):
    rows = """\
members:
  trace:  # ours
  ratio: {schema: {type: string}, description: Mine}
statuses: {503: {retry: never}}
groups: {pay: {title: {ja: 決済}}}
tags: {money: Money}
"""
    files = {"registry/registry.yaml": SETTINGS + rows, "registry/problems/pay/mine.yaml": ENTRY}
    project = make_project(tmp_path / "mine", files)
    result = run_import(project, {"catalog.json": catalog_of(write(tmp_path / "odd", UNUSUAL)).encode()})
    settings = result.settings
    assert settings["members"]["trace"] == {"schema": {"type": "string"}}
    assert settings["members"]["ratio"] == {
        "schema": {"type": "string"},
        "description": {"en": "Mine", "no": "Tall"},
    }
    assert settings["statuses"][503] == {"retry": "never", "guidance": {"ja": "待ちます。\n\n- a\n- b"}}
    assert settings["groups"]["pay"] == {"title": {"ja": "決済"}, "description": {"no": "*Betal*"}}
    assert settings["tags"]["money"] == {"en": "Money", "ja": "お金", "no": "Penger"}
    assert {message.split("`")[1] for _, message in result.found("conflict")} == {
        *(
            "name",
            "base_uri",
            "idempotency_header",
            "idempotency_methods",
            "idempotency_quoted",
            "code_member",
            "version",
        ),
        *(
            "members.trace.common",
            "members.ratio.schema",
            "statuses.402.retry",
            "statuses.503.retry",
            "groups.pay.title.ja",
        ),
    }
    assert "# ours" in (project / "registry/registry.yaml").read_text(encoding="utf-8")


def test_a_catalog_given_twice_is_the_same_as_once(tmp_path):
    catalog = catalog_of(write(tmp_path / "odd", UNUSUAL))
    run_import(new_project_for(catalog, tmp_path), dict.fromkeys(("a.json", "b.json"), catalog.encode()))
    assert catalog_of(tmp_path / "new") == catalog


def test_an_earlier_name_follows_its_successor_into_a_group_and_needs_it(tmp_path):
    files = {
        "registry/problems/new.yaml": ENTRY,
        "registry/problems/old.yaml": "deprecated: {replaced_by: new}",
    }
    catalog = {"a.json": catalog_of(make_project(tmp_path / "a", files)).encode()}
    project = make_project(tmp_path / "b", {})
    assert "`old` is an earlier name of `new`, which is left out" in refusal(
        project, catalog, "--only", "old"
    )
    run_import(project, catalog, "--group", "g")
    assert entries(project, "registry/problems/g")["old"]["deprecated"] == {"replaced_by": "g/new"}


def test_an_empty_project_takes_a_setting_that_is_off_and_tells_of_one_that_is_unset(tmp_path):
    catalog = catalog_of(make_project(tmp_path / "a", {}))
    settings = SETTINGS + "idempotency_header: Idem\nidempotency_quoted: true\n"
    project = write(tmp_path / "b", {"mkdocs.yml": MKDOCS, "registry/registry.yaml": settings})
    result = run_import(project, {"a.json": catalog.encode()})
    assert result.settings["idempotency_quoted"] is False
    assert (
        "`idempotency_header` stays `Idem`; a.json:1 has `unset`" in dict(result.found("conflict")).values()
    )


@pytest.mark.parametrize("kind", ["recording", "openapi"])
def test_an_entrys_own_params_and_code_do_not_come_back_as_members(tmp_path, kind):
    entry = "status: 404\ncode: E1\ntitle: Lost\ndetail: No {invoice_id}.\nparams: [invoice_id]\n"
    project = make_project(tmp_path, {"registry/problems/lost.yaml": entry})
    [body] = next(each for each in json.loads(catalog_of(project))["problems"] if each["slug"] == "lost")[
        "examples"
    ]
    source = body if kind == "recording" else json.loads(succeed(project, "export", "openapi").stdout)
    result = run_import(project, {"source.json": source})
    assert "members" not in result.entries["lost"] and "members" not in result.settings
