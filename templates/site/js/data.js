// Loading the search data, which happens only when someone starts to search, and preparing it for matching.

let loading;

/** Load one locale's data. It comes as a script, because a page that is opened from a disk may not use `fetch`. */
function loadLocale([, prefix]) {
  return new Promise((resolve, onerror) => {
    const src = new URL(`${prefix}assets/faultbook/search.js`, SITE_ROOT);
    const script = element("script", { src, onerror, onload: () => (script.data ? resolve(script.data) : onerror()) });
    document.head.append(script);
  });
}

/** Call `show(data)` once the data is loaded. If loading fails, say so in the element `status`. */
function withData(status, show) {
  // Every locale is loaded, because a static host opens a type URI in the first locale, whatever language the reader types.
  const ownFirst = [...SITE.prefixes].sort(([a], [b]) => (b === SITE.locale) - (a === SITE.locale));
  loading ??= Promise.all(ownFirst.map(loadLocale)).then(prepare);
  return loading.then(show, () => {
    loading = undefined;
    status.textContent = WORDS.load_failed;
  });
}

/**
 * Merge the locales' data into the first one's, and give each entry and each section of a guide the fields that are searched:
 * `name`, `prose` and `labels` are searched for words, in that order of weight. `names` holds an entry's slug and code, and
 * `exact` and `verbatim` hold the texts that a whole query may equal. `messages` holds the texts that a log may quote.
 */
function prepare(locales) {
  const [data] = locales;
  const translations = locales.map(({ entries }) => new Map(entries.map((entry) => [entry.key, entry])));
  const textOf = (html) => new DOMParser().parseFromString(html, "text/html").body.textContent;
  const labelsOf = (table, describe) =>
    new Map(Object.entries(table).map(([name, value]) => [name, bothForms(`${name}\n${describe(value, name)}`)]));
  const inEveryLocale = (table) => labelsOf(data[table], (_, name) => locales.map((locale) => locale[table][name]).join("\n"));
  const statuses = labelsOf(data.statuses, (row) => `${row.phrase}\n${textOf(row.guidance)}`);
  const policies = labelsOf(data.policies, ([label]) => label);
  const members = labelsOf(data.members, textOf);
  const [groups, tags] = ["groups", "tags"].map(inEveryLocale);
  // The index's title lets a reader add the word "error", as in `429エラー`.
  const [index, async, deprecated] = [WORDS.index_title, WORDS.async_error, WORDS.deprecated].map(bothForms);

  for (const entry of data.entries) {
    const versions = translations.flatMap((byKey) => byKey.get(entry.key) ?? []);
    const distinct = (field) => [...new Set(versions.flatMap((version) => version[field]))];
    const [titles, messages] = [distinct("title"), distinct("messages")];
    entry.id = entry.key.replace(/^async\//, "");
    entry.url = new URL(`./${entry.key}/`, ENTRIES_ROOT).href;
    const names = [...new Set([entry.id, entry.id.split("/").pop(), entry.code ?? entry.id])];
    entry.names = names.map(squeeze);
    entry.summary ||= entry.text.split("\n").find(Boolean) ?? messages[0] ?? "";
    entry.text = [...distinct("text"), ...messages].join("\n");
    entry.messages = [...titles, ...messages].map(parseMessage);
    entry.exact = [...entry.names, ...[...titles, ...messages].map(squeeze)].filter(Boolean);
    // A title may be only the start of the entry's message, and the whole of another's.
    entry.verbatim = [...names, ...(messages.length ? messages : titles)].map(asTyped);
    entry.name = bothForms([...new Set([entry.id, entry.code ?? entry.id, ...titles])].join("\n"));
    entry.prose = bothForms(entry.text);
    entry.labels = [
      bothForms([entry.type ?? entry.key, ...entry.headers].join("\n")),
      index,
      !entry.type && async,
      entry.deprecated && deprecated,
      groups.get(entry.group),
      policies.get(entry.retry),
      ...entry.tags.map((tag) => tags.get(tag)),
      ...entry.statuses.map((status) => statuses.get(String(status))),
      ...entry.members.map((name) => members.get(name)),
    ].filter(Boolean);
  }
  for (const section of data.guides) {
    section.url = new URL("./" + section.url, LOCALE_ROOT).href;
    section.name = bothForms([section.title, ...section.tags].join("\n"));
    section.names = section.exact = [];
    section.prose = bothForms(section.text);
    section.labels = [bothForms(section.page)];
  }
  data.everything = [...data.entries, ...data.guides];
  data.byName = indexBy(data.entries, (entry) => entry.names);
  data.byCode = indexBy(data.entries, (entry) => [entry.code]);
  data.byKey = new Map(data.entries.map((entry) => [entry.key.toLowerCase(), entry]));
  data.byType = new Map(data.entries.filter((entry) => entry.type).map((entry) => [entry.type, entry]));
  return data;
}

/** Map each key to the entries for which `keysOf` returns it. */
function indexBy(entries, keysOf) {
  const index = new Map();
  for (const entry of entries) {
    for (const key of new Set(keysOf(entry).filter(Boolean))) {
      if (!index.has(key)) index.set(key, []);
      index.get(key).push(entry);
    }
  }
  return index;
}
