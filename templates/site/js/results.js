// Rows as in index-row.html, plus the words around the match.

/** `status` is the one that the reader filtered for. */
function resultList(data, items, text = "", status = "") {
  const words = text ? parseQuery(text).words.slice(0, MOST_WORDS) : [];
  const wanted = [status, ...words.map(({ typed }) => typed)].map(Number);
  return element("ul", { className: "fb-list" }, ...items.map((item) => resultRow(data, item, words, wanted)));
}

const badge = (kind, label) => element("span", { className: `fb-status fb-status--${kind}` }, label);

function resultRow(data, item, words, wanted) {
  const status = wanted.find((each) => item.statuses?.includes(each)) ?? item.statuses?.[0];
  const [kind, label] = status
    ? [`${Math.floor(status / 100)}xx`, String(status)]
    : item.key
      ? ["async", WORDS.async_short]
      : ["guide", WORDS.guide];
  const names = item.key && [item.id, ...(item.code && item.code !== item.id.split("/").pop() ? [item.code] : [])];
  const labels = item.key ? [item.group && data.groups[item.group], ...item.tags.map((tag) => data.tags[tag])] : item.tags;
  return element(
    "li",
    { className: "fb-row" },
    badge(kind, label),
    element(
      "a",
      { href: item.url },
      element("strong", {}, item.title),
      " ",
      names ? element("code", {}, names.join(" · ")) : element("span", { className: "fb-quiet" }, item.page),
    ),
    item.deprecated
      ? element("span", { className: "fb-tag" }, WORDS.deprecated)
      : item.retry && element("span", { className: `fb-retry fb-retry--${item.retry}` }, data.policies[item.retry][0]),
    element("span", { className: "fb-excerpt" }, excerpt(item, words)),
    labels.some(Boolean) && element("span", { className: "fb-labels" }, labels.filter(Boolean).join(" · ")),
  );
}

/** The sentence that explains why the item was found, or else its opening. */
function excerpt(item, words) {
  const word = words.find(({ folded }) => !item.name.folded.includes(folded) && item.prose.folded.includes(folded));
  const sentence = word && item.text.split(/(?<=[。\n]|\. )/).find((each) => fold(each).includes(word.folded));
  return (sentence || (item.summary ?? item.text)).slice(0, 200);
}

const numeral = (count) => count.toLocaleString(SITE.locale);

function countOf({ found: { length }, isNearest }) {
  if (!length) return WORDS.no_results;
  if (isNearest) return WORDS.nearest_results;
  return length === 1 ? WORDS.one_result : say("results", { count: numeral(length) });
}

/** A disk has no server to answer for a folder. */
function openFolderOnDisk(event) {
  const link = event.target.closest?.("a[href]");
  if (link?.protocol === "file:" && link.pathname.endsWith("/")) link.pathname += "index.html";
}
