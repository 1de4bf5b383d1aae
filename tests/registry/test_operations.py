"""Which operations return a type: in `check`, the catalog and `verify`."""

import json

import httpx
import pytest

from faultbook.gates.verify.routes import Routes
from faultbook.registry.model import Operation
from faultbook.testing import verify_response
from support import snapshot, succeed, write
from support.gates import PROBLEM_JSON, body, findings_of, har, har_entry, put_registry
from support.openapi import API, document, operation, with_api

OLD = {
    "problems/old": {
        "status": 409,
        "title": {"en": "Old", "ja": "旧"},
        "deprecated": {"replaced_by": "conflict"},
    }
}


def returned_by(project):
    catalog = json.loads(succeed(project, "export", "catalog").stdout)
    assert not catalog.keys() & {"openapi", "operations"}
    return {
        problem["slug"]: [f"{each['method']} {each['path']}" for each in problem["operations"]]
        for problem in catalog["problems"]
    }


def located(project):
    """Each finding's rule and severity, with the text of its line."""
    return [
        (
            each["rule"],
            each["severity"],
            (project / each["file"]).read_text("utf-8").splitlines()[each["line"] - 1].strip(),
        )
        for each in findings_of(project, "check")[1]
    ]


def test_marks_on_an_operation_a_path_and_the_root(tmp_path):
    paths = {"/b": {"$ref": "paths/b.json"}, "/a": {"get": {**operation("conflict"), "summary": "😀"}}}
    other = {"x-problem-types": ["invalid"], "put": operation("invalid"), "post": operation()}
    api = document(paths, **{"x-problem-types": ["too-fast"]})
    assert returned_by(with_api(tmp_path, api, files={"api/paths/b.json": other})) == {
        "conflict": ["GET /a"],
        "invalid": ["POST /b", "PUT /b"],
        "too-fast": ["GET /a", "POST /b", "PUT /b"],
    }


def test_a_reference_to_the_export_counts(tmp_path):
    def to(name):
        return {"$ref": f"errors.yaml#/components/responses/{name}"}

    paths = {
        "/a": {"get": operation(r409=to("Status409"), r429=to("TooFast"), rdefault=to("Problem"))},
        "/b": {"get": operation(r409=to("Old"), r404=to("Nothing"))},
    }
    project = with_api(tmp_path, document(paths), OLD)
    succeed(project, "export", "openapi", "--out", "api/errors.yaml", "--openapi-version", "3.0")
    assert returned_by(project) == {
        "conflict": ["GET /a"],
        "invalid": [],
        "old": ["GET /a", "GET /b"],
        "too-fast": ["GET /a"],
    }
    assert located(project) == [
        ("deprecated-type", "warning", '"409": {'),
        ("unresolved-reference", "warning", '"404": {'),
    ]


def test_check_names_the_line_in_the_document(tmp_path):
    paths = {
        "/a": {
            "get": operation("conflikt", "old", "async/broken_file"),
            "put": {"x-problem-types": "invalid"},
        }
    }
    project = with_api(tmp_path, document(paths), OLD)
    assert located(project) == [
        ("unknown-type", "error", '"conflikt",'),
        ("deprecated-type", "warning", '"old",'),
        ("unknown-type", "error", '"async/broken_file"'),
        ("wrong-type", "error", '"x-problem-types": "invalid"'),
    ]
    # A document may be generated from the catalog, so its mistakes must not stop that export.
    assert returned_by(project)["old"] == ["GET /a"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), ("a: [", f"{API}:"), ("swagger: '2.0'", "no `openapi` of version 3")],
)
def test_a_document_that_cannot_be_read(tmp_path, content, cause):
    project = write(put_registry(tmp_path, {"registry openapi": [f"../{API}"]}), {API: content})
    code, [finding] = findings_of(project, "check")
    assert (code, finding["rule"], finding["file"]) == (1, "api-document", "registry/registry.yaml")
    assert cause in finding["message"]


@pytest.mark.parametrize(
    ("request_line", "expected"),
    [
        ("GET /v1/runs/7", ["GET /runs/{id}"]),
        ("GET /runs/latest/", ["GET /runs/latest"]),
        ("GET /runs/7.csv", ["GET /runs/{id}.csv"]),
        ("GET /teams/1/runs/7", ["GET /teams/{team}/runs/{id}"]),
        ("GET /%E6%9C%AC", ["GET /本"]),
        ("GET /x", ["GET /{page}"]),
        ("GET /", ["GET /"]),
        ("GET /x/y", []),
        ("PUT /runs/7", []),
    ],
)
def test_the_operation_of_a_request(request_line, expected):
    paths = ("/", "/{page}", "/本", "/runs/{id}", "/runs/latest", "/runs/{id}.csv", "/teams/{team}/runs/{id}")
    routes = Routes(Operation(method="GET", path=path) for path in paths)
    assert [each.name for each in routes.find(*request_line.split())] == expected


