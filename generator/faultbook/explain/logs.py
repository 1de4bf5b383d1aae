"""Listing the errors in a response, a log or a traceback: every error that it names, the last first.

The site's `logs.js` follows the same rules, and tests/explain/logs.json holds the cases for both.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from faultbook.explain.mentions import Mentions
from faultbook.explain.responses import errors_in, is_identified, with_near_misses
from faultbook.explain.result import LookupResult
from faultbook.recordings.log_lines import LogRecord, log_records, statuses_in
from faultbook.registry.model import Entry, ProblemType, Registry
from faultbook.runtime.core.statuses import PHRASES

# Messages are slow to look for, so only this many characters at the end are compared with them.
_MOST_QUOTING = 100_000
# requests and httpx write these words beside a status.
_CLIENTS_WORDS = r"(?<=\d )(?:Client|Server) Error|(?:Client|Server) error(?= '\d)"
# A traceback's frames and the source that it quotes are not what went wrong.
_FRAMES = re.compile(
    r'(?m)^(.*  )File "[^"\n]*", line \d+(?:, in \S+)?\r?$(?:\n\1 .*)*'  # Python
    r'|\\n  File \\"(?:\\n {4}|(?!\\n).){0,2000}(?=\\n)'  # Python, inside a JSON string
    r"|^[ \t]+at .*\)|^.*\n[ \t]*\^+\r?$"  # Java and Node, which puts carets below its source
)


def errors_in_log(text: str, registry: Registry) -> list[LookupResult]:
    """Return the last occurrence of each kind of error in a text, from its end to its start."""
    mentions = Mentions(registry)
    # A status's words may be an entry's title too, but any proxy or client writes them.
    phrases = [PHRASES[status] for status in sorted(set(statuses_in(text))) if status in PHRASES]
    stock_words = re.compile("|".join([_CLIENTS_WORDS, *phrases]))
    errors: list[LookupResult] = []
    for record in log_records(_FRAMES.sub("", text)):
        for error in _errors_in_record(record, registry, mentions, stock_words):
            if errors and _is_echo(error, errors[-1]):
                continue
            while errors and _is_echo(errors[-1], error):
                errors.pop()
            errors.append(error)
    # A code that the registry lacks may be the logger's own, so it counts only if there is nothing else.
    sure = [error for error in errors if is_identified(error) or error.status or error.is_async]
    last_of_kind: dict[object, LookupResult] = {}
    for error in reversed(sure or errors):
        kind = tuple(entry.key for entry in error.entries) or (error.name, error.status)
        last_of_kind.setdefault(kind, error)
    return [with_near_misses(error, registry) for error in last_of_kind.values()]


def _is_echo(error: LookupResult, neighbour: LookupResult) -> bool:
    """Say whether an error only mentions its neighbour, as a traceback does the body logged before it."""
    if not error.is_mention:
        return False
    if error.entries:
        return any(entry is neighbour.entry for entry in error.entries)
    return error.status == neighbour.status or _has_status(neighbour.entries, error.status)


def _has_status(entries: Sequence[Entry], status: int | None) -> bool:
    return any(isinstance(entry, ProblemType) and status in entry.statuses for entry in entries)


def _with_status(errors: list[LookupResult], status: int | None) -> list[LookupResult]:
    """Add the status that a line states as an error of its own, unless one of the line's errors has it."""
    if not status or any(error.status == status or _has_status(error.entries, status) for error in errors):
        return errors
    return [LookupResult(status=status, body={}, is_mention=True), *errors]


def _last_status(record: LogRecord, text: str) -> int | None:
    return None if record.has_head else next(reversed(statuses_in(text)), None)


def _errors_in_record(
    record: LogRecord, registry: Registry, mentions: Mentions, stock_words: re.Pattern[str]
) -> list[LookupResult]:
    """List a record's errors: its bodies' or else those that it mentions, and any other status."""
    errors = [error for response in record.responses for error in errors_in(response, registry)]
    if any(map(is_identified, errors)):
        # A HAR file is one record, and those of its responses that have only a status count too.
        statuses = {None, *(error.status for error in errors if is_identified(error))}
        errors = [error for error in errors if is_identified(error) or error.status not in statuses]
        return _with_status(errors, _last_status(record, record.text.partition("{")[0]))
    responses = [error for error in errors if error.status]
    if len(responses) > 1:
        return responses

    line = record.plain_text
    found = mentions.in_line(stock_words.sub("", line), with_messages=record.characters_after < _MOST_QUOTING)
    if responses:  # It names no asynchronous error, because that comes in a response that succeeded.
        response = replace(responses[0], is_mention=True)
        problems = [entries for entries in found if isinstance(entries[0], ProblemType)]
        return [response.matched_to(entries) for entries in problems] or responses
    status = _last_status(record, line)
    mentioned = [
        LookupResult(status=status if _has_status(entries, status) else None, is_mention=True).matched_to(
            entries
        )
        for entries in found
    ]
    return _with_status(mentioned, status) or errors
