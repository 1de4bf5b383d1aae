import json

import jsonschema
import pytest
import yaml
from openapi_schema_validator import OAS30Validator
from openapi_spec_validator import validate

from faultbook.exports.openapi.version_30 import as_openapi_30
from support import BIN, ENTRY, ROOT, SETTINGS, copy_reference, faultbook, make_project, succeed, write
from support.exports import MEMBERS, NASTY, awkward_project, run

MEDIA_TYPE = "application/problem+json"


SHOP = ROOT / "examples/shop"


def exported(project, *options):
    return json.loads(succeed(project, "export", "openapi", *options).stdout)


def accepts(document, schema, value):
    return jsonschema.Draft202012Validator({**schema, "components": document["components"]}).is_valid(value)


def content(document, response):
    return document["components"]["responses"][response]["content"][MEDIA_TYPE]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return exported(copy_reference(tmp_path_factory.mktemp("reference")))


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    return exported(awkward_project(tmp_path_factory.mktemp("awkward")))


@pytest.fixture(scope="module")
def shop():
    return exported(SHOP)


@pytest.mark.parametrize("fill", [copy_reference, awkward_project, make_project])
def test_both_formats_are_valid_and_say_the_same(tmp_path, fill):
    project = fill(tmp_path)
    succeed(project, "export", "openapi", "--out", "o.json")
    succeed(project, "export", "openapi", "--out", "o.YML")
    succeed(project, "export", "openapi", "--out", "old.yaml", "--openapi-version", "3.0")
    assert (project / "old.yaml").read_bytes().startswith(b'openapi: "3.0.3"')
    run([BIN / "openapi-spec-validator", "o.json", "o.YML", "old.yaml"], project)
    assert (project / "o.YML").read_bytes().startswith(b"openapi: ")
    assert yaml.safe_load((project / "o.YML").read_bytes()) == json.loads((project / "o.json").read_bytes())


@pytest.mark.parametrize("name", ["reference", "awkward", "shop"])
def test_every_example_fits_its_response(request, name):
    document = request.getfixturevalue(name)
    components, seen = document["components"], set()
    for response in components["responses"]:
        for example in content(document, response).get("examples", ()):
            body = components["examples"][example]["value"]
            assert accepts(document, content(document, response)["schema"], body), (response, example)
            seen.add(example)
    assert seen == {name for name, example in components["examples"].items() if "type" in example["value"]}


def test_a_status_holds_its_own_types_and_any_later_one(reference):
    schema, examples = content(reference, "Status409")["schema"], reference["components"]["examples"]
    listed = {choice["$ref"].rpartition("/")[2] for choice in schema["oneOf"][:-1]}
    assert listed == {"Conflict", "IdempotencyInFlight"}
    assert accepts(reference, schema, {"type": "urn:added-later", "status": 409})
    assert accepts(reference, schema, {"title": "Conflict"})
    assert not accepts(reference, schema, examples["Conflict"]["value"] | {"status": 400})
    assert accepts(reference, schema, examples["Conflict"]["value"] | {"unheard_of": 1})
    assert content(reference, "Status402")["schema"] == {"$ref": "#/components/schemas/Problem"}


def test_a_header_is_required_only_if_every_type_sends_it(awkward):
    responses = awkward["components"]["responses"]
    assert responses["Old"]["headers"] == {"retry-after": {"$ref": "#/components/headers/RetryAfter"}}
    assert responses["Status409"]["headers"]["retry-after"] == {"schema": {"type": "string"}}


@pytest.mark.parametrize(
    ("member", "value"),
    [
        ("tree", {"name": "a", "children": [{"name": "b", "note": None}]}),
        ("tree", {"name": "a", "children": [{"name": ""}]}),
        ("tree", {"name": "a", "children": [{}]}),
        ("tree", {"name": "a", "note": 1}),
        ("tree", {"name": "a", "$ref-like": {"a": "#/x"}}),
        ("scoped", [1.5]),
        ("scoped", ["1.5"]),
        ("json", {"a": {"b": "c"}}),
        ("json", {"a": {"b": 1}}),
    ],
)
def test_a_members_references_keep_their_meaning(awkward, member, value):
    body = awkward["components"]["examples"]["Everything"]["value"] | {member: value}
    expected = jsonschema.Draft202012Validator(MEMBERS[member]["schema"]).is_valid(value)
    assert accepts(awkward, content(awkward, "Everything")["schema"], body) == expected


def test_an_entrys_words(awkward):
    old = awkward["components"]["schemas"]["Old"]
    assert old["deprecated"] is True
    assert old["properties"]["title"]["examples"] == [NASTY]
    assert "[a](https://docs.acme.example/errors/404/)" in old["description"]
    assert old["description"].endswith("Replaced by `Problem404`.")
    assert "&lt;/script>" in awkward["components"]["responses"]["Old"]["description"]


