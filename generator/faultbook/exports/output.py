"""Putting an export on disk, or comparing it with what is there. Only our own files are ever replaced."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import orjson

from faultbook.common.files import write_atomically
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


@dataclass(frozen=True)
class File:
    content: bytes
    signature: tuple[bytes, ...]  # patterns that all occur in any file of this export
    warnings: tuple[Finding, ...] = ()

    def steps(self, out: Path) -> Iterator[Step]:
        found = _read(out)
        if not _same(found, self.content):
            ours = not found or all(re.search(pattern, found) for pattern in self.signature)
            yield Step(out, self.content, ours)


@dataclass(frozen=True)
class Folder:
    """Several files. A manifest beside them tells them from the user's, and shows which became stale."""

    kind: str
    files: Mapping[str, bytes]

    def steps(self, out: Path) -> Iterator[Step]:
        if out.exists() and not out.is_dir():
            raise UserError(f"{out} is a file, and this export writes a folder", hint="choose another --out")
        manifest = out / f".faultbook-{self.kind}.json"
        listed = _listed_files(manifest)
        stale = sorted(listed - self.files.keys())
        # Claim new files first and release stale ones last, so that a run cut short can be repeated.
        if self.files.keys() - listed:
            yield Step(manifest, _manifest_bytes(listed | self.files.keys()), ours=True)
        for name, content in sorted(self.files.items()):
            if not _same(found := _read(out / name), content):
                yield Step(out / name, content, ours=found is None or name in listed)
        yield from (Step(out / name, None, ours=True) for name in stale if _is_file_within(out, name))
        if stale:
            yield Step(manifest, _manifest_bytes(set(self.files)), ours=True)


def write(output: File | Folder, out: Path) -> bool:
    """Returns whether anything changed. Files that are up to date keep their modification time."""
    steps = _permitted_steps(output, out)
    for step in steps:
        if step.content is not None:
            write_atomically(step.path, step.content)
            continue
        step.path.unlink()
        with suppress(OSError):  # not empty
            step.path.parent.rmdir()
    return bool(steps)


def differences(output: File | Folder, out: Path) -> list[Finding]:
    hint = "run the same command without --check"
    findings = set()
    for step in _permitted_steps(output, out):
        state = "is missing" if not step.path.exists() else "is out of date"
        message = "this file " + ("is no longer part of the export" if step.content is None else state)
        findings.add(error("stale-export", Place(step.path.as_posix()), message, hint))
    return sorted(findings)


def _permitted_steps(output: File | Folder, out: Path) -> list[Step]:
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


def _manifest_bytes(names: set[str]) -> bytes:
    return json_bytes({"format": MANIFEST_FORMAT, "files": sorted(names)})


def _listed_files(manifest: Path) -> set[str]:
    content = _read(manifest)
    if content is None:
        return set()
    with suppress(ValueError):
        match orjson.loads(content):
            case {"format": int(version)} if version > MANIFEST_FORMAT:
                raise UserError(f"{manifest} was written by a newer Faultbook", hint="upgrade Faultbook")
            case {"files": list(names)} if all(
                isinstance(name, str) and MANIFEST_ITEM.fullmatch(name) for name in names
            ):
                return set(names)
    raise UserError(
        f"{manifest} is damaged: it should list the files of the last export",
        hint="restore it, or delete it with the exported files and export again",
    )
