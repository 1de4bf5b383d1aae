"""What `diff` compares with: a catalog from a file or a URL, or the registry at a git ref."""

import os
from dataclasses import dataclass, field

from faultbook.catalog import MAX_DOWNLOAD_BYTES, read_catalog
from faultbook.errors import UserError
from faultbook.findings import Finding, Place, note, warning
from faultbook.gates.diff import accepted
from faultbook.gates.diff.git_objects import SUBMODULE, Git, GitFailed, open_git
from faultbook.loader.discover import ENTRY_FOLDERS, FOLDER, EntryFile, is_valid_name, yaml_stem
from faultbook.loader.document import Document
from faultbook.loader.project import Project
from faultbook.loader.resolve import resolve_entry, resolve_settings
from faultbook.loader.validate import validate
from faultbook.loader.yaml_reader import read_yaml
from faultbook.model import Entry, Registry
from faultbook.schemas import FileKind

SILENCE_SECONDS = 15
DOWNLOAD_SECONDS = 120

# Faults that leave the rest of a file meaning what it did.
_HARMLESS_FAULTS = ("unknown-field", "duplicate-key")


@dataclass(frozen=True)
class Baseline:
    name: str  # safe to print
    registry: Registry
    findings: list[Finding] = field(default_factory=list)
    acceptances: list[accepted.Acceptance] = field(default_factory=list)  # known only for a git ref


def read_baseline(name: str, project: Project) -> Baseline:
    if name.lower().startswith(("http://", "https://")):
        from faultbook.gates.diff.download import download

        shown, content = download(name, MAX_DOWNLOAD_BYTES, SILENCE_SECONDS, DOWNLOAD_SECONDS)
        return Baseline(shown, read_catalog(content, shown))
    if os.path.exists(name) and not os.path.isdir(name):
        with open(name, "rb") as stream:
            content = stream.read(MAX_DOWNLOAD_BYTES + 1)
        if len(content) > MAX_DOWNLOAD_BYTES:
            raise UserError(f"{name} is larger than the limit of {MAX_DOWNLOAD_BYTES // 1024**2} MiB")
        return Baseline(name, read_catalog(content, name))
    try:
        with open_git(project.root) as git:
            [commit] = git.objects([f"{name}^{{commit}}"]) if name.isprintable() else [None]
            if commit is not None:
                return _at_commit(git, commit.id, name, project)
        why, hint = (
            "",
            "a shallow clone lacks other branches: fetch the ref first (`fetch-depth: 0` on GitHub)",
        )
    except GitFailed as failure:
        why, hint = f" ({failure})", "give a catalog's file or URL, or a ref of the project's repository"
    raise UserError(f"`{name}` is neither a file nor a git ref{why}", hint)


def _at_commit(git: Git, commit: str, name: str, project: Project) -> Baseline:
    root = f"{commit}:./"
    top = git.folder(root)
    if FOLDER in top and top[FOLDER].mode == SUBMODULE:
        raise UserError(f"{FOLDER}/ is a submodule in `{name}`", "compare with a catalog instead")
    settings = _yaml_files(git, f"{root}{FOLDER}/")
    entries = [
        (EntryFile(kind, stem, f"{FOLDER}/{folder}/{file}"), request)
        for kind, folder in ENTRY_FOLDERS.items()
        for stem, (file, request) in _yaml_files(git, f"{root}{FOLDER}/{folder}/").items()
    ]
    if "registry" not in settings and not entries:
        message = f"`{name}` has no {FOLDER}/ here, so the baseline is empty and every entry is new"
        empty = project.registry.with_entries(())
        return Baseline(name, empty, [note("empty-baseline", Place(project.settings.file), message, "")])

    reader = _Reader(name)
    [settings_content] = _contents(git, [settings["registry"][1]]) if "registry" in settings else [b""]
    document = reader.document(settings_content, project.settings.file, "settings", project.settings)
    registry = resolve_settings(document or project.settings)
    keys = {source.key for source, _ in entries}
    resolved: list[Entry] = []
    for (source, _), content in zip(
        entries, _contents(git, [request for _, request in entries]), strict=True
    ):
        today = project.documents.get(source.key)
        document = reader.document(content, source.file, source.kind, today)
        document = document or today or Document(source.file, "", {})
        resolved.append(resolve_entry(source, document, registry, project.addresses, keys))
    registry = registry.with_entries(resolved)
    spent = accepted.parse(*_contents(git, [top[accepted.FILE].name]))[0] if accepted.FILE in top else []
    return Baseline(name, registry, reader.findings, spent)


def _yaml_files(git: Git, folder: str) -> dict[str, tuple[str, str]]:
    """By stem: the file's name, and what to ask git for."""
    files: dict[str, tuple[str, str]] = {}
    for file, item in git.folder(folder).items():
        if (stem := yaml_stem(file)) and is_valid_name(stem):
            files.setdefault(stem, (file, item.name))
    return dict(sorted(files.items()))


def _contents(git: Git, requests: list[str]) -> list[bytes]:
    return [found.content if found and found.kind == "blob" else b"" for found in git.objects(requests)]


class _Reader:
    """Only the loader's own faults count here: what the rules would say of the baseline is history."""

    def __init__(self, ref: str) -> None:
        self.ref = ref
        self.findings: list[Finding] = []

    def document(self, content: bytes, file: str, kind: FileKind, today: Document | None) -> Document | None:
        if today is not None and content == today.text.encode():
            return today
        document, faults = read_yaml(content, file)
        faults += validate(document, kind)
        grave = [each for each in faults if each.severity == "error" and each.rule not in _HARMLESS_FAULTS]
        if document.data is not None and not grave:
            return document
        # Not a reason to stop, or the change that mends the file could never pass.
        fault = (grave or faults)[0]
        message = f"not compared: in `{self.ref}`, line {fault.place.line} has an error ({fault.message})"
        self.findings.append(
            warning("unreadable-baseline", Place(file), message, "review this file's change")
        )
        return None
