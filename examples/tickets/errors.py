"""The service's own errors. Nothing here knows of Faultbook."""

from enum import Enum
from http import HTTPStatus


class TicketError(Enum):
    SHOW_NOT_FOUND = (HTTPStatus.NOT_FOUND, "The show {show} was not found")
    SEAT_TAKEN = (HTTPStatus.CONFLICT, "The seat {seat} is taken")
    SALES_CLOSED = (HTTPStatus.FORBIDDEN, "Sales have closed")

    def __init__(self, status, message):
        self.status = status
        self.message = message
