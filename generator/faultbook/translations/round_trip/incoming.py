"""Turning the rows that came back into changes to the registry and to the lock file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from faultbook.common.encodings import require_encoding
from faultbook.common.file_changes import FileChange
from faultbook.common.findings import Finding, UserError, error
from faultbook.common.mappings import lists_by_key
from faultbook.common.suggest import listed
from faultbook.common.templating import chosen_locale
from faultbook.registry.check import findings_after
from faultbook.registry.loader.project import LocalisedField, Project
from faultbook.registry.model import Registry
from faultbook.runtime.languages import match_locale
from faultbook.translations.gaps import NO_TITLE, TRANSLATE_THIS
from faultbook.translations.lock import FILE, Fingerprints, Key, fingerprint, state_bytes, state_to_update
from faultbook.translations.round_trip.files import read_file
from faultbook.translations.round_trip.refusals import (
    Refusal,
    changed_rows,
    doubts,
    require_own_row,
    translation_in,
)
from faultbook.translations.round_trip.rows import TranslationRow, Value, owner_in
from faultbook.translations.round_trip.writers import RETRY, field_order, fields_for
from faultbook.translations.status import Selection
from faultbook.yaml_files.document import DataPath
from faultbook.yaml_files.editor import Editor, put_translations


@dataclass(frozen=True, slots=True)
class TranslationEdit:
    """A text that a row asks to have written."""

    row: TranslationRow
    text: LocalisedField
    locale: str
    new: Value

    @property
    def old(self) -> Value:
        return self.text.values.get(self.locale, "")


@dataclass
class TranslationPlan:
    """What importing a translator's file would do. Nothing has been written yet."""

    changes: list[FileChange] = field(default_factory=list)
    edits: list[TranslationEdit] = field(default_factory=list)
    refusals: list[Finding] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # These are all findings but the refusals.
    confirmed: int = 0  # This counts the translations that are accepted without a change.
    outdated: int = 0  # This counts the translations whose source a writer corrects.

    def refuse(self, row: TranslationRow, rule: str, reason: str, hint: str) -> None:
        self.refusals.append(error(rule, row.place, f"`{row.id}`: {reason}" if row.id else reason, hint))


def returned_rows(
    project: Project, path: Path, selection: Selection, *, locale: str | None, encoding: str | None
) -> tuple[list[TranslationRow], str]:
    """Read a translator's file, and return its rows and its encoding.

    If the selection names entries, or with a `locale`, only the rows of those are returned.
    """
    require_encoding(encoding)
    rows, encoding = read_file(path, encoding, project)
    locales = project.registry.locales
    if locale:
        locale = chosen_locale(locale, locales)
        if rows and not (rows := [row for row in rows if match_locale(row.locale, locales) == locale]):
            raise UserError(f"{path.as_posix()} has no translations into `{locale}`")
    if selection.is_named:
        owners = {text.owner for text in selection.texts}
        rows = [row for row in rows if owner_in(row.id) in owners]
    return rows, encoding


def plan_import(project: Project, rows: Sequence[TranslationRow], encoding: str) -> TranslationPlan:
    """Work out the files to write, and the rows to refuse.

    `encoding` is the one that the rows were saved in.
    """
    first = project.registry.locales[0]
    accepted = state_to_update(project.root).accepted
    plan = TranslationPlan()
    wanted = _requested_edits(project, rows, encoding, plan)
    unwritten = _edit_files(project, [edit for edit in wanted if edit.new != edit.old], plan)
    records: dict[Key, list[Fingerprints]] = {}
    for edit in wanted:
        if (key := (edit.row.id, edit.locale)) in unwritten:
            continue
        if edit.new != edit.old:
            plan.edits.append(edit)
        if edit.locale != first:
            records[key] = [(fingerprint(edit.text.values[first]), fingerprint(edit.new))]
            plan.confirmed += edit.new == edit.old and accepted.get(key) != records[key]
    plan.findings += findings_after(project.whole, plan.changes)
    outdated = _outdated_by(plan.edits, first)
    plan.outdated = len(outdated)
    if (updated := outdated | accepted | records) != accepted:
        lock = project.root / FILE
        change = FileChange(FILE, state_bytes(updated), lock.read_bytes() if lock.exists() else None)
        # A killed run must neither accept a translation that it has not written, nor correct a source and
        # leave its translations looking current.
        plan.changes.insert(len(plan.changes) if records else 0, change)
    return plan


