// The search box in the header of every page, which finds entries and guides.

const HEADER_RESULTS = 12;

function startHeaderSearch(form) {
  const input = form.querySelector("input");
  const panel = form.querySelector(".fb-search__panel");
  const [count, results] = panel.children;

  function show(data) {
    const text = textIn(input);
    panel.hidden = !text.trim() || !form.matches(":focus-within");
    if (!text.trim()) return results.replaceChildren();
    const outcome = search(data, text);
    const { found, isLog } = outcome;
    const [verdict, nodes] = isLog
      ? explainLog(data, text, { isBrief: true })
      : [countOf(outcome), [resultList(data, found.slice(0, HEADER_RESULTS), text)]];
    count.textContent = verdict;
    results.replaceChildren(...nodes);

    const q = queryForUrl(data, text);
    askForHighlights(results, q);
    if (q && found.length > HEADER_RESULTS) results.append(linkToAll(found, { q }));
    if (q && hasFeature("search.share")) results.append(shareButton(q));
  }

  function refresh() {
    panel.hidden = !input.value.trim();
    return withData(count, input.value, show);
  }

  const close = () => (panel.hidden = true);
  function leave() {
    form.querySelector(":focus")?.blur();
    close();
  }

  let cameFrom;
  form.addEventListener("focusin", ({ relatedTarget }) => {
    const drawer = document.querySelector("#__drawer:checked");
    drawer?.click(); // The drawer is closed, because its overlay would cover the results.
    if (!form.contains(relatedTarget)) cameFrom = drawer ? null : relatedTarget;
  });
  input.addEventListener("focus", refresh);
  input.addEventListener("input", refresh);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    refresh().then(() => results.querySelector("a")?.click());
  });
  // With instant navigation, the next page keeps this header.
  results.addEventListener("click", (event) => event.target.closest("a") && leave());
  form.addEventListener("focusout", (event) => event.relatedTarget && !form.contains(event.relatedTarget) && close());
  document.addEventListener("pointerdown", (event) => form.contains(event.target) || close());
  onKey(form, (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault(); // Otherwise the browser would empty the search box that gets the focus next.
    input.value = "";
    leave();
    cameFrom?.focus({ preventScroll: true });
  });
  onKey(document, (event) => {
    const isTyping = event.composedPath()[0].closest?.(":read-write, select");
    const keys = event.ctrlKey || event.metaKey ? ["k"] : isTyping ? [] : ["/", "s", "f"];
    if (!keys.includes(event.key) || event.altKey) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
  walkWithArrows(input, results);
  divertPaste(input, input);

  // A link may share a search in `?q=`. On an index, that text goes into the index's own box instead.
  const shared = new URLSearchParams(location.search).get("q");
  if (shared && !document.querySelector("[data-faultbook-index]")) {
    input.value = shared;
    input.focus();
  }
}

/** Make the button for Material's `search.share`. The theme's script copies the link, and tells the reader. */
function shareButton(q) {
  const page = document.querySelector("[data-faultbook-index]") ? LOCALE_ROOT : location.href;
  const url = Object.assign(new URL(page), { search: new URLSearchParams({ q }), hash: "" });
  const button = element("button", { type: "button", className: "fb-more" }, WORDS.share_search);
  button.dataset.clipboardText = url;
  return button;
}
