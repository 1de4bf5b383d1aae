const MAX_LANGUAGE_RANGES = 50;
const LANGUAGE_RANGE = /^\s*([A-Za-z0-9_-]{1,35}|\*)\s*(?:;\s*[qQ]=(0(?:\.[0-9]*)?|1(?:\.0*)?)\s*)?$/;

/** Returns the client's choice among the languages that a text has, or else the first of them. */
function negotiated(acceptLanguage: string, texts: Texts): string {
  const offered = LOCALES.filter((_, index) => typeof texts[index] === "string");
  return preferredLocale(acceptLanguage, offered) ?? offered[0] ?? "en";
}

/** Returns the best of `locales` for an `Accept-Language` value, or undefined if it accepts none of them. */
function preferredLocale(acceptLanguage: string, locales: readonly string[]): string | undefined {
  const weights = new Map<string, number>();
  for (const range of acceptLanguage.split(",", MAX_LANGUAGE_RANGES)) {
    const [, tag, weight = "1"] = LANGUAGE_RANGE.exec(range) ?? [];
    if (tag) weights.set(normalTag(tag), Number(weight));
  }
  const ranges = Array.from(weights);
  const acceptable = locales.filter((locale) => {
    const covering = ranges.filter(([tag]) => `${normalTag(locale)}-`.startsWith(`${tag}-`));
    return covering.sort(([one], [other]) => other.length - one.length)[0]?.[1] !== 0;
  });
  const named = ranges.map(([tag]) => matchLocale(tag, locales));
  return ranges
    .filter(([, weight]) => weight > 0)
    .sort(([, one], [, other]) => other - one)
    .map(([tag]) => (tag === "*" ? acceptable.find((locale) => !named.includes(locale)) : matchLocale(tag, acceptable)))
    .find(Boolean);
}
