"""Comparing what a source says with what the registry says. Nothing here edits a file.

Only what the source gives is compared, so whatever writers have added makes no difference.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from faultbook.common.findings import Finding, Place, warning
from faultbook.common.suggest import listed
from faultbook.importers.placeholders import are_numbered
from faultbook.importers.records import SourceRecord, excerpt, where
from faultbook.importers.titles import has_stand_in_title
from faultbook.registry import kinds
from faultbook.registry.fields import Field, ValueKind, file_fields
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.resolve import NEVER_INHERITED
from faultbook.registry.model import MESSAGE_FIELDS, RECORD_CLASSES, Entry, ProblemType
from faultbook.runtime.core.messages import placeholders
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.writer import flow


@dataclass(frozen=True, slots=True)
class Difference:
    """One value that the source gives, and that the registry lacks or has otherwise.

    For a list, `in_source` holds only the items that the registry lacks. For `status` and `params`,
    both values hold all of the statuses or names.
    """

    path: tuple[str, ...]  # the keys that lead to it in the registry's file, such as ("title", "ja")
    kind: ValueKind
    in_registry: Any
    in_source: Any
    is_absent: bool  # True if the registry says nothing here, so that import fills it without `--update`
    obstacle: str = ""  # why not even `--update` can take it, and what to do instead

    @property
    def label(self) -> str:
        return ".".join(self.path)

    def place_in(self, document: Document) -> Place:
        return document.place(*self.path).without_source()

    @property
    def shown_values(self) -> list[str]:
        """Quote the registry's value and the source's, for a finding."""
        values = (self.in_registry, self.in_source)
        return ["`unset`" if value in (None, (), [], {}) else excerpt(value) for value in values]

    def as_finding(self, document: Document, source: Place, hint: str = "") -> Finding:
        ours, theirs = self.shown_values
        message = f"`{self.label}` stays {ours}; {where(source)} has {theirs}"
        return warning("conflict", self.place_in(document), message, self.obstacle or hint)


@dataclass(frozen=True, slots=True)
class Comparison:
    """One error of the sources, beside its entry as that was before the import."""

    record: SourceRecord  # it has the entry's key, and the place in the source
    document: Document | None  # the entry's file, or None if the registry lacks the entry
    differences: Sequence[Difference] = ()


def compare_value(
    kind: ValueKind, path: tuple[str, ...], ours: Any, theirs: Any, written: Any
) -> Iterator[Difference]:
    """Compare two values of the model by their kind. `written` is what our file holds at `path`."""
    is_absent = not written and written is not False
    if not theirs or ours == theirs:
        return
    if isinstance(kind, kinds.Localised):
        for locale, text in theirs.items():
            if ours.get(locale) != text:
                yield Difference((*path, locale), kind, ours.get(locale), text, locale not in ours)
    elif isinstance(kind, kinds.ListOf) or kind is kinds.MEMBER_USES:
        fold = str.lower if kind is kinds.HEADERS else str
        known = set(map(fold, ours))
        if new := [item for item in theirs if fold(item) not in known]:
            yield Difference(path, kind, list(ours), new, is_absent)
    elif kind.record_class and ours:
        for name, field in file_fields(kind.record_class).items():
            if field.change != "nothing":
                inner = written.get(name) if isinstance(written, dict) else None
                values = getattr(ours, name), getattr(theirs, name)
                yield from compare_value(field.kind, (*path, name), *values, inner)
    else:
        yield Difference(path, kind, written if written is False else ours, kind.write(theirs), is_absent)


def compare_entry(record: SourceRecord, project: Project) -> Comparison:
    if (entry := project.registry.entries.get(record.key)) is None:
        return Comparison(record, None)
    document = project.documents[record.key]
    differences = [
        difference
        for name, field in file_fields(RECORD_CLASSES[record.kind]).items()
        for difference in _compare_field(name, field, record, entry, document)
    ]
    differences = _with_params(differences, record, entry)
    if entry.renamed_to:
        # In the file of an earlier name, a field would replace all that the entry inherits of it.
        obstacle = f"this is an earlier name: edit `{entry.renamed_to}`, or write the whole field here"
        own = NEVER_INHERITED | document.data.keys()
        differences = [
            difference
            if difference.path[0] in own
            else replace(difference, is_absent=False, obstacle=obstacle)
            for difference in differences
        ]
    return Comparison(record, document, differences)


def _compare_field(
    name: str, field: Field, record: SourceRecord, entry: Entry, document: Document
) -> Iterator[Difference]:
    kind, path, given, written = field.kind, (name,), record.data.get(name), document.data.get(name)
    if name == "title":
        yield from _compare_titles(record, entry, document)
    elif not given or name in ("other_statuses", "params"):  # they go with the status, and the messages
        return
    elif name == "code" and record.code_holder:
        edit = f"in this file, set `code` to `{flow(given)}`"
        obstacle = f"{edit}, and change or remove the code of `{record.code_holder}`"
        yield Difference(path, kind, entry.code, given, is_absent=False, obstacle=obstacle)
    elif name == "status" and isinstance(entry, ProblemType):
        if not set(record.statuses) <= set(entry.statuses):
            yield Difference(path, kind, entry.statuses, record.statuses, is_absent=False)
    elif name == "retry" and isinstance(entry, ProblemType) and not written:
        if given != entry.retry or not entry.retry_stated:  # A default is not a statement.
            is_inherited = entry.renamed_to is not None and given != entry.retry
            yield Difference(path, kind, entry.retry if is_inherited else None, given, not is_inherited)
    elif field.change == "nothing":  # the registry's examples are as good as the source's
        if not written and written is not False:
            yield Difference(path, kind, None, given, is_absent=True)
    else:
        yield from compare_value(kind, path, getattr(entry, name), kind.read(given, ""), written)


def _compare_titles(record: SourceRecord, entry: Entry, document: Document) -> Iterator[Difference]:
    """Compare the source's own titles. One that import has made only fills a gap."""
    given = record.data.get("title", {})
    for locale, title in (given if entry.renamed_to else record.spare_titles | given).items():
        ours = entry.title.get(locale)
        is_absent = ours is None or has_stand_in_title(entry.name, ours, document.text)
        # A writer may have made the source's message the `detail`, and given the entry a better title.
        if title != ours and (is_absent or (locale in given and title != entry.detail.get(locale))):
            yield Difference(("title", locale), kinds.PLAIN_TEXT, ours, title, is_absent)


