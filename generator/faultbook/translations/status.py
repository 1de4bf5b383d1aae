"""Reporting how far each locale is translated, and accepting translations as they stand."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import get_args

from faultbook.common.files import exclusively, write_atomically
from faultbook.common.findings import Finding, UserError, note, warning
from faultbook.common.report import counted
from faultbook.common.suggest import did_you_mean, listed
from faultbook.common.templating import chosen_locale
from faultbook.registry.loader.guides import copies_guides
from faultbook.registry.loader.project import Project
from faultbook.translations.lock import (
    FILE,
    TranslationState,
    fingerprint,
    state_bytes,
    state_to_update,
)
from faultbook.translations.staleness import accepted_translations, is_stale, stale_finding
from faultbook.translations.texts import Part, Translatable, entry_texts, fields_by_id, translatables


@dataclass
class LocaleStatus:
    """How much of the selected texts one locale has."""

    locale: str
    total: Counter[Part]
    missing: list[Translatable] = field(default_factory=list)
    stale: list[Translatable] = field(default_factory=list)
    unaccepted: list[Translatable] = field(default_factory=list)

    def __str__(self) -> str:
        translated, total = self.total - Counter(text.part for text in self.missing), self.total.total()
        percent = 100 * translated.total() // total if total else 100  # Rounded down, so 100% means all.
        parts = ", ".join(f"{part} {translated[part]:,}/{self.total[part]:,}" for part in get_args(Part))
        line = (
            f"{self.locale}: {percent}% ({parts}), {len(self.missing):,} missing, {len(self.stale):,} stale"
        )
        return line + (f", {len(self.unaccepted):,} not accepted yet" if self.unaccepted else "")


@dataclass(frozen=True)
class Selection:
    """The texts and the locales that a command works on. `is_named` is false if it works on all texts."""

    texts: list[Translatable]
    locales: Sequence[str]
    is_named: bool


def select(project: Project, names: Sequence[str], locale: str | None, group: str | None = None) -> Selection:
    """Select the texts of the named entries or guides in one locale. Either may be left out to mean all.

    A `group` keeps only the texts of its entries and of the ungrouped ones.
    """
    locales = project.registry.locales
    texts = list(translatables(project) if group is None else entry_texts(project, group))
    if names:
        owners = _owners(names, texts)
        texts = [text for text in texts if text.owner in owners]
    return Selection(texts, [chosen_locale(locale, locales)] if locale else locales, bool(names or group))


def _owners(names: Sequence[str], texts: list[Translatable]) -> set[str]:
    """Find the entry, guide or settings that each name means. A name is a slug, a code or a file's path."""
    spellings: dict[str, set[str]] = {}
    for text in texts:
        for spelling in (text.owner, text.owner.split("/", 1)[-1], *text.files):
            spellings.setdefault(spelling, set()).add(text.owner)
    owners = set()
    for name in names:
        found: Collection[str] = spellings.get(unicodedata.normalize("NFC", Path(name).as_posix()), ())
        if not found:
            otherwise = "name a slug, a code, a guide's file, or `settings`"
            raise UserError(f"`{name}` has nothing to translate", did_you_mean(name, spellings, otherwise))
        if len(found) > 1 and name not in found:
            raise UserError(f"`{name}` is ambiguous", f"write one of {listed(sorted(found))}")
        owners.add(name if name in found else next(iter(found)))
    return owners


def locale_statuses(
    texts: Sequence[Translatable], wanted: Sequence[str], locales: Sequence[str], state: TranslationState
) -> list[LocaleStatus]:
    """Sort out the texts that each `wanted` locale still needs. `locales` are all of the registry's."""
    total = Counter(text.part for text in texts)
    statuses = [LocaleStatus(locale, total) for locale in wanted]
    for status, text in product(statuses, texts):
        if status.locale not in text.values:
            status.missing.append(text)
        elif status.locale == locales[0] or locales[0] not in text.values:
            continue
        elif (text.id, status.locale) not in state.accepted:
            status.unaccepted.append(text)
        elif is_stale(text, status.locale, locales, state):
            status.stale.append(text)
    return statuses


def survey(project: Project, selection: Selection) -> tuple[list[LocaleStatus], list[Finding]]:
    """Count each locale's translations, and report those that are missing, stale or not accepted yet."""
    locales, stored = project.registry.locales, accepted_translations(project)
    state = stored or TranslationState()
    findings = list(state.findings)
    statuses = locale_statuses(selection.texts, selection.locales, locales, state)
    for status in statuses:
        if not copies_guides(project.site):  # No guide needs a translation, though another locale has one.
            status.total = status.total - Counter(
                text.part for text in status.missing if text.part == "guides"
            )
            status.missing = [text for text in status.missing if text.part != "guides"]
        findings += (_missing(text, status.locale, project) for text in status.missing)
        findings += (stale_finding(text, status.locale, locales, state) for text in status.stale)
        if status.unaccepted:
            findings.append(_unaccepted(status.unaccepted, status.locale, is_first_run=stored is None))
    return statuses, findings


def _missing(text: Translatable, locale: str, project: Project) -> Finding:
    if text.part == "guides":
        hint = f"write {project.relative(project.guides.folders[locale])}/{text.owner.split('/', 1)[1]}"
    else:
        hint = f"add `{locale}:` under it"
    return warning("missing-translation", text.place(locale), f"{text.label} has no text in `{locale}`", hint)


def _unaccepted(texts: list[Translatable], locale: str, *, is_first_run: bool) -> Finding:
    owners = list(dict.fromkeys(text.owner for text in texts))
    message = (
        f"not accepted yet, so never reported as stale: {counted(len(texts), 'translation')} into `{locale}`"
    )
    if is_first_run:
        hint = f"run `faultbook translations --accept`, and commit {FILE}"
    else:
        message += f", in {listed(owners)}"
        hint = "review each, then run `faultbook translations --accept NAME`"
    return note("unaccepted-translation", texts[0].place(locale), message, hint)


def accept(project: Project, selection: Selection) -> int:
    """Record the selected translations as up to date, and return how many records are new or changed."""
    first = project.registry.locales[0]
    present = {
        (text.id, locale): [(fingerprint(text.values[first]), fingerprint(text.values[locale]))]
        for text in selection.texts
        for locale in selection.locales
        if locale != first and locale in text.values and first in text.values
    }
    # Records of texts that are gone are dropped only by a run that looked at every text.
    unselected = set(project.registry.locales) - set(selection.locales)
    internal = fields_by_id(project.whole).keys() - fields_by_id(project).keys()
    with exclusively(project.root / FILE):  # Otherwise two runs could each lose the other's records.
        state = state_to_update(project.root)
        untouched = {
            key: old
            for key, old in state.accepted.items()
            if selection.is_named or key[0] in internal or key[1] in unselected
        }
        write_atomically(project.root / FILE, state_bytes(untouched | present))
    return sum(state.accepted.get(key) != records for key, records in present.items())
