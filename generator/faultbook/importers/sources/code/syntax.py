"""A parsed source file, whose nodes have the same roles and parts in every language."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import PurePosixPath

import tree_sitter

from faultbook.common.findings import Place
from faultbook.importers.sources.code.languages import LANGUAGES, Language

_Paths = dict[str, list[list[str]]]  # for each part of a node, the steps of each path to it
_TYPE_ARGUMENTS = re.compile(r"(?s)[<(\[].*[>)\]]|\s+")


class SourceFile:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.language = language = LANGUAGES[PurePosixPath(name).suffix.lower()]
        self.roles = _roles(language)
        self.content = text.encode(errors="replace") + b"\n"
        self.lines = self.content.split(b"\n")
        self.root = SyntaxNode(_parser(language.grammar).parse(self.content).root_node, self)

    def syntax_error(self) -> Place | None:
        """Return the place of the first text that the grammar cannot read, if there is any."""
        pending = [self.root.raw]
        while pending:
            node = pending.pop()
            faulty = [child for child in node.children if child.has_error]
            # A node without a faulty child may lack only a separator that its language does not need.
            if not faulty and (node.is_error or node.is_missing):
                return SyntaxNode(node, self).place
            pending += reversed(faulty)
        return None

    def comment_ending(self, row: int) -> "SyntaxNode | None":
        """Return the comment that the line with this index ends in, if it ends in one."""
        line = self.lines[row].rstrip() if row >= 0 else b""
        if b"/" not in line and b"#" not in line:
            return None
        found = self.root.raw.descendant_for_point_range((row, len(line) - 1), (row, len(line)))
        return SyntaxNode(found, self) if found and found.type.endswith("comment") else None


class SyntaxNode:
    __slots__ = ("_paths", "file", "raw", "role")

    def __init__(self, raw: tree_sitter.Node, file: SourceFile) -> None:
        self.raw = raw
        self.file = file
        self.role, self._paths = file.roles.get(raw.type, ("", {}))

    @property
    def text(self) -> str:
        return self.file.content[self.raw.start_byte : self.raw.end_byte].decode()

    @property
    def row(self) -> int:
        return self.raw.start_point[0]

    @property
    def text_before(self) -> str:
        """The text between the start of the node's line and the node."""
        return self.file.lines[self.row][: self.raw.start_point[1]].decode()

    @property
    def place(self) -> Place:
        return Place(self.file.name, self.row + 1, len(self.text_before) + 1)

    @property
    def dotted_name(self) -> str:
        """The node's text without spaces, arguments and type arguments, such as `errors.Base`.

        Go's types of slices and maps have none.
        """
        text = self.text
        return "" if text.startswith(("[]", "map[")) else _TYPE_ARGUMENTS.sub("", text)

    @property
    def name(self) -> str:
        """The dotted name that the node declares or calls. It is empty if the node has none."""
        return ".".join(part.dotted_name for part in self.parts("name"))

    def parts(self, part: str) -> list["SyntaxNode"]:
        found: list[tree_sitter.Node] = []
        for path in self._paths.get(part) or [[part]]:
            nodes = [self.raw]
            for step in path:
                nodes = [reached for node in nodes for reached in _follow(node, step)]
            found += nodes
        return [SyntaxNode(node, self.file) for node in found]

    def part(self, part: str) -> "SyntaxNode | None":
        return next(iter(self.parts(part)), None)

    def members(self) -> Iterator["SyntaxNode"]:
        """Yield the declarations or statements of the node's body, looking into groups."""
        for member in self.parts("members" if "members" in self._paths or self.role != "group" else "*"):
            yield from member.members() if member.role == "group" else [member]


def _follow(node: tree_sitter.Node, step: str) -> list[tree_sitter.Node]:
    if step == "*":
        return [child for child in node.named_children if not child.is_extra]
    if step[-1].isdigit():
        children = _follow(node, "*")
        return [children[int(step)]] if -len(children) <= int(step) < len(children) else []
    if step.startswith(".."):
        parent = node.parent
        return [parent] if parent and step[2:] in ("", parent.type) else []
    if step in (".", ">"):
        relative = node if step == "." else node.next_named_sibling
        return [relative] if relative else []
    if step == "assigned":
        return _follow(node, "-1") if any(child.type == "=" for child in node.children) else []
    return node.children_by_field_name(step) or [child for child in node.named_children if child.type == step]


@cache
def _parser(grammar: str) -> tree_sitter.Parser:
    module, _, function = grammar.partition(":")
    return tree_sitter.Parser(tree_sitter.Language(getattr(import_module(module), function)()))


@cache
def _roles(language: Language) -> dict[str, tuple[str, _Paths]]:
    """Read a language's table of nodes into the role and the paths of each kind of node."""
    roles: dict[str, tuple[str, _Paths]] = {}
    for kinds, role, parts in re.findall(r"(\S+)\s+(\w+)((?:\s+\w+=\S+)*)", language.nodes):
        pairs = (part.split("=") for part in parts.split())
        paths = {name: [path.split("/") for path in listed.split(",")] for name, listed in pairs}
        roles |= dict.fromkeys(kinds.split(","), (role, paths))
    return roles
