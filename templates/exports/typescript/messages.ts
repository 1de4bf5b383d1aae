const PLACEHOLDER = /(\\{0,2})\{([A-Za-z_][A-Za-z0-9_]*)\}/g;

type ProblemOrFailure = ProblemFields{{ " | AsyncFailure" if registry.async_errors else "" }};

/** Returns the error's `detail`. If that is absent or is the registry's text, returns that text in `locale`. */
export function messageOf(error: ProblemOrFailure, locale = ""): string | null {
{% if registry.async_errors %}
  if (!("slug" in error)) return failureText(error, "detail", locale);
{% endif %}
  const entry = PROBLEMS.get(error.slug ?? "");
{% if checksums %}
  if (entry && isServersDetail(entry, error)) return completeText(entry, details(entry), locale, error.extensions) ?? error.detail;
{% endif %}
  return entry ? translated(entry, details(entry), error.detail, locale, error.extensions) : error.detail;
}
{% if checksums %}

/**
 * Tells whether a `detail` is the registry's text in the server's language, without having that text. The values add as
 * much to its checksum as to that of our own first text, so the difference between the two is known beforehand.
 */
function isServersDetail(entry: ProblemEntry, { detail, extensions }: ProblemFields): boolean {
  const ours = completeText(entry, details(entry), "", extensions);
  if (!detail || !ours) return false;
  return (checksum(detail) - checksum(ours) + CHECKSUM_MODULUS) % CHECKSUM_MODULUS === PROBLEM_CHECKSUMS[entry.place];
}

function checksum(message: string): number {
  return Array.from(message).reduce((sum, character) => (sum + character.codePointAt(0)! ** 2) % CHECKSUM_MODULUS, 0);
}
{% endif %}

/** Returns the registry's title in a language. For an unknown error, returns the title that was sent. */
export function titleOf(error: ProblemOrFailure, locale = ""): string | null {
{% if registry.async_errors %}
  if (!("slug" in error)) return textIn(ASYNC_ERRORS.get(error.name ?? "")?.title ?? [], locale) ?? error.title;
{% endif %}
  return textIn(titles(PROBLEMS.get(error.slug ?? "")), locale) ?? error.title;
}

/** Returns the URL of a known error's page, in the locale that best fits a language tag, or else in the first. */
export function pageOf(error: ProblemOrFailure, locale = ""): string | null {
{% if registry.async_errors %}
  if (!("slug" in error)) return error.name && `${textIn(PAGE_FOLDERS, locale)}async/${error.name}/`;
{% endif %}
  return error.slug && `${textIn(PAGE_FOLDERS, locale)}${error.slug}/`;
}

/** Returns the registry's text in `locale`, unless the server `sent` words of its own. */
function translated(entry: Entry, texts: Texts, sent: string | null, locale: string, values: JsonObject): string | null {
  if (sent && LOCALES.every((language) => sent !== completeText(entry, texts, language, values))) return sent;
  return completeText(entry, texts, locale, values) || sent;
}

/** Returns a text with its values filled in, or null if there is no such text or a value is missing. */
function completeText(entry: Entry, texts: Texts, locale: string, values: JsonObject): string | null {
  const lacks = (name: string): boolean => !!valueRow(entry.values, name)?.[2] && !has(values, name);
  return placeholders(textIn(texts, locale) ?? "").some(lacks) ? null : filledText(entry, texts, locale, values);
}

/** Returns a text with the entry's params and required members filled in. */
function filledText(entry: Entry, texts: Texts, locale: string, values: JsonObject): string | null {
  const message = textIn(texts, locale);
  const named = Object.entries(values).filter(([name]) => valueRow(entry.values, name)?.[2]);
  return message && fill(message, Object.fromEntries(named));
}

function placeholders(message: string): string[] {
  return Array.from(message.matchAll(PLACEHOLDER)).flatMap(([, escape, name = ""]) => (escape === "\\" ? [] : [name]));
}

/** Replaces the placeholders that have values. Braces inside a value are never read as placeholders. */
function fill(message: string, values: JsonObject): string {
  return message.replace(PLACEHOLDER, (_, escape: string, name: string) => {
    return escape.slice(1) + (escape !== "\\" && has(values, name) ? asText(values[name]) : `{${name}}`);
  });
}

/** Writes a JSON value for use in a sentence. Numbers look as they do in the Python runtime. */
function asText(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(asText).join(", ");
  if (typeof value !== "number") return JSON.stringify(value);
  if (Number.isInteger(value)) return BigInt(value).toString();
  return Math.abs(value) < 1e-4 ? value.toExponential().replace(/e-(\d)$/, "e-0$1") : String(value);
}

/** Returns the text in the locale that best fits a language tag, or else in the first that has it. */
function textIn(texts: Texts, tag: string): string | null {
  return texts[LOCALES.indexOf(matchLocale(tag, LOCALES) ?? "")] ?? texts.find((translation) => translation !== null) ?? null;
}

/** Returns the locale that best fits a language tag: `ja` for `ja-JP`, `pt-BR` for `pt`, `zh-Hant` for `zh-TW`. */
function matchLocale(tag: string, locales: readonly string[]): string | undefined {
  if (locales.includes(tag)) return tag;
  for (let wanted = withScript(tag); wanted; wanted = wanted.slice(0, Math.max(0, wanted.lastIndexOf("-")))) {
    const found =
      locales.find((locale) => withScript(locale) === wanted) ??
      locales.find((locale) => withScript(locale).startsWith(`${wanted}-`));
    if (found) return found;
  }
  return undefined;
}

/** Returns the tag in lower case, with the script that it implies: `zh-TW` gives `zh-hant-tw`. */
function withScript(tag: string): string {
  const [language = "", ...rest] = normalTag(tag).split("-");
  const script = IMPLIED_SCRIPTS.get(`${language}-${rest[0]}`) ?? IMPLIED_SCRIPTS.get(language);
  return [language, ...(script && rest[0]?.length !== 4 ? [script] : []), ...rest].join("-");
}

function normalTag(tag: string): string {
  return tag.toLowerCase().replace(/_/g, "-");
}
