const HEADER_RESULTS = 12;

function startHeaderSearch(form) {
  const input = form.querySelector("input");
  const panel = form.querySelector(".fb-search__panel");
  const [count, results] = panel.children;

  function show(data) {
    const text = input.value;
    panel.hidden = !text.trim() || !form.matches(":focus-within");
    if (looksPasted(text)) {
      const { entry } = readPasted(data, text);
      count.textContent = entry ? WORDS.pasted_known : WORDS.pasted_unknown;
      results.replaceChildren(resultList(data, entry ? [entry] : []));
      return;
    }
    const found = text.trim() ? findEntries(data, text, data.everything) : [];
    const shown = found.slice(0, HEADER_RESULTS);
    const entries = found.filter((item) => item.key).length;
    // Entries have the index for the rest; guides have only this list.
    shown.push(...found.slice(HEADER_RESULTS).filter((item) => !item.key).slice(0, HEADER_RESULTS));
    count.textContent = countOf(found.length);
    results.replaceChildren(resultList(data, shown, text));
    if (entries > shown.filter((item) => item.key).length) {
      const href = `${ENTRIES_ROOT}?${new URLSearchParams({ q: queryForUrl(data, text) })}`;
      const label = WORDS.see_all_results.replace("{count}", entries);
      results.append(element("a", { href, className: "fb-more", target: "_self" }, label));
    }
  }

  function refresh() {
    panel.hidden = !input.value.trim();
    return withData(count, show);
  }

  const close = () => (panel.hidden = true);
  input.addEventListener("focus", refresh);
  input.addEventListener("input", refresh);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    refresh().then(() => results.querySelector("a")?.click());
  });
  results.addEventListener("click", (event) => event.target.closest("a") && close());
  form.addEventListener("focusout", (event) => event.relatedTarget && !form.contains(event.relatedTarget) && close());
  document.addEventListener("pointerdown", (event) => form.contains(event.target) || close());
  onKey(form, (event) => {
    if (event.key !== "Escape") return;
    input.value = "";
    input.focus();
    close();
  });
  onKey(document, (event) => {
    const isTyping = event.target.closest?.("input, textarea, select, [contenteditable]");
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
  });
  walkWithArrows(input, results);
}
