"""`export openapi --for`: the API's own document, filled in."""

import json
import shutil

import pytest
import yaml
from openapi_spec_validator import validate

from support import ROOT, faultbook, manual_blocks, shell, snapshot, succeed, write
from support.gates import BASE, PROBLEM_JSON, body
from support.openapi import API, document, operation, with_api

FOR = ("export", "openapi", "--for", API)


def filled(project):
    """The result, which is valid with no other file at hand, and the warnings."""
    result = succeed(project, *FOR)
    validate(public := json.loads(result.stdout))
    return public, result.stderr


def response(public, status, path="/a"):
    found = public["paths"][path]["get"]["responses"][status]
    while "$ref" in found:
        found = public["components"]["responses"][found["$ref"].rpartition("/")[2]]
    return found


def listed(public, status, path="/a"):
    choices = response(public, status, path)["content"][PROBLEM_JSON]["schema"]["oneOf"]
    return [choice["$ref"].rpartition("/")[2] for choice in choices[:-1]]


def problem_response(**media):
    return {"description": "Ours.", "content": {PROBLEM_JSON: media}}


@pytest.mark.parametrize("version", ["3.0.1", "3.1.0"])
def test_each_status_gains_its_response_and_the_rest_is_kept(tmp_path, version):
    shared = {"description": "Slow down.", "headers": {"retry-after": {"schema": {"type": "integer"}}}}
    busy = {"$ref": "#/components/responses/Busy"}
    paths = {"/a": {"get": operation("invalid", "too-fast", r429=busy)}, "/b": {"get": operation(r429=busy)}}
    components = {"responses": {"Busy": shared}, "schemas": {"Problem": {"type": "string"}}}
    public, warnings = filled(with_api(tmp_path, document(paths, version, components=components)))
    assert (public["openapi"], warnings) == (version, "")
    assert [listed(public, status) for status in ("400", "422", "429")] == [
        ["Invalid"],
        ["Invalid"],
        ["TooFast"],
    ]
    assert shared.items() <= response(public, "429").items()
    assert (public["paths"]["/b"], response(public, "429", "/b")) == (paths["/b"], shared)
    schemas = public["components"]["schemas"]
    assert (schemas["Problem"], schemas["RegisteredProblem"]["type"]) == ({"type": "string"}, "object")
    assert "Conflict" not in schemas


def test_another_file_s_schema_becomes_a_component(tmp_path):
    pet = {
        "oneOf": [{"$ref": "cat.json"}],
        "discriminator": {"propertyName": "a", "mapping": {"c": "cat.json"}},
    }
    ok = {"description": "A pet.", "content": {"application/json": {"schema": {"$ref": "parts/pet.json"}}}}
    api = document({"/a": {"get": operation("busy", r200=ok)}}, components={"schemas": {"cat": {}}})
    files = {"api/parts/pet.json": pet, "api/parts/cat.json": {"type": "object"}}
    public, _ = filled(with_api(tmp_path, api, {"problems/busy": {"status": 409, "title": "Busy"}}, files))
    schemas = public["components"]["schemas"]
    [cat] = (choice["$ref"] for choice in schemas["pet"]["oneOf"])
    assert schemas["pet"]["discriminator"]["mapping"] == {"c": cat}
    assert (schemas[cat.removeprefix("#/components/schemas/")], schemas["cat"]) == ({"type": "object"}, {})


def test_other_files_and_the_export_are_taken_in(tmp_path):
    tree = {
        "properties": {
            "default": {"$ref": "tree.json"},
            "id": {"$ref": "../openapi.json#/components/schemas/Id"},
        }
    }
    tree["example"] = {"$ref": "not-a-reference"}
    conflict = {"$ref": "../errors.yaml#/components/responses/Conflict"}
    item = {"get": operation("busy", r409=conflict, r200={"$ref": "ok.json"})}
    ok = {"description": "A tree.", "content": {"application/json": {"schema": {"$ref": "tree.json"}}}}
    schemas = {"Id": {"type": "string"}, "Tree": {"$ref": "parts/tree.json"}}
    schemas["Problem"] = {"$ref": "errors.yaml#/components/schemas/Problem"}
    api = document({"/a": {"$ref": "parts/a.json"}}, "3.0.3", components={"schemas": schemas})
    files = {"api/parts/a.json": item, "api/parts/ok.json": ok, "api/parts/tree.json": tree}
    project = with_api(tmp_path, api, {"problems/busy": {"status": 409, "title": "Busy"}}, files)
    succeed(project, "export", "openapi", "--out", "api/errors.yaml")
    public, _ = filled(project)
    schemas = public["components"]["schemas"]
    assert listed(public, "409") == ["Busy", "Conflict"]
    assert schemas["Tree"] == {
        "properties": {
            "default": {"$ref": "#/components/schemas/Tree"},
            "id": {"$ref": "#/components/schemas/Id"},
        },
        "example": tree["example"],
    }
    assert (schemas["Problem"]["type"], "RegisteredProblem" in schemas) == ("object", False)


