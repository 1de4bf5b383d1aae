"""The model of a registry, with the one declaration of each of its fields.

Every default is filled in, and everything after the loader reads only this. An *earlier name* is an entry
that was renamed: its file only points to its *successor*, whose fields it takes.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from faultbook.common.mappings import lists_by_key
from faultbook.registry import kinds
from faultbook.registry.fields import declare, defined
from faultbook.registry.import_options import SAVED_SOURCES, ImportOptions
from faultbook.registry.kinds import (
    Entries,
    NamesOrTable,
    OptionalRecordKind,
    RecordKind,
    StatusRows,
    TableKind,
)
from faultbook.runtime.core.contract import ASYNC_PREFIX as ASYNC_PREFIX
from faultbook.runtime.core.identity import index_by_code
from faultbook.runtime.core.statuses import RetryPolicy, default_policy

# These map a locale to its text. A locale without a text is absent, so a field that nobody wrote is empty.
Text = Mapping[str, str]
TextList = Mapping[str, tuple[str, ...]]

INTEGER_CODE = re.compile("0|-?[1-9][0-9]{0,14}")  # JavaScript reads these exactly.
MESSAGE_FIELDS = ("detail", "next_action")  # These texts may hold placeholders.
FIELD_ERRORS_MEMBER = "errors"
NAME_TABLES = ("members", "groups", "tags", "field_errors")  # The team chooses these tables' keys.


@dataclass(frozen=True, slots=True, kw_only=True)
class Member:
    """An extension member that the settings define, and that entries may list."""

    schema: Mapping[str, Any] = declare(
        kinds.JSON_SCHEMA,
        "A JSON Schema (2020-12) for the member's value. It may refer only to parts of itself.",
        change="contract",
    )
    description: Text = declare(kinds.MARKDOWN, "What the member means. CommonMark.")
    example: Any = declare(kinds.ANY_VALUE, "A value for generated examples.", change="nothing")
    common: bool = declare(
        kinds.FLAG, "True if it may appear on every problem, without being listed there.", change="contract"
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Param:
    """A value that every occurrence of one entry has, and that may fill a placeholder."""

    schema: Mapping[str, Any] = declare(
        kinds.PARAM_SCHEMA,
        "A JSON Schema (2020-12) for the value. The default is a string.",
        change="contract",
    )
    description: Text = declare(kinds.MARKDOWN, "What the value is. CommonMark.")
    example: Any = declare(kinds.ANY_VALUE, "A value for generated examples.", change="nothing")


@dataclass(frozen=True, slots=True, kw_only=True)
class Group:
    """The texts for one sub-folder of entries."""

    title: Text = declare(kinds.PLAIN_TEXT, "The name of the API or product. Plain text.")
    description: Text = declare(kinds.MARKDOWN, "The introduction on the group's index. CommonMark.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    """What the settings say about one HTTP status."""

    retry: RetryPolicy = declare(
        kinds.RETRY_POLICY,
        "The policy of this status's problem types, unknown ones included.",
        change="contract",
    )
    retry_stated: bool = declare(
        kinds.DERIVED_FLAG, "True if the row states `retry`. If not, it is the default.", change="nothing"
    )
    guidance: Text = declare(kinds.MARKDOWN, "What a client does on this status. CommonMark.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Deprecation:
    """When an entry stops being sent, and what takes its place."""

    since: str | None = declare(kinds.DATE_OR_VERSION, "The date or version from which it is deprecated.")
    sunset: str | None = declare(kinds.DATE, "The last day on which it may be sent.")
    replaced_by: str | None = declare(kinds.REFERENCE, "The entry that takes its place.")
    note: Text = declare(kinds.MARKDOWN, "What a client should change. CommonMark.")
    renamed: bool = declare(kinds.DERIVED_FLAG, "True if the entry is only an earlier name of `replaced_by`.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Operation:
    """An operation in one of the API's OpenAPI documents."""

    method: str = declare(kinds.DERIVED_TEXT, "In upper case.")
    path: str = declare(kinds.DERIVED_TEXT, "As in the OpenAPI document, such as `/invoices/{id}`.")
    id: str | None = declare(kinds.OPTIONAL_DERIVED_TEXT, "Its `operationId`.")
    summary: str | None = declare(kinds.OPTIONAL_DERIVED_TEXT, "Its `summary`. Plain text.")
    internal: bool = declare(kinds.DERIVED_FLAG, "True if `x-internal` marks it.", published=False)

    @property
    def name(self) -> str:
        return f"{self.method} {self.path}"


