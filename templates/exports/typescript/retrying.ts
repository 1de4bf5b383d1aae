/** `unsent`: no connection was made. `lost`: the request may have arrived, and no response did. */
export type NoResponse = "unsent" | "lost";

/** Times are in seconds. */
export interface Budget {
  /** The first included. */
  readonly attempts: number;
  /** Over all waits. */
  readonly totalWait: number;
  /** Doubles with each attempt. */
  readonly firstDelay: number;
  /** Caps the doubling, never `Retry-After`. */
  readonly maxDelay: number;
}

export interface RetryQuestion {
  readonly method: string;
  /** The request carried the idempotency header. */
  readonly keyed?: boolean | undefined;
  /** Running the request twice does no harm. */
  readonly safe?: boolean | undefined;
  /** The try that just failed, counted from 1. */
  readonly attempt?: number | undefined;
  /** The seconds waited so far. */
  readonly waited?: number | undefined;
  readonly budget?: Partial<Budget> | undefined;
  /** Stands in for the clock: Unix time in seconds. */
  readonly now?: number | undefined;
  /** Stands in for the jitter: 0 to 1. */
  readonly random?: number | undefined;
}

export interface Decision {
  readonly retry: boolean;
  /** In seconds; 0 when there is no retry. */
  readonly delay: number;
  readonly reason: string;
}

/** The type's policy. The status's, if the type is unknown or never comes with that status. */
export function retryPolicy(problem: ProblemFields): RetryPolicy {
  const entry = TYPES.get(problem.type);
  return entry?.statuses.includes(problem.status) ? entry.retry : (STATUS_POLICIES[problem.status] ?? "never");
}

/** Whether to send a request again, and when. No I/O. */
export function decideRetry(outcome: ProblemFields | NoResponse, question: RetryQuestion): Decision {
  const { attempt = 1, waited = 0, random = Math.random(), budget = {} } = question;
  // One by one, not by spreading: an explicit `undefined` must not lift a limit.
  const limit = (name: keyof Budget): number => budget[name] ?? DEFAULT_BUDGET[name];
  const policy = outcome === "unsent" ? "after-delay" : outcome === "lost" ? "backoff" : retryPolicy(outcome);
  const method = question.method.toUpperCase();
  const repeatable = question.safe || IDEMPOTENT_METHODS.includes(method);
  const stop = (reason: string): Decision => ({ retry: false, delay: 0, reason });

  if (policy === "never") return stop("the same request would fail again");
  if (policy === "after-change") return stop("something else must change first");
  if (policy === "if-safe" && !repeatable) return stop("the request may have partly run and is not safe to repeat");
  if (policy === "backoff" && !(repeatable || (question.keyed && IDEMPOTENCY_METHODS.includes(method)))) {
    return stop("the request is not idempotent and has no key that the API honours");
  }
  if (attempt >= limit("attempts")) return stop("no attempts are left");

  const [asked, header] = typeof outcome === "string" ? [null, ""] : askedWait(outcome, question.now);
  const ceiling = Math.min(limit("maxDelay"), limit("firstDelay") * 2 ** Math.min(attempt - 1, 64));
  const backoff = (ceiling * (1 + random)) / 2;
  const obeys = asked !== null && (policy === "after-delay" || asked >= backoff);
  const delay = obeys ? asked : backoff;
  if (waited + delay > limit("totalWait")) return stop("the wait would exceed the budget");
  return { retry: true, delay, reason: obeys ? `waiting as long as ${header} asks` : "backing off" };
}

function askedWait(problem: ProblemFields, now: number | undefined): [seconds: number | null, header: string] {
  const asked = retryAfter(problem, now);
  return asked === null && problem.status === 429 ? [rateLimitReset(problem), "RateLimit"] : [asked, "Retry-After"];
}
