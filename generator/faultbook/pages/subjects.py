"""What a query or a recorded response is about. `terminal` puts it into words."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from faultbook.common.findings import UserError
from faultbook.common.mappings import lists_by_key
from faultbook.common.suggest import listed, nearest
from faultbook.recordings.record import Recorded, async_errors, is_problem, stated_statuses
from faultbook.registry.groups import narrowed
from faultbook.registry.model import Entry, ProblemType, Registry
from faultbook.runtime.parsing import find_code, resolved_type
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
    candidates: Sequence[Entry] = ()  # where a code or a bare name fits several groups


# A query's text, or the errors found in responses.
Question = str | Sequence[Subject]


def errors_in(responses: Iterable[Recorded], code_member: str) -> list[Subject]:
    """The first occurrence of each kind of error."""
    found: dict[object, Subject] = {}
    defect = ""
    for response in responses:
        defect = defect or (response.defect and f"{response.file}:{response.line} {response.defect}")
        for subject in _errors_of(response, code_member):
            codes = () if subject.name and not subject.is_code else _codes(subject.body or {}, code_member)
            kind = (subject.is_async, subject.is_code, subject.name, subject.status, *codes)
            found.setdefault(kind, subject)
    if not found:
        raise UserError(
            defect or "the input holds no error",
            hint="give a problem's body, a failed resource, or the output of `curl -i`",
        )
    return list(found.values())


def _codes(body: Mapping[str, Any], member: str) -> tuple[str | None, ...]:
    """Both that a body may hold: only the registry can tell which one counts."""
    return find_code(body, member, ())[0], find_code({"error": body.get("error")}, member, ())[0]


def _errors_of(response: Recorded, code_member: str) -> Iterator[Subject]:
    body = response.body if isinstance(response.body, dict) else {}
    if is_problem(response):
        yield Subject(
            status=response.status or _stated_status(body),
            name=_type_of(body),
            url=response.url,
            body=body,
            wait=retry_after(response.headers or {}),
        )
        return
    failed = [error for error in async_errors(response) if isinstance(error, dict) and error is not body]
    for error in failed:
        yield Subject(is_async=True, is_code=True, name=find_code(error, "code", ())[0], body=error)
    if failed:
        return
    if status := _stated_status(body):  # a framework's own body, such as `{"statusCode": 429}`
        yield Subject(status=status, body=body)
    # A failed resource need not say `"status": "failed"`, and any error may be pasted without its status.
    elif code := find_code(body, code_member, ())[0] or find_code(body, "code", ())[0]:
        yield Subject(is_code=True, name=code, body=body)


def _stated_status(body: dict[str, Any]) -> int | None:
    written = (str(each) for each in stated_statuses(body) if isinstance(each, int | str))
    return next((int(found[1]) for each in written if (found := _STATUS.fullmatch(each))), None)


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
        else "give a slug, a type URI, a code, a status from 400 to 599, or `-` and a response",
    )


def answer_from_project(
    ask: Callable[[str], Question], root: Path, group: str | None
) -> tuple[list[Subject], Registry]:
    """`ask` takes `code_member`. Reads only the entries that the question names, when they are enough."""
    # Imported late: a run from a catalog needs no YAML.
    from faultbook.registry.check import require_sound
    from faultbook.registry.loader.project import load_entries, load_settings

    project = load_settings(root)
    question = ask(project.registry.code_member)
    texts = [question] if isinstance(question, str) else [subject.name or "" for subject in question]
    names = {_last_segment(text) for text in texts}
    named = {source.file for source in project.listing.entries if _last_segment(source.name) in names}
    project = require_sound(load_entries(project, only=named))
    subjects = _match(question, project.registry)
    # An unread entry may use a row of the settings that looks like a note so far.
    is_enough = subjects and not project.notes and all(_is_certain(subject, question) for subject in subjects)
    if is_enough and not group:
        # The page shows the entries that it links to. A deprecated one may lead on to any other.
        linked = {key for entry in project.registry.entries.values() for key in entry.linked_keys}
        files = {source.file for source in project.listing.entries if source.key in linked}
        registry = require_sound(load_entries(project, only=files)).registry
        if linked <= registry.entries.keys() and not any(
            each.deprecated for each in registry.entries.values()
        ):
            return subjects, registry
    registry = narrowed(require_sound(load_entries(load_settings(root))).registry, group)
    return answer(question, registry), registry


def _is_certain(subject: Subject, question: Question) -> bool:
    """Whether no unread entry could fit as well. Any file may hold a problem type's code."""
    if not (entry := subject.entry):
        return False
    if isinstance(question, str):
        return question in _addresses(entry) or "://" in question
    return subject.is_async or subject.name in _addresses(entry)