@dataclass(frozen=True, slots=True, kw_only=True)
class EntryFields:
    """The fields that problem types and asynchronous errors share."""

    title: Text = declare(
        kinds.PLAIN_TEXT,
        "A short summary that never varies between occurrences. Plain text. Servers send the first locale's.",
        required=True,
    )
    description: Text = declare(
        kinds.MARKDOWN,
        "What happened, for the developer who follows the link. CommonMark; raw HTML is shown as text.",
    )
    causes: TextList = declare(kinds.MARKDOWN_ITEMS, "The usual causes, one per item. CommonMark.")
    resolution: TextList = declare(kinds.MARKDOWN_ITEMS, "The steps that mend it, in order. CommonMark.")
    detail: Text = declare(
        kinds.PLAIN_TEXT, "The `detail` that a server sends unless it gives its own. Plain text."
    )
    params: Mapping[str, Param] = declare(
        NamesOrTable(RecordKind(Param, "param"), names=kinds.PARAM_NAME),
        "The values that every occurrence has. Each is sent as a member, and fills its `{name}`.",
        change="contract",
    )
    examples: tuple[Mapping[str, Any], ...] = declare(
        kinds.PROBLEM_EXAMPLES,
        "Example bodies. `type`, `title` and `status` are filled in where left out. "
        "Without any, one is generated.",
        change="nothing",
    )
    related: tuple[str, ...] = declare(
        kinds.REFERENCES, "Entries that a reader may have meant or will meet next: slugs, or `async/<code>`."
    )
    tags: tuple[str, ...] = declare(kinds.LABELS, "Labels that help people search, such as `billing`.")
    added: str | None = declare(kinds.DATE_OR_VERSION, "The date or version from which it is sent.")
    deprecated: Deprecation | None = declare(
        OptionalRecordKind(Deprecation, "deprecation"),
        "Marks the entry as no longer sent. Never delete an entry: it keeps its page.",
    )
    internal: bool = declare(
        kinds.FLAG,
        "True for a draft, or an error between your own services. Only `--internal` includes it.",
        change="nothing",
    )
    notes: Mapping[str, str] = declare(
        kinds.NOTES, "The file's `x-` keys, each with its value as text.", change="nothing", published=False
    )
    pages: Mapping[str, str] = declare(
        kinds.PAGES, "Locale to the URL of the entry's page.", change="nothing"
    )
    group: str | None = declare(kinds.GROUP, "The sub-folder that holds the entry's file.", change="contract")

    @property
    def renamed_to(self) -> str | None:
        """The key of the successor if this entry is an earlier name, and otherwise None."""
        return self.deprecated.replaced_by if self.deprecated and self.deprecated.renamed else None

    @property
    def linked_keys(self) -> tuple[str, ...]:
        """The keys of the entries that this one's page links to."""
        successor = self.deprecated and self.deprecated.replaced_by
        return (*self.related, successor) if successor else self.related


