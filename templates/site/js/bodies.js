// Finding the bodies of errors in a record of a log, however they are nested or escaped.

const MOST_DEPTH = 64;
const URI_START = /^([a-z][\w+.-]*:|[./#])/i;

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isIdentified = ({ entries, isTyped }) => entries.length || isTyped;

/** List the errors in a record, given its `unescapings`. If there are none, list one blank error with what members there are. */
function bodiesIn(data, levels, isErrorResponse) {
  const objects = levels.map(jsonObjects);
  const readings = objects.map((found) => found.flatMap((object) => errorsIn(data, object, isErrorResponse)));
  const errors = readings.find((found) => found.some(isIdentified)) ?? readings.flat();
  if (errors.length) return errors;
  const body = (isErrorResponse && objects[0].at(-1)) || looseMembers(levels.at(-1));
  const loose = errorsIn(data, body, isErrorResponse);
  return loose.length ? loose : [{ body: objects[0].at(-1) ?? {}, entries: [] }];
}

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
  const known = own.find(isIdentified);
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
