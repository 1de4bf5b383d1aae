"""The built-in member `errors`, which lists a request's rejected fields.

A registry that does not define `errors` gets this definition, as long as some entry carries the member.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from faultbook.registry.catalog import catalog_record
from faultbook.registry.model import FIELD_ERRORS_MEMBER, Entry, Member, ProblemType, Registry
from faultbook.runtime import Catalog
from faultbook.runtime.core.field_messages import FIELD_MESSAGES, LANGUAGES
from faultbook.runtime.core.messages import fill
from faultbook.runtime.languages import match_locale
from faultbook.runtime.server.framework_types import VALIDATION, framework_types, takes_errors

SCHEMA = {
    "type": "array",
    "items": {
        "type": "object",
        "required": ["detail"],
        "properties": {
            **{name: {"type": "string"} for name in ("code", "detail", "pointer", "parameter", "header")},
            "constraints": {"type": "object", "additionalProperties": True},
        },
    },
}
_DESCRIPTION = {
    "en": "One item for each rejected field. `detail` says what is wrong, and `code` names the check that "
    "failed. The field is given by `pointer` (a JSON Pointer into the body), `parameter` or `header`. "
    "`constraints` holds the limits that the message mentions.",
    "ja": "検証に失敗したフィールドごとの詳細です。`detail` は理由を、`code` は失敗した検証の種類を示します。"
    "対象のフィールドは、`pointer`（ボディ内の位置を表す JSON Pointer）、`parameter`、`header` のいずれかで"
    "示します。`constraints` には、メッセージに含まれる上限などの条件が入ります。",
}


def built_in_member(locales: Sequence[str]) -> Member:
    """Return the definition of `errors`, described in those of `locales` that are English or Japanese."""
    languages = {locale: language for locale in locales if (language := match_locale(locale, LANGUAGES))}
    code, constraints = "string_too_long", {"max_length": 80}
    detail = fill(FIELD_MESSAGES[code][0][languages.get(locales[0], "en")], constraints)
    return Member(
        schema=SCHEMA,
        description={locale: _DESCRIPTION[language] for locale, language in languages.items()},
        example=[{"code": code, "detail": detail, "pointer": "#/name", "constraints": constraints}],
    )


def with_built_in_member(registry: Registry) -> Registry:
    members = {**registry.members, FIELD_ERRORS_MEMBER: built_in_member(registry.locales)}
    return replace(registry, members=dict(sorted(members.items())))


def without_unused_member(registry: Registry) -> Registry:
    """Drop our definition of `errors` if no entry carries that member."""
    if any(FIELD_ERRORS_MEMBER in problem.members for problem in registry.problems):
        return registry
    return without_built_in_member(registry)


def without_built_in_member(registry: Registry) -> Registry:
    """Drop the definition of `errors` if it is ours, and not the registry's own."""
    if registry.members.get(FIELD_ERRORS_MEMBER) != built_in_member(registry.locales):
        return registry
    members = {name: member for name, member in registry.members.items() if name != FIELD_ERRORS_MEMBER}
    return replace(registry, members=members)


def validation_types(settings: Registry, entries: Iterable[Entry]) -> dict[str, bool]:
    """Map each slug that servers send for rejected fields to whether its `errors` can list them.

    There is at most one in each group, and one outside.
    """
    # No rule has run yet, so an entry may hold members and a code that the runtime cannot read.
    candidates = settings.with_entries(
        [
            replace(
                entry,
                members={name: use for name, use in entry.members.items() if name in settings.members},
                code=entry.code and "0",
            )
            for entry in entries
            if isinstance(entry, ProblemType)
        ]
    )
    catalog = Catalog(catalog_record(candidates))
    chosen = (framework_types(catalog, {}, group) for group in (None, *candidates.group_names))
    sent = (types[VALIDATION] for types in chosen if VALIDATION in types)
    return {entry.slug: takes_errors(catalog, entry) for entry in sent}
