/** A framework's own error is identified by its status, or by "validation". */
type ErrorKind = number | "validation";

/** Returns the type for each of a framework's own errors. An error that has none is sent as `about:blank`. */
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

/** Returns the entry, or throws if it cannot stand for this kind of error. */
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
