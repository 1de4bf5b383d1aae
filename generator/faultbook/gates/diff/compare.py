"""Finding every change between two resolved registries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from faultbook.common.suggest import listed
from faultbook.gates.diff.changes import KEEP_APART, KEEP_CODE, KEEP_URI, Change
from faultbook.gates.diff.exported_names import name_changes
from faultbook.gates.diff.pairing import pair_entries, probable_renames
from faultbook.gates.diff.schema_changes import schema_changes
from faultbook.registry.catalog import catalog_record
from faultbook.registry.fields import fields_of
from faultbook.registry.kinds import ListOf, Localised
from faultbook.registry.model import ASYNC_PREFIX, INTEGER_CODE, Entry, ProblemType, Registry, Status
from faultbook.runtime.catalog import Catalog
from faultbook.runtime.core.problems import BLANK
from faultbook.runtime.core.statuses import lost_response_policy
from faultbook.runtime.server.framework_types import framework_types, has_general_name

# Each policy repeats only requests that the one before it repeats too.
_STRICTNESS = {"after-delay": 0, "backoff": 1, "if-safe": 2, "after-change": 3, "never": 3}

TypePairs = Sequence[tuple[ProblemType, ProblemType]]  # Each pair is one type as it was and as it is.


def compare(old: Registry, new: Registry) -> list[Change]:
    """List the changes from `old` to `new`. `old` is a baseline, so it need not pass `check`."""
    pairs, removed, added = pair_entries(old, new)
    problems = [
        (was, now) for was, now in pairs if isinstance(was, ProblemType) and isinstance(now, ProblemType)
    ]
    successors = probable_renames(removed, added, old.locales[0])
    locales = [locale for locale in old.locales if locale in new.locales]
    by_old_key = {before.key: after for before, after in pairs}
    new_names = {after.renamed_to for before, after in pairs if _is_renamed(before, after)}
    changes = [
        *_locale_changes(old, new),
        *_idempotency_changes(old, new),
        *_status_changes(old, new, locales),
        *_uri_changes(old, new, problems),
        *_member_definition_changes(old, new, problems, locales),
        *_code_member_changes(old, new),
        *_fixed_codes(new, problems),
        *_shared_codes(old, new, by_old_key),
        *_field_error_changes(old, new, locales),
        *(
            Change(f"{_noun(entry)}-removed", entry.key, successor=successors.get(entry.key, ""))
            for entry in removed
        ),
        *(Change(f"{_noun(entry)}-added", entry.key) for entry in added if entry.key not in new_names),
    ]
    if old.entries:  # An empty baseline has no released clients.
        changes += _stricter_policies(old, new, problems)
        changes += _framework_changes(old, new, problems)
    changes += _settings_text_changes((), old, new, locales)
    for before, after in pairs:
        changes += _succession_changes(before, after, old, new, by_old_key)
        changes += _entry_changes(before, after, old.locales[0], locales)
        changes += _deprecation_changes(before, after)
        changes += _param_changes(before, after, old, new)
    request_ids = _request_id_member(old), _request_id_member(new)
    for earlier, later in problems:
        changes += _problem_changes(earlier, later, old, new)
        changes += _code_changes(earlier, later)
        if earlier.members != later.members:
            changes += _member_use_changes(earlier, later, old, new)
        changes += _required_members(earlier, later, new, request_ids)
    changes += name_changes(old, new, changes)
    return _without_inherited(changes, new)


def _without_inherited(changes: list[Change], new: Registry) -> list[Change]:
    """Drop each change to an earlier name that its successor has too, because it is written only there."""
    ids = {change.id for change in changes}

    def is_inherited(change: Change) -> bool:
        successor = (entry := new.entries.get(change.key)) and entry.renamed_to
        return bool(successor and replace(change, key=successor).id in ids)

    return [change for change in changes if not is_inherited(change)]


def _noun(entry: Entry) -> str:
    """Return the word that starts the kinds of change to this entry, as in `type-added` and `code-added`."""
    return "type" if isinstance(entry, ProblemType) else "code"


def _locale_changes(old: Registry, new: Registry) -> Iterator[Change]:
    at = ("locales",)
    if old.locales[0] != new.locales[0]:
        yield Change("first-locale-changed", old=old.locales[0], new=new.locales[0], at=at)
    for kind, these, others in (("locale-removed", old, new), ("locale-added", new, old)):
        yield from (Change(kind, part=name, at=at) for name in these.locales if name not in others.locales)


def _idempotency_changes(old: Registry, new: Registry) -> Iterator[Change]:
    before, after = old.idempotency_header or "", new.idempotency_header or ""
    is_same = before.lower() == after.lower()
    honoured = old.idempotency_methods if is_same else ()
    if before and not is_same:
        yield Change("idempotency-withdrawn", old=before, new=after, at=("idempotency_header",))
    if before and is_same and old.idempotency_quoted != new.idempotency_quoted:
        was, now = ('"key"' if registry.idempotency_quoted else "key" for registry in (old, new))
        yield Change("idempotency-quoting-changed", old=was, new=now, at=("idempotency_quoted",))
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
        was, now = (registry.statuses.get(status) or Status(retry=before) for registry in (old, new))
        yield from _settings_text_changes(at, was, now, locales)


def _uri_changes(old: Registry, new: Registry, problems: TypePairs) -> Iterator[Change]:
    followers = []  # These are the types whose URIs changed only because `base_uri` did.
    for before, after in problems:
        if before.type == after.type:
            continue
        if before.group != after.group:
            yield Change("type-moved", after.key, before.slug, before.type, after.type)
        elif (before.type, after.type) == (old.base_uri + before.slug, new.base_uri + after.slug):
            followers.append(after.slug)
        else:
            yield Change("uri-changed", after.key, "", before.type, after.type, ("type",))
    if old.base_uri != new.base_uri:
        kind = "base-uri-changed" if followers else "pages-moved"
        yield Change(
            kind, old=old.base_uri, new=new.base_uri, at=("base_uri",), cause=listed(followers, most=5)
        )


def _stricter_policies(old: Registry, new: Registry, problems: TypePairs) -> Iterator[Change]:
    """Report the types that released clients would retry too freely.

    A client that does not know a type with some status applies the policy of that status.
    """
    known = {after.key: before.statuses for before, after in problems}
    for problem in new.problems:
        for status in problem.statuses:
            assumed = old.policy_for(status)
            if problem.key not in known and not problem.type.startswith(old.base_uri):
                assumed = lost_response_policy(status, assumed) or assumed  # They take it for a gateway's.
            if status not in known.get(problem.key, ()) and _STRICTNESS[problem.retry] > _STRICTNESS[assumed]:
                at = ("status" if status == problem.status else "other_statuses",)
                yield Change("retry-stricter", problem.key, str(status), assumed, problem.retry, at)


def _framework_changes(old: Registry, new: Registry, problems: TypePairs) -> Iterator[Change]:
    """Report where the adapters choose another type for a framework's own errors."""
    groups = (None, *sorted({*old.group_names} & {*new.group_names}))
    successors = {before.slug: after.slug for before, after in problems}
    changed: dict[tuple[str, str, str], None] = {}  # This is an ordered set, as groups may share a change.
    for was, now in zip(_framework_types(old, groups), _framework_types(new, groups), strict=True):
        changed |= {(kind, was.get(kind, ""), now.get(kind, "")): None for kind in sorted({*was, *now})}
    for kind, before, after in changed:
        if before and before not in successors:  # That type is reported as removed.
            continue
        if (expected := successors.get(before, "")) != after:
            yield Change("framework-type-changed", after or expected, kind, before or BLANK, after or BLANK)


