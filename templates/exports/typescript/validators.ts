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

// Each row is one of our codes, and the names that validators have for the type or format that it demands.
const EXACT_CODES: readonly (readonly [code: string, names: RegExp])[] = [
  ["string_type", /^string$/],
  ["int_type", /^(int|integer|safe_integer|bigint)$/],
  ["float_type", /^number$/],
  ["bool_type", /^boolean$/],
  ["list_type", /^(array|tuple)$/],
  ["dict_type", /^((loose_|strict_)?object|record)$/],
  ["email_type", /^(rfc_)?email$/],
  ["url_type", /^ur[il]$/],
  ["uuid_type", /^[gu]uid$/],
  ["date_type", /^(iso_)?date(string)?$/],
  ["time_type", /^(iso_)?time$/],
  ["datetime_type", /^(iso_)?(date[-_]?time|timestamp)$/],
];
// class-validator's own messages are known by their words, which also give the limits. Without a code here,
// the check's name says which type it demands.
const CLASS_VALIDATOR_MESSAGES: readonly (readonly [words: RegExp, code?: string, limit?: string])[] = [
  [/^must be an? (email|string|integer number|boolean value|array|object|URL address|UUID|Date instance)$/],
  [/^must be a (number conforming to the specified constraints|valid ISO 8601 date string)$/],
  [/^should not be (empty|null or undefined)$/, "required"],
  [/^should not exist$/, "extra_forbidden"],
  [/^must be equal to true$/, "must_be_true"],
  [/^must be one of the following values: (.*)$/, "invalid_value", "values"],
  [/^must match (.*) regular expression$/, "invalid_format", "pattern"],
  [/^must not be less than (\S+)$/, "too_small", "ge"],
  [/^must not be greater than (\S+)$/, "too_big", "le"],
  [/^must be longer than or equal to (\d+)( and shorter .*)? characters$/, "too_small", "min_length"],
  [/^must be shorter than or equal to (\d+) characters$/, "too_big", "max_length"],
  [/^must contain at least (\d+) elements$/, "too_small", "min_items"],
  [/^must contain no more than (\d+) elements$/, "too_big", "max_items"],
];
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

function exactCode(typeOrFormat: unknown): string | undefined {
  return EXACT_CODES.find(([, names]) => names.test(String(typeOrFormat)))?.[0];
}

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
  if (message.endsWith("received undefined")) {
    return { code: "required", detail: message, wordedAs: "required" };
  }
  const { expected, values, divisor, pattern, prefix, suffix, includes } = issue;
  const format = issue["format"] === "regex" ? null : issue["format"];
  const demands = { expected, values, divisor, pattern, prefix, suffix, includes, format };
  const bound = (value: unknown) => (origin === "date" && typeof value === "number" ? new Date(value) : value);
  const [lower, upper] = zodBoundNames(issue);
  const exact = issue["exact"] ? { [lower.replace("min", "exact")]: minimum ?? maximum } : {};
  const constraints = { ...demands, ...exact, [lower]: bound(minimum), [upper]: bound(maximum) };
  const detail = message === "Invalid input" ? undefined : message;
  return { code: String(code), detail, constraints, wordedAs: zodExactCode(issue) ?? String(code) };
}

function zodExactCode(issue: JsonObject): string | undefined {
  const { code, origin, expected, format, values, discriminator } = issue;
  if (origin === "date") return code === "too_small" ? "too_early" : "too_late";
  if (Array.isArray(values) && values.length === 1 && values[0] === true) return "must_be_true";
  return discriminator ? "invalid_choice" : exactCode(expected ?? format);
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
  if (!/^Invalid [^:]+: (Expected|Received) /.test(message)) return { code: "custom", detail: message };
  if (type === "literal" && expected === "true") return { code: "must_be_true" };
  if (received === "undefined" || type === "non_empty") return { code: "required" };
  if (/^(picklist|enum|literal|variant)$/.test(String(type))) return { code: "invalid_choice" };
  if (expected === "never") return { code: "extra_forbidden" };
  const wordedAs = exactCode(type);
  if (kind === "schema") return { code: "invalid_type", constraints: { expected }, wordedAs };
  if (wordedAs || String(type).startsWith("iso_")) {
    return { code: "invalid_format", constraints: { format: type }, wordedAs };
  }
  const size = Array.isArray(input) ? "items" : "length";
  const known: { readonly [type: string]: readonly [code: string, constraint: string] } = {
    length: [Number(received) < Number(requirement) ? "too_small" : "too_big", `exact_${size}`],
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
  const constraints = { [constraint]: typeof requirement === "function" ? null : requirement };
  const boundsDate = requirement instanceof Date && code.startsWith("too_");
  return { code, constraints, wordedAs: boundsDate ? zodExactCode({ code, origin: "date" }) : code };
}

/** Lists the failed checks of a property and of those inside it. */
function classValidatorFaults(error: ClassValidatorError, parents: readonly string[]): FieldFault[] {
  const path = error.property === undefined ? parents : [...parents, error.property];
  const own = Object.entries(error.constraints ?? {}).map(([code, detail]) => {
    const fault = { code, detail, path, constraints: error.contexts?.[code] };
    const subjects = ["", "each value in ", "property "].map((start) => `${start}${error.property} `);
    const subject = subjects.find((start) => detail.startsWith(start));
    return subject ? classValidatorWording(fault, detail.slice(subject.length)) : fault;
  });
  return [...own, ...(error.children ?? []).flatMap((child) => classValidatorFaults(child, path))];
}

/** Marks a fault as class-validator's own if the words after the property's name are ones that we know. */
function classValidatorWording(fault: FieldFault, words: string): FieldFault {
  const [form, code, name] = CLASS_VALIDATOR_MESSAGES.find(([known]) => known.test(words)) ?? [];
  if (!form) return fault;
  const limit = form.exec(words)?.[1];
  const limits = name ? { [name]: String(Number(limit)) === limit ? Number(limit) : limit } : {};
  const wordedAs = code ?? exactCode(fault.code.replace(/^is/, "").toLowerCase());
  return { ...fault, wordedAs, constraints: { ...limits, ...fault.constraints } };
}
