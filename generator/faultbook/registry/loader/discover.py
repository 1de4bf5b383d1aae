"""Listing the files of a registry folder, and reporting those that would be ignored."""

import os
import re
from dataclasses import dataclass, field

from faultbook.common.file_sources import FileSource
from faultbook.common.findings import Finding, Place, error
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean
from faultbook.registry.model import ASYNC_PREFIX, FileKind

FOLDER = "registry"
ENTRY_FOLDERS: dict[FileKind, str] = {"problem": "problems", "async-error": "async"}
NAME_RULE = "ASCII letters, digits, `-`, `_` and `.`; at most 200; no `.` first or last"

_NAME = re.compile(r"(?!\.)[A-Za-z0-9._-]{1,200}(?<!\.)")
_YAML_SUFFIXES = (".yaml", ".yml")
# These files may lie in a registry without a finding.
_HARMLESS = re.compile(r"(?i)(readme|licen[cs]e)(\.(md|txt))?|codeowners|thumbs\.db|desktop\.ini|.*~|\..*")


@dataclass(frozen=True, slots=True)
class EntryFile:
    """The file of one entry, before it is read."""

    kind: FileKind
    name: str  # It includes the group, as in `billing/card-declined`.
    file: str  # It is relative to the project.

    @classmethod
    def new(cls, kind: FileKind, name: str) -> "EntryFile":
        """Say where a new entry of this name is to be written."""
        return cls(kind, name, f"{FOLDER}/{ENTRY_FOLDERS[kind]}/{name}.yaml")

    @property
    def group(self) -> str | None:
        return self.name.rpartition("/")[0] or None

    @property
    def key(self) -> str:
        return self.name if self.kind == "problem" else ASYNC_PREFIX + self.name


@dataclass
class Listing:
    """The settings file and the entry files of a registry, with findings about any other files."""

    settings: str | None = None
    entries: list[EntryFile] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def entry_keys(self) -> set[str]:
        """Return the key of every entry that has a file, even if that file fails to load."""
        return {source.key for source in self.entries}

    def groups(self) -> list[str]:
        return sorted({source.group for source in self.entries if source.group})

    def stray(self, file: str, why: str, hint: str) -> None:
        """Report a file that would be ignored."""
        self.findings.append(error(Rule.STRAY_FILE, Place(file), f"this would be ignored: {why}", hint))


def is_valid_name(name: str) -> bool:
    """Say whether a name may be a slug, a group or an asynchronous error's code."""
    return _NAME.fullmatch(name) is not None


def discover(files: FileSource) -> Listing:
    """List a registry's files without reading them."""
    listing = Listing()
    kinds = {folder: kind for kind, folder in ENTRY_FOLDERS.items()}
    for child, is_folder in _visible(files, FOLDER):
        file = f"{FOLDER}/{child}"
        if child in kinds and is_folder:
            found = _entry_files(listing, files, file, kinds[child], "")
            listing.entries += sorted(found, key=lambda entry: entry.name)
        elif yaml_stem(child) != "registry":
            moved = (
                f"move entries to {FOLDER}/problems/ or {FOLDER}/async/, and anything else out of {FOLDER}/"
            )
            hint = did_you_mean(child, ["registry.yaml", *kinds], moved)
            listing.stray(file, "a registry holds only registry.yaml, problems/ and async/", hint)
        elif listing.settings:
            listing.stray(file, f"the settings are read from {listing.settings}", "merge the two files")
        else:
            listing.settings = file
    return listing


def _entry_files(
    listing: Listing, files: FileSource, folder: str, kind: FileKind, prefix: str
) -> list[EntryFile]:
    """List the entries in a folder. `prefix` is empty, or the folder's group and a slash."""
    entries: list[EntryFile] = []
    taken: dict[str, str] = {}
    for child, is_folder in _visible(files, folder):
        file, name = f"{folder}/{child}", child if is_folder else yaml_stem(child)
        if is_folder and prefix:
            listing.stray(file, "a group holds no sub-folders", f"move its files up to {folder}/")
        elif name is None:
            listing.stray(
                file, "its name does not end in .yaml or .yml", f"rename it, or move it out of {FOLDER}/"
            )
        elif not is_valid_name(name):
            message = f"`{name}` cannot be {'a group' if is_folder else 'a slug or code'}"
            listing.findings.append(error(Rule.INVALID_SLUG, Place(file), message, f"rename it: {NAME_RULE}"))
        elif (other := taken.setdefault(name.lower(), child)) != child:
            where = "" if name in (other, yaml_stem(other)) else " on a case-insensitive disk"
            message = f"`{name}` collides with {folder}/{other}{where}"
            hint = "rename one; `type` can keep a URI that is already in use"
            listing.findings.append(error(Rule.SLUG_COLLISION, Place(file), message, hint))
        elif is_folder:
            entries += _entry_files(listing, files, file, kind, f"{name}/")
        else:
            entries.append(EntryFile(kind, prefix + name, file))
    return entries


def _visible(files: FileSource, folder: str) -> list[tuple[str, bool]]:
    """List a folder without what editors and tools leave there.

    A hidden YAML file may be an entry, and stays.
    """
    children = sorted(files.children(folder).items())
    return [
        (name, is_folder)
        for name, is_folder in children
        if not _HARMLESS.fullmatch(name) or _is_hidden_yaml(name)
    ]


def _is_hidden_yaml(name: str) -> bool:
    # `._x` is macOS's metadata, and `.#x` an editor's lock.
    return yaml_stem(name) is not None and name[1:2].isalnum() and "lint" not in name


def yaml_stem(name: str) -> str | None:
    """Return a YAML file's name without its suffix, or None for any other file."""
    stem, suffix = os.path.splitext(name)
    return stem if suffix.lower() in _YAML_SUFFIXES else None
