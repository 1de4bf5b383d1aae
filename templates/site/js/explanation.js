// What the paste box shows.

/** [the verdict, the nodes that explain it] */
function explainPasted(data, text, group) {
  const { members, name, entry, entries, mentioned, verdict, isAsync, status, retryAfter } = readPasted(data, text, group);
  if (!entries.length && !name && !status) {
    const outcome = search(data, text);
    const hasWords = outcome.found.length && !looksPasted(text);
    return hasWords ? [countOf(outcome), [resultList(data, outcome.found.slice(0, 10), text)]] : [verdict, []];
  }

  // As `Catalog.policy`: the type's policy. The status's, if the type is unknown or never comes with that status.
  const goesByStatus = status && !entry?.statuses.includes(status);
  const row = goesByStatus && (data.statuses[status] ?? { phrase: "", retry: "never" });
  const policy = row ? row.retry : entry?.retry;
  const replacement = data.entries.find((each) => each.key === entry?.replacedBy);
  const nodes = [
    entries.length && resultList(data, entries, "", status),
    replacement && element("p", {}, WORDS.replaced_by),
    replacement && resultList(data, [replacement]),
    row && element("p", {}, element("span", { className: `fb-status fb-status--${String(status)[0]}xx` }, `${status} ${row.phrase}`)),
    row?.guidance && element("div", { className: "fb-guidance", innerHTML: row.guidance }),
    entry && row && element("p", {}, WORDS.other_status.replace("{status}", status)),
    policy && retryNote(data.policies[policy], policy !== "never" && retryAfter),
    Object.keys(members).length && memberTable(members, isAsync ? data.asyncMembers : { ...data.members, ...entry?.params }),
  ];
  if (!entries.length) {
    const near = [...new Set([...mentioned, ...(name ? nearestByName(data, name.split(/[/:#]/).filter(Boolean).pop() ?? "") : [])])];
    const others = near.length ? near : data.entries.filter((each) => each.statuses.includes(status)).slice(0, 10);
    if (others.length) nodes.push(element("p", {}, near.length ? WORDS.did_you_mean : WORDS.same_status), resultList(data, others, "", status));
  }
  return [verdict, nodes.filter(Boolean)];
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
