// The 404 page, which suggests the entries whose names are near to the end of the missing path.

function startNotFound(page) {
  // A server that chooses this page's language by the browser's cannot know the one that the reader chose here.
  const { chosen = SITE.locale } = readersLocales(SITE_ROOT.pathname, SITE.prefixes.map(([locale]) => locale));
  if (chosen !== SITE.locale && !location.href.startsWith(LOCALE_ROOT)) return location.replace(counterpart(chosen));
  const results = page.querySelector(".fb-results");
  const path = percentDecoded(location.pathname.replace(/(\/index\.html|\.html|\.json|\/)+$/, ""));
  const name = path.split("/").pop();
  withData(results, name, (data) => {
    const { found, isNearest } = search(data, name);
    const near = unique([...nearestByName(data.entries, path), ...(name && !isNearest ? found : [])]).slice(0, 5);
    if (near.length) results.replaceChildren(element("p", {}, WORDS.did_you_mean), resultList(data, near));
  });
}
