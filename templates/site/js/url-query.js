/**
 * Return the search text if it may go into a URL, or else "". Only the site's own words may, because people paste tokens,
 * and URLs reach logs, the history and `Referer`. A URI that names an entry may hold a token too, so the entry's own is used.
 */
function queryForUrl(data, text, among = data.entries) {
  if (text.length > MOST_COMPARED) return "";
  const query = parseQuery(text);
  const [named] = entriesByUri(data, query.text);
  if (named) return named.type ?? named.url;
  if (data.byName.has(query.squeezed)) return text;
  // Words are split only at spaces here, because the numbers of `10.0.0.1` are all found in `E10001`.
  const words = asTyped(text).split(/\s+/).filter(Boolean).map(wordForms);
  const holders = words.length ? among.filter((item) => words.every((word) => wordPoints(item, word))) : [];
  if (holders.some(({ name, prose }) => name.typed.includes(query.typed) || prose.typed.includes(query.typed))) return text;
  // A short value, such as `1`, may be among an entry's words by chance.
  const isFilledIn = (message) => message.typed.length > 1 && message.letters < query.squeezed.length && quotedLetters(query, message);
  return holders.length && !data.entries.some((entry) => entry.messages.some(isFilledIn)) ? text : "";
}
