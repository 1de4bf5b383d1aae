"""An explanation as text for a terminal."""

import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from faultbook.explain.plain_text import plain_text
from faultbook.explain.subjects import Subject
from faultbook.model import AsyncError, Entry, ProblemType, Registry, Text, TextList
from faultbook.report import printable
from faultbook.runtime.statuses import phrase
from faultbook.templating import retry_advice

MAX_VALUE_CHARACTERS = 500
MAX_LISTED = 20  # members of a body, and types of a status

Section = tuple[str, Sequence[str]]

_MARKER = re.compile(r" *(?:- |[0-9]+\. )?")


@dataclass(frozen=True, kw_only=True)
class Explainer:
    registry: Registry
    locale: str
    words: dict[str, Any]  # the `entry` and `explain` topics
    width: int | None = None  # None: lines are not wrapped
    bold: bool = False

    def text(self, subject: Subject) -> str:
        entry = subject.entry
        status = subject.status or (entry.status if isinstance(entry, ProblemType) else None)
        row = self.registry.statuses.get(status or 0)
        page = self._text(entry.pages) if entry else self.registry.base_uri
        guidance = plain_text(self._text(row.guidance), page) if row else ""
        sections: list[Section] = [
            (self._heading(subject, status), [_name(subject), self._caveat(subject)]),
            (self.words["deprecated"], self._deprecation(entry, page)),
            (self.words["this_response"], self._members(subject.body or {})),
            (self.words["what_happened"], [self._description(entry, page)] if entry else []),
            (self.words["may_i_retry"], self._retry(subject, status)),
            (self.words["what_to_do"], self._steps(subject, page) or [guidance]),
            (self.words["causes"], _bulleted(self._list(entry.causes, page)) if entry else []),
            (self.words["related"], _bulleted(entry.related) if entry else []),
            (self.words["did_you_mean"], self._entries(subject.near)),
            (self.words["types_of_status"], [] if entry else self._entries(self._types_of(status))),
            (self.words["page"], [page] if entry else []),
        ]
        shown = (section for index, section in enumerate(sections) if index == 0 or any(section[1]))
        return "\n".join(self._section(*section) for section in shown)

    def _heading(self, subject: Subject, status: int | None) -> str:
        title = self._text(subject.entry.title) if subject.entry else ""
        if subject.is_async or isinstance(subject.entry, AsyncError):
            return f"{self.words['async_error']}: {title}" if title else str(self.words["async_error"])
        return f"{status} {title or phrase(status)}" if status else self.registry.name

    def _caveat(self, subject: Subject) -> str:
        if subject.entry or subject.body is None:
            return ""
        key = "unknown_code" if subject.is_code else "unknown_type" if subject.name else "no_type"
        return self._say(key, name=self.registry.name)

    def _deprecation(self, entry: Entry | None, page: str) -> list[str]:
        if not (entry and (deprecated := entry.deprecated)):
            return []
        return [
            self._say("deprecated_since", since=deprecated.since)
            if deprecated.since
            else self._say("deprecated"),
            f"{self.words['replaced_by']}: {deprecated.replaced_by}" if deprecated.replaced_by else "",
            plain_text(self._text(deprecated.note), page),
        ]

    def _members(self, body: Mapping[str, Any]) -> list[str]:
        names = [name for name in body if name not in ("type", "status", "code")]
        lines = [f"{_one_line(name)}: {_one_line(body[name])}" for name in names[:MAX_LISTED]]
        return lines + self._more(len(names))

    def _description(self, entry: Entry, page: str) -> str:
        return (
            plain_text(self._text(entry.description), page)
            or self._text(entry.detail)
            or self._text(entry.title)
        )

    def _retry(self, subject: Subject, status: int | None) -> list[str]:
        entry = subject.entry
        if status is None:
            return [self.words["no_automatic_retry"]] if entry or subject.is_async else []
        caveat, policy = "", self.registry.policy_for(status)
        if isinstance(entry, ProblemType) and status in entry.statuses:
            policy = entry.retry
        elif entry:
            caveat = self._say("other_status", status=status)
        verdict, advice = retry_advice(self.words, self.registry, policy)
        wait = ""
        if subject.wait is not None and math.isfinite(subject.wait) and policy != "never":
            wait = self._say("retry_after", seconds=f"{math.ceil(subject.wait):,}")
        return [verdict, plain_text(advice, ""), wait, caveat]

    def _steps(self, subject: Subject, page: str) -> list[str]:
        entry = subject.entry
        steps = self._list(entry.resolution, page) if entry else []
        lines = [_hanging(f"{number}. ", step) for number, step in enumerate(steps, start=1)]
        if isinstance(entry, AsyncError) and entry.next_action:
            lines.insert(0, f"{self.words['next_action']}: {self._text(entry.next_action)}")
        return lines

    def _types_of(self, status: int | None) -> list[ProblemType]:
        return [entry for entry in self.registry.problems if status in entry.statuses]

    def _entries(self, entries: Sequence[Entry]) -> list[str]:
        lines = []
        for entry in entries[:MAX_LISTED]:
            policy = (
                f" ({self.words['retry'][entry.retry]['label']})" if isinstance(entry, ProblemType) else ""
            )
            lines.append(f"- {entry.key}: {self._text(entry.title)}{policy}")
        return lines + self._more(len(entries))

    def _more(self, total: int) -> list[str]:
        return [self._say("more", count=f"{total - MAX_LISTED:,}")] if total > MAX_LISTED else []

    def _text(self, field: Text) -> str:
        return self.registry.text(field, self.locale)

    def _list(self, field: TextList, page: str) -> list[str]:
        shown = self.registry.shown_locale(field, self.locale)
        return [plain_text(item, page) for item in field[shown]] if shown else []

    def _say(self, key: str, **values: object) -> str:
        text: str = self.words[key]
        for name, value in values.items():
            text = text.replace(f"{{{name}}}", str(value))
        return text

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


def _name(subject: Subject) -> str:
    entry = subject.entry
    return (
        entry.type
        if isinstance(entry, ProblemType)
        else entry.name
        if entry
        else _one_line(subject.name or "")
    )


def _one_line(value: object) -> str:
    """A value from a response. On one line, it cannot pass for a part of the explanation."""
    try:
        text = value if isinstance(value, str) else orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # nested too deeply
        text = "…"
    cut = text[:MAX_VALUE_CHARACTERS] + ("…" if len(text) > MAX_VALUE_CHARACTERS else "")
    return re.sub(r"[\t\r\n]+", " ", cut)


def _bulleted(items: Iterable[str]) -> list[str]:
    return [_hanging("- ", item) for item in items]


def _hanging(marker: str, text: str) -> str:
    return marker + text.replace("\n", "\n" + " " * len(marker))