@dataclass(frozen=True, slots=True, kw_only=True)
class ProblemType(EntryFields):
    """An RFC 9457 problem type, which is an error that is sent as an HTTP response."""

    slug: str = declare(
        kinds.SLUG, "The group and the file's name, which are the path of its page.", change="contract"
    )
    type: str = declare(
        kinds.TYPE_URI,
        "The URI that clients branch on: by default, `base_uri` + slug. The page stays under the slug.",
        change="contract",
        before="title",
    )
    status: int = declare(
        kinds.STATUS,
        "The HTTP status that this problem is sent with.",
        required=True,
        change="contract",
        before="title",
    )
    other_statuses: tuple[int, ...] = declare(
        kinds.STATUSES, "Further statuses that it may be sent with.", change="contract", before="title"
    )
    code: str | None = declare(
        kinds.CODE,
        "What the API's users call it. It is sent in `code_member`.",
        change="contract",
        before="title",
    )
    retry: RetryPolicy = declare(
        kinds.RETRY_POLICY,
        "Whether a client may send the request again. The default is the status's policy.",
        change="contract",
        before="examples",
    )
    retry_stated: bool = declare(
        kinds.DERIVED_FLAG,
        "True if its file, its successor's or its status's row states `retry`. If not, it is the default.",
        change="nothing",
    )
    members: Mapping[str, bool] = declare(
        kinds.MEMBER_USES,
        "The extension members that it carries, each required or optional. registry.yaml defines them.",
        change="contract",
        before="examples",
    )
    headers: tuple[str, ...] = declare(
        kinds.HEADERS, "The response headers that always come with it.", change="contract", before="examples"
    )
    operations: tuple[Operation, ...] = declare(
        Entries(Operation, "operation"), "Those that return it, sorted by path and method.", change="nothing"
    )

    @property
    def name(self) -> str:
        return self.slug

    @property
    def key(self) -> str:
        """The name that is unique among all entries. It is also the page's path below `base_uri`."""
        return self.slug

    @property
    def statuses(self) -> tuple[int, ...]:
        return (self.status, *self.other_statuses)

    @property
    def value_names(self) -> list[str]:
        """The names that a placeholder in its messages may use."""
        return [*self.params, *(name for name, is_required in self.members.items() if is_required)]


@dataclass(frozen=True, slots=True, kw_only=True)
class AsyncError(EntryFields):
    """An error that a failed resource reports in its `error` member. It has no HTTP status."""

    code: str = declare(kinds.FILE_NAME, "The value of `error.code`.", change="contract")
    next_action: Text = declare(
        kinds.PLAIN_TEXT, "What the client shows its user as the next step. Plain text.", before="params"
    )
    examples: tuple[Mapping[str, Any], ...] = declare(
        kinds.ASYNC_EXAMPLES,
        "Example `error` objects. `code` and `title` are filled in where left out. "
        "Without any, one is generated.",
        change="nothing",
    )

    @property
    def name(self) -> str:
        return f"{self.group}/{self.code}" if self.group else self.code

    @property
    def key(self) -> str:
        return ASYNC_PREFIX + self.name

    @property
    def value_names(self) -> list[str]:
        return list(self.params)


Entry = ProblemType | AsyncError


def by_status(problems: Iterable[ProblemType]) -> dict[int, list[ProblemType]]:
    """List the problem types under each status that they may be sent with."""
    return lists_by_key((status, problem) for problem in problems for status in problem.statuses)