@pytest.mark.parametrize(
    ("status", "written", "message"),
    [
        ("409", {"description": "x", "content": {"application/json": {}}}, "not as `application/json`"),
        ("4XX", {"description": "x", "content": {"application/json": {}}}, "not as `application/json`"),
        (
            "409",
            problem_response(schema={"required": ["message"]}),
            "refuses `conflict`: 'message' is a required",
        ),
        (
            "404",
            problem_response(schema={"properties": {"type": {"enum": [BASE + "conflict"]}}}),
            "status 409, not 404",
        ),
        ("409", problem_response(example=body(title="Clash")), "the `title` of `conflict` is `Conflict`"),
    ],
)
def test_a_contradiction_is_reported_and_kept(tmp_path, status, written, message):
    project = with_api(tmp_path, document({"/a": {"get": operation("conflict", **{f"r{status}": written})}}))
    public, warnings = filled(project)
    assert (
        warnings.count(f"{API}:") == warnings.count("warning[contradiction]") == warnings.count(message) == 1
    )
    for media_type, media in written["content"].items():
        assert media.items() <= response(public, status)["content"][media_type].items()
    assert faultbook(project, *FOR, "--strict", "--out", "public.json").returncode == 1
    assert not (project / "public.json").exists()


def test_a_schema_of_the_sources_own_gains_examples(tmp_path):
    written = problem_response(schema={"type": "object"})
    public, warnings = filled(
        with_api(tmp_path, document({"/a": {"get": operation("conflict", r409=written)}}))
    )
    media = response(public, "409")["content"][PROBLEM_JSON]
    assert (media["schema"], list(media["examples"]), warnings) == ({"type": "object"}, ["Conflict"], "")


@pytest.mark.parametrize(
    ("get", "rule"),
    [
        (operation("nothing"), "unknown-type"),
        (operation(r200={"$ref": "missing.json"}), "unresolved-reference"),
        (operation(r200={"$ref": "a%00.json"}), "unresolved-reference"),
        (operation(r200={"$ref": "loop.json"}), "unresolved-reference"),
    ],
)
def test_what_is_not_there_stops_it(tmp_path, get, rule):
    project = with_api(
        tmp_path, document({"/a": {"get": get}}), files={"api/loop.json": {"$ref": "loop.json"}}
    )
    result = faultbook(project, *FOR)
    assert (result.returncode, f"error[{rule}]" in result.stdout + result.stderr) == (1, True)


def test_only_its_own_result_is_ever_replaced(tmp_path):
    project = with_api(tmp_path, document({"/a": {"get": operation("conflict")}}))
    succeed(project, *FOR, "--out", "public.yaml")
    succeed(project, *FOR, "--out", "public.yaml", "--check")
    assert faultbook(project, *FOR, "--out", "public.yaml", "--check", "--locale", "ja").returncode == 1
    succeed(project, *FOR, "--out", "public.yaml", "--locale", "ja")
    before = snapshot(write(project, {"mine.yaml": "a: b"}))
    for source, out in ((API, API), (API, "mine.yaml"), ("public.yaml", "./public.yaml")):
        assert faultbook(project, "export", "openapi", "--for", source, "--out", out).returncode == 2
    assert snapshot(project) == before


