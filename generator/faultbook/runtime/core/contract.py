"""This module reads what a `catalog.json` says. `Catalog` adds what servers and clients do with it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from .entries import ASYNC_PREFIX as ASYNC_PREFIX
from .entries import AsyncEntry, ProblemEntry
from .field_errors import FieldWording
from .identity import index_by_code
from .problems import Problem, may_be_any_problem
from .statuses import RetryPolicy, default_policy, lost_response_policy

FORMAT = 1  # This is the newest `format` of catalog that the runtime reads.


class CatalogError(ValueError):
    """The file is not a catalog that this runtime can read."""


class Contract:
    """A contract holds the settings and entries of a catalog, and looks things up in them."""

    def __init__(self, record: Mapping[str, Any], *, source: str = "the record") -> None:
        """Read `record`, the parsed content of a `catalog.json`. Error messages call it `source`."""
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
        self.name: str = record["name"]  # This is the API's name.
        self.version: str | None = record.get("version")  # This is the registry's `version`, if it has one.
        self.locales: tuple[str, ...] = tuple(record["locales"])  # The first is the default language.
        self.base_uri: str = record["base_uri"]  # A type URI is by default this followed by the slug.
        # This request header carries an idempotency key. It is None if the API has none.
        self.idempotency_header: str | None = record.get("idempotency_header")
        # The API honours the key for these HTTP methods.
        self.idempotency_methods: frozenset[str] = frozenset(record.get("idempotency_methods", ()))
        # If this is true, the key is sent in double quotes.
        self.idempotency_quoted: bool = record.get("idempotency_quoted", False)
        self.code_member: str = record.get("code_member", "code")  # This member of a body holds its code.
        # These are the messages for rejected fields, by code and then by locale.
        self.field_errors: Mapping[str, Mapping[str, str]] = record.get("field_errors", {})
        self.field_wording = FieldWording(self.locales, self.field_errors)  # This chooses among them.
        # These are the definitions of the extension members, by name.
        self.members: Mapping[str, Mapping[str, Any]] = record.get("members", {})
        # `install` puts the request id in this member: `request_id`, however the registry spells it.
        self.request_id_member: str | None = next(
            (name for name in self.members if name.lower() in ("request_id", "request-id", "requestid")), None
        )

        problems = [ProblemEntry(row, self.locales) for row in record.get("problems", ())]
        # These are the problem types by slug.
        self.problems: Mapping[str, ProblemEntry] = {entry.slug: entry for entry in problems}
        # These are the problem types by type URI.
        self.types: Mapping[str, ProblemEntry] = {entry.type: entry for entry in problems}
        # These are the problem types by code. A code has several only where groups share it.
        self.problems_by_code: Mapping[str, Sequence[ProblemEntry]] = index_by_code(problems)

        failures = [AsyncEntry(row, self.locales) for row in record.get("async_errors", ())]
        # These are the asynchronous errors by name, which is `group/code` or only the code.
        self.async_errors: Mapping[str, AsyncEntry] = {entry.name: entry for entry in failures}
        # These are the asynchronous errors by code. A code has several only where groups share it.
        self.async_errors_by_code: Mapping[str, Sequence[AsyncEntry]] = index_by_code(failures)

        self._policies: Mapping[int, RetryPolicy] = {
            int(status): row["retry"] for status, row in record.get("statuses", {}).items()
        }

    def policy(self, problem: Problem) -> RetryPolicy:
        """Return the retry policy of a problem's type.

        If the type is unknown or never comes with that status, the status's policy counts. A 502 or 504 that
        is no problem of this API is a lost response, so its `if-safe` becomes `backoff`.
        """
        entry = self.types.get(problem.type)
        if entry is not None and problem.status in entry.statuses:
            return entry.retry
        policy = self._policies.get(problem.status) or default_policy(problem.status)
        is_ours = entry or problem.candidates or problem.type.startswith(self.base_uri)
        if is_ours or may_be_any_problem(problem.type, problem.headers):
            return policy
        return lost_response_policy(problem.status, policy) or policy

    def problem_entry(self, slug: str) -> ProblemEntry:
        """Return the problem type with this slug, or raise a LookupError that suggests the nearest one."""
        if slug not in self.problems:
            raise LookupError(unknown_name_message(slug, f"a problem type of {self.name}", self.problems))
        return self.problems[slug]

    def slug_of(self, problem_type: str | type[Exception]) -> str:
        """Return the slug that an exception class stands for. A slug is returned as it is."""
        if isinstance(problem_type, str):
            return problem_type
        if not (stands_for := getattr(problem_type, "_stands_for", None)):
            raise TypeError(f"{problem_type!r} stands for no problem type: give a slug or an exported class")
        return str(stands_for[1])

    def schemas(self, entry: ProblemEntry | AsyncEntry) -> Mapping[str, Mapping[str, Any]]:
        """Return the JSON Schema of each param and member of an entry, by name."""
        if entry not in self._schemas:
            values = {**entry.params, **{name: self.members[name] for name in entry.members}}
            self._schemas[entry] = {name: value["schema"] for name, value in values.items()}
        return self._schemas[entry]

    def sent_code(self, entry: ProblemEntry) -> dict[str, str | int]:
        """Return the member that carries a type's code in a body, or nothing if the type has no code."""
        if entry.code is None:
            return {}
        is_integer = self.members.get(self.code_member, {}).get("schema", {}).get("type") == "integer"
        return {self.code_member: int(entry.code) if is_integer else entry.code}

    def find_request_id(self, members: Mapping[str, Any], headers: Mapping[str, str]) -> str | None:
        """Return the request id in a problem's body, or else the one in its lower-case headers."""
        in_body = members.get(self.request_id_member or "request_id")
        if in_body and isinstance(in_body, str):
            return in_body
        return headers.get("x-request-id") or headers.get("request-id") or None

    def field_message(self, code: str, values: Mapping[str, Any], locale: str | None = None) -> str | None:
        """Return the registry's message for a rejected field's code, or else ours, filled in with `values`.

        Return None if the code has no message, or if a value that the message needs is missing.
        """
        return self.field_wording.message(code, values, locale)

    def register(self, slug: str, error_class: type[Exception]) -> None:
        """Make this subclass of ProblemError the one that is raised for a type."""
        self._classes[self.problem_entry(slug).slug] = error_class


def not_a_catalog(source: str, cause: str) -> CatalogError:
    """Build the error for a file that cannot be read as a catalog."""
    return CatalogError(
        f"{source} is not a Faultbook catalog: {cause}. Write one with `faultbook export catalog`"
    )


def unknown_name_message(name: object, what: str, known: Collection[str]) -> str:
    """Say that `name` is not `what`, and suggest the nearest of the `known` names."""
    from difflib import get_close_matches

    near = get_close_matches(str(name), known, n=1)
    advice = f"did you mean `{near[0]}`?" if near else "declare it in the registry and export again"
    return f"`{name}` is not {what}: {advice}"
