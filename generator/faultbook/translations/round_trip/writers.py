"""What differs for writers, whose file has the first locale as its target.

They get a row for each field that an entry could have, and for its retry policy.
"""

from itertools import chain
from typing import get_args

from faultbook.common.mappings import lists_by_key
from faultbook.registry import kinds
from faultbook.registry.fields import file_fields
from faultbook.registry.loader.project import LocalisedField, Project
from faultbook.registry.model import AsyncError, Entry, ProblemType
from faultbook.runtime.core.statuses import RetryPolicy
from faultbook.tables.rows import ITEM_MARK
from faultbook.translations.gaps import FIELDS_OF_GAP
from faultbook.translations.round_trip.rows import STEP_NUMBER, steps_in
from faultbook.translations.texts import fields_by_id, owner_name

RETRY = ("retry",)  # This is the path of the one row that holds no text.
POLICIES: tuple[str, ...] = get_args(RetryPolicy)


def fields_for(project: Project, locale: str) -> dict[str, LocalisedField]:
    """Return the fields that a file for `locale` has, by the ids of their rows and in the rows' order.

    For writers, a field that nobody wrote is there without a value, as is a policy that nobody stated.
    """
    fields = fields_by_id(project)
    if locale != project.registry.locales[0]:
        return fields
    by_owner = lists_by_key((field.owner, (name, field)) for name, field in fields.items())
    ordered = dict(by_owner.get(None, ()))
    for entry, document in project.entries():
        own, order = dict(by_owner.get(entry.key, ())), field_order(entry)
        policy = {locale: entry.retry} if isinstance(entry, ProblemType) and entry.retry_stated else {}
        for name in chain(*FIELDS_OF_GAP.values(), ["detail"]):
            if name in order and not entry.renamed_to:
                is_policy = (name,) == RETRY
                values = policy if is_policy else {}
                blank = LocalisedField(
                    entry.key, document, (name,), values, is_prose=name not in ("retry", "detail")
                )
                own.setdefault(f"{owner_name(entry.key)} {name}", blank)
        ordered.update(sorted(own.items(), key=lambda pair: order.index(str(pair[1].path[0]))))
    return ordered


def field_order(entry: Entry) -> list[str]:
    """Return the names of an entry's fields, in the order in which a file has them."""
    return list(file_fields(ProblemType) if isinstance(entry, ProblemType) else file_fields(AsyncError))


def is_list(field: LocalisedField) -> bool:
    """Say whether a field holds a list of texts, even if it is still empty."""
    declared = file_fields(ProblemType).get(field.label)
    return declared is not None and declared.kind is kinds.MARKDOWN_ITEMS


def items_in(cell: str) -> tuple[str, ...] | None:
    """Split a typed list at its numbers or bullets. Without any, each line is an item.

    Return None if text comes before the first number or bullet, because a list has no place for it.
    """
    if STEP_NUMBER.match(cell):
        return steps_in(cell)
    lead, *items = ITEM_MARK.split(cell)
    if not items:
        items = [cell] if "```" in cell else cell.splitlines()
    elif lead.strip():
        return None
    return tuple(filter(None, map(str.strip, items)))
