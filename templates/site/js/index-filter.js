// The index of entries, with its search box, its filters and its box for a pasted response.

// Only a screenful or two is drawn at a time, which keeps typing fast however many entries there are.
const INDEX_RESULTS = 20;
const INDEX_ROWS = 50;

// Each function returns an entry's values for one filter. Its key names the `select`, and the parameter in the URL.
const FACETS = {
  status: (entry) => (entry.type ? entry.statuses.map(String) : ["async"]),
  retry: (entry) => [entry.retry],
  group: (entry) => [entry.group],
  tag: (entry) => entry.tags,
  operation: (entry) => entry.operations,
  prefix: (entry) => [entry.prefix],
};

/** Say whether an item belongs on a group's index, as the ungrouped entries and the guides do. */
const isInGroup = (item, group) => !group || !item.group || item.group === group;

/** Return the items that pass every filter in which something is chosen. A guide passes none. */
function narrowed(items, selects) {
  const chosen = selects.filter(({ value }) => value);
  return items.filter((item) => chosen.every(({ name, value }) => item.key && FACETS[name](item).includes(value)));
}

/** Show beside each choice how many of `matches` it would leave, with the other filters as they are. */
function showCounts(selects, matches) {
  for (const select of selects) {
    const left = indexBy(narrowed(matches, selects.filter((other) => other !== select)), FACETS[select.name]);
    for (const option of [...select.options].slice(1)) {
      option.dataset.label ??= option.text;
      const text = `${option.dataset.label} (${numeral(left.get(option.value)?.length ?? 0)})`;
      if (option.text !== text) option.text = text;
    }
  }
}

