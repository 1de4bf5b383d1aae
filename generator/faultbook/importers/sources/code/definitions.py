"""Everything that the source files give a name to, and how one name refers to another."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from faultbook.importers.sources.code.syntax import SourceFile, SyntaxNode

_CONSTRUCTORS = ("__init__", "__new__", "constructor")


class Constructor(NamedTuple):
    node: SyntaxNode  # the class itself, if its header is its constructor
    parameters: list[SyntaxNode]


@dataclass(eq=False, slots=True)
class Definition:
    """A class, an enum's member, a variable or a function, at the top of a file or in a class."""

    name: str
    node: SyntaxNode
    owner: "Definition | None"  # the class that holds it
    members: list["Definition"] = field(default_factory=list)
    constructors: list[Constructor] = field(default_factory=list)
    # The fields without a value, of which Lombok and dataclasses make a constructor.
    blank_fields: list[SyntaxNode] = field(default_factory=list)
    bases: list[str] = field(default_factory=list)
    # A member or a constant without a value counts on from the last one that has a value.
    counts_from: "Definition | None" = None
    position: int = 0  # in its enum or its block of constants

    @property
    def is_class(self) -> bool:
        return self.node.role == "class"

    @property
    def is_enum(self) -> bool:
        has_members = bool(self.members) and self.members[0].node.role == "member"
        return has_members or any(base.endswith(("Enum", "Choices")) for base in self.bases)

    @property
    def owner_names(self) -> tuple[str, ...]:
        """The names of the classes that hold it, innermost first."""
        return (self.owner.name, *self.owner.owner_names) if self.owner else ()

    def constructor(self, size: int) -> Constructor | None:
        """Return the class's shortest constructor that takes so many arguments, or else its longest."""
        fitting = [constructor for constructor in self.constructors if len(constructor.parameters) >= size]
        if self.constructors:
            return (min if fitting else max)(fitting or self.constructors, key=lambda it: len(it.parameters))
        return Constructor(self.node, self.blank_fields) if size and self.blank_fields else None


class Definitions:
    def __init__(self, files: Iterable[SourceFile]) -> None:
        self.all: list[Definition] = []
        # By name, then by the name of the class that holds it, then by file, where None stands for any file.
        self._index: dict[tuple[str, str, SourceFile | None], Definition] = {}
        self._lineages: dict[Definition, list[Definition]] = {}
        for file in files:
            self._add_members(file.root, None)

    def _add_members(self, parent: SyntaxNode, owner: Definition | None) -> None:
        for node in parent.members():
            is_default_export = node.role in ("call", "wrapper") and "export default" in node.text_before
            name = "exports" if is_default_export else node.name.rpartition(".")[2].strip("'\"`")
            if owner and (node.role == "constructor" or name in _CONSTRUCTORS):
                owner.constructors.append(Constructor(node, node.parts("parameters")))
            elif is_default_export or node.role in ("class", "member", "variable", "constant", "function"):
                self._add(Definition(name, node, owner))

    def _add(self, definition: Definition) -> None:
        node, owner = definition.node, definition.owner
        before = self.all[-1] if self.all and node.role in ("member", "constant") else None
        if before and before.node.raw.parent == node.raw.parent:
            definition.position = before.position + 1
            definition.counts_from = None if node.part("value") else before.counts_from or before
        self.all.append(definition)
        for file in (node.file, None):
            self._index.setdefault((definition.name, owner.name if owner else "", file), definition)
        if owner:
            owner.members.append(definition)
            if node.role == "variable" and not node.part("value"):
                owner.blank_fields.append(node)
        if definition.is_class:
            bases = (base.dotted_name for base in node.parts("bases"))
            definition.bases = [base for base in bases if base not in ("object", "ABC")]
            if (parameters := node.parts("parameters")) or node.parts("arguments"):
                definition.constructors.append(Constructor(node, parameters))
            self._add_members(node, definition)

    def find(self, dotted_name: str, file: SourceFile, owner: Definition | None = None) -> Definition | None:
        """Return what a name means in this file and class. The nearest definition wins."""
        *qualifiers, name = dotted_name.split(".")
        holders = qualifiers[-1:]
        while owner and not qualifiers:
            holders.append(owner.name)
            owner = owner.owner
        # A qualifier that is no class is a module, whose names are at the top of some file.
        keys = ((name, holder, where) for holder in (*holders, "") for where in (file, None))
        return next((self._index[key] for key in keys if key in self._index), None)

    def lineage(self, definition: Definition) -> list[Definition]:
        """Return a class and those of its ancestors that the files define, nearest first."""
        if definition not in self._lineages:
            self._lineages[definition] = [definition]  # so that a class cannot be its own ancestor
            bases = (self.find(base, definition.node.file, definition.owner) for base in definition.bases)
            found = [ancestor for base in bases if base and base.is_class for ancestor in self.lineage(base)]
            # An ancestor that two bases share comes after both.
            ancestors = reversed(dict.fromkeys(reversed(found)))
            self._lineages[definition] = list(dict.fromkeys([definition, *ancestors]))
        return self._lineages[definition]
