# `faultbook export openapi --for api/openapi.yaml --out public.yaml` fills in the error responses.
openapi: 3.0.3
info:
  title: Shop APIs
  version: "1.0"
servers:
  - url: https://api.shop.example
security:
  - key: []
x-problem-types: [rate-limit-exceeded]
paths:
  /invoices/{invoice_id}:
    get:
      operationId: getInvoice
      summary: Get an invoice
      x-problem-types: [billing/invoice-not-found]
      parameters:
        - $ref: "#/components/parameters/InvoiceId"
      responses:
        "200":
          description: The invoice.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Invoice"
  /payments:
    post:
      operationId: payInvoice
      summary: Pay an invoice by card
      x-problem-types:
        - billing/card-declined
        - billing/invoice-not-found
        - billing/template-not-found
        - validation-error
      responses:
        "204":
          description: The invoice is paid.
        "402":
          description: Nothing was charged.
  /mails:
    post:
      operationId: sendMail
      summary: Send a mail from a template
      x-problem-types: [mail/template-not-found, mail/variable-missing, validation-error]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Mail"
      responses:
        "202":
          description: The mail is queued.
  /ledger/entries:
    post:
      operationId: postLedgerEntry
      summary: Post an entry to the ledger
      x-internal: true
      x-problem-types: [billing/ledger-locked, billing/invoice-not-found]
      responses:
        "204":
          description: The entry is posted.
components:
  securitySchemes:
    key: {type: http, scheme: bearer}
  parameters:
    InvoiceId: {name: invoice_id, in: path, required: true, schema: {type: string}}
  schemas:
    Invoice:
      type: object
      required: [id, amount]
      properties:
        id: {type: string}
        amount: {type: integer}
    Mail:
      type: object
      required: [template, subject]
      properties:
        template: {type: string}
        subject: {type: string, maxLength: 80}
