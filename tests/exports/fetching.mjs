// The reference registry's generated `fetch`, against a server on loopback.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { ProblemError, ProblemType, decideRetry, idempotencyKeyOf, parseProblem, readProblem } from "./errors.mjs";
import { retryAfterMs, retryingFetch, throwIfProblem } from "./errors.mjs";

const ok = (response) => response.end("done");
const drop = (response) => response.destroy();
const cutOff = (status) => (response) =>
  response.writeHead(status, { "content-length": 99 }).write("{", () => drop(response));
const seeOther = (location) => (response) => response.writeHead(303, { location }).end();
const problem = (status, type, headers) => (response) =>
  response.writeHead(status, { "content-type": "application/problem+json", ...headers }).end(JSON.stringify({ type }));
const unavailable = problem(503, ProblemType.ServiceUnavailable);
const limited = (seconds) => problem(429, ProblemType.RateLimitExceeded, { "retry-after": seconds });

/** Some releases of Node cancel a response's body when its clone is collected. */
async function collectGarbage() {
  for (const _ of [1, 2, 3]) await delay(10, gc());
}

/** Answers with each reply in turn, then with the last for ever. */
async function serve(context, ...replies) {
  const [seen, waits] = [[], []];
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const body = (await buffer(request)).toString("latin1");
    seen.push({ method, body, key: headers["idempotency-key"], type: headers["content-type"], token: headers.token });
    (replies[seen.length - 1] ?? replies.at(-1))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  context.after(close);
  const send = retryingFetch({ sleepMs: async (delayMs) => void waits.push(delayMs), random: () => 1 });
  return { url: `http://127.0.0.1:${server.address().port}/`, seen, waits, send, close };
}

