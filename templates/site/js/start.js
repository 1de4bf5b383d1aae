function startPage() {
  for (const link of document.querySelectorAll('link[rel="alternate "]')) link.rel = "alternate"; // see page-end.html
  const index = document.querySelector("[data-faultbook-index]");
  if (index) startIndexFilter(index);
  const notFound = document.querySelector("[data-faultbook-not-found]");
  if (notFound) startNotFound(notFound);
  highlightWords();
}

/** The language switch keeps the page (which instant navigation may have changed), its filters and its anchor. */
function keepPlaceInOtherLanguage(event) {
  const link = event.target.closest?.("a[hreflang][lang]");
  if (!link) return;
  const page = document.querySelector(`link[rel~=alternate][hreflang="${link.hreflang}"]`);
  const prefix = new Map(SITE.prefixes).get(link.hreflang);
  const path = page ? prefix + location.pathname.slice(LOCALE_ROOT.pathname.length) : prefix + SITE.folder;
  link.href = new URL("./" + path + (page ? location.search + location.hash : ""), SITE_ROOT);
}

const searchBox = document.querySelector(".fb-search");
if (searchBox) startHeaderSearch(searchBox);
document.addEventListener("click", keepPlaceInOtherLanguage, true);
document.addEventListener("click", openFolderOnDisk);
// The theme announces each page, also after instant navigation.
if (window.document$) window.document$.subscribe(startPage);
else document.addEventListener("DOMContentLoaded", startPage);
