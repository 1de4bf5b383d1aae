// Switching the page's language, and offering the reader's own.

const LOCALE_PREFIXES = new Map(SITE.prefixes);

/** Return the locale that a URL of this site belongs to, and the rest of its path. */
function splitAtLocale({ pathname }) {
  const whole = pathname.slice(SITE_ROOT.pathname.length);
  const [locale, prefix] = SITE.prefixes.findLast(([, candidate]) => whole.startsWith(candidate));
  return { locale, path: whole.slice(prefix.length) };
}

const isNotFound = () => document.querySelector("[data-faultbook-not-found]");

/** Return this page's URL in another locale, with its filters and its anchor, or undefined if that locale lacks it. */
function counterpart(locale) {
  // A host chooses the language of its own 404 answer, so this asks for the locale's file, with the path as its anchor.
  if (isNotFound()) return new URL(`./${LOCALE_PREFIXES.get(locale)}404.html#${splitAtLocale(location).path}`, SITE_ROOT);
  const paths = document.querySelector("[data-faultbook-counterparts]")?.dataset.faultbookCounterparts;
  const path = JSON.parse(paths ?? "{}")[locale];
  if (path !== undefined) return new URL("./" + path + location.search + location.hash, SITE_ROOT);
}

/** Put the missing path back into the address bar, after `counterpart` led to a locale's 404 page. */
function restoreMissingPath() {
  if (location.hash && /\/404(\.html)?$/.test(location.pathname))
    history.replaceState(null, "", new URL("./" + location.hash.slice(1), LOCALE_ROOT));
}

/** Point the language links at this page as it is now. Instant navigation keeps the header, and filters change the URL. */
function updateLanguageLinks() {
  for (const link of document.querySelectorAll("a[lang][hreflang]")) {
    const prefix = LOCALE_PREFIXES.get(link.hreflang);
    if (prefix !== undefined) link.href = counterpart(link.hreflang) ?? new URL("./" + prefix + SITE.folder, SITE_ROOT);
  }
}

function switchLanguage(event) {
  const link = event.target.closest?.("a[href]");
  if (!(link instanceof HTMLAnchorElement)) return;
  // Instant navigation would keep this locale's header and search, but it skips a link with a target.
  if (link.href.startsWith(SITE_ROOT.href) && splitAtLocale(link).locale !== SITE.locale) link.target ||= "_self";
  if (!link.lang || !LOCALE_PREFIXES.has(link.hreflang)) return;
  rememberLocale(SITE_ROOT.pathname, link.hreflang);
  updateLanguageLinks();
}

/** Offer a translation into the reader's language. A reader who has chosen one before, and arrives from another site, is taken straight to it. */
function offerLanguage(isFirstPage) {
  const { chosen, spoken } = readersLocales(SITE_ROOT.pathname, [...LOCALE_PREFIXES.keys()]);
  const locale = chosen ?? spoken;
  const isTranslated = isNotFound() || document.querySelector(`link[rel~=alternate][hreflang="${locale}"]`);
  const url = locale && locale !== SITE.locale && isTranslated && counterpart(locale);
  if (!url || document.querySelector(".fb-offer")) return;
  const [visit] = performance.getEntriesByType("navigation");
  const isArrival = visit?.type === "navigate" && !document.referrer.startsWith(SITE_ROOT.href) && isFirstPage;
  if (chosen && isArrival) return location.replace(url);

  const link = element("a", { href: url, hreflang: locale, lang: locale, dir: "auto", target: "_self" }, SITE.offers[locale]);
  const stay = element("button", { type: "button", dir: "auto" }, SITE.keep);
  const offer = element("p", { className: "fb-notice fb-offer" }, link, stay);
  stay.addEventListener("click", () => {
    rememberLocale(SITE_ROOT.pathname, SITE.locale);
    offer.remove();
  });
  document.querySelector("article")?.prepend(offer);
}
