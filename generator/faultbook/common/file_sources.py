"""Where the loader gets a project's files: a folder, a git ref, or either with pending edits.

Names are relative to the project, with forward slashes.
"""

import errno
import io
import os
import posixpath
import stat
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from faultbook.common.findings import UserError

# These are the modes that git gives a symbolic link and a submodule.
_LINK = "120000"
_SUBMODULE = b"160000"


class FileSource(Protocol):
    """Gives the files of one project."""

    @property
    def root(self) -> Path:
        """The project's folder on the disk."""

    @property
    def pending(self) -> Collection[str]:
        """The files whose edits are not written yet."""

    def read(self, name: str, limit: int) -> bytes:
        """Return a file's content, or raise OSError. A file over `limit` may be cut, but stays over it."""

    def children(self, folder: str) -> Mapping[str, bool]:
        """Map each name in a folder to whether it is a folder itself. A missing folder has no names."""


@dataclass(frozen=True)
class DiskFolder:
    """A project's folder on the disk."""

    root: Path
    pending = ()

    def read(self, name: str, limit: int) -> bytes:
        path = os.path.join(self.root, name)
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for a writer.
            raise OSError(errno.EINVAL, "this is not a regular file", name)
        with open(path, "rb") as file:
            return file.read(min(status.st_size, limit) + 1)

    def children(self, folder: str) -> Mapping[str, bool]:
        if not os.path.isdir(self.root / folder):
            return {}
        with os.scandir(self.root / folder) as items:
            return {item.name: os.path.isdir(item) if item.is_symlink() else item.is_dir() for item in items}


class Edited:
    """Another source, as it would be once `contents` are written."""

    def __init__(self, base: FileSource, contents: Mapping[str, bytes]) -> None:
        self.root = base.root
        self._base = base
        self.pending = contents

    def read(self, name: str, limit: int) -> bytes:
        return self.pending[name] if name in self.pending else self._base.read(name, limit)

    def children(self, folder: str) -> Mapping[str, bool]:
        start = f"{folder}/" if folder else ""
        below = (name.removeprefix(start).partition("/") for name in self.pending if name.startswith(start))
        return {**self._base.children(folder), **{child: bool(slash) for child, slash, _ in below}}


class GitFailed(UserError):
    """Git is not installed, or a git command failed."""


class _GitObject(NamedTuple):
    id: str
    # This is `blob` or `tree`, or else git's word for why there is neither, such as `missing` or `symlink`.
    kind: str
    content: bytes


class GitRef:
    """A project's folder in a commit. The working tree is never touched."""

    pending = ()

    def __init__(self, root: Path, commit: str, folder: str) -> None:
        """`folder` leads from the repository's root to the project in that commit."""
        self.root = root
        self._commit = commit
        self._folder = folder
        self._objects: dict[str, _GitObject] = {}

    def read(self, name: str, limit: int) -> bytes:
        if (found := self._object(name)).kind != "blob":
            raise FileNotFoundError(errno.ENOENT, "the commit has no such file", name)
        return found.content

    def children(self, folder: str) -> Mapping[str, bool]:
        found = self._object(folder)
        if found.kind != "tree":
            self._refuse_unreachable(folder, found)
            return {}
        requests = {}
        for row in os.fsdecode(git(self.root, "ls-tree", "-z", "--full-tree", found.id)).split("\0")[:-1]:
            about, _, name = row.partition("\t")
            mode, _, object_id = about.split()
            path = posixpath.join(folder, name)
            # Asking by id is much quicker, but git follows a link only when it is asked by path.
            requests[path] = self._address(path) if mode == _LINK else object_id
        if not requests.keys() <= self._objects.keys():
            self._objects |= zip(requests, self._fetch(list(requests.values())), strict=True)
        return {posixpath.basename(path): self._objects[path].kind == "tree" for path in requests}

    def _refuse_unreachable(self, folder: str, found: _GitObject) -> None:
        """Refuse a folder whose files the commit does not hold, since it would pass for an empty one."""
        path = posixpath.join(self._folder, folder)
        row = git(self.root, "--literal-pathspecs", "ls-tree", "--full-tree", self._commit, "--", path)
        if found.kind == "symlink" or row.startswith(_SUBMODULE):
            what = "a link that leaves the repository" if found.kind == "symlink" else "a submodule"
            raise UserError(f"{folder}/ is {what} in that commit", "compare with a catalog instead")

    def _object(self, name: str) -> _GitObject:
        if name not in self._objects:
            [self._objects[name]] = self._fetch([self._address(name)])
        return self._objects[name]

    def _address(self, name: str) -> str:
        path = posixpath.normpath(posixpath.join(self._folder, name))
        # Git would stop at a path outside the repository, where we only want to hear that it is missing.
        path = "" if path == "." else path.replace("../", "_/").replace("\n", " ")
        return f"{self._commit}:{path}"

    def _fetch(self, addresses: Sequence[str]) -> list[_GitObject]:
        """Fetch all of these objects with one git command."""
        lines = os.fsencode("".join(f"{address}\n" for address in addresses))
        answers = io.BytesIO(
            git(self.root, "cat-file", "--batch", "--buffer", "--follow-symlinks", stdin=lines)
        )
        objects = []
        while head := os.fsdecode(answers.readline()).split():
            if head[-1].isdigit():  # The line is `[id] kind size`, and the content follows it.
                objects.append(_GitObject(head[0], head[-2], answers.read(int(head[-1]) + 1)[:-1]))
            else:
                objects.append(_GitObject("", head[-1], b""))
        return objects


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Run a git command in `folder`, and return its output."""
    import subprocess  # It takes a while to import, and only `diff` needs it.

    environment = dict(os.environ)
    if "GIT_WORK_TREE" not in environment:
        # A hook may be given GIT_DIR alone, and git then takes `folder` for the repository's root.
        environment.pop("GIT_DIR", None)
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=environment, input=stdin, capture_output=True
        )
    except FileNotFoundError:
        raise GitFailed("git is not installed") from None
    if done.returncode:
        raise GitFailed(done.stderr.decode(errors="replace").strip().partition("\n")[0])
    return done.stdout
