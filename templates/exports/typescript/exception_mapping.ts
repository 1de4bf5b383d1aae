type ErrorClass = abstract new (...args: never) => unknown;
type ErrorConverter = (error: any) => ProblemError | null | undefined;

/** Makes a function that returns the problem that an error stands for, or null if the error is a crash. */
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
    // A problem that was received from another API is a crash: it describes our request, not our client's.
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

/** Makes a converter that takes the type's required values from the error's properties. */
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