@dataclass(frozen=True, kw_only=True)
class Registry:
    """The settings and the entries of one API."""

    name: str = declare(kinds.API_NAME, "The API's name.", required=True)
    version: str | None = declare(
        kinds.VERSION,
        "The release of the API's errors. It goes into the catalog and the exports.",
        change="nothing",
    )
    base_uri: str = declare(
        kinds.BASE_URI,
        "A problem's type URI is this plus its slug. It lies under the site's `site_url`, at any depth.",
        required=True,
        change="contract",
    )
    locales: tuple[str, ...] = declare(
        kinds.LOCALES,
        "The site's languages. The first is served at the type URI, and servers answer in it.",
        required=True,
        change="contract",
    )
    idempotency_header: str | None = declare(
        kinds.HEADER,
        "The request header that makes a repeated request safe. Name one only if the API honours it.",
        change="contract",
    )
    idempotency_methods: tuple[str, ...] = declare(
        kinds.METHODS, "The methods on which the API honours `idempotency_header`.", change="contract"
    )
    idempotency_quoted: bool = declare(
        kinds.FLAG,
        "True if the API wants the key in double quotes, as the IETF draft writes it.",
        change="contract",
    )
    code_member: str = declare(
        kinds.CODE_MEMBER,
        "The member that carries a problem's `code`. It is an integer if `members` defines it as one.",
        change="contract",
    )
    members: Mapping[str, Member] = declare(
        TableKind(RecordKind(Member, "member"), names=defined("line")),
        "Extension members, defined once and listed by name in the entries that carry them.",
        change="contract",
    )
    statuses: Mapping[int, Status] = declare(
        StatusRows(RecordKind(Status, "statusRow")),
        "Guidance and the default retry policy, per HTTP status.",
        change="contract",
    )
    groups: Mapping[str, Group] = declare(
        TableKind(RecordKind(Group, "group"), names=kinds.GROUP_NAME),
        "Words for the sub-folders of problems/ and async/.",
    )
    tags: Mapping[str, Text] = declare(kinds.PLAIN_TEXTS, "Each tag's label. Plain text.")
    field_errors: Mapping[str, Text] = declare(
        kinds.PLAIN_TEXTS,
        "The codes inside `errors`, each with its message. `{name}` is a constraint, never the input.",
        change="contract",
    )
    openapi: tuple[str, ...] = declare(
        kinds.PATHS,
        "The API's own OpenAPI documents, as paths from this file. `x-problem-types` marks their operations.",
        change="nothing",
        published=False,
    )
    sources: tuple[ImportOptions, ...] = declare(
        SAVED_SOURCES,
        "The files that define the errors, each set with its options of `faultbook import`.",
        change="nothing",
        published=False,
    )
    rules: Mapping[str, str] = declare(
        kinds.RULE_LEVELS,
        "The level of a rule of `faultbook check`: `off`, `note`, `warning` or `error`.",
        change="nothing",
        published=False,
    )
    operations: tuple[Operation, ...] = declare(
        Entries(Operation, "operation"), "All in those documents.", change="nothing", published=False
    )
    problems: tuple[ProblemType, ...] = declare(
        Entries(ProblemType, "problem"), "Sorted by slug.", change="contract"
    )
    async_errors: tuple[AsyncError, ...] = declare(
        Entries(AsyncError, "asyncError"), "Sorted by group and code.", change="contract"
    )

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        """Every entry by its key, with the problem types before the asynchronous errors."""
        entries: tuple[Entry, ...] = (*self.problems, *self.async_errors)
        return {entry.key: entry for entry in entries}

    @cached_property
    def statuses_in_use(self) -> tuple[int, ...]:
        return tuple(sorted(by_status(self.problems)))

    @cached_property
    def group_names(self) -> tuple[str, ...]:
        """The groups that hold an entry, whether or not they have a row in `groups`."""
        return tuple(sorted({entry.group for entry in self.entries.values() if entry.group}))

    @cached_property
    def tags_in_use(self) -> tuple[str, ...]:
        return tuple(sorted({tag for entry in self.entries.values() for tag in entry.tags}))

    @cached_property
    def families(self) -> Mapping[str, Sequence[Entry]]:
        """For each key, the entries that are the same error under its present and earlier names."""
        found: dict[str, list[Entry]] = {}
        for key, entry in self.entries.items():
            found[key] = found.setdefault(self.renamed(entry).key, [])
            found[key].append(entry)
        return found

    @cached_property
    def types(self) -> Mapping[str, ProblemType]:
        """The problem types, by their URIs."""
        return {problem.type: problem for problem in self.problems}

    @cached_property
    def by_code(self) -> Mapping[str, Sequence[Entry]]:
        """The entries of both kinds, by code. A code has several only where groups share it."""
        return index_by_code(self.entries.values())

    @cached_property
    def problems_by_code(self) -> Mapping[str, Sequence[ProblemType]]:
        return index_by_code(self.problems)

    @cached_property
    def async_errors_by_code(self) -> Mapping[str, Sequence[AsyncError]]:
        return index_by_code(self.async_errors)

    @property
    def has_integer_codes(self) -> bool:
        member = self.members.get(self.code_member)
        return member is not None and member.schema.get("type") == "integer"

    def wire_code(self, code: str) -> str | int:
        """Return a problem's code as it is sent, which is a number if the code member is an integer."""
        return int(code) if self.has_integer_codes and INTEGER_CODE.fullmatch(code) else code

    def definitions(self, entry: Entry) -> dict[str, Member | Param]:
        """Return the definitions of an entry's params, and of its members that the settings define."""
        uses = entry.members if isinstance(entry, ProblemType) else ()
        return {**{name: self.members[name] for name in uses if name in self.members}, **entry.params}

    def fixed_members(self, entry: Entry) -> dict[str, list[Any]]:
        """Map each member that is the same in every occurrence to its allowed values, the usual one first."""
        titles = sorted(entry.title, key=lambda locale: locale != self.locales[0])
        fixed: dict[str, list[Any]] = {"title": [entry.title[locale] for locale in titles]}
        if isinstance(entry, AsyncError):
            return fixed | {"code": [entry.code]}
        fixed |= {"type": [entry.type], "status": list(filter(None, entry.statuses))}
        return fixed | ({self.code_member: [self.wire_code(entry.code)]} if entry.code else {})

    def successors(self, entry: Entry) -> list[Entry]:
        """List an entry's replacement, then that one's, and so on to the end of the chain."""
        chain, entries = {entry.key: entry}, self.entries
        while (
            (key := entry.deprecated and entry.deprecated.replaced_by) and key in entries and key not in chain
        ):
            chain[key] = entry = entries[key]
        return list(chain.values())[1:]

    def renamed(self, entry: Entry) -> Entry:
        """Return the entry under its present name."""
        return next((later for later in (entry, *self.successors(entry)) if not later.renamed_to), entry)

    def index_url(self, locale: str) -> str:
        """Return the URL of a locale's index, which an entry's key follows in the URL of its page."""
        entry = next(iter(self.entries.values()), None)
        return entry.pages[locale].removesuffix(f"{entry.key}/") if entry else self.base_uri

    def with_entries(self, entries: Sequence[Entry]) -> "Registry":
        """Return a registry with the same settings and these entries, each kind in the order given."""
        return replace(
            self,
            problems=tuple(entry for entry in entries if isinstance(entry, ProblemType)),
            async_errors=tuple(entry for entry in entries if isinstance(entry, AsyncError)),
        )

    def policy_for(self, status: int) -> RetryPolicy:
        """Return the retry policy of a status, from the settings or else by default."""
        row = self.statuses.get(status)
        return row.retry if row else default_policy(status)

    def states_policy_for(self, status: int) -> bool:
        """Say whether the settings themselves give this status a retry policy."""
        return status in self.statuses and self.statuses[status].retry_stated

    def has_default_policy(self, problem: ProblemType) -> bool:
        """Say whether nobody chose a problem's retry policy.

        The value is compared too, because an earlier release's catalog lacks `retry_stated`.
        """
        status = problem.status
        return not problem.retry_stated and problem.retry == self.policy_for(status) == default_policy(status)

    def shown_locale(self, field: Mapping[str, object], locale: str) -> str | None:
        """Return the locale whose text a reader of `locale` sees: theirs, or else the first with a text."""
        if locale in field:
            return locale
        return next((other for other in self.locales if other in field), None)

    def text(self, field: Text, locale: str) -> str:
        """Return the text that a reader of `locale` sees, which is empty if no locale has one."""
        shown = self.shown_locale(field, locale)
        return field[shown] if shown else ""


# A registry has three kinds of file, and each is read into one class.
FileKind = Literal["settings", "problem", "async-error"]
RECORD_CLASSES: dict[FileKind, type] = {
    "settings": Registry,
    "problem": ProblemType,
    "async-error": AsyncError,
}
