// Switching the page's language, and offering the reader's own.

const LOCALE_PREFIXES = new Map(SITE.prefixes);

/** Return this page's URL in another locale, with its filters and its anchor, or undefined if that locale lacks it. */
function counterpart(locale) {
  const prefix = LOCALE_PREFIXES.get(locale);
  const whole = location.pathname.slice(SITE_ROOT.pathname.length);
  const own = [...LOCALE_PREFIXES.values()].find((candidate) => candidate && whole.startsWith(candidate)) ?? "";
  const path = whole.slice(own.length);
  // A host chooses the language of its own 404 answer, so this asks for the locale's file, with the path as its anchor.
  if (document.querySelector("[data-faultbook-not-found]")) return new URL(`./${prefix}404.html#${path}`, SITE_ROOT);
  if (document.querySelector(`link[rel~=alternate][hreflang="${locale}"]`))
    return new URL("./" + prefix + path + location.search + location.hash, SITE_ROOT);
}

/** Put the missing path back into the address bar, after `counterpart` led to a locale's 404 page. */
function restoreMissingPath() {
  if (location.hash && /\/404(\.html)?$/.test(location.pathname))
    history.replaceState(null, "", new URL("./" + location.hash.slice(1), LOCALE_ROOT));
}

function switchLanguage(event) {
  const link = event.target.closest?.("a[hreflang][lang]");
  if (!link || !LOCALE_PREFIXES.has(link.hreflang)) return;
  rememberLocale(SITE_ROOT.pathname, link.hreflang);
  link.href = counterpart(link.hreflang) ?? new URL("./" + LOCALE_PREFIXES.get(link.hreflang) + SITE.folder, SITE_ROOT);
}

/** Offer the reader's language. A reader who has chosen one before, and arrives from another site, is taken straight to it. */
function offerLanguage(isFirstPage) {
  const { chosen, spoken } = readersLocales(SITE_ROOT.pathname, [...LOCALE_PREFIXES.keys()]);
  const locale = chosen ?? spoken;
  const url = locale && locale !== SITE.locale && counterpart(locale);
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
