"""Every change from one resolved registry to another."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

from faultbook.common.suggest import listed, nearest
from faultbook.gates.diff.changes import Change
from faultbook.gates.diff.member_shapes import shape_changes
from faultbook.registry.catalog import catalog_record
from faultbook.registry.fields import Items, Localised, fields_of
from faultbook.registry.model import Entry, ProblemType, Registry, Status
from faultbook.runtime.catalog import Catalog
from faultbook.runtime.mapping import framework_types

# Each policy repeats only requests that the one before it repeats too.
_STRICTNESS = {"after-delay": 0, "backoff": 1, "if-safe": 2, "after-change": 3, "never": 3}
# Names are matched each against each, so only while that stays quick.
_MAX_NAME_COMPARISONS = 250_000


def compare(old: Registry, new: Registry) -> list[Change]:
    pairs, removed, added = pair_entries(old, new)
    problems = [(a, b) for a, b in pairs if isinstance(a, ProblemType) and isinstance(b, ProblemType)]
    successors = probable_renames(removed, added, old.locales[0])
    locales = [locale for locale in old.locales if locale in new.locales]
    changes = [
        *_locale_changes(old, new),
        *_idempotency_changes(old, new),
        *_status_changes(old, new, locales),
        *_uri_changes(old, new, problems),
        *_member_definitions(old, new, problems, locales),
        *(
            Change(f"{_noun(each)}-removed", each.key, successor=successors.get(each.key, ""))
            for each in removed
        ),
        *(Change(f"{_noun(each)}-added", each.key) for each in added),
    ]
    if old.entries:  # else nothing was released
        changes += _stricter_policies(old, new, problems)
        changes += _framework_changes(old, new, problems)
    changes += _settings_texts((), old, new, locales)
    for before, after in pairs:
        changes += _entry_changes(before, after, old.locales[0], locales)
    for earlier, later in problems:
        changes += _problem_changes(earlier, later, old, new)
        if earlier.members != later.members:
            changes += _member_uses(earlier, later, old, new)
    return changes


def _noun(entry: Entry) -> str:
    return "type" if isinstance(entry, ProblemType) else "code"


def _locale_changes(old: Registry, new: Registry) -> Iterator[Change]:
    at = ("locales",)
    if old.locales[0] != new.locales[0]:
        yield Change("first-locale-changed", old=old.locales[0], new=new.locales[0], at=at)
    yield from (Change("locale-removed", part=each, at=at) for each in old.locales if each not in new.locales)
    yield from (Change("locale-added", part=each, at=at) for each in new.locales if each not in old.locales)


def _idempotency_changes(old: Registry, new: Registry) -> Iterator[Change]:
    before, after = old.idempotency_header or "", new.idempotency_header or ""
    is_same = before.lower() == after.lower()
    honoured = old.idempotency_methods if is_same else ()
    if before and not is_same:
        yield Change("idempotency-withdrawn", old=before, new=after, at=("idempotency_header",))
    at = ("idempotency_methods",)
    for method in honoured:
        if method not in new.idempotency_methods:
            yield Change("idempotency-method-removed", part=method, at=at)
    for method in new.idempotency_methods:
        if method not in honoured:
            yield Change("idempotency-added", part=method, new=after, at=at)


def _status_changes(old: Registry, new: Registry, locales: Sequence[str]) -> Iterator[Change]:
    for status in sorted({*old.statuses, *new.statuses}):
        at = ("statuses", str(status))
        before, after = old.policy_for(status), new.policy_for(status)
        if before != after:
            yield Change("status-retry-changed", "", str(status), before, after, (*at, "retry"))
        was, now = (each.statuses.get(status) or Status(retry=before) for each in (old, new))
        yield from _settings_texts(at, was, now, locales)


def _uri_changes(
    old: Registry, new: Registry, problems: Sequence[tuple[ProblemType, ProblemType]]
) -> Iterator[Change]:
    followers = []
    for before, after in problems:
        if before.type == after.type:
            continue
        if (before.type, after.type) == (old.base_uri + before.slug, new.base_uri + after.slug):
            followers.append(after.slug)
        else:
            yield Change("uri-changed", after.key, "", before.type, after.type, ("type",))
    if old.base_uri != new.base_uri:
        kind = "base-uri-changed" if followers else "pages-moved"
        yield Change(kind, old=old.base_uri, new=new.base_uri, at=("base_uri",), cause=_some(followers))


def _stricter_policies(
    old: Registry, new: Registry, problems: Sequence[tuple[ProblemType, ProblemType]]
) -> Iterator[Change]:
    """A client applies the status's policy to a type that it does not know with that status."""
    known = {after.key: before.statuses for before, after in problems}
    for problem in new.problems:
        for status in problem.statuses:
            assumed = old.policy_for(status)
            if status not in known.get(problem.key, ()) and _STRICTNESS[problem.retry] > _STRICTNESS[assumed]:
                at = ("status" if status == problem.status else "other_statuses",)
                yield Change("retry-stricter", problem.key, str(status), assumed, problem.retry, at)


