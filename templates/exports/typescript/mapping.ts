/** A status, or a request that validation rejected. */
type ErrorKind = number | "validation";
type ErrorClass = abstract new (...args: never) => unknown;
type ErrorConverter = (error: any) => ProblemError | null | undefined;

/** The type that stands for each of a framework's own errors. A kind that is absent leaves as `about:blank`. */
function frameworkTypes({ group = "", types: chosen = {} }: ServerOptions): Map<ErrorKind, ProblemEntry> {
  const general = GENERAL_TYPES.find(([name]) => name === group);
  if (!general) throw new RangeError(`\`${group}\` is not a group of this registry`);
  const types = new Map(general[1].map(([kind, slug]) => [kind, problemEntry(slug)] as const));
  for (const [key, slug] of Object.entries(chosen)) {
    const kind = key === "validation" ? key : Number(key);
    if (kind !== "validation" && !isErrorStatus(kind)) {
      throw new RangeError(`a key of \`types\` is a status from 400 to 599 or "validation", not ${key}`);
    }
    if (slug) types.set(kind, suitedTo(kind, problemEntry(slug)));
    else if (slug === null) types.delete(kind);
  }
  return types;
}

function suitedTo(kind: ErrorKind, entry: ProblemEntry): ProblemEntry {
  const refuse = (reason: string) => new RangeError(`\`${entry.name}\` cannot stand for ${kind}: ${reason}`);
  if (kind !== "validation" && !entry.statuses.includes(kind)) throw refuse(`its status is ${entry.statuses[0]}`);
  const filledIn = kind === "validation" && takesErrors(entry) ? "errors" : null;
  const lacking = requiredValues(entry).find(([name]) => name !== filledIn);
  if (lacking) throw refuse(`it requires \`${lacking[0]}\`, which the framework cannot fill in`);
  return entry;
}

function requiredValues(entry: ProblemEntry): ValueRow[] {
  return entry.values.filter(([name, , required]) => required && !automaticMembers(entry).includes(name));
}

function isErrorStatus(status: unknown): status is number {
  return typeof status === "number" && Number.isInteger(status) && status >= 400 && status <= 599;
}

/** Gives the problem that an error is, or that `exceptions` makes of it. Null for any other. */
function problemFinder({ exceptions = [] }: ServerOptions): (error: unknown) => ProblemError | null {
  const converters = new Map<unknown, ErrorConverter>();
  if (isObject(exceptions) || exceptions.some((pair) => typeof pair[0] !== "function")) {
    throw new TypeError("`exceptions` is a list of pairs: a class, and a slug or a function");
  }
  for (const [kind, target] of exceptions) {
    if (kind === Error) throw new RangeError("`Error` would hide every crash: choose their type with `types: { 500: slug }`");
    converters.set(kind.prototype, typeof target === "function" ? target : byProperties(problemEntry(target)));
  }
  return (error) => {
    // A problem received from another API is a failure of ours, like any other.
    if (isProblemError(error) && !error.problem.received) return error;
    let prototype: unknown = isObject(error) ? Object.getPrototypeOf(error) : null;
    while (prototype && !converters.has(prototype)) prototype = Object.getPrototypeOf(prototype);
    const problem = converters.get(prototype)?.(error) ?? null;
    if (problem !== null && !isProblemError(problem)) {
      throw new TypeError("a function in `exceptions` must return `createProblem(...)` or null");
    }
    return problem && !problem.problem.received ? Object.assign(problem, { cause: error }) : null;
  };
}

/** The values that a type requires are the error's properties of the same names. */
function byProperties(entry: ProblemEntry): ErrorConverter {
  return (error: JsonObject) => {
    const values = requiredValues(entry).map(([name, jsonTypes]) => {
      const value = error[name];
      // An id is often a number or an object.
      return [name, value !== undefined && value !== null && jsonTypes.join() === "string" ? String(value) : value];
    });
    return buildProblem(entry.name, Object.fromEntries(values));
  };
}
