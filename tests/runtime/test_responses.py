"""One suite of expected responses, for a real server of every framework.

An application is a row of APPS: a command that is run in apps/shop, with the port as its last argument. The
environment has CATALOG (a catalog.json) and PROJECT (its project). The application is in the group `billing`,
negotiates the language, renders the old field `message`, and has the routes that CASES asks for.
"""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import httpx
import pytest

from faultbook.runtime import Catalog
from support import ROOT, free_port, node_package, program, server, succeed, write
from support.exports import run

APPS = {
    "fastapi": [sys.executable, "on_fastapi.py"],
    "flask": [sys.executable, "on_flask.py"],
    "django": [sys.executable, "on_django.py"],
    "drf": [sys.executable, "on_drf.py"],
    "express": ["node", "on_express.mjs"],
    "fastify": ["node", "on_fastify.mjs"],
    "hono": ["node", "on_hono.mjs"],
}
PYTHON = ("fastapi", "flask", "django", "drf")
BASE = "https://docs.shop.example/errors/"  # only compared, never requested

# The shop's registry gets general types: two of `billing`, one of `mail`, and three of no group.
GENERAL = {
    "not-found": "status: 404\ncode: C404\ntitle: {en: Not found, ja: 見つかりません}\n",
    "billing/route-not-found": "status: 404\ncode: E1404\ntitle: {en: No such route, ja: 不明なルート}\n",
    "billing/bad-request": "status: 400\ntitle: {en: Bad part, ja: 不正な部分}\nparams: [part]\n",
    "mail/internal-error": "status: 500\ntitle: {en: Mail is down, ja: メールの障害}\n",
    "internal-error": "status: 500\ncode: C500\ntitle: {en: Internal error, ja: 内部エラー}\n",
    "unauthorized": "status: 401\ncode: C401\ntitle: {en: Unauthorized, ja: 認証が必要です}\n",
}
FIELD_MESSAGES = """\
  maxLength: {en: "Use at most {limit} characters.", ja: "{limit} 文字以内で入力してください。"}
  required: {en: This field is required., ja: この項目は必須です。}
"""


class Case(NamedTuple):
    request: str
    body: dict  # without `instance`, `request_id` and `message`, which follow from the rest
    language: str = "en"
    headers: tuple = ()
    content: str | None = None
    only: tuple = ()  # the applications, if it is not for all


def typed(slug, status, code, title, **members):
    return {"type": BASE + slug, "title": title, "status": status, "code": code, **members}


def blank(status, title, **members):
    return {"type": "about:blank", "title": title, "status": status, **members}


def no_invoice(title, detail, invoice_id):
    return typed("billing/invoice-not-found", 404, "E1001", title, detail=detail, invoice_id=invoice_id)


def invalid(*items, title="The request is not valid"):
    errors = [
        {"code": code, "detail": detail, "pointer" if place[0] == "#" else "parameter": place}
        | ({"constraints": {"limit" if code == "maxLength" else "max_length": 5}} if "5" in detail else {})
        for code, detail, place in items
    ]
    return typed("validation-error", 400, "C400", title, errors=errors)


def invalid_invoice(app, missing, too_long):
    content = '{"lines": [{"name": "tea"}, {"name": "hunter2"}]}'
    for language, title, first, second in (
        ("en", "The request is not valid", "This field is required.", "Use at most 5 characters."),
        ("ja", "リクエストが正しくありません", "この項目は必須です。", "5 文字以内で入力してください。"),
    ):
        body = invalid((missing, first, "#/customer"), (too_long, second, "#/lines/1/name"), title=title)
        yield Case("POST /invoices", body, language, content=content, only=(app,))


