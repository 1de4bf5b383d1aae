"""What the Python applications of test_responses.py do, whatever the framework."""

import asyncio
import os

from faultbook.runtime import Catalog

catalog = Catalog.load(os.environ["CATALOG"])


class TemplateMissing(Exception):
    def __init__(self, template):
        super().__init__("hunter2")
        self.template = template


class CardError(Exception):
    pass


OPTIONS = {
    "group": "billing",
    "negotiate_language": True,
    "exceptions": {
        TemplateMissing: "billing/template-not-found",
        CardError: lambda error: catalog.error("billing/card-declined", amount=4800, last4=error.args[0]),
    },
    "render": lambda body: body | {"message": body.get("detail", body["title"])},
}


def get_invoice(invoice_id):
    raise catalog.error("billing/invoice-not-found", invoice_id=invoice_id)


def fail(how):
    if how == "limited":
        raise catalog.error("rate-limit-exceeded", limit=60, headers={"Retry-After": 7})
    if how == "written":
        raise catalog.error("billing/invoice-not-found", "It was deleted.", invoice_id="inv_1")
    if how == "mapped":
        raise TemplateMissing("monthly")
    if how == "converted":
        raise CardError("0005")
    if how == "upstream":
        raise catalog.exception(catalog.parse(401, {}, '{"detail": "hunter2"}'))
    if how == "in-tasks":
        asyncio.run(together("limited", "mapped"))
    if how == "beside-a-crash":
        asyncio.run(together("limited", "crash"))
    raise RuntimeError("the password is hunter2")


async def together(*ways):
    async def task(how):
        fail(how)

    async with asyncio.TaskGroup() as tasks:
        for how in ways:
            tasks.create_task(task(how))
