"""Deciding what a row that came back asks for, and refusing it if that would lose or damage a text."""

import re
from collections.abc import Iterable, Iterator, Mapping

from faultbook.common.cjk import unwrap
from faultbook.common.findings import Finding, warning
from faultbook.common.suggest import listed
from faultbook.registry.loader.project import LocalisedField
from faultbook.registry.rules.messages import placeholder_difference
from faultbook.tables.rows import ITEM_MARK
from faultbook.translations.lock import fingerprint
from faultbook.translations.round_trip.lost_characters import (
    is_saved_form,
    is_unicode,
    lacking,
    narrowest_encoding,
)
from faultbook.translations.round_trip.rows import (
    REVIEWED,
    UNFINISHED,
    TranslationRow,
    Value,
    as_cell,
    source_mark,
    steps_in,
    translation_mark,
)
from faultbook.translations.round_trip.writers import POLICIES, RETRY, is_list, items_in

_MARKS = re.compile("(s[0-9a-f]{12}) (t[0-9a-f]{12})")
_FORMULA_ERROR = re.compile(r"#(?:NAME\?|VALUE!|REF!|DIV/0!|N/A|ERROR!)|Err:[0-9]{3}")
_SAVE_AS_UTF8 = "save the file as UTF-8 with a BOM, or as .xlsx"
_EXPORT_AGAIN = "export again, and carry your text over"


class Refusal(Exception):
    """A row is not imported. The arguments are the rule's name, the reason and the hint."""


def translation_in(
    row: TranslationRow, field: LocalisedField | None, first: str, locale: str, encoding: str
) -> Value | None:
    """Return the translation to write and accept, or None if the row asks for nothing. Raises Refusal.

    `field` is the registry's text as it is now, and `first` is the source locale. In a writer's row it is
    the `locale` too.
    """
    cell, marks = row.translation, _MARKS.fullmatch(row.fingerprints)
    if row.damage and row.state != UNFINISHED:
        raise Refusal("damaged-row", row.damage, "type it again, as plain text")
    if not cell or row.state == UNFINISHED:
        return None
    if not marks:
        raise Refusal("damaged-row", "the row has lost its fingerprints", _EXPORT_AGAIN)
    values = field.values if field else {}
    present = values.get(locale, "")
    if is_saved_form(cell, as_cell(present), encoding):
        cell = as_cell(present)
    if translation_mark(cell) == marks[2] and row.state != REVIEWED:
        return None
    if field is None or (first not in values and locale != first):
        raise Refusal("unknown-text", "the registry has no such text", "if it was renamed, correct the id")

    source, is_translation = values.get(first, ""), locale != first
    value = _value_in(cell, field, is_translation=is_translation)
    is_there = cell == as_cell(present) or value == present
    if is_translation and source_mark(source) != marks[1]:
        if is_there and row.state != REVIEWED:  # An earlier import wrote it.
            return None
        raise Refusal("source-changed", f"the `{first}` text has changed since the export", _EXPORT_AGAIN)
    if is_translation and isinstance(source, tuple) and len(value) != len(source):
        message = f"the source has {len(source)} numbered steps, and the translation has {len(value)}"
        raise Refusal("step-mismatch", message, "start each step on a new line, with `1. `, `2. ` and so on")
    if is_there:
        return present
    if translation_mark(as_cell(present)) != marks[2]:
        message = f"the `{locale}` text was edited in {field.document.file} after the export"
        raise Refusal("edited-meanwhile", message, "settle on one wording, and write it there")
    if _has_edited_source(row, source, encoding):
        hint = f"restore that cell, and {_where_to_correct(field, is_translation)}; sort only whole rows"
        raise Refusal("damaged-row", "the row's source is not the one that was exported", hint)
    if present and value == source and row.state != REVIEWED:
        message = f"a copy of the `{first}` text would replace the `{locale}` text"
        raise Refusal("copied-source", message, f"if that is meant, set the state to `{REVIEWED}`")
    _require_intact(row, as_cell(source), as_cell(present), encoding)
    model = as_cell(source or next(iter(values.values()), ""))
    if not is_translation and field.path == ("title",):
        if how := placeholder_difference(cell, ""):
            raise Refusal(
                "placeholder-mismatch", f"the title {how}", "a title never varies: leave values out"
            )
    # A writer's prose is never filled with values, so braces in it are only text.
    elif (is_translation or not field.is_prose) and (how := placeholder_difference(cell, model)):
        text = "translation" if is_translation else "text"
        raise Refusal("placeholder-mismatch", f"the {text} {how}", "use the source's, in any order")
    return value


