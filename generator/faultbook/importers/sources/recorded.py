"""Recorded responses. Only what all occurrences of an error share is taken, never a value of one."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

from faultbook.common.findings import Place, note, warning
from faultbook.common.mappings import lists_by_key
from faultbook.common.progress import progress
from faultbook.common.report import counted
from faultbook.importers.records import (
    Options,
    Source,
    SourceRecord,
    definition_from_value,
    excerpt,
    is_extension,
)
from faultbook.importers.sources.cells import status_of, why_no_type
from faultbook.importers.sources.languages import locale_named, locale_of_texts
from faultbook.recordings.response import RecordedResponse, async_errors, is_problem
from faultbook.runtime.core.statuses import ERROR_STATUSES

# Of responses that say the same, those beyond this many are only counted, so that a long log fits in memory.
MAX_ALIKE = 100

_HEADERS = ("Allow", "Proxy-Authenticate", "Retry-After", "WWW-Authenticate")
# An address, a path, a quotation or a number that is no status.
_VALUE_OF_ONE = re.compile(
    r"""@|(?<![A-Za-z])/\w|=|["“「]|(?<!\w)['‘`]|[0-9]{4}|[A-Za-z][0-9]+[A-Za-z]+[0-9]|[-_#][0-9]"""
    r"|(?<![A-Za-z0-9])(?![45][0-9][0-9](?![0-9]))[0-9]+(?![A-Za-z0-9])"
)
_MEMBER_NAME = re.compile(r"[A-Za-z_](?:[A-Za-z_-]|[0-9](?![0-9])){0,63}")
# The parts of a URI that carry values, plain or percent-encoded.
_VALUES_IN_URI = (
    re.compile(r"(?<=//)[^/?#]*@"),  # a user and password
    re.compile(r"(?i)(?:[?;]|%3[FB])[^#]*"),  # a query, or path parameters
    re.compile(r"(?is)(?:^|[/:#])[^/:#]*?(?:=|%3D).*"),  # all from a `name=value` on
)


def read_recorded(responses: Iterable[RecordedResponse], file: str, options: Options) -> Source:
    reader = _ResponseCollector(Source(file, "recorded responses"), options)
    for response in progress(responses, "reading responses"):
        reader.read(response)
    return reader.finish()


