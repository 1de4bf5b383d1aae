"""The registry's entries, members and params as the schemas of OpenAPI 3.1."""

from typing import Any

from faultbook.common.prose import escaped, without_html
from faultbook.exports import descriptions
from faultbook.exports.naming import named_schemas, registry_names
from faultbook.registry.member_schemas.parts import subschemas
from faultbook.registry.model import AsyncError, Entry, Member, Param, ProblemType, Registry, Text
from faultbook.runtime.core.problems import ASYNC_MEMBERS
from faultbook.runtime.core.statuses import ERROR_STATUSES
from faultbook.runtime.server.openapi_schemas import (
    STRING,
    JsonObject,
    any_problem_schema,
    component_address,
    documented,
    object_schema,
    problem_schema,
    reference,
)

_RESERVED = {
    "Problem",
    "AsyncError",
    "FieldErrorCode",
    "FieldErrorItem",
    *(f"Status{status}" for status in ERROR_STATUSES),
}
_ASYNC_PROPERTIES = dict.fromkeys(ASYNC_MEMBERS, STRING)


def as_markdown(plain: str) -> str:
    """Escape a plain text for a `description`, which OpenAPI reads as Markdown."""
    return without_html(escaped(plain, also="_]&"))


class SchemaWriter:
    """Writes the `schemas` section of the components, with its descriptions in one locale."""

    def __init__(self, registry: Registry, locale: str) -> None:
        self.registry = registry
        self.locale = locale
        self.names = registry_names(registry, _RESERVED)
        self.index_url = registry.index_url(locale)

    def section(self) -> JsonObject:
        """Return every schema by its name."""
        registry = self.registry
        common = {name: self._member(name) for name, member in registry.members.items() if member.common}
        if registry.problems_by_code:
            common.setdefault(registry.code_member, {"description": "The problem type's code."})
        schemas = {"Problem": any_problem_schema(common)}
        for problem in registry.problems:
            schemas |= self._entry_schemas(problem)
        if registry.async_errors:
            schemas["AsyncError"] = {
                "description": "The `error` of a failed resource, with a listed code or not.",
                **object_schema(_ASYNC_PROPERTIES, ["code"]),
            }
        for error in registry.async_errors:
            schemas |= self._entry_schemas(error)
        for name, member in registry.members.items():
            schemas |= self._value_schemas(self.names.members[name], member)
        if registry.field_errors:
            schemas["FieldErrorCode"] = self._field_error_code()
            _refer_to_field_error_code(schemas.get(self.names.members.get("errors", "")), schemas)
        return schemas

    def text(self, field: Text) -> str:
        return self.registry.text(field, self.locale)

    def settings_markdown(self, field: Text) -> str:
        """Return a text of the settings. Its relative links are written as if on a problem type's page."""
        return without_html(descriptions.with_absolute_links(self.text(field), f"{self.index_url}slug/"))

    def _entry_schemas(self, entry: Entry) -> JsonObject:
        """Return the entry's schema, and the named schemas that its params refer to."""
        name, page = self.names.entries[entry.key], entry.pages[self.locale]
        params: JsonObject = {}
        referred_to: JsonObject = {}
        for param, definition in entry.params.items():
            schema_name = f"{name}_{param}"
            parts = self._value_schemas(schema_name, definition, page)
            # A param's schema stands in place, unless it refers to its own parts and so needs a name.
            if any("$ref" in subschema for subschema in subschemas(parts[schema_name])):
                referred_to |= parts
            is_named = schema_name in referred_to
            params[param] = reference("schemas", schema_name) if is_named else parts[schema_name]
        paragraphs = (
            descriptions.description(self.registry, entry, self.locale),
            descriptions.deprecation(entry, self.names.entries),
        )
        schema = documented(
            self._body_schema(entry, params),
            description=without_html("\n\n".join(filter(None, paragraphs))),
            page=page,
            deprecated=bool(entry.deprecated),
        )
        if entry.group:
            schema["x-group"] = entry.group
        if isinstance(entry, ProblemType):
            schema["x-retry"] = entry.retry
        return {name: schema, **referred_to}

    def _body_schema(self, entry: Entry, params: JsonObject) -> JsonObject:
        if isinstance(entry, AsyncError):
            code = {"code": {**STRING, "const": entry.code}}
            return object_schema(_ASYNC_PROPERTIES | code | params, ["code", *params])
        registry = self.registry
        return problem_schema(
            type_uri=entry.type,
            title=entry.title[registry.locales[0]],
            statuses=entry.statuses,
            code={registry.code_member: registry.wire_code(entry.code)} if entry.code else {},
            members={name: self._member(name) for name in entry.members},
            params=params,
            required=entry.value_names,
        )

    def _value_schemas(self, name: str, definition: Member | Param, page: str = "") -> JsonObject:
        """Return a member's or a param's schema under `name`, and each part that it refers to.

        For a param, `page` is the URL of its entry's page, which the description's links are relative to.
        """
        parts = named_schemas(name, definition.schema, component_address("schemas", ""))
        if text := definition.description:
            parts[name]["description"] = (
                descriptions.with_absolute_links(self.text(text), page)
                if page
                else self.settings_markdown(text)
            )
        if definition.example is not None:
            parts[name]["examples"] = [definition.example]
        for part in parts.values():
            for schema in subschemas(part):
                if "description" in schema:
                    schema["description"] = without_html(schema["description"])
                if schema.get("type") == "array":
                    schema.setdefault("items", {})  # Some generators drop a model whose array has no `items`.
        return parts

    def _member(self, name: str) -> JsonObject:
        return reference("schemas", self.names.members[name])

    def _field_error_code(self) -> JsonObject:
        messages = self.registry.field_errors
        rows = (f"- {as_markdown(code)}: {as_markdown(self.text(text))}" for code, text in messages.items())
        return {
            "description": "The `code` of an item of `errors`, listed or not.\n\n" + "\n".join(rows),
            "anyOf": [{**STRING, "enum": list(messages)}, STRING],
        }


def _refer_to_field_error_code(errors: JsonObject | None, schemas: JsonObject) -> None:
    """Make `FieldErrorCode` the schema of `code` in the items of `errors`, if that is a list of objects.

    If the registry's own schema says more about `code` than that it is a string, it stays as it is.
    """

    def followed(schema: Any) -> JsonObject:
        while isinstance(schema, dict) and "$ref" in schema:
            schema = schemas[schema["$ref"].rpartition("/")[2]]
        return schema if isinstance(schema, dict) else {}

    item = followed(followed(errors).get("items"))
    if item.get("type") == "object" and item.setdefault("properties", {}).get("code", STRING) == STRING:
        item["properties"]["code"] = reference("schemas", "FieldErrorCode")
