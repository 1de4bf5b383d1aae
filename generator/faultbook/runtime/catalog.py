"""`catalog.json`, loaded: the one object that servers and clients use."""

import gc
import json
import os
from collections.abc import Mapping
from typing import Any, Self

from .building import build_failure, build_problem, unknown
from .entries import AsyncEntry, ProblemEntry
from .errors import ProblemError
from .parsing import json_object, parse_failure, parse_problem
from .problems import AsyncFailure, Problem
from .responses import Headers, lower_headers, read_response
from .retrying import DEFAULT_BUDGET, Budget, Decision, NoResponse, decide
from .statuses import RetryPolicy, default_policy

FORMAT = 1


class CatalogError(ValueError):
    """The file is not a catalog that this runtime can read."""


class Catalog:
    # Adapters take it from here: the catalog may belong to an exported copy of this runtime.
    error_class = ProblemError

    def __init__(self, record: Mapping[str, Any], *, source: str = "the record") -> None:
        """`record` is the content of a `catalog.json`. `source` names it in errors."""
        version = record.get("format") if isinstance(record, Mapping) else None
        if type(version) is int and version > FORMAT:
            raise CatalogError(
                f"{source} is a catalog of format {version}, and this runtime reads up to {FORMAT}: "
                "upgrade Faultbook, or export the package again"
            )
        if version != FORMAT:
            raise _not_a_catalog(source, f"it has no `format` of {FORMAT}")
        try:
            self._read(record)
        except KeyError as error:
            raise _not_a_catalog(source, f"the field {error} is missing") from None
        except (AttributeError, TypeError, ValueError) as error:
            raise _not_a_catalog(source, f"a field has the wrong type ({error})") from None
        self._classes: dict[str | None, type[ProblemError]] = {}

    def _read(self, record: Mapping[str, Any]) -> None:
        self.name: str = record["name"]
        self.locales: tuple[str, ...] = tuple(record["locales"])
        self.idempotency_header: str | None = record["idempotency_header"]
        self.idempotency_methods: frozenset[str] = frozenset(record["idempotency_methods"])
        self.members: Mapping[str, Mapping[str, Any]] = record["members"]
        problems = [ProblemEntry(row, self.locales) for row in record["problems"]]
        self.problems: Mapping[str, ProblemEntry] = {entry.slug: entry for entry in problems}
        self.types: Mapping[str, ProblemEntry] = {entry.type: entry for entry in problems}
        self.async_errors: Mapping[str, AsyncEntry] = {
            row["code"]: AsyncEntry(row, self.locales) for row in record["async_errors"]
        }
        self._policies: Mapping[int, RetryPolicy] = {
            int(status): row["retry"] for status, row in record["statuses"].items()
        }
        # The member that `install` fills in: `request_id`, however the registry spells it.
        self.request_id_member: str | None = next(
            (name for name in self.members if name.lower() in ("request_id", "request-id", "requestid")), None
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        with open(path, "rb") as file:
            content = file.read()
        # The collector would search the growing catalog for cycles again and again, and find none.
        collecting = gc.isenabled()
        gc.disable()
        try:
            record = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise _not_a_catalog(os.fspath(path), f"it is not JSON ({error})") from None
        finally:
            if collecting:
                gc.enable()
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
        return parse_problem(self, *read_response(response))

    def raise_for(self, response: object) -> None:
        """Raise the ProblemError, or its subclass for the type, if the status is 400 or above."""
        problem = self.parse_response(response)
        if problem is not None:
            raise self.exception(problem)

    def parse_async(
        self, resource: Mapping[str, Any] | bytes | str, *, member: str = "error"
    ) -> AsyncFailure | None:
        """The nested error of a polled resource, given parsed or as its body. None if it has none."""
        members = json_object(resource) if isinstance(resource, bytes | str) else resource
        return parse_failure(self, members.get(member) if isinstance(members, Mapping) else None)

    def policy(self, problem: Problem) -> RetryPolicy:
        """The type's policy. The status's, if the type is unknown or never comes with that status."""
        entry = self.types.get(problem.type)
        if entry is not None and problem.status in entry.statuses:
            return entry.retry
        return self._policies.get(problem.status) or default_policy(problem.status)

    def retry(
        self,
        problem: Problem | NoResponse,
        *,
        method: str,
        keyed: bool = False,
        safe: bool = False,
        attempt: int = 1,
        waited: float = 0.0,
        budget: Budget = DEFAULT_BUDGET,
        now: float | None = None,
        random: float | None = None,
    ) -> Decision:
        """Whether to send a request again after its `attempt`-th try and `waited` seconds of waiting.

        `keyed`: it carried the idempotency header. `safe`: running it twice does no harm.
        `now` (Unix time) and `random` (0 to 1) stand in for the clock and the jitter.
        """
        return decide(
            self,
            problem,
            method=method,
            keyed=keyed,
            safe=safe,
            attempt=attempt,
            waited=waited,
            budget=budget,
            now=now,
            random=random,
        )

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
        """The exception to raise. Extension members are keywords, or in `members` if they cannot be."""
        members = {**(members or {}), **named}
        return self.exception(
            build_problem(
                self, slug, detail, status=status, instance=instance, headers=headers, members=members
            )
        )

    def async_error(
        self,
        code: str,
        /,
        detail: str | None = None,
        *,
        next_action: str | None = None,
        locale: str | None = None,
    ) -> dict[str, str]:
        """The `error` object of a failed resource."""
        return build_failure(self, code, detail, next_action, locale)

    # Both

    def exception(self, problem: Problem) -> ProblemError:
        return self._classes.get(problem.slug, ProblemError).from_problem(problem)

    def register(self, slug: str, error_class: type[ProblemError]) -> None:
        if slug not in self.problems:
            raise LookupError(unknown(slug, f"a problem type of {self.name}", self.problems))
        self._classes[slug] = error_class


def _not_a_catalog(source: str, cause: str) -> CatalogError:
    return CatalogError(
        f"{source} is not a Faultbook catalog: {cause}. Write one with `faultbook export catalog`"
    )
