"""This module chooses the problem type for each of a framework's own errors, such as an unknown route."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from ..catalog import Catalog
from ..core.contract import unknown_name_message
from ..core.entries import ProblemEntry
from ..core.json_types import has_type
from ..core.statuses import ERROR_STATUSES, PHRASES

VALIDATION = "validation"  # This stands for a request that the framework's validation rejects.

# A framework's own error is identified by its status, or by VALIDATION.
FrameworkError = int | str

# A type with one of these slugs means no more than its status, as does one named after the status's phrase
# or number. Being a status's only type is not enough, because an unknown route is no `user-not-found`.
GENERAL_NAMES: Mapping[FrameworkError, tuple[str, ...]] = {
    400: ("invalid-request", "malformed-request"),
    401: ("unauthenticated", "authentication-required"),
    403: ("permission-denied", "access-denied"),
    404: ("route-not-found", "resource-not-found"),
    413: ("payload-too-large", "request-too-large"),
    422: ("unprocessable-entity",),
    429: ("rate-limited", "rate-limit-exceeded"),
    500: ("internal-error", "server-error", "internal"),
    503: ("unavailable",),
    VALIDATION: ("validation-error", "validation-failed", "invalid-parameters"),
}

_BASIC_KEYS = ("detail", "pointer", "parameter", "header")
_ANNOTATIONS = ("title", "description", "examples", "$comment")
# A schema of `errors` that has any other keyword, such as `$ref`, may forbid a key in a way that we miss.
_PLAIN_KEYWORDS = {
    *("type", "items", "minItems", "maxItems", "required", "properties", "additionalProperties"),
    *_ANNOTATIONS,
}


def framework_types(
    catalog: Catalog, chosen: Mapping[Any, str | None], group: str | None = None
) -> dict[FrameworkError, ProblemEntry]:
    """Return the type for each framework error. An error that has none is sent as `about:blank`.

    Types are found by their slugs, first in `group` and then outside all groups. `chosen` overrides them.
    """
    types = _found_by_name(catalog, None)
    if group is not None:
        entries = (*catalog.problems.values(), *catalog.async_errors.values())
        groups = {entry.group for entry in entries if entry.group}
        if group not in groups:
            raise LookupError(unknown_name_message(group, f"a group of {catalog.name}", groups))
        types |= _found_by_name(catalog, group)
    for kind, slug in chosen.items():
        if kind != VALIDATION and not (isinstance(kind, int) and kind in ERROR_STATUSES):
            raise ValueError(f'a key of `types` is a status from 400 to 599 or "{VALIDATION}", not {kind!r}')
        if slug is None:
            types.pop(kind, None)
        elif reason := _why_unsuitable(catalog, kind, catalog.problem_entry(slug)):
            raise ValueError(f"`{slug}` cannot stand for {kind}: {reason}")
        else:
            types[kind] = catalog.problems[slug]
    return types


def required_values(catalog: Catalog, entry: ProblemEntry) -> dict[str, Mapping[str, Any]]:
    """Return the schema of each param and member that must be given when the type is raised."""
    schemas, automatic = catalog.schemas(entry), (catalog.request_id_member, *catalog.sent_code(entry))
    return {name: schemas[name] for name in entry.value_names if name not in automatic}


def takes_errors(catalog: Catalog, entry: ProblemEntry) -> bool:
    """Tell whether the type has an `errors` member whose schema admits the items that validation makes."""
    if "errors" not in entry.members:
        return False
    items = _item_schema(catalog)
    return (
        "array" in catalog.members["errors"]["schema"].get("type", "array")
        and "object" in items.get("type", "object")
        and set(items.get("required", ())) <= {"detail", "pointer", "code" if _admits_codes(items) else None}
    )


def item_keys(catalog: Catalog) -> list[str]:
    """List the keys that an item of `errors` may have, so that it fits the schema of that member."""
    schema, items = catalog.members.get("errors", {}).get("schema", {}), _item_schema(catalog)
    closed = items.get("additionalProperties") is False and "patternProperties" not in items
    keys = [key for key in _BASIC_KEYS if not closed or key in items.get("properties", ())]

    def takes_any(key: str, value: object) -> bool:
        part = items.get("properties", {}).get(key, items.get("additionalProperties", True))
        if not isinstance(part, Mapping):
            return bool(part)
        limits = part.keys() - {"type", "additionalProperties", *_ANNOTATIONS}
        return not limits and part.get("additionalProperties", True) is True and has_type(value, part)

    is_understood = not (schema.keys() | items.keys()) - _PLAIN_KEYWORDS
    # A schema that we cannot judge still gets codes if the registry has declared some.
    expects_codes = catalog.field_errors or "code" in items.get("required", ())
    if (is_understood and takes_any("code", "")) or (expects_codes and _admits_codes(items)):
        keys += ["code", "constraints"] if is_understood and takes_any("constraints", {}) else ["code"]
    return keys


def _item_schema(catalog: Catalog) -> Mapping[str, Any]:
    items = catalog.members.get("errors", {}).get("schema", {}).get("items")
    return items if isinstance(items, Mapping) else {}


def _admits_codes(items: Mapping[str, Any]) -> bool:
    code = items.get("properties", {}).get("code", items.get("additionalProperties", True))
    return has_type("", code) if isinstance(code, Mapping) else bool(code)


def _found_by_name(catalog: Catalog, group: str | None) -> dict[FrameworkError, ProblemEntry]:
    by_name = {
        _comparable_name(slug): entry
        for slug, entry in catalog.problems.items()
        if entry.group == group and not entry.deprecated
    }
    types: dict[FrameworkError, ProblemEntry] = {}
    for kind, names in _names_by_kind().items():
        named = filter(None, map(by_name.get, names))
        if found := next((entry for entry in named if not _why_unsuitable(catalog, kind, entry)), None):
            types[kind] = found
    return types


def _why_unsuitable(catalog: Catalog, kind: FrameworkError, entry: ProblemEntry) -> str | None:
    """Say why a type cannot stand for a framework error, or return None if it can."""
    if kind != VALIDATION and kind not in entry.statuses:
        return f"its status is {entry.status}"
    filled = "errors" if kind == VALIDATION and takes_errors(catalog, entry) else None
    lacking = next((name for name in required_values(catalog, entry) if name != filled), None)
    return lacking and f"it requires `{lacking}`, which the framework cannot fill in"


def has_general_name(slug: str, kind: FrameworkError | None = None) -> bool:
    """Tell whether a slug is one of the names by which a type is chosen for this, or any, framework error."""
    return _comparable_name(slug) in (_names_by_kind()[kind] if kind else _all_names())


@cache
def _names_by_kind() -> dict[FrameworkError, list[str]]:
    own: dict[FrameworkError, tuple[str, ...]] = {
        status: (text, str(status)) for status, text in PHRASES.items()
    }
    return {
        kind: [*map(_comparable_name, own.get(kind, ()) + GENERAL_NAMES.get(kind, ()))]
        for kind in (*own, VALIDATION)
    }


@cache
def _all_names() -> set[str]:
    return {name for names in _names_by_kind().values() for name in names}


def _comparable_name(name: str) -> str:
    """Return a name in lower case, without its group and its separators."""
    return re.sub(r"[-_. ]", "", name.rpartition("/")[2]).lower()
