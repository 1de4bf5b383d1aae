// A success that states a length up to this is read ahead, to see that it arrived whole.
const MAX_HELD_BYTES = 1_048_576;
const MAX_TIMER = 0x7fff_ffff; // A timer that is set beyond this fires at once.
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const PERMANENT_FAILURE = /CERT|UNABLE_TO_VERIFY|^ERR_INVALID_URL$/; // A bad certificate or redirect stays bad.
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

export interface RetryInit extends RequestInit {
  /** Running this request twice does no harm, whatever its method. */
  safe?: boolean | undefined;
  /** This replaces `RetryOptions.timeoutMs` for this request. */
  timeoutMs?: number | undefined;
}

export type Fetch = (input: string | URL | Request, init?: RetryInit) => Promise<Response>;

export interface RetryOptions {
  /** This function sends each attempt. The default is the global `fetch`. */
  readonly fetch?: Fetch | undefined;
  readonly budget?: Partial<Budget> | undefined;
  /** An attempt that waits longer than this for its headers counts as a lost response. No body is aborted. */
  readonly timeoutMs?: number | undefined;
  readonly sleepMs?: ((delayMs: number, signal: AbortSignal) => Promise<void>) | undefined;
  readonly random?: (() => number) | undefined;
}

/** `retryingFetch` adds these fields to its response or error. */
interface Call {
  attempts: number;
  idempotencyKey: string | null;
}

/**
 * Makes a `fetch` that adds idempotency keys, and retries as the registry says. When retries end, it gives the last
 * response or error.
 */
export function retryingFetch(options: RetryOptions = {}): Fetch {
  refuseUnknownOptions(options, ["fetch", "budget", "timeoutMs", "sleepMs", "random"]);
  refuseUnknownOptions(options.budget ?? {}, Object.keys(DEFAULT_BUDGET));
  return async (input, init = {}) => {
    // Each platform adds its own options to `init`, so only the one that could be taken for ours is refused.
    if ("timeout" in (init as object)) refuseUnknownOptions({ timeout: null }, ["timeoutMs"]);
    const request = new Request(input, init);
    const timeoutMs = init.timeoutMs ?? options.timeoutMs;
    if (timeoutMs !== undefined && !(timeoutMs > 0)) throw new RangeError("`timeoutMs` is a number above 0");
    const call: Call = { attempts: 1, idempotencyKey: null };
    if (IDEMPOTENCY_HEADER && IDEMPOTENCY_METHODS.includes(request.method.toUpperCase())) {
      const key = request.headers.get(IDEMPOTENCY_HEADER) || newKey();
      call.idempotencyKey = IDEMPOTENCY_QUOTED ? quotedKey(key) : key;
      request.headers.set(IDEMPOTENCY_HEADER, call.idempotencyKey);
    }
    try {
      return Object.assign(await sendWithRetries(request, input, init, { ...options, timeoutMs }, call), call);
    } catch (error) {
      // The reason of an abort is the caller's own object, and is left alone unless there is a key to report.
      throw request.signal.aborted && !call.idempotencyKey ? error : errorOfCall(error, call);
    }
  };
}

/** Returns the key that `retryingFetch` sent, from its response or error, or from the error of `throwIfProblem`. */
export function idempotencyKeyOf(responseOrError: unknown): string | null {
  return isObject(responseOrError) ? text(responseOrError, "idempotencyKey") : null;
}

/** Returns the error with the call's key and attempts added, or a copy if the error cannot take them. */
function errorOfCall(error: unknown, call: Call): unknown {
  if (!isObject(error)) return error;
  if (Object.isExtensible(error) && !idempotencyKeyOf(error)) return Object.assign(error, call);
  // Calls that share a signal are aborted with one object, and each must report its own key.
  const name = text(error, "name") ?? "Error";
  return Object.assign(new Error(text(error, "message") ?? ""), { name, cause: error }, call);
}

async function sendWithRetries(
  request: Request,
  input: string | URL | Request,
  init: RetryInit,
  options: RetryOptions,
  call: Call,
): Promise<Response> {
  const { budget, timeoutMs, sleepMs = pause, random = Math.random } = options;
  const send: Fetch = options.fetch ?? fetch;
  const { method, headers, signal } = request;
  const body = await replayableBody(request, init);
  // `request.signal` cannot be used, because it stops following the caller's once `request` is collected.
  const callersSignal = init.signal === undefined && input instanceof Request ? input.signal : init.signal;
  if (body === undefined) {
    const limit = timeLimit(timeoutMs, callersSignal);
    return send(request, limit.init).finally(limit.lift);
  }

  // A browser reports a redirect that it refused as it does a lost connection, so we refuse it ourselves.
  const refusesRedirects = request.redirect === "error";
  const redirect = refusesRedirects ? "manual" : request.redirect;
  const asking = { method, keyed: !!IDEMPOTENCY_HEADER && headers.has(IDEMPOTENCY_HEADER), safe: init.safe, budget };
  for (let waitedMs = 0; ; call.attempts++) {
    const limit = timeLimit(timeoutMs, callersSignal);
    const decide = (outcome: ProblemFields | NoResponse): Decision =>
      decideRetry(outcome, { ...asking, attempt: call.attempts, waitedMs, random: random() });
    let decision: Decision;
    try {
      const response = await send(input, { ...init, headers, body, redirect, ...limit.init });
      if (refusesRedirects && (response.type === "opaqueredirect" || REDIRECT_STATUSES.includes(response.status))) {
        discard(response.body);
        throw Object.assign(new TypeError("fetch failed"), { cause: new Error("unexpected redirect") });
      }
      const outcome = await failureIn(response, limit.spareBody());
      if (signal.aborted) throw signal.reason;
      // After a redirect the problem is a later request's, and ours may have run.
      if (!outcome || (response.redirected && !mayRepeat(asking))) return response;
      decision = decide(outcome);
      if (!decision.retry) return response;
      discard(response.body);
    } catch (error) {
      const outcome = signal.aborted ? null : limit.ranOut() ? "lost" : networkFailure(error, request);
      if (!outcome) throw error;
      decision = decide(outcome);
      if (!decision.retry) throw error;
    } finally {
      limit.lift();
    }
    await sleepMs(decision.delayMs, signal);
    waitedMs += decision.delayMs;
  }
}

