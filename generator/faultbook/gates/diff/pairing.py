"""Which entry of one registry is which of another."""

from collections.abc import Callable, Hashable, Sequence

from faultbook.common.suggest import nearest
from faultbook.registry.model import Entry, ProblemType, Registry

# Names are matched each against each, so only while that stays quick.
_MAX_NAME_COMPARISONS = 250_000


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
