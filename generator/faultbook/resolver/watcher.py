"""Noticing edits to a project's sources."""

import os
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

import watchfiles

from faultbook.common.files import walk

_QUIET_MS = 20  # One save in an editor causes several events, which are closer together than this.
_LONGEST_BATCH_MS = 500
_TIMEOUT_MS = 100

# This rejects editors' temporary files, and folders such as `.git` and `node_modules`.
_SOURCE_FILTER = watchfiles.DefaultFilter(
    ignore_entity_patterns=[r"\.sw.$", "~$", r"^\.#", r"___$", r"^\.DS_Store$"]
)


class Watcher:
    """Reports which of a project's source files have changed.

    It watches each folder by itself, not a whole tree. So it can watch the project's root, to see a source
    appear or be replaced, without entering `.venv`.
    """

    def __init__(self) -> None:
        # Each pair is the real path of a source, or of a link in one, and the path that the project uses.
        self._places: set[tuple[Path, Path]] = set()
        self._folders: set[Path] = set()
        self._events: Generator[set[tuple[watchfiles.Change, str]], None, None] | None = None
        self._first_events: set[tuple[watchfiles.Change, str]] = set()

    def follow(self, sources: Iterable[Path], changed: Iterable[Path] = ()) -> bool:
        """Watch `sources`, which need not exist yet. `changed` are the paths that were last reported.

        Return True if the watch had to start again, because edits may have been missed meanwhile.
        """
        folders, self._places = _survey(sources)
        if folders == self._folders and folders.isdisjoint(map(_real, changed)):
            return False
        self._folders = set()  # If a folder vanishes and the start fails, the next call tries again.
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
        self._first_events = next(events)  # The watch starts only when it is first asked for events.
        self._events, self._folders = events, folders
        return True

    def changes(self) -> set[Path]:
        """Wait for the next edits and return their paths. Return an empty set if none comes in a moment."""
        assert self._events
        events, self._first_events = self._first_events or next(self._events), set()
        return {source for _, path in events for source in self._sources_at(Path(path))}

    def _sources_at(self, path: Path) -> Iterator[Path]:
        """Yield each path by which the project knows a changed file. Symbolic links may give it several."""
        for place, source in self._places:
            if place.parts[: len(path.parts)] == path.parts:
                yield source
            elif path.parts[: len(place.parts)] == place.parts and _is_source(path.relative_to(place)):
                yield source / path.relative_to(place)


def _is_source(relative: Path) -> bool:
    return _SOURCE_FILTER(watchfiles.Change.modified, str(relative))


def _survey(sources: Iterable[Path]) -> tuple[set[Path], set[tuple[Path, Path]]]:
    """Find the real folders to watch, and the real places of the sources and of the links in them."""
    watched: set[Path] = set()
    places: set[tuple[Path, Path]] = set()
    for source in map(Path, map(os.path.abspath, sources)):
        starts = [source]
        for parent, folders, files in walk(source):
            folders[:] = [name for name in folders if _is_source(Path(name))]
            watched.add(_real(parent))
            names = [name for name in (*folders, *files) if os.path.islink(f"{parent}/{name}")]
            starts += [parent / name for name in names if _is_source(Path(name))]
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
