// The 404 page, which suggests the pages whose names are near to the end of the missing path.

function startNotFound(page) {
  // A server that chooses this page's language by the browser's cannot know the one that the reader chose here.
  const { chosen = SITE.locale } = readersLocales(SITE_ROOT.pathname, SITE.prefixes.map(([locale]) => locale));
  if (chosen !== SITE.locale && !location.href.startsWith(LOCALE_ROOT)) return location.replace(counterpart(chosen));
  const results = page.querySelector(".fb-results");
  const bare = (url) => percentDecoded(url.replace(/(\/index\.html|\.html|\.json|\/)+$/, ""));
  const path = bare(location.pathname);
  const name = path.split("/").pop();
  const isAmongEntries = splitAtLocale(location).path.startsWith(SITE.folder);
  withData(results, name, (data) => {
    const guides = (data.guides ?? []).filter(({ page }) => !page).map((guide) => ({ ...guide, names: [bare(guide.url).split("/").pop()] }));
    const { found, named = [], isNearest } = search(data, name);
    // Outside the errors' folder, an entry is suggested only if the path names it.
    const [candidates, matches] = isAmongEntries ? [[...data.entries, ...guides], name && !isNearest ? found : []] : [guides, named];
    const byUrl = new Map([...nearestByName(candidates, path), ...matches].map((item) => [item.url, item]));
    const near = [...byUrl.values()].slice(0, 5);
    if (near.length) results.replaceChildren(element("p", {}, WORDS.did_you_mean), resultList(data, near));
  });
}
