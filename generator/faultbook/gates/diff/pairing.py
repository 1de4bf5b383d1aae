"""Which entry of the new registry is which of the old."""

from collections.abc import Callable, Hashable, Sequence

from faultbook.common.mappings import lists_by_key
from faultbook.common.suggest import nearest
from faultbook.registry.model import Entry, Registry

# Names are matched each against each, so only while that stays quick.
_MAX_NAME_COMPARISONS = 250_000

Likeness = Callable[[Entry], Hashable]


def pair_entries(old: Registry, new: Registry) -> tuple[list[tuple[Entry, Entry]], list[Entry], list[Entry]]:
    """Those in both, those only in `old`, and those only in `new`.

    A type that kept its URI is the same, and so is a file that kept its name and status in another group.
    Where groups share that name, the code and the title tell the files apart.
    """
    removed = [entry for key, entry in old.entries.items() if key not in new.entries]
    added = [entry for key, entry in new.entries.items() if key not in old.entries]
    moves, removed, added = _matched(
        removed,
        added,
        lambda entry: getattr(entry, "type", None),
        lambda entry: (_file(entry), entry.code, frozenset(entry.title.items())),
        _file,
    )
    kept = ((entry, new.entries.get(moves.get(key, key))) for key, entry in old.entries.items())
    return [(before, after) for before, after in kept if after], removed, added


def _file(entry: Entry) -> Hashable:
    return entry.name.rpartition("/")[2], getattr(entry, "status", None)


def probable_renames(removed: list[Entry], added: list[Entry], locale: str) -> dict[str, str]:
    """Old key to new key."""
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
    removed: list[Entry], added: list[Entry], *likenesses: Likeness
) -> tuple[dict[str, str], list[Entry], list[Entry]]:
    """Old key to new key, by the first likeness that singles out one entry on each side; and the rest."""
    matches: dict[str, str] = {}
    for likeness in likenesses:
        was, now = _singled_out(removed, likeness), _singled_out(added, likeness)
        matches |= {key: now[mark] for mark, key in was.items() if mark in now}
        taken = set(matches.values())
        removed = [entry for entry in removed if entry.key not in matches]
        added = [entry for entry in added if entry.key not in taken]
    return matches, removed, added


def _singled_out(entries: Sequence[Entry], likeness: Likeness) -> dict[Hashable, str]:
    keys = lists_by_key(((type(each), mark), each.key) for each in entries if (mark := likeness(each)))
    return {mark: found[0] for mark, found in keys.items() if len(found) == 1}