def _framework_types(registry: Registry, groups: Sequence[str | None]) -> Iterator[dict[str, str]]:
    """Yield, for each group, the slug that the adapters choose for each of a framework's own errors."""
    # The rules never ran on a baseline, so it may hold members and codes that the runtime cannot read.
    problems = []
    for problem in registry.problems:
        if has_general_name(problem.slug):
            members = {name: use for name, use in problem.members.items() if name in registry.members}
            is_readable = not registry.has_integer_codes or INTEGER_CODE.fullmatch(problem.code or "")
            problems.append(replace(problem, members=members, code=problem.code if is_readable else None))
    general = registry.with_entries(problems)
    catalog = Catalog(catalog_record(general))
    for group in groups:
        types = framework_types(catalog, {}, group if group in general.group_names else None)
        yield {str(kind): entry.slug for kind, entry in types.items()}


def _member_definition_changes(
    old: Registry, new: Registry, problems: TypePairs, locales: Sequence[str]
) -> Iterator[Change]:
    """Report the changes to `members` in the settings."""
    for name in sorted({*old.members, *new.members}):
        before, after, at = old.members.get(name), new.members.get(name), ("members", name)
        if after is None:
            users = [later for earlier, later in problems if name in earlier.members]
            if not users or not all(_is_param_or_code(problem, name, new) for problem in users):
                yield Change("member-withdrawn", part=name, at=at)
            continue
        if after.common and not (before and before.common):
            yield Change("member-common", part=name, at=at)
        elif before is None:
            yield Change("member-defined", part=name, at=at)
        if before is None:
            continue
        yield from _member_schema_changes(name, before.schema, after.schema)
        if before.common and not after.common:
            losers = [
                later.slug
                for earlier, later in problems
                if earlier.members.get(name) is False
                and name not in later.members
                and not _is_param_or_code(later, name, new)
            ]
            if losers:
                yield Change("member-not-common", part=name, at=at, cause=listed(losers, most=5))
        yield from _settings_text_changes(at, before, after, locales)


