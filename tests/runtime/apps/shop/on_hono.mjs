import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { validator } from "hono/validator";
import { address, errors, fail, getInvoice, options, validate } from "./domain.mjs";

const app = new Hono();
errors.installHono(app, options);
app.get("/invoices/:id", (context) => getInvoice(context.req.param("id")));
app.route("/fail", new Hono().get("/:how", (context) => fail(context.req.param("how"))));
app.get("/own", (context) => context.text("my own words", 400));
app.get("/private", () => {
  throw new HTTPException(401);
});
app.post("/invoices", validator("json", validate), (context) => context.json({}));
serve({ fetch: app.fetch, hostname: address.host, port: address.port });