def _framework_changes(
    old: Registry, new: Registry, problems: Sequence[tuple[ProblemType, ProblemType]]
) -> Iterator[Change]:
    was, now = (
        {str(kind): entry.slug for kind, entry in framework_types(Catalog(catalog_record(each)), {}).items()}
        for each in (old, new)
    )
    successors = {before.slug: after.slug for before, after in problems}
    for kind in sorted(was.keys() | now.keys()):
        before, after = was.get(kind, ""), now.get(kind, "")
        if before and before not in successors:  # reported as removed
            continue
        if (kept := successors.get(before, "")) != after:
            names = (before or "about:blank", after or "about:blank")
            yield Change("framework-type-changed", after or kept, kind, *names)


def _member_definitions(
    old: Registry, new: Registry, problems: Sequence[tuple[ProblemType, ProblemType]], locales: Sequence[str]
) -> Iterator[Change]:
    for name in sorted({*old.members, *new.members}):
        before, after, at = old.members.get(name), new.members.get(name), ("members", name)
        if after is None:
            yield Change("member-withdrawn", part=name, at=at)
            continue
        if after.common and not (before and before.common):
            yield Change("member-common", part=name, at=at)
        elif before is None:
            yield Change("member-defined", part=name, at=at)
        if before is None:
            continue
        yield from shape_changes(name, before.schema, after.schema)
        if before.common and not after.common:
            losers = [b.slug for a, b in problems if a.members.get(name) is False and name not in b.members]
            yield from [Change("member-not-common", part=name, at=at, cause=_some(losers))] if losers else []
        yield from _settings_texts(at, before, after, locales)


def _entry_changes(before: Entry, after: Entry, wire: str, locales: Sequence[str]) -> Iterator[Change]:
    key = after.key
    if before.key != key:
        yield Change("slug-changed", key, old=before.key)
    is_retitled = wire in before.title and wire in after.title and before.title[wire] != after.title[wire]
    if is_retitled:
        yield Change("title-changed", key, "", before.title[wire], after.title[wire], ("title", wire))
    if bool(before.deprecated) != bool(after.deprecated):
        yield Change("deprecated" if after.deprecated else "undeprecated", key, at=("deprecated",))
    # A failed resource always holds these texts, if its entry has them.
    promised = () if isinstance(before, ProblemType) else ("detail", "next_action")
    lost = [name for name in promised if getattr(before, name) and not getattr(after, name)]
    yield from (Change("member-removed", key, name) for name in lost)
    reported = {*lost, *(["title"] if is_retitled else [])}
    if not (before.deprecated and after.deprecated):
        reported.add("deprecated")
    fields = [name for name in _changed_documentation(before, after, locales) if name not in reported]
    if fields:
        yield Change("text-changed", key, cause=listed(fields))


def _problem_changes(
    before: ProblemType, after: ProblemType, old: Registry, new: Registry
) -> Iterator[Change]:
    key = after.key
    if before.statuses != after.statuses:
        if before.status != after.status:
            yield Change("status-changed", key, "", str(before.status), str(after.status), ("status",))
        for status in sorted({*before.statuses} ^ {*after.statuses}):
            if status not in (before.status, after.status):
                kind = "status-added" if status in after.statuses else "status-removed"
                yield Change(kind, key, str(status), at=("other_statuses",))
    if before.retry != after.retry:
        inherits = (before.retry, after.retry) == (
            old.policy_for(before.status),
            new.policy_for(after.status),
        )
        cause = f", the default of status {after.status}" if inherits else ""
        yield Change("retry-changed", key, "", before.retry, after.retry, ("retry",), cause)
    for kind, these, others in (("header-removed", before, after), ("header-added", after, before)):
        for name in these.headers:
            if name.lower() not in map(str.lower, others.headers):
                yield Change(kind, key, name, at=("headers",))


