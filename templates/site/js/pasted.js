// Finding the error in a pasted response or log. The text may hold secrets, so it goes into no request, URL or storage.
// `faultbook explain` must find the same error. The cases under `explain.logs` in tests/runtime/cases.json test both.

const MOST_PASTED = 1_000_000;
const MOST_DEPTH = 64;
const URI_START = /^([a-z][\w+.-]*:|[./#])/i;

/** Say whether a text looks like a response, rather than like words to search for. */
function looksPasted(text) {
  return /"(type|code|status|error|title)\\*"\s*:|(^|\s)HTTP\/\d[\d.]* \d{3}|^\s*\{\s*["']/.test(text);
}

/** Return the group's entries and the ungrouped ones, or all entries if there is no group. */
const inGroup = (entries, group) => entries.filter((entry) => !group || [group, null].includes(entry.group));

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

// Quoted text is matched only to pass over it: a `detail` may cite another server's status line.
const STATUS_LINE = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(?:^|\s)HTTP\/\d[\d.]* (\d{3})/g;

/** Work out which error a text is. `entry` is what the runtime would answer, and `entries` are all that the text leads to. */
function readPasted(data, whole, group) {
  const text = whole.slice(0, MOST_PASTED);
  // The last status line counts: redirects and `100 Continue` come before it.
  const head = [...text.matchAll(STATUS_LINE)].findLast((match) => match[1]);
  const rest = text.slice(head?.index ?? 0);
  const { body, name, entries: all = [], isAsync, isTyped } = findError(data, rest, Boolean(head && head[1] >= 400));
  const own = inGroup(all, group);
  const entries = own.length ? own : all;
  const stated = head?.[1] ?? body.status;
  const status = typeof stated !== "object" && /^[45]\d\d$/.test(stated) ? Number(stated) : undefined;
  const read = { members: body, name, isAsync, status, retryAfter: /^(?:< )?retry-after: *(.*)/im.exec(rest)?.[1] };
  if (entries.length === 1) return { ...read, entry: entries[0], entries, verdict: WORDS.pasted_known };
  if (entries.length) return { ...read, entries, verdict: say("pasted_ambiguous", { code: name }) };

  // The status's phrase is ignored. It may be an entry's title too, but any proxy sends it.
  const mentioned = mentionedEntries(data, parseQuery(text.replaceAll(data.statuses[status]?.phrase ?? "", ""))).slice(0, 5);
  if (mentioned.length && !isTyped) return { ...read, entries: mentioned, verdict: WORDS.pasted_mentions };
  return { ...read, entries: [], mentioned, verdict: verdictWithoutEntry(data, name, status) };
}

function verdictWithoutEntry(data, name, status) {
  if (!name) return status ? WORDS.pasted_blank : WORDS.pasted_unreadable;
  if (Object.hasOwn(data.fieldErrors, name)) return say("pasted_field_error", { code: name, message: data.fieldErrors[name] });
  return say("pasted_unknown", { name: name.slice(0, 200) });
}

/** Return the text's last known error, or else its last error with a type or a code, or else its last object. */
function findError(data, text, isErrorResponse) {
  let objects = [];
  let errors = [];
  const levels = unescapings(text);
  for (const plain of levels) {
    const found = jsonObjects(plain);
    objects = [...found, ...objects];
    errors = [...found.flatMap((object) => errorsIn(data, object, isErrorResponse)), ...errors];
    if (errors.some(isKnownOrTyped)) break;
  }
  if (!objects.length || (!errors.length && !isErrorResponse)) {
    objects.unshift(looseMembers(levels.at(-1)));
    errors.push(...errorsIn(data, objects[0], isErrorResponse));
  } else if (!isErrorResponse && !errors.some(isKnownOrTyped)) {
    // A log's record that has a code of its own may still quote a known type in its message.
    const quoted = looseMembers(levels.at(-1));
    if (data.byType.has(quoted.type)) errors.push(...errorsIn(data, quoted, isErrorResponse));
  }
  return errors.findLast(({ entries }) => entries.length) ?? errors.findLast(isKnownOrTyped) ?? errors.at(-1) ?? { body: objects.at(-1) };
}

const isKnownOrTyped = ({ entries, isTyped }) => entries.length || isTyped;

/** List the errors in an object. It is identified by its `type` or else its code. If neither helps, its values are searched. */
function errorsIn(data, body, isErrorResponse) {
  if (typeof body !== "object" || body === null) return [];
  const isFailed = !isErrorResponse && body.status === "failed" && isObject(body.error);
  const { type } = body;
  // A log's or an event's own `type` is no URI.
  if (!isFailed && typeof type === "string" && type !== "about:blank" && (data.byType.has(type) || URI_START.test(type))) {
    return [{ body, name: type, isTyped: true, entries: data.byType.has(type) ? [data.byType.get(type)] : [] }];
  }
  const own = (isFailed ? [body.error] : [body, body.error]).filter(isObject).flatMap((holder) => {
    const coded = (member, isAsync) => {
      const code = holder[member];
      if (typeof code !== "string" && !Number.isSafeInteger(code)) return [];
      const entries = (data.byCode.get(String(code)) ?? []).filter((entry) => !entry.type === isAsync);
      return [{ body: holder, name: String(code), entries, isAsync: isAsync && (isFailed || entries.length > 0) }];
    };
    // An asynchronous error comes in a response that succeeded.
    return [...(isFailed ? [] : coded(data.codeMember, false)), ...(isErrorResponse ? [] : coded("code", true))];
  });
  const known = own.find(isKnownOrTyped);
  if (known) return [known];
  return [...Object.values(body).flatMap((value) => errorsIn(data, value, isErrorResponse)), ...own];
}

/** Return the JSON objects in a text, without those that lie inside another. */
function jsonObjects(text) {
  const objects = [];
  const starts = /\{\s*"/g;
  for (let failures = 0, start; failures < 50 && (start = starts.exec(text)); ) {
    const end = endOfObject(text, start.index);
    try {
      objects.push(JSON.parse(text.slice(start.index, end), keepLongNumbers));
      starts.lastIndex = end;
    } catch {
      failures++;
    }
  }
  return objects;
}

/** Return the index just after the object that opens at `start`, or `start` if it never closes or is nested too deeply. */
function endOfObject(text, start) {
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\]]/g;
  tokens.lastIndex = start;
  for (let depth = 0, token; depth <= MOST_DEPTH && (token = tokens.exec(text)); ) {
    depth += { "{": 1, "[": 1, "}": -1, "]": -1 }[token[0][0]] ?? 0;
    if (!depth) return tokens.lastIndex;
  }
  return start;
}

/** Keep a long number's digits while parsing JSON, because an id of twenty digits would otherwise be rounded. */
function keepLongNumbers(name, value, context) {
  const isLong = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return isLong && JSON.rawJSON ? JSON.rawJSON(context.source) : value;
}

/** Pick a problem's members out of text that is not JSON: a cut-off body, logfmt, or an object as a language prints it. */
function looseMembers(text) {
  const member = /(?<![\w-])(type|code|title|detail|status)(?:["']?\s*[:=]\s*(?:"([^"]*)"|'([^']*)'|(\d+)\b(?![.-]))|=([^\s"',]+))/g;
  const pairs = [...text.matchAll(member)].map(([, name, double, single, number, bare]) => [name, double ?? single ?? bare ?? Number(number)]);
  // The first value of each name counts, except that a `type` that is a URI wins over the log's own.
  const typeUris = pairs.filter(([name, value]) => name === "type" && URI_START.test(value));
  return Object.fromEntries([...typeUris, ...pairs].reverse());
}
