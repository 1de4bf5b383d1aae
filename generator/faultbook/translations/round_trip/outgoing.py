"""Making the rows that go out to a translator."""

from collections.abc import Iterable, Iterator

from faultbook.registry.fields import fields_of
from faultbook.registry.kinds import TableKind
from faultbook.registry.loader.project import LocalisedField, Project
from faultbook.registry.model import ProblemType, Registry
from faultbook.runtime.core.messages import as_text, placeholders
from faultbook.translations.lock import TranslationState, read_state
from faultbook.translations.round_trip.rows import (
    MISSING,
    STALE,
    TRANSLATED,
    TranslationRow,
    as_cell,
    source_mark,
    translation_mark,
)
from faultbook.translations.staleness import is_stale
from faultbook.translations.texts import Translatable, translatables
from faultbook.yaml_files.document import DataPath


def rows_of(project: Project, texts: Iterable[Translatable], locale: str) -> Iterator[TranslationRow]:
    """Make a row for each text. Guides get none, because their Markdown files are sent as they are."""
    registry, addresses = project.registry, project.addresses
    first = registry.locales[0]
    accepted = read_state(project.root) or TranslationState()
    index = addresses.index_url(locale)
    for text in texts:
        if not isinstance(field := text.origin, LocalisedField) or first not in text.values:
            continue
        source, translation = as_cell(text.values[first]), as_cell(text.values.get(locale, ""))
        state = STALE if is_stale(text, locale, registry.locales, accepted) else TRANSLATED
        yield TranslationRow(
            id=text.subject,
            locale=locale,
            source=source,
            translation=translation,
            state=state if translation else MISSING,
            fingerprints=f"{source_mark(text.values[first])} {translation_mark(translation)}",
            context="\n".join(_context(field, source, registry)),
            link=registry.entries[field.owner].pages[locale] if field.owner else index,
            is_prose=field.is_prose,
        )


def fields_by_id(project: Project) -> dict[str, LocalisedField]:
    """Return each localised field of the registry, by the id that its row has."""
    texts = translatables(project)
    return {text.subject: text.origin for text in texts if isinstance(text.origin, LocalisedField)}


def _context(field: LocalisedField, source: str, registry: Registry) -> Iterator[str]:
    """Tell the translator whose text it is, what the field is for, and what its placeholders hold."""
    if field.owner is None:
        yield _purpose(Registry, field.path)
        return
    entry, first = registry.entries[field.owner], registry.locales[0]
    yield (
        f"HTTP {entry.status}: {entry.title[first]}" if isinstance(entry, ProblemType) else entry.title[first]
    )
    yield _purpose(type(entry), field.path)
    for name in dict.fromkeys(placeholders(source)):
        if value := registry.definitions(entry).get(name):
            example = "" if value.example is None else f"e.g. {as_text(value.example)}"
            if about := f"{value.description.get(first, '')} {example}".strip():
                yield f"{{{name}}}: {about}"


def _purpose(record_class: type, path: DataPath) -> str:
    """Return the first sentence of a field's description. The rest of it is for the entry's author."""
    field = fields_of(record_class)[str(path[0])]
    if field.kind.record_class:
        return _purpose(field.kind.record_class, path[2 if isinstance(field.kind, TableKind) else 1 :])
    return field.about.partition(". ")[0].removesuffix(".") + "."
