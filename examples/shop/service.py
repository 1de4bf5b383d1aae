"""The shop's Billing API: a FastAPI service that answers in English or Japanese.

    faultbook export catalog --out catalog.json
    uvicorn service:app

Its routes and data are made up for the example. /docs shows each route's errors.
"""

from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Header
from pydantic import BaseModel, Field

from faultbook.runtime import Catalog
from faultbook.runtime.fastapi import install, problems
from faultbook.runtime.languages import preferred_locale

INVOICES = {"inv_1": {"id": "inv_1", "amount": 4800}}
DECLINED_CARD = "0005"


class InvoiceMissing(Exception):
    """The shop's own code raises this, and knows nothing of Faultbook."""

    def __init__(self, invoice_id: str) -> None:
        self.invoice_id = invoice_id


class Payment(BaseModel):
    amount: int = Field(gt=0)
    last4: str = Field(max_length=4)


catalog = Catalog.load(Path(__file__).with_name("catalog.json"))
app = FastAPI(title="Billing API")
install(
    app,
    catalog,
    group="billing",
    negotiate_language=True,
    exceptions={InvoiceMissing: "billing/invoice-not-found"},
)


@app.get("/invoices/{invoice_id}", responses=problems(catalog, "billing/invoice-not-found"))
def get_invoice(invoice_id: str) -> dict[str, Any]:
    if invoice_id not in INVOICES:
        raise InvoiceMissing(invoice_id)
    return INVOICES[invoice_id]


@app.post("/payments", responses=problems(catalog, "billing/card-declined"))
def pay(payment: Payment) -> dict[str, str]:
    if payment.last4 == DECLINED_CARD:
        raise catalog.error("billing/card-declined", amount=payment.amount, last4=payment.last4)
    return {"status": "succeeded"}


@app.get("/exports/{month}")
def get_export(month: str, accept_language: Annotated[str, Header()] = "") -> dict[str, Any]:
    """Every export fails. Its error is part of a 200 response, so the route chooses the language."""
    locale = preferred_locale(accept_language, catalog.locales)
    error = catalog.async_error("billing/export_failed", month=month, locale=locale)
    return {"status": "failed", "error": error}
