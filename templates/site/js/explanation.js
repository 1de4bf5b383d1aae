// Showing the explanation of a response or a log that was pasted into the index's box.

/** Return a sentence that says what the text was recognised as, and the elements to show below it. */
function explainPasted(data, text, group) {
  const read = readPasted(data, text, group);
  const { members, name, entry, entries, verdict, isAsync, status, retryAfter } = read;
  if (!entries.length && !name && !status) {
    if (looksPasted(text)) return [verdict, []];
    const outcome = search(data, text);
    return outcome.found.length ? [countOf(outcome), [resultList(data, outcome.found.slice(0, 10), text)]] : [verdict, []];
  }

  // As in the runtime's `Catalog.policy`, the type decides the policy, unless it is unknown or never comes with this status.
  const goesByStatus = status && !entry?.statuses.includes(status);
  const row = goesByStatus && (data.statuses[status] ?? { phrase: "", retry: "default-never" });
  const isForeign = !entries.length && !name?.startsWith(data.baseUri);
  const policy = row ? (isForeign && row.foreignRetry) || row.retry : entry?.retry;
  const replacement = data.byKey.get(entry?.replacedBy?.toLowerCase());
  const nodes = [
    entries.length && resultList(data, entries, "", status),
    replacement && element("p", {}, WORDS.replaced_by),
    replacement && resultList(data, [replacement]),
    row && element("p", {}, badge(`${String(status)[0]}xx`, `${status} ${row.phrase}`)),
    row?.guidance && element("div", { className: "fb-guidance", innerHTML: row.guidance }),
    entry && row && element("p", {}, say("other_status", { status })),
    policy && retryNote(data.policies[policy], policy !== "never" && retryAfter),
    Object.keys(members).length && memberTable(members, isAsync ? data.asyncMembers : { ...data.members, ...entry?.params }),
    ...suggestions(data, read),
  ];
  return [verdict, nodes.filter(Boolean)];
}

/** If a response has no entry, list the entries that it mentions or nearly names, or else those of its status. */
function suggestions(data, { entries, mentioned, name, status }) {
  if (entries.length) return [];
  const near = [...new Set([...mentioned, ...nearestByName(data.entries, name ?? "")])];
  const others = near.length ? near : data.entries.filter((entry) => entry.statuses.includes(status)).slice(0, 10);
  const lead = element("p", {}, near.length ? WORDS.did_you_mean : WORDS.same_status);
  return others.length ? [lead, resultList(data, others, "", status)] : [];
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