def test_an_operation_from_an_internal_file_stays_marked(tmp_path):
    private = {"paths": {"/a": {"get": operation("conflict")}}, "x-internal": True}
    api = document({"/a": {"$ref": "private.json#/paths/~1a"}})
    project = with_api(tmp_path, api, files={"api/private.json": private})
    assert json.loads(succeed(project, *FOR).stdout)["paths"] == {}
    assert json.loads(succeed(project, *FOR, "--internal").stdout)["paths"]["/a"]["get"]["x-internal"] is True


def test_another_group_s_operation_keeps_its_errors(tmp_path):
    busy = {"status": 409, "title": "Busy"}
    whole_status = {"$ref": "errors.yaml#/components/responses/Status409"}
    paths = {
        "/a": {"get": operation("billing/busy")},
        "/b": {"get": operation("mail/busy", "too-fast")},
        "/c": {"get": operation(r409=whole_status)},
    }
    entries = {f"problems/{group}/busy": busy for group in ("billing", "mail", "sms")}
    project = with_api(tmp_path, document(paths), entries)
    succeed(project, "export", "openapi", "--group", "billing", "--out", "api/errors.yaml")
    text = succeed(project, *FOR, "--group", "billing").stdout
    validate(public := json.loads(text))
    assert [listed(public, "409", path) for path in ("/a", "/b")] == [["BillingBusy"], ["MailBusy"]]
    assert listed(public, "429", "/b") == ["TooFast"]
    assert "SmsBusy" not in text


@pytest.mark.parametrize(
    ("out", "start"), [("api/b.json", ""), ("b.json", "api/"), ("x/y/b.json", "../../api/")]
)
def test_a_relative_address_leads_to_the_same_file(tmp_path, out, start):
    written = ["a%20b.json?v=1", "../top.json", "/root.json", "https://acme.example/a.json"]
    examples = {str(number): {"externalValue": address} for number, address in enumerate(written)}
    examples["data"] = {"value": {"externalValue": "a.json"}}
    links = {"self": {"operationRef": "../openapi.json#/paths/~1a/get"}}
    ok = {"description": "A pet.", "content": {"text/plain": {"examples": examples}}, "links": links}
    get = operation(r200={"$ref": "parts/ok.json"}) | {"externalDocs": {"url": "on-the-server"}}
    own = {"examples": {"own": {"externalValue": "own.json"}}}
    api = document({"/a": {"get": get}}, components=own, externalDocs={"url": "guide.md#top"})
    project = with_api(tmp_path, api, files={"api/parts/ok.json": ok, "api/guide.md": ""})
    succeed(project, *FOR, "--out", out)
    public = json.loads((project / out).read_bytes())
    moved = [f"{start}parts/a%20b.json?v=1", f"{start}top.json", *written[2:]]
    assert list(response(public, "200")["content"]["text/plain"]["examples"].values()) == [
        *({"externalValue": address} for address in moved),
        examples["data"],
    ]
    assert response(public, "200")["links"]["self"]["operationRef"] == "#/paths/~1a/get"
    assert public["components"]["examples"]["own"]["externalValue"] == f"{start}own.json"
    assert public["externalDocs"]["url"] == f"{start}guide.md#top"
    assert public["paths"]["/a"]["get"]["externalDocs"]["url"] == "on-the-server"


def chain(length, link, end):
    """Write a file in which each of `length` values refers to the next. `link` wraps the `$ref`."""
    links = {str(number): link({"$ref": f"#/{number + 1}"}) for number in range(length)}
    return {"api/chain.json": {**links, str(length): end}}


START = {"$ref": "chain.json#/0"}
DONE = {"description": "Done."}


@pytest.mark.parametrize(
    ("get", "files", "is_refused"),
    [
        (operation(r200=START), chain(600, dict, DONE), True),
        (operation("conflict", r409=START), chain(600, dict, DONE), True),
        (operation("conflict", r409=START), chain(90, dict, DONE), False),
        (operation(r200=START), chain(600, lambda ref: {"x-next": [ref]}, DONE), True),
        (operation("conflict", r409=START), chain(70, lambda ref: {"x-next": ref}, DONE), False),
        (operation("conflict", r409=problem_response(schema=START)), chain(600, dict, {}), False),
        (
            operation("conflict", r409=problem_response(schema=START)),
            chain(600, lambda ref: {"allOf": [ref]}, {}),
            False,
        ),
    ],
)
def test_a_long_chain_of_references_gives_a_result_or_names_the_limit(tmp_path, get, files, is_refused):
    project = with_api(tmp_path, document({"/a": {"get": get}}), files=files)
    succeed(project, "check")
    result = faultbook(project, *FOR, "--out", "public.yaml")
    assert (result.returncode, "error[limit]" in result.stderr) == (is_refused, is_refused)


