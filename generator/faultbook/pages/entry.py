"""Deciding what an entry's page says: its facts, its sections and their order."""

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
    replacement: Link | None  # If the replacement is deprecated too, this is the last entry of that chain.
    note: Passage | None


@dataclass(slots=True, kw_only=True)
class EntryPage:
    """Everything that one entry's page says in one locale."""

    key: str
    name: str
    code: str | None
    group: str | None
    group_link: Link | None  # It leads to the group's index.
    entries_url: str  # It leads from this page to the index of all entries.
    title: Passage
    wire_title: Passage | None  # This is the title that responses carry, if it differs from `title`.
    type: str | None  # An asynchronous error has no type, no statuses and no policy.
    statuses: tuple[tuple[int, str], ...]
    policy: Policy | None
    deprecation: DeprecationNotice | None
    tags: dict[str, Passage]  # This maps each tag to its label.
    # The sections come in five parts: `lead`, `answers` (whether to retry, and what to do), `details`,
    # `reference` (what a response looks like) and `see-also`.
    parts: dict[str, list[Section]]
    borrowed_from: str | None = None  # This locale's text is shown where a translation is missing.
    is_outdated: bool = False  # The source of one of the page's translations has changed since.

    @property
    def lead(self) -> Passage | None:
        """The page's opening text, which is the entry's description or else its `detail`."""
        blocks = (block for section in self.parts["lead"] for block in section.blocks)
        return next((block.passage for block in blocks if isinstance(block, Prose)), None)

    @property
    def summary(self) -> str:
        """The start of the opening text, without markup."""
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


def describe_entry(entry: Entry, view: LocaleView) -> EntryPage:
    """Build the page of an entry in the view's locale."""
    page = _PageBuilder(entry, view).page()
    for passage in page.passages():
        if passage and (passage.lang or passage.is_outdated):
            page.borrowed_from = page.borrowed_from or passage.lang
            page.is_outdated |= passage.is_outdated
    return page