def _member_uses(before: ProblemType, after: ProblemType, old: Registry, new: Registry) -> Iterator[Change]:
    """What follows from a member's definition alone is reported once, there."""
    for name in sorted({*before.members, *after.members}):
        was_required, is_required = before.members.get(name), after.members.get(name)
        if name not in new.members or was_required == is_required:
            continue
        if is_required is None:
            was_common = name in old.members and old.members[name].common
            kind = "" if was_common and not was_required else "member-removed"
        elif was_required is None and not new.members[name].common:
            kind = "member-added"
        else:
            kind = "member-required" if is_required else "member-optional" if was_required else ""
        if kind:
            yield Change(kind, after.key, name, at=("members", name))


def _settings_texts(
    at: tuple[str, ...], before: object, after: object, locales: Sequence[str]
) -> Iterator[Change]:
    for name in _changed_documentation(before, after, locales):
        yield Change("settings-text-changed", part=".".join((*at, name)), at=(*at, name))


def _changed_documentation(before: Any, after: Any, locales: Sequence[str]) -> Iterator[str]:
    """The fields that are declared as documentation, and that differ for a reader of both versions."""
    for name, field in fields_of(after.__class__).items():
        was, now = getattr(before, name), getattr(after, name)
        if field.change != "documentation" or was == now:
            continue
        if isinstance(field.kind, Localised):
            was, now = ([each.get(locale) for locale in locales] for each in (was, now))
        elif isinstance(field.kind, Items):
            was, now = set(was), set(now)
        if was != now:
            yield name


def _some(names: Sequence[str]) -> str:
    return listed(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")


def pair_entries(old: Registry, new: Registry) -> tuple[list[tuple[Entry, Entry]], list[Entry], list[Entry]]:
    """Those in both, those only in `old`, and those only in `new`. A type that kept its URI is the same."""
    added = {key: entry for key, entry in new.entries.items() if key not in old.entries}
    by_uri = {entry.type: key for key, entry in added.items() if isinstance(entry, ProblemType)}
    pairs: list[tuple[Entry, Entry]] = []
    removed: list[Entry] = []
    for key, entry in old.entries.items():
        if key in new.entries:
            pairs.append((entry, new.entries[key]))
        elif isinstance(entry, ProblemType) and entry.type in by_uri:
            pairs.append((entry, added.pop(by_uri.pop(entry.type))))
        else:
            removed.append(entry)
    return pairs, removed, list(added.values())


def probable_renames(removed: Sequence[Entry], added: Sequence[Entry], locale: str) -> dict[str, str]:
    """Old key to new key, by the strongest likeness that singles out one entry on each side."""
    likenesses: tuple[Callable[[Entry], Hashable], ...] = (
        lambda entry: entry.title.get(locale, "").casefold(),
        lambda entry: entry.description.get(locale),
        lambda entry: entry.detail.get(locale),
        lambda entry: "".join(filter(str.isalnum, entry.name.lower())),
    )
    renames: dict[str, str] = {}
    for likeness in likenesses:
        candidates = _singled_out(added, likeness)
        renames |= {
            key: candidates[mark]
            for mark, key in _singled_out(removed, likeness).items()
            if mark in candidates
        }
        taken = set(renames.values())
        removed = [entry for entry in removed if entry.key not in renames]
        added = [entry for entry in added if entry.key not in taken]
    if 0 < len(removed) * len(added) <= _MAX_NAME_COMPARISONS:
        unclaimed: dict[int | None, dict[str, str]] = {}
        for entry in added:
            unclaimed.setdefault(getattr(entry, "status", None), {})[entry.name] = entry.key
        for entry in removed:
            names = unclaimed.get(getattr(entry, "status", None), {})
            if near := nearest(entry.name, names, limit=1):
                renames[entry.key] = names.pop(near[0])
    return renames


def _singled_out(entries: Sequence[Entry], likeness: Callable[[Entry], Hashable]) -> dict[Hashable, str]:
    keys: dict[Hashable, list[str]] = {}
    for entry in entries:
        if mark := likeness(entry):
            keys.setdefault((isinstance(entry, ProblemType), mark), []).append(entry.key)
    return {mark: found[0] for mark, found in keys.items() if len(found) == 1}
