"""Users' files: following their links safely, and writing so that a crash never leaves a part of one."""

import errno
import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from faultbook.common.findings import UserError

# Hidden, so that what a killed run leaves behind is never read as an entry.
PARTIAL_SUFFIX = ".faultbook-partial"
_MOST_ATTEMPTS = 50

_DEVICE = re.compile(r"(?i)(?:^|/)(con|prn|aux|nul|com[1-9]|lpt[1-9])(?=[./]|$)")


def windows_device(path: str) -> str | None:
    """The first name in `path` that Windows takes for a device, with any extension."""
    found = _DEVICE.search(path)
    return found[1] if found else None


def refuse_windows_device(name: str) -> None:
    if device := windows_device(name):
        raise UserError(f"`{device}` is a device on Windows", hint="choose another name")


def relative_name(path: Path, start: Path = Path()) -> str:
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:  # Windows has no path from one drive to another
        return path.as_posix()


def real_path(path: Path) -> Path:
    """Like `Path.resolve`, but a loop of links is an OSError on every version of Python."""
    try:
        path.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise
    return Path(os.path.realpath(path))


def walk(
    top: Path, on_error: Callable[[OSError], object] = lambda error: None
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like `os.walk` through links, but a link to a folder that holds it is an error, and is not entered."""
    real_parents: dict[Path, tuple[Path, ...]] = {}
    for name, folders, files in os.walk(top, onerror=on_error, followlinks=True):
        folder, real = Path(name), Path(os.path.realpath(name))
        parents = real_parents.get(folder.parent, ())
        if any(parent.is_relative_to(real) for parent in parents):
            folders.clear()
            on_error(OSError(errno.ELOOP, "this link leads back to a folder that holds it", name))
            continue
        real_parents[folder] = (*parents, real)
        folders.sort()
        yield folder, folders, sorted(files)


def read_at_most(stream: BinaryIO, name: str, limit: int, hint: str = "") -> bytes:
    if len(content := stream.read(limit + 1)) > limit:
        raise UserError(f"{name} is larger than the limit of {limit // 1024**2} MiB", hint)
    return content


def exclusively(path: Path) -> AbstractContextManager[object]:
    """Waits while another run works on `path`. The lock is kept away from the user's folders."""
    from filelock import FileLock

    name = hashlib.blake2s(
        os.fsencode(os.path.expanduser("~") + str(real_path(path))), digest_size=8
    ).hexdigest()
    return FileLock(Path(tempfile.gettempdir(), f"faultbook-{name}.lock"))


def partial_files(folder: Path) -> list[Path]:
    """List what killed runs left in a folder, and what other runs are writing there at this moment."""
    return sorted(folder.glob(f".*{PARTIAL_SUFFIX}"))


@cache  # Once is enough, and a folder may receive thousands of files.
def _remove_partial_files(folder: Path) -> None:
    for partial in partial_files(folder):
        with suppress(OSError):
            partial.unlink()


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file in one step, and remove the partial files that killed runs left beside it.

    Nothing tells those from a live run's, so a run whose partial file was removed writes it again.
    """
    path = real_path(path)  # write through a symbolic link, not over it
    _remove_partial_files(path.parent)
    partial = path.with_name(f".{os.urandom(4).hex()}{PARTIAL_SUFFIX}")
    for attempt in range(1, _MOST_ATTEMPTS + 1):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            if path.exists():
                shutil.copymode(path, partial)
            partial.replace(path)
            return
        except OSError as error:
            if error.errno != errno.ENOENT or attempt == _MOST_ATTEMPTS:
                raise OSError(error.errno, error.strerror, str(path)) from None
        finally:
            partial.unlink(missing_ok=True)


def with_newlines(text: str) -> str:
    """Make every line end in `\\n`, whatever system wrote it."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


CONFLICT_MARKER = re.compile(r"^(?:<{7}|\|{7}|={7}|>{7})(?: |\r?$)", re.MULTILINE)


def decoded(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), "replace")
