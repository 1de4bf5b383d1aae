// Reading a pasted response, log or traceback: it is read from its end, and every error that it names is listed, the last first.
// The text may hold secrets, so it goes into no request, URL or storage.
// `faultbook explain` follows the same rules, and tests/explain/logs.json holds the cases for both.

const MOST_PASTED = 1_000_000;
const MOST_QUOTING = 100_000; // Messages are slow to look for, so only this many characters at the end are compared with them.

// A record is a line, or a response's head with its body. It goes on over the further lines of an object.
const RECORD =
  /(?:(HTTP\/\d[\d.]* (\d{3}).*(?:\n[\w-]+:.*|\n+\* .*)*)(?:(?:\n+(?=\{)|\n\n+(?!HTTP\/|\n)).*)?|.+)(?:(?<=[{[,:])\n+.*|\n\s*[}\],].*)*/g;
const BEFORE_HEAD = /(?<=.)(?=HTTP\/\d[\d.]* \d{3}[^"\n]{0,200}\n[\w-]+:)/g;
// A traceback's frames and the source that it quotes are not what went wrong. These are Python's, also inside a JSON string,
// and those of Java and Node, which puts carets below its source.
const FRAMES =
  /^(.*  )File "[^"\n]*", line \d+(?:, in \S+)?$(?:\n\1 .*)*|\\n  File \\"(?:\\n {4}|(?!\\n).){0,2000}(?=\\n)|^[ \t]+at .*\)|^.*\n[ \t]*\^+$/gm;
// This is a number from 400 to 599. It is a status if `STATUS_LEAD` comes before it, or `STATUS_TAIL` or its phrase after it.
const STATUS = /(?<![\w./-])[45]\d\d(?![\w-]|\.\d)/g;
const STATUS_LEAD =
  /(HTTP(\/[\d.]+)?|status([ _]?code)?|(HTTP|client|server|returned) ?error|response( code)?|too many|ステータス(コード)?)[ "':=[(]{0,4}$/i;
const STATUS_TAIL = /^ ?((client|server) error|エラー)/i;

/** List the error statuses that a text states in a usual form, such as `429 Client Error` or `status code 429`. */
function statusesIn(data, text) {
  const isStatus = ({ 0: status, index }) => {
    const [before, after] = [text.slice(Math.max(0, index - 30), index), text.slice(index + 3, index + 50)];
    const hasPhrase = status in data.statuses && after.replace(/^\W{1,3}/, "").startsWith(data.statuses[status].phrase);
    return STATUS_LEAD.test(before) || STATUS_TAIL.test(after) || hasPhrase;
  };
  return [...text.matchAll(STATUS)].filter(isStatus).map(Number);
}

/** List a text's errors, the last first. An error has its `entries`, or else at least a `name` or a `status`. */
function errorsInLog(data, whole) {
  const lines = whole.slice(-MOST_PASTED).split("\n").map((line) => line.trimEnd().replace(/^<( |$)/, ""));
  const text = lines.join("\n").replace(FRAMES, "").replace(BEFORE_HEAD, "\n");
  // A status's words may be an entry's title too, but any proxy or client writes them.
  const phrases = unique(statusesIn(data, text).map((status) => data.statuses[status]?.phrase));
  const stockWords = new RegExp(["(?<=\\d )(?:Client|Server) Error|(?:Client|Server) error(?= '\\d)", ...phrases].join("|"), "g");
  const errors = [];
  for (const record of text.matchAll(RECORD)) {
    const mentions = record.index + record[0].length > text.length - MOST_QUOTING ? mentionsIn : namesIn;
    for (const error of errorsInRecord(data, record, (line) => mentions(data, line.replace(stockWords, "")))) {
      if (errors.length && isEcho(error, errors.at(-1))) continue;
      while (errors.length && isEcho(errors.at(-1), error)) errors.pop();
      errors.push(error);
    }
  }
  // A code that the registry lacks may be the logger's own, so it counts only if there is nothing else.
  const sure = errors.filter((error) => isIdentified(error) || error.status || error.isAsync);
  const kindOf = ({ entries, name, status }) => [entries.map(({ key }) => key).join() || `${name} ${status}`];
  return [...indexBy((sure.length ? sure : errors).reverse(), kindOf).values()].map(([last]) => last);
}

const hasStatus = ({ entries }, status) => entries.some(({ statuses }) => statuses.includes(status));

/** Say whether an error is only a mention of its neighbour, as a traceback's status is of the body that was logged before it. */
function isEcho({ isMention, entries, status }, neighbour) {
  if (!isMention) return false;
  if (entries.length) return neighbour.entries.length === 1 && entries.includes(neighbour.entries[0]);
  return neighbour.status === status || hasStatus(neighbour, status);
}

/** Add the status that a line states as an error of its own, unless one of the line's errors has it. */
function withStatus(errors, status) {
  if (!status || errors.some((error) => error.status === status || hasStatus(error, status))) return errors;
  return [{ body: {}, entries: [], status, isMention: true }, ...errors];
}

/** List a record's errors: its bodies' or else those that it mentions, and any other status. */
function errorsInRecord(data, [record, head = "", headStatus], mentions) {
  const levels = unescapings(record.slice(head.length));
  const line = levels.at(-1).normalize("NFKC");
  const bodies = bodiesIn(data, levels, headStatus >= 400);
  const written = head ? undefined : statusesIn(data, line).at(-1);
  const saysProblem = /^content-type: *application\/problem\+json/im.test(head);
  const retryAfter = /^retry-after: *(.*)/im.exec(head)?.[1];
  // A response's own status always counts. One that is only written nearby counts if the entry has it.
  const complete = (error) => {
    const stated = headStatus ?? error.body.status;
    const isOwn = typeof stated !== "object" && /^[45]\d\d$/.test(stated);
    const fits = !error.entries.length || hasStatus(error, written);
    return { ...error, status: isOwn ? Number(stated) : fits ? written : undefined, saysProblem, retryAfter };
  };
  const identified = bodies.filter(isIdentified).map(complete);
  if (identified.length) return withStatus(identified, !head && statusesIn(data, levels[0].split("{")[0]).at(-1));

  const rest = complete(bodies.at(-1));
  const isResponse = Boolean(head || rest.body.status);
  // An asynchronous error comes in a response that succeeded.
  const mentioned = mentions(line).filter(([entry]) => entry.type || !(isResponse && rest.status));
  const mentionedErrors = mentioned.map((entries) => complete({ body: rest.body, entries, isMention: true }));
  const errors = withStatus(mentionedErrors, !isResponse && written);
  if (errors.length) return errors;
  return rest.status || rest.name ? [rest] : [];
}
