"""How a member's schema changed, as a client that reads the member sees it.

A server may send less than it promised, and never more: each new alternative must fit an old one.
"""

import hashlib
import json
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from faultbook.common.suggest import listed
from faultbook.gates.diff.changes import Change
from faultbook.registry.member_schemas.validation import is_member_schema
from faultbook.runtime.core.json_types import stated_types

Schema = dict[str, Any]

ANY = "any"
MAX_ALTERNATIVES = 2_000  # of one value

_TYPE_OF = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}
MAX_COMPARISONS = 50_000  # of two alternatives, in one member

_NUMERIC = ("format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
# What narrows a value of each type, besides its children and a list of values.
_CONSTRAINTS = {
    "string": ("format", "pattern", "minLength", "maxLength"),
    "number": _NUMERIC,
    "integer": _NUMERIC,
    "array": ("minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains"),
    "object": ("minProperties", "maxProperties", "propertyNames", "dependentRequired", "dependentSchemas"),
}
_CONSTRAINTS[ANY] = tuple(dict.fromkeys(name for names in _CONSTRAINTS.values() for name in names))
_CONDITIONS = ("not", "if", "then", "else")

# Each change has its path from the value in hand. Its key says where in the schemas it arose, so that
# a part which many paths reach is reported once.
Changes = dict[tuple[Hashable, Hashable, Change], Change]


class TooIntricate(Exception):
    """Alternatives multiply, so a short schema can take longer to compare than anyone would wait."""


@dataclass(frozen=True, eq=False)
class Alternative:
    reader: "Reader"
    type: str
    nodes: Sequence[Schema]  # all of them apply
    values: frozenset[str] | None  # as JSON; None if any value of the type will do

    def admits(self, other_type: str) -> bool:
        return admits(self.type, other_type)

    def stated(self, keyword: str) -> list[Any]:
        return [node[keyword] for node in self.nodes if keyword in node]

    @cached_property
    def origin(self) -> frozenset[int]:
        """The same whichever reference led here."""
        return frozenset(id(node) for node in self.nodes if node.keys() != {"$ref"})

    @cached_property
    def required(self) -> set[str]:
        return {f".{name}" for names in self.stated("required") for name in names}

    @cached_property
    def children(self) -> dict[str, list[Any]]:
        """Their schemas, by what a path adds: `.name`, `[]`, `[0]`, or `.*` for a mapping's values."""
        found: dict[str, list[Any]] = {}
        for node in self.nodes:
            for step, child in self.reader.children(node):
                if self.admits("object" if step[0] == "." else "array"):
                    found.setdefault(step, []).append(child)
        return {step: schemas for step, schemas in found.items() if False not in schemas}

    @cached_property
    def tags(self) -> dict[str, frozenset[str]]:
        """The properties with fixed values, by which a client tells objects apart."""
        choices = {step: self.reader.alternatives(schemas) for step, schemas in self.children.items()}
        return {
            step: frozenset(value for each in found for value in each.values or ())
            for step, found in choices.items()
            if step[0] == "." and all(each.values for each in found)
        }

    def excludes(self, other: "Alternative") -> bool:
        return any(values.isdisjoint(other.tags.get(step, values)) for step, values in self.tags.items())


class Reader:
    def __init__(self, schema: Mapping[str, Any]) -> None:
        # Late: it is slow to import, and most comparisons find no changed schema.
        from faultbook.registry.member_schemas.parts import ROOT, schema_parts

        self._parts = schema_parts(schema)
        self.root = self._parts[ROOT]
        self._alternatives: dict[frozenset[int], list[Alternative]] = {}
        self._children: dict[int, list[tuple[str, Any]]] = {}
        self._digests: dict[str, str] = {}

    def alternatives(self, schemas: Sequence[Any]) -> list[Alternative]:
        """Of a value that meets all of `schemas`. The same schemas always give the same list."""
        key = frozenset(map(id, schemas))
        if key not in self._alternatives:
            self._alternatives[key] = [
                each for nodes in self._combinations(schemas) for each in self._by_type(nodes)
            ]
        return self._alternatives[key]

    def children(self, node: Schema) -> list[tuple[str, Any]]:
        if id(node) not in self._children:
            others = [*node.get("patternProperties", {}).values(), node.get("additionalProperties")]
            others = list(filter(None, others))
            self._children[id(node)] = [
                *((f".{name}", child) for name, child in node.get("properties", {}).items()),
                *((f".{name}", True) for name in node.get("required", ())),
                *((f"[{index}]", child) for index, child in enumerate(node.get("prefixItems", ()))),
                *([("[]", node["items"])] if node.get("items") else []),
                *([(".*", {"anyOf": others})] if others else []),
            ]
        return self._children[id(node)]

    def digest(self, value: Any) -> str:
        """The same for two values of a keyword that say the same, wherever their references lead."""
        if isinstance(value, dict):
            value = {
                name: self._part_digest(each)
                if name == "$ref" and str(each) in self._parts
                else self.digest(each)
                for name, each in value.items()
            }
        elif isinstance(value, list):
            value = list(map(self.digest, value))
        return hashlib.sha256(_spelled(value).encode()).hexdigest()

    def _part_digest(self, name: str) -> str:
        if name not in self._digests:
            self._digests[name] = ""  # a part may contain itself
            self._digests[name] = self.digest(self._parts[name])
        return self._digests[name]

    def _combinations(self, schemas: Sequence[Any]) -> Iterator[list[Schema]]:
        """The nodes that apply together, for each way to choose among `anyOf` and `oneOf`."""
        ways: list[tuple[dict[int, Schema], list[Any]]] = [({}, list(schemas))]
        for taken, pending in ways:  # which grows
            if len(ways) > MAX_ALTERNATIVES:
                raise TooIntricate
            while pending:
                node = pending.pop()
                if node is False:
                    break
                if isinstance(node, list):
                    ways += ((dict(taken), [*pending, choice]) for choice in node)
                    break
                if node is not True and id(node) not in taken:
                    taken[id(node)] = node
                    pending += (node[keyword] for keyword in ("anyOf", "oneOf") if keyword in node)
                    pending += node.get("allOf", ())
                    pending += [self._parts[node["$ref"]]] if "$ref" in node else []
            else:
                yield list(taken.values())

    def _by_type(self, nodes: Sequence[Schema]) -> Iterator[Alternative]:
        lists = [node["enum"] for node in nodes if "enum" in node]
        lists += ([node["const"]] for node in nodes if "const" in node)
        allowed = set.intersection(*(set(map(_spelled, each)) for each in lists)) if lists else None
        if stated := [_type_names(node) for node in nodes if "type" in node]:
            types = set.intersection(*stated)
        else:
            types = {ANY} if allowed is None else set(map(type_of, allowed))
        for name in sorted(without_subtypes(types)):
            values = frozenset(each for each in allowed or () if admits(name, type_of(each)))
            if values:
                yield Alternative(self, name, nodes, values)
            elif allowed is None:
                yield Alternative(self, name, nodes, frozenset(["null"]) if name == "null" else None)


def admits(wide: str, narrow: str) -> bool:
    return wide in (ANY, narrow) or (wide, narrow) == ("number", "integer")


def type_of(spelled: str) -> str:
    return _TYPE_OF.get(type(json.loads(spelled)), "null")


def without_subtypes(types: set[str]) -> set[str]:
    return {ANY} if ANY in types else types - {"integer"} if "number" in types else types


def _type_names(node: Schema) -> set[str]:
    names = set(stated_types(node))
    return names | {"integer"} if "number" in names else names


def _spelled(value: Any) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def shape_changes(name: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Change]:
    changes = _schema_changes(old, new) if old != new else []
    placed = (replace(each, part=name + each.part, at=("members", name, "schema")) for each in changes)
    return sorted(dict.fromkeys(placed), key=lambda change: change.part)


def _schema_changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[Change]:
    if not is_member_schema(old):
        return [Change("member-not-compared", cause="the baseline's is not usable")]
    before, after = Reader(old), Reader(new)
    try:
        found = _Comparison().values(before.alternatives([before.root]), after.alternatives([after.root]))
    except (TooIntricate, RecursionError):
        return [Change("member-not-compared", cause="it has too many alternatives or levels")]
    return list(found.values())


class _Comparison:
    def __init__(self) -> None:
        self._known: dict[tuple[int, int], Changes] = {}
        self._count = 0

    def values(self, old: list[Alternative], new: list[Alternative]) -> Changes:
        key = (id(old), id(new))
        if key not in self._known:
            self._known[key] = {}  # a schema may contain itself
            self._known[key] = self._values(old, new)
        return self._known[key]

    def _values(self, old: list[Alternative], new: list[Alternative]) -> Changes:
        was, now = _types(old), _types(new)
        if not all(any(each.admits(name) for each in old) for name in now):
            return _arisen(
                id(old), id(new), [Change("member-type-changed", old=",".join(was), new=",".join(now))]
            )
        own = list(_listed_value_changes(old, new))
        if was not in (now, [ANY]):
            own.append(Change("member-narrowed"))
        found = _arisen(id(old), id(new), own)
        for name in sorted({each.type for each in new}):
            before = [each for each in old if each.admits(name)]
            after = [each for each in new if each.type == name]
            if not all(each.values is not None for each in before):  # else the values say it all
                for changes in self._union_changes(before, after):
                    _add(found, changes)
        return found

    def _union_changes(self, old: list[Alternative], new: list[Alternative]) -> Iterator[Changes]:
        """An alternative that changed is compared with the closest of those that did not stay."""
        rivals = {after: [each for each in old if not each.excludes(after)] for after in new}
        trials = {after: {each: self._pair(each, after) for each in rivals[after]} for after in new}
        kept: set[Alternative] = set()
        for tried in trials.values():
            kept.update([each for each, found in tried.items() if not found and each not in kept][:1])
        edited = [each for each in old if each not in kept]
        # One whose tag no alternative has any more may have been given another.
        untagged = [each for each in edited if not any(each in tried for tried in trials.values())]
        for after, tried in trials.items():
            if not all(tried.values()):
                continue
            successors = [tried[each] for each in edited if each in tried]
            if not tried:
                successors = [self._pair(each, after) for each in untagged]
            if successors:
                yield min(successors, key=_distance)
            else:
                yield self._addition(old, after, tried)
        # One of a wider type is compared with the new alternatives of that type too.
        if sum(each.type == new[0].type for each in old) > len(new):
            yield _arisen(old[0], new[0], [Change("member-narrowed")])

    def _addition(
        self, old: list[Alternative], after: Alternative, tried: Mapping[Alternative, Changes]
    ) -> Changes:
        """A further alternative must fit an old one or, with a tag of its own, keep what all promised."""
        if tried:
            options = [_as_addition(before, found) for before, found in tried.items()]
            found = min(options, key=_distance)
        else:
            first, *others = (_as_addition(before, self._pair(before, after)) for before in old)
            broken = [{each.part for each in other.values() if each.is_breaking} for other in others]
            found = {
                key: each
                for key, each in first.items()
                if each.is_breaking and all(each.part in parts for parts in broken)
            }
        return found | _arisen(old[0], after, [Change("member-values-added")])

    def _pair(self, old: Alternative, new: Alternative) -> Changes:
        self._count += 1
        if self._count > MAX_COMPARISONS:
            raise TooIntricate
        own = list(_constraint_changes(old, new))
        if old.values is not None:
            own += _listed_value_changes([old], [new])
        found: Changes = {}
        for step in sorted(old.children.keys() | new.children.keys()):
            rest = ".*" if step[0] == "." else "[]"
            if step[0] == "." and step != rest:
                if step not in new.children:
                    own.append(Change("member-withdrawn", part=step))
                    continue
                if step not in old.children:
                    own.append(Change("member-defined", part=step))
                elif (step in old.required) != (step in new.required):
                    kind = "property-required" if step in new.required else "property-optional"
                    own.append(Change(kind, part=step))
            if before := old.children.get(step) or old.children.get(rest):
                after = new.children.get(step) or new.children.get(rest, [])
                _add(
                    found, self.values(old.reader.alternatives(before), new.reader.alternatives(after)), step
                )
        return _arisen(old.origin, new.origin, own) | found


def _types(alternatives: Sequence[Alternative]) -> list[str]:
    return sorted(without_subtypes({each.type for each in alternatives}))


def _listed_value_changes(old: Sequence[Alternative], new: Sequence[Alternative]) -> Iterator[Change]:
    """Of `enum` and `const`, in the types that are left."""
    removed: set[str] = set()
    added: set[str] = set()
    for name in _types(new):
        before = _listed([each for each in old if each.admits(name) or admits(name, each.type)])
        after = _listed([each for each in new if admits(name, each.type)])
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
        values = _shown(removed)
        yield Change("member-values-changed", cause=f"`enum` lost {listed(values)}", values=values)
    if added:
        yield Change("member-values-added", values=_shown(added))


def _listed(alternatives: Sequence[Alternative]) -> set[str] | None:
    if any(each.values is None for each in alternatives):
        return None
    return {value for each in alternatives for value in each.values or ()}


def _shown(values: set[str]) -> tuple[str, ...]:
    return tuple((json.loads(each) or each) if type_of(each) == "string" else each for each in sorted(values))


def _constraint_changes(old: Alternative, new: Alternative) -> Iterator[Change]:
    changed = [
        keyword
        for keyword in (*_CONSTRAINTS.get(new.type, ()), *_CONDITIONS)
        if _digests(old, keyword) != _digests(new, keyword)
    ]
    if loosened := [keyword for keyword in changed if not _is_tightened(keyword, old, new)]:
        yield Change("member-values-changed", cause=listed(loosened))
    elif changed:
        yield Change("member-narrowed")


def _digests(alternative: Alternative, keyword: str) -> set[str]:
    return set(map(alternative.reader.digest, alternative.stated(keyword)))


def _is_tightened(keyword: str, old: Alternative, new: Alternative) -> bool:
    if keyword == "format":  # code generators choose a type by it
        return False
    before, after = old.stated(keyword), new.stated(keyword)
    if before and after and keyword.startswith(("min", "exclusiveMin")):
        return bool(max(after) >= max(before))
    if before and after and keyword.startswith(("max", "exclusiveMax")):
        return bool(min(after) <= min(before))
    return _digests(old, keyword) <= _digests(new, keyword)


def _as_addition(old: Alternative, found: Changes) -> Changes:
    """`old` is still an alternative, so a property that the added one lacks is now optional, not removed."""
    return {
        key: replace(each, kind="property-optional") if each.kind == "member-withdrawn" else each
        for key, each in found.items()
        if each.kind != "member-withdrawn" or each.part in old.required or each.part not in old.children
    }


def _distance(found: Changes) -> tuple[int, int]:
    return sum(each.is_breaking for each in found.values()), len(found)


def _arisen(old: Hashable, new: Hashable, changes: Sequence[Change]) -> Changes:
    return {(old, new, change): change for change in changes}


def _add(found: Changes, more: Changes, step: str = "") -> None:
    """Of two paths to one change, the shorter stays."""
    for key, change in more.items():
        if key not in found or len(step + change.part) < len(found[key].part):
            found[key] = replace(change, part=step + change.part)
