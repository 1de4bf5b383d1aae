// The search data is fetched when someone starts to search, and folded once.

let loading;

function fetchData() {
  // Every locale's: a static host answers a type URI in the first one, whatever the reader will type.
  const ownFirst = [...SITE.prefixes].sort(([a], [b]) => (b === SITE.locale) - (a === SITE.locale));
  const load = async ([, prefix]) => (await fetch(new URL(`${prefix}assets/faultbook/search.json`, SITE_ROOT))).json();
  return Promise.all(ownFirst.map(load)).then(prepare);
}

/** `show(data)` once it is there, or a word in `status` that it cannot be had. */
function withData(status, show) {
  loading ??= fetchData();
  return loading.then(show, () => {
    loading = undefined;
    status.textContent = WORDS.load_failed;
  });
}

function prepare([data, ...others]) {
  const translations = others.map(({ entries }) => new Map(entries.map((entry) => [entry.key, entry])));
  const textOf = (html) => new DOMParser().parseFromString(html, "text/html").body.textContent;
  const foldEach = (table, describe) =>
    new Map(Object.entries(table).map(([name, value]) => [name, fold(`${name}\n${describe(value)}`)]));
  const statuses = foldEach(data.statuses, (row) => `${row.phrase}\n${textOf(row.guidance)}`);
  const policies = foldEach(data.policies, ([label]) => label);
  const members = foldEach(data.members, textOf);

  for (const entry of data.entries) {
    entry.id = entry.key.replace(/^async\//, "");
    entry.url = new URL(`./${entry.key}/`, ENTRIES_ROOT).href;
    const translated = translations.flatMap((byKey) => byKey.get(entry.key) ?? []);
    entry.exact = [...new Set([entry.id, entry.title, ...translated.map(({ title }) => title)])].map(fold);
    entry.name = entry.exact.join("\n");
    entry.summary ||= entry.text.split("\n").find(Boolean) ?? "";
    entry.text = [...new Set([entry, ...translated].map(({ text }) => text))].join("\n");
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
