interface HonoContext {
  readonly req: { readonly raw: Request; readonly path: string };
  get res(): Response;
  set res(response: Response | undefined);
}

interface HonoApp {
  readonly routes: readonly { readonly method: string }[];
  readonly router: { match(method: string, path: string): readonly [readonly (readonly any[])[], ...unknown[]] };
  use(middleware: (context: any, next: () => Promise<void>) => Promise<void>): unknown;
  onError(handler: (error: Error, context: any) => Response): unknown;
  notFound(handler: (context: any) => Response): unknown;
}

/** Sets the error handler and the not-found handler of `app`. Call it before you add routes. */
export function installHono(app: HonoApp, options: ServerOptions = {}): void {
  const respond = responder(options);

  function send(error: unknown, refusal: FrameworkRefusal | null, context: HonoContext): Response {
    const { url, headers } = context.req.raw;
    const reply = respond(error, refusal, { request: context, url, headers, responseHeaders: context.res.headers });
    context.res = undefined; // Otherwise Hono would copy the earlier headers over ours.
    return (context.res = new Response(reply.body, { status: reply.status, headers: reply.headers }));
  }

  app.onError((error: Error & { res?: Response; getResponse?(): Response }, context) => {
    if (!error.getResponse) return send(thrownValue(error), null, context);
    const response = error.getResponse();
    const { status, headers } = response;
    // Hono's own middleware refuses in plain text. Any other body is the application's.
    const isWritten = error.res && !(headers.get("content-type") ?? "text/plain").startsWith("text/plain");
    if (isWritten || !isErrorStatus(status)) return response;
    // The message for a body that cannot be parsed may quote the request.
    const detail = /^Malformed (JSON|FormData) /.test(error.message) ? undefined : customDetail(status, error.message);
    return send(error, { status, detail, headers }, context);
  });
  app.notFound((context: HonoContext) => {
    const isRouted = (method: string): boolean =>
      app.router.match(method, context.req.path)[0].some(([[, route]]) => route.method === method);
    const methods = () => Array.from(new Set(app.routes.map(({ method }) => method))).filter((method) => method !== "ALL");
    return send(null, unrouted(context.req.raw.method, () => methods().filter(isRouted)), context);
  });
  // In Hono 4, a thrown value that is no `Error` passes `onError` by.
  app.use((context, next) => next().catch((thrown) => void send(thrown, null, context)));
}

/**
 * Returns what the application threw. Hono 5 makes a value that is no `Error` the `cause` of a plain one, whose message
 * is empty unless the value is a string. An error that the application wrote around a cause stays as it is.
 */
function thrownValue(error: Error & { cause?: unknown }): unknown {
  const { cause, message } = error;
  const isWrapper = error.constructor === Error && "cause" in error && !(cause instanceof Error);
  return isWrapper && message === (typeof cause === "string" ? cause : "") ? cause : error;
}
