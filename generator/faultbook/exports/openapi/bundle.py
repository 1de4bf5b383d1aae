"""Joining an OpenAPI document and the files that it refers to into one document."""

import posixpath
import re
from typing import Any, Literal
from urllib.parse import quote

from faultbook.common.findings import Finding, FindingsError, error, warning
from faultbook.common.rule_names import Rule
from faultbook.exports.naming import unused
from faultbook.exports.openapi.addresses import RelativeAddresses
from faultbook.openapi.references import REMOTE, Node, References
from faultbook.runtime.server.openapi_schemas import JsonObject, component_address
from faultbook.yaml_files.document import DataPath, Document
from faultbook.yaml_files.verbatim import Verbatim, tagged

GENERATED_BY = "faultbook export openapi. Edit the registry, not this file."

_MAX_DEPTH = 150  # Copying and writing recurse, and Python allows 1,000 calls.
_MAX_COPIED_VALUES = 2_000_000

# A node is an OpenAPI object, a schema, a mapping from names to either, or data, where `$ref` means nothing.
NodeRole = Literal["object", "objects", "schema", "schemas", "data"]
# These fields of an object or a schema have another role than their parent.
_ROLES: dict[NodeRole, dict[str, NodeRole]] = {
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
_ITEM_ROLES: dict[NodeRole, NodeRole] = {"objects": "object", "schemas": "schema", "data": "data"}


def is_exported(node: Node) -> bool:
    """Tell whether a node is in a component of a file that `faultbook export openapi` wrote."""
    data = node.document.data
    return isinstance(data, dict) and data.get("x-generated-by") == GENERATED_BY and len(node.path) >= 3


class Bundle:
    """A copy of an API's document that refers to no other local file.

    A schema in another file becomes a component, because it may refer to itself. Anything else in another
    file is copied to where the reference was.

    `exported` has the components that the registry gives today. A reference into a file that `export openapi`
    wrote leads to those instead, because the file may be stale or of another OpenAPI version.
    """

    def __init__(
        self, root: Node, references: References, addresses: RelativeAddresses, exported: JsonObject
    ) -> None:
        self.findings: set[Finding] = set()
        self._root, self._references, self._exported = root, references, exported
        self._addresses = addresses
        self._copied_values = 0
        self._taken: dict[str, set[str]] = {section: set() for section in ("schemas", *exported)}
        self._schema_names: dict[tuple[str, DataPath], str] = {}
        # A component that is still to be added has a section, a name, and a node or an exported component.
        self._pending: list[tuple[str, str, Any]] = []
        self._added_names: dict[tuple[str, str], str] = {}  # An exported component may get another name here.
        self._copying: set[tuple[str, DataPath]] = set()  # These targets of references are being copied.
        for section, taken in self._taken.items():
            for name, node in references.resolve(root.child("components")).children(section):
                self._reserve(section, name, node, taken)
        self.document: JsonObject = self._copy(root, "object")

    def _reserve(self, section: str, name: str, node: Node, taken: set[str]) -> None:
        """Mark the name of one of the document's own components as taken.

        If the component is only a `$ref` to a schema in another file, that schema gets its name. If it is
        only a `$ref` to the exported component of the same name, the name stays free for that component.
        """
        taken.add(name)
        written = node.get("$ref")
        if not isinstance(written, str) or len(node.value) > 1 or REMOTE.match(written):
            return
        target = self._references.follow(node, written)
        if is_exported(target):
            if target.path[1:] == (section, name):
                taken.remove(name)
        elif section == "schemas" and target.document is not self._root.document:
            first = self._schema_names.setdefault(_identity(target), name)
            if first == name:
                self._pending.append((section, name, target))

    def finished(self) -> JsonObject:
        """Add the components that have been referred to so far, and return the document."""
        while self._pending:
            section, name, source = self._pending.pop()
            if isinstance(source, Node):
                value = self._copy(source, "schema")
            else:
                value = source if section == "examples" else self.with_components(source)
            components = self.mapping_at(self.document, "components", self._root)
            self.mapping_at(components, section, self._root.child("components"))[name] = value
        return self.document

    def with_components(self, value: Any) -> Any:
        """Copy a part of the exported components, and add the components that it refers to."""
        if isinstance(value, list):
            return list(map(self.with_components, value))
        if not isinstance(value, dict):
            return value
        match str(value.get("$ref")).split("/"):
            case ["#", "components", section, name] if name in self._exported.get(section, ()):
                beside = self.with_components({**value, "$ref": None})
                return beside | {"$ref": self._add_exported(section, name)}
        return {key: self.with_components(part) for key, part in value.items()}

    def _add_exported(self, section: str, name: str) -> str:
        """Add an exported component, with another name if its own is taken, and return its address."""
        if (section, name) not in self._added_names:
            taken = self._taken.setdefault(section, set())
            new_name = name
            if name in taken:
                new_name = unused(f"Registered{name}", {*taken, *self._exported[section]})
            taken.add(new_name)
            self._added_names[section, name] = new_name
            self._pending.append((section, new_name, self._exported[section][name]))
        return component_address(section, self._added_names[section, name])

    def remove(self, section: str, name: str) -> None:
        """Take a component out of the document, which frees its name."""
        del self.document["components"][section][name]
        self._taken.get(section, set()).discard(name)
        self._added_names = {
            key: added for key, added in self._added_names.items() if (key[0], added) != (section, name)
        }

    def resolved(self, value: Any) -> JsonObject:
        """Follow a value's `$ref` within the bundled document, and return the mapping there or `{}`."""
        bundled = Document(self._root.document.file, "", self.document)
        found = References(lambda file: "").resolve(Node(bundled, (), value)).value
        return found if isinstance(found, dict) else {}

    def mapping_at(self, parent: JsonObject, key: str, node: Node) -> JsonObject:
        """Return the mapping at `key`, and add it if it is missing. Any other value is reported at `node`."""
        if parent.get(key) is None:
            parent[key] = {}
        return parent[key] if self.can_add_to(parent[key], node, f"its `{key}`") else {}

    def can_add_to(self, value: Any, node: Node, name: str = "this response") -> bool:
        """Tell whether a value is a mapping without a YAML tag, and report it at `node` if it is not."""
        if type(value) is not dict:
            message = f"errors cannot be added here: {name} has a tag, or is not a mapping"
            self.findings.add(error(Rule.WRONG_TYPE, node.place, message, "write it as a plain mapping"))
        return type(value) is dict

    def _copy(self, node: Node, role: NodeRole, depth: int = 0) -> Any:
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
        self._copied_values += bool(self._copying)
        if depth > _MAX_DEPTH:
            message = (
                f"this is nested deeper than the limit of {_MAX_DEPTH} levels, each `$ref` counting as one"
            )
        elif self._copied_values > _MAX_COPIED_VALUES:
            message = f"references to other files expand past the limit of {_MAX_COPIED_VALUES:,} values"
        else:
            return
        raise FindingsError([error(Rule.LIMIT, node.place, message, "use fewer `$ref` inside `$ref`")])

    def _copy_mapping(self, node: Node, role: NodeRole, depth: int) -> JsonObject:
        copy = {}
        for key in node.value:  # `children` would turn a key such as `200` into ordinary text.
            child_role = _ITEM_ROLES.get(role) or _ROLES[role].get(key, role)
            copy[key] = self._copy(node.child(key), child_role, depth)
        if role == "schema":
            for key, target in node.child("discriminator").children("mapping"):
                # A discriminator gives each schema either by its name or by a reference.
                if isinstance(target.value, str) and re.search(r"[#/]|\.(json|ya?ml)$", target.value):
                    replacement = self._replacement(target, target.value, role, depth)
                    copy["discriminator"]["mapping"][key] = replacement.get("$ref")
        if role != "data" and isinstance(written := node.get("$ref"), str):
            del copy["$ref"]
            replacement = self._replacement(node, written, role, depth)
            replacement.update(copy)  # A new mapping would lose the target's YAML tag.
            return replacement
        return copy

    def _replacement(self, node: Node, written: str, role: NodeRole, depth: int) -> JsonObject:
        """Return what takes the place of a reference: one within this document, or a copy of its target."""
        if written.startswith("#") and node.document is self._root.document:
            return {"$ref": written}
        if REMOTE.match(written):
            message = f"`{written[:200]}` is not fetched, so the result still refers to it"
            self.findings.add(
                warning(Rule.UNRESOLVED_REFERENCE, node.place, message, "refer to a local copy")
            )
            return {"$ref": written}
        target = self._references.follow(node, written)
        if target.value is None and _identity(target) == _identity(node):
            return {}  # The reference leads nowhere, which `References` has reported.
        if target.document is self._root.document:
            return {"$ref": "#" + _pointer(target.path)}
        if is_exported(target):
            section, name = map(str, target.path[1:3])
            if name in self._exported.get(section, ()):
                return {"$ref": self._add_exported(section, name) + _pointer(target.path[3:])}
            return self._bad_reference(node, f"the export no longer has `{name}`, or not in this `--group`")
        if role == "schema":
            return {"$ref": component_address("schemas", self._schema_name(target))}
        if _identity(target) in self._copying:
            return self._bad_reference(node, "this goes in a circle")
        self._copying.add(_identity(target))
        copy = self._copy(target, role, depth)
        self._copying.remove(_identity(target))
        if not isinstance(copy, dict):
            return self._bad_reference(node, "this does not lead to a mapping")
        return copy

    def _schema_name(self, target: Node) -> str:
        """Return the name of the component for a schema in another file, and add it the first time."""
        if _identity(target) not in self._schema_names:
            stem = posixpath.splitext(posixpath.basename(target.document.file))[0]
            name = re.sub("[^A-Za-z0-9._-]", "_", str(target.path[-1]) if target.path else stem)
            self._schema_names[_identity(target)] = name = unused(name, self._taken["schemas"])
            self._taken["schemas"].add(name)
            self._pending.append(("schemas", name, target))
        return self._schema_names[_identity(target)]

    def _bad_reference(self, node: Node, message: str) -> JsonObject:
        self.findings.add(error(Rule.UNRESOLVED_REFERENCE, node.place, message, "correct the `$ref`"))
        return {}


def _identity(node: Node) -> tuple[str, DataPath]:
    return node.document.file, node.path


def _pointer(path: DataPath) -> str:
    return "".join("/" + quote(str(step).replace("~", "~0").replace("/", "~1"), safe="~$") for step in path)
