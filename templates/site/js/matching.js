// The one matcher, for the index, the header's box and the 404 page. It looks for substrings, so
// Japanese needs no word boundaries.

/** Without what should not matter: width, case, kind of kana, long vowels, spaces beside Japanese. */
function fold(text) {
  const plain = text.normalize("NFKC").toLowerCase();
  if (!/[^\0-\x7f]/.test(plain)) return plain;
  return plain
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
    .replace(/ (?=[^\0-\x7f])|(?<=[^\0-\x7f]) |ー/g, "");
}

function parseQuery(text) {
  const whole = text.normalize("NFKC").trim();
  return { whole: fold(whole), words: [...new Set(whole.split(/\s+/).map(fold))].filter(Boolean) };
}

// What a word is worth, by where it is found. Each tier outweighs any likely sum of those below it.
const WEIGHT = { exact: 1e9, name: 1e6, status: 1e5, prose: 1e3, label: 1 };

/** An item has folded `exact` (a list), `name`, `prose` and `labels`. 0 unless every word is found. */
function score(item, { whole, words }) {
  let total = item.exact.includes(whole) ? WEIGHT.exact : 0;
  for (const word of words) {
    const at = item.name.indexOf(word);
    if (at >= 0) total += WEIGHT.name * (at === 0 || /[^a-z0-9]/.test(item.name[at - 1]) ? 1.5 : 1);
    else if (item.statuses?.includes(Number(word))) total += WEIGHT.status;
    else if (item.prose.includes(word)) total += WEIGHT.prose;
    else if (item.labels.some((label) => label.includes(word))) total += WEIGHT.label;
    else return 0;
  }
  if (item.name.includes(whole)) total += WEIGHT.name / 4 - item.name.length;
  else if (item.prose.includes(whole)) total += WEIGHT.prose / 4;
  return Math.max(1, total - (item.deprecated ? WEIGHT.prose / 2 : 0));
}

/** Best first. Ties keep the order given. */
function rank(items, text) {
  const query = parseQuery(text);
  if (!query.words.length) return items;
  return items
    .map((item) => [score(item, query), item])
    .filter(([points]) => points > 0)
    .sort((a, b) => b[0] - a[0])
    .map(([, item]) => item);
}

/** The entry that a URI names: its type, or one of its pages or files on any host. */
function entryAt(data, text) {
  const uri = text.normalize("NFKC").trim().replace(/^["'<`]+|["'>`,]+$/g, "");
  if (!/[:/]/.test(uri)) return undefined;
  const path = uri.replace(/[?#].*/, "").replace(/(\/index\.html|\/)$/, "").toLowerCase();
  const folder = "/" + SITE.folder.toLowerCase();
  const named = (name) => path.endsWith(folder + name) || path.endsWith(folder + name + ".json");
  return data.byType.get(uri) ?? data.entries.findLast((entry) => named(entry.key.toLowerCase()));
}

function findEntries(data, text, among = data.entries) {
  const named = entryAt(data, text);
  return named ? among.filter((item) => item === named) : rank(among, text);
}

/**
 * What a URL may hold of a search: the site's own words, and nothing else. URLs reach logs, history and
 * `Referer`, and people paste tokens. A URI that names an entry may hold one too, so the entry's own is used.
 */
function queryForUrl(data, text) {
  const named = entryAt(data, text);
  if (named) return named.type ?? named.url;
  const query = parseQuery(text);
  return query.words.length && data.entries.some((entry) => score(entry, query)) ? text : "";
}

/** For a mistyped name: the entries whose names share most pairs of letters with it. */
function nearestEntries(data, name, most = 5) {
  const pairs = (text) => {
    const padded = ` ${fold(text).replace(/[-_.\s]+/g, " ")} `;
    return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
  };
  const wanted = pairs(name.slice(0, 200));
  const likeness = (entry) => {
    const own = pairs(entry.id);
    return (2 * [...own].filter((pair) => wanted.has(pair)).length) / (own.size + wanted.size);
  };
  return data.entries
    .map((entry) => [likeness(entry), entry])
    .filter(([share]) => share >= 0.35)
    .sort((a, b) => b[0] - a[0])
    .slice(0, most)
    .map(([, entry]) => entry);
}
