// A screenful or two at a time keeps a keystroke fast, however many entries match.
const INDEX_RESULTS = 20;

function startIndexFilter(index) {
  const form = index.querySelector("form");
  const q = form.querySelector("input");
  const { status, retry } = form.elements;
  const paste = index.querySelector("textarea");
  const count = index.querySelector(".fb-count");
  const results = index.querySelector(".fb-results");
  const wholeList = [...results.children];

  function showResults(data, most = INDEX_RESULTS) {
    const among = data.entries.filter(
      (entry) =>
        (!status.value || (status.value === "async" ? !entry.type : entry.statuses.includes(Number(status.value)))) &&
        (!retry.value || entry.retry === retry.value),
    );
    const found = findEntries(data, q.value, among);
    count.textContent = countOf(found.length);
    results.replaceChildren(resultList(data, found.slice(0, most), q.value));
    if (found.length > most) {
      const onclick = () => {
        showResults(data, most * 5);
        results.querySelectorAll("a")[most].focus();
      };
      results.append(element("button", { type: "button", className: "md-button", onclick }, WORDS.show_more));
    }
  }

  function show(data) {
    if (paste.value.trim()) {
      const [verdict, nodes] = explainPasted(data, paste.value);
      count.textContent = verdict;
      results.replaceChildren(...nodes);
    } else if (q.value.trim() || status.value || retry.value) {
      showResults(data);
    } else if (!wholeList[0].isConnected) {
      count.textContent = "";
      results.replaceChildren(...wholeList);
    }
    if (index.isConnected) keepInUrl(data); // instant navigation may have left the page while the data loaded
  }

  function keepInUrl(data) {
    const url = new URL(location);
    const values = { q: queryForUrl(data, q.value), status: status.value, retry: retry.value };
    for (const [name, value] of Object.entries(values)) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    if (url.href !== location.href) history.replaceState(history.state, "", url);
  }

  function movePasted(text) {
    paste.value = text;
    q.value = "";
    paste.focus();
  }

  function filter() {
    if (looksPasted(q.value)) movePasted(q.value);
    else paste.value = "";
    return withData(count, show);
  }

  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    filter().then(() => q.value.trim() && results.querySelector("a")?.click());
  });
  q.addEventListener("paste", (event) => {
    // A one-line box would join the lines, and anything of several lines is no query.
    const text = event.clipboardData.getData("text");
    if (!looksPasted(text) && !text.trim().includes("\n")) return;
    event.preventDefault();
    movePasted(text);
    withData(count, show);
  });
  paste.addEventListener("input", () => withData(count, show));
  walkWithArrows(q, results);

  const parameters = new URLSearchParams(location.search);
  for (const [name, field] of Object.entries({ q, status, retry })) {
    field.value = parameters.get(name) ?? field.value;
    if (field.selectedIndex < 0) field.value = "";
  }
  withData(count, show);
}
