"""Checks that each localised field has a text in all of the registry's locales, and in no other."""

from collections.abc import Iterator

from faultbook.common.findings import Finding, error, warning
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean, listed
from faultbook.registry.loader.project import LocalisedField, Project, localised_fields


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
        message = f"`title` has no `{locales[0]}` text, which is the one that servers send"
        yield error(Rule.MISSING_WIRE_TITLE, place, message, f"add `{locales[0]}:` under it")
    else:
        message = f"`{field.label}` has no text in {listed(absent)}"
        yield warning(Rule.MISSING_TRANSLATION, place, message, f"add `{absent[0]}:` under it")


def locales_that_collide(project: Project) -> Iterator[Finding]:
    """Report two locales that differ only in case."""
    seen: dict[str, str] = {}
    for index, locale in enumerate(project.registry.locales):
        if (other := seen.setdefault(locale.lower(), locale)) != locale:
            place = project.settings.place("locales", index)
            yield error(Rule.INVALID_VALUE, place, f"`{locale}` and `{other}` are one locale", "remove one")
