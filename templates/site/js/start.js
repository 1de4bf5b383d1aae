let pagesShown = 0;

function startPage() {
  for (const link of document.querySelectorAll('link[rel="alternate "]')) link.rel = "alternate"; // see page-end.html
  const index = document.querySelector("[data-faultbook-index]");
  if (index) startIndexFilter(index);
  const notFound = document.querySelector("[data-faultbook-not-found]");
  if (notFound) {
    restoreMissingPath();
    startNotFound(notFound);
  }
  offerLanguage(pagesShown++ === 0);
  highlightWords();
}

const searchBox = document.querySelector(".fb-search");
if (searchBox) startHeaderSearch(searchBox);
document.addEventListener("click", switchLanguage, true);
document.addEventListener("click", openFolderOnDisk);
// The theme announces each page, also after instant navigation.
if (window.document$) window.document$.subscribe(startPage);
else document.addEventListener("DOMContentLoaded", startPage);
