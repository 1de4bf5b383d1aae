import sys

import uvicorn
from domain import OPTIONS, catalog, fail, get_invoice
from fastapi import FastAPI, HTTPException
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from faultbook.runtime.fastapi import install


class Line(BaseModel):
    name: str = Field(max_length=5)


class Invoice(BaseModel):
    customer: str
    lines: list[Line]


app = FastAPI()
install(app, catalog, **OPTIONS)
app.get("/invoices/{invoice_id}")(get_invoice)
app.get("/fail/{how}")(fail)
app.get("/own")(lambda: PlainTextResponse("my own words", 400))


@app.get("/private")
def private():
    raise HTTPException(401)


@app.post("/invoices")
def create(invoice: Invoice):
    return {}


uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]))