def _value_in(cell: str, field: LocalisedField, *, is_translation: bool) -> Value:
    """Return what a cell that is not empty stands for: a list, a text or a retry policy."""
    if is_list(field):
        # A translation of one item may have several lines and no number.
        is_one_item = is_translation and all(len(items) == 1 for items in field.values.values())
        if (items := steps_in(cell) if is_one_item and not ITEM_MARK.match(cell) else items_in(cell)) is None:
            raise Refusal("step-mismatch", "text comes before the list's first item", "make it an item too")
        if not items:
            raise Refusal("step-mismatch", "the list has no text", "write an item, or empty the cell")
        return items
    if field.path == RETRY:
        if cell.lower() not in POLICIES:
            raise Refusal("invalid-value", f"`{cell}` is no retry policy", f"use one of {listed(POLICIES)}")
        return cell.lower()
    return cell if field.is_prose else unwrap(cell)


def _where_to_correct(field: LocalisedField, is_translation: bool) -> str:
    return f"make that correction in {field.document.file if is_translation else 'the `translation` column'}"


def changed_rows(rows: Iterable[TranslationRow]) -> dict[str, TranslationRow]:
    """Return the rows that no longer hold their exported translation, by that translation's fingerprint."""
    marked = ((_MARKS.fullmatch(row.fingerprints), row) for row in rows)
    return {marks[2]: row for marks, row in marked if marks and marks[2] != translation_mark(row.translation)}


def require_own_row(row: TranslationRow, changed: Mapping[str, TranslationRow]) -> None:
    """Refuse a translation that was exported in another row.

    Translations slip into other rows when someone sorts a single column or deletes a cell.
    """
    home = changed.get(mark := translation_mark(row.translation))
    if home and home.source != row.source and row.state != REVIEWED and mark not in row.fingerprints:
        hint = f"sort and delete only whole rows; if it belongs here, set the state to `{REVIEWED}`"
        raise Refusal("damaged-row", f"the translation has moved here from `{home.id}`", hint)


def doubts(
    row: TranslationRow, field: LocalisedField, first: str, locale: str, encoding: str
) -> Iterator[Finding]:
    """Warn of an edit that is not imported, or of a change that saving the file may have made."""
    if _has_edited_source(row, field.values.get(first, ""), encoding):
        message = f"`{row.id}`: the source was edited in this file, and sources are not imported"
        yield warning("source-edited", row.place, message, _where_to_correct(field, locale != first))
    cell, present = row.translation, as_cell(field.values.get(locale, ""))
    is_new = cell not in ("", present) and translation_mark(cell) not in row.fingerprints
    if row.state == UNFINISHED and is_new and (present or cell != row.source):
        message = f"`{row.id}`: the translation is not imported, because it is not marked as finished"
        hint = 'confirm it in the translation tool, or give its target `state="translated"`'
        yield warning("unfinished-translation", row.place, message, hint)
    encoding = narrowest_encoding(cell, present, encoding)
    if not cell or is_saved_form(cell, present, encoding, stand_in=r"\?"):
        return
    if lost := lacking(present, encoding):
        if is_saved_form(cell, present, encoding):
            outcome = "only that differs, so the row is not imported"
            hint = f"if the change is meant, make it in {field.document.file}"
        else:
            outcome = "the edited text may hold a stand-in"
            hint = f"check it in {field.document.file}"
        message = f"`{row.id}`: {encoding.upper()} lacks {listed(lost)}, and {outcome}"
        yield warning("lost-character", row.place, message, hint)


def _has_edited_source(row: TranslationRow, source: Value, encoding: str) -> bool:
    """Say whether the translator changed the source's cell, rather than the team changing the registry."""
    if not row.source or is_saved_form(row.source, cell := as_cell(source), encoding):
        return False
    return row.fingerprints.startswith(source_mark(source)) and fingerprint(row.source) != fingerprint(cell)


def _require_intact(row: TranslationRow, source: str, present: str, encoding: str) -> None:
    """Refuse a translation that a spreadsheet has replaced with an error, or that has lost a character."""
    if _FORMULA_ERROR.fullmatch(row.translation):
        message = f"the spreadsheet took the text for a formula, and saved `{row.translation}`"
        raise Refusal("damaged-row", message, "type it again, after a `'`")
    most = max(source.count("?"), present.count("?"))
    if row.translation.count("?") > most and not is_unicode(encoding):
        message = f"a `?` may stand for a character that {encoding.upper()} lacks"
        raise Refusal("damaged-row", message, f"check the text, and {_SAVE_AS_UTF8}")
