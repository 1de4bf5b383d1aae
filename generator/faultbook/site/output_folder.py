"""Bringing the output folder up to date. The folder itself stays, because it may be mounted somewhere.

A marker file in the folder lists what Faultbook wrote there. No other file is changed or removed.
"""

import errno
import glob
import hashlib
import os
import posixpath
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from faultbook.common.files import PARTIAL_SUFFIX, exclusively, real_path
from faultbook.common.findings import UserError
from faultbook.common.processes import in_shares
from faultbook.registry.public import INTERNAL_MARKER

Result = TypeVar("Result")

MARKER = ".faultbook-site"
INTERNAL_SUFFIX = "-internal"  # By default, `build --internal` adds this to the name of the public folder.
_MARKER_HEAD = "Faultbook wrote this folder. Format 1: a digest of each path that it wrote.\n"
# Changed files wait in this folder inside the output folder, since a rename cannot cross file systems.
_WAITING = PARTIAL_SUFFIX
_PATIENCE_SECONDS = 3


def marker_content(paths: Iterable[str]) -> bytes:
    """Write the marker for a site that consists of `paths`.

    It holds digests, because it is published with the site and must not reveal unlinked pages.
    """
    return (_MARKER_HEAD + "".join(sorted(_digest(path) + "\n" for path in paths))).encode()


def folders_of(path: str) -> Iterator[str]:
    """Yield the folders above a path, from the innermost to the outermost."""
    while path := posixpath.dirname(path):
        yield path


def files_below(folder: Path, *, with_empty_folders: bool = False) -> list[str]:
    """List the paths of the files below a folder. A symbolic link counts as a file.

    This avoids `os.walk`, which is slow over thousands of folders.
    """
    paths, prefixes, top = [], [""], os.fspath(folder)
    for prefix in prefixes:
        try:
            items = list(os.scandir(f"{top}/{prefix}"))
        except OSError:  # The folder does not exist yet, or we may not read it.
            continue
        for item in items:
            if item.is_dir(follow_symlinks=False):
                prefixes.append(f"{prefix}{item.name}/")
            else:
                paths.append(prefix + item.name)
        if with_empty_folders and prefix and not items:
            paths.append(prefix)
    return paths


def holds_public_site(folder: Path) -> bool:
    return (folder / MARKER).is_file() and not (folder / INTERNAL_MARKER).is_file()


def refuse_foreign_folder(out: Path, sources: Iterable[Path]) -> None:
    """Raise UserError if `out` overlaps the project's sources, or has content but no marker."""
    for source in map(real_path, sources):
        if source.is_relative_to(out) or out.is_relative_to(source):
            raise UserError(
                f"{out} overlaps the project's sources at {source}", hint="choose another with --out"
            )
    if not out.exists() or (out / MARKER).is_file():
        return
    if not out.is_dir() or set(os.listdir(out)) - {_WAITING}:
        raise UserError(
            f"{out} was not written by Faultbook, so it is left as it is",
            hint="move or delete it, or choose another folder with --out",
        )


@contextmanager
def publishing(out: Path) -> Iterator[Path]:
    """Yield an empty folder to build in. If the block succeeds, its files become those of `out`."""
    with exclusively(out):
        beside = out.parent / f".{out.name}.faultbook-"
        elsewhere = Path(tempfile.gettempdir(), f"faultbook-{_digest(str(out))}-")
        for start in (beside, elsewhere):
            for left_by_a_killed_build in start.parent.glob(glob.escape(start.name) + "*"):
                shutil.rmtree(left_by_a_killed_build, ignore_errors=True)
        # A first site is renamed into place. For a later one, the parent need not be writable.
        is_first = not out.exists()
        start = beside if is_first else elsewhere
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            prefix=start.name, dir=start.parent, ignore_cleanup_errors=True
        ) as work:
            new = Path(work, "new")
            new.mkdir()
            with _naming_a_full_disk(start.parent):
                yield new
            with _naming_a_full_disk(out):
                if is_first:
                    once_closed(out, os.replace, new, out)
                else:
                    _update(out, new)


def already_in(out: Path) -> Callable[[str, bytes], bool]:
    """Return a function that says whether `out` already has a given file with the given content.

    A new site need not hold such a file. Listing it in the new marker is enough to keep it.
    """
    return partial(_is_among, out, set(files_below(out)))


def _is_among(out: Path, present: Collection[str], path: str, content: bytes) -> bool:
    return path in present and _has_content(f"{out}/{path}", content)


def remove_our_files(out: Path) -> None:
    """Remove the files that the marker in `out` lists."""
    ours = _listed_in_marker(out, files_below(out))
    _require_closed(out, ours)
    remove_files(out, ours)


def refuse_to_overwrite(out: Path, path: str, content: bytes) -> None:
    """Protect a file that someone else put into the site, unless it holds the same bytes."""
    if not _has_content(f"{out}/{path}", content):
        raise _not_ours(out / path)


