"""Writing an entry's page as text for the terminal, together with what a response adds to it."""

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
from faultbook.explain.result import LookupResult
from faultbook.pages.blocks import Block, Items, Links, Passage, Prose, Terms
from faultbook.pages.entry import EntryPage, describe_entry
from faultbook.pages.locale_view import LocaleView
from faultbook.registry.model import Entry, ProblemType
from faultbook.runtime.core.statuses import phrase

MAX_VALUE_CHARACTERS = 500
MAX_LISTED = 20  # This limits each list of a body's members or of entries.

_HeadedText = tuple[str, Sequence[str]]  # This is a heading and the paragraphs under it.

_MARKER = re.compile(r" *(?:- |[0-9]+\. )?")


@dataclass(frozen=True, kw_only=True)
class Explainer:
    """Writes the explanation of an error for the terminal."""

    view: LocaleView  # It must hold the `entry`, `site` and `explain` strings.
    width: int | None = None  # Without a width, lines are not wrapped.
    bold: bool = False

    def text(self, result: LookupResult) -> str:
        words = self.view.strings
        page = describe_entry(result.entry, self.view) if result.entry else None
        status = result.status or (page.statuses[0][0] if page and page.statuses else None)
        name = (page.type or page.name) if page else _one_line(result.name or "")
        url = self.view.registry.text(result.entry.pages, self.view.locale) if result.entry else ""
        if page:
            advice = self._entry_sections(page, result, status, url)
        else:
            advice = self._status_sections(result, status)
        sections: list[_HeadedText] = [
            (words["candidates"], self._entries(result.candidates)),
            (words["this_response"], self._members(result.body or {})),
            *advice,
        ]
        opening = self._section(
            self._heading(page, result, status), [name, *self._facts(page), self._caveat(result)]
        )
        rest = (self._section(*section) for section in sections if any(section[1]))
        return "\n".join([opening, *self._deprecation(page, url), *rest])

    def _entry_sections(
        self, page: EntryPage, result: LookupResult, status: int | None, url: str
    ) -> Iterator[_HeadedText]:
        words = self.view.strings
        if not page.lead:
            yield words["what_happened"], [page.title.text]
        for part, sections in page.parts.items():
            for section in sections if part != "reference" else ():
                if section.id == "retry":  # The response may change the page's answer.
                    yield section.heading, self._retry(result, status)
                else:
                    lines = [line for block in section.blocks for line in self._lines(block, url)]
                    yield section.heading, lines
        yield words["page"], [url]

    def _status_sections(self, result: LookupResult, status: int | None) -> Iterator[_HeadedText]:
        """Yield what can be said without an entry: the status's advice, and entries that may be meant."""
        registry, words = self.view.registry, self.view.strings
        yield words["may_i_retry"], self._retry(result, status)
        yield words["what_to_do"], [_plain(self.view.guidance(status or 0, "./"), registry.base_uri)]
        yield words["did_you_mean"], self._entries(result.near)
        same_status = [problem for problem in registry.problems if status in problem.statuses]
        yield words["types_of_status"], self._entries(same_status)

    def _lines(self, block: Block, url: str) -> list[str]:
        if isinstance(block, Prose):
            label = f"{self.view.strings['next_action']}: " if block.role == "next-action" else ""
            return [label + _plain(block.passage, url)]
        if isinstance(block, Items):
            return [
                _list_item(f"{number}. " if block.is_ordered else "- ", _plain(passage, url))
                for number, passage in enumerate(block.passages, start=1)
            ]
        if isinstance(block, Terms):
            return [_list_item("- ", f"{name}: {_plain(meaning, url)}") for name, meaning in block.meanings]
        links = block.links if isinstance(block, Links) else ()
        return [f"- {link.key}" + "".join(f" ({mark})" for mark in link.marks) for link in links]

    def _facts(self, page: EntryPage | None) -> list[str]:
        if page is None:
            return []
        facts = {
            "code": page.code if page.code != page.name else "",
            "group": page.group_link.title.text if page.group_link else "",
            "tags": ", ".join(label.text for label in page.tags.values()),
        }
        words = self.view.strings
        return [
            *(f"{words[name]}: {value}" for name, value in facts.items() if value),
            page.added or "",
            words["internal"] if page.is_internal else "",
            self.view.outdated_notice(page.outdated_parts) if page.outdated_parts else "",
        ]

    def _heading(self, page: EntryPage | None, result: LookupResult, status: int | None) -> str:
        title = page.title.text if page else ""
        if result.is_async or (page and not page.type):
            return ": ".join(filter(None, (self.view.strings["async_error"], title)))
        return f"{status} {title or phrase(status)}" if status else self.view.registry.name

    def _caveat(self, result: LookupResult) -> str:
        """Say why no single entry was found for a response. Return "" if one was."""
        if result.candidates:
            return self.view.say("several_groups")
        if result.entry or result.body is None:
            return ""
        key = "unknown_code" if result.is_code else "unknown_type" if result.name else "no_type"
        return self.view.say(key, name=self.view.registry.name)

    def _deprecation(self, page: EntryPage | None, url: str) -> list[str]:
        if not (page and (notice := page.deprecation)):
            return []
        successor = f"{notice.replacement_label}: {notice.replacement.key}" if notice.replacement else ""
        return [self._section(notice.headline, [successor, _plain(notice.note, url)])]

    def _members(self, body: Mapping[str, Any]) -> list[str]:
        names = [name for name in body if name not in ("type", "status", "code")]
        lines = [f"{_one_line(name)}: {_one_line(body[name])}" for name in names[:MAX_LISTED]]
        return lines + self._more(len(names))

    def _retry(self, result: LookupResult, status: int | None) -> list[str]:
        """Answer "may I retry?" as a client would decide it, by the type or else by the status."""
        entry, view = result.entry, self.view
        if status is None:
            return [view.strings["no_automatic_retry"]] if entry or result.is_async else []
        caveat, policy = "", view.policy_of_status(status)
        has_our_uri = (result.name or "").startswith(view.registry.base_uri)
        if isinstance(entry, ProblemType) and status in entry.statuses:
            policy = view.policy_of(entry)
        elif entry:
            caveat = view.say("other_status", status=status)
        elif result.body is not None and not (result.candidates or has_our_uri or result.may_be_ours):
            policy = view.policy_of_foreign_response(status)
        wait = ""
        if result.wait is not None and math.isfinite(result.wait) and policy.name != "never":
            wait = view.say("retry_after", seconds=f"{math.ceil(result.wait):,}")
        return [policy.answer, _plain(policy.text, ""), wait, caveat]

    def _entries(self, entries: Sequence[Entry]) -> list[str]:
        lines = []
        for entry in entries[:MAX_LISTED]:
            policy = f" ({self.view.policy_of(entry).label})" if isinstance(entry, ProblemType) else ""
            internal = f" ({self.view.strings['internal']})" if entry.internal else ""
            lines.append(f"- {entry.key}: {self.view.title(entry).text}{policy}{internal}")
        return lines + self._more(len(entries))

    def _more(self, total: int) -> list[str]:
        """Return the line that says how many items were left off a list, if any were."""
        return [self.view.say("more", count=f"{total - MAX_LISTED:,}")] if total > MAX_LISTED else []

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
    """Return a passage without markup. Its links are written out, resolved against the page's `url`."""
    if passage is None or not passage.is_markdown:
        return passage.text if passage else ""
    return plain_text(passage.text, urljoin(url, passage.base))


def _one_line(value: object) -> str:
    """Write a value from a response on one line, so that it cannot pass for a part of the explanation."""
    try:
        text = value if isinstance(value, str) else orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # The value is nested too deeply.
        text = "…"
    cut = text[:MAX_VALUE_CHARACTERS] + ("…" if len(text) > MAX_VALUE_CHARACTERS else "")
    return re.sub(r"[\t\r\n]+", " ", cut)


def _list_item(marker: str, text: str) -> str:
    return marker + text.replace("\n", "\n" + " " * len(marker))
