// Static hosts have one 404 page for the whole site, so it finds the reader's language itself.

function readersLocale() {
  const path = location.pathname.slice(SITE_ROOT.pathname.length) + "/";
  const byPath = SITE.prefixes.find(([, prefix]) => prefix && path.startsWith(prefix));
  const language = (tag) => tag.toLowerCase().split("-")[0];
  const byBrowser = navigator.languages.map(
    (tag) =>
      SITE.prefixes.find(([locale]) => locale.toLowerCase() === tag.toLowerCase()) ??
      SITE.prefixes.find(([locale]) => language(locale) === language(tag)),
  );
  return byPath ?? byBrowser.find(Boolean) ?? SITE.prefixes[0];
}

async function startNotFound(page) {
  const [locale, prefix] = readersLocale();
  // Only the root's page hands over, so that two pages can never hand over to each other.
  if (prefix && SITE.locale === SITE.prefixes[0][0]) {
    const html = await fetch(new URL(prefix + "404.html", SITE_ROOT)).then((response) => response.text(), String);
    if (html.includes(`<html lang="${locale}"`)) {
      document.open();
      document.write(html);
      document.close();
      return;
    }
  }
  const results = page.querySelector(".fb-results");
  const step = location.pathname.replace(/(\/index\.html|\.html|\.json|\/)+$/, "").split("/").pop();
  const name = new URLSearchParams(`name=${step}`).get("name"); // decodes, and never throws
  withData(results, (data) => {
    const near = [...new Set([...nearestEntries(data, name), ...(name ? rank(data.entries, name) : [])])];
    if (near.length) results.replaceChildren(element("p", {}, WORDS.did_you_mean), resultList(data, near.slice(0, 5)));
  });
}
