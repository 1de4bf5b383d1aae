// Loading the search data, which happens only when someone starts to search, and preparing it for matching.
// Each locale has a small file of names and titles, and a large one of prose.

const loading = new Map();
let hasProse = false;

/** Run `load` only once for each key. */
function once(key, load) {
  if (!loading.has(key)) loading.set(key, load());
  return loading.get(key);
}

/** Load a file of data. It is a script, because a page that is opened from a disk may not use `fetch`. */
function loadFile(root, name) {
  const src = new URL(`assets/faultbook/${name}.js`, root).href;
  const load = (resolve, onerror) => {
    const onload = ({ target }) => (target.data ? resolve(target.data) : onerror());
    document.head.append(element("script", { src, onload, onerror }));
  };
  return once(src, () => new Promise(load));
}

const loadNames = () => once("names", async () => prepare([await loadFile(LOCALE_ROOT, "search-names")]));

/** Load every locale, because a static host opens a type URI in the first one, whatever language the reader types. */
async function loadEverything() {
  const roots = new Set([LOCALE_ROOT.href, ...SITE.prefixes.map(([, prefix]) => SITE_ROOT + prefix)]);
  const load = async (root) => Promise.all([loadFile(root, "search-names"), loadFile(root, "search")]);
  const data = prepare((await Promise.all([...roots].map(load))).map(([names, prose]) => ({ ...names, ...prose })));
  hasProse = true;
  return data;
}

/** Call `show(data)` once the data is loaded, and sooner too if `text` names an entry. The element `status` tells of the wait. */
async function withData(status, text, show) {
  status.dataset.loading = WORDS.loading;
  const names = await loadNames().catch(() => undefined);
  const everything = names && once("everything", loadEverything).catch(() => undefined);
  const shown = Promise.resolve(everything).then((data) => {
    delete status.dataset.loading;
    if (data) return show(data);
    loading.clear();
    status.textContent = WORDS.load_failed;
  });
  return names && !hasProse && (names.byName.has(squeeze(text)) || namesIn(names, text).length) ? show(names) : shown;
}

// The build leaves these values out of an entry's data.
const EMPTY_ENTRY = { text: "", statuses: [], tags: [], messages: [], members: [], headers: [], operations: [] };

/**
 * Merge the locales' data into the first one's, and give each entry and each section of a guide the fields that are searched:
 * `name`, `prose` and `labels` are searched for words, in that order of weight. `names` holds an entry's slug and code, and
 * `exact` and `verbatim` hold the texts that a whole query may equal. `messages` holds the texts that a log may quote.
 */
function prepare(locales) {
  const data = { ...locales[0] };
  const translations = locales.map(
    ({ entries, prose }) => new Map(entries.map((row) => [row.key, { ...EMPTY_ENTRY, ...row, ...prose?.[row.key] }])),
  );
  const textOf = (html) => new DOMParser().parseFromString(html, "text/html").body.textContent;
  const labelsOf = (table, describe) =>
    new Map(Object.entries(table).map(([name, value]) => [name, bothForms(`${name}\n${describe(value, name)}`)]));
  const inEveryLocale = (table) => labelsOf(data[table], (_, name) => locales.map((locale) => locale[table][name]).join("\n"));
  const statuses = labelsOf(data.statuses, (row) => `${row.phrase}\n${textOf(row.guidance)}`);
  const policies = labelsOf(data.policies, ([label]) => label);
  const members = labelsOf(data.members, textOf);
  const [groups, tags] = ["groups", "tags"].map(inEveryLocale);
  // The index's title lets a reader add the word "error", as in `429エラー`.
  const index = bothForms(locales.map(({ indexTitle }) => indexTitle).join("\n"));
  const [async, deprecated] = [WORDS.async_error, WORDS.deprecated].map(bothForms);

  data.entries = [...translations[0].values()];
  for (const entry of data.entries) {
    const versions = translations.flatMap((byKey) => byKey.get(entry.key) ?? []);
    const distinct = (field) => unique(versions.flatMap((version) => version[field]));
    const [titles, messages] = [distinct("title"), distinct("messages")];
    entry.id = entry.key.replace(/^async\//, "");
    if (entry.id === entry.key) entry.type ??= data.baseUri + entry.key;
    entry.url = new URL(`./${entry.key}/`, ENTRIES_ROOT).href;
    entry.names = unique([entry.code, entry.id, entry.id.split("/").pop()]);
    entry.summary = entry.text.split("\n")[0] || (entry.messages[0] ?? "");
    entry.text = [...distinct("text"), ...messages].join("\n");
    // A log is read line by line, so a message's first line stands for it too.
    entry.messages = unique([...titles, ...messages].flatMap((message) => [message, message.split("\n")[0]])).map(parseMessage);
    entry.exact = unique([...entry.names, ...titles, ...messages].map(squeeze));
    // A title may be only the start of the entry's message, and the whole of another's.
    entry.verbatim = [...entry.names, ...(messages.length ? messages : titles)].map(asTyped);
    entry.name = bothForms(unique([entry.id, entry.code, ...titles]).join("\n"));
    entry.prose = bothForms(entry.text);
    entry.labels = unique([
      bothForms([entry.type ?? entry.key, ...entry.headers].join("\n")),
      index,
      !entry.type && async,
      entry.deprecated && deprecated,
      groups.get(entry.group),
      policies.get(entry.retry),
      ...entry.tags.map((tag) => tags.get(tag)),
      ...entry.statuses.map((status) => statuses.get(String(status))),
      ...entry.members.map((name) => members.get(name)),
    ]);
  }
  for (const section of data.guides ?? []) {
    section.url = new URL("./" + section.url, LOCALE_ROOT).href;
    section.name = bothForms([section.title, ...section.tags].join("\n"));
    section.names = section.exact = [];
    section.prose = bothForms(section.text);
    section.labels = [bothForms(section.page)];
  }
  data.everything = data.entries.concat(data.guides ?? []);
  data.byName = indexBy(data.entries, (entry) => entry.names.map(squeeze));
  data.byCode = indexBy(data.entries, (entry) => [entry.code]);
  data.byKey = new Map(data.entries.map((entry) => [entry.key.toLowerCase(), entry]));
  data.byType = new Map(data.entries.filter((entry) => entry.type).map((entry) => [entry.type, entry]));
  return data;
}

/** Map each key to the entries for which `keysOf` returns it. */
function indexBy(entries, keysOf) {
  const index = new Map();
  for (const entry of entries) {
    for (const key of unique(keysOf(entry))) (index.get(key) ?? index.set(key, []).get(key)).push(entry);
  }
  return index;
}
