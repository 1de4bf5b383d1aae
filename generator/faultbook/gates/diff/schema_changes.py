"""How a member's schema changed, as a client that reads the member sees it.

A server may send less than it promised, and never more: each new alternative must fit an old one.
Teams store the ids of these changes in their accepted files, so a change must keep its kind and its path.
"""

import json
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from faultbook.common.suggest import listed
from faultbook.gates.diff.changes import Change
from faultbook.gates.diff.schema_alternatives import (
    ANY,
    CONSTRAINTS,
    Alternative,
    SchemaReader,
    TooIntricate,
    includes_type,
    surely_covers,
    type_of,
    without_subtypes,
)
from faultbook.registry.member_schemas.validation import is_member_schema

MAX_COMPARISONS = 50_000  # This limits the pairs of alternatives that are compared for one member.

# Each change holds its path from the value that is being compared. Its key says where in the two schemas it
# arose, so that a part which many paths lead to is reported once.
ChangesByOrigin = dict[tuple[Hashable, Hashable, Change], Change]


def schema_changes(name: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Change]:
    """List the changes between two schemas of the member `name`, in the order of their paths."""
    changes = _unnamed_changes(old, new) if old != new else []
    named = (replace(change, part=name + change.part, at=("members", name, "schema")) for change in changes)
    return sorted(dict.fromkeys(named), key=lambda change: change.part)


def _unnamed_changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Change]:
    if not (is_member_schema(old) and is_member_schema(new)):  # A param is compared in both directions.
        return [Change("member-not-compared", cause="the baseline's is not usable")]
    try:
        before, after = (reader.alternatives([reader.root]) for reader in map(SchemaReader, (old, new)))
        return list(_SchemaComparison().value_changes(before, after).values())
    except (TooIntricate, RecursionError):
        return [Change("member-not-compared", cause="it has too many alternatives or levels")]


class _SchemaComparison:
    """One comparison of two schemas. It remembers its results, because many paths may lead to one part."""

    def __init__(self) -> None:
        self._results: dict[tuple[int, int], ChangesByOrigin] = {}
        self._pairs_compared = 0

    def value_changes(self, old: list[Alternative], new: list[Alternative]) -> ChangesByOrigin:
        """Compare all the alternatives that one value had with those that it has."""
        key = (id(old), id(new))
        if key not in self._results:
            self._results[key] = {}  # This ends the recursion of a schema that contains itself.
            self._results[key] = self._value_changes(old, new)
        return self._results[key]

    def _value_changes(self, old: list[Alternative], new: list[Alternative]) -> ChangesByOrigin:
        old_types, new_types = _types(old), _types(new)
        if not all(any(includes_type(wide, name) for wide in old_types) for name in new_types):
            retyped = Change("member-type-changed", old=",".join(old_types), new=",".join(new_types))
            return _by_origin(id(old), id(new), [retyped])
        own = list(_enum_changes(old, new))
        if old_types not in (new_types, [ANY]):
            own.append(Change("member-narrowed"))
        found = _by_origin(id(old), id(new), own)
        for name in sorted({after.type for after in new}):
            old_of_type = [before for before in old if includes_type(before.type, name)]
            new_of_type = [after for after in new if after.type == name]
            if _listed_values(old_of_type) is None:  # Otherwise the listed values have said everything.
                for changes in self._union_changes(old_of_type, new_of_type):
                    _merge(found, changes)
        return found

    def _union_changes(self, old: list[Alternative], new: list[Alternative]) -> Iterator[ChangesByOrigin]:
        """Compare each edited alternative of one type with the closest old one that has gone."""
        # Each new alternative is tried against every old one that no tag tells apart from it.
        trials = {
            after: {before: self._pair_changes(before, after) for before in old if not before.excludes(after)}
            for after in new
        }
        gone = list(old)
        for tried in trials.values():
            if unchanged := [before for before in gone if tried.get(before) == {}]:
                gone.remove(unchanged[0])
        # An old alternative whose tag no new one has may have been given another tag.
        retagged = [before for before in gone if not any(before in tried for tried in trials.values())]
        for after, tried in trials.items():
            if {} in tried.values():
                continue
            if tried:
                edits = [tried[before] for before in gone if before in tried]
            else:
                edits = [self._pair_changes(before, after) for before in retagged]
            yield min(edits, key=_distance) if edits else self._addition_changes(old, after, tried)
        # An old alternative of a wider type does not count here: it is compared under that type too.
        if sum(before.type == new[0].type for before in old) > len(new):
            yield _by_origin(old[0], new[0], [Change("member-narrowed")])

    def _addition_changes(
        self, old: list[Alternative], added: Alternative, tried: Mapping[Alternative, ChangesByOrigin]
    ) -> ChangesByOrigin:
        """Report what an added alternative breaks.

        It must fit an old one or, if it has a tag of its own, keep what all the old ones promised.
        """
        if tried:
            found = min((_as_addition(before, changes) for before, changes in tried.items()), key=_distance)
        else:
            first, *others = (_as_addition(before, self._pair_changes(before, added)) for before in old)
            broken = [{change.part for change in other.values() if change.is_breaking} for other in others]
            found = {
                key: change
                for key, change in first.items()
                if change.is_breaking and all(change.part in paths for paths in broken)
            }
        return found | _by_origin(old[0], added, [Change("member-values-added")])

    def _pair_changes(self, old: Alternative, new: Alternative) -> ChangesByOrigin:
        """Compare one old alternative with one new one, and then their properties and items."""
        self._pairs_compared += 1
        if self._pairs_compared > MAX_COMPARISONS:
            raise TooIntricate
        own = list(_constraint_changes(old, new))
        if old.values is not None:
            own += _enum_changes([old], [new])
        below: ChangesByOrigin = {}
        for step in sorted(old.children.keys() | new.children.keys()):
            wildcard = ".*" if step[0] == "." else "[]"
            if step[0] == "." and step != wildcard:
                if step not in new.children:
                    own.append(Change("member-withdrawn", part=step))
                    continue
                if step not in old.children:
                    own.append(Change("member-defined", part=step))
                elif (step in old.required) != (step in new.required):
                    kind = "property-required" if step in new.required else "property-optional"
                    own.append(Change(kind, part=step))
            if schemas := old.children.get(step) or old.children.get(wildcard):
                before = old.reader.alternatives(schemas)
                after = new.reader.alternatives(new.children.get(step) or new.children.get(wildcard, []))
                _merge(below, self.value_changes(before, after), step)
        return _by_origin(old.origin, new.origin, own) | below


