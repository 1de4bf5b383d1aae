/** A request is `unsent` if no connection was made. It is `lost` if it may have arrived, but no response did. */
export type NoResponse = "unsent" | "lost";

/** A budget limits how long one request is retried. */
export interface Budget {
  /** The request is sent at most this many times, including the first. */
  readonly attempts: number;
  /** All waits together last at most this long. */
  readonly totalWaitMs: number;
  /** The first wait lasts up to this long, and each later one doubles. */
  readonly firstDelayMs: number;
  /** The doubling stops here. `Retry-After` may still ask for more. */
  readonly maxDelayMs: number;
}

/** `decideRetry` needs these facts about the request that failed. */
export interface RetryQuestion {
  readonly method: string;
  /** The request carried the idempotency header. */
  readonly keyed?: boolean | undefined;
  /** Running the request twice does no harm. */
  readonly safe?: boolean | undefined;
  /** This is the number of the try that just failed, counted from 1. */
  readonly attempt?: number | undefined;
  /** This is the sum of the waits so far. */
  readonly waitedMs?: number | undefined;
  readonly budget?: Partial<Budget> | undefined;
  /** This replaces `Date.now()`. */
  readonly nowMs?: number | undefined;
  /** This number from 0 to 1 replaces the jitter. */
  readonly random?: number | undefined;
}

/** A decision says whether to send a request again, when, and why. */
export interface Decision {
  readonly retry: boolean;
  /** Wait this long first. It is 0 when there is no retry. */
  readonly delayMs: number;
  readonly reason: string;
}

/**
 * Returns the type's policy, or the status's if the type is unknown or never comes with that status.
 * A 502 or 504 that is no problem of this API is a lost response, so its `if-safe` becomes `backoff`.
 */
export function retryPolicy(problem: ProblemFields): RetryPolicy {
  const entry = TYPES.get(problem.type);
  if (entry?.statuses.includes(problem.status)) return entry.retry;
  const policy = STATUS_POLICIES[problem.status] ?? "never";
  const isOurs = entry || problem.candidates.length || problem.type.startsWith(BASE_URI);
  // A problem whose type was not read, as when its body is cut off, may be one of this API's.
  const mayBeOurs = problem.type === BLANK && /^application\/problem\+json/i.test(problem.headers["content-type"] ?? "");
  const isLost = GATEWAY_STATUSES.includes(problem.status) && !isOurs && !mayBeOurs;
  return isLost && policy === "if-safe" ? "backoff" : policy;
}

/** Decides whether to send a request again, and when. It does no I/O. */
export function decideRetry(outcome: ProblemFields | NoResponse, question: RetryQuestion): Decision {
  const { attempt = 1, waitedMs = 0, random = Math.random(), budget = {} } = question;
  refuseUnknownOptions(question, ["method", "keyed", "safe", "attempt", "waitedMs", "budget", "nowMs", "random"]);
  refuseUnknownOptions(budget, Object.keys(DEFAULT_BUDGET));
  // The limits are read one by one, because spreading would let an explicit `undefined` lift one.
  const limit = (name: keyof Budget): number => budget[name] ?? DEFAULT_BUDGET[name];
  const policy = outcome === "unsent" ? "after-delay" : outcome === "lost" ? "backoff" : retryPolicy(outcome);
  const method = question.method.toUpperCase();
  const repeatable = question.safe || IDEMPOTENT_METHODS.includes(method);
  const stop = (reason: string): Decision => ({ retry: false, delayMs: 0, reason });

  if (policy === "never") return stop("its policy is not to retry");
  if (policy === "after-change") return stop("something else must change first");
  if (policy === "if-safe" && !repeatable) return stop("the request may have partly run and is not safe to repeat");
  if (policy === "backoff" && !(repeatable || (question.keyed && IDEMPOTENCY_METHODS.includes(method)))) {
    return stop("the request is not idempotent and has no key that the API honours");
  }
  if (attempt >= limit("attempts")) return stop("no attempts are left");

  const [asked, header] = typeof outcome === "string" ? [null, ""] : askedWait(outcome, question.nowMs);
  const ceiling = Math.min(limit("maxDelayMs"), limit("firstDelayMs") * 2 ** Math.min(attempt - 1, 64));
  const backoff = (ceiling * (1 + random)) / 2;
  const obeys = asked !== null && (policy === "after-delay" || asked >= backoff);
  const delayMs = obeys ? asked : backoff;
  if (waitedMs + delayMs > limit("totalWaitMs")) return stop("the wait would exceed the budget");
  return { retry: true, delayMs, reason: obeys ? `waiting as long as ${header} asks` : "backing off" };
}

/** Returns the wait that the server asks for, and the name of the header that says so. */
function askedWait(problem: ProblemFields, nowMs: number | undefined): [waitMs: number | null, header: string] {
  const asked = retryAfterMs(problem, nowMs);
  return asked === null && problem.status === 429 ? [rateLimitResetMs(problem), "RateLimit"] : [asked, "Retry-After"];
}

/** Throws for a misspelt option, which no compiler catches in plain JavaScript. */
function refuseUnknownOptions(options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw new TypeError(`\`${unknown}\` is not an option: use ${known.join(", ")}`);
}
