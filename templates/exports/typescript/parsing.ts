/** Headers may be those of `fetch`, or a plain object such as Node's and axios's. */
export type ResponseHeaders = Headers | { readonly [name: string]: unknown };
type JsonObject = { readonly [name: string]: unknown };

const BLANK = "about:blank";
const STANDARD_MEMBERS = ["type", "title", "status", "detail", "instance"];

/**
 * Reads an error response as a Problem, whatever its body holds. The body may be text, bytes or parsed JSON. A relative
 * `type` is resolved against `url`.
 */
export function parseProblem(
  status: number,
  headers: ResponseHeaders | null | undefined,
  body: unknown,
  url?: string,
): Problem {
  return asProblem(problemFields(status, headers, body, url));
}

/** Reads the problem in a response, or returns null if the status is below 400. The body stays readable. */
export async function readProblem(response: Response): Promise<Problem | null> {
  if (response.status < 400) return null;
  const body = await boundedBody(copyOf(response)).catch(() => null); // The connection may drop mid-body.
  const fields = problemFields(response.status, response.headers, body, response.url || undefined);
  const { attempts = 1 } = response as { attempts?: number };
  return asProblem({ ...fields, idempotencyKey: idempotencyKeyOf(response), attempts });
}

/** Throws a ProblemError if the status is 400 or above. Otherwise gives the response back. */
export async function throwIfProblem(response: Response): Promise<Response> {
  const problem: ProblemFields | null = await readProblem(response);
  if (problem) throw new ProblemError(problem);
  return response;
}

function problemFields(
  status: number,
  allHeaders: ResponseHeaders | null | undefined,
  body: unknown,
  url: string | undefined,
): ProblemFields {
  const members = jsonObject(body);
  const type = resolved(text(members, "type") || BLANK, url);
  const [code, holder] = findCode(members);
  const { entry = TYPES.get(type), candidates } = recognised(type === BLANK ? PROBLEMS_BY_CODE.get(code) : []);
  const declared = entry?.values ?? [];
  const besideTheCode = type === BLANK ? Object.entries(holder).filter(([name]) => valueRow(declared, name)) : [];
  const extensions = extensionsOf({ ...members, ...Object.fromEntries(besideTheCode) }, STANDARD_MEMBERS, declared);
  const headers = Object.fromEntries(Object.entries(lowerHeaders(allHeaders)).filter(([name]) => SAFE_HEADER.test(name)));
  return {
    type: entry?.type ?? type,
    slug: entry?.name ?? null,
    status,
    title: text(members, "title") || phraseOf(status),
    detail: text(members, "detail"),
    instance: text(members, "instance"),
    code: entry?.code ?? code,
    candidates,
    extensions,
    headers,
    requestId: requestIdIn(members, headers),
    idempotencyKey: null,
    attempts: 1,
    received: true,
  };
}

/** Returns the entry if exactly one has a code. If several have it, returns their names instead. */
function recognised<E extends Entry>(fitting: readonly E[] = []): { entry?: E | undefined; candidates: string[] } {
  return fitting.length > 1 ? { candidates: fitting.map(({ name }) => name) } : { entry: fitting[0], candidates: [] };
}

/** Returns the members that are not standard. One of the wrong JSON type counts as absent (RFC 9457, 3.1). */
function extensionsOf(members: JsonObject, standard: readonly string[], declared: readonly ValueRow[]): JsonObject {
  const extensions = Object.entries(members).filter(([name, value]) => {
    const row = valueRow(declared, name);
    return !standard.includes(name) && (!row || admits(row, value));
  });
  return Object.fromEntries(extensions);
}

/**
 * Returns the code at the top level or inside `error`, and the object that holds it. Where both have a code, the top
 * level's counts unless only the other is registered.
 */
function findCode(body: JsonObject): readonly [code: string | null, holder: JsonObject] {
  const holders = [body, body["error"]].filter(isObject);
  const found = holders.map((holder) => [codeText(holder[CODE_MEMBER]), holder] as const).filter(([code]) => code);
  return found.find(([code]) => PROBLEMS_BY_CODE.has(code)) ?? found[0] ?? [null, body];
}

