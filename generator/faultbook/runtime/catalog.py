"""`catalog.json`, loaded: the one object that servers and clients use."""

import json
import os
from collections.abc import Mapping
from typing import Any, Self

from .client.parsing import json_object, parse_failure, parse_problem
from .client.responses import attempts_of, is_too_long, read_response, request_header
from .client.retry_decision import decide
from .core.building import build_failure, build_problem
from .core.contract import Contract, not_a_catalog
from .core.errors import ProblemError, status_class
from .core.headers import Headers, lower_headers
from .core.problems import AsyncFailure, Problem


class Catalog(Contract):
    """An API's errors, for its servers to raise and its clients to read.

    catalog = Catalog.load("catalog.json")

    raise catalog.error("conflict", detail="The run has already started.")  # in a server

    try:
        catalog.raise_for(httpx.get(url))  # in a client
    except ProblemError as error:
        print(error.problem.slug, error.problem.page("ja"))
    """

    # Adapters take it from here: the catalog may belong to an exported copy of this runtime.
    error_class = ProblemError

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a `catalog.json`. Raises CatalogError if the file is none, or has a newer format."""
        with open(path, "rb") as file:
            try:
                record = json.load(file)
            except (ValueError, RecursionError) as error:
                raise not_a_catalog(os.fspath(path), f"it is not JSON ({error})") from None
        return cls(record, source=os.fspath(path))

    def __repr__(self) -> str:
        return f"<Catalog {self.name}>"

    # Clients

    def parse(
        self, status: int, headers: Headers | None, body: bytes | str | None, *, url: str | None = None
    ) -> Problem:
        """A Problem, whatever the body holds. A relative `type` is resolved against `url`."""
        return parse_problem(self, status, lower_headers(headers), body or b"", url)

    def parse_response(self, response: object) -> Problem | None:
        """The problem in a response of httpx, requests, Starlette, Flask or Django. None below 400."""
        if getattr(response, "status_code", 400) < 400:  # the body of a success is left unread
            return None
        problem = parse_problem(self, *read_response(response))
        key = request_header(response, self.idempotency_header) if self.idempotency_header else None
        return problem._replace(idempotency_key=key, attempts=attempts_of(response))

    def raise_for(self, response: object) -> None:
        """Raise the ProblemError, or its subclass for the type, if the status is 400 or above."""
        problem = self.parse_response(response)
        if problem is not None:
            raise self.exception(problem)

    async def araise_for(self, response: object) -> None:
        """`raise_for`, for a response of `AsyncClient.stream`. The body of a success is left unread."""
        if (
            getattr(response, "status_code", 0) >= 400
            and (read := getattr(response, "aread", None))
            and not is_too_long(response)
        ):
            await read()
        self.raise_for(response)

    def parse_async(
        self, resource: Mapping[str, Any] | bytes | str, *, member: str = "error"
    ) -> AsyncFailure | None:
        """The nested error of a polled resource, given parsed or as its body. None if it has none."""
        members = json_object(resource) if isinstance(resource, bytes | str) else resource
        error = members.get(member) if isinstance(members, Mapping) else None
        return parse_failure(self, error) if isinstance(error, Mapping) else None

    retry = decide

    # Servers

    def error(
        self,
        slug: str,
        /,
        detail: str | None = None,
        *,
        status: int | None = None,
        instance: str | None = None,
        headers: Mapping[str, str | int] | None = None,
        members: Mapping[str, Any] | None = None,
        **named: Any,
    ) -> ProblemError:
        """The exception to raise. Params and members are keywords, or in `members` if they cannot be."""
        members = {**(members or {}), **named}
        return self.exception(
            build_problem(
                self, slug, detail, status=status, instance=instance, headers=headers, members=members
            )
        )

    async_error = build_failure

    # Both

    def exception(self, problem: Problem) -> ProblemError:
        """The problem as the ProblemError that stands for its type, or else for its status."""
        # An earlier name gives its successor's class, so that `except` works with either.
        entry = problem.entry
        while entry and (successor := self.problems.get(entry.renamed_to or "")):
            entry = successor
        own = self._classes.get(problem.slug) or status_class(problem.status)
        error_class: type[ProblemError] = self._classes.get(entry.slug, own) if entry else own
        return error_class.from_problem(problem)