def _outdated_by(edits: Sequence[TranslationEdit], first: str) -> dict[Key, list[Fingerprints]]:
    """Record each translation of a corrected text against the text as it was, which makes it stale."""
    return {
        (edit.row.id, locale): [(fingerprint(edit.old), fingerprint(translation))]
        for edit in edits
        if edit.locale == first and edit.old and fingerprint(edit.old) != fingerprint(edit.new)
        for locale, translation in edit.text.values.items()
        if locale != first
    }


def _requested_edits(
    project: Project, rows: Sequence[TranslationRow], encoding: str, plan: TranslationPlan
) -> list[TranslationEdit]:
    """Return the edits that the rows ask for, and add the refusals and the warnings to `plan`."""
    locales = project.registry.locales
    one_row_per_locale = {row.locale: row for row in rows}.values()
    targets = {row.locale: _locale_of(row, locales) for row in one_row_per_locale}
    fields = {locale: fields_for(project, locale) for locale in targets.values()}
    all_fields = cache(lambda locale: fields_for(project.whole, locale))
    wanted: dict[Key, TranslationEdit] = {}
    changed = changed_rows(rows)
    for row in rows:
        locale = targets[row.locale]
        text = fields[locale].get(row.id)
        try:
            value = translation_in(row, text, locales[0], locale, encoding)
            if text and text.path != RETRY and value not in (None, text.values.get(locale)):
                require_own_row(row, changed)
        except Refusal as refusal:
            if text is None and row.id in all_fields(locale):
                plan.refuse(row, "internal-text", "the text is internal", "import it with --internal")
            else:
                plan.refuse(row, *refusal.args)
            continue
        if text is None:
            continue
        plan.findings += doubts(row, text, locales[0], locale, encoding)
        if value is not None:
            earlier = wanted.setdefault((row.id, locale), TranslationEdit(row, text, locale, value))
            if value != earlier.new:
                message = f"row {earlier.row.place.line} has another translation of this text"
                plan.refuse(row, "repeated-row", message, "delete one of the two")
    return list(wanted.values())


def _locale_of(row: TranslationRow, locales: Sequence[str]) -> str:
    """Return the registry's locale for a row. A tool may have turned `ja` into `ja-JP`."""
    if locale := match_locale(row.locale, locales):
        return locale
    message = f"{row.place.file} is in `{row.locale}`, which is not a locale of the registry"
    raise UserError(message, f"its locales are {listed(locales)}")


def _edit_files(project: Project, edits: Sequence[TranslationEdit], plan: TranslationPlan) -> set[Key]:
    """Add the edited files to `plan`, and return the texts that cannot be written."""
    unwritten = set()
    for file, own in lists_by_key((edit.text.document.file, edit) for edit in edits).items():
        editor = Editor(project.files, file)
        for edit in _apply(editor, own, project.registry):
            message = f"{file} cannot be edited there without changing something else, as through an alias"
            plan.refuse(edit.row, "not-editable", message, "write this text by hand")
            unwritten.add((edit.row.id, edit.locale))
        if editor.content != editor.original:
            plan.changes.append(FileChange(file, editor.content, editor.original))
    return unwritten


def _apply(editor: Editor, edits: Sequence[TranslationEdit], registry: Registry) -> list[TranslationEdit]:
    """Make the edits of one file, and return those that cannot be made."""
    owner = edits[0].text.owner
    order = field_order(registry.entries[owner]) if owner else []
    failed: list[DataPath] = []
    present = {}
    for path, group in lists_by_key((edit.text.path, edit) for edit in edits).items():
        texts = {edit.locale: edit.new for edit in group}
        if path == RETRY:
            failed += [] if editor.put((), {"retry": group[0].new}, order) else [path]
        elif not group[0].text.values:
            failed += [] if put_translations(editor, path, texts, registry.locales, order) else [path]
        else:
            present[path] = texts
    failed += editor.translate(present, registry.locales)
    for edit in edits:
        if edit.text.path == ("title",) and edit.text.path not in failed:
            path = ("title", edit.locale) if isinstance(editor.get(("title",)), dict) else ("title",)
            for comment in (NO_TITLE, TRANSLATE_THIS):
                editor.drop_comment(path, comment)
    return [edit for edit in edits if edit.text.path in failed]
