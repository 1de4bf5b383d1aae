// Answers the table of cases on standard input with the generated module.
import { text } from "node:stream/consumers";
import { decideRetry, parseAsyncFailure, parseProblem } from "./errors.mjs";

const cases = JSON.parse(await text(process.stdin));

function parse({ status, body, body_hex, url }) {
  const bytes = body === undefined ? Buffer.from(body_hex, "hex") : Buffer.from(body);
  const { timing, ...problem } = parseProblem(status, {}, bytes, url ?? undefined);
  return problem;
}

function retry({ no_response, status, headers, type, options }) {
  const { attempts, total_wait, first_delay, max_delay } = options.budget ?? {};
  const budget = { attempts, totalWait: total_wait, firstDelay: first_delay, maxDelay: max_delay };
  const outcome = no_response ?? parseProblem(status, headers, JSON.stringify({ type }));
  return decideRetry(outcome, { now: cases.now, random: cases.random, ...options, budget });
}

console.log(
  JSON.stringify({
    parse: cases.parse.map(parse),
    parse_async: cases.parse_async.map(({ resource }) => parseAsyncFailure(resource)),
    retry: cases.retry.map(retry),
  }),
);