function startIndexFilter(index) {
  const form = index.querySelector("form");
  const q = form.querySelector("input");
  const selects = [...form.querySelectorAll("select")];
  const fold = form.querySelector(".fb-fold");
  const paste = index.querySelector("textarea");
  const count = index.querySelector(".fb-count");
  const results = index.querySelector(".fb-results");
  const unfiltered = [...results.children];
  const allRows = [...results.querySelectorAll(".fb-row")];
  const { group } = index.dataset;
  let pasteTimer;
  let most = 0; // This is the number of rows to show, once the reader has asked for more.

  function showPage(total, size, draw) {
    const shown = Math.max(most, size);
    results.replaceChildren(draw(shown));
    if (total <= shown) return;
    const onclick = () => {
      most = shown * 5;
      showPage(total, size, draw);
      results.querySelectorAll(".fb-row a")[shown].focus();
    };
    results.append(element("button", { type: "button", className: "md-button", onclick }, WORDS.show_more));
  }

  function showAll() {
    count.textContent = allRows.length > INDEX_ROWS ? countOf({ found: allRows }) : "";
    if (!allRows.length) return results.replaceChildren(...unfiltered);
    showPage(allRows.length, INDEX_ROWS, (shown) => element("ul", { className: "fb-list" }, ...allRows.slice(0, shown)));
  }

  function showFound(data, found) {
    showPage(found.length, INDEX_RESULTS, (shown) => resultList(data, found.slice(0, shown), q.value, form.elements.status.value));
  }

  /** Say which matches the filters or the group hide, and offer to show them. */
  function hiddenNotice(data, hidden) {
    const onclick = () => {
      for (const select of selects) select.value = "";
      q.focus();
      filter();
    };
    const href = `${ENTRIES_ROOT}?${new URLSearchParams({ q: queryForUrl(data, q.value) || hidden[0].id })}`;
    const [words, offer] = isInGroup(hidden[0], group)
      ? ["hidden_by_filters", element("button", { type: "button", onclick }, WORDS.clear_filters)]
      : ["hidden_by_group", element("a", { href, target: "_self" }, WORDS.search_all_groups)];
    const values = { count: numeral(hidden.length), name: hidden[0].id };
    return element("p", { className: "fb-notice fb-hidden" }, say(words, values), " ", offer);
  }

  function show(data) {
    const isPasted = Boolean(paste.value.trim());
    const text = isPasted ? textIn(paste) : q.value;
    const { found, named, isNearest, isLog } = search(data, text);
    const own = found.filter((item) => isInGroup(item, group));
    const shown = isPasted ? own : narrowed(own, selects);
    showCounts(selects, isNearest ? [] : own.filter(({ key }) => key));
    fold.dataset.chosen = selects.filter(({ value }) => value).length || "";
    const [verdict, nodes] = isLog || isPasted ? explainLog(data, text, { group }) : [];
    // Words that were put into the paste box, and name no error, are still searched for.
    if (nodes && (nodes.length || !own.length)) {
      count.textContent = verdict;
      results.replaceChildren(...nodes);
      // Links in the registry's prose are relative to the index of all entries, and this may be a group's index.
      for (const link of results.querySelectorAll("a")) link.href = new URL(link.getAttribute("href"), ENTRIES_ROOT);
    } else if (text.trim() || fold.dataset.chosen) {
      const visible = new Set(shown);
      const hidden = text.trim() && !isNearest ? found.filter((item) => item.key && !visible.has(item)) : [];
      count.textContent = hidden.length && !shown.length ? say("results", { count: 0 }) : countOf({ found: shown, isNearest });
      showFound(data, shown);
      // The notice leads if the very entry that was named is hidden, so that Enter opens no other.
      const leads = !shown.length || (named.length && !named.some((entry) => visible.has(entry)));
      if (hidden.length) results[leads ? "prepend" : "append"](hiddenNotice(data, hidden));
    } else {
      showAll();
    }
    if (index.isConnected) keepInUrl(data); // Instant navigation may have left the page while the data loaded.
  }

  function keepInUrl(data) {
    const url = new URL(location);
    for (const { name, value } of [{ name: "q", value: queryForUrl(data, q.value) }, ...selects]) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  }

  function filter() {
    most = 0;
    paste.value = "";
    return withData(count, q.value, show);
  }

  form.addEventListener("input", filter);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await filter();
    const first = q.value.trim() && results.querySelector(".fb-row a, .fb-hidden > *");
    if (first) first[first.closest(".fb-row") ? "click" : "focus"]();
  });
  fold.addEventListener("click", () => fold.setAttribute("aria-expanded", fold.getAttribute("aria-expanded") === "false"));
  divertPaste(q, paste);
  divertPaste(paste, paste);
  paste.addEventListener("input", () => {
    // A browser may insert a text line by line, with an event for each, so the log is read only after the last.
    count.dataset.loading = WORDS.loading;
    clearTimeout(pasteTimer);
    pasteTimer = setTimeout(() => withData(count, paste.value, show));
  });
  results.addEventListener("click", (event) => {
    const isInUrl = !paste.value.trim() && (!q.value.trim() || new URLSearchParams(location.search).has("q"));
    rememberPlace(results, event.target.closest(".fb-row"), isInUrl);
  });
  walkWithArrows(q, results);

  const parameters = new URLSearchParams(location.search);
  for (const field of [q, ...selects]) {
    field.value = parameters.get(field.name || "q") ?? field.value;
    if (field.selectedIndex < 0) field.value = "";
  }
  const place = rememberedPlace();
  most = place?.rows ?? 0;
  showAll();
  followFragment();
  withData(count, q.value, (data) => {
    show(data);
    if (place?.urls) {
      const byUrl = new Map(data.everything.map((item) => [item.url, item]));
      showFound(data, place.urls.flatMap((url) => byUrl.get(url) ?? []));
      count.textContent = WORDS.earlier_results;
    }
    if (place) returnTo(place, results);
  });
}

/** Go on to the entry of a type URI such as `/errors/#expired`, which opens the index. */
async function followFragment() {
  const { hash } = location;
  if (!hash || !document.querySelector("[data-faultbook-index]")) return;
  const data = await loadNames();
  const typed = data.entries.filter(({ type }) => type?.endsWith(hash));
  const page = "/" + location.pathname.slice(LOCALE_ROOT.pathname.length).replace(/\/?(index\.html)?$/, "");
  const entry = typed.find(({ type }) => type.slice(0, -hash.length).replace(/\/$/, "").endsWith(page)) ?? typed[0];
  if (entry) location.replace(entry.url);
}

addEventListener("hashchange", followFragment);
