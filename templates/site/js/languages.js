// Also a part of not-found-switch.html, so it uses nothing of the other scripts.

/** The locale that serves a language tag, by the rule of the runtime's `match_locale`. */
function matchLocale(tag, locales) {
  const withScript = (name) =>
    name.toLowerCase().replace(/^zh(?=-(tw|hk|mo)\b)/, "zh-hant").replace(/^zh\b(?!-[a-z]{4}\b)/, "zh-hans");
  if (locales.includes(tag)) return tag;
  for (let wanted = withScript(tag); wanted; wanted = wanted.replace(/-?[^-]*$/, "")) {
    const found =
      locales.find((locale) => withScript(locale) === wanted) ??
      locales.find((locale) => withScript(locale).startsWith(wanted + "-"));
    if (found) return found;
  }
}

/** The reader's own choice on this site, and the best for their browser. */
function readersLocales(rootPath, locales) {
  let chosen;
  try {
    chosen = locales.find((locale) => locale === localStorage.getItem(rootPath + ".faultbook-locale"));
  } catch {} // a browser may refuse storage
  return { chosen, spoken: navigator.languages.map((tag) => matchLocale(tag, locales)).find(Boolean) };
}

function rememberLocale(rootPath, locale) {
  try {
    localStorage.setItem(rootPath + ".faultbook-locale", locale);
  } catch {}
}
