"""Changes to params, codes and field errors: the values that an entry itself puts into a body."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from faultbook.gates.diff.changes import Change
from faultbook.gates.diff.member_shapes import shape_changes
from faultbook.registry.model import Entry, ProblemType, Registry

Schema = Mapping[str, Any]


def sends_itself(problem: ProblemType, name: str, registry: Registry) -> bool:
    """Whether the member is in every body, even if `members` does not list it."""
    return name in problem.params or (name == registry.code_member and problem.code is not None)


def code_member_changes(old: Registry, new: Registry) -> Iterator[Change]:
    if not any(problem.code for problem in old.problems):
        return
    name = new.code_member
    if old.code_member != name:
        yield Change("code-member-changed", old=old.code_member, new=name, at=("code_member",))
    # Where both define the member, its two schemas are compared.
    elif old.has_integer_codes != new.has_integer_codes and not (name in old.members and name in new.members):
        was, now = ("integer" if each.has_integer_codes else "string" for each in (old, new))
        yield Change("member-type-changed", "", name, was, now, ("members", name))


def code_changes(before: ProblemType, after: ProblemType) -> Iterator[Change]:
    if before.code != after.code:
        kind = "code-withdrawn" if not after.code else "code-changed" if before.code else "code-assigned"
        yield Change(kind, after.key, old=before.code or "", new=after.code or "", at=("code",))


def param_changes(before: Entry, after: Entry, old: Registry, new: Registry) -> Iterator[Change]:
    """A param may become a required member, or the reverse: the body and the argument stay the same."""
    if before.params == after.params:
        return
    key = after.key
    lost = [name for name in before.params if name not in after.value_names]
    gained = [name for name in after.params if name not in before.value_names]
    if len(lost) == len(gained) == 1:
        yield Change("param-renamed", key, old=lost[0], new=gained[0], at=("params", gained[0]))
    else:
        yield from (Change("param-removed", key, name, at=("params",)) for name in lost)
        yield from (Change("param-added", key, name, at=("params", name)) for name in gained)
    for name in sorted({*before.params, *after.params}):
        was, now = _schema(before, name, old), _schema(after, name, new)
        if was is not None and now is not None:
            yield from (replace(each, key=key, at=("params", name)) for each in _reshaped(name, was, now))


def _schema(entry: Entry, name: str, registry: Registry) -> Schema | None:
    member = registry.members.get(name) if name in getattr(entry, "members", ()) else None
    definition = entry.params.get(name, member)
    return definition.schema if definition else None


def _reshaped(name: str, was: Schema, now: Schema) -> list[Change]:
    """Servers write a param and clients read it, so a narrower type breaks as a wider one does."""
    changes = shape_changes(name, was, now)
    undone = [replace(each, old=each.new, new=each.old) for each in shape_changes(name, now, was)]
    retyped = {
        each.part: replace(each, kind="param-retyped")
        for each in (*undone, *changes)
        if each.kind == "member-type-changed"
    }
    return [*retyped.values(), *(each for each in changes if each.part not in retyped)]


def field_error_changes(old: Registry, new: Registry, locales: Sequence[str]) -> Iterator[Change]:
    for code in sorted({*old.field_errors, *new.field_errors}):
        was, now, at = old.field_errors.get(code), new.field_errors.get(code), ("field_errors", code)
        if was is None or now is None:
            yield Change("field-error-added" if was is None else "field-error-removed", part=code, at=at)
        elif any(was.get(locale) != now.get(locale) for locale in locales):
            yield Change("settings-text-changed", part=".".join(at), at=at)
