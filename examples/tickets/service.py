"""A ticket office that answers with its own enum. Run it with `uvicorn service:app`."""

from errors import TicketError
from fastapi import FastAPI
from fastapi.responses import JSONResponse

app = FastAPI()
is_on_sale = {"hamlet": True, "macbeth": False}
sold_seats = set()


def refusal(error, **values):
    body = {"code": error.name, "detail": error.message.format(**values), **values}
    return JSONResponse(body, error.status)


@app.post("/shows/{show}/seats/{seat}")
async def book(show: str, seat: str):
    if show not in is_on_sale:
        return refusal(TicketError.SHOW_NOT_FOUND, show=show)
    if not is_on_sale[show]:
        return refusal(TicketError.SALES_CLOSED)
    if (show, seat) in sold_seats:
        return refusal(TicketError.SEAT_TAKEN, seat=seat)
    sold_seats.add((show, seat))
    return {"show": show, "seat": seat}
