"""Deciding which entry of the new registry is which entry of the old one."""

from collections.abc import Callable, Hashable, Sequence

from faultbook.common.mappings import lists_by_key
from faultbook.common.suggest import nearest
from faultbook.registry.model import Entry, Registry

# Each removed name is compared with each added one, which is skipped if it would take long.
_MAX_NAME_COMPARISONS = 250_000

# This returns something by which an entry may be recognised, or an empty value if the entry lacks it.
Trait = Callable[[Entry], Hashable]


def pair_entries(old: Registry, new: Registry) -> tuple[list[tuple[Entry, Entry]], list[Entry], list[Entry]]:
    """Return the entries in both registries as pairs, then the removed entries, and then the added ones.

    A type with the same URI is the same entry, and so is a file with the same name and status in another
    group. Where several groups have that name, the code and the title tell the files apart.
    """
    removed = [entry for key, entry in old.entries.items() if key not in new.entries]
    added = [entry for key, entry in new.entries.items() if key not in old.entries]
    moves, removed, added = _matched(
        removed,
        added,
        lambda entry: getattr(entry, "type", None),
        lambda entry: (_name_and_status(entry), entry.code, frozenset(entry.title.items())),
        _name_and_status,
    )
    pairs = ((entry, new.entries.get(moves.get(key, key))) for key, entry in old.entries.items())
    return [(before, after) for before, after in pairs if after], removed, added


def _name_and_status(entry: Entry) -> Hashable:
    return entry.name.rpartition("/")[2], getattr(entry, "status", None)


def probable_renames(removed: list[Entry], added: list[Entry], locale: str) -> dict[str, str]:
    """Guess which added entry each removed one became, and return the new keys by the old ones."""
    renames, removed, added = _matched(
        removed,
        added,
        lambda entry: entry.code and (entry.group, entry.code),
        lambda entry: entry.code,
        lambda entry: entry.title.get(locale, "").casefold(),
        lambda entry: entry.description.get(locale),
        lambda entry: entry.detail.get(locale),
        lambda entry: "".join(filter(str.isalnum, entry.name.lower())),
    )
    if 0 < len(removed) * len(added) <= _MAX_NAME_COMPARISONS:
        unclaimed: dict[int | None, dict[str, str]] = {}
        for entry in added:
            unclaimed.setdefault(getattr(entry, "status", None), {})[entry.name] = entry.key
        for entry in removed:
            names = unclaimed.get(getattr(entry, "status", None), {})
            if near := nearest(entry.name, names, limit=1):
                renames[entry.key] = names.pop(near[0])
    return renames


def _matched(
    removed: list[Entry], added: list[Entry], *traits: Trait
) -> tuple[dict[str, str], list[Entry], list[Entry]]:
    """Match entries by the first trait that exactly one removed and one added entry share.

    Return the new keys by the old ones, and then the removed and the added entries that are left.
    """
    matches: dict[str, str] = {}
    for trait in traits:
        was, now = _keys_by_unique_trait(removed, trait), _keys_by_unique_trait(added, trait)
        matches |= {key: now[value] for value, key in was.items() if value in now}
        taken = set(matches.values())
        removed = [entry for entry in removed if entry.key not in matches]
        added = [entry for entry in added if entry.key not in taken]
    return matches, removed, added


def _keys_by_unique_trait(entries: Sequence[Entry], trait: Trait) -> dict[Hashable, str]:
    """Return the key of each entry that shares its trait with no other, by that trait."""
    keys = lists_by_key(((type(entry), value), entry.key) for entry in entries if (value := trait(entry)))
    return {value: owners[0] for value, owners in keys.items() if len(owners) == 1}
