"""An OpenAPI document and the files that it refers to, as one document."""

import posixpath
import re
from typing import Any, Literal
from urllib.parse import quote

from faultbook.common.findings import Finding, FindingsError, error, warning
from faultbook.common.rule_names import Rule
from faultbook.exports.naming import unused
from faultbook.exports.openapi_addresses import RelativeAddresses
from faultbook.exports.openapi_schemas import Record, address
from faultbook.openapi.references import REMOTE, Node, References
from faultbook.yaml_files.document import DataPath
from faultbook.yaml_files.verbatim import Verbatim, tagged

GENERATED_BY = "faultbook export openapi. Edit the registry, not this file."

_DEEPEST = 150  # Copying and writing recurse, and Python allows 1,000 calls.
_MOST_VALUES_TAKEN_IN = 2_000_000

# An object of OpenAPI, a schema, a mapping from names to either, or data, in which `$ref` means nothing.
Role = Literal["object", "objects", "schema", "schemas", "data"]
_ROLES: dict[Role, dict[str, Role]] = {
    "object": {
        "schema": "schema",
        "schemas": "schemas",
        **dict.fromkeys(("example", "value"), "data"),
        **dict.fromkeys(
            ("responses", "headers", "examples", "links", "parameters", "requestBodies", "encoding"),
            "objects",
        ),
    },
    "schema": {
        **dict.fromkeys(
            ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions"), "schemas"
        ),
        **dict.fromkeys(("example", "examples", "default", "const", "enum"), "data"),
    },
}
_ITEM_ROLES: dict[Role, Role] = {"objects": "object", "schemas": "schema", "data": "data"}


def is_exported(node: Node) -> bool:
    """Whether it is a component of `faultbook export openapi`, or a part of one."""
    data = node.document.data
    return isinstance(data, dict) and data.get("x-generated-by") == GENERATED_BY and len(node.path) >= 3


