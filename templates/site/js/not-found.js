// The 404 page, which suggests the entries whose names are near to the end of the missing path.

function startNotFound(page) {
  const results = page.querySelector(".fb-results");
  const step = location.pathname.replace(/(\/index\.html|\.html|\.json|\/)+$/, "").split("/").pop();
  withData(results, (data) => {
    const near = suggestionsFor(data, percentDecoded(step));
    if (near.length) results.replaceChildren(element("p", {}, WORDS.did_you_mean), resultList(data, near));
  });
}

function suggestionsFor(data, name) {
  const { found, isNearest } = search(data, name);
  return [...new Set([...nearestByName(data.entries, name), ...(name && !isNearest ? found : [])])].slice(0, 5);
}
