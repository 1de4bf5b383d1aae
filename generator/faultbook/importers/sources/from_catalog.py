"""A Faultbook catalog, without the defaults that it spells out."""

from typing import Any

from faultbook import schemas
from faultbook.catalog import read_catalog
from faultbook.errors import UserError
from faultbook.importers.records import Record, Source
from faultbook.importers.sources.documents import place_in
from faultbook.loader.document import Document
from faultbook.loader.examples import async_examples, problem_examples
from faultbook.model import AsyncError, Entry, ProblemType, Registry


def is_catalog(data: Any) -> bool:
    return isinstance(data, dict) and {"format", "base_uri"} <= data.keys()


def read_from_catalog(text: str, document: Document) -> Source:
    catalog = read_catalog(text.encode(), document.file)
    settings = {"name": catalog.name, "base_uri": catalog.base_uri, "locales": list(catalog.locales)}
    for fault in schemas.validator("settings").iter_errors(settings):
        raise UserError(
            f"{document.file} is not a Faultbook catalog: `{fault.instance_path[0]}` is malformed"
        )
    source = Source(document.file, "Faultbook catalog", catalog=catalog)
    for section in ("problems", "async_errors"):
        for index, entry in enumerate(getattr(catalog, section)):
            record = Record(place_in(document, section, index), code=entry.name)
            _fill(record, entry, catalog)
            source.records.append(record)
    return source


def _fill(record: Record, entry: Entry, catalog: Registry) -> None:
    names = ["title", "description", "causes", "resolution", "detail"]
    if isinstance(entry, ProblemType):
        record.type, record.statuses, record.members = entry.type, entry.statuses, dict(entry.members)
        record.lists["headers"] = list(entry.headers)
        record.values["retry"] = entry.retry
    else:
        record.kind = "async-error"
        names.append("next_action")
    record.texts = {
        (name, locale): text for name in names for locale, text in getattr(entry, name).items() if text
    }
    record.lists |= {"related": list(entry.related), "tags": list(entry.tags)}
    if old := entry.deprecated:
        details = {"since": old.since, "replaced_by": old.replaced_by, "note": dict(old.note)}
        record.values["deprecated"] = {name: value for name, value in details.items() if value} or True
    record.examples = _written_examples(entry, catalog)


def _written_examples(entry: Entry, catalog: Registry) -> list[dict[str, Any]]:
    """None where the loader would generate the same one."""
    first = catalog.locales[0]
    filled: dict[str, Any] = {"title": catalog.text(entry.title, first)}
    wire = {"detail": catalog.text(entry.detail, first)}
    blank = Document("", "", {})
    if isinstance(entry, AsyncError):
        filled["code"] = entry.code
        generated = async_examples(
            blank, filled | wire | {"next_action": catalog.text(entry.next_action, first)}
        )
    else:
        filled |= {"type": entry.type, "status": entry.status}
        generated = problem_examples(blank, filled | wire, entry.members, catalog)
    if entry.examples == generated:
        return []
    return [
        {name: value for name, value in body.items() if name not in filled or filled[name] != value}
        for body in entry.examples
    ]
