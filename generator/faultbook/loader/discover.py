"""Which files a registry folder holds, and which it would silently ignore."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from faultbook.findings import Finding, Place, error
from faultbook.model import ASYNC_PREFIX
from faultbook.schemas import FileKind
from faultbook.text.suggest import did_you_mean

FOLDER = "registry"
ENTRY_FOLDERS: dict[FileKind, str] = {"problem": "problems", "async-error": "async"}
NAME_RULE = "ASCII letters, digits, `-`, `_` and `.`; at most 200; no `.` first or last"

_NAME = re.compile(r"(?!\.)[A-Za-z0-9._-]{1,200}(?<!\.)")
_YAML_SUFFIXES = (".yaml", ".yml")
_BYSTANDERS = re.compile(r"(?i)(readme|licen[cs]e)(\.(md|txt))?|codeowners|thumbs\.db|desktop\.ini|.*~|\..*")


@dataclass(frozen=True, slots=True)
class EntryFile:
    kind: FileKind
    name: str
    file: str  # relative to the project

    @classmethod
    def new(cls, kind: FileKind, name: str) -> "EntryFile":
        return cls(kind, name, f"{FOLDER}/{ENTRY_FOLDERS[kind]}/{name}.yaml")

    @property
    def key(self) -> str:
        return self.name if self.kind == "problem" else ASYNC_PREFIX + self.name


@dataclass
class Listing:
    settings: str | None = None
    entries: list[EntryFile] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def entry_keys(self) -> set[str]:
        """Of every entry's file, also one that fails to load."""
        return {source.key for source in self.entries}

    def stray(self, file: str, why: str, hint: str) -> None:
        self.findings.append(error("stray-file", Place(file), f"this would be ignored: {why}", hint))


def is_valid_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def discover(root: Path) -> Listing:
    listing = Listing()
    kinds = {folder: kind for kind, folder in ENTRY_FOLDERS.items()}
    for item in _visible(root / FOLDER):
        file = f"{FOLDER}/{item.name}"
        if item.name in kinds and item.is_dir():
            _list_entries(listing, Path(item), file, kinds[item.name])
        elif yaml_stem(item.name) != "registry":
            moved = (
                f"move entries to {FOLDER}/problems/ or {FOLDER}/async/, and anything else out of {FOLDER}/"
            )
            hint = did_you_mean(item.name, ["registry.yaml", *kinds], moved)
            listing.stray(file, "a registry holds only registry.yaml, problems/ and async/", hint)
        elif listing.settings:
            listing.stray(file, f"the settings are read from {listing.settings}", "merge the two files")
        else:
            listing.settings = file
    return listing


def _list_entries(listing: Listing, folder: Path, shown: str, kind: FileKind) -> None:
    taken: dict[str, EntryFile] = {}
    for item in _visible(folder):
        file, name = f"{shown}/{item.name}", yaml_stem(item.name)
        if item.is_dir():
            listing.stray(file, "entries are not read from sub-folders", f"move its files up to {shown}/")
        elif name is None:
            listing.stray(
                file, "its name does not end in .yaml or .yml", f"rename it, or move it out of {FOLDER}/"
            )
        elif not is_valid_name(name):
            message = f"`{name}` cannot be a slug or code"
            listing.findings.append(
                error("invalid-slug", Place(file), message, f"rename the file: {NAME_RULE}")
            )
        elif other := taken.get(name.lower()):
            where = "" if other.name == name else " on a case-insensitive disk"
            message = f"`{name}` collides with {other.file}{where}"
            hint = "rename one file; `type` can keep a URI that is already in use"
            listing.findings.append(error("slug-collision", Place(file), message, hint))
        else:
            taken[name.lower()] = EntryFile(kind, name, file)
    listing.entries += sorted(taken.values(), key=lambda entry: entry.name)


def _visible(folder: Path) -> list[os.DirEntry[str]]:
    """All but what editors and tools leave around. A hidden YAML file may be meant as an entry."""
    with os.scandir(folder) as items:
        shown = [item for item in items if not _BYSTANDERS.fullmatch(item.name) or _is_hidden_yaml(item.name)]
    return sorted(shown, key=lambda item: item.name)


def _is_hidden_yaml(name: str) -> bool:
    # `._x` is macOS's metadata, and `.#x` an editor's lock.
    return yaml_stem(name) is not None and name[1:2].isalnum() and "lint" not in name


def yaml_stem(name: str) -> str | None:
    stem, suffix = os.path.splitext(name)
    return stem if suffix.lower() in _YAML_SUFFIXES else None
