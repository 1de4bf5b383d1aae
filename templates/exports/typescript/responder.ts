/** These are the options of `toResponse` and of each installer. `Native` is the framework's request. */
export interface ServerOptions<Native = any> {
  /** This maps a status or `"validation"` to the slug that is sent for it. Null means `about:blank`. */
  readonly types?: { readonly [Kind in ErrorKind]?: keyof ProblemValues | null } | undefined;
  /** This group's types are tried for the framework's errors before the ungrouped ones. */
  readonly group?: string | undefined;
  /** This pairs each of the service's own error classes with a slug, or with a function that returns the problem. */
  readonly exceptions?: ReadonlyArray<readonly [ErrorClass, keyof ProblemValues | ErrorConverter]> | undefined;
  /** This function gets each finished body, and returns the one to send. */
  readonly render?: ((body: ProblemBody) => object) | undefined;
  /** If this is true, texts follow the request's `Accept-Language`. Otherwise the first locale is sent. */
  readonly negotiateLanguage?: boolean | undefined;
  /** This is the `WWW-Authenticate` of a 401 that has none. The default is `Bearer`. */
  readonly challenge?: string | undefined;
  /** This function gets the framework's request, and returns its id. */
  readonly requestId?: ((request: Native) => unknown) | undefined;
  /** This header carries the id in both directions. The default is `X-Request-ID`. */
  readonly requestIdHeader?: string | undefined;
  /** This function gets each crash, and each 5xx problem that has a cause. The message holds the request id. */
  readonly log?: ((message: string, error: unknown, request: Native) => void) | undefined;
}

/** This is the request that failed. */
interface FailedExchange {
  readonly request: unknown;
  readonly url: string | undefined;
  readonly headers: ResponseHeaders | undefined;
  /** The application has already set these on the response. */
  readonly responseHeaders?: ResponseHeaders;
}

/** This is one of a framework's own errors, such as an unknown route. */
interface FrameworkRefusal {
  readonly status: number;
  readonly detail?: string | undefined;
  readonly headers?: ResponseHeaders | undefined;
  readonly faults?: readonly FieldFault[] | undefined;
}

interface ErrorReply {
  readonly status: number;
  readonly headers: [name: string, value: string][];
  readonly body: string;
}

const SERVER_OPTIONS = "types, group, exceptions, render, negotiateLanguage, challenge, requestId, requestIdHeader, log";
const SAFE_REQUEST_ID = /^[A-Za-z0-9_.:=+/|-]{1,200}$/;

/** Turns a problem, or Nest's `HttpException`, into a response. Any other error becomes a 500 that tells nothing. */
export function toResponse(error: unknown, request?: Request, options: ServerOptions<Request> = {}): Response {
  const reply = responder(options)(error, nestRefusal(error), { request, url: request?.url, headers: request?.headers });
  return new Response(reply.body, reply);
}

/**
 * Makes the function that turns an error into a reply, for every framework. Its `refusal` is the framework's own
 * reading of the error, if it has one.
 */
function responder(options: ServerOptions) {
  refuseUnknownOptions(options, SERVER_OPTIONS.split(", "));
  const types = frameworkTypes(options);
  const problemIn = problemFinder(options);
  const idHeader = (options.requestIdHeader ?? "x-request-id").toLowerCase();
  const { log = (message: string, error: unknown) => console.error(message, error) } = options;

  return (error: unknown, refusal: FrameworkRefusal | null, exchange: FailedExchange): ErrorReply => {
    const asked = lowerHeaders(exchange.headers);
    const acceptLanguage = (options.negotiateLanguage && asked["accept-language"]) || "";
    const failures: unknown[] = [];

    // The client still needs its answer if one of the application's functions fails.
    function guarded<Result>(run: () => Result): Result | undefined {
      try {
        return run();
      } catch (failure) {
        failures.push(failure);
        return undefined;
      }
    }

    function chooseProblem(): ProblemFields {
      const raised = guarded(() => problemIn(error));
      if (raised) {
        if (raised.httpStatus >= 500 && "cause" in raised) failures.push(raised);
        return raised.problem;
      }
      const faults = faultsIn(error) ?? refusal?.faults;
      if (faults) return validationProblem(types.get("validation"), faults, acceptLanguage);
      const status = refusal?.status ?? 500;
      if (status >= 500) failures.push(error);
      return ownProblem(types.get(status), status, refusal?.detail, {});
    }

    const problem = chooseProblem();
    const entry = TYPES.get(problem.type);
    const headers = mergedHeaders(exchange.responseHeaders, refusal?.headers, problem.headers);
    const present = lowerHeaders(Object.fromEntries(headers));
    const found = guarded(() => exchange.request && options.requestId?.(exchange.request));
    const candidates = [problem.requestId, present[idHeader], found, asked[idHeader]];
    const requestId = candidates.map((id) => String(id ?? "")).find((id) => SAFE_REQUEST_ID.test(id)) ?? newKey();
    const path = exchange.url === undefined ? null : instanceOf(exchange.url);
    const language = entry ? negotiated(acceptLanguage, titles(entry)) : "en";
    const body = JSON.stringify(finishedBody({ ...problem, instance: problem.instance ?? path }, requestId, language));

    const needed = {
      "content-type": "application/problem+json",
      "content-language": language,
      [idHeader]: requestId,
      ...(problem.status === 401 && { "www-authenticate": options.challenge ?? "Bearer" }),
      ...(problem.status === 405 && { allow: "" }), // RFC 9110 requires this header, even if it is empty.
    };
    headers.push(...Object.entries(needed).filter(([name]) => !has(present, name)));
    const varies = headers.some(([name, value]) => name === "vary" && /accept-language/i.test(value));
    if (options.negotiateLanguage && !varies) headers.push(["vary", "Accept-Language"]);

    const rendered = guarded(() => options.render && renderedBody(options.render, body));
    for (const failure of failures) log(`Error at ${path ?? "?"} (request id ${requestId})`, failure, exchange.request);
    return { status: problem.status, headers, body: rendered ?? body };
  };
}

