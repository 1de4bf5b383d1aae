"""Noticing edits to a project's sources."""

import os
from collections.abc import Generator, Iterable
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
        self._sources: list[Path] = []
        self._folders: set[Path] = set()
        self._events: Generator[set[tuple[watchfiles.Change, str]], None, None] | None = None
        self._early: set[tuple[watchfiles.Change, str]] = set()

    def follow(self, sources: Iterable[Path], changed: Iterable[Path] = ()) -> bool:
        """Watch `sources`, which need not exist. True if it began anew, and so may have missed edits."""
        self._sources = [Path(os.path.abspath(source)) for source in sources]
        folders = {folder for source in self._sources for folder in _folders_for(source)}
        if folders == self._folders and folders.isdisjoint(changed):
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
        return {Path(path) for _, path in events if self._matters(Path(path))}

    def _matters(self, path: Path) -> bool:
        return any(
            source.is_relative_to(path) or (path.is_relative_to(source) and _counts(path.relative_to(source)))
            for source in self._sources
        )


def _counts(relative: Path) -> bool:
    return _is_source(watchfiles.Change.modified, str(relative))


def _folders_for(source: Path) -> Iterable[Path]:
    yield next(parent for parent in source.parents if parent.is_dir())
    for parent, folders, _ in walk(source):
        folders[:] = [name for name in folders if _counts(Path(name))]
        yield parent
