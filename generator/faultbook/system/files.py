"""Writing users' files so that a crash or a full disk leaves the old content or the new, never a part."""

import hashlib
import os
import shutil
import tempfile
from contextlib import AbstractContextManager
from pathlib import Path

# Hidden, so that what a killed run leaves behind is never read as an entry.
PARTIAL_SUFFIX = ".faultbook-partial"


def exclusively(path: Path) -> AbstractContextManager[object]:
    """Waits while another run works on `path`. The lock is kept away from the user's folders."""
    from filelock import FileLock

    name = hashlib.blake2s(
        os.fsencode(os.path.expanduser("~") + str(path.resolve())), digest_size=8
    ).hexdigest()
    return FileLock(Path(tempfile.gettempdir(), f"faultbook-{name}.lock"))


def write_atomically(path: Path, content: bytes) -> None:
    path = path.resolve()  # write through a symbolic link, not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)
