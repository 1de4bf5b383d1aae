"""examples/shop/service.py under uvicorn, read by both clients and checked by `verify`."""

import json
import shutil
import sys

import httpx
import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import validate

from faultbook.runtime import Catalog
from support import ROOT, free_port, program, server, succeed
from support.exports import compile_module, run

REQUESTS = [
    ("get", "/invoices/{invoice_id}", None),
    ("post", "/payments", {"amount": 4800, "last4": "0005"}),
    ("post", "/payments", {"amount": 0}),
]
TEXTS = {
    "en": [
        "Invoice inv_42 was not found.",
        "A payment of 4800 yen was declined for the card that ends in 0005.",
        ["Use a number above 0.", "This field is required."],
    ],
    "ja": [
        "請求書 inv_42 が見つかりません。",
        "末尾が 0005 のカードで、4800 円の決済が承認されませんでした。",
        ["0 より大きい数値を入力してください。", "この項目は必須です。"],
    ],
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = shutil.copytree(ROOT / "examples/shop", tmp_path_factory.mktemp("service") / "shop")
    succeed(folder, "export", "catalog", "--out", "catalog.json")
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "service:app", "--host", "127.0.0.1", "--port", port]
    with server(command, port, cwd=folder) as url, httpx.Client(base_url=url, trust_env=False) as client:
        client.folder, client.catalog = folder, Catalog.load(folder / "catalog.json")
        yield client


def failures(shop, language):
    headers = {"Accept-Language": language}
    return [
        shop.request(method, path.format(invoice_id="inv_42"), json=body, headers=headers)
        for method, path, body in REQUESTS
    ]


@pytest.mark.parametrize(("language", "other"), [("en", "ja"), ("ja", "en")])
def test_a_client_reads_its_errors_in_either_language(shop, language, other):
    missing, declined, invalid = map(shop.catalog.parse_response, failures(shop, language))
    assert [missing.code, declined.code, invalid.code] == ["E1001", "E1002", "C400"]
    fields = [item["detail"] for item in invalid.extensions["errors"]]
    assert [missing.detail, declined.detail, fields] == TEXTS[language]
    assert [missing.message(other), declined.message(other)] == TEXTS[other][:2]


def test_the_typescript_client_reads_them_too(shop):
    succeed(shop.folder, "export", "typescript", "--out", "errors.mts")
    compile_module(shop.folder)
    script = """
        import { messageOf, readProblem } from "./errors.mjs";
        const read = [];
        for (const language of ["en", "ja"]) {
          const response = await fetch(process.argv[1], { headers: { "Accept-Language": language } });
          const problem = await readProblem(response);
          read.push([problem.code, problem.detail, messageOf(problem, "en"), messageOf(problem, "ja")]);
        }
        console.log(JSON.stringify(read));
    """
    command = [program("node"), "--input-type=module", "-e", script, shop.base_url.join("/invoices/inv_42")]
    both = [TEXTS["en"][0], TEXTS["ja"][0]]
    assert json.loads(run(command, shop.folder)) == [["E1001", sent, *both] for sent in both]


def test_a_failed_export(shop):
    failure = shop.catalog.parse_async(shop.get("/exports/2026-12", headers={"Accept-Language": "ja"}).json())
    assert failure.detail == "2026-12 の請求書をエクスポートできませんでした。"
    assert failure.message("en") == "The invoices of 2026-12 could not be exported."


def test_its_errors_pass_verify(shop):
    responses = [*failures(shop, "en"), *failures(shop, "ja"), shop.get("/exports/2026-12")]
    records = (
        {"status": response.status_code, "headers": dict(response.headers), "body": response.text}
        for response in responses
    )
    succeed(shop.folder, "verify", "-", "--strict", stdin="\n".join(map(json.dumps, records)))


def test_its_errors_fit_its_own_document(shop):
    document = shop.get("/openapi.json").json()
    validate(document)
    for (method, path, _), response in zip(REQUESTS, failures(shop, "ja"), strict=True):
        described = document["paths"][path][method]["responses"][str(response.status_code)]
        schema = described["content"][response.headers["content-type"]]["schema"]
        validator = Draft202012Validator(schema | {"components": document["components"]})
        validator.validate(response.json())
        assert not validator.is_valid(response.json() | {"code": "E0"})
