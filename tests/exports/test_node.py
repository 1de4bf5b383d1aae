"""The shop's TypeScript module with its real neighbours, and every program in docs/manual/node.md."""

import json
import random
import re
import shutil
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from faultbook.runtime import Catalog
from faultbook.runtime.languages import match_locale
from faultbook.runtime.server.responder import Incoming, Responder
from support import ROOT, SETTINGS, manual_blocks, node_package, program, shell, succeed, write
from support.exports import run, tsc

TYPED_USE = """\
import type { AsyncFailure, BillingCardDeclined, Problem, ProblemError } from "./errors.js";
import { AsyncCode, createAsyncError, createProblem, httpErrors } from "./errors.js";
import { isAsyncFailure, isProblem } from "./errors.js";

createProblem("billing/card-refused");
createProblem("mail/variable-missing", { names: ["a"], request_id: undefined });
createAsyncError("mail/bounced");
createAsyncError(AsyncCode.BillingExportFailed, { month: "May" });
// @ts-expect-error: no such slug
createProblem("invoice-not-found", { invoice_id: "a" });
// @ts-expect-error: a param is required
createProblem("billing/invoice-not-found");
// @ts-expect-error: so is this member
createProblem("rate-limit-exceeded", {});
// @ts-expect-error: an amount is a number
createProblem("billing/card-declined", { amount: "1", last4: "0005" });
// @ts-expect-error: not a value of this type
createProblem("billing/card-refused", { amount: 1 });
// @ts-expect-error: a param is required
createAsyncError("billing/export_failed", {});
// @ts-expect-error: it has no params
createAsyncError("mail/bounced", { month: "May" });

export function narrow(problem: Problem): BillingCardDeclined | string | undefined {
  if (problem.slug === "billing/card-declined") return problem;
  if (isProblem(problem, "no-such-invoice")) return problem.extensions.invoice_id;
  if (problem.type === "urn:added:later") return String(problem.extensions.added);
  return problem.extensions.request_id;
}

export function byStatus(error: ProblemError): number | string | null {
  if (error instanceof httpErrors.Conflict) return error.httpStatus satisfies 409;
  if (error instanceof httpErrors.ClientError) return error.code;
  return error instanceof httpErrors.ServerError ? error.requestId : error.attempts;
}

export function month(failure: AsyncFailure): string | null | undefined {
  return isAsyncFailure(failure, "billing/export_failed") ? failure.extensions.month : failure.code;
}
"""
DECORATORS = ("--experimentalDecorators", "--emitDecoratorMetadata")  # NestJS needs these.
ANSWER = """\
import { text } from "node:stream/consumers";
import { createProblem, toResponse } from "./errors.js";

const answer = async ([path, language]) => {
  const headers = { "accept-language": language, "x-request-id": "r" };
  const error = createProblem("billing/invoice-not-found", { invoice_id: "inv_42" });
  const request = new Request(`http://127.0.0.1${path}`, { headers });
  const response = toResponse(error, request, { negotiateLanguage: true });
  return [Object.fromEntries(response.headers), await response.text()];
};
console.log(JSON.stringify(await Promise.all(JSON.parse(await text(process.stdin)).map(answer))));
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = shutil.copytree(ROOT / "examples/shop", tmp_path_factory.mktemp("node") / "shop")
    (folder / "node_modules").symlink_to(node_package("express").parent)
    shell(folder, manual_blocks("node", "sh")[0].text)
    sources = {block.title: block.text for block in manual_blocks("node", "ts")} | {"use.ts": TYPED_USE}
    for package in ("hono5", "zod", "valibot", "@nestjs/core"):
        node_package(package)
    sources["frameworks.ts"] = Path(__file__).with_name("frameworks.ts").read_text("utf-8")
    write(folder, sources | {"package.json": '{"type": "module"}'})
    tsc(folder, "--target", "es2022", "--module", "nodenext", "--skipLibCheck", *DECORATORS, *sources)
    return folder


def bundle(folder, *arguments):
    return run([node_package(".bin/esbuild"), "--bundle", *arguments], folder)


def test_real_frameworks_and_clients(shop):
    bundle(shop, "errors.ts", "--format=cjs", "--outfile=errors.cjs")
    shutil.copy(Path(__file__).with_name("serving.mjs"), shop)
    report = run([program("node"), "--test-reporter=tap", "serving.mjs"], shop)
    assert re.search(r"# pass [1-9]\d*\n# fail 0\n# cancelled 0", report)


@pytest.mark.parametrize(
    ("imports", "kept"),
    [
        ("", ""),
        ("ProblemType", "uri"),
        ("readProblem, throwIfProblem, isProblem, httpErrors, retryingFetch, decideRetry, pageOf", "code"),
        ("fieldErrors", "field"),
        ("messageOf", "code detail async"),
        ("titleOf", "code title async"),
        ("installExpress", "code title detail field server"),
    ],
)
def test_a_bundle_holds_only_what_its_imports_need(shop, imports, kept):
    parts = {
        "uri": "errors/billing/card-declined",
        "code": "E1001",
        "title": "請求書が見つかりません",
        "detail": "Invoice {invoice_id} was not found",
        "async": "Export failed",
        "field": "この項目は必須です",
        "server": "negotiateLanguage",
    }
    write(shop, {"page.ts": f'import "./errors.js"; export {{ {imports} }} from "./errors.js";'})
    bundled = bundle(shop, "page.ts", "--format=esm", "--charset=utf8", "--minify")
    assert [name for name, text in parts.items() if text in bundled] == kept.split()
    assert ("function" in bundled or "=>" in bundled) == (kept not in ("", "uri"))


def test_a_left_out_language_is_still_recognised(shop):
    succeed(shop, "export", "typescript", "--locales", "ja", "--out", "ja.ts")
    bundled = bundle(shop, "ja.ts", "--global-name=ja")
    assert "Invoice {invoice_id} was not found" not in bundled
    call = """
        for (const detail of ["Invoice 😀7 was not found.", "Invoice 8 was not found.", "It was deleted."]) {
          console.log(ja.messageOf(ja.parseProblem(404, {}, { code: "E1001", invoice_id: "😀7", detail })));
        }
    """
    found = run([program("node")], shop, bundled + call).splitlines()
    assert found == ["請求書 😀7 が見つかりません。", "Invoice 8 was not found.", "It was deleted."]


def test_the_manuals_package_installs_with_the_registrys_version(shop, tmp_path):
    folder = shutil.copytree(ROOT / "examples/shop", tmp_path / "shop")
    (folder / "node_modules").symlink_to(shop / "node_modules")
    settings = folder / "registry/registry.yaml"
    settings.write_bytes(settings.read_bytes().replace(b'version: "1.10"', b""))
    offline = {"npm_config_offline": "true", "npm_config_update_notifier": "false"}
    with pytest.raises(AssertionError, match="set it in registry"):
        shell(folder, manual_blocks("node", "sh")[1].text, **offline)
    settings.write_bytes(settings.read_bytes() + b"version: 1.4.0\n")
    shell(folder, manual_blocks("node", "sh")[1].text, **offline)
    user = write(tmp_path / "user", {"package.json": "{}"})
    shell(user, "npm install --no-audit ../shop/sdk/shop-errors-1.4.0.tgz", **offline)
    code = """
        import { REGISTRY_VERSION, parseProblem } from "@shop/errors";
        console.log(REGISTRY_VERSION, parseProblem(404, {}, { code: "E1001" }).slug);
    """
    found = run([program("node"), "--input-type=module", "-e", code], user)
    assert found == "1.4.0 billing/invoice-not-found\n"
    assert (user / "node_modules/@shop/errors/index.d.ts").exists()


def test_any_path_and_language_gets_what_python_sends(shop):
    catalog = Catalog(json.loads(succeed(shop, "export", "catalog").stdout))
    responder, chance = Responder(catalog, negotiate_language=True), random.Random(1)
    ranges = [
        tag + weight
        for tag in ("ja", "JA_jp", "en", "en-GB", "fr", "*", "")
        for weight in ("", ";q=0", "; q=0.5", ";q=2")
    ]
    pieces = ["/", "a", "%2F", "%7e", "%25", "%", "%e6%97%a5", "日", "{", "|", "'", "%20", "[", ";"]
    requests = [
        ("/" + "".join(chance.choices(pieces, k=3)), ",".join(chance.choices(ranges, k=3)))
        for _ in range(500)
    ]
    write(shop, {"answer.js": ANSWER})
    answers = json.loads(run([program("node"), "answer.js"], shop, json.dumps(requests)))
    for (path, language), (headers, body) in zip(requests, answers, strict=True):
        request = SimpleNamespace(headers={"accept-language": language, "x-request-id": "r"})
        error = catalog.error("billing/invoice-not-found", invoice_id="inv_42")
        reply = responder.for_problem(error, Incoming(request, unquote(path)))
        assert (headers, json.loads(body)) == (dict(reply.headers), json.loads(reply.body)), (path, language)


def test_a_chinese_reader_gets_the_script_that_python_chooses(shop, project):
    locales = ["en", "zh-Hans", "zh-Hant"]
    settings = SETTINGS.replace("[en, ja]", json.dumps(locales))
    entry = json.dumps({"status": 409, "title": {locale: locale for locale in locales}})
    shutil.rmtree(project / "registry")
    write(project, {"registry/registry.yaml": settings, "registry/problems/a.yaml": entry})
    succeed(project, "export", "typescript", "--out", shop / "chinese.ts")
    tags = ["zh", "zh-CN", "zh-TW", "zh_hk", "zh-MO-x-a", "zh-Hans-TW", "zh-Hant", "fr"]
    call = f"console.log(...{tags}.map((tag) => zh.titleOf(zh.createProblem('a').problem, tag)))"
    found = run([program("node")], shop, bundle(shop, "chinese.ts", "--global-name=zh") + call).split()
    assert found == [match_locale(tag, locales) or "en" for tag in tags]


def test_doc_comments_follow_the_locale_and_a_group_settles_a_code(shop):
    succeed(shop, "export", "typescript", "--group", "mail", "--locale", "ja", "--out", "mail.ts")
    source = (shop / "mail.ts").read_text("utf-8")
    assert " * 404 メールテンプレートが見つかりません" in source and "/** お問い合わせの際に" in source
    call = """console.log(mail.parseProblem(404, {}, '{"error": {"code": "E2001"}}').slug)"""
    assert (
        run([program("node")], shop, bundle(shop, "mail.ts", "--global-name=mail") + call)
        == "mail/template-not-found\n"
    )
