"""The resolved registry: every default filled in. All that follows the loader reads only this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from faultbook.runtime.statuses import RetryPolicy, default_policy

# Locale to text. A locale without a translation is absent, and so is a field that nobody wrote.
Text = Mapping[str, str]
TextList = Mapping[str, tuple[str, ...]]

ASYNC_PREFIX = "async/"


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    schema: Mapping[str, Any]
    description: Text
    example: Any  # None when there is none
    common: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    retry: RetryPolicy
    guidance: Text


@dataclass(frozen=True, slots=True, kw_only=True)
class Deprecation:
    since: str | None
    replaced_by: str | None  # an entry's key
    note: Text


@dataclass(frozen=True, slots=True, kw_only=True)
class _Entry:
    title: Text
    description: Text
    causes: TextList
    resolution: TextList
    detail: Text
    examples: tuple[Mapping[str, Any], ...]  # whole bodies, at least one
    related: tuple[str, ...]  # entries' keys
    tags: tuple[str, ...]
    deprecated: Deprecation | None
    pages: Mapping[str, str]  # locale to URL


@dataclass(frozen=True, slots=True, kw_only=True)
class ProblemType(_Entry):
    slug: str
    type: str
    status: int
    other_statuses: tuple[int, ...]
    retry: RetryPolicy
    members: Mapping[str, bool]  # name to "is required", common members included
    headers: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.slug

    @property
    def key(self) -> str:
        """Unique among all entries, and the page's path below `base_uri`."""
        return self.slug

    @property
    def statuses(self) -> tuple[int, ...]:
        return (self.status, *self.other_statuses)


@dataclass(frozen=True, slots=True, kw_only=True)
class AsyncError(_Entry):
    code: str
    next_action: Text

    @property
    def name(self) -> str:
        return self.code

    @property
    def key(self) -> str:
        return ASYNC_PREFIX + self.code


Entry = ProblemType | AsyncError


@dataclass(frozen=True, kw_only=True)
class Registry:
    name: str
    base_uri: str
    locales: tuple[str, ...]
    idempotency_header: str | None
    idempotency_methods: tuple[str, ...]  # empty without a header
    members: Mapping[str, Member]
    statuses: Mapping[int, Status]  # the rows that the registry declares
    problems: tuple[ProblemType, ...] = ()  # sorted by slug
    async_errors: tuple[AsyncError, ...] = ()  # sorted by code

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        """Problem types, then asynchronous errors, by key."""
        entries: tuple[Entry, ...] = (*self.problems, *self.async_errors)
        return {entry.key: entry for entry in entries}

    @cached_property
    def statuses_in_use(self) -> tuple[int, ...]:
        return tuple(sorted({status for problem in self.problems for status in problem.statuses}))

    def with_entries(self, entries: Sequence[Entry]) -> "Registry":
        """The same settings with these entries, each kind in the order given."""
        return replace(
            self,
            problems=tuple(entry for entry in entries if isinstance(entry, ProblemType)),
            async_errors=tuple(entry for entry in entries if isinstance(entry, AsyncError)),
        )

    def policy_for(self, status: int) -> RetryPolicy:
        row = self.statuses.get(status)
        return row.retry if row else default_policy(status)

    def shown_locale(self, field: Mapping[str, object], locale: str) -> str | None:
        """The locale whose text a reader of `locale` sees: theirs, else the first that has any."""
        if locale in field:
            return locale
        return next((other for other in self.locales if other in field), None)

    def text(self, field: Text, locale: str) -> str:
        shown = self.shown_locale(field, locale)
        return field[shown] if shown else ""