CRASH = typed("internal-error", 500, "C500", "Internal error")
NO_ROUTE = typed("billing/route-not-found", 404, "E1404", "No such route")
LIMITED = typed("rate-limit-exceeded", 429, "C429", "Rate limit exceeded", limit=60)
LIMITED["detail"] = "You may send 60 requests a minute."
NO_TEMPLATE = typed(
    "billing/template-not-found", 404, "E2001", "Invoice template not found", template="monthly"
)
NO_TEMPLATE["detail"] = "There is no invoice template named monthly."
DECLINED = typed(
    "billing/card-declined", 402, "E1002", "カードが承認されませんでした", amount=4800, last4="0005"
)
DECLINED["detail"] = "末尾が 0005 のカードで、4800 円の決済が承認されませんでした。"
WAIT = (("retry-after", "7"),)
DRF = ("drf",)
WORDED_BY_US = [
    {"code": "email_type", "detail": "正しいメールアドレスを入力してください。", "pointer": "#/email"},
    {
        "code": "max_length",
        "detail": "1 件以内で指定してください。",
        "pointer": "#/copies",
        "constraints": {"max_items": 1},
    },
]
WORDED_BY_THEM = [
    {"code": "custom", "detail": "Write a memo.", "pointer": "#/memo"},
    {"code": "custom", "detail": "Pick a plan.", "pointer": "#/plan"},
    {"code": "invalid", "detail": "Count them.", "pointer": "#/count"},
]

