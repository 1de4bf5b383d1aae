// Finding the entries that a line names or quotes, whatever else it holds. explain/mentions.py has the same rules.

const PLACEHOLDER = /%?\{\{?[^{}\s]*\}\}?|%(?:\d\$)?[sdf]|%\d|<[\w -]{1,40}>/;
const URI = /(?<![\w+./-])(?=((?:[a-z][\w+.-]{0,30}:|[\w.-]{0,99}\/)[^\s"'<>`\\]{1,500}))/gi;
// A plain word is no name. Nor is a number, which may be a line or a port, unless it is long and follows a word like "code".
const NAME = /(?<=(?:code|error|コード|エラー)[^\w\n]{1,3}|コード|エラー)\d{4,}(?![\w.-]*\w)|(?<other>[\w./\\-]+)/gi;
const NO_NAME = /^([A-Z]?[a-z]*|[A-Z]+|[\d.]+)$/;
// A message with fewer letters counts as quoted only if it is the whole line, or all that follows a log's `: ` or `] `.
const LEAST_QUOTED = 10;
// A clause starts after punctuation, or at a word that does not go on with a sentence in lower case. A path starts none.
const CLAUSE_START =
  /(?:(?<![^:;,.=|>()[\]{}"'`。、「」【】])|(?<=[^a-z]\s|[Ee]rror )|(?<=\s)(?![a-z]))(?!\s|[^\p{L}\d]?[a-z\d._-]{0,99}[/\\])/u;

/** Count the letters of a squeezed text. A Japanese one says as much as two Latin ones. */
const lettersIn = (squeezed) => squeezed.length + (squeezed.match(CJK_LETTER)?.length ?? 0);

/** Split a message into the fixed parts between its placeholders. */
function parseMessage(message) {
  const typed = message.normalize("NFKC").trim().split(PLACEHOLDER);
  const squeezed = typed.map(squeeze);
  return { typed, squeezed, letters: lettersIn(squeezed.join("")) };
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

/** Return the entries of the longest message in a line. Equal case and punctuation settle a tie, and a current entry wins one. */
function quotedIn(data, line) {
  const [squeezedLine, typedLine] = [squeeze(line), asTyped(line)];
  const ending = line.split(/[:\]] /).pop().trim();
  let at = 0;
  // `split` skips a match at the very start, so a colon is put before it.
  const starts = `:${line}`.split(CLAUSE_START).map((clause) => (at += squeeze(clause).length));
  const lengthOf = ({ typed, squeezed, letters }) => {
    if (!letters || !holdsInOrder(squeezedLine, squeezed)) return 0;
    const isWhole = typed.length > 1 ? ending.startsWith(typed[0]) && ending.endsWith(typed.at(-1)) : ending === typed[0];
    const equal = holdsInOrder(line, typed) ? typed.join("").length + isWhole : 0;
    const startsClause = starts.some((start) => squeezedLine.startsWith(squeezed[0], start));
    return (letters >= LEAST_QUOTED && startsClause) || (isWhole && equal) ? letters + equal / 1000 : 0;
  };
  const byLength = indexBy(data.entries, ({ messages, verbatim, deprecated }) => {
    const longest = messages.reduce((most, message) => Math.max(most, lengthOf(message)), 0);
    return [longest && longest + verbatim.includes(typedLine) - (deprecated ? 1e-4 : 0)];
  });
  return byLength.get(Math.max(...byLength.keys())) ?? [];
}

/** Return the entry whose type is this URI, or whose page or JSON file it is. */
function entryAt(data, uri) {
  const host = uri.replace(/^\w+:\/\//, "").split("/")[0];
  if (!unique([location.host, data.baseUri.split("/")[2]]).includes(host)) return data.byType.get(uri);
  const path = uri.replace(/[?#].*/, "").replace(/(\/index\.html|\/)$/, "").toLowerCase();
  const keys = [path, path.replace(/\.json$/, "")].flatMap((spelling) => {
    const steps = spelling.split("/");
    return [3, 2, 1].map((depth) => steps.slice(-depth).join("/")).filter((key) => spelling.endsWith(`/${SITE.folder}${key}`.toLowerCase()));
  });
  return data.byType.get(uri) ?? keys.map((key) => data.byKey.get(key)).find(Boolean);
}

/** List each URI of an entry in a text, with its place. Punctuation at its end may belong to it, or to the sentence. */
function urisIn(data, text) {
  return [...text.matchAll(URI)].flatMap(({ 1: uri, index }) => {
    const readings = unique([uri, uri.replace(/[^\w/]+$/, ""), uri.replace(/[,;&|)\]}\u3000-\u30ff].*/, "")]);
    const entry = readings.map((reading) => entryAt(data, reading)).find(Boolean);
    return entry ? [{ index, entries: [entry] }] : [];
  });
}

/** Return the entries of a code or slug, which may follow a dot but is no step of a path. `FLOOD_WAIT_30` is `FLOOD_WAIT_X`. */
function entriesCalled(data, token) {
  const name = token.length < 200 ? token.replace(/^[_.-]*(async\/)?|[_.-]+$/g, "") : "";
  if (NO_NAME.test(name) || /^\/|\/$|\\/.test(name)) return;
  const entries = data.byName.get(squeeze(name)) ?? data.byName.get(squeeze(name.replace(/(?<=[_-])\d+(?=[_-]|$)/g, "x")));
  return entries ?? (name.includes("/") ? undefined : entriesCalled(data, name.replace(/^[^.]*/, "")));
}

/** List the entries of each URI, code and slug in a text, in its order. A name has several entries if groups share it. */
function namesIn(data, text) {
  const uris = urisIn(data, text);
  const byUri = new Set(uris.map(({ entries }) => entries[0]));
  const names = [...text.matchAll(NAME)].flatMap(({ 0: token, groups, index }) => {
    const entries = groups.other ? entriesCalled(data, token) : data.byName.get(token);
    return entries?.every((entry) => !byUri.has(entry)) ? [{ index, entries }] : [];
  });
  return [...uris, ...names].sort((a, b) => a.index - b.index).map(({ entries }) => entries);
}

/** List the entries of each name in a line or, if it has none, those of the message that it quotes. */
function mentionsIn(data, line) {
  const named = namesIn(data, line);
  return named.length ? named : [quotedIn(data, line)].filter((entries) => entries.length);
}
