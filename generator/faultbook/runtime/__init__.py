"""What servers and clients import. Standard library only; each adapter adds its own framework."""

from . import http_errors
from .catalog import Catalog
from .contract import CatalogError
from .entries import AsyncEntry, ProblemEntry
from .errors import ProblemError
from .problems import AsyncFailure, Problem
from .retrying import Budget, Decision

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