def test_a_schema_too_deep_to_check_is_kept(tmp_path):
    paths, schema = {}, START
    for number in range(8):  # Each of them runs out of stack at another call.
        paths[f"/{number}"] = {"get": operation("conflict", r409=problem_response(schema=schema))}
        schema = {"anyOf": [schema]}
    project = with_api(tmp_path, document(paths), files=chain(600, lambda ref: {"not": ref}, {}))
    result = succeed(project, *FOR)
    assert (result.stderr, "600" in json.loads(result.stdout)["components"]["schemas"]) == ("", True)


def test_shared_responses_are_copied_before_they_are_filled(tmp_path):
    shared = {"409": {"description": "Ours."}}
    get = {"x-problem-types": ["conflict"], "responses": {"$ref": "#/x-shared"}}
    public, _ = filled(with_api(tmp_path, document({"/a": {"get": get}}, **{"x-shared": shared})))
    assert (listed(public, "409"), public["x-shared"]) == (["Conflict"], shared)


@pytest.mark.parametrize("options", [(), ("--replace-errors",)])
def test_internal_operations_are_left_out_with_what_only_they_use(tmp_path, options):
    def returning(name):
        return operation("conflict", r200={"$ref": f"#/components/responses/{name}"})

    marked = returning("Secret") | {"x-internal": True}
    paths = {
        "/a": {"$ref": "#/components/pathItems/Mixed"},
        "/secret": {"get": returning("Shared"), "x-internal": True},
    }
    components = {
        "pathItems": {"Mixed": {"get": returning("Shared"), "put": marked}},
        "responses": {name: {"description": name} for name in ("Secret", "Shared", "Spare")},
    }
    api = document(paths, "3.1.0", components=components) | {
        "tags": [{"name": "secret", "x-internal": True}, {"name": "open"}],
        "webhooks": {"secretEvent": {"post": {"tags": ["secret"]}}, "event": {"post": {"tags": ["open"]}}},
    }
    project = with_api(tmp_path, api)
    text = succeed(project, *FOR, *options).stdout
    validate(public := json.loads(text))
    assert "secret" not in text.lower() and listed(public, "409") == ["Conflict"]
    assert {"Shared", "Spare"} < public["components"]["responses"].keys() and "event" in public["webhooks"]
    assert succeed(project, *FOR, *options, "--internal").stdout.lower().count("secret") == 7


def test_a_reference_into_an_internal_operation_is_refused(tmp_path):
    private = {"responses": {"200": {"description": "Fine."}}, "x-internal": True}
    public = operation(r200={"$ref": "#/paths/~1b/get/responses/200"})
    result = faultbook(with_api(tmp_path, document({"/a": {"get": public}, "/b": {"get": private}})), *FOR)
    assert result.returncode == 2 and "which is internal" in result.stderr


def test_the_manual(tmp_path):
    project = shutil.copytree(ROOT / "examples/shop", tmp_path / "shop")
    settings, api, _ = manual_blocks("operations", "yaml")
    assert settings.text in (project / "registry/registry.yaml").read_text("utf-8")
    succeed(write(project, {api.title: api.text}), "check", "--strict")
    shell(project, manual_blocks("operations", "sh")[0].text)

    def statuses(text):
        return list(yaml.safe_load(text)["paths"]["/invoices"]["post"]["responses"])

    assert statuses((project / "public.yaml").read_bytes()) == ["201", "400", "402", "429"]
    mail = succeed(project, "export", "openapi", "--for", api.title, "--group", "mail")
    assert statuses(mail.stdout) == ["201", "400", "402", "429"]


def test_a_malformed_schema_is_left_to_a_linter(tmp_path):
    written = problem_response(schema={"properties": {"status": {"multipleOf": 0}}})
    project = with_api(tmp_path, document({"/a": {"get": operation("conflict", r409=written)}}))
    assert '"multipleOf": 0' in succeed(project, *FOR).stdout
