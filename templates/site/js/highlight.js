// Support for Material's `search.highlight`. A result's link carries the words in `?h=`, and its page marks them.

function hasFeature(name) {
  return JSON.parse(document.querySelector("#__config")?.textContent ?? "{}").features?.includes(name);
}

/** Add the words to each result's link. They must come from `queryForUrl`, so that they hold no secret. */
function askForHighlights(results, words) {
  if (!words || !hasFeature("search.highlight")) return;
  for (const link of results.querySelectorAll(".fb-row > a")) link.search = new URLSearchParams({ h: words });
}

function highlightWords() {
  const article = document.querySelector("article");
  const words = wordsOf(new URLSearchParams(location.search).get("h") ?? "").slice(0, MOST_WORDS);
  if (!words.length || !article || !hasFeature("search.highlight") || article.querySelector("[data-md-highlight]")) return;
  const forms = words.map(wordForms).flatMap(Object.values);
  const pattern = new RegExp(`(${forms.map((form) => form.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|")})`, "i");
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    const pieces = node.data.split(pattern);
    if (pieces.length === 1 || node.parentElement.closest("script, style, svg, textarea, select")) continue;
    const mark = (text) => {
      const marked = element("mark", {}, text);
      marked.dataset.mdHighlight = "";
      return marked;
    };
    node.replaceWith(...pieces.map((piece, at) => (at % 2 ? mark(piece) : piece)));
  }
}
