// Starting the other scripts: once for the header, and again for each page that is shown.

let pagesShown = 0;

function startPage() {
  // page-end.html hides these links from the theme's script with a trailing space, which is removed here.
  for (const link of document.querySelectorAll('link[rel="alternate "]')) link.rel = "alternate";
  const index = document.querySelector("[data-faultbook-index]");
  if (index) startIndexFilter(index);
  const notFound = document.querySelector("[data-faultbook-not-found]");
  if (notFound) {
    restoreMissingPath();
    startNotFound(notFound);
  }
  updateLanguageLinks();
  offerLanguage(pagesShown++ === 0);
  if (searchBox) highlightWords(); // The theme's own search marks its words itself.
}

const searchBox = document.querySelector(".fb-search");
if (searchBox) startHeaderSearch(searchBox);
document.addEventListener("click", switchLanguage, true);
document.addEventListener("pointerdown", updateLanguageLinks);
document.addEventListener("click", openFolderOnDisk);
// The theme announces each page, also after instant navigation.
if (window.document$) window.document$.subscribe(startPage);
else document.addEventListener("DOMContentLoaded", startPage);
