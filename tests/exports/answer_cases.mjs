// Answers the table of cases on standard input with the generated modules, one for each of its catalogs.
import { text } from "node:stream/consumers";
import * as errors from "./errors.mjs";

const cases = JSON.parse(await text(process.stdin));
const modules = {};
for (const name of Object.keys(cases.catalogs)) modules[name] = await import(`./${name}.mjs`);
process.noDeprecation = true;

const pick = (value, names) => value && Object.fromEntries(names.split(" ").map((name) => [name, value[name]]));

function unlessRefused(build) {
  try {
    return build();
  } catch (error) {
    if (error instanceof TypeError) return null;
    throw error;
  }
}

const jobs = {
  parse({ status, body, body_hex, url }) {
    const bytes = body === undefined ? Buffer.from(body_hex, "hex") : Buffer.from(body);
    const problem = errors.parseProblem(status, {}, bytes, url ?? undefined);
    // Reading brings no text of the registry's, so a title that the body lacks comes from `titleOf`.
    const title = problem.title === errors.phraseOf(status) ? errors.titleOf(problem) : problem.title;
    return { ...pick(problem, "type slug status detail instance extensions"), title };
  },

  parse_async: ({ resource }) =>
    pick(errors.parseAsyncFailure(resource), "code known title detail next_action extensions"),

  retry({ no_response, status, headers, type, options }) {
    // The table's times are in seconds.
    const ms = (seconds) => seconds && seconds * 1000;
    const { now = cases.now, waited, budget: { attempts, total_wait, first_delay, max_delay } = {}, ...rest } = options;
    const budget = { attempts, totalWaitMs: ms(total_wait), firstDelayMs: ms(first_delay), maxDelayMs: ms(max_delay) };
    const outcome = no_response ?? errors.parseProblem(status, headers, JSON.stringify({ type }));
    const question = { random: cases.random, ...rest, nowMs: ms(now), waitedMs: ms(waited), budget };
    const { delayMs, ...decision } = errors.decideRetry(outcome, question);
    return { ...decision, delay: Number(`${delayMs}e-3`) };
  },

  fill: ({ message, values }) => errors.fill(message, values),

  recognise({ catalog, status, headers, body, locale }) {
    const { messageOf, parseProblem } = modules[catalog];
    const problem = parseProblem(status, headers, body);
    const entry = cases.catalogs[catalog].problems.find(({ slug }) => slug === problem.slug);
    const isValue = ([name]) => Object.hasOwn(entry?.params ?? {}, name) || entry?.members?.[name]?.required;
    return {
      ...pick(problem, "type slug code candidates"),
      request_id: problem.requestId,
      values: Object.fromEntries(Object.entries(problem.extensions).filter(isValue)),
      message: messageOf(problem, locale ?? undefined),
    };
  },

  recognise_async({ catalog, resource, locale }) {
    const { adviceOf, messageOf, parseAsyncFailure } = modules[catalog];
    const failure = parseAsyncFailure(resource);
    const [message, advice] = [messageOf, adviceOf].map((say) => say(failure, locale ?? undefined));
    return { ...pick(failure, "name code candidates detail"), message, advice };
  },

  build({ catalog, slug, values, detail }) {
    const { bodyOf, createProblem } = modules[catalog];
    return unlessRefused(() => bodyOf(createProblem(slug, values, { detail }).problem));
  },

  build_async: ({ catalog, error, values, detail, locale }) =>
    unlessRefused(() => modules[catalog].createAsyncError(error, values, { detail, locale: locale ?? undefined })),

  field_pointer: ({ path }) => errors.placeOf({ path }).pointer,

  read_fields({ catalog, status, body }) {
    const { parseProblem, rejectedFields } = modules[catalog];
    return rejectedFields(parseProblem(status, {}, body).extensions.errors);
  },

  field_message({ catalog, item, locale }) {
    const { fieldErrors, parseProblem } = modules[catalog];
    return fieldErrors(parseProblem(422, {}, { errors: [item] }), locale ?? undefined)[""][0];
  },

  async build_fields({ catalog, fields, accept_language }) {
    const { invalidFields, toResponse } = modules[catalog];
    const request = new Request("http://127.0.0.1/", { headers: { "accept-language": accept_language } });
    return (await toResponse(invalidFields(fields), request, { negotiateLanguage: true }).json()).errors;
  },

  quote_key: ({ key }) => errors.quotedKey(key),
};

const lists = Object.entries(cases).filter(([, value]) => Array.isArray(value));
const answers = lists.map(async ([job, list]) => [job, await Promise.all(list.map(jobs[job]))]);
console.log(JSON.stringify(Object.fromEntries(await Promise.all(answers))));