CASES = [
    Case(
        "GET /invoices/inv_42?key=hunter2",
        no_invoice("Invoice not found", "Invoice inv_42 was not found.", "inv_42"),
    ),
    Case(
        "GET /invoices/inv_42",
        no_invoice("請求書が見つかりません", "請求書 inv_42 が見つかりません。", "inv_42"),
        "ja",
    ),
    Case(
        "GET /invoices/%7Bcode%7D", no_invoice("Invoice not found", "Invoice {code} was not found.", "{code}")
    ),
    Case("GET /fail/written", no_invoice("請求書が見つかりません", "It was deleted.", "inv_1"), "ja"),
    Case("GET /fail/limited", LIMITED, headers=WAIT),
    # The service's own exceptions
    Case("GET /fail/mapped", NO_TEMPLATE),
    Case("GET /fail/converted", DECLINED, "ja"),
    Case("GET /fail/in-tasks", LIMITED, headers=WAIT, only=PYTHON),
    # Crashes
    Case("GET /fail/crash", CRASH),
    Case("GET /fail/crash", CRASH | {"title": "内部エラー"}, "ja"),
    Case("GET /fail/upstream", CRASH),
    Case("GET /fail/beside-a-crash", CRASH, only=PYTHON),
    # The framework's own errors
    Case("GET /none", NO_ROUTE),
    Case(
        "GET /private",
        typed("unauthorized", 401, "C401", "Unauthorized"),
        headers=(("www-authenticate", "Bearer"),),
    ),
    Case("DELETE /fail/limited", blank(405, "Method Not Allowed"), headers=(("allow", "GET"),)),
    Case("POST /invoices", blank(400, "Bad Request"), content="{hunter2"),
    *invalid_invoice("fastapi", "missing", "string_too_long"),
    *invalid_invoice("drf", "required", "max_length"),
    *invalid_invoice("express", "missing", "string_too_long"),
    *invalid_invoice("fastify", "required", "maxLength"),
    *invalid_invoice("hono", "missing", "string_too_long"),
    # The shop's type for 429 requires `limit`, which a throttle does not give.
    Case("GET /throttled", blank(429, "Too Many Requests"), headers=WAIT, only=DRF),
    Case("GET /fail/missing", NO_ROUTE, only=DRF),
    Case("GET /fail/moved", NO_ROUTE | {"detail": "Not found. Ask Aiko."}, only=DRF),
    Case("GET /fail/credit", blank(402, "Payment Required", detail="Your credit is used up."), only=DRF),
    Case("GET /fail/denied", blank(403, "Forbidden", detail="Ask Aiko."), only=DRF),
    Case(
        "GET /invoices?name=hunter2", invalid(("max_length", "Use at most 5 characters.", "name")), only=DRF
    ),
    Case(
        "POST /invoices",
        invalid(("no_lines", "Add a line.", "#")),
        content='{"customer": "c", "lines": []}',
        only=DRF,
    ),
    Case(
        "POST /invoices",
        invalid(("invalid", "The value is not valid", "#/order")),
        content='{"customer": "c", "lines": [], "order": "hunter2"}',
        only=DRF,
    ),
    Case(
        "POST /invoices",
        invalid(
            ("not_a_list", "Give a list.", "#/lines"),
            ("invalid_choice", "Choose one of the allowed values.", "#/currency"),
            ("max_length", "Use at most 5 characters.", "#/notes/a~1b/0/name"),
        ),
        content='{"customer": "c", "lines": 1, "currency": "USD", "notes": {"a/b": [{"name": "hunter2"}]}}',
        only=DRF,
    ),
    Case(
        "POST /invoices",
        typed(
            "validation-error",
            400,
            "C400",
            "リクエストが正しくありません",
            errors=WORDED_BY_US + WORDED_BY_THEM,
        ),
        "ja",
        content='{"customer": "c", "lines": [], "email": "hunter2", "copies": [1, 2], "memo": "", '
        '"plan": "hunter2", "count": "hunter2"}',
        only=DRF,
    ),
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = shutil.copytree(ROOT / "examples/shop", tmp_path_factory.mktemp("responses") / "shop")
    settings = (folder / "registry/registry.yaml").read_text("utf-8")
    files = {f"registry/problems/{slug}.yaml": text for slug, text in GENERAL.items()}
    files["registry/registry.yaml"] = settings.replace("field_errors:\n", "field_errors:\n" + FIELD_MESSAGES)
    succeed(write(folder, files), "export", "catalog", "--out", "catalog.json")
    succeed(folder, "export", "typescript", "--out", "errors.ts")
    return folder


@pytest.fixture(scope="module")
def client(request, shop):
    if request.param not in PYTHON:
        node_package(request.param)
    port, folder = free_port(), Path(__file__).parent / "apps/shop"
    env = {**os.environ, "CATALOG": str(shop / "catalog.json"), "PROJECT": str(shop)}
    with (
        server([*APPS[request.param], port], port, cwd=folder, env=env) as url,
        # Uvicorn closes the connection after a crash.
        httpx.Client(base_url=url, trust_env=False, headers={"Connection": "close"}) as client,
    ):
        client.cases = [case for case in CASES if request.param in (case.only or APPS)]
        yield client


def send(client, case):
    headers = {"Accept-Language": case.language, "X-Request-ID": "req_1", "Content-Type": "application/json"}
    return client.request(*case.request.split(), headers=headers, content=case.content)


every_app = pytest.mark.parametrize("client", APPS, indirect=True)


@every_app
def test_the_responses(client):
    for case in client.cases:
        response, body = send(client, case), case.body
        assert response.json() == body | {
            "instance": case.request.split()[1].partition("?")[0],
            "request_id": "req_1",
            "message": body.get("detail", body["title"]),
        }, case.request
        assert response.status_code == body["status"], case.request
        for name, value in (
            ("content-type", "application/problem+json"),
            ("content-language", case.language),
            ("vary", "Accept-Language"),
            ("x-request-id", "req_1"),
            *case.headers,
        ):
            assert value in response.headers.get_list(name, split_commas=True), (case.request, name)
        assert "hunter2" not in str(response.headers.raw), case.request


@every_app
def test_they_pass_verify(client, shop):
    responses = [send(client, case) for case in client.cases]
    records = (
        {"status": response.status_code, "headers": dict(response.headers), "body": response.text}
        for response in responses
    )
    result = succeed(shop, "verify", "-", "--format", "json", stdin="\n".join(map(json.dumps, records)))
    # Some cases use a code that `field_errors` lacks, to show the framework's own message.
    rules = {finding["rule"] for finding in json.loads(result.stdout)}
    assert rules - {"unregistered-field-error"} == {"never-seen"}


@every_app
def test_the_python_and_typescript_clients_read_it_in_their_own_language(client, shop):
    url, catalog = str(client.base_url.join("/invoices/inv_42")), Catalog.load(shop / "catalog.json")
    messages = {"en": "Invoice inv_42 was not found.", "ja": "請求書 inv_42 が見つかりません。"}
    for sent, wanted in (("en", "ja"), ("ja", "en")):
        expected = ["billing/invoice-not-found", "E1001", messages[sent], messages[wanted]]
        problem = catalog.parse_response(client.get(url, headers={"Accept-Language": sent}))
        assert [problem.slug, problem.code, problem.detail, problem.message(wanted)] == expected
        node_package("esbuild")
        command = [program("node"), Path(__file__).parent / "apps/shop/client.mjs", url, sent, wanted]
        assert json.loads(run(command, shop)) == expected


@every_app
def test_the_applications_own_response_is_left_alone(client):
    assert client.get("/own").text == "my own words"


@pytest.mark.parametrize("client", DRF, indirect=True)
def test_an_error_rolls_the_requests_transaction_back(client):
    for how in ("limited", "mapped", "credit", "crash", "nothing"):
        client.get(f"/fail/{how}")
    assert client.get("/fail/nothing").json() == ["nothing"]
