// A pasted response. It may hold secrets: it goes into no request, no URL and no storage.

const MOST_PASTED = 1_000_000;

function looksPasted(text) {
  return /"(type|code|status|error|title)"\s*:|(^|\s)HTTP\/\d[\d.]* \d{3}|^\s*\{\s*["']/.test(text);
}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

// Quoted text is matched only to pass over it: a `detail` may cite another server's status line.
const STATUS_LINE = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(?:^|\s)HTTP\/\d[\d.]* (\d{3})/g;

function readPasted(data, whole) {
  const text = whole.slice(0, MOST_PASTED);
  // The last status line counts: redirects and `100 Continue` come before it.
  const head = [...text.matchAll(STATUS_LINE)].findLast((match) => match[1]);
  const rest = text.slice(head?.index ?? 0);
  const body = lastObject(rest) ?? salvagedMembers(rest);
  const stated = head?.[1] ?? body.status;
  const status = typeof stated !== "object" && /^[45]\d\d$/.test(stated) ? Number(stated) : undefined;
  const retryAfter = /^(?:< )?retry-after: *(.*)/im.exec(rest)?.[1];
  const type = (typeof body.type === "string" && body.type) || "about:blank";
  const isFailed = body.status === "failed" && isObject(body.error);
  const coded = [body.error, body].find((each) => typeof each?.code === "string");
  const isTyped = data.byType.has(type) || (type.includes(":") && type !== "about:blank");
  if (status || !coded || (isTyped && !isFailed)) {
    return { members: body, name: type, entry: data.byType.get(type), status, retryAfter };
  }
  // A code alone does not show that the request was accepted.
  const entry = data.entries.find((each) => each.key === `async/${coded.code}`);
  return { members: coded, name: coded.code, entry, isAsync: isFailed || Boolean(entry) };
}

/** The body is the object that ends the text. Headers may hold JSON too. */
function lastObject(text) {
  const end = text.lastIndexOf("}") + 1;
  let start = text.indexOf("{");
  for (let tries = 0; start >= 0 && tries < 50; tries++, start = text.indexOf("{", start + 1)) {
    const isNested = /"\s*:\s*\[?\s*$|\},\s*$/.test(text.slice(Math.max(0, start - 20), start));
    if (isNested) continue;
    try {
      return JSON.parse(text.slice(start, end), keepLongNumbers);
    } catch {
      // Not the body's start: try the next.
    }
  }
  return undefined;
}

/** An id of twenty digits would be rounded. */
function keepLongNumbers(name, value, context) {
  const isLong = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return isLong && JSON.rawJSON ? JSON.rawJSON(context.source) : value;
}

/** From a body that a log or a terminal cut short. */
function salvagedMembers(text) {
  const found = [...text.matchAll(/["'](type|code|title|detail|status)["']\s*:\s*(?:["']([^"']*)["']|(\d{3})\b)/g)].reverse();
  return Object.fromEntries(found.map(([, name, value, number]) => [name, value?.replaceAll("\\/", "/") ?? Number(number)]));
}

/** [the verdict, the nodes that explain it] */
function explainPasted(data, text) {
  const { members, name, entry, isAsync, status, retryAfter } = readPasted(data, text);
  if (name === "about:blank" && !status) return [WORDS.pasted_unreadable, []];

  // As `Catalog.policy`: the type's policy. The status's, if the type is unknown or never comes with that status.
  const goesByStatus = status && !entry?.statuses.includes(status);
  const row = goesByStatus && (data.statuses[status] ?? { phrase: "", retry: "never" });
  const policy = row ? row.retry : entry?.retry;
  const replacement = data.entries.find((each) => each.key === entry?.replacedBy);
  const nodes = [
    entry && resultList(data, [entry]),
    replacement && element("p", {}, WORDS.replaced_by),
    replacement && resultList(data, [replacement]),
    row && element("p", {}, element("span", { className: `fb-status fb-status--${String(status)[0]}xx` }, `${status} ${row.phrase}`)),
    row?.guidance && element("div", { className: "fb-guidance", innerHTML: row.guidance }),
    entry && row && element("p", {}, WORDS.other_status.replace("{status}", status)),
    policy && retryNote(data.policies[policy], policy !== "never" && retryAfter),
    Object.keys(members).length && memberTable(members, isAsync ? data.asyncMembers : data.members),
  ];
  if (entry) return [WORDS.pasted_known, nodes.filter(Boolean)];

  const near = name === "about:blank" ? [] : nearestEntries(data, name.split(/[/:#]/).filter(Boolean).pop() ?? "");
  const others = near.length ? near : data.entries.filter((each) => each.statuses.includes(status)).slice(0, 10);
  if (others.length) {
    nodes.push(element("p", {}, near.length ? WORDS.did_you_mean : WORDS.same_status), resultList(data, others));
  }
  return [name === "about:blank" ? WORDS.pasted_blank : WORDS.pasted_unknown, nodes.filter(Boolean)];
}

// Below, `innerHTML` takes only prose that the build rendered. Pasted text is always a text node.

function retryNote([, answer, html], retryAfter) {
  return element(
    "p",
    {},
    element("span", { className: "fb-quiet" }, WORDS.may_i_retry),
    element("br"),
    element("strong", {}, `${answer} `),
    element("span", { innerHTML: html }),
    retryAfter && " ",
    retryAfter && element("code", {}, `Retry-After: ${retryAfter.slice(0, 60)}`),
  );
}

function memberTable(members, descriptions) {
  const row = ([name, value]) =>
    element(
      "tr",
      {},
      element("td", {}, element("code", {}, name)),
      element("td", { className: "fb-value" }, (typeof value === "string" ? value : JSON.stringify(value)).slice(0, 2000)),
      element("td", Object.hasOwn(descriptions, name) ? { innerHTML: descriptions[name] } : { textContent: WORDS.unknown_member }),
    );
  const heads = [WORDS.member, WORDS.value, WORDS.meaning].map((word) => element("th", {}, word));
  return element(
    "table",
    { className: "fb-table fb-table--stacked" },
    element("thead", {}, element("tr", {}, ...heads)),
    element("tbody", {}, ...Object.entries(members).slice(0, 100).map(row)),
  );
}