/** Aborts an attempt whose time runs out. After `spareBody` it aborts nothing, and resolves that promise instead. */
function timeLimit(timeoutMs: number | undefined, callersSignal: AbortSignal | null | undefined) {
  if (timeoutMs === undefined) return { init: {}, ranOut: () => false, spareBody: () => undefined, lift: () => undefined };
  const controller = new AbortController();
  let runOut = (): void => controller.abort(new DOMException(`no response within ${timeoutMs} ms`, "TimeoutError"));
  const timer = setTimeout(() => runOut(), Math.min(timeoutMs, MAX_TIMER));
  const spareBody = () => new Promise<void>((resolve) => (runOut = resolve));
  const signals = AbortSignal as unknown as { any(all: AbortSignal[]): AbortSignal }; // Older compilers lack it.
  const signal = callersSignal ? signals.any([callersSignal, controller.signal]) : controller.signal;
  return { init: { signal }, ranOut: () => controller.signal.aborted, spareBody, lift: () => clearTimeout(timer) };
}

function mayRepeat({ method, keyed, safe }: RetryQuestion): boolean {
  return decideRetry("lost", { method, keyed, safe }).retry;
}

/** Returns a body that every attempt can send, or undefined for a stream, which can be sent only once. */
async function replayableBody(request: Request, { body }: RequestInit): Promise<string | Blob | null | undefined> {
  if (request.body === null) return null;
  if (typeof body === "string" || body instanceof Blob) return body; // These cannot change.
  let copy: Request;
  try {
    // The Fetch standard refuses this mode for a stream and for no other body, before it reads anything.
    const probe = { method: "POST", mode: "no-cors", cache: "default" } as const;
    copy = new Request(request, probe);
  } catch {
    return undefined;
  }
  // The body is read once, so that a form keeps its boundary and a buffer cannot change between attempts.
  const bytes = await copy.arrayBuffer();
  return request.body || bytes.byteLength ? new Blob([bytes]) : null; // Some browsers lack `Request.body`.
}

/** Says whether an error of `fetch` means `unsent` or `lost`. Returns null if another attempt cannot help. */
function networkFailure(error: unknown, request: Request): NoResponse | null {
  if (!(error instanceof TypeError)) return null;
  const cause = isObject(error) ? error["cause"] : null;
  if (!isObject(cause)) return "lost"; // Only Node says why.
  // The network's failures have a code. What `fetch` itself refuses, such as a redirect loop, has none.
  const code = text(cause, "code");
  if (!code || PERMANENT_FAILURE.test(code)) return null;
  // Where redirects are followed, the connection that failed may be a second one, after the work was done.
  return request.redirect !== "follow" && NEVER_CONNECTED.test(code) ? "unsent" : "lost";
}

/** Reads a copy of the body until `deadline`, to find a problem, or a success whose connection broke. */
async function failureIn(response: Response, deadline?: Promise<void>): Promise<ProblemFields | NoResponse | null> {
  const { status, headers, url } = response;
  const read = () => boundedBody(copyOf(response), deadline);
  if (status >= 400) return problemFields(status, headers, await read().catch(() => null), url || undefined);
  const length = headers.get("content-length");
  if (!length || !(Number(length) <= MAX_HELD_BYTES)) return null;
  // A success whose body is only slow is never sent again, even if the inner `fetch` gives up on it.
  return read().then(
    () => null,
    (error) => (/Timeout|Abort/.test(`${error?.name} ${error?.cause?.name}`) ? null : "lost"),
  );
}

/** Makes a version 4 UUID. `crypto.randomUUID` is missing on pages served over plain HTTP. */
function newKey(): string {
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (place) => {
    const digit = (crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) % 16;
    return (place === "x" ? digit : 8 + (digit % 4)).toString(16);
  });
}

/** Returns the key as a quoted string of RFC 9651. A key that is in quotes already is left as it is. */
function quotedKey(key: string): string {
  return /^".*"$/.test(key) ? key : `"${key.replace(/["\\]/g, "\\$&")}"`;
}

async function pause(delayMs: number, signal: AbortSignal): Promise<void> {
  // A timer may fire a little early.
  for (const end = performance.now() + delayMs; !signal.aborted && performance.now() < end; ) {
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, Math.min(Math.ceil(end - performance.now()), MAX_TIMER));
      signal.addEventListener("abort", wake);
    });
  }
  if (signal.aborted) throw signal.reason;
}
