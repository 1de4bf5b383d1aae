"""The manual's Go and Java, in real servers: `verify` passes them, and every client reads them."""

import json
import shutil
from pathlib import Path

import httpx
import pytest

from faultbook.runtime import Catalog
from support import ROOT, free_port, manual_blocks, missing, program, server, snapshot, succeed, write
from support.exports import compile_module, run
from support.languages import build_go, build_java

HERE = Path(__file__).parent
PATHS = ["/invoice?id=inv_42", "/card", "/variables", "/limit", "/invalid", "/relayed"]
READER = """\
import { readProblem } from "./errors.mjs";

const problem = await readProblem(await fetch(process.argv[2]));
console.log(JSON.stringify([problem.type, problem.extensions.invoice_id]));
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return write(tmp_path_factory.mktemp("shop"), snapshot(ROOT / "examples/shop"))


@pytest.fixture(scope="module")
def catalog(shop):
    return Catalog(json.loads(succeed(shop, "export", "catalog").stdout))


@pytest.fixture(scope="module", params=["go", "java"])
def command(request, shop, tmp_path_factory):
    language, folder = request.param, tmp_path_factory.mktemp("service")
    write(folder, {block.title: block.text.encode() for block in manual_blocks("languages", language)})
    shutil.copy(next((HERE / "services").glob(f"*.{language}")), folder)
    if language == "go":
        succeed(shop, "export", "go", "--out", folder / "apierrors")
        return build_go(folder)
    succeed(shop, "export", "java", "--out", folder / "errors", "--package", "com.shop.errors")
    return [*build_java(folder), "Service"]


@pytest.fixture(scope="module")
def url(command):
    port = free_port()
    with server([*command, "serve", port], port) as url:
        yield url


def test_verify_passes(shop, url):
    curl = [program("curl"), "-si", "--noproxy", "*", *(url + path for path in PATHS)]
    recorded = "".join(run([*curl, "-H", f"Accept-Language: {tag}"], shop) for tag in ("en", "ja"))
    report = succeed(shop, "verify", "--strict", "-", stdin=recorded)
    assert str(2 * len(PATHS)) in (report.stdout + report.stderr).splitlines()[-1]


def test_python_reads_the_body_that_it_would_send(catalog, url):
    response = httpx.get(f"{url}/card", headers={"X-Request-ID": "req_1"})
    own = catalog.error(
        "billing/card-declined", amount=4800, last4="0005", request_id="req_1", instance="/card"
    )
    assert response.json() == own.problem.as_dict()
    assert catalog.parse_response(response).message("ja") == own.problem.message("ja")
    assert catalog.parse_response(httpx.get(f"{url}/limit")).retry_after() == 7


def test_a_field_without_a_detail_gets_the_stand_in(url):
    [item] = httpx.get(f"{url}/invalid").json()["errors"]
    assert item == {"code": "missing", "detail": "The value is not valid", "pointer": "#/to"}


def test_the_language_is_negotiated(url):
    response = httpx.get(
        url + "/invoice?id=%7Bx%7D%3Cb%3E", headers={"Accept-Language": "fr, ja-JP;q=0.8, en;q=0.5"}
    )
    assert response.json()["detail"] == "請求書 {x}<b> が見つかりません。"
    assert (response.headers["content-language"], response.headers["vary"]) == ("ja", "Accept-Language")


def test_a_received_problem_is_not_passed_on(url):
    response = httpx.get(f"{url}/relayed")
    assert (response.status_code, response.json()["type"]) == (500, "about:blank")
    assert "secret" not in response.text


@pytest.fixture(scope="module")
def typescript(shop, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("typescript"), {"read.mjs": READER})
    succeed(shop, "export", "typescript", "--out", folder / "errors.mts")
    compile_module(folder, "--noCheck")  # test_node.py checks this module's types.
    return folder


def test_typescript_reads_it(typescript, url):
    found = json.loads(run([program("node"), "read.mjs", url + PATHS[0]], typescript))
    assert found == ["https://docs.shop.example/errors/billing/invoice-not-found", "inv_42"]


@pytest.mark.parametrize("path", ["/invoice?id=inv_42", "/earlier-name"])
def test_its_own_client_reads_it(command, url, path):
    assert run([*command, "read", url + path], HERE) == "inv_42: 請求書 inv_42 が見つかりません。"


@pytest.mark.parametrize("path", ["/invoice?id=inv_42", "/earlier-name"])
def test_an_earlier_name_catches_either_type(command, url, path):
    assert run([*command, "read-earlier", url + path], HERE) == "inv_42"


def test_an_asynchronous_error_is_typed(command, catalog):
    resource, month = run([*command, "fail"], HERE).splitlines()
    assert json.loads(resource)["error"] == catalog.async_error(
        "billing/export_failed", month="2026-12", locale="ja"
    )
    assert month == "2026-12"


@pytest.mark.parametrize("language", ["go", "java"])
def test_what_a_program_sees(tmp_path, language):
    """The programs hold their own assertions, about the reference registry."""
    succeed(ROOT, "export", language, "--out", tmp_path / "api", "--package", "api")
    shutil.copy(next((HERE / "programs").glob(f"*.{language}")), tmp_path)
    if language == "go":
        command = build_go(tmp_path)
    else:
        jars = [Path(f"/usr/share/java/jackson-{part}.jar") for part in ("annotations", "core", "databind")]
        if not all(jar.exists() for jar in jars):
            missing("libjackson2-databind-java is not installed")
        command = [*build_java(tmp_path, jars), "Usage"]
    succeed(ROOT, "verify", "--strict", "-", stdin=run(command, tmp_path))
