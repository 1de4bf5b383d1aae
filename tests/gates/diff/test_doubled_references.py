"""A schema whose parts each refer twice to the next: 32 levels are four billion visits."""

import json

import pytest

from support import faultbook, succeed, write
from support.gates import body, commit, findings_of, put_registry, rules


def levels(count, keyword="allOf", prefix="#/$defs/", leaf=None):
    doubled = {f"n{n}": {keyword: [{"$ref": f"{prefix}n{n + 1}"} for _ in "ab"]} for n in range(count)}
    return {**doubled, f"n{count}": leaf or {"type": "string"}}


def with_doubling(folder, count, keyword="allOf"):
    schema = {"$ref": "#/$defs/n0", "$defs": levels(count, keyword)}
    return put_registry(
        folder, {"registry members.limit.schema": schema, "registry members.limit.example": [1]}
    )


@pytest.mark.parametrize("command", ["check", "diff main", "verify log.jsonl", "build", "export openapi"])
def test_it_is_refused(tmp_path, command):
    commit(write(put_registry(tmp_path), {"log.jsonl": json.dumps(body("too-fast", limit=1))}))
    result = faultbook(with_doubling(tmp_path, 32), *command.split(), timeout=60)
    assert result.returncode == 1
    assert "expand past 10,000 parts" in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("count", "keyword", "rule"), [(8, "allOf", "example-mismatch"), (32, "anyOf", "invalid-schema")]
)
def test_only_a_schema_past_the_limit_is_refused(tmp_path, count, keyword, rule):
    assert rules(findings_of(with_doubling(tmp_path, count, keyword), "check", timeout=60)[1]) == [rule]


def test_the_change_that_mends_it_can_pass(tmp_path):
    put_registry(commit(with_doubling(tmp_path, 32)))
    code, findings = findings_of(tmp_path, "diff", "main", timeout=60)
    assert (code, rules(findings)) == (0, ["member-not-compared"])


@pytest.mark.parametrize("keyword", ["allOf", "oneOf"])
def test_import_reads_it(project, keyword):
    first = {"$ref": "#/components/schemas/n0"}
    properties = {"type": {"const": "urn:busy"}, "title": {"const": "Busy"}, "limit": {**first, "example": 1}}
    content = {"application/problem+json": {"schema": {"allOf": [first], "properties": properties}}}
    document = {
        "openapi": "3.1.0",
        "paths": {"/a": {"get": {"responses": {"409": {"description": "Busy", "content": content}}}}},
        "components": {"schemas": levels(32, keyword, "#/components/schemas/", {"type": "object"})},
    }
    succeed(write(project, {"api.json": json.dumps(document)}), "import", "api.json", timeout=60)
    assert "limit" in (project / "registry/problems/busy.yaml").read_text()
    succeed(project, "check", timeout=60)


def test_a_deep_value_stops_at_its_first_fault(tmp_path):
    schema = {"type": "array", "allOf": [{"items": {"$ref": "#"}} for _ in "ab"]}
    example = json.loads("[" * 26 + "1" + "]" * 26)
    put_registry(tmp_path, {"registry members.limit": {"schema": schema, "example": example}})
    assert rules(findings_of(tmp_path, "check", timeout=60)[1]) == ["example-mismatch"]
