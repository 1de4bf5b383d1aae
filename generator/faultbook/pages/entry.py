"""The one description of an entry's page."""

from dataclasses import dataclass

from faultbook.common.cjk import unwrap
from faultbook.common.prose import text_of, to_html
from faultbook.pages.blocks import (
    Block,
    Items,
    Link,
    Links,
    MemberRow,
    Members,
    Passage,
    Policy,
    Prose,
    Section,
    Terms,
    passages_in,
)
from faultbook.pages.locale_view import DEFAULT, LocaleView, example_of, type_of
from faultbook.registry.model import FIELD_ERRORS_MEMBER, AsyncError, Entry, ProblemType
from faultbook.runtime.core.messages import fill
from faultbook.runtime.core.statuses import phrase

_SUMMARY_LENGTH = 160


@dataclass(slots=True)
class DeprecationNotice:
    headline: str
    replacement_label: str
    replacement: Link | None  # the end of the chain
    note: Passage | None


@dataclass(slots=True, kw_only=True)
class EntryPage:
    key: str
    name: str
    code: str | None
    group: str | None
    group_link: Link | None  # to the group's index
    entries_url: str  # from this page to the index
    title: Passage
    wire_title: Passage | None  # where the reader's differs from what the response says
    type: str | None  # this and the next two are a problem type's
    statuses: tuple[tuple[int, str], ...]
    policy: Policy | None
    deprecation: DeprecationNotice | None
    tags: dict[str, Passage]  # each with its label
    # The sections in order. `answers` are those that a reader came for, and `reference` describes the wire.
    parts: dict[str, list[Section]]
    borrowed_from: str | None = None  # the locale that stands in where this one has no text
    is_outdated: bool = False  # whether a translation of its own text is older than its source

    @property
    def lead(self) -> Passage | None:
        blocks = (block for section in self.parts["lead"] for block in section.blocks)
        return next((block.passage for block in blocks if isinstance(block, Prose)), None)

    @property
    def summary(self) -> str:
        """The start of the lead, as plain text."""
        if (lead := self.lead) is None:
            return ""
        text = unwrap(text_of(to_html(lead.text).partition("</p>")[0])) if lead.is_markdown else lead.text
        return text if len(text) <= _SUMMARY_LENGTH else text[: _SUMMARY_LENGTH - 1].rstrip() + "…"

    @property
    def is_deprecated(self) -> bool:
        return self.deprecation is not None

    def passages(self) -> list[Passage | None]:
        """Return the page's own texts. The titles of the pages that it links to are not among them."""
        passages = [self.title, *self.tags.values(), self.deprecation.note if self.deprecation else None]
        for sections in self.parts.values():
            for section in sections:
                for block in section.blocks:
                    passages += passages_in(block)
        return passages


def index_order(entry: Entry) -> tuple[int, str]:
    """By status, with asynchronous errors last."""
    return getattr(entry, "status", 600), entry.name


def describe_entry(entry: Entry, reader: LocaleView) -> EntryPage:
    page = _Description(entry, reader).page()
    for passage in page.passages():
        if passage and (passage.lang or passage.is_outdated):
            page.borrowed_from = page.borrowed_from or passage.lang
            page.is_outdated |= passage.is_outdated
    return page


