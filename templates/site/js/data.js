// The search data is fetched when someone starts to search, and folded once.

let loading;

function loadData() {
  loading ??= fetch(new URL("assets/faultbook/search.json", LOCALE_ROOT))
    .then((response) => response.json())
    .then(prepare)
    .catch((error) => {
      loading = undefined;
      throw error;
    });
  return loading;
}

/** `show(data)` once it is there, or a word in `status` that it cannot be had. */
function withData(status, show) {
  return loadData().then(show, () => (status.textContent = WORDS.load_failed));
}

function prepare(data) {
  const textOf = (html) => new DOMParser().parseFromString(html, "text/html").body.textContent;
  const foldEach = (table, describe) =>
    new Map(Object.entries(table).map(([name, value]) => [name, fold(`${name}\n${describe(value)}`)]));
  const statuses = foldEach(data.statuses, (row) => `${row.phrase}\n${textOf(row.guidance)}`);
  const policies = foldEach(data.policies, ([label]) => label);
  const members = foldEach(data.members, textOf);

  for (const entry of data.entries) {
    entry.id = entry.key.replace(/^async\//, "");
    entry.url = new URL(`./${entry.key}/`, ENTRIES_ROOT).href;
    entry.exact = [entry.id, entry.title, ...entry.titles].map(fold);
    entry.name = entry.exact.join("\n");
    entry.prose = fold(entry.text);
    entry.labels = [
      fold([entry.type ?? `${entry.key}\n${WORDS.async_error}`, ...entry.labels].join("\n")),
      entry.deprecated ? fold(WORDS.deprecated) : "",
      policies.get(entry.retry) ?? "",
      ...entry.statuses.map((status) => statuses.get(String(status))),
      ...entry.members.map((name) => members.get(name)),
    ];
  }
  for (const section of data.guides) {
    section.url = new URL("./" + section.url, LOCALE_ROOT).href;
    section.name = fold(section.title);
    section.exact = [];
    section.prose = fold(section.text);
    section.labels = [fold(section.page)];
  }
  data.everything = [...data.entries, ...data.guides];
  data.byType = new Map(data.entries.filter((entry) => entry.type).map((entry) => [entry.type, entry]));
  return data;
}
