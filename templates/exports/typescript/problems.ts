export type RetryPolicy = "never" | "after-change" | "after-delay" | "backoff" | "if-safe";

type ProblemRow = readonly [
  type: string,
  slug: string,
  title: string,
  statuses: readonly number[],
  retry: RetryPolicy,
  members: number,
];
type AsyncRow = readonly [code: string, title: string, detail: string | null, nextAction: string | null];
type MembersRow = readonly (readonly [name: string, jsonTypes: readonly string[]])[];

const PROBLEMS = new Map(PROBLEM_ROWS.map((row) => [row[0], row] as const));
const ASYNC_ERRORS = new Map(ASYNC_ROWS.map((row) => [row[0], row] as const));

// Functions here take this, not the union: narrowing that costs the compiler the square of its size.
export interface ProblemFields {
  readonly type: string;
  readonly slug: string | null;
  /** The HTTP status, whatever the body says. */
  readonly status: number;
  readonly title: string;
  readonly detail: string | null;
  readonly instance: string | null;
  /** The headers that `retryAfter` reads. No others are kept: they may hold cookies, and problems get logged. */
  readonly timing: { readonly retryAfter: string; readonly date: string };
}

// A string at run time. Were it typed `string`, comparing `type` with a URI could not narrow a Problem.
declare enum UnlistedType {
  Unlisted = "",
}

/** `about:blank`, or a type that the registry lacked when this file was generated. */
export interface UnknownProblem extends ProblemFields {
  readonly type: "about:blank" | UnlistedType;
  readonly slug: null;
  readonly extensions: { readonly [name: string]: unknown };
}

/** Compare `type` with a `ProblemType` to narrow it. */
export type Problem = KnownProblem | UnknownProblem;

/** The `error` of a failed resource. It has no HTTP status. */
export interface AsyncFailure {
  readonly code: string | null;
  /** Whether `code` is one of `AsyncCode`. */
  readonly known: boolean;
  readonly title: string | null;
  readonly detail: string | null;
  readonly next_action: string | null;
  readonly extensions: { readonly [name: string]: unknown };
}

/** The URL of a known error's page, in the locale that serves a language tag, else in the first. */
export function pageOf(error: ProblemFields | AsyncFailure, locale = ""): string | null {
  const key = "slug" in error ? error.slug : error.known ? `async/${error.code}` : null;
  let found: readonly [string, string] | undefined;
  for (let tag = locale.toLowerCase().replace(/_/g, "-"); tag && !found; tag = tag.replace(/-?[^-]*$/, "")) {
    found = PAGE_FOLDERS.find(([name]) => name === tag) ?? PAGE_FOLDERS.find(([name]) => name.startsWith(`${tag}-`));
  }
  found ??= PAGE_FOLDERS[0];
  return key !== null && found ? `${found[1]}${key}/` : null;
}

export class ProblemError extends Error {
  readonly problem: Problem;
  /** The key that the request carried, if `retryingFetch` sent it. */
  readonly idempotencyKey: string | null;

  constructor(problem: Problem, idempotencyKey: string | null = null) {
    const detail = problem.detail ? `: ${problem.detail}` : "";
    const text = `${problem.status} ${problem.title}${detail} (${pageOf(problem) ?? problem.type})`;
    // The server's words go into logs and terminals, so they stay on one line and steer nothing.
    super(text.replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, "\ufffd"));
    Object.setPrototypeOf(this, new.target.prototype); // keeps `instanceof` working when compiled to ES5
    this.name = "ProblemError";
    this.problem = problem;
    this.idempotencyKey = idempotencyKey;
  }
}
