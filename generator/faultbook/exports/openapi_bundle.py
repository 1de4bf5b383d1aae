"""An OpenAPI document and the files that it refers to, as one document."""

import posixpath
import re
from typing import Any, Literal
from urllib.parse import quote

from faultbook.common.findings import Finding, error, warning
from faultbook.exports.naming import unused
from faultbook.exports.openapi_schemas import Record, address
from faultbook.registry.rule_names import Rule
from faultbook.registry.yaml.document import DataPath
from faultbook.registry.yaml.references import REMOTE, Node, References

GENERATED_BY = "faultbook export openapi. Edit the registry, not this file."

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
_ITEM_ROLES: dict[Role, Role] = {"objects": "object", "schemas": "schema"}


def is_exported(node: Node) -> bool:
    """Whether it is a component of `faultbook export openapi`, or a part of one."""
    data = node.document.data
    return isinstance(data, dict) and data.get("x-generated-by") == GENERATED_BY and len(node.path) >= 3


class Bundle:
    """Another file's schema becomes a component, because it may hold itself. All else is copied in place.

    A reference to the export means `ours`: that file may be stale, or of another version.
    """

    def __init__(self, root: Node, references: References, ours: Record) -> None:
        self.findings: set[Finding] = set()
        self._root, self._references, self._ours = root, references, ours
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
            table(table(self.document, "components"), section)[name] = value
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

    def _copy(self, node: Node, role: Role) -> Any:
        if role == "data" or not isinstance(node.value, dict | list):
            return node.value
        if isinstance(node.value, list):
            return [self._copy(each, _ITEM_ROLES.get(role, role)) for _, each in node.children()]
        copy = {
            key: self._copy(each, _ITEM_ROLES.get(role) or _ROLES[role].get(key, role))
            for key, each in node.children()
        }
        for key, each in node.child("discriminator").children("mapping") if role == "schema" else ():
            if isinstance(each.value, str) and re.search(r"[#/]|\.(json|ya?ml)$", each.value):
                copy["discriminator"]["mapping"][key] = self._reached(each, each.value, role).get("$ref")
        if isinstance(written := node.get("$ref"), str):
            del copy["$ref"]
            return self._reached(node, written, role) | copy
        return copy

    def _reached(self, node: Node, written: str, role: Role) -> Record:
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
        if target.value is None:  # `references` has the finding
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
        copy = self._copy(target, role)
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


def table(parent: Record, key: str) -> Record:
    if not isinstance(parent.get(key), dict):
        parent[key] = {}
    table: Record = parent[key]
    return table


def _identity(node: Node) -> tuple[str, DataPath]:
    return node.document.file, node.path


def _pointer(path: DataPath) -> str:
    return "".join("/" + quote(str(step).replace("~", "~0").replace("/", "~1"), safe="~$") for step in path)
