"""Replacing the built site in one step, and only a folder that we wrote."""

import ctypes
import errno
import glob
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from faultbook.errors import UserError
from faultbook.system.files import exclusively

MARKER = ".faultbook-site"
_MARKER_HEAD = "Faultbook wrote this folder. Format 1: a digest of each path that it wrote.\n"


def marker_content(paths: Iterable[str]) -> bytes:
    # Digests, because the marker is published with the site and must not list its unlinked pages.
    return (_MARKER_HEAD + "".join(sorted(_digest(path) + "\n" for path in paths))).encode()


def files_below(folder: Path, *, with_empty_folders: bool = False) -> list[str]:
    paths = []
    for parent, folders, names in os.walk(folder):
        prefix = parent[len(str(folder)) + 1 :].replace(os.sep, "/")
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        paths += [f"{prefix}/{name}" if prefix else name for name in (*names, *links)]
        if with_empty_folders and prefix and not folders and not names:
            paths.append(prefix + "/")
    return paths


def refuse_foreign_folder(out: Path, sources: Iterable[Path]) -> None:
    for source in map(Path.resolve, sources):
        if source.is_relative_to(out) or out.is_relative_to(source):
            raise UserError(
                f"{out} overlaps the project's sources at {source}", hint="choose another with --out"
            )
    if out.exists() and not (out / MARKER).is_file() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(
            f"{out} was not written by Faultbook, so it is left as it is",
            hint="move or delete it, or choose another folder with --out",
        )


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """An empty folder, which takes the place of `out` if the block succeeds."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with exclusively(out):
        _clear_leftovers(out)
        work = Path(tempfile.mkdtemp(prefix=_work_prefix(out), dir=out.parent))
        try:
            (work / "new").mkdir()
            yield work / "new"
            if out.exists():
                _keep_additions(out, work / "new")
                shutil.copymode(out, work / "new")
            if not (out.exists() and _exchange(work / "new", out)):
                if out.exists():
                    out.rename(work / "old")
                (work / "new").rename(out)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):  # it names the file being copied, or none
                raise OSError(error.errno, error.strerror, str(out)) from None
            raise
        finally:
            _clear_leftovers(out)


def _work_prefix(out: Path) -> str:
    return f".{out.name}.faultbook-"


def _clear_leftovers(out: Path) -> None:
    for work in out.parent.glob(glob.escape(_work_prefix(out)) + "*"):
        if (work / "old").exists() and not out.exists():  # stopped between the two renames
            (work / "old").rename(out)
        shutil.rmtree(work, ignore_errors=True)


def _keep_additions(old: Path, new: Path) -> None:
    """What someone else put into the site, such as CNAME or .git, moves on to the new one."""
    marker = old / MARKER
    ours = set(marker.read_text(encoding="utf-8").split()) if marker.exists() else set()
    for path in files_below(old, with_empty_folders=True):
        if _digest(path) not in ours and not os.path.lexists(new / path):
            (new / path).parent.mkdir(parents=True, exist_ok=True)
            if path.endswith("/"):
                (new / path).mkdir()
            else:
                shutil.copy2(old / path, new / path, follow_symlinks=False)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders atomically, where the system can. Python has no call for it."""
    if os.name != "posix":
        return False
    system, swap, here = ctypes.CDLL(None), 2, -100  # RENAME_EXCHANGE or RENAME_SWAP; AT_FDCWD
    if sys.platform == "darwin":
        return bool(system.renamex_np(bytes(first), bytes(second), swap) == 0)
    return (
        hasattr(system, "renameat2") and system.renameat2(here, bytes(first), here, bytes(second), swap) == 0
    )


def _digest(path: str) -> str:
    return hashlib.blake2s(os.fsencode(path), digest_size=8).hexdigest()
