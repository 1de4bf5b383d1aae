"""Options and mappings of `install`, and FastAPI's validation, through in-process applications."""

import asyncio
import datetime
import importlib
import json
import shutil
import uuid
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import flask
import httpx
import pytest
from fastapi import FastAPI, Header, HTTPException
from pydantic import BaseModel, ByteSize, Field, ValidationError, field_validator
from pydantic_core import PydanticCustomError
from pydantic_core._pydantic_core import list_all_errors
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from faultbook.runtime import flask as flask_adapter
from faultbook.runtime.core.field_errors import MAX_ERRORS
from faultbook.runtime.languages import preferred_locale
from faultbook.runtime.server.pydantic_errors import field_errors
from faultbook.runtime.starlette import install
from support import SETTINGS
from support.runtime import BASE, catalog_of, reference, reference_bytes

catalog = reference()


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"]


class Order(BaseModel):
    name: str
    odd: int = Field(0, alias="a/b~c 名")
    sizes: list[int] = []
    either: int | list[int] = 0
    pet: Annotated[Cat | Dog, Field(discriminator="kind")] | None = None
    id: uuid.UUID | None = None
    day: datetime.date | None = None
    code: str = ""
    zone: ZoneInfo | None = None
    size: ByteSize | None = None
    limits: dict[int, int] = {}

    @field_validator("code")
    @classmethod
    def check(cls, code):
        if code.startswith("!"):
            raise PydanticCustomError("codec", "codec must be one of h264, vp9")
        if code.startswith("="):
            raise PydanticCustomError("value_error", "Input should be h264, not {error}", {"error": code[1:]})
        if code.startswith("#"):
            raise ValueError(f"bad number {code[1:].replace('-', '')}")
        assert not code.startswith("?"), code[::-1]
        return str(int(code.lower()[1:]))


def make_app(catalog=catalog, **options):
    app = FastAPI()
    install(app, catalog, **options)

    @app.post("/orders")
    def order(order: Order, page: int = 1, x_count: Annotated[int, Header()] = 0):
        pass

    @app.get("/status/{status}")
    def status(status: int, detail: str | None = None):
        raise HTTPException(status, detail, {"WWW-Authenticate": "Basic"} if detail else None)

    return app


def call(app, method, path, **request):
    async def send():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return await client.request(method, "http://127.0.0.1" + path, **request)

    return asyncio.run(send())


def errors_for(**order):
    response = call(make_app(), "POST", "/orders", json={"name": "n", **order})
    assert (response.status_code, response.json()["type"]) == (400, BASE + "validation-error")
    return response.json()["errors"]


@pytest.mark.parametrize(
    ("order", "pointers"),
    [
        ({"name": None, "sizes": [1, "x"]}, ["#/name", "#/sizes/1"]),
        ({"a/b~c 名": "x"}, ["#/a~1b~0c%20%E5%90%8D"]),
        ({"either": "x"}, ["#/either", "#/either"]),
        ({"pet": {"kind": "cat"}}, ["#/pet/lives"]),
        ({"limits": {"hunter2": 1, "7": "x"}}, ["#/limits", "#/limits/7"]),
    ],
)
def test_pointers_lead_into_the_body(order, pointers):
    assert [error["pointer"] for error in errors_for(**order)] == pointers


def test_parameters_and_headers_are_named():
    errors = call(make_app(), "POST", "/orders?page=x", headers={"X-Count": "x"}).json()["errors"]
    places = [
        {name: value for name, value in error.items() if name not in ("code", "detail")} for error in errors
    ]
    assert places == [{"parameter": "page"}, {"header": "x-count"}, {"pointer": "#"}]


