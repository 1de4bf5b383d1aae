"""Recorded responses. Only what all occurrences of an error share is taken, never a value of one."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from faultbook.findings import warning
from faultbook.importers.progress import progress
from faultbook.importers.records import Options, Record, Source, excerpt
from faultbook.importers.sources.cells import status_of, why_no_type
from faultbook.importers.sources.languages import locale_named, locale_of_texts
from faultbook.importers.sources.member_schemas import definition_from_value, is_extension
from faultbook.recordings import Recorded, async_errors, is_problem
from faultbook.runtime.statuses import ERROR_STATUSES

_HEADERS = ("Allow", "Proxy-Authenticate", "Retry-After", "WWW-Authenticate")
# An address, a path, a quotation or a number that is no status.
_VALUE_OF_ONE = re.compile(
    r"""@|(?<![A-Za-z])/\w|=|["“「]|(?<!\w)['‘`]|[0-9]{4}|[A-Za-z][0-9]+[A-Za-z]+[0-9]|[-_#][0-9]"""
    r"|(?<![A-Za-z0-9])(?![45][0-9][0-9](?![0-9]))[0-9]+(?![A-Za-z0-9])"
)
_MEMBER_NAME = re.compile(r"[A-Za-z_](?:[A-Za-z_-]|[0-9](?![0-9])){0,63}")


def read_recorded(responses: Iterable[Recorded], file: str, options: Options) -> Source:
    source = Source(file, "recorded responses")
    for response in progress(responses, "reading responses"):
        if response.defect:
            source.skip(response.place, f"this {response.defect}")
        elif is_problem(response):
            _add_problem(response, source, options)
        elif errors := list(async_errors(response)):
            for error in errors:
                _add_async_error(error, response, source, options)
        else:
            source.skip(response.place, "the response is no error")
    by_error: dict[tuple[str | None, str | None], list[Record]] = {}
    for record in source.records:
        by_error.setdefault((record.type, record.code), []).append(record)
    for records in by_error.values():
        _keep_what_is_shared(records, source)
    return source


def _add_problem(response: Recorded, source: Source, options: Options) -> None:
    body = response.body if isinstance(response.body, dict) else {}
    uri = body.get("type")
    if not isinstance(uri, str) or not uri:
        return source.skip(response.place, "the response has no problem `type`")
    if reason := why_no_type(uri):
        return source.skip(response.place, reason)
    record = Record(response.place, type=uri)
    stated = status_of(body.get("status"))
    if status := response.status or stated:
        if status not in ERROR_STATUSES:
            return source.skip(response.place, f"{status} is not an HTTP error status, 400 to 599")
        record.statuses = (status,)
    if stated and stated != status:
        message = f"{record.label}: the body's `status` is {stated}; the HTTP status {status} is kept"
        source.findings.append(warning("contradiction", response.place, message, ""))
    for name, value in body.items():
        if is_extension(name) and _MEMBER_NAME.fullmatch(name):
            record.members[name] = False
            record.definitions[name] = definition_from_value(value)
    if response.headers is not None:
        record.lists["headers"] = [name for name in _HEADERS if name.lower() in response.headers]
    return _add(record, body, response, source, options)


def _add_async_error(error: Any, response: Recorded, source: Source, options: Options) -> None:
    code = error.get("code") if isinstance(error, dict) else None
    if type(code) in (str, int) and str(code).strip():
        _add(Record(response.place, code=str(code), kind="async-error"), error, response, source, options)
    else:
        source.skip(response.place, "the failed resource's `error` has no `code`")


def _add(record: Record, body: dict[str, Any], response: Recorded, source: Source, options: Options) -> None:
    if isinstance(title := body.get("title"), str):
        sent = locale_named((response.headers or {}).get("content-language", ""), options.locales)
        record.set_text("title", sent or options.locale or locale_of_texts([title], options.locales), title)
    source.records.append(record)


def _keep_what_is_shared(records: list[Record], source: Source) -> None:
    """A title that holds a value, or changes from one response to the next, describes an occurrence."""
    for key in dict.fromkeys(key for record in records for key in record.texts):
        titled = [record for record in records if key in record.texts]
        titles = Counter(str(record.texts[key]) for record in titled)
        usual = titles.most_common(1)[0][0]
        is_steady = sum(titles[title] for title in titles if title.lower() == usual.lower()) * 2 > len(titled)
        is_kept = is_steady and not _VALUE_OF_ONE.search(usual)
        others = [record for record in titled if not is_kept or record.texts[key] != usual]
        for record in others:
            del record.texts[key]
        if is_kept and others:
            message = f"{others[0].label}: the title here is not the usual {excerpt(usual)}, which is kept"
            source.findings.append(warning("contradiction", others[0].place, message, ""))
        elif others:
            why = "seems to hold a value of one occurrence" if is_steady else "differs between responses"
            message = f"{others[0].label}: its title {why}, so it is not copied"
            source.findings.append(warning("left-out", others[0].place, message, ""))
    seen = [record.lists["headers"] for record in records if "headers" in record.lists]
    always = [name for name in _HEADERS if seen and all(name in names for names in seen)]
    for record in records:
        record.lists = {"headers": always} if always else {}
