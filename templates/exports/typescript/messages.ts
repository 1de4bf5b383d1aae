const PLACEHOLDER = /(\\{0,2})\{([A-Za-z_][A-Za-z0-9_]*)\}/g;

/** The registry's `detail` in a language, filled from the error's values. Without them, the `detail` that came. */
export function messageOf(error: ProblemFields | AsyncFailure, locale = ""): string | null {
  const entry = entryOf(error);
  return (entry && filled(entry, entry.detail, locale, error.extensions)) ?? error.detail;
}

/** The same for the `next_action` of a failed resource. */
export function nextActionOf(failure: AsyncFailure, locale = ""): string | null {
  const entry = ASYNC_ERRORS.get(failure.name ?? "");
  return (entry && filled(entry, entry.nextAction, locale, failure.extensions)) ?? failure.next_action;
}

/** The registry's title in a language. For an unknown error, the title that came. */
export function titleOf(error: ProblemFields | AsyncFailure, locale = ""): string | null {
  return textIn(entryOf(error)?.title ?? [], locale) ?? error.title;
}

/** The URL of a known error's page, in the locale that serves a language tag, else in the first. */
export function pageOf(error: ProblemFields | AsyncFailure, locale = ""): string | null {
  const key = "slug" in error ? error.slug : error.name && `async/${error.name}`;
  return key && `${textIn(PAGE_FOLDERS, locale)}${key}/`;
}

function entryOf(error: ProblemFields | AsyncFailure): Entry | undefined {
  return "slug" in error ? PROBLEMS.get(error.slug ?? "") : ASYNC_ERRORS.get(error.name ?? "");
}

/** Null if there is no such text, or if it needs a value that is missing. */
function filled(entry: Entry, texts: Texts, locale: string, values: JsonObject): string | null {
  const names = entry.values.flatMap(([name, , required]) => (required ? [name] : []));
  return fill(textIn(texts, locale), values, names);
}

/** Each value is inserted once, as text. A placeholder that is not among `names`, if they are given, is text. */
function fill(message: string | null, values: JsonObject, names?: readonly string[]): string | null {
  let complete = true;
  const result = message?.replace(PLACEHOLDER, (_, escape: string, name: string) => {
    if (escape === "\\" || (names && !names.includes(name))) return `${escape.slice(1)}{${name}}`;
    const value = own(values, name);
    if (value === undefined) complete = false;
    return escape.slice(1) + asText(value);
  });
  return complete ? (result ?? null) : null;
}

/** A JSON value in a sentence, with numbers as the Python runtime writes them. */
function asText(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(asText).join(", ");
  if (typeof value !== "number") return JSON.stringify(value);
  if (Number.isInteger(value)) return BigInt(value).toString();
  return Math.abs(value) < 1e-4 ? value.toExponential().replace(/e-(\d)$/, "e-0$1") : String(value);
}

/** In the locale that serves a language tag, else in the first that has the text. */
function textIn(texts: Texts, tag: string): string | null {
  return texts[LOCALES.indexOf(matchLocale(tag, LOCALES) ?? "")] ?? texts.find((each) => each !== null) ?? null;
}

/** `ja` for `ja-JP`, and `pt-BR` for `pt`. */
function matchLocale(tag: string, locales: readonly string[]): string | undefined {
  for (let wanted = normalTag(tag); wanted; wanted = wanted.slice(0, Math.max(0, wanted.lastIndexOf("-")))) {
    const found =
      locales.find((locale) => normalTag(locale) === wanted) ??
      locales.find((locale) => normalTag(locale).startsWith(`${wanted}-`));
    if (found) return found;
  }
  return undefined;
}

function normalTag(tag: string): string {
  return tag.toLowerCase().replace(/_/g, "-");
}