def test_an_export_that_grew_into_the_apis_own_document_is_kept(project, reference):
    write(project, {"api.json": json.dumps({**reference, "paths": {"/runs": {}}})})
    result = faultbook(project, "export", "openapi", "--out", "api.json")
    assert result.returncode == 2
    assert "/runs" in (project / "api.json").read_text()


@pytest.mark.parametrize("change", [{"code": "E1001"}, {"code": ...}, {"amount": "1"}, {"amount": ...}])
def test_the_code_and_the_params_are_required_and_typed(shop, change):
    body = shop["components"]["examples"]["BillingCardDeclined"]["value"] | change
    body = {name: value for name, value in body.items() if value is not ...}
    assert not accepts(shop, content(shop, "Status402")["schema"], body)


def test_field_errors_name_their_codes_and_admit_others(shop):
    schemas = shop["components"]["schemas"]
    assert schemas["FieldErrorItem"]["properties"]["code"]["$ref"].endswith("/FieldErrorCode")
    assert schemas["FieldErrorCode"]["anyOf"][0]["enum"] == ["greater_than", "missing", "string_too_long"]
    assert accepts(shop, schemas["ErrorsMember"], [{"code": "later", "detail": "d"}])


def test_one_group_in_another_language(shop):
    billing = exported(SHOP, "--group", "billing", "--locale", "ja")
    schemas = billing["components"]["schemas"]
    assert {schema.get("x-group") for schema in schemas.values()} == {"billing", None}
    assert schemas["BillingExportFailed"]["required"] == ["code", "month"]
    assert schemas["BillingCardDeclined"]["properties"]["amount"]["description"] == "金額（円）です。"
    assert billing["externalDocs"]["url"] == "https://docs.shop.example/ja/errors/"
    assert billing["info"]["title"].startswith("請求 API")
    assert billing["components"]["examples"].keys() < shop["components"]["examples"].keys()


def test_private_notes_stay_private(shop):
    assert not [note for note in ("x-owner", "billing-team", "wiki") if note in json.dumps(shop)]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("<b>a</b> `<id>` <https://a.example/>", "&lt;b>a&lt;/b> `<id>` <https://a.example/>"),
        ("`a\n\n<img src=x>`", "`a\n\n&lt;img src=x>`"),
        ("~~~\n<a>\n~~~\n\\<b>", "~~~\n<a>\n~~~\n&lt;b>"),
    ],
)
def test_raw_html_is_text_and_code_is_kept(project, written, expected):
    text = json.dumps(written)
    settings = f"statuses: {{409: {{guidance: {text}}}}}\nmembers: {{note: {{description: {text}}}}}\n"
    entry = f"description: {text}\nparams: {{one: {{description: {text}}}}}\n"
    write(
        project / "registry", {"registry.yaml": SETTINGS + settings, "problems/conflict.yaml": ENTRY + entry}
    )
    components = exported(project)["components"]
    conflict = components["schemas"]["Conflict"]
    described = [conflict, conflict["properties"]["one"], components["schemas"]["NoteMember"]]
    assert {part["description"] for part in (*described, components["responses"]["Status409"])} == {expected}


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"const": "a"}, "a", "b"),
        ({"type": ["string", "null"]}, None, 1),
        ({"type": ["array", "integer", "null"], "items": {"const": 1}}, [1], [2]),
        ({"type": "null"}, None, "a"),
        ({"type": "number", "exclusiveMinimum": 0}, 0.5, 0),
        ({"type": "array", "prefixItems": [{"type": "string"}], "items": False}, ["a"], 1),
        ({"type": "object", "patternProperties": {"^a": {}}, "additionalProperties": False}, {"a": 1}, 1),
        ({"oneOf": [{"type": "array", "contains": {"const": n}} for n in (1, 2)]}, [1], 1),
        ({"$ref": "#/components/schemas/Text", "maxLength": 1}, "a", 1),
        ({"properties": {"const": False, "if": True}}, {"if": 1}, {"const": 1}),
    ],
)
def test_a_schema_in_openapi_30(schema, good, bad):
    schemas = {"Text": {"type": "string"}, "Value": as_openapi_30(schema)}
    validate(
        {
            "openapi": "3.0.3",
            "info": {"title": "t", "version": "1"},
            "paths": {},
            "components": {"schemas": schemas},
        }
    )
    validator = OAS30Validator({**schemas["Value"], "components": {"schemas": schemas}})
    assert (validator.is_valid(good), validator.is_valid(bad)) == (True, False)
