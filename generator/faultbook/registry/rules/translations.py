"""Texts use all of the registry's locales, and no translation is older than its source."""

import shlex
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from faultbook.common.findings import Finding, Place, error, warning
from faultbook.common.report import printable
from faultbook.common.suggest import did_you_mean, listed
from faultbook.registry.loader.project import LocalisedField, Project, localised_fields
from faultbook.registry.loader.translation_state import TranslationState, fingerprint, read_state
from faultbook.registry.model import ASYNC_PREFIX
from faultbook.registry.rule_names import Rule
from faultbook.registry.yaml.document import Document

Part = Literal["entries", "settings", "guides"]


def locales_of_fields(project: Project) -> Iterator[Finding]:
    if not project.has_setting("locales"):
        return
    locales = project.registry.locales
    expected = set(locales)
    for field in localised_fields(project):
        if field.values.keys() != expected:
            yield from _unknown(field, project) or _missing(field, locales)


def _unknown(field: LocalisedField, project: Project) -> list[Finding]:
    locales = project.registry.locales
    otherwise = f"use {listed(locales)}, or add it to `locales` in {project.settings.file}"
    return [
        error(
            Rule.UNKNOWN_LOCALE,
            field.document.place(*field.path, key, key=True),
            f"`{key}` is not one of the registry's locales",
            did_you_mean(
                key,
                locales,
                otherwise if len(key) <= 5 else "check its indentation; quote text that holds `: `",
            ),
        )
        for key in field.values
        if key not in locales
    ]


def _missing(field: LocalisedField, locales: tuple[str, ...]) -> Iterator[Finding]:
    absent = [locale for locale in locales if locale not in field.values]
    place = field.document.place(*field.path, key=True)
    if locales[0] in absent and field.path == ("title",):
        message = f"`title` has no `{locales[0]}` text, which is the one sent on the wire"
        yield error(Rule.MISSING_WIRE_TITLE, place, message, f"add `{locales[0]}:` under it")
    else:
        message = f"`{field.label}` has no text in {listed(absent)}"
        yield warning(Rule.MISSING_TRANSLATION, place, message, f"add `{absent[0]}:` under it")


def locales_that_collide(project: Project) -> Iterator[Finding]:
    seen: dict[str, str] = {}
    for index, locale in enumerate(project.registry.locales):
        if (other := seen.setdefault(locale.lower(), locale)) != locale:
            place = project.settings.place("locales", index)
            yield error(Rule.INVALID_VALUE, place, f"`{locale}` and `{other}` are one locale", "remove one")


@dataclass(slots=True)
class Translatable:
    """A field or a guide, in every locale that has it."""

    part: Part
    owner: str  # `problems/<slug>`, `async/<code>`, `settings` or `guides/<path>`
    subject: str  # its name in the state file
    values: Mapping[str, str | tuple[str, ...]]
    origin: LocalisedField | Mapping[str, Document]  # for a guide, each locale's page

    @property
    def label(self) -> str:
        return f"`{self.origin.label}`" if isinstance(self.origin, LocalisedField) else "the guide"

    @property
    def files(self) -> list[str]:
        documents = (
            [self.origin.document] if isinstance(self.origin, LocalisedField) else self.origin.values()
        )
        return [document.file for document in documents]

    def place(self, locale: str) -> Place:
        if isinstance(self.origin, LocalisedField):
            return self.origin.document.place(*self.origin.path, locale, key=True)
        return Place(self.origin[locale].file if locale in self.origin else self.files[0])


def translatables(project: Project) -> Iterator[Translatable]:
    for field in localised_fields(project):
        if field.owner is None:
            yield Translatable(
                "settings", "settings", _one_line(f"settings {field.label}"), field.values, field
            )
        else:
            owner = field.owner if field.owner.startswith(ASYNC_PREFIX) else f"problems/{field.owner}"
            yield Translatable("entries", owner, f"{owner} {field.label}", field.values, field)
    versions: dict[str, dict[str, Document]] = {}
    for page in project.guide_pages:
        versions.setdefault(_one_line(f"guides/{page.name}"), {})[page.locale] = page.document
    for owner, pages in versions.items():
        # A site from before Faultbook is not expected in translation.
        if project.registry.locales[0] in pages and (project.guides.per_locale or len(pages) > 1):
            yield Translatable(
                "guides", owner, owner, {locale: page.text for locale, page in pages.items()}, pages
            )


def _one_line(name: str) -> str:
    # macOS may hand back a file's name decomposed.
    return " ".join(printable(unicodedata.normalize("NFC", name)).split())


def stale_translations(project: Project) -> Iterator[Finding]:
    if state := read_state(project.root):
        yield from state.findings
        locales = project.registry.locales
        for text in translatables(project):
            yield from (
                stale_finding(text, each, locales, state)
                for each in locales[1:]
                if is_stale(text, each, locales, state)
            )


def is_stale(text: Translatable, locale: str, locales: Sequence[str], state: TranslationState) -> bool:
    records, source = state.accepted.get((text.subject, locale)), text.values.get(locales[0])
    if not records or source is None or locale not in text.values:
        return False
    return fingerprint(source) not in (accepted for accepted, _ in records)


def stale_finding(
    text: Translatable, locale: str, locales: Sequence[str], state: TranslationState
) -> Finding:
    command = f"`faultbook translations --accept {shlex.quote(text.owner)}"
    command += f" --locale {locale}`" if len(locales) > 2 else "`"
    message = f"{text.label} changed in `{locales[0]}` after its `{locale}` translation was accepted"
    # An edit proves nothing: it may have mended a typo, or come before the source's last change.
    if fingerprint(text.values[locale]) in (
        translation for _, translation in state.accepted[text.subject, locale]
    ):
        hint = f"bring the translation up to date, then run {command}"
    else:
        hint = f"the translation was edited too; if the two agree, run {command}"
    return warning(Rule.STALE_TRANSLATION, text.place(locale), message, hint)
