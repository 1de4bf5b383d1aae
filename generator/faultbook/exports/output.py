"""Writing an export to disk, or comparing it with what is there.

An export replaces or removes only files that it wrote itself.
"""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson

from faultbook.common.files import partial_files, real_path, write_atomically
from faultbook.common.findings import Finding, Place, UserError, error
from faultbook.registry.catalog import json_bytes

MANIFEST_FORMAT = 1

# A path in a manifest has no `..`, root or drive, so it cannot lead outside the manifest's folder.
MANIFEST_ITEM = re.compile(r"[\w-][\w.-]*(/[\w-][\w.-]*)*")


@dataclass(frozen=True)
class FileStep:
    """One file to write or remove."""

    path: Path
    content: bytes | None  # None removes the file.
    is_allowed: bool  # This is false if a file that the export did not write is in the way.
    is_housekeeping: bool = False  # The export is up to date without such a step, so `--check` passes.


@dataclass(frozen=True)
class FileExport:
    """An export of one file.

    An existing file counts as an earlier run's if it is empty or matches every pattern of `signature`.
    """

    content: bytes
    signature: tuple[bytes, ...]
    warnings: tuple[Finding, ...] = ()

    def steps(self, out: Path) -> Iterator[FileStep]:
        """Yield what must be done to bring `out` up to date."""
        found = _read(out)
        if not _same(found, self.content):
            is_allowed = not found or all(re.search(pattern, found) for pattern in self.signature)
            yield FileStep(out, self.content, is_allowed)
        yield from _partial_file_removals(out.parent)


@dataclass(frozen=True)
class FolderExport:
    """An export of several files. A manifest lists them, to tell them from the user's and to find stale ones.

    For `export template`, `templates` is the path from `--out` to the user's folder of templates. The
    manifest records it, because two folders may have the same name. It is not recorded if `is_built_in` says
    that the folder is an unchanged copy of a built-in one.
    """

    kind: str
    files: Mapping[str, bytes]
    templates: str | None = None
    is_built_in: bool = False

    def steps(self, out: Path) -> Iterator[FileStep]:
        """Yield what must be done to bring `out` up to date, in a safe order."""
        if out.exists() and not out.is_dir():
            raise UserError(f"{out} is a file, and this export writes a folder", hint="choose another --out")
        manifest, listed, recorded = self._manifest(out)
        owner = None if self.is_built_in else self.templates
        stale = sorted(listed - self.files.keys())
        # The manifest lists a new file before it is written, and a stale one until it is removed. So after an
        # interrupted run, the next one still knows every file of the export.
        if (new := self.files.keys() - listed) or recorded != owner:
            yield FileStep(
                manifest, _manifest_bytes(listed | new, owner), is_allowed=True, is_housekeeping=not new
            )
        for name, content in sorted(self.files.items()):
            if not _same(found := _read(out / name), content):
                yield FileStep(out / name, content, is_allowed=found is None or name in listed)
        for folder in sorted({out, *((out / name).parent for name in listed)}):
            yield from _partial_file_removals(folder)
        yield from (
            FileStep(out / name, None, is_allowed=True) for name in stale if _is_file_within(out, name)
        )
        if stale:
            yield FileStep(manifest, _manifest_bytes(set(self.files), owner), is_allowed=True)

    def _manifest(self, out: Path) -> tuple[Path, set[str], str | None]:
        """Find this export's manifest, the files that it lists, and the folder of templates that it names."""
        first = out / f".faultbook-{self.kind}.json"
        second = out / f".faultbook-{self.kind}-{digest(self.templates or '')}.json"
        if second.exists():
            return second, *_read_manifest(second)
        listed, recorded = _read_manifest(first)
        if recorded == self.templates:
            return first, listed, recorded
        if recorded and os.path.isdir(real_path(out) / recorded):
            return second, set(), None
        # The folder that the manifest names has moved, or it names none because an earlier release or a
        # built-in export wrote it. Take it over, unless that might remove the files of another export.
        at_risk = sorted(name for name in listed - self.files.keys() if _is_file_within(out, name))
        is_same_export = recorded is None and 2 * len(listed & self.files.keys()) > len(self.files)
        if at_risk and not is_same_export:
            raise UserError(
                f"{first} may be another export's, so {out / at_risk[0]} is left as it is",
                hint="rename the folder of templates; or, if this is its manifest, delete the listed files "
                "that it no longer writes",
            )
        return first, listed, recorded


