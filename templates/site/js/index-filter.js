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

/** Return the entries that pass every filter in which something is chosen. */
function narrowed(entries, selects) {
  const chosen = selects.filter(({ value }) => value).map(({ name, value }) => [FACETS[name], value]);
  return entries.filter((entry) => chosen.every(([valuesOf, value]) => valuesOf(entry).includes(value)));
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
  const paste = index.querySelector("textarea");
  const count = index.querySelector(".fb-count");
  const results = index.querySelector(".fb-results");
  const unfiltered = [...results.children];
  const allRows = [...results.querySelectorAll(".fb-row")];
  const { group } = index.dataset;
  let most = 0; // This is the number of rows to show, once the reader has asked for more.

  function showPage(total, size, draw) {
    const shown = Math.max(most, size);
    results.replaceChildren(draw(shown));
    if (total <= shown) return;
    const onclick = () => {
      most = shown * 5;
      showPage(total, size, draw);
      results.querySelectorAll("a")[shown].focus();
    };
    results.append(element("button", { type: "button", className: "md-button", onclick }, WORDS.show_more));
  }

  function showAll() {
    count.textContent = allRows.length > INDEX_ROWS ? countOf({ found: allRows }) : "";
    if (!allRows.length) return results.replaceChildren(...unfiltered);
    showPage(allRows.length, INDEX_ROWS, (shown) => element("ul", { className: "fb-list" }, ...allRows.slice(0, shown)));
  }

  function showFound(data, outcome) {
    const { found } = outcome;
    count.textContent = countOf(outcome);
    showPage(found.length, INDEX_RESULTS, (shown) => resultList(data, found.slice(0, shown), q.value, form.elements.status.value));
  }

  function show(data) {
    const entries = inGroup(data.entries, group);
    const unnarrowed = search(data, q.value, entries);
    showCounts(selects, unnarrowed.isNearest ? [] : unnarrowed.found);
    if (paste.value.trim()) {
      const [verdict, nodes] = explainPasted(data, textIn(paste), group);
      count.textContent = verdict;
      results.replaceChildren(...nodes);
      // Links in the registry's prose are relative to the index of all entries, and this may be a group's index.
      for (const link of results.querySelectorAll("a")) link.href = new URL(link.getAttribute("href"), ENTRIES_ROOT);
    } else if (selects.some(({ value }) => value)) {
      showFound(data, search(data, q.value, narrowed(entries, selects)));
    } else if (q.value.trim()) {
      showFound(data, unnarrowed);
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
    const text = q.value;
    most = 0;
    paste.value = "";
    if (!looksPasted(text)) return withData(count, show);
    q.value = "";
    fillBox(paste, text);
  }

  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    filter()?.then(() => q.value.trim() && results.querySelector("a")?.click());
  });
  divertPaste(q, paste, looksPasted); // A one-line box would join the lines of a response.
  divertPaste(paste, paste);
  paste.addEventListener("input", () => withData(count, show));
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
  withData(count, (data) => {
    if (followFragment(data)) return;
    show(data);
    if (place?.urls) {
      const byUrl = new Map(data.entries.map((entry) => [entry.url, entry]));
      showFound(data, { found: place.urls.flatMap((url) => byUrl.get(url) ?? []) });
      count.textContent = WORDS.earlier_results;
    }
    if (place) returnTo(place, results);
  });
}

/** Go on to the entry of a type URI such as `/errors/#expired`, which opens the index. Return whether there is one. */
function followFragment(data) {
  const { hash } = location;
  if (!hash || !document.querySelector("[data-faultbook-index]")) return false;
  const typed = data.entries.filter(({ type }) => type?.endsWith(hash));
  const page = "/" + location.pathname.slice(LOCALE_ROOT.pathname.length).replace(/\/?(index\.html)?$/, "");
  const entry = typed.find(({ type }) => type.slice(0, -hash.length).replace(/\/$/, "").endsWith(page)) ?? typed[0];
  if (entry) location.replace(entry.url);
  return Boolean(entry);
}

addEventListener("hashchange", () => loading?.then(followFragment));
