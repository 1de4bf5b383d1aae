"""What `diff` compares with: a catalog from a file or a URL, or the registry at a git ref."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from faultbook.common.file_sources import DiskFolder, Edited, FileSource, GitFailed, GitRef, git
from faultbook.common.files import read_at_most
from faultbook.common.findings import Finding, FindingsError, Place, UserError, note, warning
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import listed
from faultbook.gates.diff import accepted
from faultbook.registry.catalog_reader import MAX_DOWNLOAD_BYTES, read_catalog
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project, load_project, load_settings
from faultbook.registry.model import Registry
from faultbook.registry.public import public_project
from faultbook.yaml_files.document import Document

WORKING_TREE = "the working tree"  # No git ref has a space in its name.
SILENCE_SECONDS = 15
DOWNLOAD_SECONDS = 120

# These errors do not change the meaning of the rest of a file.
_HARMLESS_RULES = (Rule.UNKNOWN_FIELD, Rule.DUPLICATE_KEY)
# This finds a project's folder in the path of its settings file, or of a `registry` that is a link.
_REGISTRY_PATH = re.compile(rf"(.*/|){FOLDER}(?:/registry\.(?i:ya?ml))?")


@dataclass(frozen=True)
class Baseline:
    """One release of the registry, with the findings of reading it and the changes that it had accepted."""

    name: str  # This holds no credentials, so it may be printed.
    registry: Registry
    findings: list[Finding] = field(default_factory=list)
    acceptances: list[accepted.Acceptance] = field(default_factory=list)  # A catalog has none.
    project: Project | None = None  # A catalog has no files.


def working_tree(project: Project) -> Baseline:
    return Baseline(WORKING_TREE, project.registry, [], accepted.read_accepted(project.files), project)


def read_baseline(name: str, project: Project | None, *, internal: bool = False) -> Baseline:
    """Read the baseline that `name` gives as a URL, as a catalog's file or as a git ref, in that order.

    A git ref is one of the repository that holds `project`.
    """
    if name.lower().startswith(("http://", "https://")):
        from faultbook.gates.diff.download import download

        shown, content = download(name, MAX_DOWNLOAD_BYTES, SILENCE_SECONDS, DOWNLOAD_SECONDS)
        return Baseline(shown, read_catalog(content, shown, internal=internal))
    if os.path.exists(name) and not os.path.isdir(name):
        with open(name, "rb") as stream:
            content = read_at_most(stream, name, MAX_DOWNLOAD_BYTES)
        return Baseline(name, read_catalog(content, name, internal=internal))
    if project is None:
        raise UserError(f"there is no file `{name}`", "to compare git refs, run this in the project's folder")
    unknown = f"`{name}` is neither a file nor a git ref"
    try:
        folder = _git_text(project, "rev-parse", "--show-prefix")
    except GitFailed as failure:
        hint = "give a catalog's file or URL, or a ref of the project's repository"
        raise UserError(f"{unknown} ({failure})", hint) from None
    try:
        commit = _git_text(project, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    except GitFailed:
        hint = "a shallow clone lacks other branches: fetch the ref first (`fetch-depth: 0` on GitHub)"
        if ".." in name and not name.startswith(".."):
            hint = "to compare two releases, put a space between them: `faultbook diff OLD NEW`"
        raise UserError(unknown, hint) from None
    baseline = _at_commit(name, commit, folder, project.whole)
    if internal or baseline.project is None:
        return baseline
    public = public_project(baseline.project)
    return replace(baseline, registry=public.registry, project=public)


def _git_text(project: Project, *arguments: str) -> str:
    return os.fsdecode(git(project.root, *arguments)).removesuffix("\n")


def _at_commit(name: str, commit: str, folder: str, project: Project) -> Baseline:
    """Load the registry as a commit has it. `folder` leads from the repository's root to the project."""
    files, place, findings = GitRef(project.root, commit, folder), Place(project.settings.file), []
    if not files.children(FOLDER):
        if (earlier := _earlier_folder(name, commit, project)) is None:
            message = f"`{name}` has no {FOLDER}/ here, so the baseline is empty and every entry is new"
            empty = replace(project, registry=project.registry.with_entries(()))
            return Baseline(name, empty.registry, [note("empty-baseline", place, message)], [], empty)
        files = GitRef(project.root, commit, earlier)
        message = f"the project has moved, so it is compared with {earlier}{FOLDER}/ of `{name}`"
        findings.append(note("moved-baseline", place, message))

    old = load_project(files, like=project)
    # Today's file stands in for a broken one. Otherwise the change that mends it could never pass.
    pairs: list[tuple[Document, Document | None]] = [(old.settings, project.settings)]
    pairs += [(document, project.documents.get(key)) for key, document in old.documents.items()]
    stand_ins = {}
    for document, today in pairs:
        if error := _load_error(document):
            stand_ins[document.file] = today.text.encode() if today else b"{}"
            message = f"not compared: in `{name}`, line {error.place.line} has an error ({error.message})"
            hint = "review this file's change"
            findings.append(warning("unreadable-baseline", Place(document.file), message, hint))
    if stand_ins:
        old = load_project(Edited(files, stand_ins), like=old)
    acceptances: list[accepted.Acceptance] = []
    with suppress(FindingsError):
        acceptances = accepted.read_accepted(files)
    return Baseline(name, old.registry, findings, acceptances, old)


def _earlier_folder(name: str, commit: str, project: Project) -> str | None:
    """Find the folder that a moved project had in a commit.

    That is the one whose registry has the same `base_uri`, or else the one whose registry is gone.
    """
    top = Path(_git_text(project, "rev-parse", "--show-toplevel"))
    then = _base_uris(
        git(top, "ls-tree", "-r", "-z", "--name-only", commit), lambda folder: GitRef(top, commit, folder)
    )
    now = _base_uris(
        git(top, "ls-files", "-z", "-co", "--exclude-standard"), lambda folder: DiskFolder(top / folder)
    )
    same = [folder for folder, uri in then.items() if uri == project.registry.base_uri]
    gone = [folder for folder, uri in then.items() if folder not in now and uri not in now.values()]
    candidates = [folder for folder in same if folder not in now] or same or gone
    if len(candidates) > 1:
        message = (
            f"`{name}` has no {FOLDER}/ here, and this project may have been any of {listed(candidates)}"
        )
        raise UserError(message, "compare with the catalog that it published")
    return candidates[0] if candidates else None


def _base_uris(listing: bytes, files_in: Callable[[str], FileSource]) -> dict[str, str]:
    """Return the `base_uri` of each project among the paths that git has listed, by the project's folder."""
    found = filter(None, map(_REGISTRY_PATH.fullmatch, os.fsdecode(listing).split("\0")))
    uris = {}
    for folder in sorted({path[1] for path in found}):
        with suppress(UserError):  # The registry is a link that leaves the repository.
            if (other := load_settings(files_in(folder))).listing.settings:
                uris[folder] = other.registry.base_uri
    return uris


def _load_error(document: Document) -> Finding | None:
    """Return the first error that makes a file unfit to compare. The rules of `check` are not applied."""
    errors = [finding for finding in document.findings if finding.severity == "error"]
    grave = [error for error in errors if error.rule not in _HARMLESS_RULES]
    if grave:
        return grave[0]
    return errors[0] if errors and document.data is None else None
