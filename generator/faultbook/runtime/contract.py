"""What a `catalog.json` says. `Catalog` adds what servers and clients do with it."""

from collections.abc import Collection, Mapping
from typing import Any

from .entries import AsyncEntry, ProblemEntry
from .problems import Problem
from .statuses import RetryPolicy, default_policy

FORMAT = 1


class CatalogError(ValueError):
    """The file is not a catalog that this runtime can read."""


class Contract:
    """An API's errors: `problems` by slug, `types` by URI and `async_errors` by code."""

    def __init__(self, record: Mapping[str, Any], *, source: str = "the record") -> None:
        """`record` is the content of a `catalog.json`. `source` names it in errors."""
        version = record.get("format") if isinstance(record, Mapping) else None
        if type(version) is int and version > FORMAT:
            raise CatalogError(
                f"{source} is a catalog of format {version}, and this runtime reads up to {FORMAT}: "
                "upgrade Faultbook, or export the package again"
            )
        if version != FORMAT:
            raise not_a_catalog(source, f"it has no `format` of {FORMAT}")
        try:
            self._read(record)
        except KeyError as error:
            raise not_a_catalog(source, f"the field {error} is missing") from None
        except (AttributeError, TypeError, ValueError) as error:
            raise not_a_catalog(source, f"a field has the wrong type ({error})") from None
        self._classes: dict[str | None, Any] = {}

    def _read(self, record: Mapping[str, Any]) -> None:
        self.name: str = record["name"]
        self.locales: tuple[str, ...] = tuple(record["locales"])
        self.idempotency_header: str | None = record.get("idempotency_header")
        self.idempotency_methods: frozenset[str] = frozenset(record.get("idempotency_methods", ()))
        self.members: Mapping[str, Mapping[str, Any]] = record.get("members", {})
        problems = [ProblemEntry(row, self.locales) for row in record.get("problems", ())]
        self.problems: Mapping[str, ProblemEntry] = {entry.slug: entry for entry in problems}
        self.types: Mapping[str, ProblemEntry] = {entry.type: entry for entry in problems}
        self.async_errors: Mapping[str, AsyncEntry] = {
            row["code"]: AsyncEntry(row, self.locales) for row in record.get("async_errors", ())
        }
        self._policies: Mapping[int, RetryPolicy] = {
            int(status): row["retry"] for status, row in record.get("statuses", {}).items()
        }
        # The member that `install` fills in: `request_id`, however the registry spells it.
        self.request_id_member: str | None = next(
            (name for name in self.members if name.lower() in ("request_id", "request-id", "requestid")), None
        )

    def policy(self, problem: Problem) -> RetryPolicy:
        """The type's policy. The status's, if the type is unknown or never comes with that status."""
        entry = self.types.get(problem.type)
        if entry is not None and problem.status in entry.statuses:
            return entry.retry
        return self._policies.get(problem.status) or default_policy(problem.status)

    def problem_entry(self, slug: str) -> ProblemEntry:
        """Raises LookupError, with the nearest slug, if there is no such type."""
        if slug not in self.problems:
            raise LookupError(unknown(slug, f"a problem type of {self.name}", self.problems))
        return self.problems[slug]

    def register(self, slug: str, error_class: type[Exception]) -> None:
        """Make this subclass of ProblemError the one that is raised for a type."""
        self._classes[self.problem_entry(slug).slug] = error_class


def not_a_catalog(source: str, cause: str) -> CatalogError:
    return CatalogError(
        f"{source} is not a Faultbook catalog: {cause}. Write one with `faultbook export catalog`"
    )


def unknown(name: object, what: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    near = get_close_matches(str(name), known, n=1)
    advice = f"did you mean `{near[0]}`?" if near else "declare it in the registry and export again"
    return f"`{name}` is not {what}: {advice}"
