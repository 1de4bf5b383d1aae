/**
 * This row is a message for a field's code. It applies only if all the constraints that it needs are known.
 */
type FieldMessageRow = readonly [code: string, needs: readonly string[], texts: Texts];

/**
 * Returns the messages of a problem's rejected fields in `locale`, under paths such as `lines.0.name`. A
 * parameter or a header is under its name, and an error of the whole body is under "".
 */
export function fieldErrors(
  problem: ProblemFields | null | undefined,
  locale = "",
): { [path: string]: string[] } {
  const messages = new Map<string, Set<string>>();
  for (const field of rejectedFields(problem?.extensions["errors"])) {
    messages.set(
      field.path,
      (messages.get(field.path) ?? new Set<string>()).add(fieldMessage(field, locale)),
    );
  }
  return Object.fromEntries(Array.from(messages, ([path, texts]) => [path, Array.from(texts)]));
}

/** Reads the items of `errors`. A member of the wrong JSON type counts as absent. */
function rejectedFields(errors: unknown) {
  return (Array.isArray(errors) ? errors : []).filter(isObject).map((item) => ({
    path:
      text(item, "header") ?? text(item, "parameter") ?? pointerKeys(text(item, "pointer") ?? "").join("."),
    code: text(item, "code"),
    detail: text(item, "detail"),
    constraints: withoutAbsent(isObject(item["constraints"]) ? item["constraints"] : {}),
  }));
}

/** Returns the registry's message for a field's code, or else ours, or else the field's own `detail`. */
function fieldMessage(
  {
    code,
    detail,
    constraints,
  }: { code: string | null; detail?: string | null | undefined; constraints: JsonObject },
  locale: string,
): string {
  const place = Math.max(0, LOCALES.indexOf(matchLocale(locale, LOCALES) ?? ""));
  const message = fieldTexts(code, constraints)[place];
  if (message) return fill(message, constraints);
  return detail && !ANY_STAND_IN.includes(detail) ? detail : STAND_INS[place]!;
}

/** Returns the first of a code's messages that the constraints can fill. */
function fieldTexts(code: string | null, constraints: JsonObject, rows = FIELD_MESSAGES): Texts {
  const row = rows.find(([name, needs]) => name === code && needs.every((need) => has(constraints, need)));
  return row?.[2] ?? [];
}

/** Returns the keys in a JSON Pointer. A fragment is percent-decoded, unless an escape in it is broken. */
function pointerKeys(pointer: string): string[] {
  let plain = pointer.replace(/^#/, "");
  try {
    if (plain !== pointer) plain = decodeURIComponent(plain);
  } catch {}
  const tokens = plain.startsWith("/") ? plain.split("/").slice(1) : [];
  return tokens.map((token) => token.replace(/~1/g, "/").replace(/~0/g, "~"));
}

function withoutAbsent(values: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== null && value !== undefined),
  );
}
