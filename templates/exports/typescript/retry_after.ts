const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const HTTP_DATES = /* @__PURE__ */ httpDates();

/** Returns the dates of RFC 9110, 5.6.7. `Date.parse` accepts far more, and reads the last form as local time. */
function httpDates() {
  const month = `(?<month>${MONTHS.join("|")})`;
  const weekday = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)";
  const time = "(?<hour>[01][0-9]|2[0-3]):(?<minute>[0-5][0-9]):(?<second>[0-5][0-9]|60)";
  return [
    `${weekday}, (?<day>[0-9]{2}) ${month} (?<year>[0-9]{4}) ${time} GMT`,
    `(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day, (?<day>[0-9]{2})-${month}-(?<year>[0-9]{2}) ${time} GMT`,
    `${weekday} ${month} (?<day>[ 0-9][0-9]) ${time} (?<year>[0-9]{4})`,
  ].map((form) => new RegExp(`^${form}$`));
}

/** Returns the milliseconds that `Retry-After` asks for, or null if the header is absent or malformed. */
export function retryAfterMs(problem: ProblemFields, nowMs = Date.now()): number | null {
  const { "retry-after": asked = "", date = "" } = problem.headers;
  // A header sent twice, as when a proxy adds its own, arrives as a list. The longest wait satisfies all.
  const numbers = asked.split(", ");
  // The grammar has no fractions, but servers send them, and ignoring one would retry too early.
  if (numbers.every((number) => /^[0-9]+(\.[0-9]+)?$/.test(number))) {
    // The exponent keeps 1.1 s at exactly 1100 ms, which multiplying would not.
    return numbers.reduce((longest, seconds) => Math.max(longest, Number(`${seconds}e3`)), 0);
  }
  const moment = timestampMs(asked, nowMs);
  // The wait counts from the response's `Date` if it has one, so a fast clock here cannot shorten it.
  return moment === null ? null : Math.max(0, moment - (timestampMs(date, nowMs) ?? nowMs));
}

/**
 * Returns the milliseconds until the limit with the fewest requests left resets. In a tie, the longest counts. The
 * header is `limit=9, remaining=0, reset=30` up to the seventh draft, and then `"name";r=0;t=30, ...`. A later spelling
 * has `a` for `r` and `w` for `t`.
 */
function rateLimitResetMs(problem: ProblemFields): number | null {
  // The quoted names are removed first, because they may hold commas and semicolons.
  const value = (problem.headers["ratelimit"] ?? "").replace(/"(?:[^"\\]|\\[^\n])*"?/g, "");
  const limits = value.split(",").flatMap((item) => {
    const reset = numberAfter("t", item) ?? numberAfter("w", item);
    return reset === null ? [] : [{ left: numberAfter("r", item) ?? numberAfter("a", item) ?? 0, reset }];
  });
  limits.sort((one, other) => one.left - other.left || other.reset - one.reset);
  const seconds = numberAfter("reset", value) ?? limits[0]?.reset;
  return seconds === undefined ? null : seconds * 1000;
}

function numberAfter(key: string, list: string): number | null {
  const found = new RegExp(`(?:^|[;,])[ \\t]*${key}=([0-9]{1,15})[ \\t]*(?:[;,]|$)`).exec(list);
  return found && Number(found[1]);
}

function timestampMs(date: string, nowMs: number): number | null {
  const parts = HTTP_DATES.map((form) => form.exec(date)?.groups).find(Boolean);
  if (!parts) return null;
  const part = (name: string): number => Number(parts[name]);
  const latest = new Date(nowMs).getUTCFullYear() + 50;
  const year = parts["year"]?.length === 2 ? latest - ((latest - part("year")) % 100) : part("year");
  const midnight = new Date(0);
  midnight.setUTCFullYear(year, MONTHS.indexOf(parts["month"] ?? ""), part("day"));
  if (year === 0 || midnight.getUTCDate() !== part("day")) return null;
  return midnight.getTime() + (part("hour") * 3600 + part("minute") * 60 + part("second")) * 1000;
}
