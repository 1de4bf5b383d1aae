"""What a `catalog.json` says. `Catalog` adds what servers and clients do with it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar

from .entries import AsyncEntry, ProblemEntry
from .languages import shown_locale
from .messages import fill, placeholders
from .problems import Problem
from .statuses import RetryPolicy, default_policy, lost_response_policy

FORMAT = 1
ASYNC_PREFIX = "async/"

Entry = TypeVar("Entry", ProblemEntry, AsyncEntry)


class CatalogError(ValueError):
    """The file is not a catalog that this runtime can read."""


class Contract:
    """An API's errors: `problems` by slug, `types` by URI and `async_errors` by `group/code` or code."""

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
        self._schemas: dict[ProblemEntry | AsyncEntry, dict[str, Mapping[str, Any]]] = {}

    def _read(self, record: Mapping[str, Any]) -> None:
        self.name: str = record["name"]
        self.locales: tuple[str, ...] = tuple(record["locales"])
        self.base_uri: str = record["base_uri"]
        self.idempotency_header: str | None = record.get("idempotency_header")
        self.idempotency_methods: frozenset[str] = frozenset(record.get("idempotency_methods", ()))
        self.idempotency_quoted: bool = record.get("idempotency_quoted", False)
        self.code_member: str = record.get("code_member", "code")
        self.field_errors: Mapping[str, Mapping[str, str]] = record.get("field_errors", {})
        self.members: Mapping[str, Mapping[str, Any]] = record.get("members", {})
        problems = [ProblemEntry(row, self.locales) for row in record.get("problems", ())]
        self.problems: Mapping[str, ProblemEntry] = {entry.slug: entry for entry in problems}
        self.types: Mapping[str, ProblemEntry] = {entry.type: entry for entry in problems}
        failures = [AsyncEntry(row, self.locales) for row in record.get("async_errors", ())]
        self.async_errors: Mapping[str, AsyncEntry] = {entry.name: entry for entry in failures}
        # A code leads to more than one entry only where groups share it.
        self.problems_by_code: Mapping[str, Sequence[ProblemEntry]] = _by_code(self.problems)
        self.async_errors_by_code: Mapping[str, Sequence[AsyncEntry]] = _by_code(self.async_errors)
        self._policies: Mapping[int, RetryPolicy] = {
            int(status): row["retry"] for status, row in record.get("statuses", {}).items()
        }
        # The member that `install` fills in: `request_id`, however the registry spells it.
        self.request_id_member: str | None = next(
            (name for name in self.members if name.lower() in ("request_id", "request-id", "requestid")), None
        )

    def policy(self, problem: Problem) -> RetryPolicy:
        """Give the type's policy, or the status's if the type is unknown or never comes with that status.

        A 502 or 504 that is no problem of this API is a lost response, so its `if-safe` becomes `backoff`.
        """
        entry = self.types.get(problem.type)
        if entry is not None and problem.status in entry.statuses:
            return entry.retry
        policy = self._policies.get(problem.status) or default_policy(problem.status)
        is_ours = entry or problem.candidates or problem.type.startswith(self.base_uri)
        return policy if is_ours else lost_response_policy(problem.status, policy) or policy

    def problem_entry(self, slug: str) -> ProblemEntry:
        """Raises LookupError, with the nearest slug, if there is no such type."""
        if slug not in self.problems:
            raise LookupError(unknown(slug, f"a problem type of {self.name}", self.problems))
        return self.problems[slug]

    def schemas(self, entry: ProblemEntry | AsyncEntry) -> Mapping[str, Mapping[str, Any]]:
        """The JSON Schema of each param and member of an entry."""
        if entry not in self._schemas:
            values = {**entry.params, **{name: self.members[name] for name in entry.members}}
            self._schemas[entry] = {name: value["schema"] for name, value in values.items()}
        return self._schemas[entry]

    def sent_code(self, entry: ProblemEntry) -> dict[str, str | int]:
        """The member that carries the type's code. Empty if it has none."""
        if entry.code is None:
            return {}
        is_integer = self.members.get(self.code_member, {}).get("schema", {}).get("type") == "integer"
        return {self.code_member: int(entry.code) if is_integer else entry.code}

    def field_message(self, code: str, values: Mapping[str, Any], locale: str | None = None) -> str | None:
        """The message of a code inside `errors`. None if there is none, or if a value is missing."""
        texts = self.field_errors.get(code, {})
        language = shown_locale(texts, locale, self.locales)
        if language is None or not values.keys() >= set(placeholders(texts[language])):
            return None
        return fill(texts[language], values)

    def register(self, slug: str, error_class: type[Exception]) -> None:
        """Make this subclass of ProblemError the one that is raised for a type."""
        self._classes[self.problem_entry(slug).slug] = error_class


def _by_code(entries: Mapping[str, Entry]) -> dict[str, list[Entry]]:
    """An earlier name leaves its code to the new one."""
    found: dict[str, list[Entry]] = {}
    for entry in entries.values():
        successor = entries.get((entry.renamed_to or "").removeprefix(ASYNC_PREFIX))
        if entry.code and not (successor and successor.code == entry.code):
            found.setdefault(entry.code, []).append(entry)
    return found


def not_a_catalog(source: str, cause: str) -> CatalogError:
    return CatalogError(
        f"{source} is not a Faultbook catalog: {cause}. Write one with `faultbook export catalog`"
    )


def unknown(name: object, what: str, known: Collection[str]) -> str:
    from difflib import get_close_matches

    near = get_close_matches(str(name), known, n=1)
    advice = f"did you mean `{near[0]}`?" if near else "declare it in the registry and export again"
    return f"`{name}` is not {what}: {advice}"
