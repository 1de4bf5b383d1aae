function startNotFound(page) {
  const results = page.querySelector(".fb-results");
  const step = location.pathname.replace(/(\/index\.html|\.html|\.json|\/)+$/, "").split("/").pop();
  const name = new URLSearchParams(`name=${step}`).get("name"); // decodes, and never throws
  withData(results, (data) => {
    const near = [...new Set([...nearestEntries(data, name), ...(name ? rank(data.entries, name) : [])])];
    if (near.length) results.replaceChildren(element("p", {}, WORDS.did_you_mean), resultList(data, near.slice(0, 5)));
  });
}