const form = new FormData();
form.set("video", new Blob([new Uint8Array([0, 255])]), "a.mp4");
const posts = {
  text: (url) => [url, { method: "post", body: "動画", headers: { token: "t" } }],
  form: (url) => [url, { method: "POST", body: form, headers: { token: "t" } }],
  blob: (url) => [url, { method: "POST", body: new Blob(["a"], { type: "video/mp4" }), headers: { token: "t" } }],
  request: (url) => [new Request(url, { method: "POST", body: new Uint8Array([1]), headers: { token: "t" } })],
};
for (const [name, make] of Object.entries(posts)) {
  test(`a POST of a ${name} is repeated with the same key and bytes`, async (context) => {
    const { url, seen, waits, send } = await serve(context, unavailable, drop, ok);
    assert.equal(await (await send(...make(url))).text(), "done");
    assert.match(seen[0].key, /^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
    assert.ok(seen[0].body && seen[0].token);
    assert.deepEqual(seen, [seen[0], seen[0], seen[0]]);
    assert.deepEqual(waits, [500, 1000]);
  });
}

test("each call gets its own key, the caller's is kept, and a GET gets none", async (context) => {
  const { url, seen, send } = await serve(context, ok);
  const init = { method: "POST", headers: new Headers() };
  for (const options of [init, init, { method: "POST", headers: { "Idempotency-Key": "mine" } }, {}]) await send(url, options);
  assert.notEqual(seen[0].key, seen[1].key);
  assert.deepEqual([seen[2].key, seen[3].key], ["mine", undefined]);
});

test("a stream is sent once", async (context) => {
  const { url, seen, send } = await serve(context, limited("0"));
  const init = () => ({ method: "POST", body: new Blob(["a"]).stream(), duplex: "half" });
  assert.equal((await send(url, init())).status, 429);
  assert.equal((await send(new Request(url, init()))).status, 429);
  assert.deepEqual(seen.map(({ body, key }) => [body, key.length]), [["a", 36], ["a", 36]]);
});

test("idempotency-in-flight is not retried, and can be thrown", async (context) => {
  const { url, seen, send } = await serve(context, problem(409, ProblemType.IdempotencyInFlight, { "retry-after": "1" }));
  await assert.rejects(
    send(url, { method: "POST" }).then(throwIfProblem),
    (error) => error instanceof ProblemError && error.problem.slug === "idempotency-in-flight",
  );
  assert.equal(seen.length, 1);
});

test("after a lost response and a 409, the caller can send again under the same key", async (context) => {
  const { url, seen, send } = await serve(context, drop, problem(409, ProblemType.IdempotencyInFlight), ok);
  const response = await send(url, { method: "POST" });
  const error = await throwIfProblem(response).catch((thrown) => thrown);
  const again = await send(url, { method: "POST", headers: { "Idempotency-Key": error.idempotencyKey } });
  assert.deepEqual([response, error, again].map(idempotencyKeyOf), seen.map(({ key }) => key));
  assert.equal(new Set(seen.map(({ key }) => key)).size, 1);
  assert.equal(idempotencyKeyOf(await send(url)), null);
});

test("a network error holds the key, also a stream's", async (context) => {
  const { url, seen, send } = await serve(context, drop);
  for (const body of ["a", new Blob(["a"]).stream()]) {
    const error = await send(url, { method: "POST", body, duplex: "half" }).catch((thrown) => thrown);
    assert.deepEqual([error instanceof TypeError, idempotencyKeyOf(error)], [true, seen.at(-1).key]);
  }
});

test("calls that one signal aborts each report their own key", async (context) => {
  const controller = new AbortController();
  const { url, seen, send } = await serve(context, () => {}, () => controller.abort());
  const call = (body) => send(url, { method: "POST", body, signal: controller.signal }).catch((thrown) => thrown);
  const errors = { a: call("a"), b: call("b") };
  await errors.a;
  assert.equal(seen.length, 2);
  for (const { body, key } of seen) {
    const error = await errors[body];
    assert.deepEqual([error.name, idempotencyKeyOf(error)], ["AbortError", key]);
  }
});

for (const [name, location, init, requests] of [
  ["a refused redirect", "/", { redirect: "error" }, 1],
  ["a redirect loop", "/", {}, 21],
  ["a redirect to no URL", "http://[", {}, 1],
  ["a redirect to another scheme", "ftp://127.0.0.1/", {}, 1],
]) {
  test(`${name} is not retried`, async (context) => {
    const { url, seen, waits, send } = await serve(context, seeOther(location));
    await assert.rejects(send(url, { method: "POST", ...init }), TypeError);
    assert.deepEqual([seen.length, waits], [requests, []]);
  });
}

test("a 500 is retried only when safe", async (context) => {
  const { url, seen, send } = await serve(context, problem(500, ProblemType.InternalError));
  await send(url, { method: "POST" });
  assert.equal(seen.length, 1);
  await send(url, { method: "POST", safe: true });
  assert.equal(seen.length, 5);
});

test("the last response is the real one, and stays readable", async (context) => {
  const { url, seen, send } = await serve(context, unavailable);
  const response = await send(url);
  await collectGarbage();
  assert.deepEqual([seen.length, response.url, await response.json()], [4, url, { type: ProblemType.ServiceUnavailable }]);
});

test("a 429 really waits, unless the wait is beyond the budget", async (context) => {
  const { url, seen } = await serve(context, limited("1"), limited("3600"));
  const start = performance.now();
  assert.equal((await retryingFetch()(url, { method: "PATCH" })).headers.get("retry-after"), "3600");
  assert.ok(performance.now() - start >= 1000);
  assert.equal(seen.length, 2);
});

test("an abort ends the wait", async (context) => {
  const { url, seen } = await serve(context, limited("50"));
  const controller = new AbortController();
  const thenAbort = (...request) => fetch(...request).finally(() => setTimeout(() => controller.abort("stop"), 50));
  await assert.rejects(retryingFetch({ fetch: thenAbort })(url, { signal: controller.signal }), (error) => error === "stop");
  assert.equal(seen.length, 1);
});

test("a lost response to a request without a key is the caller's error", async (context) => {
  const { url, seen, send } = await serve(context, drop);
  await assert.rejects(send(url, { method: "PATCH" }), TypeError);
  assert.equal(seen.length, 1);
});

test("a success that is cut off counts as lost", async (context) => {
  const { url, seen, send } = await serve(context, cutOff(201), ok, cutOff(201));
  const response = await send(url, { method: "POST" });
  await collectGarbage();
  assert.equal(await response.text(), "done");
  await assert.rejects((await send(url, { method: "PATCH" })).text(), TypeError);
  assert.deepEqual(seen.map(({ key }) => key), [seen[0].key, seen[0].key, undefined]);
});

test("an untrusted certificate is not retried", async () => {
  const error = new TypeError("fetch failed", { cause: { code: "DEPTH_ZERO_SELF_SIGNED_CERT" } });
  const send = retryingFetch({ fetch: () => Promise.reject(error), sleepMs: () => assert.fail("retried") });
  await assert.rejects(send("https://127.0.0.1/"), error);
});

test("a refused connection is retried with any method, unless it may follow a redirect", async (context) => {
  const closed = await serve(context, ok);
  closed.close();
  await assert.rejects(closed.send(closed.url, { method: "PATCH", redirect: "manual" }), TypeError);
  assert.deepEqual(closed.waits, [500, 1000, 2000]);
  const { url, seen, send } = await serve(context, seeOther(closed.url));
  await assert.rejects(send(url, { method: "PATCH" }), TypeError);
  assert.equal(seen.length, 1);
});

test("work that was done before a redirect is not done again", async (context) => {
  const { url, seen, send } = await serve(context, seeOther("/result"), limited("0"));
  assert.equal((await send(url, { method: "PATCH" })).status, 429);
  assert.deepEqual(seen.map(({ method }) => method), ["PATCH", "GET"]);
});

test("an endless or broken error body still gives a problem", async (context) => {
  const endless = (response) => {
    const more = () => response.write(Buffer.alloc(2 ** 20, " "));
    response.writeHead(400).on("drain", more);
    more();
  };
  const { url, send } = await serve(context, endless, cutOff(400));
  for (const _ of [1, 2]) assert.equal((await readProblem(await send(url))).type, "about:blank");
});

test("an error tells the attempts, the key, the request id and the rate limit", async (context) => {
  const headers = { "x-request-id": "req_1", "x-ratelimit-remaining": "0", ratelimit: '"a";r=0;t=3', "set-cookie": "a=1" };
  const { url, seen, waits, send } = await serve(context, problem(429, "urn:added:later", headers));
  const error = await send(url, { method: "POST" }).then(throwIfProblem).catch((thrown) => thrown);
  for (const { attempts, idempotencyKey, requestId } of [error, error.problem]) {
    assert.deepEqual([attempts, idempotencyKey, requestId], [4, seen[0].key, "req_1"]);
  }
  assert.deepEqual([error.httpStatus, waits], [429, [3000, 3000, 3000]]);
  assert.match(error.message, /req_1/);
  assert.deepEqual([error.problem.headers["x-ratelimit-remaining"], error.problem.headers["set-cookie"]], ["0", undefined]);
});

test("an attempt that runs out of time is a lost response", async (context) => {
  const { url, waits, send } = await serve(context, () => {});
  for (const [method, attempts] of [["POST", 4], ["PATCH", 1]]) {
    await assert.rejects(send(url, { method, timeoutMs: 20 }), { name: "TimeoutError", attempts });
  }
  assert.equal(waits.length, 3);
});

/** Sends the headers and half of the body, and leaves the response in `held` for the test to end. */
const stalls = (status, held = []) => (response) => {
  response.writeHead(status, { "content-length": 4 }).write("do");
  held.push(response);
};

for (const [method, status] of [["POST", 200], ["GET", 200], ["PATCH", 201], ["POST", 400]]) {
  test(`a slow body of a ${status} does not repeat a ${method}, and stays readable`, async (context) => {
    const held = [];
    const { url, seen, send } = await serve(context, stalls(status, held));
    const response = await send(url, { method, timeoutMs: 500 });
    await collectGarbage();
    held[0].end("ne");
    assert.deepEqual([response.status, await response.text(), response.attempts, seen.length], [status, "done", 1, 1]);
  });
}

test("an error with a slow body is judged by its status, and its connection is closed", async (context) => {
  const held = [];
  const { url, send } = await serve(context, stalls(503, held), ok);
  assert.equal(await (await send(url, { timeoutMs: 500 })).text(), "done");
  if (!held[0].destroyed) await once(held[0], "close");
});

test("a success is not repeated when the caller or the inner fetch gives up on its body", async (context) => {
  const { url, seen, send } = await serve(context, stalls(200));
  await assert.rejects(send(url, { method: "POST", signal: AbortSignal.timeout(500) }), { name: "TimeoutError", attempts: 1 });
  const impatient = (input, init) => fetch(input, { ...init, signal: AbortSignal.timeout(500) });
  assert.equal((await retryingFetch({ fetch: impatient })(url, { method: "POST" })).attempts, 1);
  assert.equal(seen.length, 2);
});

test("a keyed POST is repeated after a gateway's 502 or 504, and not after the API's own", async (context) => {
  const gateway = (status) => (response) => response.writeHead(status).end("<html>");
  const own = problem(504, ProblemType.InternalError.replace("internal-error", "added-later"));
  const { url, seen, send } = await serve(context, gateway(502), gateway(504), own, ok);
  assert.equal((await send(url, { method: "POST" })).status, 504);
  assert.deepEqual(seen, [seen[0], seen[0], seen[0]]);
  const shared = { ...parseProblem(502, {}, ""), candidates: ["billing/failed", "mail/failed"] };
  assert.equal(decideRetry(shared, { method: "POST", keyed: true }).retry, false);
});

test("times are in milliseconds", () => {
  const asking = (wait) => parseProblem(429, { "retry-after": wait }, "");
  assert.equal(retryAfterMs(asking("1.1")), 1100);
  assert.equal(retryAfterMs(asking("Wed, 06 Jan 2027 12:00:30 GMT"), Date.UTC(2027, 0, 6, 12)), 30_000);
  const decide = (waitedMs) => decideRetry(asking("2"), { method: "GET", waitedMs, budget: { totalWaitMs: 2500 } });
  assert.deepEqual([decide(500).delayMs, decide(501).retry], [2000, false]);
});

test("an unknown option is refused, with the names to use", async (context) => {
  const { url, seen, send } = await serve(context, ok);
  for (const [mistake, message] of [
    [() => retryingFetch({ timeout: 1 }), /`timeout` is not an option: use .*timeoutMs/],
    [() => retryingFetch({ sleep() {} }), /`sleep` is not an option: use .*sleepMs/],
    [() => retryingFetch({ retries: 1 }), /`retries` is not an option/],
    [() => retryingFetch({ budget: { totalWait: 1 } }), /`totalWait` is not an option: use .*totalWaitMs/],
    [() => decideRetry("lost", { method: "GET", waited: 1 }), /`waited` is not an option: use .*waitedMs/],
    [() => decideRetry("lost", { method: "GET", budget: { maxDelay: 1 } }), /`maxDelay` is not an option/],
    [() => send(url, { timeout: 1 }), /`timeout` is not an option: use timeoutMs/],
  ]) {
    await assert.rejects(async () => mistake(), { name: "TypeError", message });
  }
  assert.equal(seen.length, 0);
  assert.equal((await send(url, { next: { revalidate: 1 } })).status, 200); // A platform's own option passes.
});

test("the time limit ends with the response, and the caller's signal does not", async (context) => {
  const controller = new AbortController();
  const { url, send } = await serve(context, (response) => response.write("a"));
  const response = await send(url, { timeoutMs: 500, signal: controller.signal });
  const body = response.text();
  await delay(600);
  await collectGarbage();
  controller.abort(new RangeError("stop"));
  await assert.rejects(body, /stop|aborted/);
});