def _match(question: Question, registry: Registry) -> list[Subject]:
    if not isinstance(question, str):
        by_type = {entry.type: entry for entry in registry.problems}
        return _once_each([_recognised(subject, registry, by_type) for subject in question])
    query = unicodedata.normalize("NFKC", question).strip().strip("\"'`<>,")
    entries = registry.entries.values()
    found = [entry for entry in entries if query in _addresses(entry)]
    if not found and "://" in query:
        page = _page_address(query)
        found = [entry for entry in entries if page in map(_page_address, entry.pages.values())]
    if found:
        return [Subject(entry=entry) for entry in found]
    status = _STATUS.fullmatch(query)
    others = [Subject(status=int(status[1]))] if status else []  # a code may look like one
    if short := _by_short_name(query, registry, str) or _by_short_name(query, registry, _folded):
        return [_one_of(short, Subject(name=query)), *others]
    if query in registry.field_errors:  # its message is on the pages of the types that carry it
        others += [Subject(entry=entry) for entry in registry.problems if "errors" in entry.members]
    # As people type or paste it: another case, or the title.
    return others or [Subject(entry=entry) for entry in entries if _folded(query) in _spellings(entry)]


def _addresses(entry: Entry) -> tuple[str, ...]:
    return (entry.name, entry.key, *([entry.type] if isinstance(entry, ProblemType) else []))


def _by_short_name(query: str, registry: Registry, spelled: Callable[[str], str]) -> list[Entry]:
    """The entries with this code, or with this name inside their group."""
    wanted = spelled(query)
    coded = [
        entry for code, entries in registry.by_code.items() if spelled(code) == wanted for entry in entries
    ]
    named = [each for each in registry.problems if each.group and spelled(_last_segment(each.slug)) == wanted]
    return list({entry.key: entry for entry in (*coded, *named)}.values())


def _recognised(subject: Subject, registry: Registry, by_type: Mapping[str, Entry]) -> Subject:
    """As the runtime's `parse` and `parse_async` do."""
    if subject.is_async:
        return _one_of(registry.async_errors_by_code.get(subject.name or "", ()), subject)
    if subject.name and not subject.is_code:
        uri = resolved_type(subject.name, subject.url, by_type)
        return replace(subject, name=uri, entry=by_type.get(uri))
    ways: list[tuple[str, Mapping[str, Sequence[Entry]]]] = [
        (registry.code_member, registry.problems_by_code)
    ]
    if subject.is_code:  # without an error status, it may be a failed resource's
        ways.append(("code", registry.async_errors_by_code))
    for member, by_code in ways:
        code, holder = find_code(subject.body or {}, member, by_code)
        if entries := by_code.get(code or ""):
            return _one_of(
                entries, replace(subject, name=code, body=holder if subject.is_code else subject.body)
            )
    return subject


def _one_of(entries: Sequence[Entry], subject: Subject) -> Subject:
    return replace(subject, entry=entries[0]) if len(entries) == 1 else replace(subject, candidates=entries)


def _once_each(subjects: Sequence[Subject]) -> list[Subject]:
    """Codes that the registry lacks do not tell two problems apart."""
    found: dict[object, Subject] = {}
    for subject in subjects:
        found.setdefault((subject.is_async, subject.is_code, subject.name, subject.status), subject)
    return list(found.values())


def _with_near_misses(subject: Subject, registry: Registry) -> Subject:
    if subject.entry or subject.candidates or not subject.name:
        return subject
    among: Iterable[Entry] = registry.entries.values() if subject.is_code else registry.problems
    return replace(subject, near=_near(subject.name, registry.async_errors if subject.is_async else among))


def _near(text: str, entries: Iterable[Entry]) -> list[Entry]:
    word = _folded(_last_segment(text))
    by_name = {entry.name: entry for entry in entries}
    holding = (name for name, entry in by_name.items() if any(word in each for each in _spellings(entry)))
    pairs = ((each, name) for name, entry in by_name.items() for each in (_last_segment(name), entry.code))
    short = lists_by_key((_folded(each), name) for each, name in pairs if each)  # groups may share one
    alike = (name for each in nearest(word, short) for name in short[each])
    names = dict.fromkeys((*alike, *(holding if len(word) > 1 else ())))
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
