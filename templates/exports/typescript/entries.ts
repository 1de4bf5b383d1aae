/** A retry policy says when a client may send a failed request again. */
export type RetryPolicy = "never" | "after-change" | "after-delay" | "backoff" | "if-safe";

/** This holds one text for each of `LOCALES`, in that order. A missing translation is null. */
type Texts = readonly (string | null)[];
/** This row describes a member or a param. It has no JSON types if its schema states none. */
type ValueRow = readonly [name: string, jsonTypes: readonly string[], required: boolean];
type EntryRow = readonly [
  name: string,
  code: string | null,
  title: Texts,
  detail: Texts,
  values: number,
  deprecation: string,
  renamedTo: string | null,
];
type ProblemRow = readonly [entry: EntryRow, type: string, statuses: readonly number[], retry: RetryPolicy];
type AsyncRow = readonly [entry: EntryRow, nextAction: Texts];

interface Entry {
  /** This is a problem type's slug, or an asynchronous error's `group/code` or code. */
  readonly name: string;
  readonly code: string | null;
  readonly title: Texts;
  readonly detail: Texts;
  readonly values: readonly ValueRow[];
  /** This notice is empty unless the entry is deprecated. */
  readonly deprecation: string;
  readonly renamedTo: string | null;
}

interface ProblemEntry extends Entry {
  readonly type: string;
  readonly statuses: readonly number[];
  readonly retry: RetryPolicy;
}

interface AsyncEntry extends Entry {
  readonly nextAction: Texts;
}

const PROBLEMS = byName<ProblemEntry>(
  PROBLEM_ROWS.map(([entry, type, statuses, retry]) => ({ ...toEntry(entry), type, statuses, retry })),
);
const ASYNC_ERRORS = byName<AsyncEntry>(ASYNC_ROWS.map(([entry, nextAction]) => ({ ...toEntry(entry), nextAction })));
const TYPES = new Map(Array.from(PROBLEMS.values(), (entry) => [entry.type, entry] as const));
const PROBLEM_CODES = byCode(PROBLEMS);
const ASYNC_CODES = byCode(ASYNC_ERRORS);

function toEntry([name, code, title, detail, values, deprecation, renamedTo]: EntryRow): Entry {
  return { name, code, title, detail, values: VALUE_ROWS[values] ?? [], deprecation, renamedTo };
}

function byName<E extends Entry>(entries: readonly E[]): Map<string, E> {
  return new Map(entries.map((entry) => [entry.name, entry] as const));
}

/**
 * Indexes entries by their codes, which groups may share. An earlier name is skipped if its successor has the same
 * code.
 */
function byCode<E extends Entry>(entries: Map<string, E>): Map<string | null, E[]> {
  const found = new Map<string | null, E[]>();
  entries.forEach((entry) => {
    if (entry.code === null || entries.get(entry.renamedTo ?? "")?.code === entry.code) return;
    if (!found.get(entry.code)?.push(entry)) found.set(entry.code, [entry]);
  });
  return found;
}

/** Follows an entry's renames, and returns its newest name. */
function latestName(entries: Map<string, Entry>, name: string): string {
  const next = entries.get(name)?.renamedTo;
  return next ? latestName(entries, next) : name;
}

function valueRow(rows: readonly ValueRow[], wanted: string | null): ValueRow | undefined {
  return rows.find(([name]) => name === wanted);
}

/** Tells whether a value has one of the row's JSON types. */
function admits([, jsonTypes]: ValueRow, value: unknown): boolean {
  const actual = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  return !jsonTypes.length || jsonTypes.some((kind) => (kind === "integer" ? Number.isInteger(value) : kind === actual));
}
