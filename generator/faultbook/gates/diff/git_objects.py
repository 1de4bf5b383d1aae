"""Files as a git ref holds them, read through one `git cat-file` and without touching the working tree."""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from faultbook.errors import UserError

SUBMODULE = b"160000"
_LINK = b"120000"
_HEAD = re.compile(rb"([0-9a-f]{40,}) (\w+) ([0-9]+)\n")
_BROKEN_LINK = re.compile(rb"(?:symlink|dangling|loop|notdir) ([0-9]+)\n")


class GitObject(NamedTuple):
    id: str
    kind: str  # `blob`, `tree`, `commit`, or `link` for one that leads nowhere in the repository
    content: bytes


class Item(NamedTuple):
    mode: bytes
    name: str  # what to ask git for


class Git:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout and process.stderr
        self._requests, self._answers, self._errors = process.stdin, process.stdout, process.stderr

    def objects(self, names: Sequence[str]) -> list[GitObject | None]:
        """Names go through standard input, so none can be taken for an option."""
        # From another thread: git stops reading while its answers are not being read.
        sender = Thread(target=self._send, args=(names,), daemon=True)
        sender.start()
        answers = [self._answer() for _ in names]
        sender.join()
        return answers

    def folder(self, path: str) -> dict[str, Item]:
        """What is in `<commit>:./<folder>/`. Empty if there is no such folder."""
        [tree] = self.objects([path.removesuffix("/") if not path.endswith(":./") else path])
        if tree and tree.kind == "link":
            raise UserError(
                f"`{path}` is a link that leaves the repository", "compare with a catalog instead"
            )
        if tree is None or tree.kind != "tree":
            return {}
        items = {}
        row = re.compile(rb"([0-7]+) ([^\0]+)\0(.{%d})" % (len(tree.id) // 2), re.DOTALL)
        for mode, raw_name, object_id in row.findall(tree.content):
            name = raw_name.decode(errors="replace")
            # Git follows a link only when asked by path.
            items[name] = Item(mode, path + name if mode == _LINK else object_id.hex())
        return items

    def _send(self, names: Sequence[str]) -> None:
        with suppress(OSError, ValueError):  # git has left, which the reader reports
            self._requests.write("".join(f"{name}\n" for name in names).encode(errors="replace"))
            self._requests.flush()

    def _answer(self) -> GitObject | None:
        head = self._answers.readline()
        if not head:
            raise GitFailed(self._errors.read().decode(errors="replace").strip().partition("\n")[0])
        if found := _HEAD.fullmatch(head):
            return GitObject(found[1].decode(), found[2].decode(), self._answers.read(int(found[3]) + 1)[:-1])
        if found := _BROKEN_LINK.fullmatch(head):
            return GitObject("", "link", self._answers.read(int(found[1]) + 1))
        return None


class GitFailed(Exception):
    pass


@contextmanager
def open_git(folder: Path) -> Iterator[Git]:
    pipe = subprocess.PIPE
    environment = dict(os.environ)
    if "GIT_WORK_TREE" not in environment:
        # A hook may be given this alone, and git then takes `folder` for the repository's root.
        environment.pop("GIT_DIR", None)
    try:
        process = subprocess.Popen(
            ["git", "cat-file", "--batch", "--follow-symlinks"],
            cwd=folder,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
        )
    except FileNotFoundError:
        raise GitFailed("git is not installed") from None
    with process:
        try:
            yield Git(process)
        finally:
            process.kill()
            assert process.stdin
            with suppress(BrokenPipeError):  # requests that git never took
                process.stdin.close()
