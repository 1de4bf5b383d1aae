/** A retry policy says when a client may send a failed request again. */
export type RetryPolicy = "never" | "after-change" | "after-delay" | "backoff" | "if-safe";

/** This holds one text for each of `LOCALES`, in that order. A missing translation is null. */
type Texts = readonly (string | null)[];
/** This row describes a member or a param. It has no JSON types if its schema states none. */
type ValueRow = readonly [name: string, jsonTypes: readonly string[], required: boolean];
/** This holds one list for each of `LOCALES`, with a text for each problem type. */
type TextsByLocale = readonly (readonly (string | null)[])[];

interface Entry {
  /** This is a problem type's slug, or an asynchronous error's `group/code` or code. */
  readonly name: string;
  readonly code: string | null;
  readonly values: readonly ValueRow[];
  readonly renamedTo: string | null;
}

/** A problem type holds none of its texts, so that a program that only reads problems is bundled without them. */
interface ProblemEntry extends Entry {
  /** This is the type's place in each `PROBLEM_` list. */
  readonly place: number;
  readonly type: string;
  readonly statuses: readonly number[];
  readonly retry: RetryPolicy;
}

const PROBLEMS = /* @__PURE__ */ problemsBySlug();
const TYPES = /* @__PURE__ */ problemsByType();
const PROBLEMS_BY_CODE = /* @__PURE__ */ byCode(PROBLEMS);

function problemsBySlug(): Map<string, ProblemEntry> {
  const [types, successors] = [new Map(OTHER_TYPES), new Map(RENAMES)];
  const entries = PROBLEM_SLUGS.map((name, place) => {
    const [statuses, retry] = STATUS_ROWS[PROBLEM_STATUSES[place]!]!;
    const [code, values] = [PROBLEM_CODES[place] ?? null, valueRows(PROBLEM_VALUES[place]!)];
    const type = types.get(name) ?? BASE_URI + name;
    return { name, code, values, renamedTo: successors.get(name) ?? null, place, type, statuses, retry };
  });
  return byName(entries);
}

function problemsByType(): Map<string, ProblemEntry> {
  return new Map(Array.from(PROBLEMS.values(), (entry) => [entry.type, entry] as const));
}

function valueRows(places: readonly number[]): ValueRow[] {
  return places.map((place) => VALUE_ROWS[place]!);
}

function titles(entry: ProblemEntry | undefined): Texts {
  return entry ? PROBLEM_TITLES.map((texts) => texts[entry.place] ?? null) : [];
}

function details(entry: ProblemEntry): Texts {
  return PROBLEM_DETAILS.map((texts) => texts[entry.place] ?? null);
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
