// Finding and ranking the results of a search, for the index, the header's box and the 404 page.
// Words are looked for as substrings, so Japanese needs no word boundaries.

const MOST_SEARCHED = 5000; // A longer text is read as a log.
const MOST_MISTYPED = 200; // So is a text longer than this, unless something holds all its words.
const MOST_NEAREST = 10;
const MOST_WORDS = 24; // This limits the words for the nearest results, for excerpts and for highlights.
const BEST_OF_A_KIND = 3;

function parseQuery(whole) {
  const text = unescapings(whole).at(-1).normalize("NFKC").trim();
  return { text, ...bothForms(text), squeezed: squeeze(text), words: wordsOf(text).map(wordForms), isOneToken: !/\s/.test(text) };
}

const LOG_MARK = /\n|"(type|code|status|error|title)\\*"\s*:|(^|\s)HTTP\/\d[\d.]* \d{3}|^\{\s*["']/;
const looksPasted = (text) => text.length > MOST_SEARCHED || LOG_MARK.test(text.trim());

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
  const isInTitle = holdsPhrase(item.name, query);
  if (isInTitle) total += unit / 4 - (unit * Math.min(item.name.typed.length, 1e3)) / 1e4;
  else if (holdsPhrase(item.prose, query)) total += unit / 1e3;
  // A whole guide ranks above a section that matches as well. So does an entry, unless it is their titles that match.
  return total * (item.deprecated ? 0.99 : 1) + (item.page || (item.key && isInTitle) ? 0 : unit / 8);
}

/**
 * Return the entries and guides that are `found`, best first, and the entries among them that the text has `named`.
 * `isNearest` is true if nothing matches, and these only come close. `isLog` is true if the text is for `errorsInLog` instead.
 */
function search(data, text) {
  if (looksPasted(text)) return { found: [], isLog: true };
  const query = parseQuery(text);
  if (!query.words.length) return { found: data.entries, named: [] };
  const [uri] = query.isOneToken ? urisIn(data, query.text) : [];
  if (uri) return { found: uri.entries, named: uri.entries };

  const matching = bestFirst(data.everything, (item) => score(item, query));
  if (!matching.length && (text.length > MOST_MISTYPED || statusesIn(data, query.text).length)) return { found: [], isLog: true };
  // What holds the whole query ranks above an entry whose shorter message the query only quotes.
  const isPhrase = matching.slice(0, 1).some(({ name, prose }) => holdsPhrase(name, query) || holdsPhrase(prose, query));
  const exact = matching.filter((item) => item.exact.includes(query.squeezed));
  const named = exact.length || isPhrase ? exact : mentionsIn(data, query.text).reverse().flat();
  const found = unique([...named, ...familyOf(data, query, matching), ...takingTurns(matching)]);
  if (found.length) return { found, named };
  const nearest = [...(query.isOneToken ? nearestByName(data.entries, query.text) : []), ...nearestByWords(data.everything, query)];
  return { found: unique(nearest).slice(0, MOST_NEAREST), named, isNearest: true };
}

/** Return the entries whose codes start with the query, E2 before E10. After a plain word, a number must follow. */
function familyOf(data, { text, squeezed, isOneToken }, items) {
  if (!isOneToken || !squeezed || Object.hasOwn(data.statuses, text)) return [];
  const start = new RegExp(`^${[...squeezed].join("[-_./]?")}${/^[A-Z]?[a-z]+$/.test(text) ? "[-_.]?\\d" : ""}`, "i");
  const family = items.map((item) => [item.names.find((name) => start.test(name)), item]).filter(([name]) => name);
  const { compare } = new Intl.Collator("en", { numeric: true });
  return family.sort(([a], [b]) => compare(a, b)).map(([, item]) => item);
}

/** Let the best entries and the best guides take turns at the top, so that neither kind buries the other. */
function takingTurns(items) {
  const kinds = [...indexBy(items, ({ key }) => [key ? "entry" : "guide"]).values()];
  return [...Array.from({ length: BEST_OF_A_KIND }, (_, rank) => kinds.map((kind) => kind[rank])).flat(), ...items];
}

/** Rank the items that hold some of the query's words. A rare word, a status and a word in a title count most. */
function nearestByWords(items, query) {
  const segments = new Intl.Segmenter("ja", { granularity: "word" }).segment(query.typed.slice(0, 500).replace(SEPARATORS, " "));
  const words = [...segments].map(({ segment }) => segment).filter((word) => word.length > 1 || /\p{sc=Han}/u.test(word));
  const totals = new Map();
  for (const word of unique(words).slice(0, MOST_WORDS).map(wordForms)) {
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

/** Return the items whose names share the most pairs of letters with the end of a mistyped name or URI. Its own group leads. */
function nearestByName(items, name) {
  const steps = name.slice(-200).split(/[/:#]/).filter(Boolean);
  const step = squeeze(steps.pop() ?? "");
  const pairs = unique(Array.from({ length: step.length - 1 }, (_, at) => step.slice(at, at + 2)));
  // A pair whose letters are swapped counts half.
  const worth = (own, pair) => (own.includes(pair) ? 2 : Number(own.includes(pair[1] + pair[0])));
  const likeness = (own) => pairs.reduce((sum, pair) => sum + worth(own, pair), 0) / (step.length + own.length - 2);
  return bestFirst(items, ({ names, group }) => {
    const share = Math.max(...names.map(squeeze).map(likeness));
    return share >= 0.5 ? share + steps.includes(group) : 0;
  }).slice(0, 5);
}

/**
 * Return the search text if it may go into a URL, or else "". Only the site's own words may, because people paste tokens,
 * and URLs reach logs, the history and `Referer`. A URI that names an entry may hold a token too, so the entry's own is used.
 */
function queryForUrl(data, text) {
  if (looksPasted(text)) return "";
  const query = parseQuery(text);
  const [named] = urisIn(data, query.text)[0]?.entries ?? [];
  if (named) return named.type ?? named.url;
  if (data.byName.has(query.squeezed)) return text;
  const holders = query.words.length ? data.everything.filter((item) => query.words.every((word) => wordPoints(item, word))) : [];
  if (holders.some(({ name, prose }) => name.typed.includes(query.typed) || prose.typed.includes(query.typed))) return text;
  // A short value, such as `1`, may be among an entry's words by chance.
  const isFilledIn = ({ typed, letters }) => typed.length > 1 && letters < lettersIn(query.squeezed);
  return holders.length && !quotedIn(data, query.text).some(({ messages }) => messages.some(isFilledIn)) ? text : "";
}
