"""The terminal's view of a page, with what a response adds to it."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

import orjson

from faultbook.common.prose import plain_text
from faultbook.common.report import printable
from faultbook.explain.subjects import Subject
from faultbook.pages.blocks import Block, Items, Links, Passage, Prose, Terms
from faultbook.pages.entry import EntryPage, describe_entry
from faultbook.pages.locale_view import LocaleView
from faultbook.registry.model import Entry, ProblemType
from faultbook.runtime.core.statuses import phrase

MAX_VALUE_CHARACTERS = 500
MAX_LISTED = 20  # members of a body, and types of a status

Section = tuple[str, Sequence[str]]

_MARKER = re.compile(r" *(?:- |[0-9]+\. )?")


@dataclass(frozen=True, kw_only=True)
class Explainer:
    reader: LocaleView  # with the `entry` and `explain` strings
    width: int | None = None  # None: lines are not wrapped
    bold: bool = False

    def text(self, subject: Subject) -> str:
        words = self.reader.strings
        page = describe_entry(subject.entry, self.reader) if subject.entry else None
        status = subject.status or (page.statuses[0][0] if page and page.statuses else None)
        name = (page.type or page.name) if page else _one_line(subject.name or "")
        url = self.reader.registry.text(subject.entry.pages, self.reader.locale) if subject.entry else ""
        sections: list[Section] = [
            (words["candidates"], self._entries(subject.candidates)),
            (words["this_response"], self._members(subject.body or {})),
            *(self._of_entry(page, subject, status, url) if page else self._of_status(subject, status)),
        ]
        opening = self._section(
            self._heading(page, subject, status), [name, *self._facts(page), self._caveat(subject)]
        )
        rest = (self._section(*section) for section in sections if any(section[1]))
        return "\n".join([opening, *self._deprecation(page, url), *rest])

    def _of_entry(self, page: EntryPage, subject: Subject, status: int | None, url: str) -> Iterator[Section]:
        words = self.reader.strings
        if not page.lead:
            yield words["what_happened"], [page.title.text]
        for part, sections in page.parts.items():
            for section in sections if part != "reference" else ():
                if section.id == "retry":  # the response may change the answer
                    yield section.heading, self._retry(subject, status)
                else:
                    yield (
                        section.heading,
                        [line for block in section.blocks for line in self._lines(block, url)],
                    )
        yield words["page"], [url]

    def _of_status(self, subject: Subject, status: int | None) -> Iterator[Section]:
        registry, words = self.reader.registry, self.reader.strings
        yield words["may_i_retry"], self._retry(subject, status)
        yield words["what_to_do"], [_plain(self.reader.guidance(status or 0, "./"), registry.base_uri)]
        yield words["did_you_mean"], self._entries(subject.near)
        yield (
            words["types_of_status"],
            self._entries([each for each in registry.problems if status in each.statuses]),
        )

    def _lines(self, block: Block, url: str) -> list[str]:
        if isinstance(block, Prose) and block.role != "filler":
            label = f"{self.reader.strings['next_action']}: " if block.role == "next-action" else ""
            return [label + _plain(block.passage, url)]
        if isinstance(block, Items):
            return [
                _hanging(f"{number}. " if block.is_ordered else "- ", _plain(passage, url))
                for number, passage in enumerate(block.passages, start=1)
            ]
        if isinstance(block, Terms):
            return [_hanging("- ", f"{name}: {_plain(meaning, url)}") for name, meaning in block.meanings]
        deprecated = f" ({self.reader.strings['deprecated']})"
        links = block.links if isinstance(block, Links) else ()
        return [f"- {link.key}{deprecated if link.is_deprecated else ''}" for link in links]

    def _facts(self, page: EntryPage | None) -> list[str]:
        if page is None:
            return []
        facts = {
            "code": page.code if page.code != page.name else "",
            "group": page.group_link.title.text if page.group_link else "",
            "tags": ", ".join(label.text for label in page.tags.values()),
        }
        return [f"{self.reader.strings[name]}: {value}" for name, value in facts.items() if value]

    def _heading(self, page: EntryPage | None, subject: Subject, status: int | None) -> str:
        title = page.title.text if page else ""
        if subject.is_async or (page and not page.type):
            return ": ".join(filter(None, (self.reader.strings["async_error"], title)))
        return f"{status} {title or phrase(status)}" if status else self.reader.registry.name

    def _caveat(self, subject: Subject) -> str:
        if subject.candidates:
            return self.reader.say("several_groups")
        if subject.entry or subject.body is None:
            return ""
        key = "unknown_code" if subject.is_code else "unknown_type" if subject.name else "no_type"
        return self.reader.say(key, name=self.reader.registry.name)

    def _deprecation(self, page: EntryPage | None, url: str) -> list[str]:
        if not (page and (notice := page.deprecation)):
            return []
        successor = f"{notice.replacement_label}: {notice.replacement.key}" if notice.replacement else ""
        return [self._section(notice.headline, [successor, _plain(notice.note, url)])]

    def _members(self, body: Mapping[str, Any]) -> list[str]:
        names = [name for name in body if name not in ("type", "status", "code")]
        lines = [f"{_one_line(name)}: {_one_line(body[name])}" for name in names[:MAX_LISTED]]
        return lines + self._more(len(names))

    def _retry(self, subject: Subject, status: int | None) -> list[str]:
        entry, reader = subject.entry, self.reader
        if status is None:
            return [reader.strings["no_automatic_retry"]] if entry or subject.is_async else []
        caveat, policy = "", reader.policy_of_status(status)
        has_our_uri = (subject.name or "").startswith(reader.registry.base_uri)
        if isinstance(entry, ProblemType) and status in entry.statuses:
            policy = reader.policy_of(entry)
        elif entry:
            caveat = reader.say("other_status", status=status)
        elif subject.body is not None and not (subject.candidates or has_our_uri or subject.may_be_ours):
            policy = reader.policy_of_foreign_response(status)
        wait = ""
        if subject.wait is not None and math.isfinite(subject.wait) and policy.name != "never":
            wait = reader.say("retry_after", seconds=f"{math.ceil(subject.wait):,}")
        return [policy.answer, _plain(policy.text, ""), wait, caveat]

    def _entries(self, entries: Sequence[Entry]) -> list[str]:
        lines = []
        for entry in entries[:MAX_LISTED]:
            policy = f" ({self.reader.policy_of(entry).label})" if isinstance(entry, ProblemType) else ""
            lines.append(f"- {entry.key}: {self.reader.title(entry).text}{policy}")
        return lines + self._more(len(entries))

    def _more(self, total: int) -> list[str]:
        return [self.reader.say("more", count=f"{total - MAX_LISTED:,}")] if total > MAX_LISTED else []

    def _section(self, heading: str, paragraphs: Iterable[str]) -> str:
        heading = printable(heading)
        lines = printable("\n".join(filter(None, paragraphs))).splitlines()
        body = "".join(f"{self._wrapped('  ' + line).rstrip()}\n" for line in lines)
        return (f"\x1b[1m{heading}\x1b[0m" if self.bold else heading) + "\n" + body

    def _wrapped(self, line: str) -> str:
        # Japanese may break anywhere, so the terminal's own wrapping serves it.
        if self.width is None or not line.isascii():
            return line
        indent = " " * len(_MARKER.findall(line)[0])
        return textwrap.fill(
            line, self.width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )


def _plain(passage: Passage | None, url: str) -> str:
    if passage is None or not passage.is_markdown:
        return passage.text if passage else ""
    return plain_text(passage.text, urljoin(url, passage.base))


def _one_line(value: object) -> str:
    """A value from a response. On one line, it cannot pass for a part of the explanation."""
    try:
        text = value if isinstance(value, str) else orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # nested too deeply
        text = "…"
    cut = text[:MAX_VALUE_CHARACTERS] + ("…" if len(text) > MAX_VALUE_CHARACTERS else "")
    return re.sub(r"[\t\r\n]+", " ", cut)


def _hanging(marker: str, text: str) -> str:
    return marker + text.replace("\n", "\n" + " " * len(marker))
