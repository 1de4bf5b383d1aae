"""Finding the translations whose source has changed since they were accepted."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from faultbook.common.findings import Finding, warning
from faultbook.common.mappings import lists_by_key
from faultbook.common.rule_names import Rule
from faultbook.registry.loader.guides import page_url
from faultbook.registry.loader.project import Project
from faultbook.translations.lock import TranslationState, fingerprint, read_state
from faultbook.translations.texts import Translatable, translatables


@dataclass
class Outdated:
    """The stale translations of one locale, in the forms by which the site finds them to add its notices."""

    texts: set[tuple[object, object]] = field(default_factory=set)  # Each is a source and its translation.
    guides: set[str] = field(default_factory=set)  # Each is a URL, relative to the locale's root.


def accepted_translations(project: Project) -> TranslationState | None:
    """Read the lock file, if there is one. A text that has moved, as in a rename, keeps its records.

    Such a text is known by its translation, which was accepted under an id that no text has any more.
    """
    if (state := read_state(project.root)) is None:
        return None
    texts = {text.id: text.values for text in translatables(project.whole)}
    left_behind = lists_by_key(
        ((locale, record[1]), record)
        for (text_id, locale), records in state.accepted.items()
        if text_id not in texts
        for record in records
    )
    for text_id, values in texts.items() if left_behind else ():
        for locale, value in values.items():
            if records := left_behind.get((locale, fingerprint(value))):
                state.accepted.setdefault((text_id, locale), records)
    return state


def stale_translations(project: Project) -> Iterator[Finding]:
    """Report each stale translation, and any fault in the lock file. This is one of the rules of `check`."""
    if (state := accepted_translations(project)) is None:
        return
    yield from state.findings
    locales = project.registry.locales
    for text in translatables(project):
        for locale in locales[1:]:
            if is_stale(text, locale, locales, state):
                yield stale_finding(text, locale, locales, state)


def outdated_in(project: Project, locale: str, *, is_checked: bool = True) -> Outdated:
    """Collect the stale translations of one locale.

    If `project` was checked for them at the rule's usual level, and has no such finding, nothing is searched.
    """
    outdated, first = Outdated(), project.registry.locales[0]
    is_checked = is_checked and Rule.STALE_TRANSLATION not in project.registry.rules
    has_stale = not is_checked or any(finding.rule == Rule.STALE_TRANSLATION for finding in project.findings)
    if locale == first or not has_stale or (state := accepted_translations(project)) is None:
        return outdated
    for text in translatables(project):
        if is_stale(text, locale, project.registry.locales, state):
            outdated.texts.add((text.values[first], text.values[locale]))
    sources = {page.name: page.document.text for page in project.guide_pages if page.locale == first}
    for page in project.guide_pages:
        if page.locale == locale and (sources.get(page.name), page.document.text) in outdated.texts:
            outdated.guides |= {page_url(page.name), page_url(page.name, directory_urls=False)}
    return outdated


def is_stale(text: Translatable, locale: str, locales: Sequence[str], state: TranslationState) -> bool:
    """Say whether the translation was accepted for a source that differs from today's.

    `locales` are the registry's, and the first is the source's. A translation that was never accepted is not
    stale.
    """
    records, source = state.accepted.get((text.id, locale)), text.values.get(locales[0])
    if not records or source is None or locale not in text.values:
        return False
    return fingerprint(source) not in (accepted for accepted, _ in records)


def stale_finding(
    text: Translatable, locale: str, locales: Sequence[str], state: TranslationState
) -> Finding:
    """Make the warning about a stale translation, with the command that accepts it again."""
    command = f"`faultbook translations --accept {shlex.quote(text.owner)}"
    command += f" --locale {locale}`" if len(locales) > 2 else "`"
    message = f"{text.label} changed in `{locales[0]}` after its `{locale}` translation was accepted"
    # An edited translation is still stale. The edit may have mended a typo, or come before the source's.
    accepted = [translation for _, translation in state.accepted[text.id, locale]]
    if fingerprint(text.values[locale]) in accepted:
        hint = f"bring the translation up to date, then run {command}"
    else:
        hint = f"the translation was edited too; if the two agree, run {command}"
    return warning(Rule.STALE_TRANSLATION, text.place(locale), message, hint)
