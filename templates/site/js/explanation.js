// Showing the errors of a pasted response or log: the last one in full, and the earlier ones as rows.

const MOST_OF_A_STATUS = 10;

/** Return a sentence that says what the text was recognised as, and the elements to show below it. */
function explainLog(data, text, { group, isBrief } = {}) {
  const [last, ...earlier] = errorsInLog(data, text).map((error) => {
    const own = error.entries.filter((entry) => isInGroup(entry, group));
    return own.length ? { ...error, entries: own } : error;
  });
  if (!last) return [WORDS.pasted_unreadable, []];
  const earlierRows = earlier.flatMap(({ entries, name, status }) => {
    if (entries.length) return entries.map((entry) => resultRow(data, entry, [], [status]));
    const label = name?.slice(0, 200) ?? data.statuses[status]?.phrase ?? status;
    const link = element("a", { href: `${ENTRIES_ROOT}?status=${status ?? ""}` }, label);
    return element("li", { className: "fb-row" }, statusBadge(status) || element("span"), link);
  });
  const nodes = [
    last.entries.length && resultList(data, last.entries, "", last.status),
    ...(isBrief ? [] : advice(data, last)),
    ...(last.entries.length ? [] : suggestions(data, last)),
    earlier.length && element("p", {}, WORDS.pasted_earlier),
    earlier.length && element("ul", { className: "fb-list" }, ...earlierRows),
  ];
  return [verdictOn(data, last), nodes.filter(Boolean)];
}

function verdictOn(data, { entries, name, status, isMention }) {
  if (entries.length && isMention) return WORDS.pasted_mentions;
  if (entries.length) return entries.length === 1 ? WORDS.pasted_known : say("pasted_ambiguous", { code: name });
  if (!name) return say("pasted_blank", { status });
  if (Object.hasOwn(data.fieldErrors, name)) return say("pasted_field_error", { code: name, message: data.fieldErrors[name] });
  return say("pasted_unknown", { name: name.slice(0, 200) });
}

/** Say whether to retry. As in `Catalog.policy`, the type decides, unless it is unknown or never has this status. */
function advice(data, { body, name, entries, isAsync, isTyped, status, saysProblem, retryAfter }) {
  const entry = entries.length === 1 ? entries[0] : undefined;
  const row = status && !entry?.statuses.includes(status) && (data.statuses[status] ?? { phrase: "", retry: "default-never" });
  const mayBeOurs = entries.length || (isTyped ? name.startsWith(data.baseUri) : saysProblem);
  const policy = row ? (!mayBeOurs && row.foreignRetry) || row.retry : entry?.retry;
  const replacement = data.byKey.get(entry?.replacedBy?.toLowerCase());
  return [
    replacement && element("p", {}, WORDS.replaced_by),
    replacement && resultList(data, [replacement]),
    row && element("p", {}, statusBadge(status, `${status} ${row.phrase}`)),
    row?.guidance && element("div", { className: "fb-guidance", innerHTML: row.guidance }),
    entry && row && element("p", {}, say("other_status", { status })),
    policy && retryNote(data.policies[policy], policy !== "never" && retryAfter),
    Object.keys(body).length && memberTable(body, isAsync ? data.asyncMembers : { ...data.members, ...entry?.params }),
  ];
}

/** For an error without an entry, list those that it nearly names or holds, or else those of its status. */
function suggestions(data, { body, name, status }) {
  const near = name ? unique([...namesIn(data, JSON.stringify(body)).flat(), ...nearestByName(data.entries, name)]) : [];
  if (near.length) return [element("p", {}, WORDS.did_you_mean), resultList(data, near, "", status)];
  const others = data.entries.filter((entry) => entry.statuses.includes(status));
  if (others.length > MOST_OF_A_STATUS) return [linkToAll(others, { status })];
  return others.length ? [element("p", {}, WORDS.same_status), resultList(data, others, "", status)] : [];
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