class _Description:
    def __init__(self, entry: Entry, reader: LocaleView) -> None:
        self._entry = entry
        self._problem = entry if isinstance(entry, ProblemType) else None
        self._reader = reader
        self._entries_url = "../" * (entry.key.count("/") + 1)
        self._successors = reader.registry.successors(entry) if entry.deprecated else []
        names = entry.value_names
        self._detail = reader.message(entry.detail, names)
        self._action = reader.message(entry.next_action, names) if isinstance(entry, AsyncError) else None
        self._params = [
            MemberRow(
                name, type_of(param.schema), True, reader.markdown(param.description, self._base("params"))
            )
            for name, param in entry.params.items()
        ]

    def page(self) -> EntryPage:
        entry, problem, reader, group = self._entry, self._problem, self._reader, self._entry.group
        policy = reader.policy_of(problem) if problem else None
        title, first = reader.title(entry), reader.registry.locales[0]
        wire_title = entry.title[first]
        return EntryPage(
            key=entry.key,
            name=entry.name,
            code=entry.code,
            group=group,
            group_link=Link(f"{self._entries_url}{group}/", group, group, reader.group_title(group))
            if group
            else None,
            entries_url=self._entries_url,
            title=title,
            wire_title=reader.passage(wire_title, lang=first) if wire_title != title.text else None,
            type=problem.type if problem else None,
            statuses=tuple((status, phrase(status)) for status in problem.statuses) if problem else (),
            policy=policy,
            deprecation=self._deprecation(),
            tags={tag: reader.tag_label(tag) for tag in entry.tags},
            parts={
                part: [
                    Section(anchor, reader.strings[heading], present)
                    for anchor, heading, blocks in sections
                    if (present := [block for block in blocks if block])
                ]
                for part, sections in self._parts(policy or self._async_policy()).items()
            },
        )

    def _parts(self, policy: Policy) -> dict[str, list[tuple[str, str, list[Block | None]]]]:
        """Each section's anchor, the name of its heading, and its blocks."""
        entry, reader = self._entry, self._reader
        lead = reader.markdown(entry.description, self._base("description")) or self._detail
        related = [reader.link(reader.registry.entries[key], self._entries_url) for key in entry.related]
        has_field_errors = self._problem and FIELD_ERRORS_MEMBER in self._problem.members
        return {
            "lead": [("what-happened", "what_happened", [Prose(lead) if lead else None])],
            "answers": [("retry", "may_i_retry", [policy]), ("what-to-do", "what_to_do", self._what_to_do())],
            "details": [
                ("causes", "causes", [self._items("causes")]),
                ("message-values", "message_values", self._values(is_detail_shown=lead is self._detail)),
                ("field-errors", "field_errors", [reader.field_errors if has_field_errors else None]),
            ],
            "reference": [
                ("example", "example", [example_of(entry, body, n) for n, body in enumerate(entry.examples)]),
                ("members", "members", [self._members()]),
                ("headers", "headers", [self._headers()]),
                ("returned-by", "returned_by", [self._operations()]),
            ],
            "see-also": [("related", "related", [Links(related) if related else None])],
        }

    def _operations(self) -> Terms | None:
        if not (self._problem and self._problem.operations):
            return None
        return Terms(
            [(each.name, self._reader.passage(each.summary or "")) for each in self._problem.operations]
        )

    def _base(self, field: str) -> str:
        """An earlier name shows its successor's prose, whose links start at the page it was written for."""
        author = self._entry
        for successor in self._successors:
            if not author.renamed_to or getattr(successor, field) != getattr(author, field):
                break
            author = successor
        return "" if author is self._entry else f"{self._entries_url}{author.key}/"

    def _items(self, field: str, *, is_ordered: bool = False) -> Items | None:
        return self._reader.items(getattr(self._entry, field), self._base(field), is_ordered=is_ordered)

    def _async_policy(self) -> Policy:
        """Nothing retries an asynchronous error: the caller decides."""
        words = self._reader.strings
        return Policy(
            DEFAULT + "async",
            "",
            words["async_retry_answer"],
            self._reader.passage(words["async_retry_text"]),
        )

    def _what_to_do(self) -> list[Block | None]:
        reader, steps = self._reader, self._items("resolution", is_ordered=True)
        if self._action:
            return [Prose(self._action, "next-action"), steps]
        if steps:
            return [steps]
        if self._problem and (guidance := reader.guidance(self._problem.status, self._entries_url)):
            return [Prose(guidance, "guidance")]
        return [Prose(reader.passage(reader.strings["no_steps"]), "filler")]

    def _values(self, *, is_detail_shown: bool) -> list[Block | None]:
        """The variable parts of the messages, and the detail as the reader would get it."""
        reader, detail = self._reader, self._detail
        names = [name for each in (detail, self._action) if each for _, name in each.pieces if name]
        if not names:
            return []
        params = {row.name: row for row in self._params}
        rows = [
            params.get(name) or reader.member_row(name, True, self._entries_url)
            for name in dict.fromkeys(names)
        ]
        return [
            Prose(detail, "message") if detail and not is_detail_shown else None,
            Terms(
                [
                    (f"{{{row.name}}}", row.description or reader.passage(row.type and f"`{row.type}`", True))
                    for row in rows
                ]
            ),
            self._filled_detail(),
        ]

    def _filled_detail(self) -> Prose | None:
        entry, passage = self._entry, self._reader.plain(self._entry.detail)
        values = {
            name: body[name] for body in entry.examples[:1] for name in entry.value_names if name in body
        }
        if not (passage and values):
            return None
        passage.text = self._reader.say("for_example", message=fill(passage.text, values))
        return Prose(passage)

    def _members(self) -> Members:
        reader, problem = self._reader, self._problem
        if problem:
            table = reader.member_table(
                problem.members.items(), self._entries_url, with_code=bool(problem.code)
            )
        else:
            table = reader.async_member_table()
        return Members([*table.rows, *self._params]) if self._params else table

    def _headers(self) -> Terms | None:
        if not (self._problem and self._problem.headers):
            return None
        known, passage = self._reader.strings["known_headers"], self._reader.passage
        return Terms([(name, passage(known.get(name.lower(), ""), True)) for name in self._problem.headers])

    def _deprecation(self) -> DeprecationNotice | None:
        if not (deprecated := self._entry.deprecated):
            return None
        reader, chain = self._reader, self._successors
        headline = reader.say(
            "deprecated_since" if deprecated.since else "is_deprecated", since=deprecated.since
        )
        if deprecated.sunset:
            headline = unwrap(f"{headline}\n{reader.say('sunset', sunset=deprecated.sunset)}")
        is_renamed = all(each.renamed_to for each in (self._entry, *chain[:-1]))
        return DeprecationNotice(
            headline,
            reader.strings["renamed_to" if is_renamed else "replaced_by"],
            reader.link(chain[-1], self._entries_url) if chain else None,
            reader.markdown(deprecated.note),
        )