class _ResponseCollector:
    def __init__(self, source: Source, options: Options) -> None:
        self.source = source
        self.options = options
        self.alike: Counter[Hashable] = Counter()
        self.warned: set[Hashable] = set()
        # By error and locale, over all responses. None counts titles seen only beyond `MAX_ALIKE`.
        self.titles: dict[Hashable, Counter[str | None]] = {}

    def read(self, response: RecordedResponse) -> None:
        if response.defect:
            self._skip(response, f"this {response.defect}")
        elif is_problem(response):
            self._add_problem(response)
        elif errors := list(async_errors(response)):
            for error in errors:
                self._add_async_error(error, response)
        else:
            self._skip(response, "the response is no error")

    def finish(self) -> Source:
        by_error = lists_by_key(((record.type, record.name), record) for record in self.source.records)
        for error, records in by_error.items():
            for locale in dict.fromkeys(locale for record in records for locale in record.locales):
                _keep_steady_title(records, locale, self.titles[error, locale], self.source)
            _keep_steady_headers(records)
        if repeats := sum(max(0, count - MAX_ALIKE) for count in self.alike.values()):
            message = (
                f"left out of the counts: {counted(repeats, 'record')}, each like {MAX_ALIKE:,} before it"
            )
            self.source.findings.append(note("repeats", Place(self.source.file), message))
        return self.source

    def _has_room_for(self, likeness: Hashable) -> bool:
        self.alike[likeness] += 1
        return self.alike[likeness] <= MAX_ALIKE

    def _skip(self, response: RecordedResponse, reason: str) -> None:
        if self._has_room_for(reason):
            self.source.skip(response.place, reason)

    def _warn_once(self, rule: str, record: SourceRecord, message: str) -> None:
        if (warned := (record.type, record.name, message)) not in self.warned:
            self.warned.add(warned)
            self.source.findings.append(warning(rule, record.place, f"{record.label}: {message}"))

    def _add_problem(self, response: RecordedResponse) -> None:
        body = response.body if isinstance(response.body, dict) else {}
        sent = body.get("type")
        if not isinstance(sent, str) or not (uri := _without_values(sent)):
            return self._skip(response, "the response has no problem `type`")
        if reason := why_no_type(uri):
            return self._skip(response, reason)
        record = SourceRecord(response.place, data={"type": uri}, is_native=True)
        stated = status_of(body.get("status"))
        if status := response.status or stated:
            if status not in ERROR_STATUSES:
                return self._skip(response, f"{status} is not an HTTP error status, 400 to 599")
            record.statuses = (status,)
        if stated and stated != status:
            message = f"the body's `status` is {stated}; the HTTP status {status} is kept"
            self._warn_once("contradiction", record, message)
        for name, value in body.items():
            if is_extension(name) and _MEMBER_NAME.fullmatch(name):
                record.add_member(name, definition_from_value(value))
        if response.headers is not None:
            record.data["headers"] = [name for name in _HEADERS if name.lower() in response.headers]
        return self._add(record, sent, body, response)

    def _add_async_error(self, error: Any, response: RecordedResponse) -> None:
        sent = error.get("code") if isinstance(error, dict) else None
        if type(sent) in (str, int) and (code := _without_values(str(sent))).strip():
            self._add(SourceRecord(response.place, code, "async-error"), str(sent), error, response)
        else:
            self._skip(response, "the failed resource's `error` has no `code`")

    def _add(
        self, record: SourceRecord, sent_name: str, body: dict[str, Any], response: RecordedResponse
    ) -> None:
        if sent_name != (record.type or record.name):
            self._warn_once(
                "left-out", record, "it came with a query, parameters or a user, which are not copied"
            )
        if isinstance(title := body.get("title"), str):
            locales = self.options.locales
            sent = locale_named((response.headers or {}).get("content-language", ""), locales)
            record.set_text("title", sent or self.options.locale or locale_of_texts([title], locales), title)
        error = (record.type, record.name)
        members = frozenset((name, use.schema.get("type")) for name, use in record.definitions.items())
        has_room = self._has_room_for(
            (error, record.statuses, members, str(record.data.get("headers")), tuple(record.locales))
        )
        if has_room:
            self.source.records.append(record)
        for locale, text in record.data.get("title", {}).items():
            titles, folded = self.titles.setdefault((error, locale), Counter()), text.lower()
            titles[folded if has_room or folded in titles else None] += 1


def _without_values(name: str) -> str:
    for part in _VALUES_IN_URI:
        name = part.sub("", name)
    return name


def _keep_steady_title(
    records: list[SourceRecord], locale: str, titles: Counter[str | None], source: Source
) -> None:
    """Drop a title that holds a value or varies between responses, because it describes one occurrence."""
    titled = [record for record in records if locale in record.locales]
    spellings: Counter[str] = Counter(record.data["title"][locale] for record in titled)
    usual = max(spellings, key=lambda title: (titles[title.lower()], spellings[title]))
    is_steady = titles[usual.lower()] * 2 > titles.total()
    is_copied = is_steady and not _VALUE_OF_ONE.search(usual)
    others = [record for record in titled if not is_copied or record.data["title"][locale] != usual]
    for record in others:
        del record.data["title"][locale]
    if is_copied and others:
        message = f"{others[0].label}: the title here is not the usual {excerpt(usual)}, which is kept"
        source.findings.append(warning("contradiction", others[0].place, message))
    elif others:
        why = "seems to hold a value of one occurrence" if is_steady else "differs between responses"
        message = f"{others[0].label}: its title {why}, so it is not copied"
        source.findings.append(warning("left-out", others[0].place, message))


def _keep_steady_headers(records: list[SourceRecord]) -> None:
    seen = [record.data["headers"] for record in records if "headers" in record.data]
    always = [name for name in _HEADERS if seen and all(name in names for names in seen)]
    for record in records:
        if "headers" in record.data:
            record.data["headers"] = always
