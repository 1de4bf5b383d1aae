type AsyncRow = readonly [
  name: string,
  code: string,
  values: readonly number[],
  renamedTo: string | null,
  title: Texts,
  detail: Texts,
  nextAction: Texts,
];

interface AsyncEntry extends Entry {
  readonly title: Texts;
  readonly detail: Texts;
  readonly next_action: Texts;
}

/** This is the `error` of a resource that failed after its request was accepted. It has no HTTP status. */
export interface AsyncFailure {
  readonly code: string | null;
  /** This is true if exactly one entry has the code. */
  readonly known: boolean;
  /** This is that entry's `group/code`, or only its code if it has no group. */
  readonly name: string | null;
  /** If several groups share the code, these are the names that have it. */
  readonly candidates: readonly string[];
  readonly title: string | null;
  readonly detail: string | null;
  readonly next_action: string | null;
  readonly extensions: JsonObject;
}

export interface AsyncErrorOptions {
  readonly detail?: string | undefined;
  readonly nextAction?: string | undefined;
  readonly locale?: string | undefined;
}

export interface AsyncErrorBody {
  code: string;
  title: string;
  detail?: string;
  next_action?: string;
  [name: string]: unknown;
}

const ASYNC_ERRORS = /* @__PURE__ */ asyncErrorsByName();
const ASYNC_BY_CODE = /* @__PURE__ */ byCode(ASYNC_ERRORS);

function asyncErrorsByName(): Map<string, AsyncEntry> {
  const entries = ASYNC_ROWS.map(([name, code, places, renamedTo, title, detail, next_action]) => {
    return { name, code, values: valueRows(places), renamedTo, title, detail, next_action };
  });
  return byName(entries);
}

/**
 * Reads the `error` of a polled resource, given as parsed JSON or as its body. Returns null if it has none.
 */
export function parseAsyncFailure(resource: unknown, member = "error"): AsyncFailure | null {
  const error = jsonObject(resource)[member];
  if (!isObject(error)) return null;
  const code = codeText(error["code"]);
  const { entry, candidates } = recognised(ASYNC_BY_CODE.get(code));
  const extensions = extensionsOf(error, ["code", "title", "detail", "next_action"], entry?.values ?? []);
  const registered = (texts: Texts = []): string | null =>
    entry ? completeText(entry, texts, "", extensions) : null;
  return {
    code,
    known: entry !== undefined,
    name: entry?.name ?? null,
    candidates,
    title: text(error, "title") || textIn(entry?.title ?? [], ""),
    detail: text(error, "detail") || registered(entry?.detail),
    next_action: text(error, "next_action") || registered(entry?.next_action),
    extensions,
  };
}

/** Tells whether a resource's error is this entry, under its present name or an earlier one. */
export function isAsyncFailure<Name extends keyof AsyncMembers>(
  failure: AsyncFailure | null | undefined,
  name: Name,
): failure is AsyncFailure & { readonly known: true; readonly extensions: AsyncMembers[Name] } {
  return !!failure?.name && latestName(ASYNC_ERRORS, failure.name) === latestName(ASYNC_ERRORS, name);
}

/** Returns the `next_action`. If that is absent or is the registry's text, returns that text in `locale`. */
export function adviceOf(failure: AsyncFailure, locale = ""): string | null {
  return failureText(failure, "next_action", locale);
}

function failureText(failure: AsyncFailure, field: "detail" | "next_action", locale: string): string | null {
  const entry = ASYNC_ERRORS.get(failure.name ?? "");
  return entry ? translated(entry, entry[field], failure[field], locale, failure.extensions) : failure[field];
}

/**
 * Creates the `error` object of a failed resource. `name` is `group/code`, or a code that only one entry has.
 */
export function createAsyncError<Name extends keyof AsyncValues>(
  name: Name,
  ...rest: ValuesAnd<AsyncValues[Name], AsyncErrorOptions>
): AsyncErrorBody;
export function createAsyncError(
  name: string,
  given: JsonObject = {},
  options: AsyncErrorOptions = {},
): AsyncErrorBody {
  const entry =
    ASYNC_ERRORS.get(name) ??
    recognised(ASYNC_BY_CODE.get(name)).entry ??
    undeclared(name, "an asynchronous error");
  const { locale = "", detail, nextAction } = options;
  requireText({ detail, nextAction });
  const values = checkedValues(entry, given, []);
  warnIfDeprecated(`async/${entry.name}`);
  const texts = Object.entries({
    code: entry.code,
    title: textIn(entry.title, locale),
    detail: detail || filledText(entry, entry.detail, locale, values),
    next_action: nextAction || filledText(entry, entry.next_action, locale, values),
  });
  return { ...Object.fromEntries(texts.filter(([, value]) => value !== null)), ...values } as AsyncErrorBody;
}
