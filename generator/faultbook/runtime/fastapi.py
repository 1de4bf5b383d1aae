"""FastAPI: `install(app, catalog)`, and `responses=problems(catalog, slug, ...)` on a route."""

from typing import Any

from .catalog import Catalog
from .core.statuses import phrase
from .server.fastapi_document import PROBLEM_TYPES
from .starlette import install

__all__ = ["install", "problems"]


class _Status(int):
    """Equal only to itself: FastAPI would let a route's 404 replace its router's, and both are sent."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__


def problems(catalog: Catalog, *slugs: str) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route, a router or an application. `install` describes them in its document."""
    return {
        _Status(status): {"description": phrase(status), PROBLEM_TYPES: [slug]}
        for slug in slugs
        for status in catalog.problem_entry(slug).statuses
    }