def once_closed(file: str | Path, action: Callable[..., Result], *arguments: object) -> Result:
    """Act on `file`, waiting briefly if it is open elsewhere. Windows refuses to change an open file."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return action(*arguments)
        except PermissionError as error:
            if time.monotonic() > deadline:
                hint = "close the program that has it open, or check its permissions"
                raise UserError(f"{Path(file)} cannot be changed: {error.strerror}", hint) from None
            time.sleep(0.05)


def write_times(out: Path) -> set[tuple[str, int]]:
    """Return the path of each file below `out`, with the time when it was last written."""
    return {(path, os.lstat(f"{out}/{path}").st_mtime_ns) for path in files_below(out)}


@contextmanager
def _naming_a_full_disk(folder: Path) -> Iterator[None]:
    """Make an error about a full disk name `folder`, so that the user knows which disk it is."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # The error names a temporary file, or none.
            raise OSError(error.errno, error.strerror, str(folder)) from None
        raise


def _update(out: Path, new: Path) -> None:
    """Make `out` hold the site in `new`. Files that others added, such as .git, stay.

    Everything that needs disk space is written before any published file changes.
    """
    waiting = out / _WAITING
    shutil.rmtree(waiting, ignore_errors=True)
    present = set(files_below(out, with_empty_folders=True))
    built = set(files_below(new)) - {MARKER}
    wanted = built | _listed_in_marker(new, present)
    ours = _listed_in_marker(out, present)
    stale = ours - wanted
    added = wanted - present
    in_the_way = _in_the_way(out, added, present - wanted, stale)

    def stage(paths: Sequence[str]) -> list[str]:
        """Copy the files that have changed to the waiting folder, and return their paths."""
        changed = []
        for path in paths:
            content = _read(f"{new}/{path}")
            if path not in present or not _has_content(f"{out}/{path}", content):
                waiting.mkdir(exist_ok=True)
                (waiting / _digest(path)).write_bytes(content)
                changed.append(path)
        return changed

    try:
        changed = list(chain.from_iterable(in_shares(stage, sorted(built), least=1000)))
        replaced = present.intersection(changed)
        if foreign := replaced - ours:
            raise _not_ours(out / min(foreign))
        marker = (new / MARKER).read_bytes()
        marker_changes = (
            added or stale or MARKER not in present or not _has_content(f"{out}/{MARKER}", marker)
        )
        _require_closed(out, replaced | stale)
        if marker_changes:
            # Meanwhile the marker claims both sites and their folders, so the next build can tidy either.
            folders = {f"{folder}/" for path in added | stale for folder in folders_of(path)}
            waiting.mkdir(exist_ok=True)
            (waiting / _digest(MARKER)).write_bytes(marker)
            (waiting / MARKER).write_bytes(marker_content(wanted | stale | folders))
            _move(waiting / MARKER, out / MARKER)
        remove_files(out, in_the_way)
        # Nothing links to a file before it is there: new files come first, and assets before pages.
        for path in sorted(changed, key=lambda path: (path in present, path.endswith(".html"))):
            if path in added:
                (out / path).parent.mkdir(parents=True, exist_ok=True)
            _move(f"{waiting}/{_digest(path)}", f"{out}/{path}")
        remove_files(out, stale - in_the_way)
        if marker_changes:
            _move(waiting / _digest(MARKER), out / MARKER)
    finally:
        shutil.rmtree(waiting, ignore_errors=True)


def _in_the_way(out: Path, added: Collection[str], others: Iterable[str], stale: Collection[str]) -> set[str]:
    """Find the stale paths that must be removed before the new files can be added.

    These are files where a folder must go, or the reverse, in any letter case. Raises UserError if such a
    path is not ours.
    """
    files = {path.lower() for path in added}
    taken = files | {folder for path in files for folder in folders_of(path)}
    found = {
        path for path in others if path.lower() in taken or not files.isdisjoint(folders_of(path.lower()))
    }
    if foreign := found.difference(stale):
        raise _not_ours(out / min(foreign))
    return found


def _not_ours(file: Path) -> UserError:
    return UserError(
        f"{file} was not written by Faultbook, and the site needs its place", "move or delete it"
    )


def _require_closed(out: Path, paths: Iterable[str]) -> None:
    """Raise UserError if another program has one of the files open on Windows.

    Each file is renamed to its own name. That changes nothing, but Windows refuses it for an open file.
    """
    for path in sorted(paths):
        if not path.endswith("/"):
            _move(f"{out}/{path}", f"{out}/{path}")


def _move(source: str | Path, target: str | Path) -> None:
    once_closed(target, os.replace, source, target)


def _listed_in_marker(site: Path, paths: Iterable[str]) -> set[str]:
    digests = set((site / MARKER).read_bytes().split()) if (site / MARKER).is_file() else set()
    return {path for path in paths if _digest(path).encode() in digests}


def remove_files(out: Path, paths: Iterable[str]) -> None:
    """Remove the files, and the folders that this leaves empty."""
    for path in paths:
        if not path.endswith("/"):
            once_closed(out / path, os.unlink, out / path)
        with suppress(OSError):  # A folder that is not empty stays.
            for folder in folders_of(path):
                (out / folder).rmdir()


def _has_content(file: str, content: bytes) -> bool:
    status = os.lstat(file)
    may_hold = stat.S_ISREG(status.st_mode) and status.st_size == len(content)
    return may_hold and once_closed(file, _read, file) == content


def _read(file: str) -> bytes:
    with open(file, "rb", buffering=0) as opened:
        return opened.read()


def _digest(path: str) -> str:
    return hashlib.blake2s(os.fsencode(path), digest_size=8).hexdigest()
