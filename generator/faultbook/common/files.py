"""Handling users' files: following links safely, and writing so that a crash never leaves half a file."""

import errno
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from faultbook.common.findings import UserError

# A file is first written under a hidden name with this suffix, so a half-written one is never an entry.
PARTIAL_SUFFIX = ".faultbook-partial"
_MOST_ATTEMPTS = 50

_DEVICE = re.compile(r"(?i)(?:^|/)(con|prn|aux|nul|com[1-9]|lpt[1-9])(?=[./]|$)")


def windows_device(path: str) -> str | None:
    """Return the first name in `path` that Windows takes for a device, whatever its extension."""
    found = _DEVICE.search(path)
    return found[1] if found else None


def refuse_windows_device(name: str) -> None:
    if device := windows_device(name):
        raise UserError(f"`{device}` is a device on Windows", hint="choose another name")


def relative_name(path: Path, start: Path = Path()) -> str:
    """Return the path from `start`, with forward slashes, as messages show it."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:  # Windows has no path from one drive to another.
        return path.as_posix()


def real_path(path: Path) -> Path:
    """Resolve a path as `Path.resolve` does, but raise OSError for a loop of links on any Python."""
    try:
        path.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise
    return Path(os.path.realpath(path))


def walk(
    top: Path, on_error: Callable[[OSError], object] = lambda error: None
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Walk a folder as `os.walk` does, in sorted order and through links.

    A link to a folder that holds it is passed to `on_error`, and is not entered.
    """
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
    """Read a whole stream, or raise UserError if it has more than `limit` bytes."""
    if len(content := stream.read(limit + 1)) > limit:
        raise UserError(f"{name} is larger than the limit of {limit // 1024**2} MiB", hint)
    return content


def exclusively(path: Path) -> AbstractContextManager[object]:
    """Return a lock that waits while another run works on `path`. Its file is outside the user's folders."""
    # These take a while to import, and most commands only read.
    import hashlib
    import tempfile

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

    A live run's partial file looks the same as those, so a run whose partial file was removed writes it
    again.
    """
    path = real_path(path)  # Write through a symbolic link, not over it.
    _remove_partial_files(path.parent)
    partial = path.with_name(f".{os.urandom(4).hex()}{PARTIAL_SUFFIX}")
    for attempt in range(1, _MOST_ATTEMPTS + 1):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content)
            if path.exists():
                partial.chmod(path.stat().st_mode)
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
    """Decode UTF-8, UTF-16 or UTF-32, and replace the bytes that are invalid."""
    return content.decode(json.detect_encoding(content), "replace")
