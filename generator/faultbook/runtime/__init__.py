"""What servers and clients import. Standard library only; each adapter adds its own framework."""

from . import http_errors
from .catalog import Catalog
from .client.retry_decision import Budget, Decision
from .core.contract import CatalogError
from .core.entries import AsyncEntry, ProblemEntry
from .core.errors import ProblemError
from .core.problems import AsyncFailure, Problem

__all__ = [
    "AsyncEntry",
    "AsyncFailure",
    "Budget",
    "Catalog",
    "CatalogError",
    "Decision",
    "Problem",
    "ProblemEntry",
    "ProblemError",
    "http_errors",
]