class Bundle:
    """Another file's schema becomes a component, because it may hold itself. All else is copied in place.

    A reference to the export means `ours`: that file may be stale, or of another version.
    """

    def __init__(
        self, root: Node, references: References, addresses: RelativeAddresses, ours: Record
    ) -> None:
        self.findings: set[Finding] = set()
        self._root, self._references, self._ours = root, references, ours
        self._addresses = addresses
        self._values_taken_in = 0
        self._taken: dict[str, set[str]] = {section: set() for section in ("schemas", *ours)}
        self._schema_names: dict[tuple[str, DataPath], str] = {}
        self._pending: list[tuple[str, str, Any]] = []  # a section, a name and a node or one of `ours`
        self._adopted: dict[tuple[str, str], str] = {}
        self._copying: set[tuple[str, DataPath]] = set()
        for section, taken in self._taken.items():
            for name, node in references.resolve(root.child("components")).children(section):
                self._reserve(section, name, node, taken)
        self.document: Record = self._copy(root, "object")

    def _reserve(self, section: str, name: str, node: Node, taken: set[str]) -> None:
        """Name another file's schema after the component that is only a `$ref` to it."""
        taken.add(name)
        if not (isinstance(written := node.get("$ref"), str) and len(node.value) == 1) or REMOTE.match(
            written
        ):
            return
        target = self._references.follow(node, written)
        if is_exported(target):
            if target.path[1:] == (section, name):
                taken.remove(name)
        elif section == "schemas" and target.document is not self._root.document:
            first = self._schema_names.setdefault(_identity(target), name)
            if first == name:
                self._pending.append((section, name, target))

    def finished(self) -> Record:
        while self._pending:
            section, name, source = self._pending.pop()
            if isinstance(source, Node):
                value = self._copy(source, "schema")
            else:
                value = source if section == "examples" else self.adopted(source)
            components = self.table(self.document, "components", self._root)
            self.table(components, section, self._root.child("components"))[name] = value
        return self.document

    def adopted(self, value: Any) -> Any:
        """A part of `ours` for this document, which gains the components that it refers to."""
        if isinstance(value, list):
            return list(map(self.adopted, value))
        if not isinstance(value, dict):
            return value
        match str(value.get("$ref")).split("/"):
            case ["#", "components", section, name] if name in self._ours.get(section, ()):
                return self.adopted({**value, "$ref": None}) | {"$ref": self._adopt(section, name)}
        return {key: self.adopted(each) for key, each in value.items()}

    def _adopt(self, section: str, name: str) -> str:
        if (section, name) not in self._adopted:
            taken = self._taken.setdefault(section, set())
            own = unused(f"Registered{name}", {*taken, *self._ours[section]}) if name in taken else name
            taken.add(own)
            self._adopted[section, name] = own
            self._pending.append((section, own, self._ours[section][name]))
        return address(section, self._adopted[section, name])

    def table(self, parent: Record, key: str, node: Node) -> Record:
        """Return the mapping at `key`, which is added if it is missing. A refusal is reported at `node`."""
        if parent.get(key) is None:
            parent[key] = {}
        return parent[key] if self.can_add_to(parent[key], node, f"its `{key}`") else {}

    def can_add_to(self, value: Any, node: Node, name: str = "this response") -> bool:
        """Refuse anything but a mapping without a tag, because adding to it would replace or change it."""
        if type(value) is not dict:
            message = f"errors cannot be added here: {name} has a tag, or is not a mapping"
            self.findings.add(error(Rule.WRONG_TYPE, node.place, message, "write it as a plain mapping"))
        return type(value) is dict

    def _copy(self, node: Node, role: Role, depth: int = 0) -> Any:
        self._check_limits(node, depth)
        copy: Any
        if isinstance(node.value, list):
            copy = [self._copy(item, _ITEM_ROLES.get(role, role), depth + 1) for _, item in node.children()]
        elif isinstance(node.value, dict):
            copy = self._copy_mapping(node, role, depth + 1)
        else:
            return self._addresses.moved(node) if role in ("object", "schema") else node.value
        return tagged(copy, node.value.tag, node.value.place) if isinstance(node.value, Verbatim) else copy

    def _check_limits(self, node: Node, depth: int) -> None:
        self._values_taken_in += bool(self._copying)
        if depth > _DEEPEST:
            message = (
                f"this is nested deeper than the limit of {_DEEPEST} levels, each `$ref` counting as one"
            )
        elif self._values_taken_in > _MOST_VALUES_TAKEN_IN:
            message = f"references to other files expand past the limit of {_MOST_VALUES_TAKEN_IN:,} values"
        else:
            return
        raise FindingsError([error(Rule.LIMIT, node.place, message, "use fewer `$ref` inside `$ref`")])

    def _copy_mapping(self, node: Node, role: Role, depth: int) -> Record:
        copy = {}
        for key in node.value:  # `children` would turn a key such as `200` into ordinary text.
            copy[key] = self._copy(
                node.child(key), _ITEM_ROLES.get(role) or _ROLES[role].get(key, role), depth
            )
        for key, each in node.child("discriminator").children("mapping") if role == "schema" else ():
            if isinstance(each.value, str) and re.search(r"[#/]|\.(json|ya?ml)$", each.value):
                copy["discriminator"]["mapping"][key] = self._reached(each, each.value, role, depth).get(
                    "$ref"
                )
        if role != "data" and isinstance(written := node.get("$ref"), str):
            del copy["$ref"]
            reached = self._reached(node, written, role, depth)
            reached.update(copy)  # in place, so that it keeps its tag
            return reached
        return copy

    def _reached(self, node: Node, written: str, role: Role, depth: int) -> Record:
        """What stands for a reference: one within this document, or a copy of its target."""
        if written.startswith("#") and node.document is self._root.document:
            return {"$ref": written}
        if REMOTE.match(written):
            message = f"`{written[:200]}` is not fetched, so the result still refers to it"
            self.findings.add(
                warning(Rule.UNRESOLVED_REFERENCE, node.place, message, "refer to a local copy")
            )
            return {"$ref": written}
        target = self._references.follow(node, written)
        if target.value is None and _identity(target) == _identity(node):  # `references` has the finding
            return {}
        if target.document is self._root.document:
            return {"$ref": "#" + _pointer(target.path)}
        if is_exported(target):
            section, name = map(str, target.path[1:3])
            if name in self._ours.get(section, ()):
                return {"$ref": self._adopt(section, name) + _pointer(target.path[3:])}
            return self._refuse(node, f"the export no longer has `{name}`, or not in this `--group`")
        if role == "schema":
            return {"$ref": address("schemas", self._schema_name(target))}
        if _identity(target) in self._copying:
            return self._refuse(node, "this goes in a circle")
        self._copying.add(_identity(target))
        copy = self._copy(target, role, depth)
        self._copying.remove(_identity(target))
        return copy if isinstance(copy, dict) else self._refuse(node, "this does not lead to a mapping")

    def _schema_name(self, target: Node) -> str:
        if _identity(target) not in self._schema_names:
            stem = posixpath.splitext(posixpath.basename(target.document.file))[0]
            name = re.sub("[^A-Za-z0-9._-]", "_", str(target.path[-1]) if target.path else stem)
            self._schema_names[_identity(target)] = name = unused(name, self._taken["schemas"])
            self._taken["schemas"].add(name)
            self._pending.append(("schemas", name, target))
        return self._schema_names[_identity(target)]

    def _refuse(self, node: Node, message: str) -> Record:
        self.findings.add(error(Rule.UNRESOLVED_REFERENCE, node.place, message, "correct the `$ref`"))
        return {}


def _identity(node: Node) -> tuple[str, DataPath]:
    return node.document.file, node.path


def _pointer(path: DataPath) -> str:
    return "".join("/" + quote(str(step).replace("~", "~0").replace("/", "~1"), safe="~$") for step in path)
