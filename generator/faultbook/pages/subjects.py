"""What a query or a recorded response is about. `terminal` puts it into words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from faultbook.common.findings import UserError
from faultbook.common.suggest import listed, nearest
from faultbook.recordings.record import Recorded, async_errors, is_problem
from faultbook.registry.model import Entry, Registry
from faultbook.runtime.parsing import resolved_type
from faultbook.runtime.problems import BLANK
from faultbook.runtime.retry_after import retry_after

_STATUS = re.compile(r"(?i)(?:HTTP\s*)?([45][0-9][0-9])(?:\s+[a-z ]+)?")


@dataclass(frozen=True, kw_only=True)
class Subject:
    """One thing to explain: an entry, or else as much as is known of an error."""

    entry: Entry | None = None
    status: int | None = None
    name: str | None = None  # the type or code that a response gave
    url: str | None = None  # the response's, for a relative type
    is_async: bool = False
    is_code: bool = False  # named by a `code`, which alone does not show that the request was accepted
    body: Mapping[str, Any] | None = None  # None unless it came from a response
    wait: float | None = None
    near: Sequence[Entry] = ()


# A query's text, or the errors found in responses.
Question = str | Sequence[Subject]


def errors_in(responses: Iterable[Recorded]) -> list[Subject]:
    """The first occurrence of each kind of error."""
    found: dict[object, Subject] = {}
    defect = ""
    for response in responses:
        defect = defect or (response.defect and f"{response.file}:{response.line} {response.defect}")
        for subject in _errors_of(response):
            found.setdefault((subject.is_async, subject.is_code, subject.name, subject.status), subject)
    if not found:
        raise UserError(
            defect or "the input holds no error",
            hint="give a problem's body, a failed resource, or the output of `curl -i`",
        )
    return list(found.values())


def _errors_of(response: Recorded) -> Iterator[Subject]:
    body = response.body if isinstance(response.body, dict) else {}
    if is_problem(response):
        stated = (
            _STATUS.fullmatch(str(body.get("status"))) if isinstance(body.get("status"), int | str) else None
        )
        yield Subject(
            status=response.status or (int(stated[1]) if stated else None),
            name=_type_of(body),
            url=response.url,
            body=body,
            wait=retry_after(response.headers or {}),
        )
        return
    failed = [error for error in async_errors(response) if isinstance(error, dict) and error is not body]
    # A failed resource need not say `"status": "failed"`, and its error may be pasted alone.
    coded = [error for error in (body.get("error"), body) if isinstance(error, dict) and "code" in error]
    for error in failed or coded[:1]:
        code = error.get("code")
        name = code if isinstance(code, str) else None
        yield Subject(is_async=bool(failed), is_code=True, name=name, body=error)


def _type_of(body: Mapping[str, Any]) -> str | None:
    uri = body.get("type")
    return uri if isinstance(uri, str) and uri not in ("", BLANK) else None


def answer(question: Question, registry: Registry) -> list[Subject]:
    if subjects := _match(question, registry):
        return [_with_near_misses(subject, registry) for subject in subjects]
    assert isinstance(question, str)
    near = [entry.key for entry in _near(question, registry.entries.values())]
    raise UserError(
        f"{registry.name} has no error `{question[:200]}`",
        hint=f"did you mean {listed(near)}?"
        if near
        else "give a slug, a type URI, an asynchronous code, a status from 400 to 599, or `-` and a response",
    )


def answer_from_project(question: Question, root: Path) -> tuple[list[Subject], Registry]:
    """Reads only the entries that the question names, when they are enough."""
    # Imported late: a run from a catalog needs no YAML.
    from faultbook.registry.check import require_sound
    from faultbook.registry.loader.project import load_entries, load_settings

    project = load_settings(root)
    texts = [question] if isinstance(question, str) else [subject.name or "" for subject in question]
    names = {_last_segment(text) for text in texts}
    named = {source.file for source in project.listing.entries if source.name in names}
    project = require_sound(load_entries(project, only=named))
    subjects = _match(question, project.registry)
    if subjects and all(subject.entry for subject in subjects):
        # The page shows the entries that it links to. An earlier name may need any other for its text.
        linked = {key for entry in project.registry.entries.values() for key in entry.linked_keys}
        files = {source.file for source in project.listing.entries if source.key in linked}
        registry = require_sound(load_entries(project, only=files)).registry
        if linked <= registry.entries.keys() and not any(
            each.renamed_to for each in registry.entries.values()
        ):
            return subjects, registry
    registry = require_sound(load_entries(load_settings(root))).registry
    return answer(question, registry), registry


def _match(question: Question, registry: Registry) -> list[Subject]:
    if not isinstance(question, str):
        by_type: dict[str, Entry] = {entry.type: entry for entry in registry.problems}
        by_code: dict[str, Entry] = {entry.code: entry for entry in registry.async_errors}
        names = [each.name and resolved_type(each.name, each.url, by_type) for each in question]
        return [
            replace(subject, name=name, entry=(by_code if subject.is_code else by_type).get(name or ""))
            for subject, name in zip(question, names, strict=True)
        ]
    query = unicodedata.normalize("NFKC", question).strip().strip("\"'`<>,")
    entries = registry.entries.values()
    found = [entry for entry in entries if query in (entry.name, entry.key, getattr(entry, "type", None))]
    if not found and "://" in query:
        page = _page_address(query)
        found = [entry for entry in entries if page in map(_page_address, entry.pages.values())]
    if not found and (status := _STATUS.fullmatch(query)):
        return [Subject(status=int(status[1]))]
    if not found:  # as people type or paste it: another case, or the title
        found = [entry for entry in entries if _folded(query) in _spellings(entry)]
    return [Subject(entry=entry) for entry in found]


def _with_near_misses(subject: Subject, registry: Registry) -> Subject:
    if subject.entry or not subject.name:
        return subject
    among: Iterable[Entry] = registry.entries.values() if subject.is_code else registry.problems
    return replace(subject, near=_near(subject.name, registry.async_errors if subject.is_async else among))


def _near(text: str, entries: Iterable[Entry]) -> list[Entry]:
    word = _folded(_last_segment(text))
    by_name = {entry.name: entry for entry in entries}
    holding = (name for name, entry in by_name.items() if any(word in each for each in _spellings(entry)))
    names = dict.fromkeys((*nearest(word, by_name), *(holding if len(word) > 1 else ())))
    if not names:  # the misspelt start of a name
        starts = nearest(word, {name[: len(word)] for name in by_name}, limit=1)
        names = dict.fromkeys(name for name in by_name if name[: len(word)] in starts)
    return [by_name[name] for name in list(names)[:5]]


def _spellings(entry: Entry) -> list[str]:
    return [_folded(text) for text in (entry.name, *entry.title.values())]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("_", "-").replace(" ", "-")


def _page_address(url: str) -> str:
    address = unquote(url.partition("://")[2].partition("#")[0].partition("?")[0])
    return address.removesuffix("index.html").removesuffix(".json").rstrip("/")


def _last_segment(text: str) -> str:
    return re.split(r"[/:]", _page_address(text) if "://" in text else text.strip().rstrip("/"))[-1]