@pytest.mark.parametrize(
    ("order", "detail"),
    [
        ({"pet": {"kind": "hunter2"}}, "Choose from 'cat', 'dog'."),
        ({"id": "hunter2"}, "Enter a valid UUID."),
        ({"day": "hunter2"}, "Enter a valid date."),
        ({"code": "xHUNTER2"}, "The value is not valid"),
        ({"code": "#4111-1111-1111-1111"}, "The value is not valid"),
        ({"code": "?hunter2"}, "The value is not valid"),
        ({"code": "!h264x"}, "codec must be one of h264, vp9"),
        ({"code": "=h264x"}, "Input should be h264, not h264x"),
        ({"zone": "hunter2"}, "Input should be a valid timezone"),
        ({"size": "1 hunter"}, "Input should have a valid byte unit"),
    ],
)
def test_rejected_input_is_not_echoed(order, detail):
    assert [error["detail"] for error in errors_for(**order)] == [detail]


def test_a_bare_exception_is_withheld_without_its_context_too():
    with pytest.raises(ValidationError) as caught:
        Order(name="n", code="#4111-1111")
    errors = field_errors(caught.value.errors(include_context=False), None)
    assert [(error.detail, error.constraints) for error in errors] == [("The value is not valid", {})]


def test_no_message_of_pydantic_quotes_the_input():
    quoting = ("error", "encoding_error", "tag", "tz_actual")
    for known in list_all_errors():
        context = {name: "hunter2" if name in quoting else "1" for name in known["example_context"] or ()}
        message = known["message_template_python"].format(expected_plural="", **context)
        [error] = field_errors([{"type": known["type"], "msg": message, "ctx": context}], None)
        assert "hunter2" not in str(vars(error))
        assert "hunter2" in message or error.detail == message


def test_the_list_of_errors_is_bounded():
    assert len(errors_for(sizes=["x"] * 500)) == MAX_ERRORS


def test_malformed_json_is_a_plain_400():
    response = call(
        make_app(), "POST", "/orders", content="{hunter2", headers={"Content-Type": "application/json"}
    )
    assert response.json()["type"] == BASE + "bad-request" and "hunter2" not in response.text


def test_a_written_detail_and_its_headers_are_kept():
    response = call(make_app(challenge="Key"), "GET", "/status/401?detail=Expired.")
    assert (response.json()["detail"], response.headers["www-authenticate"]) == ("Expired.", "Basic")
    assert call(make_app(challenge="Key"), "GET", "/status/401").headers["www-authenticate"] == "Key"
    assert call(make_app(), "GET", "/status/405").headers["allow"] == ""


def test_the_first_locale_is_the_default():
    response = call(make_app(), "GET", "/status/403", headers={"Accept-Language": "ja"})
    assert response.json()["title"] == catalog.problems["forbidden"].title("en")
    assert "vary" not in response.headers


def test_only_a_general_type_stands_for_a_status(tmp_path):
    files = {
        "registry/problems/user-not-found.yaml": "status: 404\ntitle: No such user\n",
        "registry/problems/PERMISSION_DENIED.yaml": "status: 403\ntitle: Denied\n",
        "registry/problems/410.yaml": "status: 410\ntitle: Gone\n",
        "registry/problems/conflict.yaml": "status: 400\ntitle: Not a 409\n",
    }
    app = make_app(catalog_of(tmp_path, files))
    bodies = {status: call(app, "GET", f"/status/{status}").json() for status in (403, 404, 409, 410)}
    assert [body["type"].rpartition("/")[2] for body in bodies.values()] == [
        "PERMISSION_DENIED",
        "about:blank",
        "about:blank",
        "410",
    ]
    assert bodies[404] == {
        "type": "about:blank",
        "title": "Not Found",
        "status": 404,
        "instance": "/status/404",
    }
    invalid = call(app, "POST", "/orders", json={}).json()
    assert (invalid["status"], invalid["errors"]) == (
        422,
        [{"code": "missing", "detail": "This field is required.", "pointer": "#/name"}],
    )


