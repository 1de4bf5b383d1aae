"""Reading a Faultbook catalog back into the files that it could have been made from."""

from typing import Any

from faultbook.common.findings import Place, UserError, note
from faultbook.importers.records import Source, SourceRecord, without_fixed_members
from faultbook.openapi.references import Node
from faultbook.registry import schemas
from faultbook.registry.addresses import Addresses
from faultbook.registry.catalog_reader import read_catalog
from faultbook.registry.errors_member import without_built_in_member
from faultbook.registry.fields import file_fields, write_record
from faultbook.registry.loader.discover import EntryFile
from faultbook.registry.loader.resolve import NEVER_INHERITED, resolve_entry
from faultbook.registry.model import RECORD_CLASSES, Entry, FileKind, ProblemType, Registry
from faultbook.runtime.core.statuses import default_policy
from faultbook.yaml_files.document import Document

_SECTIONS: dict[str, FileKind] = {"problems": "problem", "async_errors": "async-error"}


def is_catalog(data: Any) -> bool:
    return isinstance(data, dict) and {"format", "base_uri"} <= data.keys()


def read_from_catalog(text: str, document: Document) -> Source:
    catalog = read_catalog(text.encode(), document.file, internal=True)
    for fault in schemas.validator("settings").iter_errors(write_record(catalog)):
        raise UserError(
            f"{document.file} is not a Faultbook catalog: `{fault.instance_path[0]}` is malformed"
        )
    source = Source(document.file, "Faultbook catalog", catalog=without_built_in_member(catalog))
    for section, kind in _SECTIONS.items():
        for index, entry in enumerate(getattr(catalog, section)):
            place, data = Node(document, (section, index), None).place, _written(entry, kind, catalog)
            name = entry.name.rpartition("/")[2]
            record = SourceRecord(
                place, name, kind, data, group=entry.group, source_key=entry.key, is_native=True
            )
            if isinstance(entry, ProblemType) and entry.retry != default_policy(entry.status):
                record.resolved_retry = entry.retry  # the catalog may state it for the whole status
            source.records.append(record)
    if any(problem.operations for problem in catalog.problems):
        message = (
            "the operations that return each type are not imported: they come from the API's own documents"
        )
        source.findings.append(note("left-out", Place(document.file), message, "list those under `openapi`"))
    return source


def _written(entry: Entry, kind: FileKind, catalog: Registry) -> dict[str, Any]:
    """Write an entry as in its file: without generated examples, or what an earlier name inherits."""
    data = write_record(entry)
    del data["examples"]
    if isinstance(entry, ProblemType) and catalog.has_default_policy(entry):
        del data["retry"]
    successor = catalog.entries.get(entry.renamed_to or "")
    for name, field in file_fields(RECORD_CLASSES[kind]).items() if successor else ():
        if name not in NEVER_INHERITED:
            data.pop(name, None)
            if (own := getattr(entry, name)) != getattr(successor, name):
                data[name] = field.kind.write(own)
    inherits_a_default = isinstance(successor, ProblemType) and not successor.retry_stated
    if inherits_a_default and isinstance(entry, ProblemType) and entry.retry_stated:
        data["retry"] = entry.retry
    addresses = Addresses.of(catalog.base_uri, None, catalog.locales)
    source = EntryFile.new(kind, entry.name)
    if (
        entry.examples
        != resolve_entry(source, Document("", "", data), catalog, addresses, (), successor).examples
    ):
        data["examples"] = [without_fixed_members(body, entry, catalog) for body in entry.examples]
    return data
