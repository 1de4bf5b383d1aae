// Finding and ranking the results of a search, for the index, the header's box and the 404 page.
// Words are looked for as substrings, so Japanese needs no word boundaries.

// Names and URIs are looked for in all of a text, but words and messages only in this many of its characters.
const MOST_COMPARED = 5000;
const MOST_NEAREST = 10;
const MOST_WORDS = 24; // This limits the words for the nearest results, for excerpts and for highlights.

// The last query is cached, because several steps of one search parse the same text, which may be a megabyte long.
let lastQuery;

function parseQuery(whole) {
  if (lastQuery?.whole === whole) return lastQuery;
  const text = unescapings(whole).at(-1).normalize("NFKC").trim();
  const start = text.slice(0, MOST_COMPARED);
  const words = wordsOf(start).map(wordForms);
  return (lastQuery = { whole, text, ...bothForms(start), squeezed: squeeze(start), words, isOneToken: !/\s/.test(text) });
}

/** Return the items that have any points, with the most first. Items with equal points stay in their order. */
function bestFirst(items, pointsOf) {
  return items
    .map((item) => [pointsOf(item), item])
    .filter(([points]) => points > 0)
    .sort((a, b) => b[0] - a[0])
    .map(([, item]) => item);
}

// A word's points depend on where it is found. Each tier outweighs any likely sum of those below it.
const WEIGHT = { exact: 1e12, status: 1e10, name: 1e8, prose: 1e6, foldedName: 1e4, foldedProse: 1e2, label: 1 };

// A keystroke changes one word, so the points of the others are cached.
const recentWords = new Map();

function wordPoints(item, word) {
  if (recentWords.size > 100) recentWords.clear();
  if (!recentWords.has(word.typed)) recentWords.set(word.typed, new Map());
  const known = recentWords.get(word.typed);
  if (!known.has(item)) known.set(item, lookUpWord(item, word));
  return known.get(item);
}

function lookUpWord({ name, prose, labels, statuses }, { typed, folded }) {
  const status = statuses?.includes(Number(typed)) ? WEIGHT.status : 0;
  const at = name.typed.indexOf(typed);
  if (at >= 0) return status + WEIGHT.name * (at === 0 || /[^a-z0-9]/.test(name.typed[at - 1]) ? 1.5 : 1);
  if (status) return status;
  if (prose.typed.includes(typed)) return WEIGHT.prose;
  if (name.folded.includes(folded)) return WEIGHT.foldedName;
  if (prose.folded.includes(folded)) return WEIGHT.foldedProse;
  return labels.some((label) => label.typed.includes(typed) || label.folded.includes(folded)) ? WEIGHT.label : 0;
}

const holdsPhrase = (field, query) => field.typed.includes(query.typed) || (query.folded && field.folded.includes(query.folded));

/** Return an item's points. It has none unless it holds every word, or the whole query is its name, title or message. */
function score(item, query) {
  const exact = item.exact.includes(query.squeezed) ? WEIGHT.exact * (item.verbatim.includes(query.typed) ? 2 : 1) : 0;
  let total = exact;
  for (const word of query.words) {
    const points = wordPoints(item, word);
    if (!points && !exact) return 0;
    total += points;
  }
  // A phrase adds less than a word does, and most in the shortest title.
  const unit = Math.min(total, WEIGHT.name);
  if (holdsPhrase(item.name, query)) total += unit / 4 - (unit * Math.min(item.name.typed.length, 1e3)) / 1e4;
  else if (holdsPhrase(item.prose, query)) total += unit / 1e3;
  return total * (item.deprecated ? 0.99 : 1) + (item.key ? unit / 8 : 0);
}

/** Return the items that are `found`, best first. `isNearest` is true if nothing matches, and these only come close. */
function search(data, text, among = data.entries) {
  const query = parseQuery(text);
  if (!query.words.length) return { found: among };
  const allowed = new Set(among);
  const named = query.isOneToken && entriesByUri(data, query.text)[0];
  if (named) return { found: allowed.has(named) ? [named] : [] };

  const mentioned = mentionedEntries(data, query).filter((entry) => allowed.has(entry));
  const matching = bestFirst(among, (item) => score(item, query));
  // An entry that holds the whole query ranks above one whose shorter message the query only quotes.
  const [best] = matching;
  const isPhrase = best && (best.exact.includes(query.squeezed) || [best.name, best.prose].some((field) => holdsPhrase(field, query)));
  const found = [...new Set(isPhrase ? [...matching, ...mentioned] : [...mentioned, ...matching])];
  if (found.length) return { found };
  const nearest = new Set([...(query.isOneToken ? nearestByName(among, query.text) : []), ...nearestByWords(among, query)]);
  return { found: [...nearest].slice(0, MOST_NEAREST), isNearest: true };
}

/** Rank the items that hold some of the query's words. A rare word, a status and a word in a title count most. */
function nearestByWords(items, query) {
  const segments = new Intl.Segmenter("ja", { granularity: "word" }).segment(query.typed.slice(0, 500).replace(SEPARATORS, " "));
  const words = [...segments].map(({ segment }) => segment).filter((word) => word.length > 1 || /\p{sc=Han}/u.test(word));
  const totals = new Map();
  for (const word of [...new Set(words)].slice(0, MOST_WORDS).map(wordForms)) {
    const holders = items.filter((item) => wordPoints(item, word) > WEIGHT.label);
    const rarity = Math.log(1 + items.length / holders.length);
    for (const item of holders) {
      const points = wordPoints(item, word);
      const worth = points >= WEIGHT.status ? 6 : [WEIGHT.prose, WEIGHT.foldedProse].includes(points) ? 1 : 2;
      totals.set(item, (totals.get(item) ?? 0) + worth * rarity);
    }
  }
  return bestFirst(items, (item) => totals.get(item) ?? 0);
}

/** Return the entries whose names share the most pairs of letters with the last segment of a mistyped name or URI. */
function nearestByName(items, name) {
  const step = squeeze(name.slice(-200).split(/[/:#]/).findLast(Boolean) ?? "");
  const pairs = [...new Set(Array.from({ length: step.length - 1 }, (_, at) => step.slice(at, at + 2)))];
  const likeness = (own) => {
    const share = (2 * pairs.filter((pair) => own.includes(pair)).length) / (step.length + own.length - 2);
    return share >= 0.4 ? share : 0;
  };
  return bestFirst(items, (item) => Math.max(0, ...item.names.map(likeness))).slice(0, 5);
}
