"""Bringing the output folder up to date. The folder itself stays, because it may be mounted somewhere."""

import errno
import glob
import hashlib
import os
import posixpath
import shutil
import stat
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from faultbook.common.files import PARTIAL_SUFFIX, exclusively, real_path
from faultbook.common.findings import UserError
from faultbook.common.processes import in_shares

MARKER = ".faultbook-site"
_MARKER_HEAD = "Faultbook wrote this folder. Format 1: a digest of each path that it wrote.\n"
# Where changed files wait in the output folder, since a rename cannot cross file systems.
_WAITING = PARTIAL_SUFFIX


def marker_content(paths: Iterable[str]) -> bytes:
    # Digests, because the marker is published with the site and must not list its unlinked pages.
    return (_MARKER_HEAD + "".join(sorted(_digest(path) + "\n" for path in paths))).encode()


def folders_of(path: str) -> Iterator[str]:
    while path := posixpath.dirname(path):
        yield path


def files_below(folder: Path, *, with_empty_folders: bool = False) -> list[str]:
    """A link counts as a file. Not `os.walk`, which is slow over thousands of folders."""
    paths, prefixes, top = [], [""], os.fspath(folder)
    for prefix in prefixes:
        try:
            items = list(os.scandir(f"{top}/{prefix}"))
        except OSError:  # it is not there yet, or not ours to read
            continue
        for item in items:
            if item.is_dir(follow_symlinks=False):
                prefixes.append(f"{prefix}{item.name}/")
            else:
                paths.append(prefix + item.name)
        if with_empty_folders and prefix and not items:
            paths.append(prefix)
    return paths


def refuse_foreign_folder(out: Path, sources: Iterable[Path]) -> None:
    for source in map(real_path, sources):
        if source.is_relative_to(out) or out.is_relative_to(source):
            raise UserError(
                f"{out} overlaps the project's sources at {source}", hint="choose another with --out"
            )
    if (
        out.exists()
        and not (out / MARKER).is_file()
        and (not out.is_dir() or {*os.listdir(out)} - {_WAITING})
    ):
        raise UserError(
            f"{out} was not written by Faultbook, so it is left as it is",
            hint="move or delete it, or choose another folder with --out",
        )


@contextmanager
def publishing(out: Path) -> Iterator[Path]:
    """An empty folder, whose files become those of `out` if the block succeeds."""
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
        with tempfile.TemporaryDirectory(prefix=start.name, dir=start.parent) as work:
            new = Path(work, "new")
            new.mkdir()
            with _naming_a_full_disk(start.parent):
                yield new
            with _naming_a_full_disk(out):
                if is_first:
                    new.rename(out)
                else:
                    _update(out, new)


def already_in(out: Path) -> Callable[[str, bytes], bool]:
    """Tells whether `out` holds a file already. A new site need only name such a file in its marker."""
    present = set(files_below(out))
    return lambda path, content: path in present and _holds(f"{out}/{path}", content)


def remove_our_files(out: Path) -> None:
    _remove(out, _ours(out, files_below(out)))


def write_times(out: Path) -> set[tuple[str, int]]:
    return {(path, os.lstat(f"{out}/{path}").st_mtime_ns) for path in files_below(out)}


@contextmanager
def _naming_a_full_disk(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # it names the file being copied, or none
            raise OSError(error.errno, error.strerror, str(folder)) from None
        raise


def _update(out: Path, new: Path) -> None:
    """All that needs room is written before any file changes. What others added, such as .git, stays."""
    waiting = out / _WAITING
    shutil.rmtree(waiting, ignore_errors=True)
    present = set(files_below(out, with_empty_folders=True))
    built = set(files_below(new)) - {MARKER}
    wanted = built | _ours(new, present)
    stale = _ours(out, present - wanted)
    added = wanted - present
    in_the_way = _in_the_way(out, added, present - wanted, stale)

    def stage(paths: Sequence[str]) -> list[str]:
        changed = []
        for path in paths:
            content = _read(f"{new}/{path}")
            if path not in present or not _holds(f"{out}/{path}", content):
                waiting.mkdir(exist_ok=True)
                (waiting / _digest(path)).write_bytes(content)
                changed.append(path)
        return changed

    try:
        changed = list(chain.from_iterable(in_shares(stage, sorted(built), least=1000)))
        marker = (new / MARKER).read_bytes()
        claims_change = added or stale or MARKER not in present or not _holds(f"{out}/{MARKER}", marker)
        if claims_change:
            # Meanwhile the marker claims both sites and their folders, so the next build can tidy either.
            folders = {f"{folder}/" for path in added | stale for folder in folders_of(path)}
            waiting.mkdir(exist_ok=True)
            (waiting / _digest(MARKER)).write_bytes(marker)
            (waiting / MARKER).write_bytes(marker_content(wanted | stale | folders))
            (waiting / MARKER).replace(out / MARKER)
        _remove(out, in_the_way)
        # Nothing links to a file before it is there: new files come first, and assets before pages.
        for path in sorted(changed, key=lambda path: (path in present, path.endswith(".html"))):
            if path in added:
                (out / path).parent.mkdir(parents=True, exist_ok=True)
            os.replace(f"{waiting}/{_digest(path)}", f"{out}/{path}")
        _remove(out, stale - in_the_way)
        if claims_change:
            (waiting / _digest(MARKER)).replace(out / MARKER)
    finally:
        shutil.rmtree(waiting, ignore_errors=True)


def _in_the_way(out: Path, added: Collection[str], others: Iterable[str], stale: Collection[str]) -> set[str]:
    """The stale paths that cannot wait: a file where a folder must go, or the reverse, in any letter case."""
    files = {path.lower() for path in added}
    taken = files | {folder for path in files for folder in folders_of(path)}
    found = {
        path for path in others if path.lower() in taken or not files.isdisjoint(folders_of(path.lower()))
    }
    for path in sorted(found.difference(stale)):
        raise UserError(
            f"{out / path} was not written by Faultbook, and the site needs its place",
            hint="move or delete it",
        )
    return found


def _ours(site: Path, paths: Iterable[str]) -> set[str]:
    digests = set((site / MARKER).read_bytes().split()) if (site / MARKER).is_file() else set()
    return {path for path in paths if _digest(path).encode() in digests}


def _remove(out: Path, paths: Iterable[str]) -> None:
    """With the folders that this leaves empty."""
    for path in paths:
        if not path.endswith("/"):
            (out / path).unlink()
        with suppress(OSError):  # not empty
            for folder in folders_of(path):
                (out / folder).rmdir()


def _holds(file: str, content: bytes) -> bool:
    status = os.lstat(file)
    return stat.S_ISREG(status.st_mode) and status.st_size == len(content) and _read(file) == content


def _read(file: str) -> bytes:
    with open(file, "rb", buffering=0) as opened:
        return opened.read()


def _digest(path: str) -> str:
    return hashlib.blake2s(os.fsencode(path), digest_size=8).hexdigest()
