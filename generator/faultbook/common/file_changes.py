"""A file that an import would write, and writing them all or none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from faultbook.common.files import write_atomically
from faultbook.common.progress import progress


@dataclass(frozen=True, slots=True)
class FileChange:
    file: str  # relative to the project
    content: bytes
    original: bytes | None = None  # None for a new file
    summary: str = ""


def write_changes(root: Path, changes: Sequence[FileChange]) -> None:
    """Write every file, or restore them all after a failure. After a kill, the next run does the rest."""
    folders = {(root / change.file).parent for change in changes}
    new_folders = [folder for folder in folders if not folder.exists()]
    started: list[FileChange] = []
    try:
        for change in progress(changes, "writing files"):
            started.append(change)
            write_atomically(root / change.file, change.content)
    except (OSError, KeyboardInterrupt):
        for change in reversed(started):
            with suppress(OSError):
                if change.original is None:
                    (root / change.file).unlink()
                else:
                    write_atomically(root / change.file, change.original)
        for folder in new_folders:
            with suppress(OSError):
                folder.rmdir()
        raise
