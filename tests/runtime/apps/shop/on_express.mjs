import express from "express";
import createError from "http-errors";
import { address, errors, fail, getInvoice, options, validate } from "./domain.mjs";

const app = express();
errors.installExpress(app, options);
app.get("/invoices/:id", (request) => getInvoice(request.params.id));
app.use("/fail", express.Router().get("/:how", (request) => fail(request.params.how)));
app.get("/own", (_, response) => response.status(400).send("my own words"));
app.get("/private", (_, __, next) => next(createError(401)));
app.post("/invoices", express.json(), (request, response) => response.json(validate(request.body)));
app.listen(address);