def _member_schema_changes(name: str, was: Mapping[str, Any], now: Mapping[str, Any]) -> list[Change]:
    """Compare a member's schemas. Servers refuse a value of another JSON type, so losing a type matters."""
    changes = schema_changes(name, was, now)
    if any(
        change.part == name and change.kind in ("member-type-changed", "member-not-compared")
        for change in changes
    ):
        return changes
    for undone in schema_changes(name, now, was):
        if (undone.kind, undone.part) == ("member-type-changed", name):
            narrowed = replace(undone, kind="member-type-narrowed", old=undone.new, new=undone.old)
            return [narrowed, *(change for change in changes if change.id != f"member-narrowed:{name}")]
    return changes


def _entry_changes(before: Entry, after: Entry, wire_locale: str, locales: Sequence[str]) -> Iterator[Change]:
    """Report the changes to an entry's name, title and documentation."""
    key = after.key
    if before.group != after.group:
        if getattr(before, "type", None) == getattr(after, "type", None):  # Otherwise it is `type-moved`.
            yield Change("group-changed", key, old=before.name)
    elif before.key != key:
        yield Change("slug-changed", key, old=before.key)
    old_title, new_title = before.title.get(wire_locale), after.title.get(wire_locale)
    reported = set()  # These fields have a change of their own, so they are left out of `text-changed`.
    if old_title is not None and new_title is not None and old_title != new_title:
        reported.add("title")
        yield Change("title-changed", key, "", old_title, new_title, ("title", wire_locale))
    # A failed resource always holds these texts, if its entry has them.
    promised = () if isinstance(before, ProblemType) else ("detail", "next_action")
    lost = [name for name in promised if getattr(before, name) and not getattr(after, name)]
    yield from (Change("member-removed", key, name) for name in lost)
    reported.update(lost)
    was, now = before.deprecated, after.deprecated
    if not (was and now) or replace(was, sunset=now.sunset) == now:
        reported.add("deprecated")
    if _is_renamed(before, after):
        reported |= {"deprecated", "related", "added"}
    fields = [name for name in _changed_documentation(before, after, locales) if name not in reported]
    fields += [
        f"params.{name}.{field}"
        for name, param in after.params.items()
        for field in _changed_documentation(before.params.get(name, param), param, locales)
    ]
    if fields:
        yield Change("text-changed", key, cause=listed(fields))


def _is_renamed(before: Entry, after: Entry) -> bool:
    """Say whether the entry has become an earlier name of another."""
    return after.renamed_to is not None and before.renamed_to is None


def _succession_changes(
    before: Entry, after: Entry, old: Registry, new: Registry, by_old_key: Mapping[str, Entry]
) -> Iterator[Change]:
    """Report an entry that servers now send as another. `by_old_key` has today's entry for each old key."""
    key, at = after.key, ("deprecated",)
    if before.renamed_to:
        former = by_old_key.get(before.renamed_to)  # This is None if it is reported as removed.
        if former and new.renamed(former) is not (present := new.renamed(after)):
            yield Change("successor-changed", key, "", former.name, present.name, at)
    elif after.renamed_to:
        successor, present = after.renamed_to.removeprefix(ASYNC_PREFIX), new.renamed(after)
        if isinstance(before, ProblemType):
            advice = KEEP_APART if present.key in old.entries else KEEP_URI
            hint = advice.format(uri=before.type, successor=present.name)
            yield Change("renamed", key, new=successor, at=at, cause=hint)
        elif present.code != before.code:
            yield Change("renamed", key, new=successor, at=at, cause=KEEP_CODE)
        else:
            yield Change("code-moved", key, new=successor, at=at)
            # Released clients take the successor for the old entry, so its params must fit.
            yield from _param_changes(before, present, old, new)


