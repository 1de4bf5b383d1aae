"""Exporting the registry's texts for a translator or a writer, each with the context to work from."""

from collections.abc import Iterator
from pathlib import Path

from faultbook.common.findings import UserError
from faultbook.common.suggest import listed
from faultbook.common.templating import chosen_locale
from faultbook.registry.fields import fields_of
from faultbook.registry.kinds import TableKind
from faultbook.registry.loader.project import LocalisedField, Project
from faultbook.registry.model import ProblemType, Registry
from faultbook.runtime.core.messages import as_text, placeholders
from faultbook.translations.gaps import FIELDS_OF_GAP, has_draft_title, unwritten
from faultbook.translations.lock import TranslationState
from faultbook.translations.round_trip.files import write_file
from faultbook.translations.round_trip.rows import (
    DRAFT,
    MISSING,
    OPTIONAL,
    PENDING,
    STALE,
    TRANSLATED,
    WRITTEN,
    TranslationRow,
    as_cell,
    owner_in,
    source_mark,
    translation_mark,
)
from faultbook.translations.round_trip.writers import POLICIES, RETRY, fields_for, is_list
from faultbook.translations.staleness import accepted_translations, is_stale
from faultbook.translations.status import Selection
from faultbook.yaml_files.document import DataPath


def export_locale(typed: str | None, locales: tuple[str, ...]) -> str:
    """Return the locale to export. By default it is the only translation, or else the only locale."""
    if typed is None and len(locales) > 2:
        hint = f"give --locale: `{locales[0]}` for writers, or one of {listed(locales[1:])} for translators"
        raise UserError("--export needs the locale to write or to translate into", hint)
    return chosen_locale(typed or locales[-1], locales)


def export_texts(
    project: Project, path: Path, selection: Selection, locale: str, *, only_pending: bool
) -> list[TranslationRow]:
    """Write the selected texts to a new file, and return its rows."""
    if path.exists():
        message = f"{path.as_posix()} exists, and may hold someone's work"
        raise UserError(message, "name another file, or delete that one once it is imported")
    rows = [row for row in _rows_of(project, selection, locale) if not only_pending or row.state in PENDING]
    write_file(path, rows, project, locale)
    return rows


def _rows_of(project: Project, selection: Selection, locale: str) -> Iterator[TranslationRow]:
    """Make a row for each text. Guides get none, because their Markdown files are sent as they are."""
    registry, first = project.registry, project.registry.locales[0]
    accepted = accepted_translations(project) or TranslationState()
    owners = {text.owner for text in selection.texts}
    stale = {text.id for text in selection.texts if is_stale(text, locale, registry.locales, accepted)}
    index = project.addresses.index_url(locale)
    for row_id, field in fields_for(project, locale).items():
        if owner_in(row_id) not in owners or (first not in field.values and locale != first):
            continue
        source, translation = field.values.get(first, ""), as_cell(field.values.get(locale, ""))
        if not translation:
            state = MISSING if _is_needed(field, registry, is_named=selection.is_named) else OPTIONAL
        elif row_id in stale:
            state = STALE
        # While the first locale's title is a draft, its translations can be no better.
        elif _is_draft(field, locale, registry) and (
            locale == first or not _is_draft(field, first, registry)
        ):
            state = DRAFT
        else:
            state = WRITTEN if locale == first else TRANSLATED
        yield TranslationRow(
            id=row_id,
            locale=locale,
            source=as_cell(source),
            translation=translation,
            state=state,
            fingerprints=f"{source_mark(source)} {translation_mark(translation)}",
            context="\n".join(_context(field, registry, is_for_writer=locale == first)),
            link=registry.entries[field.owner].pages[locale] if field.owner else index,
            is_prose=field.is_prose,
            choices=POLICIES if field.path == RETRY else (),
        )


def _is_needed(field: LocalisedField, registry: Registry, *, is_named: bool) -> bool:
    """Say whether an empty cell must be filled. A deprecated entry needs no new field, unless it is named."""
    if field.values or field.owner is None:
        return True
    entry = registry.entries[field.owner]
    is_lacking = any(field.label in FIELDS_OF_GAP[gap] for gap in unwritten(entry))
    return is_lacking and (is_named or not entry.deprecated)


def _is_draft(field: LocalisedField, locale: str, registry: Registry) -> bool:
    if field.owner is None or field.path != ("title",):
        return False
    return has_draft_title(registry.entries[field.owner], locale, field.document)


def _context(field: LocalisedField, registry: Registry, *, is_for_writer: bool) -> Iterator[str]:
    """Say whose text it is, what the field is for, and what its placeholders hold.

    A writer has no source to work from, and so gets the entry's facts too.
    """
    first = registry.locales[0]
    if first not in field.values:
        yield from (f"In {locale}: {as_cell(text)}" for locale, text in field.values.items())
    if field.owner is None:
        yield _purpose(Registry, field.path)
        return
    entry = registry.entries[field.owner]
    yield (
        f"HTTP {entry.status}: {entry.title[first]}" if isinstance(entry, ProblemType) else entry.title[first]
    )
    if is_for_writer:
        facts = {"Code": entry.code, "Group": entry.group, "Message": registry.text(entry.detail, first)}
        yield from (f"{name}: {fact}" for name, fact in facts.items() if fact)
    yield _purpose(type(entry), field.path)
    if is_for_writer and is_list(field):
        yield "Start each item on a new line, with 1., 2. and so on."
    if field.path == RETRY and isinstance(entry, ProblemType):
        default = "" if entry.retry_stated else f" Until one is stated, clients use {entry.retry}."
        yield f"One of {', '.join(POLICIES)}.{default}"
    for name in dict.fromkeys(placeholders(as_cell(field.values.get(first, "")))):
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
