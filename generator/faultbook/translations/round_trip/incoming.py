"""Turning the rows that came back into changes to the registry and to the lock file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from faultbook.common.encodings import require_encoding
from faultbook.common.file_changes import FileChange
from faultbook.common.findings import Finding, UserError, error
from faultbook.common.mappings import lists_by_key
from faultbook.common.suggest import listed
from faultbook.common.templating import chosen_locale
from faultbook.registry.check import findings_after
from faultbook.registry.loader.project import LocalisedField, Project
from faultbook.runtime.languages import match_locale
from faultbook.translations.lock import FILE, Fingerprints, Key, fingerprint, state_bytes, state_to_update
from faultbook.translations.round_trip.files import read_file
from faultbook.translations.round_trip.refusals import (
    Refusal,
    changed_rows,
    doubts,
    require_own_row,
    translation_in,
)
from faultbook.translations.round_trip.rows import TranslationRow, Value
from faultbook.translations.status import select
from faultbook.translations.texts import fields_by_id
from faultbook.yaml_files.editor import Editor


@dataclass(frozen=True, slots=True)
class TranslationEdit:
    """A translation that a row asks to have written."""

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

    def refuse(self, row: TranslationRow, rule: str, reason: str, hint: str) -> None:
        self.refusals.append(error(rule, row.place, f"`{row.id}`: {reason}" if row.id else reason, hint))


def returned_rows(
    project: Project, path: Path, names: Sequence[str], *, locale: str | None, encoding: str | None
) -> tuple[list[TranslationRow], str]:
    """Read a translator's file, and return its rows and its encoding.

    With `names` or a `locale`, only the rows of those entries or of that locale are returned.
    """
    require_encoding(encoding)
    rows, encoding = read_file(path, encoding, project)
    locales = project.registry.locales
    if locale:
        locale = chosen_locale(locale, locales)
        if rows and not (rows := [row for row in rows if match_locale(row.locale, locales) == locale]):
            raise UserError(f"{path.as_posix()} has no translations into `{locale}`")
    if names:
        ids = {text.id for text in select(project, names, None).texts}
        rows = [row for row in rows if row.id in ids]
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
        if (key := (edit.row.id, edit.locale)) not in unwritten:
            records[key] = [(fingerprint(edit.text.values[first]), fingerprint(edit.new))]
            if edit.new != edit.old:
                plan.edits.append(edit)
            elif accepted.get(key) != records[key]:
                plan.confirmed += 1
    plan.findings += findings_after(project, plan.changes)
    # The lock file is written last, so a killed run accepts nothing that it has not written.
    if (accepted | records) != accepted:
        lock = project.root / FILE
        plan.changes.append(
            FileChange(FILE, state_bytes(accepted | records), lock.read_bytes() if lock.exists() else None)
        )
    return plan


def _requested_edits(
    project: Project, rows: Sequence[TranslationRow], encoding: str, plan: TranslationPlan
) -> list[TranslationEdit]:
    """Return the edits that the rows ask for, and add the refusals and the warnings to `plan`."""
    locales = project.registry.locales
    fields = fields_by_id(project)
    one_row_per_locale = {row.locale: row for row in rows}.values()
    targets = {row.locale: _locale_of(row, locales) for row in one_row_per_locale}
    wanted: dict[Key, TranslationEdit] = {}
    changed = changed_rows(rows)
    for row in rows:
        text, locale = fields.get(row.id), targets[row.locale]
        try:
            value = translation_in(row, text, locales[0], locale, encoding)
            if text and value not in (None, text.values.get(locale)):
                require_own_row(row, changed)
        except Refusal as refusal:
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
    if (locale := match_locale(row.locale, locales)) and locale != locales[0]:
        return locale
    message = (
        f"{row.place.file} is in `{row.locale}`, which is not a locale that the registry is translated into"
    )
    raise UserError(message, f"its locales are {listed(locales)}, and the first is the source")


def _edit_files(project: Project, edits: Sequence[TranslationEdit], plan: TranslationPlan) -> set[Key]:
    """Add the edited files to `plan`, and return the translations that cannot be written."""
    unwritten = set()
    for file, own in lists_by_key((edit.text.document.file, edit) for edit in edits).items():
        fields = lists_by_key((edit.text.path, edit) for edit in own)
        editor = Editor(project.files, file)
        texts = {path: {edit.locale: edit.new for edit in group} for path, group in fields.items()}
        for path in editor.translate(texts, project.registry.locales):
            for edit in fields[path]:
                message = (
                    f"{file} cannot be edited there without changing something else, as through an alias"
                )
                plan.refuse(edit.row, "not-editable", message, "write this translation by hand")
                unwritten.add((edit.row.id, edit.locale))
        if editor.content != editor.original:
            plan.changes.append(FileChange(file, editor.content, editor.original))
    return unwritten
