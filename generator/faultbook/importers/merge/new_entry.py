"""A record as the data of an entry's file, with nothing in it that is a default."""

from collections.abc import Mapping
from typing import Any

from faultbook.common.cjk import unwrap
from faultbook.common.findings import Finding, warning
from faultbook.importers.merge.editor import localised
from faultbook.importers.plain_text import first_sentence
from faultbook.importers.records import Record
from faultbook.registry import kinds
from faultbook.registry.fields import Localised, file_fields
from faultbook.registry.member_schemas.validation import is_member_schema, member_validator
from faultbook.registry.model import RECORD_CLASSES, Registry
from faultbook.registry.yaml.writer import commented

# Also tells a later import that the title is nobody's edit, and may be replaced.
NO_TITLE = "the source has no title"


def field_order(record: Record) -> list[str]:
    return list(file_fields(RECORD_CLASSES[record.kind]))


def new_entry(record: Record, name: str, registry: Registry, findings: list[Finding]) -> dict[str, Any]:
    data = {field: value for field, value in record.data.items() if value}
    first = registry.locales[0]
    titles = data.get("title") or _spare_titles(record)
    data["title"] = titles if first in titles else titles | {first: commented(name, NO_TITLE)}
    for field in data:
        if isinstance(record.kind_of(field), Localised):
            data[field] = localised(data[field], registry.locales)
    uses = kinds.MEMBER_USES.read(data.get("members", {}), first)
    data["examples"] = fitting_examples(record, uses, registry, findings)
    defaults = {}
    if record.kind == "problem":
        data |= {"other_statuses": sorted(record.statuses[1:]), "members": _members(uses, registry)}
        defaults = {"type": registry.base_uri + name, "retry": registry.policy_for(data["status"])}
    return {
        field: data[field]
        for field in field_order(record)
        if data.get(field) and data[field] != defaults.get(field)
    }


def _spare_titles(record: Record) -> dict[str, str]:
    """For a record without a title: what the source offers, or else its description's first sentence."""
    descriptions = record.data.get("description", {}).items()
    sentences = {
        locale: unwrap(sentence) for locale, text in descriptions if (sentence := first_sentence(text))
    }
    return sentences | record.spare_titles


def _members(uses: Mapping[str, bool], registry: Registry) -> Any:
    members = registry.members
    listed = {
        name: use for name, use in uses.items() if use or name not in members or not members[name].common
    }
    return kinds.MEMBER_USES.write(listed) if any(listed.values()) else list(listed)


def fitting_examples(
    record: Record, uses: Mapping[str, bool], registry: Registry, findings: list[Finding]
) -> list[dict[str, Any]]:
    """Those that `check` will accept. Examples in the wild often disagree with their own schema."""
    examples: list[dict[str, Any]] = record.data.get("examples", [])
    if record.kind != "problem":
        return examples
    fitting = []
    for body in examples:
        faults = [f"lacks the required `{name}`" for name in uses if uses[name] and name not in body]
        faults += [
            f"has a `{name}` that does not fit its schema"
            for name, value in body.items()
            if name in registry.members
            and is_member_schema(schema := registry.members[name].schema)
            and not member_validator(schema).is_valid(value)
        ]
        if faults:
            message = f"{record.label}: an example is left out, because it {faults[0]}"
            findings.append(warning("left-out", record.place, message, ""))
        else:
            fitting.append(body)
    return fitting
