"""Noticing edits to a project's sources."""

import os
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

import watchfiles

from faultbook.common.files import walk

_QUIET_MS = 20  # an editor's save is several events, closer together than this
_LONGEST_BATCH_MS = 500
_TIMEOUT_MS = 100

_is_source = watchfiles.DefaultFilter(
    ignore_entity_patterns=[r"\.sw.$", "~$", r"^\.#", r"___$", r"^\.DS_Store$"]
)


class Watcher:
    """Watches folders one by one. So it sees a source appear or be replaced, yet never enters `.venv`."""

    def __init__(self) -> None:
        # Where each source and each link in it really is, and the path by which the project knows it.
        self._places: set[tuple[Path, Path]] = set()
        self._folders: set[Path] = set()
        self._events: Generator[set[tuple[watchfiles.Change, str]], None, None] | None = None
        self._early: set[tuple[watchfiles.Change, str]] = set()

    def follow(self, sources: Iterable[Path], changed: Iterable[Path] = ()) -> bool:
        """Watch `sources`, which need not exist. True if it began anew, and so may have missed edits."""
        folders, self._places = _survey(sources)
        if folders == self._folders and folders.isdisjoint(map(_real, changed)):
            return False
        self._folders = set()  # until it has begun: a folder may vanish meanwhile
        events = watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=_QUIET_MS,
            debounce=_LONGEST_BATCH_MS,
            rust_timeout=_TIMEOUT_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        self._early = next(events)  # this begins it
        self._events, self._folders = events, folders
        return True

    def changes(self) -> set[Path]:
        """The next edits, or none after a moment."""
        assert self._events
        events, self._early = self._early or next(self._events), set()
        return {source for _, path in events for source in self._sources_at(Path(path))}

    def _sources_at(self, path: Path) -> Iterator[Path]:
        """Name a changed path as the project does. Through links, it may have several names."""
        for place, source in self._places:
            if place.parts[: len(path.parts)] == path.parts:
                yield source
            elif path.parts[: len(place.parts)] == place.parts and _counts(path.relative_to(place)):
                yield source / path.relative_to(place)


def _counts(relative: Path) -> bool:
    return _is_source(watchfiles.Change.modified, str(relative))


def _survey(sources: Iterable[Path]) -> tuple[set[Path], set[tuple[Path, Path]]]:
    """Find the real folders to watch, and the real places of the sources and of the links in them."""
    watched: set[Path] = set()
    places: set[tuple[Path, Path]] = set()
    for source in map(Path, map(os.path.abspath, sources)):
        starts = [source]
        for parent, folders, files in walk(source):
            folders[:] = [name for name in folders if _counts(Path(name))]
            watched.add(_real(parent))
            names = [name for name in (*folders, *files) if os.path.islink(f"{parent}/{name}")]
            starts += [parent / name for name in names if _counts(Path(name))]
        places.update((place, start) for start in starts for place in _link_chain(start))
    watched.update(next(filter(os.path.isdir, place.parents), place) for place, _ in places)
    return watched, places


def _link_chain(path: Path) -> list[Path]:
    """List the path and each link's target after it, since a change to any of them changes the source."""
    chain: list[Path] = []
    while (path := _real(path) if path.name == ".." else _real(path.parent) / path.name) not in chain:
        chain.append(path)
        if os.path.islink(path):
            path = path.parent / os.readlink(path)
    return chain


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
