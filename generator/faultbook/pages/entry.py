"""Deciding what an entry's page says: its facts, its sections and their order."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultbook.common.cjk import unwrap
from faultbook.common.prose import text_of, to_html
from faultbook.pages.blocks import (
    Block,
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
from faultbook.pages.locale_view import LocaleView, example_of, type_of
from faultbook.pages.versions import is_date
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
    added: str | None  # This says since when the error is sent, as in "Added in 1.4".
    is_internal: bool
    deprecation: DeprecationNotice | None
    tags: dict[str, Passage]  # This maps each tag to its label.
    # The sections come in five parts: `lead`, `answers` (whether to retry, and what to do), `details`,
    # `reference` (what a response looks like) and `see-also`.
    parts: dict[str, list[Section]]
    borrowed_from: str | None = None  # This locale's text is shown where a translation is missing.
    # These are the headings of the parts whose source has changed since they were translated.
    outdated_parts: Sequence[str] = ()

    @property
    def lead(self) -> Passage | None:
        """The page's opening text, which is the entry's description or else its `detail`."""
        block = self.parts["lead"][0].blocks[0] if self.parts["lead"] else None
        return block.passage if isinstance(block, Prose) else None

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

    @property
    def is_outdated(self) -> bool:
        return bool(self.outdated_parts)


def describe_entry(entry: Entry, view: LocaleView) -> EntryPage:
    """Build the page of an entry in the view's locale."""
    page = _PageBuilder(entry, view).page()
    _note_translations(page, view)
    return page


def _note_translations(page: EntryPage, view: LocaleView) -> None:
    """Record on the page whether any of its own texts is untranslated, and which parts are out of date."""
    words = view.strings
    texts = [(words["title"], page.title)]
    if page.deprecation and page.deprecation.note:
        texts.append((words["deprecated"], page.deprecation.note))
    for sections in page.parts.values():
        for section in sections:
            for block in section.blocks:
                for passage in passages_in(block):
                    texts.append((section.heading, passage))
    for label in page.tags.values():
        texts.append((words["tags"], label))
    for part, passage in texts:
        if passage.lang and not passage.is_quoted:
            page.borrowed_from = page.borrowed_from or passage.lang
        elif passage.is_outdated and part not in page.outdated_parts:
            page.outdated_parts = [*page.outdated_parts, part]


def describe_deprecation(
    entry: Entry, view: LocaleView, entries_url: str, link_base: str = ""
) -> DeprecationNotice | None:
    """Say since when an entry is deprecated and what replaces it, or return None if it is current.

    On any page but the entry's own, `link_base` leads to that page, from which the note's links start.
    """
    if not (deprecated := entry.deprecated):
        return None
    chain = view.registry.successors(entry)
    headline = view.say("deprecated_since" if deprecated.since else "is_deprecated", since=deprecated.since)
    if deprecated.sunset:
        headline = unwrap(f"{headline}\n{view.say('sunset', sunset=deprecated.sunset)}")
    is_renamed = all(earlier.renamed_to for earlier in (entry, *chain[:-1]))
    return DeprecationNotice(
        headline,
        view.strings["renamed_to" if is_renamed else "replaced_by"],
        view.link(chain[-1], entries_url) if chain else None,
        view.markdown(deprecated.note, link_base),
    )


