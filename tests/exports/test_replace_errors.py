"""`export openapi --for` on the document of a real FastAPI application, and a client generated from it."""

import json
import sys

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pydantic import BaseModel, Field

from faultbook.runtime import Catalog
from faultbook.runtime.fastapi import install
from support import BIN, faultbook, succeed, write
from support.exports import run
from support.openapi import API, document, operation, with_api

ENTRIES = {
    "registry/problems/validation-error.yaml": "status: 400\ntitle: {en: Not valid, ja: 入力エラー}\n",
    "registry/problems/no-item.yaml": "status: 404\ntitle: {en: No item, ja: 項目なし}\n",
}
READ = """
import json, sys, httpx
from client import Client
from client.api.default import add
from client.models import Item
answer = httpx.MockTransport(lambda request: httpx.Response(400, content=sys.stdin.read()))
client = Client("http://127.0.0.1", httpx_args={"transport": answer})
[field] = add.sync(client=client, body=Item("long")).errors
print(field.pointer, field.constraints["max_length"])
"""


class Item(BaseModel):
    name: str = Field(max_length=3)


class OldError(BaseModel):
    message: str


def application():
    app = FastAPI()
    responses = {404: {"model": OldError, "description": "No shelf."}, "5XX": {"model": OldError}}

    @app.post("/items", operation_id="add")
    def add(item: Item) -> Item:
        return item

    @app.get("/items/{name}", responses=responses, openapi_extra={"x-problem-types": ["no-item"]})
    def get(name: str):
        pass

    return app


def test_a_document_without_marks_gets_one_warning(project):
    stock = json.dumps(application().openapi()).replace("x-problem-types", "x-other")
    report = succeed(write(project, ENTRIES | {"api.json": stock}), "export", "openapi", "--for", "api.json")
    assert report.stderr.count("warning[") == report.stderr.count("--replace-errors") == 1


def test_a_generated_client_reads_what_the_server_sends(project):
    write(project, ENTRIES | {"api.json": json.dumps(application().openapi())})
    assert "--replace-errors" in succeed(project, "export", "openapi", "--for", "api.json").stderr
    succeed(
        project, "export", "openapi", "--for", "api.json", "--replace-errors", "--strict", "--out", "new.json"
    )
    text = (project / "new.json").read_text("utf-8")
    assert not [name for name in ("HTTPValidationError", "OldError", "Registered", '"422"') if name in text]
    responses = json.loads(text)["paths"]["/items/{name}"]["get"]["responses"]
    assert responses["404"]["description"] == "No shelf." and "NoItem" in str(responses["404"])
    assert list(responses["5XX"]["content"]) == ["application/problem+json"]
    assert run([BIN / "openapi-spec-validator", "new.json"], project) == "new.json: OK\n"

    app = application()
    install(app, Catalog(json.loads(succeed(project, "export", "catalog").stdout)))
    body = TestClient(app).post("/items", json={"name": "long"}).text
    write(project, {"config.yaml": "post_hooks: []"})
    options = ["--path=new.json", "--meta=none", "--output-path=client", "--config=config.yaml"]
    run([BIN / "openapi-python-client", "generate", *options], project)
    assert run([sys.executable, "-c", READ], project, body) == "#/name 3\n"


def test_only_what_the_replaced_responses_used_is_dropped(project):
    def body(name):
        return {"description": "d", "content": {"application/json": {"schema": schema(name)}}}

    def schema(name):
        return {"$ref": f"#/components/schemas/{name}"}

    schemas = {"Old": {"anyOf": [schema("Part"), schema("Shared")]}, "Part": {}, "Shared": {}, "Data": {}}
    components = {"schemas": schemas | {"Spare": schema("Shared")}, "responses": {"Gone": body("Old")}}
    paths = {
        "/a": {"get": operation(r410={"$ref": "#/components/responses/Gone"}, rdefault=body("Old"))},
        "/b": {"get": {"responses": {"default": body("Data")}}},
    }
    with_api(project, document(paths, components=components))
    result = json.loads(succeed(project, "export", "openapi", "--for", API, "--replace-errors").stdout)
    assert set(result["components"]["schemas"]) == {"Shared", "Data", "Spare", "Problem", "RequestIdMember"}
    assert not result["components"]["responses"]
    assert faultbook(project, "export", "openapi", "--replace-errors").returncode == 2


@pytest.mark.parametrize("options", [(), ("--internal",)])
def test_an_internal_slug_is_published_only_on_request(project, options):
    with_api(project, document({"/a": {"get": operation("no-item", "secret")}}))
    write(project, ENTRIES | {"registry/problems/secret.yaml": "status: 409\ntitle: T\ninternal: true\n"})
    result = succeed(project, "export", "openapi", "--for", API, "--strict", *options)
    assert ("secret" in result.stdout, result.stderr) == (bool(options), "")
