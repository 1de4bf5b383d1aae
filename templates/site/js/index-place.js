// Making the browser's Back button return to the same rows of the index, scrolled to the same place.
// A search text that may not go into the URL is not stored either. Only the rows that it found are.

const PLACE = "faultbook.place";
let cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
// Material's instant navigation loads no document, so there only these events show that the reader came back.
addEventListener("popstate", () => (cameBack = true));
addEventListener("click", () => (cameBack = false), true);

function rememberPlace(results, row, isInUrl) {
  if (!row) return;
  const rows = [...results.querySelectorAll(".fb-row")];
  const urls = isInUrl ? undefined : rows.map((shown) => shown.querySelector("a").href);
  const place = { page: location.href, rows: rows.length, urls, at: rows.indexOf(row), top: row.getBoundingClientRect().top };
  try {
    sessionStorage.setItem(PLACE, JSON.stringify(place));
  } catch {
    // The reader has turned storage off.
  }
}

function rememberedPlace() {
  try {
    const place = cameBack && JSON.parse(sessionStorage.getItem(PLACE));
    return place?.page === location.href ? place : undefined;
  } catch {
    return undefined;
  }
}

function returnTo({ at, top }, results) {
  const row = results.querySelectorAll(".fb-row")[at];
  if (!row) return;
  row.querySelector("a").focus({ preventScroll: true });
  // For a few frames, the browser and the theme also scroll to where they think the row was.
  const hold = (frames) => {
    scrollBy(0, row.getBoundingClientRect().top - top);
    if (frames) requestAnimationFrame(() => hold(frames - 1));
  };
  hold(10);
}
