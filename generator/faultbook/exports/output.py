"""Putting an export on disk, or comparing it with what is there. Only our own files are ever replaced."""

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

# No `..`, root or drive: a manifest cannot reach outside its folder.
MANIFEST_ITEM = re.compile(r"[\w-][\w.-]*(/[\w-][\w.-]*)*")


@dataclass(frozen=True)
class Step:
    path: Path
    content: bytes | None  # None removes the file
    ours: bool  # whether what stands there may be replaced
    is_tidying: bool = False  # The export is up to date without it, so `--check` passes.


@dataclass(frozen=True)
class FileExport:
    content: bytes
    signature: tuple[bytes, ...]  # patterns that all occur in any file of this export
    warnings: tuple[Finding, ...] = ()

    def steps(self, out: Path) -> Iterator[Step]:
        found = _read(out)
        if not _same(found, self.content):
            ours = not found or all(re.search(pattern, found) for pattern in self.signature)
            yield Step(out, self.content, ours)
        yield from _tidying(out.parent)


@dataclass(frozen=True)
class FolderExport:
    """Several files. A manifest beside them tells them from the user's, and shows which became stale."""

    kind: str
    files: Mapping[str, bytes]
    templates: str | None = None  # The user's folder, as seen from --out. Two of them may have one name.
    is_built_in: bool = False  # That folder is an unchanged copy of ours, so the manifest does not name it.

    def steps(self, out: Path) -> Iterator[Step]:
        if out.exists() and not out.is_dir():
            raise UserError(f"{out} is a file, and this export writes a folder", hint="choose another --out")
        manifest, listed, recorded = self._manifest(out)
        owner = None if self.is_built_in else self.templates
        stale = sorted(listed - self.files.keys())
        # Claim new files first and release stale ones last, so that a run cut short can be repeated.
        if (new := self.files.keys() - listed) or recorded != owner:
            yield Step(manifest, _manifest_bytes(listed | new, owner), ours=True, is_tidying=not new)
        for name, content in sorted(self.files.items()):
            if not _same(found := _read(out / name), content):
                yield Step(out / name, content, ours=found is None or name in listed)
        for folder in sorted({out, *((out / name).parent for name in listed)}):
            yield from _tidying(folder)
        yield from (Step(out / name, None, ours=True) for name in stale if _is_file_within(out, name))
        if stale:
            yield Step(manifest, _manifest_bytes(set(self.files), owner), ours=True)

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
        # Its folder has moved, or it names none: an earlier release or a built-in export wrote it.
        at_risk = sorted(name for name in listed - self.files.keys() if _is_file_within(out, name))
        is_same_export = recorded is None and 2 * len(listed & self.files.keys()) > len(self.files)
        if at_risk and not is_same_export:
            raise UserError(
                f"{first} may be another export's, so {out / at_risk[0]} is left as it is",
                hint="rename the folder of templates; or, if this is its manifest, delete the listed files "
                "that it no longer writes",
            )
        return first, listed, recorded


def digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:8]


def _tidying(folder: Path) -> Iterator[Step]:
    return (Step(partial, None, ours=True, is_tidying=True) for partial in partial_files(folder))


def write(output: FileExport | FolderExport, out: Path) -> bool:
    """Returns whether anything changed. Files that are up to date keep their modification time."""
    steps = _permitted_steps(output, out)
    for step in steps:
        if step.content is not None:
            write_atomically(step.path, step.content)
            continue
        with suppress(OSError if step.is_tidying else FileNotFoundError):  # Another run may be at work.
            step.path.unlink()
        with suppress(OSError):  # not empty
            step.path.parent.rmdir()
    return bool(steps)


def differences(output: FileExport | FolderExport, out: Path) -> list[Finding]:
    hint = "run the same command without --check"
    findings = set()
    for step in _permitted_steps(output, out):
        if step.is_tidying:
            continue
        state = "is missing" if not step.path.exists() else "is out of date"
        message = "this file " + ("is no longer part of the export" if step.content is None else state)
        findings.add(error("stale-export", Place(step.path.as_posix()), message, hint))
    return sorted(findings)


def _permitted_steps(output: FileExport | FolderExport, out: Path) -> list[Step]:
    steps = list(output.steps(out))
    for step in steps:
        if not step.ours:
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
    # Git may have changed the line ends of either: `content` can come from a checkout too.
    return found is not None and found.replace(b"\r\n", b"\n") == content.replace(b"\r\n", b"\n")


def _is_file_within(folder: Path, name: str) -> bool:
    return (folder / name).is_file() and (folder / name).parent.resolve().is_relative_to(folder.resolve())


def _manifest_bytes(names: set[str], templates: str | None) -> bytes:
    owner = {"templates": templates} if templates else {}
    return json_bytes({"format": MANIFEST_FORMAT, "files": sorted(names), **owner})


def _read_manifest(manifest: Path) -> tuple[set[str], str | None]:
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
