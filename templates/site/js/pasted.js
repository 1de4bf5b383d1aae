// Reading a pasted response or log. It may hold secrets: it goes into no request, no URL and no storage.

const MOST_PASTED = 1_000_000;
const MOST_DEPTH = 64;

function looksPasted(text) {
  return /"(type|code|status|error|title)\\*"\s*:|(^|\s)HTTP\/\d[\d.]* \d{3}|^\s*\{\s*["']/.test(text);
}

/** A group means its entries and the ungrouped ones. */
const inGroup = (entries, group) => entries.filter((entry) => !group || [group, null].includes(entry.group));

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

// Quoted text is matched only to pass over it: a `detail` may cite another server's status line.
const STATUS_LINE = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(?:^|\s)HTTP\/\d[\d.]* (\d{3})/g;

/** `entry` is what the runtime would answer. `entries` are all that the text leads to. */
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

  // A status's phrase may be an entry's title too, but any proxy sends it.
  const mentioned = mentionedEntries(data, parseQuery(text.replaceAll(data.statuses[status]?.phrase ?? "", ""))).slice(0, 5);
  if (mentioned.length && !isTyped) return { ...read, entries: mentioned, verdict: WORDS.pasted_mentions };
  return { ...read, entries: [], mentioned, verdict: verdictWithoutEntry(data, name, status) };
}

function verdictWithoutEntry(data, name, status) {
  if (!name) return status ? WORDS.pasted_blank : WORDS.pasted_unreadable;
  if (Object.hasOwn(data.fieldErrors, name)) return say("pasted_field_error", { code: name, message: data.fieldErrors[name] });
  return say("pasted_unknown", { name: name.slice(0, 200) });
}

/** The text's last known error, or else its last that has a type or a code, or else its last object. */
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
  }
  return errors.findLast(({ entries }) => entries.length) ?? errors.findLast(isKnownOrTyped) ?? errors.at(-1) ?? { body: objects.at(-1) };
}

const isKnownOrTyped = ({ entries, isTyped }) => entries.length || isTyped;

/** An object is known by its `type`, or without one by its code. Only then are the objects inside it read. */
function errorsIn(data, body, isErrorResponse) {
  if (typeof body !== "object" || body === null) return [];
  const isFailed = !isErrorResponse && body.status === "failed" && isObject(body.error);
  const { type } = body;
  // A log's or an event's own `type` is no URI.
  if (!isFailed && typeof type === "string" && type !== "about:blank" && (data.byType.has(type) || /^([a-z][\w+.-]*:|[./#])/i.test(type))) {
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

/** The JSON objects in a text, without those that lie inside another. */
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

function endOfObject(text, start) {
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\]]/g;
  tokens.lastIndex = start;
  for (let depth = 0, token; depth <= MOST_DEPTH && (token = tokens.exec(text)); ) {
    depth += { "{": 1, "[": 1, "}": -1, "]": -1 }[token[0][0]] ?? 0;
    if (!depth) return tokens.lastIndex;
  }
  return start;
}

/** An id of twenty digits would be rounded. */
function keepLongNumbers(name, value, context) {
  const isLong = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return isLong && JSON.rawJSON ? JSON.rawJSON(context.source) : value;
}

/** From what is not JSON: a body that was cut short, logfmt, or an object as a language prints it. */
function looseMembers(text) {
  const member = /(?<![\w-])(type|code|title|detail|status)(?:["']?\s*[:=]\s*(?:"([^"]*)"|'([^']*)'|(\d+)\b(?![.-]))|=([^\s"',]+))/g;
  const found = [...text.matchAll(member)].reverse();
  return Object.fromEntries(found.map(([, name, double, single, number, bare]) => [name, double ?? single ?? bare ?? Number(number)]));
}