/** Returns the body to send, with the request id if the type allows it, and with texts in the client's language. */
function finishedBody(problem: ProblemFields, requestId: string, language: string): ProblemBody {
  const entry = TYPES.get(problem.type);
  const body = bodyOf(problem);
  const idRow = valueRow(entry?.values ?? COMMON_ROWS, REQUEST_ID_MEMBER);
  if (idRow && admits(idRow, requestId)) body[idRow[0]] ??= requestId;
  if (!entry) return body;
  const isRegistered = problem.detail === filledText(entry, details(entry), "", problem.extensions);
  const detail = isRegistered && filledText(entry, details(entry), language, body);
  return { ...body, title: textIn(titles(entry), language) ?? body.title, ...(detail && { detail }) };
}

function renderedBody(render: (body: ProblemBody) => object, json: string): string {
  const body = render(JSON.parse(json));
  if (!isObject(body) || body instanceof Promise) throw new TypeError("`render` must return the body to send");
  return JSON.stringify(body);
}

/** Merges headers. A later source replaces an earlier one's header, except that `Set-Cookie` and `Vary` add up. */
function mergedHeaders(...sources: (ResponseHeaders | undefined)[]): ErrorReply["headers"] {
  const merged = sources.map(headerPairs).reduce((earlier, later) => {
    const stays = (name: string): boolean => /^(set-cookie|vary)$/.test(name) || !later.some(([other]) => other === name);
    return [...earlier.filter(([name]) => stays(name)), ...later];
  });
  return merged.filter(([name]) => !BODY_HEADERS.includes(name));
}

function pathOf(url: string): string {
  return url.replace(/^[a-z]+:\/\/[^/?#]*|[?#].*/gi, "") || "/";
}

/** Returns a URL's path, with only those characters encoded that a URI cannot hold. */
function instanceOf(url: string): string {
  const reference = pathOf(url).replace(/%([0-9a-f]{2})|[^\w.~/:@!$&'()*+,;=-]/gi, (found, hex?: string) => {
    if (!hex) return percentEncoded(found);
    const character = String.fromCharCode(parseInt(hex, 16));
    return /[\w.~/:@!$&'()*+,;=-]/.test(character) ? character : found.toUpperCase();
  });
  return reference.startsWith("//") ? `/.${reference}` : reference; // `//x` would name the host x.
}

/**
 * Returns the error for a request that no route answered: 405 if the path has routes for other methods, and else 404.
 * `routedMethods` may read a framework's undocumented routing table. If that has changed and it throws, the answer is
 * 404.
 */
function unrouted(method: string, routedMethods: () => readonly string[]): FrameworkRefusal {
  let routed: readonly string[];
  try {
    routed = routedMethods();
  } catch {
    return { status: 404 };
  }
  const allowed = Array.from(new Set(routed.includes("GET") ? [...routed, "HEAD"] : routed)).sort();
  // CORS plugins route OPTIONS on every path.
  if (allowed.includes(method) || allowed.every((other) => other === "OPTIONS")) return { status: 404 };
  return { status: 405, headers: { allow: allowed.join(", ") } };
}

/**
 * Reads an error's status as Express and Fastify do. An error keeps its `status` or `statusCode` and its `headers`, and
 * a plain `Error` takes the status that was set on the response. Its text is sent only if it has `expose: true`, as
 * those of `http-errors` do.
 */
function statusRefusal(error: unknown, responseStatus: number): FrameworkRefusal | null {
  if (!isObject(error) || isFromAnotherServer(error)) return null;
  const { name, expose, headers, message } = error;
  const status = [error["status"], error["statusCode"], name === "Error" && responseStatus].find(isErrorStatus);
  if (!status) return null;
  // The errors of Express's body parsers quote the request. They have a `type` such as `entity.parse.failed`.
  const isParsers = /^(charset|encoding|entity|parameters|querystring|request|stream)\./.test(text(error, "type") ?? "");
  const detail = expose === true && !isParsers ? customDetail(status, message) : undefined;
  return { status, detail, headers: isObject(headers) ? headers : undefined };
}

/**
 * Tells whether an error comes from an HTTP client. Such an error holds the response, as axios's does, or the
 * response's headers, as Stripe's and OpenAI's do.
 */
function isFromAnotherServer(error: JsonObject): boolean {
  // `expose` marks an error of `http-errors`, whose headers are the application's.
  const headers = isObject(error["headers"]) && !("expose" in error) ? lowerHeaders(error["headers"]) : {};
  return "response" in error || "date" in headers || "content-type" in headers;
}

/** Returns the message, or undefined if it only repeats the status's phrase. */
function customDetail(status: number, message: unknown): string | undefined {
  const phrases = ["", STATUS_PHRASES[status], "Payload Too Large", "Unprocessable Entity"];
  return typeof message === "string" && !phrases.includes(message) ? message : undefined;
}

/** Returns one row for each header name, as Node's responses take them. */
function groupedHeaders({ headers }: ErrorReply): [name: string, value: string | string[]][] {
  return Array.from(new Set(headers.map(([name]) => name)), (name) => {
    const values = headers.flatMap(([other, value]) => (other === name ? [value] : []));
    return [name, name === "set-cookie" ? values : values.join(", ")];
  });
}
