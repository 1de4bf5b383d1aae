"""Linters and client generators, on the example's document in both versions of OpenAPI."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from support import BIN, ROOT, node_package, program, succeed, write
from support.exports import run, tsc

DOCUMENTS = ["public-3.0.yaml", "public-3.1.yaml"]
OFFLINE = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true", "SCARF_ANALYTICS": "false"}
ODD = """\
    status: 429
    title: <b>a</b>
    description: <script>b</script>
    params:
      until: {schema: {type: [string, "null"]}, example: soon}
      ids: {schema: {type: array}, example: [1]}
      share: {schema: {type: number, exclusiveMinimum: 0}, example: 0.5}
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    project = shutil.copytree(ROOT / "examples/shop", tmp_path_factory.mktemp("tools") / "shop")
    source = (
        (project / "api/openapi.yaml")
        .read_text("utf-8")
        .replace("[rate-limit-exceeded]", "[rate-limit-exceeded, odd]")
    )
    # One operation refers to the export, as a document did before `--for`.
    referring = source.replace(
        "description: Nothing was charged.", "$ref: errors.yaml#/components/responses/Status402"
    )
    write(
        project,
        {
            "registry/problems/odd.yaml": ODD,
            "3.0.yaml": referring,
            "3.1.yaml": source.replace("3.0.3", "3.1.0"),
        },
    )
    succeed(project, "export", "openapi", "--openapi-version", "3.0", "--out", "errors.yaml")
    for name in DOCUMENTS:
        succeed(project, "export", "openapi", "--for", name.removeprefix("public-"), "--out", name)
    return project


def node_tool(folder, script, *arguments):
    command = [program("node"), node_package(script), *arguments]
    result = subprocess.run(
        command, cwd=folder, env=os.environ | OFFLINE, capture_output=True, encoding="utf-8", timeout=200
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_openapi_spec_validator(shop):
    assert run([BIN / "openapi-spec-validator", "3.0.yaml", *DOCUMENTS], shop).count(": OK") == 3


def test_redocly(shop):
    def rules(name):
        report = node_tool(shop, "@redocly/cli/bin/cli.js", "lint", "--format=json", name)
        return {problem["ruleId"] for problem in json.loads(report)["problems"]}

    of_the_source = rules("3.1.yaml")
    for name in ("3.0.yaml", *DOCUMENTS):
        assert rules(name) <= of_the_source, name


def test_spectral(shop):
    write(shop, {".spectral.yaml": "extends: spectral:oas"})
    script, names = "@stoplight/spectral-cli/dist/index.js", ["3.1.yaml", "3.0.yaml", *DOCUMENTS]
    found = json.loads(node_tool(shop, script, "lint", "--quiet", "--format=json", *names))
    assert {result["code"] for result in found} == {
        result["code"] for result in found if result["source"].endswith("/3.1.yaml")
    }


@pytest.mark.parametrize("name", DOCUMENTS)
def test_openapi_typescript(shop, name):
    node_tool(shop, "openapi-typescript/bin/cli.js", name, "--output", "api.d.ts")
    use = """\
        import type { components, operations } from "./api";
        type Refusal = operations["payInvoice"]["responses"][402]["content"]["application/problem+json"];
        export const later: Refusal = { type: "urn:added-later" };
        declare const declined: components["schemas"]["BillingCardDeclined"];
        export const values: [number, "E1002"] = [declined.amount, declined.code];
    """
    tsc(write(shop, {"use.ts": use}), "--noEmit", "--lib", "es5", "--skipLibCheck", "use.ts")


@pytest.mark.parametrize("name", DOCUMENTS)
def test_openapi_python_client_has_a_model_for_each_type(shop, name):
    write(shop, {"client.yaml": "post_hooks: []"})
    options = [
        "--meta=none",
        "--output-path=client",
        "--config=client.yaml",
        "--overwrite",
        "--fail-on-warning",
    ]
    run([BIN / "openapi-python-client", "generate", "--path", name, *options], shop)
    use = """if True:
        import json, sys, httpx
        from client import Client
        from client.api.default import pay_invoice
        from client import models

        for body in json.load(sys.stdin):
            transport = httpx.MockTransport(lambda request: httpx.Response(body["status"], json=body))
            client = Client("http://127.0.0.1", httpx_args={"transport": transport})
            print(type(pay_invoice.sync(client=client)).__name__)
        print(*models.__all__)
    """
    catalog = json.loads(succeed(shop, "export", "catalog").stdout)
    examples = {problem["slug"]: problem["examples"][0] for problem in catalog["problems"]}
    bodies = [
        examples[slug]
        for slug in ("billing/card-declined", "billing/template-not-found", "odd", "validation-error")
    ]
    *read, models = run(
        [sys.executable, "-c", use], shop, json.dumps([*bodies, {"type": "urn:later", "status": 404}])
    ).splitlines()
    assert read == ["BillingCardDeclined", "BillingTemplateNotFound", "Odd", "ValidationError", "Problem"]
    assert {"BillingInvoiceNotFound", "MailTemplateNotFound", "MailVariableMissing", "RateLimitExceeded"} < {
        *models.split()
    }