def _with_params(differences: list[Difference], record: SourceRecord, entry: Entry) -> list[Difference]:
    """Compare the params. Where they differ, the messages are taken together with them or not at all."""
    messages: Mapping[str, Mapping[str, str]] = {
        name: getattr(entry, name) for name in MESSAGE_FIELDS if record.data.get(name)
    }
    used = {name for texts in messages.values() for text in texts.values() for name in placeholders(text)}
    theirs = list(record.data.get("params", ()))
    added_by_writers = [name for name in entry.params if name not in used and name not in theirs]
    wanted = [*theirs, *added_by_writers]
    if set(wanted) == set(entry.params):
        return differences
    is_absent, obstacle = not any(messages.values()), ""
    if others := {locale for name, texts in messages.items() for locale in texts.keys() - record.data[name]}:
        texts = (text for name in messages for text in record.data[name].values())
        obstacle = (
            f"the source lacks {listed(sorted(others))}, so edit this file: set `params` to "
            f"`{flow(wanted)}`, and reword the message in each language after `{next(texts)}`"
        )
    if are_numbered(theirs) and len(wanted) == len(entry.params):
        obstacle = "copy the message by hand: the source numbers the values that the entry names"
    else:
        kind = record.kind_of("params")
        differences = [*differences, Difference(("params",), kind, list(entry.params), wanted, is_absent)]
    return [
        replace(difference, is_absent=is_absent, obstacle=obstacle)
        if difference.path[0] in (*messages, "params")
        else difference
        for difference in differences
    ]
