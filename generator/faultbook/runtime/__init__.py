"""This package is what servers and clients import. Start with `Catalog`.

It imports only the standard library, and each adapter (`flask.py`, `httpx.py` and so on) also its own
framework. `client/` and `server/` hold the two halves, and `core/` holds what they share.
"""

from . import http_errors
from .catalog import Catalog
from .client.retry_decision import Budget, Decision
from .core.contract import CatalogError
from .core.entries import AsyncEntry, ProblemEntry
from .core.errors import ProblemError
from .core.field_errors import FieldError
from .core.problems import AsyncFailure, Problem

__all__ = [
    "AsyncEntry",
    "AsyncFailure",
    "Budget",
    "Catalog",
    "CatalogError",
    "Decision",
    "FieldError",
    "Problem",
    "ProblemEntry",
    "ProblemError",
    "http_errors",
]
