"""Writing users' files so that a crash or a full disk leaves the old content or the new, never a part."""

import os
import shutil
from pathlib import Path

# Hidden, so that what a killed run leaves behind is never read as an entry.
PARTIAL_SUFFIX = ".faultbook-partial"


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