def _shared_codes(old: Registry, new: Registry, by_old_key: Mapping[str, Entry]) -> Iterator[Change]:
    """Report each code that identified one entry and now fits several."""
    indexes: list[tuple[Mapping[str, Sequence[Entry]], Mapping[str, Sequence[Entry]]]] = [
        (old.problems_by_code, new.problems_by_code),
        (old.async_errors_by_code, new.async_errors_by_code),
    ]
    for was, now in indexes:
        for code, owners in was.items():
            if len(owners) == 1 and len(rivals := now.get(code, ())) > 1 and owners[0].key in by_old_key:
                names = listed((rival.name for rival in rivals), most=5)
                yield Change("code-shared", by_old_key[owners[0].key].key, code, at=("code",), cause=names)


def _deprecation_changes(before: Entry, after: Entry) -> Iterator[Change]:
    was, now, key = before.deprecated, after.deprecated, after.key
    if bool(was) != bool(now) and not _is_renamed(before, after):
        yield Change("deprecated" if now else "undeprecated", key, at=("deprecated",))
    if was and now and was.sunset != now.sunset:
        promised, planned = was.sunset or "", now.sunset or ""
        kind = "sunset-removed" if not planned else "sunset-advanced" if planned < promised else "sunset-set"
        yield Change(kind, key, old=promised, new=planned, at=("deprecated", "sunset"))


def _problem_changes(
    before: ProblemType, after: ProblemType, old: Registry, new: Registry
) -> Iterator[Change]:
    """Report the changes to a type's statuses, retry policy and headers."""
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


def _member_use_changes(
    before: ProblemType, after: ProblemType, old: Registry, new: Registry
) -> Iterator[Change]:
    """Report the members that a type gained, lost or made optional.

    A change that follows from a member's definition is left to `_member_definition_changes`.
    """
    for name in sorted({*before.members, *after.members}):
        was_required, is_required = before.members.get(name), after.members.get(name)
        if name not in new.members or was_required == is_required:
            continue
        if name in before.params or _is_param_or_code(after, name, new):  # Those have comparisons elsewhere.
            continue
        at = ("members", name)
        if is_required is None:
            was_common = name in old.members and old.members[name].common
            if was_required or not was_common:
                yield Change("member-removed", after.key, name, at=at)
        elif was_required:
            yield Change("member-optional", after.key, name, at=at)
        elif not is_required and not new.members[name].common:  # `_required_members` reports a required one.
            yield Change("member-added", after.key, name, at=at)


def _request_id_member(registry: Registry) -> str | None:
    """Return the member that the adapters fill with the request's id, if there is one."""
    return Catalog(catalog_record(registry.with_entries(()))).request_id_member


def _required_members(
    before: ProblemType, after: ProblemType, new: Registry, request_ids: tuple[str | None, str | None]
) -> Iterator[Change]:
    """Report the values that a server could leave out and must now give.

    A server never gives the code or the request's id. `request_ids` names the old and the new member for that
    id.
    """
    was_filled, is_filled = request_ids
    for name in after.value_names:
        was_required, at = name in before.value_names, ("params" if name in after.params else "members", name)
        if name in before.params or (after.code and name == new.code_member):
            continue
        if name in after.params:  # `_param_changes` reports a param of a new name.
            if was_required and name == was_filled:
                yield Change("param-added", after.key, name, at=at)
        elif name == is_filled:
            if not was_required:
                yield Change("request-id-required", after.key, name, at=at)
        elif not was_required or name == was_filled:
            yield Change("member-required", after.key, name, at=at)


def _settings_text_changes(
    at: tuple[str, ...], before: object, after: object, locales: Sequence[str]
) -> Iterator[Change]:
    for name in _changed_documentation(before, after, locales):
        yield Change("settings-text-changed", part=".".join((*at, name)), at=(*at, name))


