interface FastifyRequest {
  readonly method: string;
  readonly url: string;
  readonly originalUrl: string;
  readonly is404: boolean;
  readonly headers: JsonObject;
  readonly log: { error(fields: object, message: string): void };
}

interface FastifyReply {
  readonly statusCode: number;
  getHeaders(): JsonObject;
  removeHeader(name: string): unknown;
  header(name: string, value: string | string[]): unknown;
  code(status: number): { send(body: Uint8Array): unknown };
}

interface FastifyApp {
  findRoute(route: { method: any; url: string }): unknown;
  setErrorHandler(handler: (error: unknown, request: any, reply: any) => void): unknown;
  setNotFoundHandler(handler: (request: any, reply: any) => void): unknown;
}

interface AjvFault {
  readonly keyword?: string;
  readonly instancePath?: string;
  readonly message?: string;
  readonly params?: JsonObject;
}

const FASTIFY_METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "QUERY"];
// These keys of a fault's `params` come from the schema. The others may come from the input.
const AJV_CONSTRAINTS = ["limit", "comparison", "multipleOf", "pattern", "format", "type", "allowedValue", "allowedValues"];

/** Sets the error handler and the not-found handler of `app`. Call it before you add routes. */
export function installFastify(app: FastifyApp, options: ServerOptions = {}): void {
  const log = (message: string, err: unknown, request: FastifyRequest): void => request.log.error({ err }, message);
  const respond = responder({ ...options, log: options.log ?? log });

  function send(error: unknown, refusal: FrameworkRefusal | null, request: FastifyRequest, reply: FastifyReply): void {
    const responseHeaders = reply.getHeaders();
    const exchange = { request, url: request.originalUrl, headers: request.headers, responseHeaders };
    sendByFastify(respond(error, refusal, exchange), reply);
  }

  function notFound(request: FastifyRequest, reply: FastifyReply): void {
    const routed = () => FASTIFY_METHODS.filter((method) => app.findRoute({ method, url: request.url }));
    send(null, unrouted(request.method, routed), request, reply);
  }

  app.setNotFoundHandler(notFound);
  app.setErrorHandler((error, request: FastifyRequest, reply: FastifyReply) => {
    // Fastify parses the body of a request that has no route too.
    const isParsers = isObject(error) && text(error, "code")?.startsWith("FST_ERR_CTP_");
    if (isParsers && request.is404) notFound(request, reply);
    else send(error, schemaRefusal(error) ?? statusRefusal(error, reply.statusCode), request, reply);
  });
}

function sendByFastify(answer: ErrorReply, reply: FastifyReply): void {
  for (const name of Object.keys(reply.getHeaders())) reply.removeHeader(name);
  for (const [name, value] of groupedHeaders(answer)) reply.header(name, value);
  // The body goes as bytes, so that no response schema filters it and Fastify adds no charset to its media type.
  reply.code(answer.status).send(new TextEncoder().encode(answer.body));
}

/** Returns the rejected fields if an error comes from Fastify's schema validation, and else null. */
function schemaRefusal(error: unknown): FrameworkRefusal | null {
  if (!isObject(error) || !error["validationContext"] || !Array.isArray(error["validation"])) return null;
  const source = error["validationContext"];
  const faults = error["validation"].map(({ keyword = "invalid", instancePath = "", message, params = {} }: AjvFault) => {
    const key = text(params, "missingProperty") ?? text(params, "additionalProperty");
    const path = [...pointerKeys(instancePath), ...(key === null ? [] : [key])];
    const place = source === "body" ? { path } : source === "headers" ? { header: path[0] } : { parameter: path[0] };
    const constraints = Object.fromEntries(Object.entries(params).filter(([name]) => AJV_CONSTRAINTS.includes(name)));
    const expected = params["type"] ?? params["format"];
    const onlyTrue = JSON.stringify(params["allowedValues"] ?? [params["allowedValue"]]) === "[true]";
    const wordedAs = onlyTrue ? "must_be_true" : (exactCode(String(expected).split(",")[0]) ?? keyword);
    return { code: keyword, detail: message, wordedAs, constraints, ...place };
  });
  return { status: 400, faults };
}