def _types(alternatives: Sequence[Alternative]) -> list[str]:
    return sorted(without_subtypes({alternative.type for alternative in alternatives}))


def _constraint_changes(old: Alternative, new: Alternative) -> Iterator[Change]:
    """Report constraints that allow other values. What the library cannot decide counts as loosened."""
    # Code generators choose a type by `format`, so even an added one is a change.
    has_format = new.type in ("string", "number", "integer", ANY)
    causes = ["format"] if has_format and {*old.stated("format")} != {*new.stated("format")} else []
    if not surely_covers(old.constraints, new.constraints, new.type):
        stated = [keyword for keyword in CONSTRAINTS if old.stated(keyword)]
        # If no keyword reads differently, the change is in a part that one of them refers to.
        causes += [keyword for keyword in stated if old.stated(keyword) != new.stated(keyword)] or stated
    if causes:
        yield Change("member-values-changed", cause=listed(causes))
    elif not surely_covers(new.constraints, old.constraints, new.type):
        yield Change("member-narrowed")


def _enum_changes(old: Sequence[Alternative], new: Sequence[Alternative]) -> Iterator[Change]:
    """Report the values that `enum` and `const` lost or gained, in the types that the value still has."""
    removed: set[str] = set()
    added: set[str] = set()
    for name in _types(new):
        related = [form for form in old if includes_type(form.type, name) or includes_type(name, form.type)]
        before = _listed_values(related)
        after = _listed_values([form for form in new if includes_type(name, form.type)])
        if before == after:
            continue
        if before is None:
            yield Change("member-narrowed")
        elif after is None:
            yield Change("member-values-changed", cause="`enum`")
        else:
            removed |= before - after
            added |= after - before
    if removed:
        values = _for_display(removed)
        yield Change("member-values-changed", cause=f"`enum` lost {listed(values)}", values=values)
    if added:
        yield Change("member-values-added", values=_for_display(added))


def _listed_values(alternatives: Sequence[Alternative]) -> set[str] | None:
    """Return all the values that the alternatives list, or None if one allows any value of its type."""
    if any(alternative.values is None for alternative in alternatives):
        return None
    return {value for alternative in alternatives for value in alternative.values or ()}


def _for_display(values: set[str]) -> tuple[str, ...]:
    """Sort JSON values, and take the quotes off each string that is not empty."""
    return tuple((json.loads(text) or text) if type_of(text) == "string" else text for text in sorted(values))


def _as_addition(old: Alternative, changes: ChangesByOrigin) -> ChangesByOrigin:
    """Restate the changes from `old` to an alternative that was added beside it.

    `old` may still be sent, so a property that the added one lacks has become optional, and is not removed.
    """
    restated = {}
    for key, change in changes.items():
        if change.kind != "member-withdrawn":
            restated[key] = change
        elif change.part in old.required or change.part not in old.children:
            restated[key] = replace(change, kind="property-optional")
    return restated


def _distance(changes: ChangesByOrigin) -> tuple[int, int]:
    """Measure how far apart two alternatives are: by their breaking changes, and then by all changes."""
    return sum(change.is_breaking for change in changes.values()), len(changes)


def _by_origin(old: Hashable, new: Hashable, changes: Sequence[Change]) -> ChangesByOrigin:
    return {(old, new, change): change for change in changes}


def _merge(found: ChangesByOrigin, more: ChangesByOrigin, step: str = "") -> None:
    """Add changes to `found`, with `step` before their paths. Of two paths to a change, the shorter stays."""
    for key, change in more.items():
        if key not in found or len(step + change.part) < len(found[key].part):
            found[key] = replace(change, part=step + change.part)