def test_verify_warns_of_a_type_that_the_operation_does_not_declare(tmp_path):
    project = with_api(tmp_path, document({"/runs/{id}": {"get": operation("conflict"), "put": operation()}}))
    url = "https://api.acme.example/v1/runs/s3cr3t"
    entries = [har_entry(409, body(), url=url, method=method) for method in ("GET", "PUT", "PUT", "POST")]
    code, findings = findings_of(write(project, {"a.har": har(*entries)}), "verify", "a.har")
    assert (code, [each["message"] for each in findings if each["severity"] != "note"]) == (
        0,
        ["`PUT /runs/{id}` returned `conflict`, which it does not declare (2 times)"],
    )
    succeed(project, "export", "catalog", "--out", "catalog.json")
    headers, request = {"Content-Type": PROBLEM_JSON}, httpx.Request("GET", url)
    response = httpx.Response(400, json=body("invalid"), headers=headers, request=request)
    assert [each.rule for each in verify_response(response, project / "catalog.json")] == ["undeclared-type"]


def test_a_group_leaves_out_another_apis_operations(tmp_path):
    paths = {
        "/v1/messages": {"post": operation("mail/busy", "invalid")},
        "/messages": {"post": operation("sms/busy", "invalid")},
    }
    busy = {"status": 409, "title": {"en": "Conflict", "ja": "競合"}}
    project = with_api(tmp_path, document(paths), {"problems/mail/busy": busy, "problems/sms/busy": busy})
    assert "/v1/messages" not in succeed(project, "export", "catalog", "--group", "sms").stdout
    sent = har_entry(409, body("sms/busy"), url="https://sms.acme.example/v1/messages", method="POST")
    write(project, {"a.har": har(sent)})
    for options, expected in (([], ["undeclared-type"]), (["--group", "sms"], [])):
        findings = findings_of(project, "verify", "a.har", *options)[1]
        assert [each["rule"] for each in findings if each["severity"] != "note"] == expected


def test_an_internal_operation_is_published_nowhere(tmp_path):
    internal = {"x-internal": True}
    get = operation("conflict")
    paths = {
        "/open": {"get": get | {"x-internal": False}, "put": get | internal | {"summary": "s3cr3t"}},
        "/s3cr3t/path": {"get": get, **internal},
        "/s3cr3t/file": {"$ref": "marked.json"},
        "/s3cr3t/beside": {"$ref": "unmarked.json", **internal},
        "/s3cr3t/text": {"get": get | {"x-internal": "yes"}},
        "/s3cr3t/empty": {"get": get, "x-internal": None},
        "/s3cr3t/root": {"$ref": "private.json#/paths/~1a"},
        "/s3cr3t/alias": {"get": {"$ref": "#/paths/~1s3cr3t~1path/get"}},
    }
    files = {"api/marked.json": {"get": get, **internal}, "api/unmarked.json": {"get": get}}
    files["api/private.json"] = {"paths": {"/a": {"get": get}}, **internal}
    project = write(with_api(tmp_path, document(paths), files=files), {"docs/en/index.md": "# Home"})
    assert returned_by(project)["conflict"] == ["GET /open"]
    assert located(project) == [
        ("internal-mark", "warning", f'"x-internal": {mark}') for mark in ('"yes"', "null")
    ]
    succeed(project, "build")
    site = snapshot(project / "site")
    assert any(b"GET /open" in content for name, content in site.items() if name.endswith("llms-full.txt"))
    assert [name for name, content in site.items() if b"s3cr3t" in content or b"PUT /open" in content] == []


def test_verify_does_not_take_an_internal_request_for_a_public_one(tmp_path):
    paths = {
        "/runs/{id}": {"get": operation()},
        "/runs/stuck": {"get": operation("conflict"), "x-internal": True},
        "/v1/runs/mail": {"get": operation("mail/busy"), "x-internal": True},
    }
    busy = {"status": 409, "title": {"en": "Busy", "ja": "使用中"}}
    project = with_api(tmp_path, document(paths), {"problems/mail/busy": busy, "problems/sms/busy": busy})
    sent = [
        har_entry(409, body(), url=f"https://api.acme.example/v1/runs/{end}", method="GET")
        for end in ("stuck", "mail")
    ]
    write(project, {"a.har": har(*sent)})
    for options, expected in (
        ([], []),
        (["--group", "sms"], ["`GET /runs/{id}` returned `conflict`, which it does not declare"]),
    ):
        findings = findings_of(project, "verify", "a.har", *options)[1]
        assert [finding["message"] for finding in findings if finding["severity"] != "note"] == expected
