"""Finding entries by what someone types: a slug, a URI, a code, a title or a status."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from faultbook.common.findings import UserError
from faultbook.common.mappings import lists_by_key
from faultbook.common.suggest import listed, nearest
from faultbook.explain.result import LookupResult, error_status
from faultbook.registry.model import Entry, ProblemType, Registry

_MOST_SIMILAR = 5


def no_such_error(query: str, registry: Registry) -> UserError:
    """Return the error for a query that names nothing, with the near misses."""
    similar = [entry.key for entry in similar_entries(query, registry.entries.values())]
    usage = "give a slug, a type URI, a code, a status from 400 to 599, or `-` and a response"
    hint = f"did you mean {listed(similar)}?" if similar else usage
    return UserError(f"{registry.name} has no error `{query[:200]}`", hint)


def named_by(query: str, registry: Registry) -> list[LookupResult]:
    """Return what the whole query names. The ways to name an entry are tried from the most exact."""
    query = unicodedata.normalize("NFKC", query).strip().strip("\"'`<>,")
    entries = registry.entries.values()
    found = [entry for entry in entries if query in _exact_names(entry)]
    if not found and "://" in query:
        page = page_address(query)
        found = [entry for entry in entries if page in map(page_address, entry.pages.values())]
    if found:
        return [LookupResult(entry=entry) for entry in found]

    # A code may look like a status, and then both are explained.
    others = [LookupResult(status=status)] if (status := error_status(query)) else []
    for normalise in (str, _folded):
        if found := _by_code_or_file_name(query, registry, normalise):
            return [LookupResult(name=query).matched_to(found), *others]
    if query in registry.field_errors:  # Its message is on the pages of the types that carry field errors.
        others += [
            LookupResult(entry=problem) for problem in registry.problems if "errors" in problem.members
        ]
    return others or [LookupResult(entry=entry) for entry in entries if _folded(query) in _loose_names(entry)]


def _by_code_or_file_name(query: str, registry: Registry, normalise: Callable[[str], str]) -> list[Entry]:
    """Return the entries that have this code, or this name inside their group, once both are normalised."""
    wanted = normalise(query)
    found = [
        entry for code, entries in registry.by_code.items() if normalise(code) == wanted for entry in entries
    ]
    grouped = (problem for problem in registry.problems if problem.group)
    found += [problem for problem in grouped if normalise(_last_segment(problem.slug)) == wanted]
    return list({entry.key: entry for entry in found}.values())


def similar_entries(text: str, entries: Iterable[Entry]) -> list[Entry]:
    """Return the few entries whose name, code or title is near to the text, holds it, or is in it."""
    word = _folded(_last_segment(text))
    by_name = {entry.name: entry for entry in entries}
    by_short_name = lists_by_key(
        (_folded(short_name), name)
        for name, entry in by_name.items()
        for short_name in (_last_segment(name), entry.code)
        if short_name
    )
    names = [name for short_name in nearest(word, by_short_name) for name in by_short_name[short_name]]
    whole = _folded(text)
    for name, entry in by_name.items() if len(word) > 1 else ():
        owns = [*_loose_names(entry), _folded(entry.code or "")]
        if any(word in own or (len(own) > 3 and own in whole) for own in owns):
            names.append(name)
    if not names:  # The text may be the misspelt start of a name.
        starts = nearest(word, {name[: len(word)] for name in by_name}, limit=1)
        names = [name for name in by_name if name[: len(word)] in starts]
    return [by_name[name] for name in dict.fromkeys(names)][:_MOST_SIMILAR]


def _exact_names(entry: Entry) -> tuple[str, ...]:
    return (entry.name, entry.key, *([entry.type] if isinstance(entry, ProblemType) else []))


def _loose_names(entry: Entry) -> list[str]:
    return [_folded(text) for text in (entry.name, *entry.title.values())]


def _folded(text: str) -> str:
    """Return the text without the differences of width, letter case and the separator between words."""
    return unicodedata.normalize("NFKC", text).casefold().replace("_", "-").replace(" ", "-")


def page_address(url: str) -> str:
    """Reduce the URL of a page, or of its JSON file, to the part that all its spellings share."""
    address = unquote(url.partition("://")[2].partition("#")[0].partition("?")[0])
    return address.removesuffix("index.html").removesuffix(".json").rstrip("/")


def _last_segment(text: str) -> str:
    return re.split(r"[/:]", page_address(text) if "://" in text else text.strip().rstrip("/"))[-1]
