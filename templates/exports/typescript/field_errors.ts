/** This describes one field that validation rejected. */
export interface FieldFault {
  readonly code: string;
  /** This is your own message, which only one in the registry's `field_errors` replaces. */
  readonly detail?: string | undefined;
  /** These keys lead to the field in the body. They may also be one text, with dots between them. */
  readonly path?: readonly PropertyKey[] | string | undefined;
  readonly parameter?: string | undefined;
  readonly header?: string | undefined;
  /** These say what the field demands, and fill the message's placeholders. */
  readonly constraints?: JsonObject | undefined;
  /**
   * This marks `detail` as a validator's stock text, which our message for this code replaces. This code is
   * also the one that is sent, unless the registry has a message for `code`.
   */
  readonly wordedAs?: string | undefined;
}

/**
 * This is a list of rejected fields in any form that we read, or a validator's error or result that holds
 * one.
 */
export type RejectedFields =
  | readonly (FieldFault | StandardSchemaIssue | ClassValidatorError)[]
  | { readonly issues: RejectedFields }
  | { readonly error: RejectedFields };

/**
 * Creates the error to throw when validation rejects a request. It is sent as the registry's type for that.
 */
export function invalidFields(rejected: RejectedFields): Error {
  if (!Array.isArray(rejected)) {
    const held =
      isObject(rejected) && ((rejected as JsonObject)["issues"] ?? (rejected as JsonObject)["error"]);
    if (!held)
      throw new TypeError("`invalidFields` takes a list of fields, or a failed result that has `issues`");
    return invalidFields(held as RejectedFields);
  }
  const faults = rejected.slice(0, MAX_FAULTS).flatMap((item) => {
    return "property" in item ? classValidatorFaults(item, []) : "message" in item ? issueFault(item) : item;
  });
  return Object.assign(new Error("The request is not valid"), { [faultsKey()]: faults });
}

function faultsIn(error: unknown): readonly FieldFault[] | undefined {
  return (error as { [key: symbol]: readonly FieldFault[] } | null | undefined)?.[faultsKey()];
}

function faultsKey(): symbol {
  return Symbol.for("faultbook faults");
}

function takesErrors(entry: ProblemEntry): boolean {
  return ERRORS_ADMIT_FAULTS && !!valueRow(entry.values, "errors");
}

/**
 * Returns the problem for rejected fields. They go into `errors`, or into `detail` if the type lacks that
 * member.
 */
function validationProblem(
  entry: ProblemEntry | undefined,
  faults: readonly FieldFault[],
  acceptLanguage: string,
): ProblemFields {
  const status = entry?.statuses[0] ?? 400;
  const locale = preferredLocale(acceptLanguage, LOCALES) ?? "";
  const items = faults.slice(0, MAX_FAULTS).map((fault) => faultItem(fault, locale));
  if (entry && !takesErrors(entry)) {
    const lines = items.map((item) => `${item.header ?? item.parameter ?? item.pointer}: ${item.detail}`);
    return ownProblem(entry, status, Array.from(new Set(lines)).join("; "), {});
  }
  const allowed = items.map((item) =>
    Object.fromEntries(Object.entries(item).filter(([key]) => FAULT_KEYS.includes(key))),
  );
  const errors = Array.from(new Map(allowed.map((item) => [JSON.stringify(item), item] as const)).values());
  return ownProblem(entry, status, undefined, { errors });
}

/** Returns a field's item in `errors`. It has only the constraints that its message needs. */
function faultItem(fault: FieldFault, locale: string) {
  const [code, constraints] = codeAndConstraints(fault);
  const needed = fieldTexts(code, constraints).flatMap((message) => placeholders(message ?? ""));
  return {
    code,
    detail: fieldMessage({ code, detail: fault.detail, constraints }, locale),
    ...placeOf(fault),
    ...(needed.length > 0 && {
      constraints: Object.fromEntries(needed.map((name) => [name, constraints[name]])),
    }),
  };
}

/** Returns what chooses a field's message, both here and on a client. */
function codeAndConstraints({ code, detail, wordedAs, constraints }: FieldFault): [string, JsonObject] {
  const given = Object.entries(withoutAbsent(constraints ?? {}));
  const sent = Object.fromEntries(given.map(([name, value]) => [name, constraintAsJson(value)]));
  const ofRegistry = FIELD_MESSAGES.slice(0, REGISTRY_FIELD_MESSAGES);
  if (fieldTexts(code, sent, ofRegistry).length > 0) return [code, sent];
  if (wordedAs || !detail) return [wordedAs ?? code, sent];
  // The application's own message is sent in such a way that none of ours applies.
  return [fieldTexts(code, {}).some(Boolean) ? "custom" : code, {}];
}

/**
 * Returns a constraint as it is sent. One that JSON has no type for, such as a date or a bigint, becomes
 * text.
 */
function constraintAsJson(constraint: unknown): unknown {
  if (Array.isArray(constraint)) return constraint.map(constraintAsJson);
  if (constraint instanceof Date) return constraint.toJSON()?.replace("T00:00:00.000Z", "");
  const isJson =
    Number.isFinite(constraint) || typeof constraint === "boolean" || typeof constraint === "object";
  return isJson && !(constraint instanceof RegExp) ? constraint : String(constraint);
}

function placeOf({ path = [], parameter, header }: FieldFault): {
  pointer?: string;
  parameter?: string;
  header?: string;
} {
  if (header !== undefined) return { header };
  if (parameter !== undefined) return { parameter };
  const keys = typeof path !== "string" ? path : path ? path.split(".") : [];
  const tokens = keys.map((key) => String(key).replace(/~/g, "~0").replace(/\//g, "~1"));
  return { pointer: `#${tokens.map((token) => `/${token.replace(/[^\w.~-]+/g, percentEncoded)}`).join("")}` };
}

/** Percent-encodes every character. `encodeURIComponent` would throw on half of a surrogate pair. */
function percentEncoded(characters: string): string {
  const bytes = Array.from(new TextEncoder().encode(characters));
  return bytes.map((byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`).join("");
}
