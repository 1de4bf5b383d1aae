import json

import jsonschema
import pytest
import yaml

from exports_support import MEMBERS, NASTY, awkward_project, run
from support import BIN, copy_reference, faultbook, make_project, succeed, write

MEDIA_TYPE = "application/problem+json"


def exported(project):
    return json.loads(succeed(project, "export", "openapi").stdout)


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


@pytest.mark.parametrize("fill", [copy_reference, awkward_project, make_project])
def test_both_formats_are_valid_and_say_the_same(tmp_path, fill):
    project = fill(tmp_path)
    succeed(project, "export", "openapi", "--out", "o.json")
    succeed(project, "export", "openapi", "--out", "o.YML")
    run([BIN / "openapi-spec-validator", "o.json", "o.YML"], project)
    assert (project / "o.YML").read_bytes().startswith(b"openapi: ")
    assert yaml.safe_load((project / "o.YML").read_bytes()) == json.loads((project / "o.json").read_bytes())


@pytest.mark.parametrize("name", ["reference", "awkward"])
def test_every_example_fits_its_response(request, name):
    document = request.getfixturevalue(name)
    components, seen = document["components"], set()
    for response in components["responses"]:
        for example in content(document, response).get("examples", ()):
            body = components["examples"][example]["value"]
            assert accepts(document, content(document, response)["schema"], body), (response, example)
            seen.add(example)
    assert seen == {name for name, example in components["examples"].items() if "type" in example["value"]}


def test_a_status_holds_its_own_types_only(reference):
    schema, examples = content(reference, "Status409")["schema"], reference["components"]["examples"]
    fitting = {name for name, example in examples.items() if accepts(reference, schema, example["value"])}
    assert fitting == {"Conflict", "IdempotencyInFlight"}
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
    assert "\\</script>" in awkward["components"]["responses"]["Old"]["description"]


def test_an_export_that_grew_into_the_apis_own_document_is_kept(project, reference):
    write(project, {"api.json": json.dumps({**reference, "paths": {"/runs": {}}})})
    result = faultbook(project, "export", "openapi", "--out", "api.json")
    assert result.returncode == 2
    assert "/runs" in (project / "api.json").read_text()
