// Functions here take this interface and not the union `Problem`, which is slow for the compiler to narrow.
/** Every problem has these fields, whether it was received or is about to be sent. */
export interface ProblemFields {
  /** This URI identifies the type. It is `about:blank` if the body had none. */
  readonly type: string;
  /** This is null if the registry lacks the type. */
  readonly slug: string | null;
  /** This is the HTTP status, whatever the body says. */
  readonly status: number;
  /** This is the body's title, or else the status's phrase. `titleOf` gives the registry's. */
  readonly title: string;
  readonly detail: string | null;
  readonly instance: string | null;
  /** This is the entry's code, or else the body's, as text. */
  readonly code: string | null;
  /** If a body has no type and several groups share its code, these are the slugs that have it. */
  readonly candidates: readonly string[];
  /** These are the params and all other members of the body. */
  readonly extensions: CommonMembers;
  /** The names are in lower case. A received problem has only the headers that are known to hold no secret. */
  readonly headers: { readonly [name: string]: string | undefined };
  /** This comes from the body, or else from a header. */
  readonly requestId: string | null;
  /** This is the key that the request carried, if `retryingFetch` sent it. */
  readonly idempotencyKey: string | null;
  /** The request was sent this many times. */
  readonly attempts: number;
  /** This is true if the problem was read from a response, and false if it was created here. */
  readonly received: boolean;
}

/** This problem is `about:blank`, or has a type that the registry lacked when this file was generated. */
export interface UnknownProblem extends ProblemFields {
  readonly slug: null;
  // The compiler cannot rule this type out by comparing `type`, so it must not hide the members' types.
  readonly extensions: AnyMembers;
}

/** This is any problem. To narrow it, compare `type` with a `ProblemType`, or `slug` with a slug. */
export type Problem = KnownProblem | UnknownProblem;

/** Tells whether a problem is of this type, under its present name or an earlier one. */
export function isProblem<Slug extends keyof ProblemsBySlug>(
  problem: ProblemFields | null | undefined,
  slug: Slug,
): problem is ProblemsBySlug[Slug] {
  return !!problem?.slug && latestName(PROBLEMS, problem.slug) === latestName(PROBLEMS, slug);
}

// Every copy of this module marks its errors with this symbol. Another API's module has another.
const PROBLEM_ERROR = /* @__PURE__ */ Symbol.for({{ ("faultbook " ~ registry.base_uri) | quoted }});

/** This error carries a problem. `createProblem` and `throwIfProblem` make one. */
export class ProblemError extends Error {
  readonly problem: Problem;
  /** This is not called `status` or `statusCode`, because Express and Fastify would send that to our own client. */
  readonly httpStatus: number;
  readonly code: string | null;
  readonly requestId: string | null;
  readonly idempotencyKey: string | null;
  readonly attempts: number;

  constructor(problem: ProblemFields) {
    const detail = problem.detail ? `: ${problem.detail}` : "";
    const id = problem.requestId ? ` [request id ${problem.requestId}]` : "";
    const text = `${problem.status} ${problem.title}${detail} (${pageOf(problem) ?? problem.type})${id}`;
    // The text goes into logs and terminals, so the server's line breaks and control codes are replaced.
    super(text.replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, "\ufffd"));
    Object.setPrototypeOf(this, new.target.prototype); // `instanceof` needs this when compiled to ES5.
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

/** Works like `instanceof`, but also accepts the errors of another copy of this module, as with ESM beside CJS. */
export function isProblemError(error: unknown): error is ProblemError {
  return isObject(error) && PROBLEM_ERROR in error;
}

/**
 * Makes a stand-in for a class, for use with `instanceof` only. It checks the status, so it also fits unknown types and
 * the errors of other copies of this module.
 */
function statusClass<Status extends number>(...statuses: Status[]): StatusClass<Status> {
  const value = (error: unknown): boolean => isProblemError(error) && statuses.includes(error.httpStatus as Status);
  return Object.defineProperty({}, Symbol.hasInstance, { value }) as StatusClass<Status>;
}

type StatusClass<Status> = abstract new () => ProblemError & { readonly httpStatus: Status };

function asProblem(fields: ProblemFields): Problem {
  return fields as unknown as Problem;
}