class _PageBuilder:
    def __init__(self, entry: Entry, view: LocaleView) -> None:
        self._entry = entry
        self._problem = entry if isinstance(entry, ProblemType) else None
        self._view = view
        self._entries_url = "../" * (entry.key.count("/") + 1)
        names = entry.value_names
        self._detail = view.message(entry.detail, names)
        self._action = view.message(entry.next_action, names) if isinstance(entry, AsyncError) else None
        self._rows = self._member_rows()

    def page(self) -> EntryPage:
        entry, problem, view, group = self._entry, self._problem, self._view, self._entry.group
        policy = view.policy_of(problem) if problem else None
        title, first = view.title(entry), view.registry.locales[0]
        wire_title, added = entry.title[first], entry.added
        return EntryPage(
            key=entry.key,
            name=entry.name,
            code=entry.code,
            group=group,
            group_link=self._group_link(group) if group else None,
            entries_url=self._entries_url,
            title=title,
            wire_title=view.passage(wire_title, False, first) if wire_title != title.text else None,
            type=problem.type if problem else None,
            statuses=tuple([(status, phrase(status)) for status in problem.statuses]) if problem else (),
            policy=policy,
            added=added and view.say("added_on" if is_date(added) else "added_in", added=added),
            is_internal=entry.internal,
            deprecation=describe_deprecation(entry, view, self._entries_url),
            tags={tag: view.tag_label(tag) for tag in entry.tags},
            parts=self._parts(policy or view.async_policy),
        )

    def _parts(self, policy: Policy) -> dict[str, list[Section]]:
        """List the sections of each part. A section that has nothing to say is left out."""
        entry, problem, view = self._entry, self._problem, self._view
        parts: dict[str, list[Section]] = {
            "lead": [],
            "answers": [],
            "details": [],
            "reference": [],
            "see-also": [],
        }

        def add(part: str, anchor: str, heading: str, *blocks: Block) -> None:
            parts[part].append(Section(anchor, view.strings[heading], blocks))

        if lead := view.markdown(entry.description, self._link_base("description")) or self._detail:
            add("lead", "what-happened", "what_happened", Prose(lead))
        add("answers", "retry", "may_i_retry", policy)
        if steps := self._what_to_do():
            add("answers", "what-to-do", "what_to_do", *steps)
        if entry.notes:
            notes = [(key, view.passage(note)) for key, note in entry.notes.items()]
            add("details", "notes", "internal_notes", Terms(notes))
        if causes := view.items(entry.causes, self._link_base("causes")):
            add("details", "causes", "causes", causes)
        if values := self._message_values(is_detail_shown=lead is self._detail):
            add("details", "message-values", "message_values", *values)
        if problem and FIELD_ERRORS_MEMBER in problem.members and view.field_errors:
            add("details", "field-errors", "field_errors", view.field_errors)
        examples = [example_of(entry, body, number) for number, body in enumerate(entry.examples)]
        add("reference", "example", "example", *examples, view.link_to_common_members(self._entries_url))
        if self._rows:
            add("reference", "members", "members", Members(self._rows))
        if problem and problem.headers:
            add("reference", "headers", "headers", self._headers(problem))
        if problem and problem.operations:
            add("reference", "returned-by", "returned_by", *self._operations(problem))
        if entry.related:
            links = [view.link(view.registry.entries[key], self._entries_url) for key in entry.related]
            add("see-also", "related", "related", Links(links))
        return parts

    def _group_link(self, group: str) -> Link:
        return Link(f"{self._entries_url}{group}/", group, group, self._view.group_title(group))

    def _operations(self, problem: ProblemType) -> list[Block]:
        """List the operations that return the error. Their summaries count as the first locale's text."""
        view, first = self._view, self._view.registry.locales[0]
        lang = None if view.locale == first else first
        summaries = [
            (operation.name, view.passage(operation.summary or "", lang=lang, is_quoted=True))
            for operation in problem.operations
        ]
        terms = Terms(
            summaries, internal={operation.name for operation in problem.operations if operation.internal}
        )
        if lang and any(operation.summary for operation in problem.operations):
            return [terms, Prose(view.passage(view.strings["summaries_untranslated"]), "aside")]
        return [terms]

    def _link_base(self, field: str) -> str:
        """Return the URL from which the relative links in a field start, or "" for this page.

        A renamed entry shows its successor's texts, and their links were written for the successor's page.
        """
        author = self._entry
        if not author.deprecated:
            return ""
        for successor in self._view.registry.successors(author):
            if not author.renamed_to or getattr(successor, field) != getattr(author, field):
                break
            author = successor
        return "" if author is self._entry else f"{self._entries_url}{author.key}/"

    def _what_to_do(self) -> list[Block]:
        view = self._view
        blocks: list[Block] = [Prose(self._action, "next-action")] if self._action else []
        if steps := view.items(self._entry.resolution, self._link_base("resolution"), is_ordered=True):
            blocks.append(steps)
        elif self._problem and (guidance := view.guidance(self._problem.status, self._entries_url)):
            blocks.append(Prose(guidance, "guidance"))
        return blocks

    def _message_values(self, *, is_detail_shown: bool) -> list[Block]:
        """Explain the placeholders that have a description, and show the `detail` with example values."""
        detail = self._detail
        names = [name for message in (detail, self._action) if message for _, name in message.pieces if name]
        if not names:
            return []
        blocks: list[Block] = [Prose(detail, "message")] if detail and not is_detail_shown else []
        described = {row.name: row.description for row in self._rows if row.description}
        if meanings := [
            (f"{{{name}}}", described[name]) for name in dict.fromkeys(names) if name in described
        ]:
            blocks.append(Terms(meanings))
        if blocks and (example := self._filled_detail()):
            blocks.append(example)
        return blocks

    def _filled_detail(self) -> Prose | None:
        """Fill the `detail` from the first example, unless that has only stand-ins such as `<name>`."""
        entry, passage = self._entry, self._view.plain(self._entry.detail)
        values = {
            name: body[name] for body in entry.examples[:1] for name in entry.value_names if name in body
        }
        has_real_value = any(value != f"<{name}>" for name, value in values.items())
        if not (passage and has_real_value):
            return None
        passage.text = self._view.say("for_example", message=fill(passage.text, values))
        return Prose(passage)

    def _member_rows(self) -> list[MemberRow]:
        """List the members that are particular to the entry, and its params that have a description."""
        view, problem, rows = self._view, self._problem, []
        for name, is_required in problem.members.items() if problem else ():
            member = view.registry.members.get(name)
            if is_required or not (member and member.common):
                rows.append(view.member_row(name, is_required, self._entries_url))
        for name, param in self._entry.params.items():
            if description := view.markdown(param.description, self._link_base("params")):
                rows.append(MemberRow(name, type_of(param.schema), True, description))
        return rows

    def _headers(self, problem: ProblemType) -> Terms:
        known, passage = self._view.strings["known_headers"], self._view.passage
        return Terms([(name, passage(known.get(name.lower(), ""), True)) for name in problem.headers])
