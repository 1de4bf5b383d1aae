/** Zod, Valibot and the other libraries that follow Standard Schema describe a rejected field like this. */
export interface StandardSchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: unknown })[] | undefined;
}

/** NestJS's `ValidationPipe` gives these errors of class-validator to its `exceptionFactory`. */
export interface ClassValidatorError {
  readonly property: string;
  /** These are the messages, by the name of each failed check. */
  readonly constraints?: { readonly [check: string]: string } | undefined;
  readonly contexts?: { readonly [check: string]: JsonObject } | undefined;
  readonly children?: readonly ClassValidatorError[] | undefined;
}

const ZOD_CODE =
  /^(too_(big|small)|invalid_(type|format|value|union|key|element)|not_multiple_of|unrecognized_keys|custom)$/;
// An issue does not say who wrote its message, so Zod's own are known by their words.
const ZOD_MESSAGES = [
  /^(Too (big|small): |Unrecognized keys?: )/,
  /^Invalid ((input|option|string|number)(: |$)|key in |value in |discriminator )/,
  /^Invalid (URL|emoji|JWT|IBAN|UUID(v\d)?|GUID|ULID|XID|KSUID|nanoid|cuid2?|hostname|hex|currency code)$/,
  /^Invalid ((email|IPv\d|MAC) address|IPv\d range|ISO (date|time|datetime|duration))$/,
  /^Invalid ((base64(url)?-encoded|JSON) string|(E\.164|credit card) number)$/,
];

/** Reads an issue. The application's own message goes under `custom`, so that ours never replaces it. */
function issueFault(issue: StandardSchemaIssue & JsonObject): FieldFault {
  const path = issue.path?.map((step) => String(isObject(step) ? step["key"] : step));
  if ("kind" in issue && "received" in issue) return { path, ...valibotFault(issue) };
  if (ZOD_CODE.test(text(issue, "code") ?? "")) return { path, ...zodFault(issue) };
  return { path, code: "invalid" }; // Another library's message may quote the input.
}

function zodFault(issue: StandardSchemaIssue & JsonObject): FieldFault {
  const { code, message, origin, minimum, maximum } = issue;
  if (!ZOD_MESSAGES.some((form) => form.test(message))) return { code: "custom", detail: message };
  if (message.endsWith("received undefined")) return { code: "required", detail: message };
  const { expected, values, divisor, pattern, prefix, suffix, includes } = issue;
  const format = issue["format"] === "regex" ? null : issue["format"];
  const demands = { expected, values, divisor, pattern, prefix, suffix, includes, format };
  const bound = (value: unknown) => (origin === "date" && typeof value === "number" ? new Date(value) : value);
  const [lower, upper] = zodBoundNames(issue);
  const constraints = { ...demands, [lower]: bound(minimum), [upper]: bound(maximum) };
  return { code: String(code), detail: message === "Invalid input" ? undefined : message, constraints };
}

function zodBoundNames({ origin, inclusive }: JsonObject): [lower: string, upper: string] {
  if (origin === "string") return ["min_length", "max_length"];
  if (origin === "array" || origin === "set" || origin === "map") return ["min_items", "max_items"];
  if (origin === "file") return ["min_size", "max_size"];
  return inclusive === false ? ["gt", "lt"] : ["ge", "le"];
}

/** Reads Valibot's issue under Zod's codes. Its own messages all quote the input, so none is sent. */
function valibotFault(issue: StandardSchemaIssue & JsonObject): FieldFault {
  const { kind, type, message, input, expected, received, requirement } = issue;
  const quoted = String(received);
  const quotesInput = /^[0-9]+$/.test(quoted)
    ? message.split(/[^0-9]+/).includes(quoted)
    : message.includes(quoted);
  if (!quotesInput) return { code: "custom", detail: message };
  if (received === "undefined" || type === "non_empty") return { code: "required" };
  if (type === "picklist" || type === "enum") return { code: "invalid_choice" };
  if (expected === "never") return { code: "extra_forbidden" };
  if (kind === "schema") return { code: "invalid_type", constraints: { expected } };
  if (/^(email|url|uuid|integer|iso_.+)$/.test(String(type))) {
    return { code: "invalid_format", constraints: { format: type } };
  }
  const size = Array.isArray(input) ? "items" : "length";
  const known: { readonly [type: string]: readonly [code: string, constraint: string] } = {
    min_length: ["too_small", `min_${size}`],
    max_length: ["too_big", `max_${size}`],
    min_value: ["too_small", "ge"],
    max_value: ["too_big", "le"],
    gt_value: ["too_small", "gt"],
    lt_value: ["too_big", "lt"],
    multiple_of: ["not_multiple_of", "divisor"],
    regex: ["invalid_format", "pattern"],
  };
  const [code, constraint] = known[String(type)] ?? [String(type), "requirement"];
  return { code, constraints: { [constraint]: typeof requirement === "function" ? null : requirement } };
}

/**
 * Lists the failed checks of a property and of those inside it. A check's `context` gives its constraints.
 */
function classValidatorFaults(error: ClassValidatorError, parents: readonly string[]): FieldFault[] {
  const path = error.property === undefined ? parents : [...parents, error.property];
  const own = Object.entries(error.constraints ?? {}).map(([code, detail]) => {
    return { code, detail, path, constraints: error.contexts?.[code] };
  });
  return [...own, ...(error.children ?? []).flatMap((child) => classValidatorFaults(child, path))];
}