def _changed_documentation(before: Any, after: Any, locales: Sequence[str]) -> Iterator[str]:
    """Yield the names of the documentation fields that changed. Only the texts in `locales` count."""
    for name, field in fields_of(after.__class__).items():
        was, now = getattr(before, name), getattr(after, name)
        if field.change != "documentation" or was == now:
            continue
        if isinstance(field.kind, Localised):
            was, now = ([texts.get(locale) for locale in locales] for texts in (was, now))
        elif isinstance(field.kind, ListOf):
            was, now = set(was), set(now)
        if was != now:
            yield name


def _is_param_or_code(problem: ProblemType, name: str, registry: Registry) -> bool:
    """Say whether a name is a type's param or holds its code, and so is sent even if `members` omits it."""
    return name in problem.params or (name == registry.code_member and problem.code is not None)


def _code_member_changes(old: Registry, new: Registry) -> Iterator[Change]:
    """Report that codes are sent in another member, or with another JSON type."""
    name = new.code_member
    if not any(problem.code for problem in old.problems):
        if old.code_member != name and any(old.code_member in problem.members for problem in old.problems):
            yield Change("code-member-reassigned", old=old.code_member, new=name, at=("code_member",))
        return
    if old.code_member != name:
        yield Change("code-member-changed", old=old.code_member, new=name, at=("code_member",))
    # Where both define the member, its two schemas are compared.
    elif old.has_integer_codes != new.has_integer_codes and not (name in old.members and name in new.members):
        was, now = ("integer" if registry.has_integer_codes else "string" for registry in (old, new))
        yield Change("member-type-changed", "", name, was, now, ("members", name))


def _fixed_codes(new: Registry, problems: TypePairs) -> Iterator[Change]:
    """Report the types that got a code in a member whose value their servers used to give."""
    name = new.code_member
    slugs = [
        after.slug
        for before, after in problems
        if after.code and not before.code and (name in before.members or name in before.params)
    ]
    if slugs:
        yield Change("code-fixed", part=name, at=("members", name), cause=listed(slugs, most=5))


def _code_changes(before: ProblemType, after: ProblemType) -> Iterator[Change]:
    if before.code != after.code:
        kind = "code-withdrawn" if not after.code else "code-changed" if before.code else "code-assigned"
        yield Change(kind, after.key, old=before.code or "", new=after.code or "", at=("code",))


def _param_changes(before: Entry, after: Entry, old: Registry, new: Registry) -> Iterator[Change]:
    """Report the changes to an entry's params.

    A param may become a required member, or the reverse, because the body and the argument stay the same.
    """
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
        if name in before.value_names and name in after.value_names:
            if name not in after.params:
                yield Change("param-now-member", key, name, at=("members", name))
            elif name not in before.params:
                yield Change("member-now-param", key, name, at=("params", name))
        was, now = old.definitions(before).get(name), new.definitions(after).get(name)
        if was and now:
            yield from (
                replace(change, key=key, at=("params", name))
                for change in _param_schema_changes(name, was.schema, now.schema)
            )


def _param_schema_changes(name: str, was: Mapping[str, Any], now: Mapping[str, Any]) -> list[Change]:
    """Compare a param's schemas.

    Servers write a param and clients read it, so a narrower type breaks as a wider one does.
    """
    changes = schema_changes(name, was, now)
    undone = [replace(change, old=change.new, new=change.old) for change in schema_changes(name, now, was)]
    retyped = {
        change.part: replace(change, kind="param-retyped")
        for change in (*undone, *changes)
        if change.kind == "member-type-changed"
    }
    return [*retyped.values(), *(change for change in changes if change.part not in retyped)]


def _field_error_changes(old: Registry, new: Registry, locales: Sequence[str]) -> Iterator[Change]:
    for code in sorted({*old.field_errors, *new.field_errors}):
        was, now, at = old.field_errors.get(code), new.field_errors.get(code), ("field_errors", code)
        if was is None or now is None:
            yield Change("field-error-added" if was is None else "field-error-removed", part=code, at=at)
        elif any(was.get(locale) != now.get(locale) for locale in locales):
            yield Change("settings-text-changed", part=".".join(at), at=at)
