"""Moving through other people's JSON or YAML, across `$ref` and local files. Nothing is ever fetched."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from faultbook.common.findings import Finding, Place, Severity
from faultbook.common.rule_names import Rule
from faultbook.yaml_files.document import DataPath, Document

MAX_REFERENCE_CHAIN = 100

REMOTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|[/\\]{2}")


class Node(NamedTuple):
    """A value and where it stands. A child that is not there has the value None."""

    document: Document
    path: DataPath
    value: Any

    @property
    def place(self) -> Place:
        return self.document.place(*self.path, key=True).without_source()

    def get(self, key: str) -> Any:
        return self.value.get(key) if isinstance(self.value, dict) else None

    def child(self, key: str) -> "Node":
        return Node(self.document, (*self.path, key), self.get(key))

    def with_ancestors(self) -> list["Node"]:
        """List the root of the node's file, each value on the way down from there, and the node itself."""
        nodes = [Node(self.document, (), self.document.data)]
        for step in self.path:
            nodes.append(Node(self.document, (*nodes[-1].path, step), nodes[-1].value[step]))
        return nodes

    def children(self, key: str | None = None) -> Iterator[tuple[str, "Node"]]:
        """Yield the members or the items of the child `key`.

        Without a key, yield those of the node itself.
        """
        value, path = (self.value, self.path) if key is None else (self.get(key), (*self.path, key))
        steps: Any = (
            value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
        )
        return ((str(step), Node(self.document, (*path, step), value[step])) for step in steps)


class References:
    """Follows `$ref` within a document and into local files, and collects a finding for each that leads
    nowhere.
    """

    def __init__(self, read: Callable[[str], Document | str], *, remote: Severity = "warning") -> None:
        """Take `read`, which returns a file's document or the reason why it cannot.

        `remote` is the severity of a reference to a URL.
        """
        self.findings: set[Finding] = set()
        self.documents: dict[str, Document | str] = {}
        self._read = read
        self._remote = remote
        self._targets: dict[tuple[str, str], Node | str] = {}

    def root(self, file: str) -> Node | str:
        """Return the node of a whole file, or the reason why the file cannot be read."""
        file = posixpath.normpath(file)
        if file not in self.documents:
            self.documents[file] = self._read(file)
        document = self.documents[file]
        return document if isinstance(document, str) else Node(document, (), document.data)

    def resolve(self, node: Node) -> Node:
        """Follow a node's `$ref`, and its target's, to the end. A node without one is returned as it is."""
        return self.chain(node)[-1]

    def chain(self, start: Node) -> list[Node]:
        """List the node, and each node that a `$ref` leads to from there."""
        nodes = [start]
        while isinstance(reference := nodes[-1].get("$ref"), str):
            if len(nodes) > MAX_REFERENCE_CHAIN:
                why = f"it goes in a circle, or past {MAX_REFERENCE_CHAIN} steps"
                return [*nodes, self._unresolved(start, start.get("$ref"), why)]
            nodes.append(self.follow(nodes[-1], reference))
        return nodes

    def follow(self, origin: Node, reference: str) -> Node:
        """Follow one reference. If it leads nowhere, report that and return a node whose value is None."""
        key = (origin.document.file, reference)
        if key not in self._targets:
            self._targets[key] = self._target(origin.document, reference)
        target = self._targets[key]
        return self._unresolved(origin, reference, target) if isinstance(target, str) else target

    def _target(self, origin: Document, reference: str) -> Node | str:
        name, _, pointer = map(unquote, reference.partition("#"))
        if REMOTE.match(name):
            return "only local files are read: save a copy, and refer to that"
        file = posixpath.join(posixpath.dirname(origin.file), name)
        node = self.root(file) if name else Node(origin, (), origin.data)
        if isinstance(node, str):
            return node
        for token in pointer.removeprefix("/").split("/") if pointer.strip("/") else ():
            step: Any = token.replace("~1", "/").replace("~0", "~")
            if (
                isinstance(node.value, list)
                and re.fullmatch("[0-9]{1,9}", token)
                and int(token) < len(node.value)
            ):
                step = int(token)
            elif not isinstance(node.value, dict) or step not in node.value:
                return f"{node.document.file} has nothing there"
            node = Node(node.document, (*node.path, step), node.value[step])
        return node

    def _unresolved(self, origin: Node, reference: str, why: str) -> Node:
        severity = self._remote if REMOTE.match(reference) else "warning"
        message = f"`{reference[:200]}` is not followed: {why}"
        self.findings.add(Finding(origin.place, severity, Rule.UNRESOLVED_REFERENCE, message, ""))
        return Node(origin.document, origin.path, None)
