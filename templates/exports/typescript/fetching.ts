// A success that states a length up to this is read ahead, to see that it arrived whole.
const MAX_HELD_BYTES = 2 ** 20;
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const UNTRUSTED = /CERT|UNABLE_TO_VERIFY/; // another attempt cannot mend a certificate

export interface RetryInit extends RequestInit {
  /** Running this request twice does no harm, whatever its method. */
  safe?: boolean | undefined;
}

export type Fetch = (input: string | URL | Request, init?: RetryInit) => Promise<Response>;

export interface RetryOptions {
  /** What sends each attempt. The default is the global `fetch`. */
  readonly fetch?: Fetch | undefined;
  readonly budget?: Partial<Budget> | undefined;
  readonly sleep?: ((seconds: number, signal: AbortSignal) => Promise<void>) | undefined;
  readonly random?: (() => number) | undefined;
}

/** A `fetch` that retries as the registry says. When retries end, it gives the last response or error. */
export function retryingFetch(options: RetryOptions = {}): Fetch {
  const { budget, sleep = pause, random = Math.random } = options;
  return async (input, init = {}) => {
    const send: Fetch = options.fetch ?? fetch;
    const request = new Request(input, init);
    const { method, headers, signal } = request;
    if (IDEMPOTENCY_HEADER && IDEMPOTENCY_METHODS.includes(method.toUpperCase()) && !headers.get(IDEMPOTENCY_HEADER)) {
      headers.set(IDEMPOTENCY_HEADER, newKey());
    }
    const body = await replayableBody(request, init);
    if (body === undefined) return send(request);

    const asking = { method, keyed: !!IDEMPOTENCY_HEADER && headers.has(IDEMPOTENCY_HEADER), safe: init.safe, budget };
    for (let attempt = 1, waited = 0; ; attempt++) {
      const decide = (outcome: ProblemFields | NoResponse): Decision =>
        decideRetry(outcome, { ...asking, attempt, waited, random: random() });
      let decision: Decision;
      try {
        const response = await send(input, { ...init, headers, body });
        // Not with `??`, where the compiler gives up on a union of more than a thousand types.
        let outcome: ProblemFields | NoResponse | null = await readProblem(response);
        if (!outcome && (await isCutOff(response))) outcome = "lost";
        // After a redirect the problem is a later request's, and ours may have run.
        if (!outcome || (response.redirected && !mayRepeat(asking))) return response;
        decision = decide(outcome);
        if (!decision.retry) return response;
        discard(response.body);
      } catch (error) {
        // `fetch` reports a network failure as a TypeError. Anything else is not ours to retry.
        if (signal.aborted || !(error instanceof TypeError) || UNTRUSTED.test(causeOf(error))) throw error;
        // Where redirects are followed, the connection that failed may be a second one, after the work was done.
        decision = decide(request.redirect !== "follow" && NEVER_CONNECTED.test(causeOf(error)) ? "unsent" : "lost");
        if (!decision.retry) throw error;
      }
      await sleep(decision.delay, signal);
      waited += decision.delay;
    }
  };
}

function mayRepeat({ method, keyed, safe }: RetryQuestion): boolean {
  return decideRetry("lost", { method, keyed, safe }).retry;
}

/** What every attempt can send, byte for byte. Undefined for a stream, which can be sent only once. */
async function replayableBody(request: Request, { body }: RequestInit): Promise<string | Blob | null | undefined> {
  if (request.body === null) return null;
  if (typeof body === "string" || body instanceof Blob) return body; // immutable, and a file stays on disk
  let copy: Request;
  try {
    // The Fetch standard refuses this mode for a stream and for no other body, before it reads anything.
    const probe = { method: "POST", mode: "no-cors", cache: "default" } as const;
    copy = new Request(request, probe);
  } catch {
    return undefined;
  }
  // Read once, so that a form keeps its boundary and a buffer cannot change between attempts.
  const bytes = await copy.arrayBuffer();
  return request.body || bytes.byteLength ? new Blob([bytes]) : null; // some browsers lack `Request.body`
}

/** Only Node says why a `fetch` failed. */
function causeOf(error: unknown): string {
  const cause = isObject(error) ? error["cause"] : null;
  return (isObject(cause) && text(cause, "code")) || "";
}

async function isCutOff(response: Response): Promise<boolean> {
  const length = response.headers.get("content-length");
  if (!length || !(Number(length) <= MAX_HELD_BYTES)) return false;
  const copy = copyOf(response);
  return copy.arrayBuffer().then(
    () => false,
    () => true,
  );
}

/** A version 4 UUID. `crypto.randomUUID` is missing on pages served over plain HTTP. */
function newKey(): string {
  return "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (place) => {
    const digit = (crypto.getRandomValues(new Uint8Array(1))[0] ?? 0) % 16;
    return (place === "x" ? digit : 8 + (digit % 4)).toString(16);
  });
}

async function pause(seconds: number, signal: AbortSignal): Promise<void> {
  // A timer may fire a little early, and fires at once if it is set beyond 32 bits.
  for (const end = performance.now() + seconds * 1000; !signal.aborted && performance.now() < end; ) {
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, Math.min(Math.ceil(end - performance.now()), 2 ** 31 - 1));
      signal.addEventListener("abort", wake);
    });
  }
  if (signal.aborted) throw signal.reason;
}
