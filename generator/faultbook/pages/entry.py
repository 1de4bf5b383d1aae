"""The one description of an entry's page."""

from dataclasses import dataclass

from faultbook.pages.blocks import Block, Items, Link, Links, Passage, Policy, Prose, Section, Terms
from faultbook.pages.reader import Reader, example_of
from faultbook.registry.model import AsyncError, Entry, ProblemType
from faultbook.runtime.statuses import phrase


@dataclass(slots=True)
class DeprecationNotice:
    headline: str
    replacement: Link | None
    note: Passage | None


@dataclass(slots=True, kw_only=True)
class EntryPage:
    key: str
    name: str
    code: str | None
    group: str | None
    entries_url: str  # from this page to the index
    title: Passage
    wire_title: Passage | None  # where the reader's differs from what the response says
    type: str | None  # this and the next two are a problem type's
    statuses: tuple[tuple[int, str], ...]
    policy: Policy | None
    deprecation: DeprecationNotice | None
    tags: tuple[str, ...]
    # The sections in order. `answers` are those that a reader came for, and `reference` describes the wire.
    parts: dict[str, list[Section]]

    @property
    def lead(self) -> Passage | None:
        blocks = (block for section in self.parts["lead"] for block in section.blocks)
        return next((block.passage for block in blocks if isinstance(block, Prose)), None)

    @property
    def is_deprecated(self) -> bool:
        return self.deprecation is not None

    @property
    def borrowed_from(self) -> str | None:
        """The locale that stands in where this one has no text."""
        passages = [self.title, self.deprecation.note if self.deprecation else None]
        for sections in self.parts.values():
            for block in (block for section in sections for block in section.blocks):
                if isinstance(block, Items):
                    passages.append(block.passages[0])
                elif isinstance(block, Prose) and block.role != "guidance":
                    passages.append(block.passage)
        return next((each.lang for each in passages if each and each.lang), None)


def describe_entry(entry: Entry, reader: Reader) -> EntryPage:
    registry, words = reader.registry, reader.strings
    entries_url = "../" * (entry.key.count("/") + 1)
    problem = entry if isinstance(entry, ProblemType) else None
    policy = reader.policies[problem.retry] if problem else None
    related = [reader.link(registry.entries[key], entries_url) for key in entry.related]
    parts: dict[str, list[tuple[str, str, list[Block | None]]]] = {
        "lead": [
            (
                "what-happened",
                "what_happened",
                [_prose(reader.markdown(entry.description) or reader.plain(entry.detail))],
            ),
        ],
        "answers": [
            ("retry", "may_i_retry", [policy or _async_policy(reader)]),
            ("what-to-do", "what_to_do", _what_to_do(entry, reader, entries_url)),
        ],
        "details": [("causes", "causes", [reader.items(entry.causes)])],
        "reference": [
            ("example", "example", [example_of(entry, body, n) for n, body in enumerate(entry.examples)]),
            ("members", "members", [_members(entry, reader, entries_url)]),
            ("headers", "headers", [_headers(problem, reader)]),
        ],
        "see-also": [("related", "related", [Links(related) if related else None])],
    }
    title, first = reader.title(entry), registry.locales[0]
    return EntryPage(
        key=entry.key,
        name=entry.name,
        code=entry.code,
        group=entry.group,
        entries_url=entries_url,
        title=title,
        wire_title=reader.passage(entry.title[first], lang=first)
        if entry.title[first] != title.text
        else None,
        type=problem.type if problem else None,
        statuses=tuple((status, phrase(status)) for status in problem.statuses) if problem else (),
        policy=policy,
        deprecation=_deprecation(entry, reader, entries_url),
        tags=entry.tags,
        parts={
            part: [
                Section(anchor, words[heading], present)
                for anchor, heading, blocks in sections
                if (present := [block for block in blocks if block])
            ]
            for part, sections in parts.items()
        },
    )


def _async_policy(reader: Reader) -> Policy:
    """Nothing retries an asynchronous error: the caller decides."""
    words = reader.strings
    return Policy("after-change", "", words["async_retry_answer"], reader.passage(words["async_retry_text"]))


def _prose(passage: Passage | None) -> Prose | None:
    return Prose(passage) if passage else None


def _what_to_do(entry: Entry, reader: Reader, entries_url: str) -> list[Block | None]:
    steps = reader.items(entry.resolution, is_ordered=True)
    if isinstance(entry, AsyncError) and (action := reader.plain(entry.next_action)):
        return [Prose(action, "next-action"), steps]
    if steps:
        return [steps]
    if isinstance(entry, ProblemType) and (guidance := reader.guidance(entry.status, entries_url)):
        return [Prose(guidance, "guidance")]
    return [Prose(reader.passage(reader.strings["no_steps"]), "filler")]


def _members(entry: Entry, reader: Reader, entries_url: str) -> Block:
    if isinstance(entry, ProblemType):
        return reader.member_table(entry.members.items(), entries_url)
    return reader.async_member_table()


def _headers(problem: ProblemType | None, reader: Reader) -> Terms | None:
    if not (problem and problem.headers):
        return None
    known = reader.strings["known_headers"]
    return Terms([(name, reader.passage(known.get(name.lower(), ""), True)) for name in problem.headers])


def _deprecation(entry: Entry, reader: Reader, entries_url: str) -> DeprecationNotice | None:
    if not (deprecated := entry.deprecated):
        return None
    successor = deprecated.replaced_by
    return DeprecationNotice(
        reader.say("deprecated_since", since=deprecated.since)
        if deprecated.since
        else reader.say("deprecated"),
        reader.link(reader.registry.entries[successor], entries_url) if successor else None,
        reader.markdown(deprecated.note),
    )
