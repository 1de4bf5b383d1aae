// Finding the entries that a text names or quotes, whatever else it holds.

const PLACEHOLDER = /%?\{\{?[^{}\s]*\}\}?|%(?:\d\$)?[sdf]|%\d|<[\w -]{1,40}>/;
// A message counts as quoted only if it has this many letters, or makes up half of the text.
const LEAST_QUOTED = 10;
const MOST_URIS = 2000;

/** Split a message into the fixed parts between its placeholders. */
function parseMessage(message) {
  const typed = asTyped(message).split(PLACEHOLDER);
  const squeezed = typed.map(squeeze);
  return { typed, squeezed, letters: squeezed.join("").length };
}

function holdsInOrder(text, parts) {
  let at = 0;
  for (const part of parts) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return true;
}

/** Count the message's letters if the query quotes it, or else return 0. Equal punctuation adds a fraction, to settle ties. */
function quotedLetters(query, { typed, squeezed, letters }) {
  if (letters < Math.min(LEAST_QUOTED, query.squeezed.length / 2) || !holdsInOrder(query.squeezed, squeezed)) return 0;
  if (!holdsInOrder(query.typed, typed)) return letters;
  const isWhole = query.typed.startsWith(typed[0].trimStart()) && query.typed.endsWith(typed.at(-1).trimEnd());
  return letters && letters + (typed.join("").length + isWhole) / 1000;
}

/** Return the entry whose type is this URI, or whose page or JSON file it is on any host. */
function entryAt(data, uri) {
  const path = uri.replace(/[?#].*/, "").replace(/(\/index\.html|\/)$/, "").toLowerCase();
  const keys = [path, path.replace(/\.json$/, "")].flatMap((spelling) => {
    const steps = spelling.split("/");
    return [3, 2, 1].map((depth) => steps.slice(-depth).join("/")).filter((key) => spelling.endsWith(`/${SITE.folder}${key}`.toLowerCase()));
  });
  return data.byType.get(uri) ?? keys.map((key) => data.byKey.get(key)).find(Boolean);
}

function entriesByUri(data, text) {
  const found = new Set();
  let count = 0;
  for (const [, uri] of text.matchAll(/(?<![\w+./-])(?=((?:[a-z][\w+.-]{0,30}:|[\w.-]{0,99}\/)[^\s"'<>`\\]{1,500}))/gi)) {
    if (++count > MOST_URIS) break;
    // Punctuation at the end may belong to the URI, or to the sentence around it.
    const readings = [uri, uri.replace(/[^\w/]+$/, ""), uri.replace(/[,;&|)\]}\u3000-\u30ff].*/, "")];
    found.add(readings.map((reading) => entryAt(data, reading)).find(Boolean));
  }
  return [...found].filter(Boolean);
}

/** Return the entries with this code or slug. A number in it may stand for an `X`, as in `FLOOD_WAIT_30`. */
function entriesCalled(data, name) {
  return data.byName.get(squeeze(name)) ?? data.byName.get(squeeze(name.replace(/(?<=[_-])\d+(?=[_-]|$)/g, "x"))) ?? [];
}

/** Map each entry whose name is in the text to how sure that match is. A plain word or a small number is no name. */
function namesIn(data, text) {
  const found = new Map();
  for (const token of new Set([/[\w./-]+/g, /[\w.-]+/g, /[\w-]+/g].flatMap((pattern) => text.match(pattern) ?? []))) {
    const name = token.length < 200 ? token.replace(/^[\W_]+|[\W_]+$/g, "") : "";
    if (/^([A-Z]?[a-z]*|[A-Z]+|\d{1,3})$/.test(name)) continue;
    // A number may be a value in another entry's message, so it counts no more than its digits.
    const weight = /^[\d.]+$/.test(name) ? name.length : 1e6 + name.length;
    for (const entry of entriesCalled(data, name)) found.set(entry, Math.max(weight, found.get(entry) ?? 0));
  }
  return found;
}

/** Return the mentioned entries: first those named by URI, then by code or slug, then by how much of a message is quoted. */
function mentionedEntries(data, query) {
  const names = namesIn(data, query.text);
  for (const entry of entriesByUri(data, query.text)) names.set(entry, 1e9);
  return bestFirst(data.entries, (entry) => {
    const quoted = entry.messages.reduce((most, message) => Math.max(most, quotedLetters(query, message)), 0);
    return (names.get(entry) ?? 0) + quoted + Number(entry.verbatim.includes(query.typed));
  });
}