function codeText(value: unknown): string | null {
  // A whole number of up to 15 digits is read exactly.
  if (typeof value === "number") return Number.isInteger(value) && Math.abs(value) < 1e15 ? String(value) : null;
  return typeof value === "string" ? value : null;
}

function requestIdIn(members: JsonObject, headers: ProblemFields["headers"]): string | null {
  return text(members, REQUEST_ID_MEMBER ?? "request_id") || headers["x-request-id"] || headers["request-id"] || null;
}

function phraseOf(status: number): string {
  return STATUS_PHRASES[status] ?? `HTTP ${status}`;
}

// Node 22 cancels a response's body when its clone is collected, so clones live as long as their original.
const COPIES = /* @__PURE__ */ new WeakMap<Response, Response[]>();

function copyOf(response: Response): Response {
  const copy = response.clone();
  COPIES.set(response, [...(COPIES.get(response) ?? []), copy]);
  return copy;
}

/** Returns the body, or as much as has arrived at `deadline`. Returns null if it is too long to parse. */
async function boundedBody(response: Response, deadline?: Promise<void>): Promise<ArrayBuffer | null> {
  const reader = response.body?.getReader?.();
  if (!reader) return response.arrayBuffer();
  deadline?.then(() => discard(reader));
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

/** Cancels a body without waiting, because cancelling a clone's body settles only when the original's ends too. */
function discard(body: { cancel(): Promise<void> } | null): void {
  body?.cancel().catch(() => undefined);
}

function jsonObject(body: unknown): JsonObject {
  const value = decoded(body);
  return isObject(value) && fitsDepth(value, MAX_DEPTH) ? value : {};
}

/** Parses text or bytes as JSON. Any other body has been parsed already, as by axios. */
function decoded(body: unknown): unknown {
  if (!(typeof body === "string" || body instanceof ArrayBuffer || ArrayBuffer.isView(body))) return body;
  if ((typeof body === "string" ? body.length : body.byteLength) > MAX_BODY_BYTES) return null;
  try {
    if (typeof body === "string") return JSON.parse(body.replace(/^\ufeff/, ""));
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(body as Uint8Array));
  } catch {
    return null;
  }
}

function fitsDepth(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => fitsDepth(child, levels - 1));
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function has(members: JsonObject, name: string): boolean {
  return Object.prototype.hasOwnProperty.call(members, name);
}

function text(members: JsonObject, name: string): string | null {
  const value = members[name];
  return typeof value === "string" ? value : null;
}

/** Returns headers by lower-case name. A repeated header's values are joined with `, `, as in RFC 9110. */
function lowerHeaders(headers: ResponseHeaders | null | undefined): { [name: string]: string } {
  const joined = new Map<string, string>();
  for (const [name, value] of headerPairs(headers)) {
    // `trim` would remove more than spaces and tabs.
    const trimmed = value.replace(/^[ \t]+|([^ \t])[ \t]+$/g, "$1");
    joined.set(name, joined.has(name) ? `${joined.get(name)}, ${trimmed}` : trimmed);
  }
  return Object.fromEntries(joined);
}

function headerPairs(headers: ResponseHeaders | null | undefined): [name: string, value: string][] {
  const given: [string, unknown][] = [];
  if (typeof headers?.forEach === "function") (headers as Headers).forEach((value, name) => given.push([name, value]));
  else given.push(...Object.entries(headers ?? {}));
  return given.flatMap(([name, values]) =>
    [values ?? []].flat().map((value): [string, string] => [name.toLowerCase(), String(value)]),
  );
}

function resolved(reference: string, url: string | undefined): string {
  // A type that is registered in relative form stays relative, or it would differ from host to host.
  if (url === undefined || TYPES.has(reference) || /^[A-Za-z][A-Za-z0-9+.-]*:/.test(reference)) return reference;
  try {
    // The URL's user, password and query are removed, or they would reach logs as part of the type.
    const base = new URL(url);
    base.username = base.password = base.search = "";
    return new URL(reference, base).href;
  } catch {
    return reference;
  }
}
