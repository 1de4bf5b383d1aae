"""Finding the translations whose source has changed since they were accepted."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from faultbook.common.findings import Finding, warning
from faultbook.common.rule_names import Rule
from faultbook.registry.loader.guides import page_url
from faultbook.registry.loader.project import Project
from faultbook.translations.lock import TranslationState, fingerprint, read_state
from faultbook.translations.texts import Translatable, translatables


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


@dataclass
class Outdated:
    texts: set[tuple[object, object]] = field(default_factory=set)  # each as (source, translation)
    guides: set[str] = field(default_factory=set)  # by URL from the locale's root


def outdated_in(project: Project, locale: str) -> Outdated:
    """`project` has been checked, which spares the search where there is nothing to find."""
    outdated, first = Outdated(), project.registry.locales[0]
    is_any = locale != first and any(each.rule == Rule.STALE_TRANSLATION for each in project.findings)
    if not is_any or (state := read_state(project.root)) is None:
        return outdated
    for text in translatables(project):
        if is_stale(text, locale, project.registry.locales, state):
            outdated.texts.add((text.values[first], text.values[locale]))
    sources = {page.name: page.document.text for page in project.guide_pages if page.locale == first}
    for page in project.guide_pages:
        if page.locale == locale and (sources.get(page.name), page.document.text) in outdated.texts:
            outdated.guides |= {page_url(page.name), page_url(page.name, directory_urls=False)}
    return outdated