class _PageBuilder:
    def __init__(self, entry: Entry, view: LocaleView) -> None:
        self._entry = entry
        self._problem = entry if isinstance(entry, ProblemType) else None
        self._view = view
        self._entries_url = "../" * (entry.key.count("/") + 1)
        self._successors = view.registry.successors(entry) if entry.deprecated else []
        names = entry.value_names
        self._detail = view.message(entry.detail, names)
        self._action = view.message(entry.next_action, names) if isinstance(entry, AsyncError) else None
        self._params = [
            MemberRow(
                name, type_of(param.schema), True, view.markdown(param.description, self._link_base("params"))
            )
            for name, param in entry.params.items()
        ]

    def page(self) -> EntryPage:
        entry, problem, view, group = self._entry, self._problem, self._view, self._entry.group
        policy = view.policy_of(problem) if problem else None
        title, first = view.title(entry), view.registry.locales[0]
        wire_title = entry.title[first]
        return EntryPage(
            key=entry.key,
            name=entry.name,
            code=entry.code,
            group=group,
            group_link=self._group_link(group) if group else None,
            entries_url=self._entries_url,
            title=title,
            wire_title=view.passage(wire_title, lang=first) if wire_title != title.text else None,
            type=problem.type if problem else None,
            statuses=tuple((status, phrase(status)) for status in problem.statuses) if problem else (),
            policy=policy,
            deprecation=self._deprecation(),
            tags={tag: view.tag_label(tag) for tag in entry.tags},
            parts={
                part: [
                    Section(anchor, view.strings[heading], present)
                    for anchor, heading, blocks in sections
                    if (present := [block for block in blocks if block])
                ]
                for part, sections in self._parts(policy or self._async_policy()).items()
            },
        )

    def _parts(self, policy: Policy) -> dict[str, list[tuple[str, str, list[Block | None]]]]:
        """List each part's sections, as an anchor, the key of a heading's string, and blocks.

        A block is None if the entry has nothing to put in it.
        """
        entry, view = self._entry, self._view
        lead = view.markdown(entry.description, self._link_base("description")) or self._detail
        related = [view.link(view.registry.entries[key], self._entries_url) for key in entry.related]
        has_field_errors = self._problem and FIELD_ERRORS_MEMBER in self._problem.members
        return {
            "lead": [("what-happened", "what_happened", [Prose(lead) if lead else None])],
            "answers": [("retry", "may_i_retry", [policy]), ("what-to-do", "what_to_do", self._what_to_do())],
            "details": [
                ("causes", "causes", [self._items("causes")]),
                (
                    "message-values",
                    "message_values",
                    self._message_values(is_detail_shown=lead is self._detail),
                ),
                ("field-errors", "field_errors", [view.field_errors if has_field_errors else None]),
            ],
            "reference": [
                ("example", "example", [example_of(entry, body, n) for n, body in enumerate(entry.examples)]),
                ("members", "members", [self._members()]),
                ("headers", "headers", [self._headers()]),
                ("returned-by", "returned_by", [self._operations()]),
            ],
            "see-also": [("related", "related", [Links(related) if related else None])],
        }

    def _group_link(self, group: str) -> Link:
        return Link(f"{self._entries_url}{group}/", group, group, self._view.group_title(group))

    def _operations(self) -> Terms | None:
        if not (self._problem and self._problem.operations):
            return None
        operations, passage = self._problem.operations, self._view.passage
        return Terms([(operation.name, passage(operation.summary or "")) for operation in operations])

    def _link_base(self, field: str) -> str:
        """Return the URL from which the relative links in a field start, or "" for this page.

        A renamed entry shows its successor's texts, and their links were written for the successor's page.
        """
        author = self._entry
        for successor in self._successors:
            if not author.renamed_to or getattr(successor, field) != getattr(author, field):
                break
            author = successor
        return "" if author is self._entry else f"{self._entries_url}{author.key}/"

    def _items(self, field: str, *, is_ordered: bool = False) -> Items | None:
        return self._view.items(getattr(self._entry, field), self._link_base(field), is_ordered=is_ordered)

    def _async_policy(self) -> Policy:
        """Return the retry answer of an asynchronous error, which no client retries automatically."""
        words = self._view.strings
        return Policy(
            DEFAULT + "async",
            "",
            words["async_retry_answer"],
            self._view.passage(words["async_retry_text"]),
        )

    def _what_to_do(self) -> list[Block | None]:
        view, steps = self._view, self._items("resolution", is_ordered=True)
        if self._action:
            return [Prose(self._action, "next-action"), steps]
        if steps:
            return [steps]
        if self._problem and (guidance := view.guidance(self._problem.status, self._entries_url)):
            return [Prose(guidance, "guidance")]
        return [Prose(view.passage(view.strings["no_steps"]), "filler")]

    def _message_values(self, *, is_detail_shown: bool) -> list[Block | None]:
        """Explain the placeholders in the entry's messages, and show the `detail` with example values."""
        view, detail = self._view, self._detail
        names = [name for message in (detail, self._action) if message for _, name in message.pieces if name]
        if not names:
            return []
        params = {row.name: row for row in self._params}
        rows = [
            params.get(name) or view.member_row(name, True, self._entries_url)
            for name in dict.fromkeys(names)
        ]
        meanings = [
            (f"{{{row.name}}}", row.description or view.passage(row.type and f"`{row.type}`", True))
            for row in rows
        ]
        template = Prose(detail, "message") if detail and not is_detail_shown else None
        return [template, Terms(meanings), self._filled_detail()]

    def _filled_detail(self) -> Prose | None:
        entry, passage = self._entry, self._view.plain(self._entry.detail)
        values = {
            name: body[name] for body in entry.examples[:1] for name in entry.value_names if name in body
        }
        if not (passage and values):
            return None
        passage.text = self._view.say("for_example", message=fill(passage.text, values))
        return Prose(passage)

    def _members(self) -> Members:
        view, problem = self._view, self._problem
        if problem:
            table = view.member_table(
                problem.members.items(), self._entries_url, with_code=bool(problem.code)
            )
        else:
            table = view.async_member_table()
        return Members([*table.rows, *self._params]) if self._params else table

    def _headers(self) -> Terms | None:
        if not (self._problem and self._problem.headers):
            return None
        known, passage = self._view.strings["known_headers"], self._view.passage
        return Terms([(name, passage(known.get(name.lower(), ""), True)) for name in self._problem.headers])

    def _deprecation(self) -> DeprecationNotice | None:
        if not (deprecated := self._entry.deprecated):
            return None
        view, chain = self._view, self._successors
        headline = view.say(
            "deprecated_since" if deprecated.since else "is_deprecated", since=deprecated.since
        )
        if deprecated.sunset:
            headline = unwrap(f"{headline}\n{view.say('sunset', sunset=deprecated.sunset)}")
        is_renamed = all(entry.renamed_to for entry in (self._entry, *chain[:-1]))
        return DeprecationNotice(
            headline,
            view.strings["renamed_to" if is_renamed else "replaced_by"],
            view.link(chain[-1], self._entries_url) if chain else None,
            view.markdown(deprecated.note),
        )
