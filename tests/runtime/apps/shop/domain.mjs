// What the Node applications of test_responses.py do, whatever the framework.
import { readFileSync } from "node:fs";
import { transformSync } from "esbuild";

const { code } = transformSync(readFileSync(`${process.env.PROJECT ?? "."}/errors.ts`), { loader: "ts" });
export const errors = await import(`data:text/javascript,${encodeURIComponent(code)}`);
export const address = { host: "127.0.0.1", port: Number(process.argv[2]) };
const { ProblemError, createProblem, invalidFields, parseProblem } = errors;

class TemplateMissing extends Error {
  constructor(template) {
    super("hunter2");
    this.template = template;
  }
}

class CardError extends Error {}

export const options = {
  group: "billing",
  negotiateLanguage: true,
  exceptions: [
    [TemplateMissing, "billing/template-not-found"],
    [CardError, (error) => createProblem("billing/card-declined", { amount: 4800, last4: error.message })],
  ],
  render: (body) => ({ ...body, message: body.detail ?? body.title }),
};

export async function getInvoice(invoice_id) {
  throw createProblem("billing/invoice-not-found", { invoice_id });
}

export async function fail(how) {
  if (how === "limited") throw createProblem("rate-limit-exceeded", { limit: 60 }, { headers: { "Retry-After": 7 } });
  if (how === "written") {
    throw createProblem("billing/invoice-not-found", { invoice_id: "inv_1" }, { detail: "It was deleted." });
  }
  if (how === "mapped") throw new TemplateMissing("monthly");
  if (how === "converted") throw new CardError("0005");
  if (how === "upstream") throw new ProblemError(parseProblem(401, {}, '{"detail": "hunter2"}'));
  throw new Error("the password is hunter2");
}

/** For the frameworks that have no validation of their own. */
export function validate({ customer, lines }) {
  const faults = lines.flatMap(({ name }, index) =>
    name.length > 5 ? { code: "string_too_long", path: ["lines", index, "name"], constraints: { max_length: 5 } } : [],
  );
  if (!customer) faults.unshift({ code: "missing", path: ["customer"] });
  if (faults.length) throw invalidFields(faults);
  return {};
}
