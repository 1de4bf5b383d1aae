"""Inside another document, the parts of a member's schema need names."""

from collections.abc import Collection, Mapping
from typing import Any

from faultbook.exports.naming import pascal_case, unused
from faultbook.registry.member_schemas.parts import Schema, schema_parts


def named_schemas(name: str, schema: Mapping[str, Any], prefix: str = "") -> dict[str, Schema]:
    """The schema's parts, each named after the member and the reference that leads to it."""

    def part_name(reference: str, taken: Collection[str]) -> str:
        return unused(f"{name}_{pascal_case(reference.rpartition('/')[2]) or 'Part'}", taken)

    return schema_parts(schema, name, part_name, prefix)
