"""`Catalog` is a loaded `catalog.json`, and the one object that servers and clients use."""

import json
import os
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Self

from .client.parsing import json_object, parse_failure, parse_problem
from .client.responses import attempts_of, is_too_long, read_response, request_header
from .client.retry_decision import decide
from .core.contract import Contract, not_a_catalog
from .core.create_errors import build_async_error, build_problem
from .core.errors import ProblemError, status_class
from .core.field_errors import MAX_ERRORS, FieldError
from .core.headers import Headers
from .core.problems import BLANK, AsyncFailure, Problem
from .core.statuses import phrase


class Catalog(Contract):
    """A catalog holds an API's errors, for its servers to raise and its clients to read.

    A server raises an error by its slug:

        >>> catalog = Catalog.load("catalog.json")
        >>> error = catalog.error("conflict", detail="The run has already started.")
        >>> error.status_code
        409

    A client turns an error response into the same exception:

        >>> try:
        ...     catalog.raise_for(httpx.Response(409, json=error.problem.as_dict()))
        ... except ProblemError as received:
        ...     print(received.problem.slug, received.problem.detail)
        conflict The run has already started.
    """

    # Adapters catch this class instead of importing `ProblemError`, because the catalog may come from
    # an exported copy of the runtime, which has a `ProblemError` of its own.
    error_class = ProblemError

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a `catalog.json`. Raise CatalogError if the file is no catalog, or has a newer format."""
        with open(path, "rb") as file:
            try:
                record = json.load(file)
            except (ValueError, RecursionError) as error:
                raise not_a_catalog(os.fspath(path), f"it is not JSON ({error})") from None
        return cls(record, source=os.fspath(path))

    def __repr__(self) -> str:
        return f"<Catalog {self.name}>"

    # Clients use the following methods.

    def parse(
        self, status: int, headers: Headers | None, body: bytes | str | None, *, url: str | None = None
    ) -> Problem:
        """Read an error response as a Problem, whatever its body holds.

        `url` is the response's address, against which a relative `type` is resolved.

            >>> problem = catalog.parse(503, {"Retry-After": "2"}, b"<html>Down</html>")
            >>> problem.type, problem.title, problem.retry_after()
            ('about:blank', 'Service Unavailable', 2.0)
        """
        return parse_problem(self, status, headers, body or b"", url)

    def parse_response(self, response: object) -> Problem | None:
        """Read the problem in a response of httpx, requests, Starlette, Flask or Django.

        If the status is below 400, return None and leave the body unread.
        """
        if getattr(response, "status_code", 400) < 400:
            return None
        problem = parse_problem(self, *read_response(response))
        key = request_header(response, self.idempotency_header) if self.idempotency_header else None
        return problem._replace(idempotency_key=key, attempts=attempts_of(response))

    def raise_for(self, response: object) -> None:
        """Raise the response's problem as a ProblemError, if its status is 400 or above."""
        problem = self.parse_response(response)
        if problem is not None:
            raise self.exception(problem)

    async def araise_for(self, response: object) -> None:
        """Do what `raise_for` does, for a response of `AsyncClient.stream`."""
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
        """Read the `error` of a polled resource, or return None if it has none.

        The resource may be given as parsed JSON or as the response's body.
        """
        members = json_object(resource) if isinstance(resource, bytes | str) else resource
        error = members.get(member) if isinstance(members, Mapping) else None
        return parse_failure(self, error) if isinstance(error, Mapping) else None

    # `catalog.retry(problem, method=...)` decides whether to send a request again.
    retry = decide

    # Servers use the following methods.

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
        """Build the exception that a server raises for a problem type.

        Give the type's params and members as keywords, or in `members` if their names cannot be keywords.
        """
        members = {**(members or {}), **named}
        return self.exception(
            build_problem(
                self, slug, detail, status=status, instance=instance, headers=headers, members=members
            )
        )

    def invalid_fields(self, fields: Iterable[FieldError]) -> ProblemError:
        """Build the exception that a server raises when its own checks reject a request's fields.

        It holds a plain 400 problem. An adapter sends it as the validation type that `install` chose.
        """
        rejected = list(islice(fields, MAX_ERRORS))
        members = {"errors": [field.as_item(self.field_wording) for field in rejected]}
        problem = Problem(BLANK, 400, phrase(400), None, None, members, {}, None, False)
        error = self.exception(problem._replace(field_wording=self.field_wording))
        error._rejected_fields = rejected
        return error

    # `catalog.async_error(code, ...)` builds the `error` object of a failed resource.
    async_error = build_async_error

    # Both use the following method.

    def exception(self, problem: Problem) -> ProblemError:
        """Wrap a problem in the ProblemError subclass of its type, or else in that of its status."""
        # A renamed type gives the class of its newest name. That class derives from the classes of
        # the earlier names, so `except` works with any of them.
        entry = problem.entry
        while entry and (successor := self.problems.get(entry.renamed_to or "")):
            entry = successor
        own = self._classes.get(problem.slug) or status_class(problem.status)
        error_class: type[ProblemError] = self._classes.get(entry.slug, own) if entry else own
        return error_class.from_problem(problem)
