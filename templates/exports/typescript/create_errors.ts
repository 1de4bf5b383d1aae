export interface ProblemOptions {
  /** This text explains what went wrong this time. The default is the entry's `detail`, filled in. */
  readonly detail?: string | undefined;
  /** This must be the entry's status or one of its `other_statuses`. */
  readonly status?: number | undefined;
  /** The default is the request's path. */
  readonly instance?: string | undefined;
  readonly headers?: { readonly [name: string]: string | number } | undefined;
  /** The cause is logged, and never sent. */
  readonly cause?: unknown;
}

export interface ProblemBody {
  type: string;
  title: string;
  status: number;
  detail?: string;
  instance?: string;
  [name: string]: unknown;
}

type ValuesAnd<Values, Options> = {} extends Values
  ? [values?: Values, options?: Options]
  : [values: Values, options?: Options];

/** Creates the error to throw, or to give to `toResponse`. The values are the type's params and members. */
export function createProblem<Slug extends keyof ProblemValues>(
  slug: Slug,
  ...rest: ValuesAnd<ProblemValues[Slug], ProblemOptions>
): ProblemError;
export function createProblem(slug: string, values?: JsonObject, options?: ProblemOptions): ProblemError {
  return buildProblem(slug, values, options);
}

function buildProblem(slug: string, given: JsonObject = {}, options: ProblemOptions = {}): ProblemError {
  const entry = problemEntry(slug);
  const { status = entry.statuses[0] ?? 500, detail, instance, cause } = options;
  if (!entry.statuses.includes(status)) {
    throw new RangeError(`\`${slug}\` is not sent with status ${status}: add it to \`other_statuses\` in the registry`);
  }
  requireText({ detail, instance });
  const values = checkedValues(entry, given, automaticMembers(entry));
  warnIfDeprecated(slug);
  const problem = ownProblem(entry, status, detail, values);
  const error = new ProblemError({ ...problem, instance: instance ?? null, headers: checkedHeaders(options.headers) });
  return cause === undefined ? error : Object.assign(error, { cause });
}

/** Returns a problem that this server sends. Without an entry, its type is `about:blank`. */
function ownProblem(
  entry: ProblemEntry | undefined,
  status: number,
  detail: string | undefined,
  values: JsonObject,
): ProblemFields {
  const code = entry?.code ?? null;
  const extensions = code === null ? values : { [CODE_MEMBER]: INTEGER_CODES ? Number(code) : code, ...values };
  return {
    type: entry?.type ?? BLANK,
    slug: entry?.name ?? null,
    status,
    title: textIn(titles(entry), "") ?? phraseOf(status),
    detail: detail ?? (entry ? filledText(entry, details(entry), "", extensions) : null),
    instance: null,
    code: codeText(extensions[CODE_MEMBER]),
    candidates: [],
    extensions,
    headers: {},
    requestId: requestIdIn(extensions, {}),
    idempotencyKey: null,
    attempts: 1,
    received: false,
  };
}

function problemEntry(slug: string): ProblemEntry {
  return PROBLEMS.get(slug) ?? undeclared(slug, "a problem type");
}

function undeclared(name: string, kind: string): never {
  throw new RangeError(`\`${name}\` is not ${kind}: declare it in the registry and export again`);
}

/** Returns the names of the members that are sent without being given. */
function automaticMembers(entry: ProblemEntry): (string | null)[] {
  return [REQUEST_ID_MEMBER, entry.code === null ? null : CODE_MEMBER];
}

/** Returns the values as a client will read them. A wrong one throws here, where the stack shows who gave it. */
function checkedValues(entry: Entry, given: JsonObject, automatic: readonly (string | null)[]): JsonObject {
  if (!isObject(given)) throw new TypeError(`the values of \`${entry.name}\` must be an object`);
  const values = new Map<string, unknown>();
  for (const [name, value] of Object.entries(given)) {
    const row = valueRow(entry.values, name);
    if (!row || (name === CODE_MEMBER && automatic.includes(name))) {
      throw new TypeError(`\`${name}\` is not a value that \`${entry.name}\` takes`);
    }
    // Null leaves a member out, unless it must be present and may be null.
    if (value === undefined || (value === null && !(row[2] && admits(row, null)))) continue;
    const sent = asJson(name, value);
    if (!admits(row, sent)) throw new TypeError(`\`${name}\` must have the JSON type ${row[1].join(" or ")}`);
    values.set(name, sent);
  }
  for (const [name, , required] of entry.values) {
    if (required && !values.has(name) && !automatic.includes(name)) {
      throw new TypeError(`\`${entry.name}\` requires \`${name}\``);
    }
  }
  return Object.fromEntries(values);
}

function asJson(name: string, value: unknown): unknown {
  const finite = (_: string, part: unknown): unknown => {
    if (typeof part === "number" && !Number.isFinite(part)) throw new RangeError(`${part} is no JSON number`);
    return part;
  };
  try {
    return JSON.parse(JSON.stringify(value, finite));
  } catch (error) {
    throw new TypeError(`\`${name}\` cannot be sent as JSON: ${error}`);
  }
}

function requireText(values: JsonObject): void {
  for (const [name, value] of Object.entries(values)) {
    if (typeof (value ?? "") !== "string") throw new TypeError(`\`${name}\` must be a string, not ${typeof value}`);
  }
}

function checkedHeaders(given: ProblemOptions["headers"]): { [name: string]: string } {
  const headers = lowerHeaders(given);
  for (const [name, value] of Object.entries(headers)) {
    if (!/^[!#$%&'*+.^_`|~0-9a-z-]+$/.test(name) || /[^\t -~\x80-\xff]/.test(value)) {
      throw new TypeError(`the header ${JSON.stringify(name)} holds a character that HTTP does not allow`);
    }
  }
  return headers;
}

/** This holds the notice of each deprecated entry that has not been warned of yet. */
const UNWARNED = /* @__PURE__ */ new Map(DEPRECATIONS);

function warnIfDeprecated(key: string): void {
  const message = UNWARNED.get(key);
  if (!message) return;
  UNWARNED.delete(key);
  // Node's own channel obeys `--throw-deprecation` and `--no-deprecation`.
  const { process } = globalThis as { process?: { emitWarning?(message: string, type: string): void } };
  if (process?.emitWarning) process.emitWarning(message, "DeprecationWarning");
  else console.warn(message);
}

/** Returns the problem's body, ready to be written as JSON. */
export function bodyOf({ type, title, status, detail, instance, extensions }: ProblemFields): ProblemBody {
  return { type, title, status, ...(detail !== null && { detail }), ...(instance !== null && { instance }), ...extensions };
}
