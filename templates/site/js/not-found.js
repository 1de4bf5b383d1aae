function startNotFound(page) {
  const results = page.querySelector(".fb-results");
  const step = location.pathname.replace(/(\/index\.html|\.html|\.json|\/)+$/, "").split("/").pop();
  const name = new URLSearchParams(`name=${step}`).get("name"); // decodes, and never throws
  withData(results, (data) => {
    const near = suggestionsFor(data, name);
    if (near.length) results.replaceChildren(element("p", {}, WORDS.did_you_mean), resultList(data, near));
  });
}

function suggestionsFor(data, name) {
  const { found, isNearest } = search(data, name);
  return [...new Set([...nearestByName(data, name), ...(name && !isNearest ? found : [])])].slice(0, 5);
}