def test_the_mapping_is_configurable():
    app = make_app(types={404: None, 409: "idempotency-in-flight", "validation": "unprocessable-entity"})
    assert call(app, "GET", "/none").json()["type"] == "about:blank"
    assert call(app, "GET", "/status/409").json()["type"] == BASE + "idempotency-in-flight"
    invalid = call(app, "POST", "/orders", json={}).json()
    assert (invalid["status"], invalid["detail"]) == (422, "#/name: This field is required.")
    assert "errors" not in invalid  # this type does not declare it


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"types": {404: "conflict"}}, "`conflict` cannot stand for 404: its status is 409"),
        ({"types": {409: "conflcit"}}, "did you mean `conflict`"),
        ({"types": {"404": None}}, "a status from 400 to 599"),
        ({"negotiate": True}, "`negotiate` is not an option"),
        ({"group": "billing"}, "`billing` is not a group"),
        ({"exceptions": {KeyError: "conflcit"}}, "did you mean `conflict`"),
        ({"exceptions": {"KeyError": "conflict"}}, "is an exception class"),
        ({"exceptions": {KeyError: 409}}, "give KeyError a slug or a function"),
        ({"exceptions": {Exception: "internal-error"}}, "would hide every crash"),
    ],
)
def test_a_wrong_option_fails_at_once(options, message):
    with pytest.raises((LookupError, TypeError, ValueError), match=message):
        make_app(**options)


def test_the_request_id_goes_where_the_registry_has_it(tmp_path):
    files = {
        "registry/registry.yaml": SETTINGS
        + "members:\n  requestId: {schema: {type: string}, description: x}\n",
        "registry/problems/gone.yaml": "status: 410\ntitle: Gone\nmembers: {requestId: {required: true}}\n",
    }
    own = catalog_of(tmp_path, files)
    own.error("gone")  # not missing: `install` fills it in
    app = make_app(own, request_id=lambda request: request.headers["mine"], request_id_header="Trace")
    assert call(app, "GET", "/status/410", headers={"Mine": "m1"}).json()["requestId"] == "m1"
    other = call(app, "GET", "/none", headers={"Trace": "t1"})  # the function fails
    assert other.headers["trace"] == "t1" and "requestId" not in other.json()


def test_an_ungrouped_server_takes_no_groups_type_and_one_with_params_is_refused(tmp_path):
    files = {
        "registry/problems/billing/not-found.yaml": "status: 404\ntitle: Not here\n",
        "registry/problems/gone.yaml": "status: 410\ntitle: Gone\nparams: [since]\n",
    }
    own = catalog_of(tmp_path, files)
    assert [call(make_app(own), "GET", path).json()["type"] for path in ("/none", "/status/410")] == [
        "about:blank"
    ] * 2
    with pytest.raises(ValueError, match="it requires `since`"):
        make_app(own, types={410: "gone"})


def test_a_framework_error_has_its_types_code_and_message(tmp_path):
    members = """
code_member: number
members:
  number: {schema: {type: integer}, description: x}
  request_id: {schema: {type: string}, description: x}
"""
    entry = """
status: 410
code: "41"
title: {en: Gone, ja: 削除済み}
detail: {en: "Quote {request_id}.", ja: "{request_id} をお伝えください。"}
members: {request_id: required, number: required}
"""
    own = catalog_of(
        tmp_path, {"registry/registry.yaml": SETTINGS + members, "registry/problems/gone.yaml": entry}
    )
    app = make_app(own, negotiate_language=True)

    @app.get("/old")
    def old():
        raise HTTPException(410, {"number": 7})

    body = call(app, "GET", "/old", headers={"Accept-Language": "ja", "X-Request-ID": "r1"}).json()
    assert (body["number"], body["detail_number"], body["detail"]) == (41, 7, "r1 をお伝えください。")


class Limits(BaseModel):
    price: Decimal = Field(gt=Decimal("0.5"))
    tags: list[int] = Field(max_length=1)
    id: uuid.UUID


def field_errors_with(folder, items, messages=""):
    members = {"errors": {"schema": {"type": "array", "items": items}, "description": "x"}}
    files = {
        "registry/registry.yaml": f"{SETTINGS}members: {json.dumps(members)}\n{messages}",
        "registry/problems/validation-error.yaml": "status: 400\ntitle: Invalid\nmembers: [errors]\n",
    }
    app = make_app(catalog_of(folder, files), negotiate_language=True)

    @app.post("/limits")
    def limits(limits: Limits):
        pass

    content = {"price": 0, "tags": [1, 2], "id": "hunter2"}
    return call(app, "POST", "/limits", json=content, headers={"Accept-Language": "ja"}).json()["errors"]


