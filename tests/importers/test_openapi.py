import socket

import pytest

from support import write
from support.importers import refusal, run_import


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema=None, media_type="application/json", **more):
    return {"description": "", "content": {media_type: {"schema": schema or {}, **more}}}


def api(responses, **schemas):
    paths = {"/a": {"get": {"responses": responses}}}
    return {"api.json": {"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas}}}


def problem(**properties):
    return {"type": "object", "properties": {"title": {"type": "string"}, **properties}}


def statuses(result):
    return {
        entry["type"]: [entry["status"], *entry.get("other_statuses", [])]
        for entry in result.entries.values()
    }


@pytest.mark.parametrize(
    "response",
    [
        body(problem(type={"const": "urn:a"})),
        body(problem(type={"enum": ["urn:a"]})),
        body(problem(type={"default": "urn:a"})),
        body(problem(type={"example": "urn:a"}), "application/vnd.acme+json; charset=utf-8"),
        body(problem(type={"examples": ["urn:a"]})),
        body(problem(type={"oneOf": [{"const": "urn:a"}]})),
        body({"allOf": [problem(), {"properties": {"type": {"const": "urn:a"}}}]}),
        body({"oneOf": [{"anyOf": [problem(type={"const": "urn:a"})]}]}),
        body({"properties": {"errors": {"items": problem(type={"const": "urn:a"})}}}),
        body({"example": {"type": "urn:a", "title": "A"}}),
        body(example={"type": "urn:a", "title": "A"}),
        body(example='{"type": "urn:a", "title": "A"}'),
        body(examples={"a": {"value": {"error": {"type": "urn:a"}}}}),
    ],
)
def test_a_type_is_found_wherever_it_stands(project, response):
    assert statuses(run_import(project, api({"409": response}))) == {"urn:a": [409]}


def test_what_is_no_problem_type_is_left_alone(project):
    book = problem(type={"const": "https://schema.org/Book"}, status={"enum": ["draft"]}, detail={})
    responses = {
        "200": body(ref("Book"), example={"type": "https://schema.org/Film", "title": "F", "detail": "D"}),
        "409": body(example={"type": "folder", "id": 1, "name": "Taken"}),
        "410": body(example={"type": "https://schema.org/Person", "name": "Ann"}),
        "415": body(problem(type={"const": "urn:xml"}), "application/xml"),
        "422": body(example={"type": "urn:a", "title": "A", "issues": [{"type": "urn:issue", "title": "I"}]})
        | {"description": "See https://x.example/problems/b", "externalDocs": {"url": "https://x.example/c"}},
        "500": body(problem(type={"example": "string"}), "application/problem+json"),
    }
    unused = {"properties": {"type": {"enum": ["https://x.example/payment"]}, "amount": {}}}
    assert statuses(run_import(project, api(responses, Book=book, Payment=unused))) == {"urn:a": [422]}


def test_a_shared_schema_s_example_lends_nothing_to_other_responses(project):
    base = problem(type={"example": "urn:lost"}, title={"example": "Lost"}, status={"example": 404})
    invalid = {"allOf": [ref("Problem")], "required": ["errors"], "properties": {"errors": {"type": "array"}}}
    busy = {"allOf": [ref("Problem"), {"properties": {"type": {"const": "urn:busy"}}}]}
    responses = {
        "401": body(ref("Problem")) | {"headers": {"WWW-Authenticate": {}}},
        "422": body(ref("Invalid")) | {"description": "Invalid input."},
        "500": body(ref("Problem")),
        "503": body(busy),
    }
    result = run_import(project, api(responses, Problem=base | {"description": "Any."}, Invalid=invalid))
    assert result.entries == {
        "lost": {"type": "urn:lost", "status": 404, "title": {"en": "Lost"}},
        "busy": {"type": "urn:busy", "status": 503, "title": {"en": "busy"}},
    }
    assert result.found("contradiction") == []


def test_a_discriminator_names_types_and_gives_them_no_status(project):
    mapping = {"about:blank": "Generic", "urn:cap": "#/components/schemas/Cap", "urn:gone": "Gone"}
    schemas = {
        "Problem": problem(type={}) | {"discriminator": {"propertyName": "type", "mapping": mapping}},
        "Generic": {"allOf": [ref("Problem")]},
        "Gone": {"allOf": [ref("Problem")], "properties": {"why": {"enum": ["old"]}}},
        "Cap": {
            "description": "The cap is reached. Wait a month.",
            "allOf": [ref("Problem"), {"required": ["why"], "properties": {"why": {"enum": ["cap"]}}}],
        },
    }
    responses = {"400": body(ref("Problem")), "500": body(ref("Problem")), "410": body(ref("Gone"))}
    result = run_import(project, api(responses, **schemas))
    assert statuses(result) == {"urn:gone": [410]}
    assert [message for _, message in result.found("no-status")] == ["`urn:cap` has no status"]
    assert result.counts == {"new": 1, "skipped": 2}

    (project / "registry/problems/gone.yaml").unlink()
    write(
        project, {"registry/registry.yaml": "name: A\nbase_uri: https://docs.acme.example/e/\nlocales: [en]"}
    )
    result = run_import(project, ["api.json"], "--status=429")
    assert result.entries["cap"] == {
        "type": "urn:cap",
        "status": 429,
        "title": "The cap is reached.",
        "description": "The cap is reached. Wait a month.",
        "members": {"why": "required"},
    }
    assert result.settings["members"] == {
        "why": {"schema": {"anyOf": [{"enum": ["cap"]}, {"enum": ["old"]}]}}
    }


def test_swagger_2_across_files_with_cycles(project):
    files = {
        "spec/common/errors.yaml": """\
            Busy:
              description: Come back later.
              headers: {Retry-After: {type: integer}}
              schema: {$ref: "../models%20x.json#/Busy~1Now"}
              examples:
                application/problem+json:
                  {type: "https://x.example/e#busy", title: Busy, detail: Wait 5 s, cause: {}}
            """,
        "spec/models x.json": """{"Busy/Now": {"allOf": [{"$ref": "#/Busy~1Now"}], "properties": {
            "cause": {"$ref": "#/Cause"},
            "load": {"type": "number", "x-nullable": true, "maximum": 1, "exclusiveMaximum": true,
            "example": 0.5}}},
            "Cause": {"description": "Why.", "type": "object",
            "properties": {"cause": {"$ref": "#/Cause"}}}}""",
        "spec/api.yaml": """\
            swagger: "2.0"
            paths:
              /a:
                get:
                  responses:
                    429: {$ref: "common/errors.yaml#/Busy"}
                    503: {$ref: "common/errors.yaml#/Busy"}
                    500: {$ref: "#/paths/~1a/get/responses/500"}
                    404: {$ref: "missing.yaml"}
            """,
    }
    result = run_import(write(project, files), ["spec/api.yaml"])
    assert result.entries["busy"] == {
        "type": "https://x.example/e#busy",
        "status": 429,
        "other_statuses": [503],
        "title": {"en": "Busy"},
        "description": {"en": "Come back later."},
        "members": ["cause", "load"],
        "headers": ["Retry-After"],
        "examples": [{"detail": "Wait 5 s", "cause": {}}],
    }
    assert result.settings["members"] == {
        "cause": {"schema": {"type": "object", "properties": {"cause": {}}}, "description": {"en": "Why."}},
        "load": {"schema": {"type": ["number", "null"], "exclusiveMaximum": 1}, "example": 0.5},
    }
    assert [line for line, _ in result.found("unresolved-reference")] == [8, 9]


def test_a_remote_reference_is_reported_and_never_fetched(project):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/a.yaml"
        result = run_import(
            project, api({"400": {"$ref": url}, "409": body(problem(type={"const": "urn:a"}))})
        )
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert "only local files are read" in result.found("unresolved-reference")[0][1]


def test_contradictions_are_reported_and_the_schema_wins(project):
    schema = problem(
        type={"const": "urn:a"}, status={"const": 503}, title={"const": "Down"}, n={"type": "integer"}
    )
    example = {"type": "urn:a", "status": 500, "title": "Off", "n": "one"}
    result = run_import(project, api({"503": body(schema, example=example)}))
    assert result.entries["a"] == {"type": "urn:a", "status": 503, "title": {"en": "Down"}, "members": ["n"]}
    assert [message.partition(", from")[0] for _, message in result.found("contradiction")] == [
        "`urn:a`: the status here is `500`; `503` is kept",
        "`urn:a`: the title here is `Off`; `Down` is kept",
    ]
    assert "`n` that does not fit its schema" in result.found("left-out")[0][1]


def test_uris_are_kept_exactly_under_distinct_names(project):
    own = "https://docs.acme.example/errors/bad"
    uris = [
        "https://a.example/e#bad",
        "https://a.example/pay#bad",
        "https://b.example/e/bad/",
        own,
        "/p/x",
        "urn:..",
    ]
    source = api({"400": body(problem(type={"enum": uris}))})
    result = run_import(project, source)
    assert {entry.get("type", own) for entry in result.entries.values()} == set(uris)
    assert "type" not in result.entries["bad"]
    assert result.entries["pay-bad"]["type"] == uris[1]
    assert run_import(project, source).counts == {"unchanged": len(uris)}


def test_schemas_that_double_at_each_level_end(project):
    levels = {
        f"L{n}": {"oneOf": [ref(f"L{n + 1}")] * 2, "properties": dict.fromkeys("ab", ref(f"L{n + 1}"))}
        for n in range(60)
    }
    schema = problem(type={"const": "urn:a"}, tree=ref("L0"))
    assert statuses(
        run_import(project, api({"400": body(schema), "500": body(ref("L0"))}, L60={}, **levels))
    ) == {"urn:a": [400]}


def test_a_member_that_one_type_leaves_open_stays_open(project):
    responses = {
        "400": body(problem(type={"const": "urn:a"}, value={"example": 1})),
        "409": body(problem(type={"const": "urn:b"}, value={"type": "string"})),
    }
    assert run_import(project, api(responses)).settings["members"] == {"value": {"example": 1}}


def test_a_file_without_problem_types_says_so(project):
    assert "names no problem type" in refusal(project, api({"404": body({"properties": {"message": {}}})}))
