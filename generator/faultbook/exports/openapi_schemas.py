"""The registry's entries, members and params as the schemas of OpenAPI 3.1."""

from collections.abc import Iterator
from typing import Any

from faultbook.common.prose import escaped, without_html
from faultbook.exports import prose
from faultbook.exports.naming import named_schemas, registry_names
from faultbook.registry.member_schemas.parts import subschemas
from faultbook.registry.model import AsyncError, Entry, Member, Param, ProblemType, Registry, Text
from faultbook.runtime.core.problems import ASYNC_MEMBERS
from faultbook.runtime.core.statuses import ERROR_STATUSES

Record = dict[str, Any]

_RESERVED = {"Problem", "AsyncError", "FieldErrorCode", *(f"Status{status}" for status in ERROR_STATUSES)}
_STRING = {"type": "string"}
_URI = {"type": "string", "format": "uri-reference"}
_STANDARD_PROPERTIES = {
    "type": {**_URI, "description": "Identifies the problem type. Branch on this."},
    "title": {**_STRING, "description": "A short summary of the problem type, for people."},
    "status": {"type": "integer", "minimum": 100, "maximum": 599, "description": "The HTTP status."},
    "detail": {**_STRING, "description": "What went wrong this time, for people."},
    "instance": {**_URI, "description": "Identifies this occurrence."},
}


def address(section: str, name: str) -> str:
    return f"#/components/{section}/{name}"


def reference(section: str, name: str) -> Record:
    return {"$ref": address(section, name)}


def as_markdown(plain: str) -> str:
    return without_html(escaped(plain, also="_]&"))


class Schemas:
    def __init__(self, registry: Registry, locale: str) -> None:
        self.registry = registry
        self.locale = locale
        self.names = registry_names(registry, _RESERVED)
        self.index = registry.index_url(locale)

    def as_record(self) -> Record:
        registry = self.registry
        common = {name: self._member(name) for name, member in registry.members.items() if member.common}
        if registry.problems_by_code:
            common.setdefault(registry.code_member, {"description": "The problem type's code."})
        schemas: Record = {
            "Problem": {
                "description": "Any RFC 9457 problem, of a listed type or not.",
                "type": "object",
                "properties": _STANDARD_PROPERTIES | common,
            }
        }
        for problem in registry.problems:
            schemas |= self._problem(problem)
        if registry.async_errors:
            schemas["AsyncError"] = {
                "description": "The `error` of a failed resource, with a listed code or not.",
                "type": "object",
                "required": ["code"],
                "properties": dict.fromkeys(ASYNC_MEMBERS, _STRING),
            }
        for error in registry.async_errors:
            schemas |= self._async_error(error)
        for name, member in registry.members.items():
            schemas |= self._value(self.names.members[name], member)
        if registry.field_errors:
            schemas["FieldErrorCode"] = self._field_error_code()
            for item in _items(schemas.get(self.names.members.get("errors", "")), schemas):
                _name_codes(item.setdefault("properties", {}))
        return schemas

    def text(self, field: Text) -> str:
        return self.registry.text(field, self.locale)

    def markdown(self, field: Text) -> str:
        """A text of the settings, whose links are written as if on a problem type's page."""
        return without_html(prose.with_absolute_links(self.text(field), f"{self.index}slug/"))

    def _problem(self, problem: ProblemType) -> Record:
        status = {"enum": list(problem.statuses)} if problem.other_statuses else {"const": problem.status}
        properties = _STANDARD_PROPERTIES | {
            "type": {**_STRING, "const": problem.type},
            # Not `const`: a title varies by language.
            "title": {**_STRING, "examples": [problem.title[self.registry.locales[0]]]},
            "status": {"type": "integer", **status},
            **{name: self._member(name) for name in problem.members},
        }
        required = ["type", "title", "status", *problem.value_names]
        if problem.code:
            member, code = self.registry.code_member, self.registry.wire_code(problem.code)
            properties[member] = {"type": "string" if isinstance(code, str) else "integer", "const": code}
            required.append(member)
        return self._entry(problem, required, properties, {"x-retry": problem.retry})

    def _async_error(self, error: AsyncError) -> Record:
        properties = dict.fromkeys(ASYNC_MEMBERS, _STRING) | {"code": {**_STRING, "const": error.code}}
        return self._entry(error, ["code", *error.params], properties, {})

    def _entry(self, entry: Entry, required: list[str], properties: Record, extensions: Record) -> Record:
        """The entry's schema and those that its params need. It is whole: some generators drop an `allOf`."""
        name = self.names.entries[entry.key]
        parts: Record = {}
        for param, definition in entry.params.items():
            own = self._value(root := f"{name}_{param}", definition, entry.pages[self.locale])
            if any("$ref" in each for each in subschemas(own[root])):
                parts |= own
            properties[param] = reference("schemas", root) if root in parts else own[root]
        paragraphs = (
            prose.description(self.registry, entry, self.locale),
            prose.deprecation(entry, self.names.entries),
        )
        description = without_html("\n\n".join(filter(None, paragraphs)))
        schema = {
            **({"description": description} if description else {}),
            **({"deprecated": True} if entry.deprecated else {}),
            "externalDocs": {"url": entry.pages[self.locale]},
            "type": "object",
            "required": list(dict.fromkeys(required)),
            "properties": properties,
            **({"x-group": entry.group} if entry.group else {}),
            **extensions,
        }
        return {name: schema, **parts}

    def _value(self, name: str, definition: Member | Param, page: str = "") -> Record:
        """`page` is where a param's links start."""
        parts = named_schemas(name, definition.schema, address("schemas", ""))
        if text := definition.description:
            linked = prose.with_absolute_links(self.text(text), page) if page else self.markdown(text)
            parts[name]["description"] = linked
        if definition.example is not None:
            parts[name]["examples"] = [definition.example]
        for schema in (each for part in parts.values() for each in subschemas(part)):
            if "description" in schema:
                schema["description"] = without_html(schema["description"])
            if schema.get("type") == "array":
                schema.setdefault("items", {})  # some generators drop a model without it
        return parts

    def _member(self, name: str) -> Record:
        return reference("schemas", self.names.members[name])

    def _field_error_code(self) -> Record:
        messages = self.registry.field_errors
        rows = (f"- {as_markdown(code)}: {as_markdown(self.text(text))}" for code, text in messages.items())
        return {
            "description": "The `code` of an item of `errors`, listed or not.\n\n" + "\n".join(rows),
            "anyOf": [{**_STRING, "enum": list(messages)}, _STRING],
        }


def _items(errors: Any, schemas: Record) -> Iterator[Record]:
    """The schema of an item of `errors`, if that is a list of objects."""

    def followed(schema: Any) -> Record:
        while isinstance(schema, dict) and "$ref" in schema:
            schema = schemas[schema["$ref"].rpartition("/")[2]]
        return schema if isinstance(schema, dict) else {}

    if (item := followed(followed(errors).get("items"))).get("type") == "object":
        yield item


def _name_codes(properties: Record) -> None:
    """A schema that says more of `code` than that it is text keeps its own words."""
    if properties.get("code", _STRING) == _STRING:
        properties["code"] = reference("schemas", "FieldErrorCode")
