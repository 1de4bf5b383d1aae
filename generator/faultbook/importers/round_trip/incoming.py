"""Rows that came back, as changes to the registry and to the lock file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from faultbook.common.findings import Finding, UserError, error, warning
from faultbook.common.suggest import listed
from faultbook.importers.merge.changes import Change
from faultbook.importers.merge.editor import Editor, put_translations
from faultbook.importers.merge.plan import new_findings
from faultbook.importers.round_trip.judge import Refusal, has_edited_source, judge
from faultbook.importers.round_trip.rows import Row, Value
from faultbook.registry.loader.project import LocalisedField, Project
from faultbook.registry.loader.translation_state import (
    FILE,
    Fingerprints,
    Key,
    fingerprint,
    state_bytes,
    state_to_update,
)
from faultbook.registry.rule_names import Rule
from faultbook.registry.rules.translations import translatables
from faultbook.runtime.languages import match_locale

# An import can only lessen these, though their words may change.
_OF_COVERAGE = (Rule.MISSING_TRANSLATION, Rule.STALE_TRANSLATION)


@dataclass(frozen=True, slots=True)
class Edit:
    id: str
    locale: str
    old: Value
    new: Value


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    refusals: list[Finding] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)  # the others
    confirmed: int = 0  # accepted as they were


def plan_import(project: Project, rows: Sequence[Row], encoding: str) -> Plan:
    locales = project.registry.locales
    fields = {
        text.subject: text.origin
        for text in translatables(project)
        if isinstance(text.origin, LocalisedField)
    }
    targets = {row.locale: _target(row, locales) for row in {row.locale: row for row in rows}.values()}
    accepted = state_to_update(project.root).accepted
    plan = Plan()
    editors: dict[str, Editor] = {}
    taken: dict[Key, tuple[Row, Value]] = {}
    records: dict[Key, list[Fingerprints]] = {}
    for row in rows:
        key = _, locale = row.id, targets[row.locale]
        try:
            if (value := judge(row, fields.get(row.id), locales[0], locale, encoding)) is None:
                plan.findings += _source_edits(row, fields.get(row.id), locales[0], encoding)
                continue
            earlier, its_value = taken.setdefault(key, (row, value))
            if value != its_value:
                message = f"row {earlier.place.line} has another translation of this text"
                raise Refusal("repeated-row", message, "delete one of the two")
            if earlier is not row:
                continue
            text = fields[row.id]
            record = [(fingerprint(text.values[locales[0]]), fingerprint(value))]
            if value != (old := text.values.get(locale, "")):
                _write(text, locale, value, editors, project)
                plan.edits.append(Edit(row.id, locale, old, value))
            elif accepted.get(key) != record:
                plan.confirmed += 1
            records[key] = record
        except Refusal as refusal:
            rule, reason, hint = refusal.args
            plan.refusals.append(error(rule, row.place, f"`{row.id}`: {reason}" if row.id else reason, hint))

    plan.changes = [
        Change(file, each.content, each.original)
        for file, each in editors.items()
        if each.content != each.original
    ]
    if plan.changes:
        plan.findings += new_findings(project, plan.changes, lambda each: each.rule not in _OF_COVERAGE)
    if accepted | records != accepted:  # last, so that a killed run leaves nothing accepted but unwritten
        lock = project.root / FILE
        plan.changes.append(
            Change(FILE, state_bytes(accepted | records), lock.read_bytes() if lock.exists() else None)
        )
    return plan


def _source_edits(row: Row, text: LocalisedField | None, first: str, encoding: str) -> Iterator[Finding]:
    if text and has_edited_source(row, text.values.get(first, ""), encoding):
        message = f"`{row.id}`: the source was edited in this file, and sources are not imported"
        yield warning("source-edited", row.place, message, f"make that correction in {text.document.file}")


def _target(row: Row, locales: Sequence[str]) -> str:
    """A tool may turn `ja` into `ja-JP`."""
    if (locale := match_locale(row.locale, locales)) and locale != locales[0]:
        return locale
    message = (
        f"{row.place.file} is in `{row.locale}`, which is not a locale that the registry is translated into"
    )
    raise UserError(message, f"its locales are {listed(locales)}, and the first is the source")


def _write(
    text: LocalisedField, locale: str, value: Value, editors: dict[str, Editor], project: Project
) -> None:
    file = text.document.file
    editor = editors[file] = editors.get(file) or Editor(project.files, file)
    before = editor.content, editor.document
    written = value if isinstance(value, str) else list(value)
    if not put_translations(editor, text.path, {locale: written}, project.registry.locales):
        editor.content, editor.document = before
        message = f"{file} cannot be edited there without changing something else, as through an alias"
        raise Refusal("not-editable", message, "write this translation by hand")
