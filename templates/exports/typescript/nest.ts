interface NestHost {
  getType(): string;
  switchToHttp(): { getRequest(): any; getResponse(): any };
}

// These are Nest's messages for an unknown route and for a body that is not JSON. Both quote the request.
const NEST_QUOTES_REQUEST = /^Cannot [A-Z-]+ \/|^Unexpected token '/;

/** Makes an exception filter for NestJS, on Express or Fastify: `app.useGlobalFilters(nestFilter())`. */
export function nestFilter(options: ServerOptions = {}): { catch(error: unknown, host: NestHost): void } {
  const respond = responder(options);
  return {
    catch(error, host) {
      if (host.getType() !== "http") throw error; // GraphQL and microservices have their own forms of error.
      const request: ExpressRequest = host.switchToHttp().getRequest();
      const response: ExpressResponse | FastifyReply = host.switchToHttp().getResponse();
      const { url, originalUrl = url, headers } = request;
      const refusal = nestRefusal(error) ?? statusRefusal(error, response.statusCode);
      const reply = respond(error, refusal, {
        request,
        url: originalUrl,
        headers,
        responseHeaders: response.getHeaders(),
      });
      // On Fastify, an error in a middleware comes with Node's own response.
      if ("setHeader" in response) writeReply(reply, response);
      else sendByFastify(reply, response);
    },
  };
}

/** Returns the status and the message of Nest's `HttpException`, or null for any other error. */
function nestRefusal(error: unknown): FrameworkRefusal | null {
  const exception = error as { getStatus?(): unknown; getResponse?(): unknown } | null | undefined;
  if (typeof exception?.getStatus !== "function" || typeof exception.getResponse !== "function") return null;
  const [status, body] = [exception.getStatus(), exception.getResponse()];
  if (!isErrorStatus(status)) return null;
  const messages = [isObject(body) ? body["message"] : body].flat();
  const sendable = messages.filter(
    (message) => typeof message === "string" && !NEST_QUOTES_REQUEST.test(message),
  );
  return { status, detail: customDetail(status, sendable.join("; ")) };
}
