// The shop's generated module in real frameworks and clients, on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { test } from "node:test";
import { getRequestListener } from "@hono/node-server";
import axios from "axios";
import express from "express";
import Fastify from "fastify";
import { Hono } from "hono";
import { Hono as Hono5 } from "hono5";
import { NotFoundException } from "@nestjs/common";
import * as checks from "class-validator";
import createError from "http-errors";
import * as v from "valibot";
import * as z from "zod";
import { AppError } from "./app_error.js";
import { describeInvoice } from "./client.js";
import * as errors from "./errors.js";
import { submit } from "./form.js";
import { fastify, hono, hono5, nestOn, rejectedByValibot } from "./frameworks.js";
import * as onExpress from "./on_express.js";
import { CardError, InvoiceMissing, options as manualsOptions } from "./options.js";
import { validInvoice } from "./validate.js";

const { createProblem, installExpress, installFastify, installHono, parseProblem, toResponse } = errors;
const missing = () => createProblem("billing/invoice-not-found", { invoice_id: "inv_42" });
const throwing = (error) => () => {
  throw error;
};

async function listen(context, app) {
  await app.ready?.();
  const server = app.server ?? createServer(app.fetch ? getRequestListener(app.fetch) : app);
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

for (const [name, app] of Object.entries({ express: onExpress.app, fastify, hono, hono5 })) {
  test(`the manual's client and axios read the manual's server ${name}`, async (context) => {
    const url = await listen(context, app);
    assert.equal(await describeInvoice(`${url}/invoices/inv_42`), "inv_42: 請求書 inv_42 が見つかりません。");
    const { status, headers, data } = await axios(`${url}/invoices/7`, { proxy: false }).catch((error) => error.response);
    const problem = parseProblem(status, headers, data);
    assert.deepEqual([problem.slug, problem.code], ["billing/invoice-not-found", "E1001"]);
    assert.equal(problem.headers["x-request-id"], problem.requestId);
    assert.equal((await fetch(`${url}/invoices/%zz`)).headers.get("content-type"), "application/problem+json");
  });
}

test("an asynchronous error is built and read", () => {
  const build = (name) => errors.createAsyncError(name, { month: "2026-12" }, { locale: "ja" });
  assert.deepEqual(build("export_failed"), build("billing/export_failed"));
  const failure = errors.parseAsyncFailure({ error: build("export_failed") });
  assert.equal(failure.next_action, "2026-12 分をもう一度エクスポートしてください。");
  assert.deepEqual([errors.titleOf(failure, "en"), errors.adviceOf(failure)], ["Export failed", "Export 2026-12 again."]);
  assert.equal(errors.pageOf(failure, "ja"), "https://docs.shop.example/ja/errors/async/billing/export_failed/");
  assert.ok(errors.isAsyncFailure(failure, "billing/export_failed") && !errors.isAsyncFailure(failure, "mail/bounced"));
});

test("the manual's options", async (context) => {
  const app = express();
  installExpress(app, manualsOptions);
  app.get("/missing", throwing(new (class extends InvoiceMissing {})())).get("/card", throwing(new CardError()));
  const url = await listen(context, app);
  const get = async (path) => (await fetch(url + path, { headers: { "x-trace-id": "t1" } })).json();
  assert.equal((await get("/missing")).message, "Invoice inv_42 was not found.");
  assert.equal((await get("/card")).request_id, "t1");
});

/** Each makes an application whose only route sets some headers and then throws. */
const failing = {
  express(error, options, headers, status = 200) {
    const app = express().get("/", (_, response, next) => (response.status(status).set(headers), next(error)));
    return installExpress(app, options), app;
  },
  fastify(error, options, headers, status = 200) {
    const app = Fastify();
    installFastify(app, options);
    const schema = { response: { "5xx": { type: "object", properties: {} } } };
    return app.get("/", { schema }, async (_, reply) => (reply.code(status).headers(headers), Promise.reject(error)));
  },
  hono: failingHono(Hono),
  hono5: failingHono(Hono5),
};
function failingHono(Application) {
  return (error, options, headers) => {
    const app = new Application();
    installHono(app, options);
    return app.get("/", (context) => {
      for (const [name, values] of Object.entries(headers)) {
        for (const value of [values].flat()) context.header(name, value, { append: true });
      }
      throw error;
    });
  };
}
for (const [name, make] of Object.entries(failing)) {
  test(`${name} maps a thrown object that is no Error, and not an error that it caused`, async (context) => {
    class Missing {
      invoice_id = "inv_42";
    }
    const options = { exceptions: [[Missing, "billing/invoice-not-found"]], log() {} };
    const get = async (error) => (await fetch(await listen(context, make(error, options, {})))).json();
    const cause = new Missing();
    assert.equal((await get(cause)).detail, "Invoice inv_42 was not found.");
    for (const crash of [new Error("hunter2", { cause }), new TypeError("", { cause }), new Error("", { cause: missing() })]) {
      assert.equal((await get(crash)).status, 500);
    }
  });

  test(`${name} logs whatever is thrown, with the id that the client gets, and sends none of it`, async (context) => {
    const upstream = [
      { status: 401, response: {} }, // axios
      { statusCode: 401, headers: { date: "today" } }, // Stripe
      { status: 429, headers: new Headers({ "Content-Type": "application/json" }) }, // OpenAI
    ].map((fields) => Object.assign(new Error("hunter2"), fields));
    for (const error of [new Error("hunter2"), "hunter2", { message: "hunter2" }, ...upstream]) {
      const logged = [];
      const response = await fetch(await listen(context, make(error, { log: (...line) => logged.push(line) }, {})));
      const { request_id, ...body } = await response.json();
      assert.deepEqual(body, { type: "about:blank", title: "Internal Server Error", status: 500, instance: "/" });
      assert.deepEqual(logged.map((line) => line.slice(0, 2)), [[`Error at / (request id ${request_id})`, error]]);
    }
  });

  test(`${name} keeps the headers that were set, except those of the replaced body`, async (context) => {
    const kept = { "access-control-allow-origin": "*", "x-request-id": "mine" };
    const headers = { ...kept, vary: "Origin", "set-cookie": ["a=1", "b=2"], "retry-after": "1", etag: '"x"' };
    const error = createProblem("rate-limit-exceeded", { limit: 1 }, { headers: { "Retry-After": 9, "Set-Cookie": "c=3" } });
    const app = make(error, { negotiateLanguage: true }, { ...headers, "content-encoding": "gzip" });
    const response = await fetch(await listen(context, app));
    for (const [header, value] of Object.entries({ ...kept, vary: "Origin, Accept-Language", "retry-after": "9", etag: null })) {
      assert.equal(response.headers.get(header), value);
    }
    assert.deepEqual(response.headers.getSetCookie(), ["a=1", "b=2", "c=3"]);
    assert.equal((await response.json()).request_id, "mine");
  });
}

for (const name of ["express", "fastify"]) {
  test(`${name} keeps the status and the headers that it would have sent`, async (context) => {
    const get = async (error, status) => fetch(await listen(context, failing[name](error, { log() {} }, {}, status)));
    const limited = await get(Object.assign(new Error(), { status: 429, headers: { "Retry-After": "3" } }));
    assert.deepEqual([limited.status, limited.headers.get("retry-after")], [429, "3"]);
    const denied = await (await get(new Error("hunter2"), 403)).json();
    assert.deepEqual([denied.status, denied.detail], [403, undefined]);
    assert.equal((await get(new TypeError(), 403)).status, 500);
    const taken = (fields) => get(Object.assign(new AppError("Email already taken"), fields)).then((sent) => sent.json());
    assert.equal((await taken({ type: "duplicate" })).detail, "Email already taken");
    assert.equal((await taken({ expose: undefined })).detail, undefined);
  });
}

for (const platform of ["express", "fastify"]) {
  test(`NestJS on ${platform} sends every error as a problem`, async (context) => {
    const app = await nestOn(platform);
    await app.listen(0, "127.0.0.1");
    context.after(() => app.close());
    const url = await app.getUrl();
    const notJson = "Body is not valid JSON but content-type is set to 'application/json'";
    const post = (body) => ({ method: "POST", headers: { "content-type": "application/json" }, body });
    for (const [path, status, detail, init] of [
      ["/invoices/inv_42", 404, "Invoice inv_42 was not found."],
      ["/fail/plain", 404],
      ["/fail/worded", 409, "It is paid."],
      ["/fail/own", 400, "Email already taken"],
      ["/fail/crash", 500],
      ["/guarded", 403],
      ["/none?key=hunter2", 404],
      ["/invoices", 400, platform === "fastify" ? notJson : undefined, post("hunter2")],
    ]) {
      const response = await fetch(url + path, init);
      const body = await response.json();
      assert.equal(response.headers.get("content-type"), "application/problem+json", path);
      assert.deepEqual([response.status, body.status, body.detail], [status, status, detail], path);
    }
    assert.deepEqual(await submit(`${url}/invoices`, { email: "x", country: "Japan", lines: [{ name: "hunter2" }] }), {
      email: ["正しいメールアドレスを入力してください。"],
      country: ["Use a country's code."],
      "lines.0.name": ["5 文字以内で入力してください。"],
    });
    assert.throws(() => installExpress(app), /nestFilter/);
    assert.equal(toResponse(new NotFoundException()).status, 404);
  });
}

test("without our handler, Express and Fastify send our own problem's status and not a received one's", async (context) => {
  for (const [error, status] of [[missing(), 404], [new errors.ProblemError(parseProblem(401, {}, "{}")), 500]]) {
    for (const app of [express().set("env", "test"), Fastify()]) {
      assert.equal((await fetch(await listen(context, app.get("/", throwing(error))))).status, status);
    }
  }
});

test("a status's class catches any type, from either copy of the module", () => {
  for (const { httpErrors } of [errors, createRequire(import.meta.url)("./errors.cjs")]) {
    const classesOf = (error) => Object.keys(httpErrors).filter((name) => error instanceof httpErrors[name]);
    const received = (status) => new errors.ProblemError(parseProblem(status, {}, { type: "urn:added:later" }));
    assert.deepEqual([received(409), received(599), missing(), { httpStatus: 409 }, null].map(classesOf), [
      ["ClientError", "Conflict"],
      ["ServerError"],
      ["ClientError", "NotFound"],
      [],
      [],
    ]);
  }
});

test("Express keeps its own handlers, its OPTIONS, and a mounted application's way on", async (context) => {
  const [app, mounted] = [express(), express()];
  for (const application of [app, mounted]) installExpress(application, { log() {} });
  app.use(mounted);
  app.get("/own", throwing(new RangeError()));
  app.get("/denied", throwing(createError(403, "Ask Aiko.", { headers: { "x-why": "role" } })));
  app.get("/half", (_, response, next) => response.write("{", () => next(new Error())));
  app.use((error, _, response, next) => (error instanceof RangeError ? response.status(400).send("mine") : next(error)));
  const url = await listen(context, app);
  assert.equal(await (await fetch(`${url}/own`)).text(), "mine");
  assert.equal((await fetch(`${url}/own`, { method: "OPTIONS" })).status, 200);
  const denied = await fetch(`${url}/denied`);
  assert.deepEqual([(await denied.json()).detail, denied.headers.get("x-why")], ["Ask Aiko.", "role"]);
  await assert.rejects(fetch(`${url}/half`).then((response) => response.text()));
});

for (const [name, Application] of Object.entries({ hono: Hono, hono5: Hono5 })) {
  test(`${name}'s middleware keeps its challenge, and a response of the application's is sent`, async (context) => {
    const { basicAuth } = await import(`${name}/basic-auth`);
    const { HTTPException } = await import(`${name}/http-exception`);
    const app = new Application();
    installHono(app);
    app.get("/private", basicAuth({ username: "a", password: "b" }));
    app.get("/own", throwing(new HTTPException(400, { res: Response.json({ mine: true }) })));
    app.get("/gone", (honoContext) => honoContext.notFound());
    const url = await listen(context, app);
    const refused = await fetch(`${url}/private`);
    assert.deepEqual([(await refused.json()).status, refused.headers.get("www-authenticate")], [401, 'Basic realm="Secure Area"']);
    assert.deepEqual(await (await fetch(`${url}/own`)).json(), { mine: true });
    assert.equal((await fetch(`${url}/gone`)).status, 404);
    const wrongMethod = await fetch(`${url}/own`, { method: "PUT" });
    assert.deepEqual([wrongMethod.status, wrongMethod.headers.get("allow")], [405, "GET, HEAD"]);
  });
}

test("Express without its `handle` is left as it is", async (context) => {
  const warn = context.mock.method(console, "warn", () => {});
  const app = express().get("/", (_, response) => response.send("fine"));
  const handle = app.handle.bind(app);
  app.handle = undefined;
  installExpress(app);
  const url = await listen(context, (request, response) => handle(request, response));
  assert.equal(await (await fetch(url)).text(), "fine");
  assert.match(await (await fetch(`${url}/none`)).text(), /Cannot GET/);
  assert.equal(warn.mock.callCount(), 1);
});

test("a routing table that cannot be read makes a wrong method a 404", async (context) => {
  const [withExpress, withHono] = [express(), new Hono()];
  installExpress(withExpress);
  installHono(withHono);
  for (const app of [withExpress, withHono]) app.get("/", throwing(new Error()));
  withExpress._router = { stack: "changed" };
  withHono.routes = undefined;
  for (const app of [withExpress, withHono]) {
    assert.equal((await (await fetch(await listen(context, app), { method: "PUT" })).json()).status, 404);
  }
});

test("Fastify names the parameter or header that its schema rejects", async (context) => {
  const app = Fastify();
  installFastify(app);
  const [mail, terms] = [{ type: "string", format: "email" }, { type: "boolean", const: true }];
  const querystring = { type: "object", properties: { page: { type: "integer" }, mail, terms, either: { anyOf: [mail, terms] } } };
  app.get("/", { schema: { querystring, headers: { type: "object", required: ["x-shop"] } } }, async () => "");
  const url = await listen(context, app);
  const faults = async (query) => (await (await fetch(url + query)).json()).errors;
  assert.deepEqual(await faults("?page=x"), [{ code: "int_type", detail: "Enter a whole number.", parameter: "page" }]);
  assert.deepEqual((await faults("?mail=x")).map(({ detail }) => detail), ["Enter a valid email address."]);
  assert.deepEqual((await faults("?terms=false")).map(({ detail }) => detail), ["This must be checked."]);
  assert.equal((await faults("?either=x")).at(-1).detail, "Enter a value in one of the allowed forms.");
  assert.deepEqual((await faults("")).map(({ header }) => header), ["x-shop"]);
});

async function shownFor(error) {
  const response = toResponse(error);
  assert.doesNotMatch(await response.clone().text(), /hunter2/);
  return errors.fieldErrors(await errors.readProblem(response), "ja");
}

test("the issues of Zod and Valibot are worded alike, and the application's words stay", async () => {
  const [text, number] = [(...checks) => v.pipe(v.string(), ...checks), (...checks) => v.pipe(v.number(), ...checks)];
  for (const [zod, valibot, value, message] of [
    [z.string(), v.string(), undefined, "この項目は必須です。"],
    [z.number(), v.number(), "hunter2", "数値を入力してください。"],
    [z.int(), number(v.integer()), 1.5, "整数を入力してください。"],
    [z.literal(true), v.literal(true), false, "この項目にチェックを入れてください。"],
    [z.string().length(8), text(v.length(8)), "hunter2", "8 文字で入力してください。"],
    [z.number().gt(0, "0 にはできません。"), number(v.gtValue(0, "0 にはできません。")), 0, "0 にはできません。"],
    [z.string().min(8), text(v.minLength(8)), "hunter2", "8 文字以上で入力してください。"],
    [z.array(z.any()).max(1), v.pipe(v.array(v.any()), v.maxLength(1)), [1, 2], "1 件以内で指定してください。"],
    [z.number().min(1), number(v.minValue(1)), 0, "1 以上の値を入力してください。"],
    [z.number().lt(1), number(v.ltValue(1)), 1.5, "1 より小さい値を入力してください。"],
    [z.bigint().max(1n), v.pipe(v.bigint(), v.maxValue(1n)), 2n, "1 以下の値を入力してください。"],
    [z.date().max(new Date(0)), v.pipe(v.date(), v.maxValue(new Date(0))), new Date(), "1970-01-01 以前の日付を入力してください。"],
    [z.number().multipleOf(2), number(v.multipleOf(2)), 1, "2 の倍数を入力してください。"],
    [z.email(), text(v.email()), "hunter2", "正しいメールアドレスを入力してください。"],
    [z.string().regex(/^a/), text(v.regex(/^a/)), "hunter2", "正しい形式で入力してください。"],
    [z.enum(["a", "b"]), v.picklist(["a", "b"]), "hunter2", "選択肢の中から選んでください。"],
    [z.string().refine(() => false), text(v.check(() => false)), "hunter2", "入力内容が正しくありません。"],
    [z.string().min(70, "70 字は書いてください。"), text(v.minLength(70, "70 字は書いてください。")), "hunter2", "70 字は書いてください。"],
    [z.url(), text(v.url()), "hunter2", "正しい URL を入力してください。"],
    [z.email("Invalid email"), text(v.email("Invalid email")), "hunter2", "Invalid email"],
  ]) {
    const [byZod, byValibot] = [z.object({ a: z.array(zod) }), v.object({ a: v.array(valibot) })];
    const body = { a: [value] };
    for (const error of [
      errors.invalidFields(byZod.safeParse(body).error),
      errors.invalidFields(byZod["~standard"].validate(body).issues),
      rejectedByValibot(byValibot, body),
    ]) {
      assert.deepEqual(await shownFor(error), { "a.0": [message] });
    }
  }
});

test("a discriminated union names its key", async () => {
  const byZod = z.discriminatedUnion("kind", [z.object({ kind: z.literal("card") })]).safeParse({ kind: "hunter2" });
  const byValibot = v.safeParse(v.variant("kind", [v.object({ kind: v.literal("card") })]), { kind: "hunter2" });
  for (const result of [byZod, byValibot]) {
    assert.deepEqual(await shownFor(errors.invalidFields(result)), { kind: ["選択肢の中から選んでください。"] });
  }
});

test("class-validator's messages are worded, and the application's words stay", async () => {
  for (const [check, value, message] of [
    [checks.IsEmail(), "hunter2", "正しいメールアドレスを入力してください。"],
    [checks.IsNotEmpty(), "", "この項目は必須です。"],
    [checks.IsDefined(), null, "この項目は必須です。"],
    [checks.IsString({ each: true }), [1], "文字列を入力してください。"],
    [checks.IsInt(), 1.5, "整数を入力してください。"],
    [checks.IsNumber(), "hunter2", "数値を入力してください。"],
    [checks.IsBoolean(), 1, "true または false を指定してください。"],
    [checks.IsArray(), 1, "配列を指定してください。"],
    [checks.IsEnum({ A: "a" }), "hunter2", "選択肢の中から選んでください。"],
    [checks.IsIn(["a"]), "hunter2", "選択肢の中から選んでください。"],
    [checks.Min(-1.5), -2, "-1.5 以上の値を入力してください。"],
    [checks.Max(1), 2, "1 以下の値を入力してください。"],
    [checks.MinLength(8), "hunter2", "8 文字以上で入力してください。"],
    [checks.Length(1, 2), "hunter2", "2 文字以内で入力してください。"],
    [checks.ArrayMinSize(1), [], "1 件以上指定してください。"],
    [checks.ArrayMaxSize(1), [1, 2], "1 件以内で指定してください。"],
    [checks.IsUrl(), "hunter2", "正しい URL を入力してください。"],
    [checks.IsUUID(), "hunter2", "正しい UUID を入力してください。"],
    [checks.IsDateString(), "hunter2", "正しい日付を入力してください。"],
    [checks.Matches(/^a/), "hunter2", "正しい形式で入力してください。"],
    [checks.Equals(true), false, "この項目にチェックを入れてください。"],
    [checks.MinLength(8, { message: "$property is too weak" }), "hunter2", "a is too weak"],
  ]) {
    class Form {}
    check(Form.prototype, "a");
    const found = checks.validateSync(Object.assign(new Form(), { a: value, b: 1 }), { whitelist: true, forbidNonWhitelisted: true });
    assert.deepEqual(await shownFor(errors.invalidFields(found)), { a: [message], b: ["この項目は指定できません。"] });
  }
});

test("only issues that the application hands over are the client's fault", async () => {
  const rejection = await Promise.resolve({ lines: [{ name: "a".repeat(81) }] }).then(validInvoice).catch((error) => error);
  assert.deepEqual(await shownFor(rejection), { "lines.0.name": ["80 文字以内で入力してください。"] });
  assert.equal(toResponse(z.string().safeParse(1).error, undefined, { log() {} }).status, 500);
  assert.throws(() => errors.invalidFields(z.string().safeParse("")), /failed result/);
  const ofAnotherLibrary = errors.invalidFields([{ message: "was hunter2", path: [{ key: "__proto__" }] }]);
  assert.deepEqual(Object.entries(await shownFor(ofAnotherLibrary)), [["__proto__", ["入力内容が正しくありません。"]]]);
});

test("the client gets its answer when a function of the application fails", async () => {
  const logged = [];
  const [broken, request] = [throwing(new Error("hunter2")), new Request("http://127.0.0.1/")];
  const options = { render: broken, requestId: broken, exceptions: [[RangeError, broken]], log: () => logged.push(1) };
  assert.equal((await toResponse(missing(), request, options).json()).code, "E1001");
  assert.equal(logged.length, 2);
  assert.equal((await toResponse(new RangeError(), request, options).json()).status, 500);
});

test("a received problem is never relayed, even through `exceptions`", () => {
  const received = new errors.ProblemError(parseProblem(401, {}, "{}"));
  const options = { exceptions: [[errors.ProblemError, (error) => error]], log() {} };
  assert.equal(toResponse(received, undefined, options).status, 500);
});

test("a mistake is refused at once, with its cause", () => {
  const install = (options) => () => installHono(new Hono(), options);
  for (const [mistake, message] of [
    [() => createProblem("nope"), /`nope` is not a problem type/],
    [() => createProblem("billing/card-declined", { amount: NaN, last4: "1" }), /`amount` cannot be sent as JSON/],
    [() => createProblem("rate-limit-exceeded", { limit: 1 }, { status: 400 }), /not sent with status 400/],
    [() => createProblem("rate-limit-exceeded", { limit: 1 }, { headers: { a: "\r\nb" } }), /header "a"/],
    [install({ negotiate_language: true }), /not an option/],
    [install({ group: "shipping" }), /not a group/],
    [install({ types: { 200: null } }), /400 to 599/],
    [install({ types: { 409: "billing/card-refused" } }), /its status is 402/],
    [install({ types: { 429: "rate-limit-exceeded" } }), /requires `limit`/],
    [install({ exceptions: [[Error, "billing/card-refused"]] }), /hide every crash/],
    [install({ exceptions: { RangeError: "billing/card-refused" } }), /list of pairs/],
  ]) {
    assert.throws(mistake, message);
  }
});

test("an earlier name still matches, and creating it warns once", async () => {
  const warnings = [];
  process.on("warning", ({ name, message }) => warnings.push(`${name} ${message}`));
  const [old] = [1, 2].map(() => createProblem("no-such-invoice", { invoice_id: "inv_42" }).problem);
  assert.ok(errors.isProblem(missing().problem, "no-such-invoice") && errors.isProblem(old, "billing/invoice-not-found"));
  assert.ok(!errors.isProblem(old, "billing/card-declined"));
  await new Promise(setImmediate);
  assert.deepEqual(warnings, [
    "DeprecationWarning `no-such-invoice`: Deprecated since 1.9. Replaced by `billing/invoice-not-found`.",
  ]);
});

test("a CJS copy knows this copy's errors", async () => {
  const copy = createRequire(import.meta.url)("./errors.cjs");
  assert.ok(copy.isProblemError(missing()) && !(missing() instanceof copy.ProblemError));
  assert.ok(![null, "text", Object.assign(new Error(), { name: "ProblemError", problem: {} })].some(copy.isProblemError));
  assert.equal(copy.toResponse(missing()).status, 404);
});