def _partial_file_removals(folder: Path) -> Iterator[FileStep]:
    """Yield a step to remove each temporary file that a killed run left in a folder."""
    return (
        FileStep(partial, None, is_allowed=True, is_housekeeping=True) for partial in partial_files(folder)
    )


def write(output: FileExport | FolderExport, out: Path) -> bool:
    """Write an export, and return whether anything changed. A file that is up to date is not touched."""
    steps = _permitted_steps(output, out)
    for step in steps:
        if step.content is not None:
            write_atomically(step.path, step.content)
            continue
        # A partial file may belong to another run, which still has it open or has just renamed it.
        with suppress(OSError if step.is_housekeeping else FileNotFoundError):
            step.path.unlink()
        with suppress(OSError):  # The folder stays if it is not empty.
            step.path.parent.rmdir()
    return bool(steps)


def differences(output: FileExport | FolderExport, out: Path) -> list[Finding]:
    """Report each file that `write` would add, change or remove. This is `--check`."""
    hint = "run the same command without --check"
    findings = set()
    for step in _permitted_steps(output, out):
        if step.is_housekeeping:
            continue
        state = "is missing" if not step.path.exists() else "is out of date"
        message = "this file " + ("is no longer part of the export" if step.content is None else state)
        findings.add(error("stale-export", Place(step.path.as_posix()), message, hint))
    return sorted(findings)


def _permitted_steps(output: FileExport | FolderExport, out: Path) -> list[FileStep]:
    """List an export's steps. Raises UserError if one would replace a file that it did not write."""
    steps = list(output.steps(out))
    for step in steps:
        if not step.is_allowed:
            raise UserError(
                f"{step.path} was not written by this export, so it is left as it is",
                hint="choose another --out, or move that file away",
            )
    return steps


def _read(path: Path) -> bytes | None:
    if not path.exists():
        return None
    if not path.is_file():
        what = "a folder" if path.is_dir() else "not a regular file"
        raise UserError(f"{path} is {what}, and this export writes a file there", hint="choose another --out")
    return path.read_bytes()


def _same(found: bytes | None, content: bytes) -> bool:
    # Git may have changed the line ends of either, because `content` can be a file copied from a checkout.
    return found is not None and found.replace(b"\r\n", b"\n") == content.replace(b"\r\n", b"\n")


def _is_file_within(folder: Path, name: str) -> bool:
    return (folder / name).is_file() and (folder / name).parent.resolve().is_relative_to(folder.resolve())


def _manifest_bytes(names: set[str], templates: str | None) -> bytes:
    owner = {"templates": templates} if templates else {}
    return json_bytes({"format": MANIFEST_FORMAT, "files": sorted(names), **owner})


def _read_manifest(manifest: Path) -> tuple[set[str], str | None]:
    """Return the files that a manifest lists, and the folder of templates that it names, if any."""
    content = _read(manifest)
    if content is None:
        return set(), None
    with suppress(ValueError):
        match orjson.loads(content):
            case {"format": int(version)} if version > MANIFEST_FORMAT:
                raise UserError(f"{manifest} was written by a newer Faultbook", hint="upgrade Faultbook")
            case {"files": list(names), **rest} if all(
                isinstance(name, str) and MANIFEST_ITEM.fullmatch(name) for name in names
            ):
                if isinstance(templates := rest.get("templates"), str | None):
                    return set(names), templates
    raise UserError(
        f"{manifest} is damaged: it should list the files of the last export",
        hint="restore it, or delete it with the exported files and export again",
    )


def digest(text: str) -> str:
    """Return eight hexadecimal digits that depend only on the text, which may be any file's path."""
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:8]
