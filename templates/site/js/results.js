// Drawing the results of a search. A row looks like one of index-row.html, with the sentence that matched added.

/** Make the list of results. An entry with several statuses shows the one that is in `status` or in the search `text`. */
function resultList(data, items, text = "", status = "") {
  const words = parseQuery(text).words.slice(0, MOST_WORDS);
  const wanted = [status, ...words.map(({ typed }) => typed)].map(Number);
  return element("ul", { className: "fb-list" }, ...items.map((item) => resultRow(data, item, words, wanted)));
}

const badge = (kind, label) => element("span", { className: `fb-status fb-status--${kind}` }, label);
const statusBadge = (status, label = status) => status && badge(`${Math.floor(status / 100)}xx`, label);

/** Make a link to the index of all entries, where the URL's `parameters` give these items. */
function linkToAll(items, parameters) {
  const href = `${ENTRIES_ROOT}?${new URLSearchParams(parameters)}`;
  return element("a", { href, className: "fb-more", target: "_self" }, say("see_all_results", { count: numeral(items.length) }));
}

function resultRow(data, item, words, wanted) {
  const status = wanted.find((number) => item.statuses?.includes(number)) ?? item.statuses?.[0];
  const names = item.key && [item.id, ...(item.code && item.code !== item.id.split("/").pop() ? [item.code] : [])];
  const labels = item.key ? [item.group && data.groups[item.group], ...item.tags.map((tag) => data.tags[tag])] : item.tags;
  return element(
    "li",
    { className: "fb-row" },
    statusBadge(status) ?? (item.key ? badge("async", WORDS.async_short) : badge("guide", WORDS.guide)),
    element(
      "a",
      { href: item.url },
      element("strong", {}, item.title),
      " ",
      names ? element("code", {}, names.join(" · ")) : element("span", { className: "fb-quiet" }, item.page),
      item.internal && element("span", { className: "fb-tag" }, WORDS.internal),
    ),
    item.deprecated
      ? element("span", { className: "fb-tag" }, WORDS.deprecated)
      : item.retry && element("span", { className: `fb-retry fb-retry--${item.retry}` }, data.policies[item.retry][0]),
    element("span", { className: "fb-excerpt" }, excerpt(item, words)),
    labels.some(Boolean) && element("span", { className: "fb-labels" }, labels.filter(Boolean).join(" · ")),
  );
}

/** Return the sentence that explains why the item was found, or else its opening. */
function excerpt(item, words) {
  const word = words.find(({ folded }) => !item.name.folded.includes(folded) && item.prose.folded.includes(folded));
  const sentence = word && item.text.split(/(?<=[。\n]|\. )/).find((part) => fold(part).includes(word.folded));
  return (sentence || (item.summary ?? item.text)).slice(0, 200);
}

const numeral = (count) => count.toLocaleString(SITE.locale);

function countOf({ found: { length }, isNearest }) {
  if (!length) return WORDS.no_results;
  if (isNearest) return WORDS.nearest_results;
  return length === 1 ? WORDS.one_result : say("results", { count: numeral(length) });
}

/** Add `index.html` to a clicked link in a site that is opened from a disk, where no server does that. */
function openFolderOnDisk(event) {
  const link = event.target.closest?.("a[href]");
  if (link?.protocol === "file:" && link.pathname.endsWith("/")) link.pathname += "index.html";
}
