"""Which problem type stands for each of a framework's own errors."""

import re
from collections.abc import Mapping
from typing import Any

from .catalog import Catalog
from .entries import ProblemEntry
from .statuses import ERROR_STATUSES, PHRASES

VALIDATION = "validation"

# An error is a status, or VALIDATION.
Kind = int | str

# Common names for a type that means no more than its status, besides the phrase and the number.
# Being a status's only type is not enough: an unknown route is no `user-not-found`.
GENERAL_NAMES: Mapping[Kind, tuple[str, ...]] = {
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


def framework_types(catalog: Catalog, chosen: Mapping[Any, str | None]) -> dict[Kind, ProblemEntry]:
    """The types found by name, overridden by `chosen`. A kind that is absent leaves as `about:blank`."""
    by_name = {
        _bare(slug): entry for slug, entry in catalog.problems.items() if not entry.record.get("deprecated")
    }
    types: dict[Kind, ProblemEntry] = {}
    kinds: list[Kind] = [*PHRASES, VALIDATION]
    for kind in kinds:
        own_names = (PHRASES[kind], str(kind)) if isinstance(kind, int) else ()
        named = filter(
            None, (by_name.get(_bare(name)) for name in (*own_names, *GENERAL_NAMES.get(kind, ())))
        )
        if found := next((entry for entry in named if not _objection(catalog, kind, entry)), None):
            types[kind] = found
    for kind, slug in chosen.items():
        if kind != VALIDATION and not (isinstance(kind, int) and kind in ERROR_STATUSES):
            raise ValueError(f'a key of `types` is a status from 400 to 599 or "{VALIDATION}", not {kind!r}')
        if slug is None:
            types.pop(kind, None)
        elif objection := _objection(catalog, kind, catalog.problem_entry(slug)):
            raise ValueError(f"`{slug}` cannot stand for {kind}: {objection}")
        else:
            types[kind] = catalog.problems[slug]
    return types


def takes_errors(catalog: Catalog, entry: ProblemEntry) -> bool:
    """Whether the type's `errors` member is a list that admits the items of RFC 9457's example."""
    if "errors" not in entry.members:
        return False
    schema = catalog.members["errors"]["schema"]
    items = schema["items"] if isinstance(schema.get("items"), Mapping) else {}
    return (
        "array" in schema.get("type", "array")
        and "object" in items.get("type", "object")
        and set(items.get("required", ())) <= {"detail", "pointer"}
    )


def _objection(catalog: Catalog, kind: Kind, entry: ProblemEntry) -> str | None:
    if kind != VALIDATION and kind not in entry.statuses:
        return f"its status is {entry.status}"
    filled = (
        catalog.request_id_member,
        "errors" if kind == VALIDATION and takes_errors(catalog, entry) else None,
    )
    lacking = next(
        (name for name, use in entry.members.items() if use["required"] and name not in filled), None
    )
    return lacking and f"it requires the member `{lacking}`, which the framework cannot fill in"


def _bare(name: str) -> str:
    return re.sub(r"[-_. ]", "", name).lower()
