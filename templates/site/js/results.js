// Rows as in index-row.html, plus the words around the match.

function resultList(data, items, text = "") {
  const { words } = parseQuery(text);
  return element("ul", { className: "fb-list" }, ...items.map((item) => resultRow(data, item, words)));
}

function resultRow(data, item, words) {
  const status = item.statuses?.[0];
  const [kind, label] = status
    ? [`${Math.floor(status / 100)}xx`, String(status)]
    : item.key
      ? ["async", WORDS.async_short]
      : ["guide", WORDS.guide];
  return element(
    "li",
    { className: "fb-row" },
    element("span", { className: `fb-status fb-status--${kind}` }, label),
    element(
      "a",
      { href: item.url },
      element("strong", {}, item.title),
      " ",
      item.key ? element("code", {}, item.id) : element("span", { className: "fb-quiet" }, item.page),
    ),
    item.deprecated
      ? element("span", { className: "fb-tag" }, WORDS.deprecated)
      : item.retry && element("span", { className: `fb-retry fb-retry--${item.retry}` }, data.policies[item.retry][0]),
    element("span", { className: "fb-excerpt" }, excerpt(item, words)),
  );
}

/** The sentence that explains why the item was found, or else its opening. */
function excerpt(item, words) {
  const word = words.find((each) => !item.name.includes(each) && item.prose.includes(each));
  const sentence = word && item.text.split(/(?<=[。\n]|\. )/).find((each) => fold(each).includes(word));
  return (sentence || (item.summary ?? item.text)).slice(0, 200);
}

function countOf(count) {
  if (count < 2) return count ? WORDS.one_result : WORDS.no_results;
  return WORDS.results.replace("{count}", count.toLocaleString(SITE.locale));
}
