"""Moving through an OpenAPI description, across `$ref` and local files. Nothing is ever fetched."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from faultbook.common.findings import Finding, UserError, warning
from faultbook.importers.records import excerpt
from faultbook.importers.sources.documents import Node, decode, parse, read_bytes
from faultbook.registry.yaml.document import Document

MAX_REFERENCE_CHAIN = 100

_REMOTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|[/\\]{2}")


class References:
    def __init__(self, document: Document, path: Path) -> None:
        self.findings: set[Finding] = set()
        self._documents: dict[str, Document | str] = {os.path.realpath(path): document}  # or why not
        self._targets: dict[tuple[str, str], Node | str] = {}

    def resolve(self, node: Node) -> Node:
        """The end of a chain of `$ref`."""
        start = node
        for _ in range(MAX_REFERENCE_CHAIN):
            if not isinstance(node.get("$ref"), str):
                return node
            node = self.follow(node, node.get("$ref"))
        return self._unresolved(
            start, start.get("$ref"), f"it goes in a circle, or past {MAX_REFERENCE_CHAIN} steps"
        )

    def follow(self, origin: Node, reference: str) -> Node:
        key = (origin.document.file, reference)
        if key not in self._targets:
            self._targets[key] = self._target(origin.document, reference)
        target = self._targets[key]
        return self._unresolved(origin, reference, target) if isinstance(target, str) else target

    def _target(self, origin: Document, reference: str) -> Node | str:
        name, _, pointer = map(unquote, reference.partition("#"))
        if _REMOTE.match(name):
            return "only local files are read: save a copy, and refer to that"
        document = self._load(origin, name) if name else origin
        if isinstance(document, str):
            return document
        node = Node(document, (), document.data)
        for token in pointer.removeprefix("/").split("/") if pointer.strip("/") else ():
            step: Any = token.replace("~1", "/").replace("~0", "~")
            if (
                isinstance(node.value, list)
                and re.fullmatch("[0-9]{1,9}", token)
                and int(token) < len(node.value)
            ):
                step = int(token)
            elif not isinstance(node.value, dict) or step not in node.value:
                return f"{document.file} has nothing there"
            node = Node(document, (*node.path, step), node.value[step])
        return node

    def _load(self, origin: Document, name: str) -> Document | str:
        path = Path(os.path.normpath(Path(origin.file).parent / name))
        if not os.path.isfile(path):  # nor a device or a pipe, which might never end
            return f"there is no file {path.as_posix()}"
        real = os.path.realpath(path)
        if real not in self._documents:
            file = path.as_posix()
            try:
                with path.open("rb") as stream:
                    text, notes = decode(read_bytes(stream, file), file)
                self.findings.update(notes)
                self._documents[real] = parse(text, file)[0]
            except (UserError, OSError) as fault:
                self._documents[real] = str(fault)
        return self._documents[real]

    def _unresolved(self, origin: Node, reference: str, why: str) -> Node:
        message = f"{excerpt(reference)} is not followed: {why}"
        self.findings.add(warning("unresolved-reference", origin.place, message, ""))
        return Node(origin.document, origin.path, None)
