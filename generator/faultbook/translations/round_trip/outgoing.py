"""Exporting the registry's texts for a translator, each with the context that helps to translate it."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from faultbook.common.findings import UserError
from faultbook.common.suggest import listed
from faultbook.common.templating import chosen_locale
from faultbook.registry.fields import fields_of
from faultbook.registry.kinds import TableKind
from faultbook.registry.loader.project import LocalisedField, Project
from faultbook.registry.model import ProblemType, Registry
from faultbook.runtime.core.messages import as_text, placeholders
from faultbook.translations.lock import TranslationState, read_state
from faultbook.translations.round_trip.files import write_file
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
from faultbook.translations.status import select
from faultbook.translations.texts import Translatable
from faultbook.yaml_files.document import DataPath


def export_locale(typed: str | None, locales: tuple[str, ...]) -> str:
    """Return the locale to translate into. It need not be typed if the registry has only one such locale."""
    first, *others = locales
    if not others:
        raise UserError(f"the registry has only the locale `{first}`", "add another to `locales`")
    if typed is None and len(others) == 1:
        return others[0]
    if (locale := chosen_locale(typed, locales)) == first:
        hint = f"give --locale, one of {listed(others)}"
        raise UserError("--export needs the locale to translate into", hint)
    return locale


def export_texts(
    project: Project, path: Path, names: Sequence[str], locale: str, *, only_pending: bool
) -> list[TranslationRow]:
    """Write the named texts to a new file, and return its rows. Pending texts are missing or stale ones."""
    if path.exists():
        message = f"{path.as_posix()} exists, and may hold a translator's work"
        raise UserError(message, "name another file, or delete that one once it is imported")
    texts = select(project, names, locale).texts
    rows = [row for row in _rows_of(project, texts, locale) if not only_pending or row.state != TRANSLATED]
    write_file(path, rows, project, locale)
    return rows


def _rows_of(project: Project, texts: Iterable[Translatable], locale: str) -> Iterator[TranslationRow]:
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
            id=text.id,
            locale=locale,
            source=source,
            translation=translation,
            state=state if translation else MISSING,
            fingerprints=f"{source_mark(text.values[first])} {translation_mark(translation)}",
            context="\n".join(_context(field, source, registry)),
            link=registry.entries[field.owner].pages[locale] if field.owner else index,
            is_prose=field.is_prose,
        )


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
