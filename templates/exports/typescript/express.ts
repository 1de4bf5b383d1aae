interface ExpressRequest {
  readonly method: string;
  readonly url: string;
  readonly originalUrl?: string;
  readonly headers: JsonObject;
}

interface ExpressResponse {
  statusCode: number;
  readonly headersSent: boolean;
  getHeaders(): JsonObject;
  setHeader(name: string, value: string | string[] | number): unknown;
  removeHeader(name: string): unknown;
  end(body: Uint8Array): unknown;
  destroy(): unknown;
}

// Express documents neither of the next two interfaces, so every use of them is guarded.
interface ExpressRouter {
  readonly stack?: readonly {
    readonly route?: { readonly methods: JsonObject };
    readonly handle: ExpressRouter;
    readonly path?: string;
    match(path: string): boolean | { path: string };
  }[];
}

interface ExpressInternals {
  handle?(request: ExpressRequest, response: ExpressResponse, parent?: (error?: unknown) => void): void;
  readonly router: ExpressRouter;
  readonly _router?: ExpressRouter; // Express 4 has this instead of `router`.
}

/** Sends every error that `app` has no handler for as a problem. */
export function installExpress(app: { use: unknown; settings: unknown }, options: ServerOptions = {}): void {
  if ("useGlobalFilters" in (app as object)) throw new TypeError("under NestJS, use `app.useGlobalFilters(nestFilter())`");
  const respond = responder(options);
  const internals = app as unknown as ExpressInternals;
  // Express has no public way to replace its final handler, and a last middleware would hide later routes and the
  // automatic OPTIONS. So its `handle` is wrapped. If that goes away, the application is left as it is.
  if (typeof internals.handle !== "function") {
    console.warn("Express's `handle` was not found, so errors are not sent as problems: upgrade Faultbook");
    return;
  }
  const handle = internals.handle.bind(app);
  internals.handle = (request, response, parent) =>
    handle(request, response, (error) => {
      if (!error && parent) return parent();
      if (!error && response.headersSent) return;
      const { method, url, originalUrl = url, headers } = request;
      const refusal = error
        ? statusRefusal(error, response.statusCode)
        : unrouted(method, () => expressMethods(internals._router ?? internals.router, pathOf(url)));
      const reply = respond(error, refusal, { request, url: originalUrl, headers, responseHeaders: response.getHeaders() });
      writeReply(reply, response);
    });
}

/** Writes a reply to Node's response, which Express's extends. */
function writeReply(reply: ErrorReply, response: ExpressResponse): void {
  if (response.headersSent) return void response.destroy(); // The client must see that the body is not whole.
  const body = new TextEncoder().encode(reply.body);
  for (const name of BODY_HEADERS) response.removeHeader(name);
  for (const [name, value] of groupedHeaders(reply)) response.setHeader(name, value);
  response.setHeader("content-length", body.length);
  response.statusCode = reply.status;
  response.end(body);
}

/** Returns the methods that a router and the routers inside it have routes for at a path. */
function expressMethods({ stack = [] }: ExpressRouter, path: string): string[] {
  return stack.flatMap((layer) => {
    try {
      const found = layer.match(path);
      if (!found) return [];
      // `route.all` says nothing of what the path allows.
      if (layer.route) return Object.keys(layer.route.methods).flatMap((name) => (name === "_all" ? [] : name.toUpperCase()));
      const prefix = found === true ? layer.path : found.path;
      return expressMethods(layer.handle, path.slice(prefix?.length) || "/");
    } catch {
      return []; // A parameter of the path cannot be decoded.
    }
  });
}
