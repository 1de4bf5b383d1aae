// Functions here take this, not the union: narrowing that costs the compiler the square of its size.
export interface ProblemFields {
  readonly type: string;
  readonly slug: string | null;
  /** The HTTP status, whatever the body says. */
  readonly status: number;
  readonly title: string;
  readonly detail: string | null;
  readonly instance: string | null;
  readonly code: string | null;
  /** The slugs that a body without a type could mean, when several groups share its code. */
  readonly candidates: readonly string[];
  readonly extensions: CommonMembers;
  /** Names in lower case. Of a response's, only those known to be no secret: problems get logged. */
  readonly headers: { readonly [name: string]: string | undefined };
  /** From the body, or else from a header. */
  readonly requestId: string | null;
  /** The key that the request carried, if `retryingFetch` sent it. */
  readonly idempotencyKey: string | null;
  /** How many times the request was sent. */
  readonly attempts: number;
  /** Read from a response, not created here. */
  readonly received: boolean;
}

/** `about:blank`, or a type that the registry lacked when this file was generated. */
export interface UnknownProblem extends ProblemFields {
  readonly slug: null;
  // The compiler cannot rule this type out by comparing `type`, so it must not hide the members' types.
  readonly extensions: AnyMembers;
}

/** Compare `type` with a `ProblemType`, or `slug` with a slug, to narrow it. */
export type Problem = KnownProblem | UnknownProblem;

/** The `error` of a failed resource. It has no HTTP status. */
export interface AsyncFailure {
  readonly code: string | null;
  /** Whether the code leads to one entry. */
  readonly known: boolean;
  /** That entry's code, after its group if it has one. */
  readonly name: string | null;
  /** The names that it could mean, when several groups share its code. */
  readonly candidates: readonly string[];
  readonly title: string | null;
  readonly detail: string | null;
  readonly next_action: string | null;
  readonly extensions: JsonObject;
}

/** Whether a problem is of this type, under its present name or an earlier one. */
export function isProblem<Slug extends keyof ProblemsBySlug>(
  problem: ProblemFields | null | undefined,
  slug: Slug,
): problem is ProblemsBySlug[Slug] {
  return !!problem?.slug && latestName(PROBLEMS, problem.slug) === latestName(PROBLEMS, slug);
}

/** The same for the error of a failed resource. */
export function isAsyncFailure<Name extends keyof AsyncMembers>(
  failure: AsyncFailure | null | undefined,
  name: Name,
): failure is AsyncFailure & { readonly known: true; readonly extensions: AsyncMembers[Name] } {
  return !!failure?.name && latestName(ASYNC_ERRORS, failure.name) === latestName(ASYNC_ERRORS, name);
}

// Shared by every copy of this module, and by no other API's.
const PROBLEM_ERROR = Symbol.for(`faultbook ${BASE_URI}`);

export class ProblemError extends Error {
  readonly problem: Problem;
  /** Not `status` or `statusCode`, which Express and Fastify would send on if the error is not caught. */
  readonly httpStatus: number;
  readonly code: string | null;
  readonly requestId: string | null;
  readonly idempotencyKey: string | null;
  readonly attempts: number;

  constructor(problem: ProblemFields) {
    const detail = problem.detail ? `: ${problem.detail}` : "";
    const id = problem.requestId ? ` [request id ${problem.requestId}]` : "";
    const text = `${problem.status} ${problem.title}${detail} (${pageOf(problem) ?? problem.type})${id}`;
    // The server's words go into logs and terminals, so they stay on one line and steer nothing.
    super(text.replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, "\ufffd"));
    Object.setPrototypeOf(this, new.target.prototype); // keeps `instanceof` working when compiled to ES5
    Object.defineProperty(this, PROBLEM_ERROR, { value: true });
    // Frameworks and error trackers may know the status of a problem that is our own.
    if (!problem.received) Object.defineProperty(this, "statusCode", { value: problem.status, writable: true });
    this.name = "ProblemError";
    this.problem = asProblem(problem);
    this.httpStatus = problem.status;
    this.code = problem.code;
    this.requestId = problem.requestId;
    this.idempotencyKey = problem.idempotencyKey;
    this.attempts = problem.attempts;
  }
}

/** Like `instanceof`, but true for the errors of another copy of this module too, as with ESM beside CJS. */
export function isProblemError(error: unknown): error is ProblemError {
  return isObject(error) && PROBLEM_ERROR in error;
}

/** For `instanceof` alone. It asks for the status, so it holds for unknown types and across copies of this module. */
function statusClass<Status extends number>(...statuses: Status[]): StatusClass<Status> {
  const value = (error: unknown): boolean => isProblemError(error) && statuses.includes(error.httpStatus as Status);
  return Object.defineProperty({}, Symbol.hasInstance, { value }) as StatusClass<Status>;
}

type StatusClass<Status> = abstract new () => ProblemError & { readonly httpStatus: Status };

function asProblem(fields: ProblemFields): Problem {
  return fields as unknown as Problem;
}
