import Fastify from "fastify";
import { address, errors, fail, getInvoice, options } from "./domain.mjs";

const line = { type: "object", properties: { name: { type: "string", maxLength: 5 } } };
const body = { type: "object", required: ["customer"], properties: { lines: { type: "array", items: line } } };

const app = Fastify({ ajv: { customOptions: { allErrors: true } } });
errors.installFastify(app, options);
app.get("/invoices/:id", (request) => getInvoice(request.params.id));
app.get("/fail/:how", (request) => fail(request.params.how));
app.get("/own", (_, reply) => reply.code(400).send("my own words"));
app.get("/private", (_, reply) => reply.send(Object.assign(new Error("hunter2"), { statusCode: 401 })));
app.post("/invoices", { schema: { body } }, async () => ({}));
await app.listen(address);