def test_a_field_errors_message_is_filled_only_from_constraints(tmp_path):
    messages = """field_errors:
  greater_than: {en: "Above {gt}.", ja: "{gt} より大きい値"}
  too_long: "At most {max_length}."
  uuid_parsing: "Not a UUID: {error}"
"""
    assert [(item["code"], item["detail"]) for item in field_errors_with(tmp_path, {}, messages)] == [
        ("greater_than", "0.5 より大きい値"),
        ("too_long", "At most 1."),
        ("uuid_parsing", "正しい UUID を入力してください。"),
    ]


@pytest.mark.parametrize(
    ("items", "messages", "keys"),
    [
        ({}, "", "code detail pointer constraints"),
        ({"properties": {"constraints": {"type": "array"}}}, "", "code detail pointer"),
        ({"properties": {"code": {"enum": ["a"]}}}, "", "detail pointer"),
        ({"properties": {"detail": {}}, "additionalProperties": False}, "", "detail"),
        ({"maxProperties": 2}, "", "detail pointer"),
        ({"required": ["code"], "maxProperties": 3}, "", "code detail pointer"),
        (
            {"properties": {"code": {"type": "integer"}}},
            "field_errors: {missing: Required.}",
            "detail pointer",
        ),
    ],
)
def test_an_item_fits_the_registrys_own_schema(tmp_path, items, messages, keys):
    assert list(field_errors_with(tmp_path, items, messages)[0]) == keys.split()


def test_a_path_cannot_make_instance_name_a_host():
    assert call(make_app(), "GET", "//other.example/x").json()["instance"] == "/.//other.example/x"


def test_plain_starlette_and_its_body_limit():
    async def read(request):
        return Response(await request.body())

    app = Starlette(routes=[Route("/", read, methods=["POST"])], max_body_size=4)
    install(app, catalog)
    assert call(app, "POST", "/", content=b"abcd").content == b"abcd"
    assert call(app, "POST", "/", content=b"abcde").json()["title"] == "Content Too Large"


def test_flask_still_shows_teardown_the_exception_and_keeps_a_written_description():
    app, seen = flask.Flask(__name__), []
    flask_adapter.install(app, catalog)
    app.teardown_request(seen.append)
    app.add_url_rule("/crash", "crash", lambda: 1 / 0)
    app.add_url_rule("/gone", "gone", lambda: flask.abort(404, "No such run."))
    assert app.test_client().get("/crash").json["type"] == BASE + "internal-error"
    assert [type(error) for error in seen] == [ZeroDivisionError]
    assert app.test_client().get("/gone").json["detail"] == "No such run."


@pytest.mark.parametrize(
    ("header", "chosen"),
    [
        ("ja-JP", "ja"),
        ("JA;q=0.5, en;q=0.4", "ja"),
        ("pt", "pt-BR"),
        ("en;q=0, *", "ja"),
        ("en;q=0.1, *;q=0.5", "ja"),
        ("ja-JP, ja;q=0", None),
        ("fr", None),
        ("ja;q=high,,;", None),
        ("", None),
    ],
)
def test_accept_language(header, chosen):
    assert preferred_locale(header, ["en", "ja", "pt-BR"]) == chosen


def test_the_catalog_may_come_from_an_exported_copy_of_the_runtime(tmp_path, monkeypatch):
    shutil.copytree(Path(flask_adapter.__file__).parent, tmp_path / "copied_runtime")
    monkeypatch.syspath_prepend(tmp_path)
    copied = importlib.import_module("copied_runtime").Catalog(json.loads(reference_bytes()))
    app = make_app(copied)

    @app.get("/busy")
    def busy():
        raise copied.error("conflict")

    assert call(app, "GET", "/busy").json()["type"] == BASE + "conflict"
