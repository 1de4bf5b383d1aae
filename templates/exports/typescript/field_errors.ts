/** This describes one field that validation rejected. */
export interface FieldFault {
  readonly code: string;
  /** This is sent unless the registry's `field_errors` has a message for the code. */
  readonly detail?: string | undefined;
  /** These keys lead to the field in the body. */
  readonly path?: readonly PropertyKey[] | undefined;
  readonly parameter?: string | undefined;
  readonly header?: string | undefined;
  /** These say what the field demands, and fill the message's placeholders. */
  readonly constraints?: JsonObject | undefined;
}

/** Creates the error to throw when validation rejects a request. It is sent as the registry's type for that. */
export function invalidFields(faults: readonly FieldFault[]): Error {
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

/** Returns the problem for rejected fields. They go into `errors`, or into `detail` if the type lacks that member. */
function validationProblem(
  entry: ProblemEntry | undefined,
  faults: readonly FieldFault[],
  acceptLanguage: string,
): ProblemFields {
  const status = entry?.statuses[0] ?? 400;
  const items = faults.slice(0, MAX_FAULTS).map((fault) => ({
    ...(FAULTS_HAVE_CODES && { code: fault.code }),
    detail: faultMessage(fault, acceptLanguage),
    ...placeOf(fault),
  }));
  const errors = Array.from(new Map(items.map((item) => [JSON.stringify(item), item] as const)).values());
  if (!entry || takesErrors(entry)) return ownProblem(entry, status, undefined, { errors });
  const lines = errors.map((item) => `${item.header ?? item.parameter ?? item.pointer}: ${item.detail}`);
  return ownProblem(entry, status, Array.from(new Set(lines)).join("; "), {});
}

function faultMessage({ code, detail, constraints = {} }: FieldFault, acceptLanguage: string): string {
  const texts = FIELD_ERRORS.find(([name]) => name === code)?.[1] ?? [];
  const message = textIn(texts, negotiated(acceptLanguage, texts));
  if (message && placeholders(message).every((name) => has(constraints, name))) return fill(message, constraints);
  return detail || INVALID_VALUE;
}

function placeOf({ path = [], parameter, header }: FieldFault): { pointer?: string; parameter?: string; header?: string } {
  if (header !== undefined) return { header };
  if (parameter !== undefined) return { parameter };
  const tokens = path.map((key) => String(key).replace(/~/g, "~0").replace(/\//g, "~1"));
  return { pointer: `#${tokens.map((token) => `/${token.replace(/[^\w.~-]+/g, percentEncoded)}`).join("")}` };
}

/** Percent-encodes every character. `encodeURIComponent` would throw on half of a surrogate pair. */
function percentEncoded(characters: string): string {
  const bytes = Array.from(new TextEncoder().encode(characters));
  return bytes.map((byte) => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`).join("");
}
