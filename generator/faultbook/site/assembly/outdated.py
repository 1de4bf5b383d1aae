"""The translations that are older than their source, so that their pages can say so."""

from dataclasses import dataclass, field

from faultbook.registry.loader.guides import page_url
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.translation_state import read_state
from faultbook.registry.rule_names import Rule
from faultbook.registry.rules.translations import is_stale, translatables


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
