/** `fetch`'s headers, or a plain object such as Node's and axios's. */
export type ResponseHeaders = Headers | { readonly [name: string]: unknown };
type JsonObject = { readonly [name: string]: unknown };

/** A Problem, whatever the body holds. A relative `type` is resolved against `url`. */
export function parseProblem(
  status: number,
  headers: ResponseHeaders | null | undefined,
  body: string | Uint8Array | ArrayBuffer | null | undefined,
  url?: string,
): Problem {
  const members = jsonObject(body ?? "");
  const type = resolved(text(members, "type") || "about:blank", url);
  const row = PROBLEMS.get(type);
  const declared = new Map(row && MEMBER_TYPES[row[5]]);
  // RFC 9457, 3.1: a member of the wrong JSON type counts as absent.
  const extensions = others(members, ["type", "title", "status", "detail", "instance"]).filter(
    ([name, value]) => declared.get(name)?.some((kind) => hasType(value, kind)) ?? true,
  );
  const fields: ProblemFields = {
    type,
    slug: row ? row[1] : null,
    status,
    title: text(members, "title") || (row ? row[2] : (STATUS_PHRASES[status] ?? `HTTP ${status}`)),
    detail: text(members, "detail"),
    instance: text(members, "instance"),
    timing: { retryAfter: header(headers, "retry-after"), date: header(headers, "date") },
  };
  const problem: unknown = { ...fields, extensions: Object.fromEntries(extensions) };
  return problem as Problem;
}

/** The problem in a response, or null below 400. The response's own body is left unread. */
export async function readProblem(response: Response): Promise<Problem | null> {
  if (response.status < 400) return null;
  const body = await boundedBody(copyOf(response)).catch(() => null); // the connection may drop mid-body
  return parseProblem(response.status, response.headers, body, response.url || undefined);
}

/** Throws a ProblemError if the status is 400 or above. Otherwise gives the response back. */
export async function throwIfProblem(response: Response): Promise<Response> {
  const problem = await readProblem(response);
  if (problem) throw new ProblemError(problem, idempotencyKeyOf(response));
  return response;
}

/** The nested error of a polled resource, given parsed or as its body. Null if it has none. */
export function parseAsyncFailure(resource: unknown, member = "error"): AsyncFailure | null {
  const isBody = typeof resource === "string" || resource instanceof Uint8Array || resource instanceof ArrayBuffer;
  const members = isBody ? jsonObject(resource) : resource;
  const error = isObject(members) ? members[member] : null;
  if (!isObject(error)) return null;
  const code = text(error, "code");
  const row = ASYNC_ERRORS.get(code ?? "");
  return {
    code,
    known: row !== undefined,
    title: text(error, "title") || (row?.[1] ?? null),
    detail: text(error, "detail") || (row?.[2] ?? null),
    next_action: text(error, "next_action") || (row?.[3] ?? null),
    extensions: Object.fromEntries(others(error, ["code", "title", "detail", "next_action"])),
  };
}

// Node 22 cancels a response's body when its clone is collected, so clones live as long as their original.
const COPIES = new WeakMap<Response, Response[]>();

function copyOf(response: Response): Response {
  const copy = response.clone();
  COPIES.set(response, [...(COPIES.get(response) ?? []), copy]);
  return copy;
}

async function boundedBody(response: Response): Promise<ArrayBuffer | null> {
  const reader = response.body?.getReader();
  if (!reader) return response.arrayBuffer();
  const chunks = [];
  for (let size = 0; size <= MAX_BODY_BYTES; ) {
    const chunk = await reader.read();
    if (chunk.done) return new Blob(chunks).arrayBuffer();
    chunks.push(chunk.value);
    size += chunk.value.byteLength;
  }
  discard(reader);
  return null;
}

/** Not awaited: cancelling one of a cloned response's bodies settles only when the other ends too. */
function discard(body: { cancel(): Promise<void> } | null): void {
  body?.cancel().catch(() => undefined);
}

function jsonObject(body: string | Uint8Array | ArrayBuffer): JsonObject {
  if ((typeof body === "string" ? body.length : body.byteLength) > MAX_BODY_BYTES) return {};
  try {
    const value: unknown = JSON.parse(
      typeof body === "string" ? body.replace(/^\ufeff/, "") : new TextDecoder("utf-8", { fatal: true }).decode(body),
    );
    return isObject(value) && fitsDepth(value, MAX_DEPTH) ? value : {};
  } catch {
    return {};
  }
}

function fitsDepth(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => fitsDepth(child, levels - 1));
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function hasType(value: unknown, kind: string): boolean {
  if (kind === "integer") return Number.isInteger(value);
  return kind === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

function text(members: JsonObject, name: string): string | null {
  const value = members[name];
  return typeof value === "string" ? value : null;
}

function others(members: JsonObject, standard: readonly string[]): [string, unknown][] {
  return Object.entries(members).filter(([name]) => !standard.includes(name));
}

function header(headers: ResponseHeaders | null | undefined, name: string): string {
  const values: unknown[] =
    typeof headers?.get === "function"
      ? [(headers as Headers).get(name)]
      : Object.entries(headers ?? {}).flatMap(([key, value]) => (key.toLowerCase() === name ? value : []));
  // Not `trim`, which takes more than spaces and tabs.
  return values.join(", ").replace(/^[ \t]+|([^ \t])[ \t]+$/g, "$1");
}

function resolved(reference: string, url: string | undefined): string {
  // A type that is registered in relative form stays so: resolved, it would differ from host to host.
  if (url === undefined || PROBLEMS.has(reference) || /^[A-Za-z][A-Za-z0-9+.-]*:/.test(reference)) return reference;
  try {
    // Without the URL's user, password and query, which would travel into logs as part of the type.
    const base = new URL(url);
    base.username = base.password = base.search = "";
    return new URL(reference, base).href;
  } catch {
    return reference;
  }
}
