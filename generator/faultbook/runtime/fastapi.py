"""This adapter makes FastAPI send its errors as problems, and describe them in its OpenAPI document."""

from typing import Any

from .catalog import Catalog
from .core.statuses import phrase
from .server.fastapi_document import PROBLEM_TYPES
from .starlette import install

__all__ = ["install", "problems"]


class _DistinctStatus(int):
    """This status equals only itself, so that FastAPI keeps both a route's 404 and its router's."""

    __eq__ = object.__eq__
    __hash__ = object.__hash__


def problems(catalog: Catalog, *types: str | type[Exception]) -> dict[int | str, dict[str, Any]]:
    """Return the `responses` of a route, a router or an application that sends these problem types.

    Give each type as its slug, or as its class from the exported package.

    >>> app = FastAPI(responses=problems(catalog, "conflict"))
    >>> install(app, catalog)
    >>> app.add_api_route("/runs", lambda: [])
    >>> app.openapi()["paths"]["/runs"]["get"]["x-problem-types"]
    ['conflict']
    """
    return {
        _DistinctStatus(status): {"description": phrase(status), PROBLEM_TYPES: [slug]}
        for slug in map(catalog.slug_of, types)
        for status in catalog.problem_entry(slug).statuses
    }
