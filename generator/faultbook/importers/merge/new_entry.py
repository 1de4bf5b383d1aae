"""A record as the data of an entry's file, with nothing in it that is a default."""

from collections.abc import Mapping
from typing import Any

from faultbook import schemas
from faultbook.findings import Finding, warning
from faultbook.importers.merge.editor import localised
from faultbook.importers.plain_text import first_sentence
from faultbook.importers.records import Record
from faultbook.model import Registry
from faultbook.text.cjk import unwrap
from faultbook.text.yaml_writer import commented

# Also tells a later import that the title is nobody's edit, and may be replaced.
NO_TITLE = "the source has no title"


def field_order(record: Record) -> list[str]:
    return list(schemas.schema(record.kind)["properties"])


def texts_by_field(record: Record) -> dict[str, dict[str, Any]]:
    fields: dict[str, dict[str, Any]] = {}
    for (name, locale), text in record.texts.items():
        fields.setdefault(name, {})[locale] = text
    return fields


def spare_titles(record: Record) -> dict[str, str]:
    """For each locale with other text but no title: what the source says in its first sentence."""
    titles = dict(record.spare_titles)
    for (name, locale), text in record.texts.items():
        is_wanted = name == "description" and ("title", locale) not in record.texts and locale not in titles
        if is_wanted and (sentence := first_sentence(str(text))):
            titles[locale] = unwrap(sentence)
    return titles


def new_entry(record: Record, name: str, registry: Registry, findings: list[Finding]) -> dict[str, Any]:
    fields = texts_by_field(record)
    first = registry.locales[0]
    titles = fields.get("title", {})
    if first not in titles:
        titles = titles or spare_titles(record)
        titles = titles if first in titles else titles | {first: commented(name, NO_TITLE)}
    fields["title"] = titles
    data = {field: localised(texts, registry.locales) for field, texts in fields.items()}
    data |= record.values | {field: items for field, items in record.lists.items() if items}
    if record.kind == "problem":
        data["status"], *others = record.statuses
        data |= {"other_statuses": sorted(others)} if others else {}
        if record.type and record.type != registry.base_uri + name:
            data["type"] = record.type
        if data.get("retry") == registry.policy_for(data["status"]):
            del data["retry"]
        if members := _members(record.members, registry):
            data["members"] = members
    if examples := fitting_examples(record, record.members, registry, findings):
        data["examples"] = examples
    return {field: data[field] for field in field_order(record) if field in data}


def _members(uses: Mapping[str, bool], registry: Registry) -> list[str] | dict[str, str]:
    listed = [
        name
        for name in uses
        if uses[name] or name not in registry.members or not registry.members[name].common
    ]
    if any(uses.values()):
        return {name: "required" if uses[name] else "optional" for name in listed}
    return listed


def fitting_examples(
    record: Record, uses: Mapping[str, bool], registry: Registry, findings: list[Finding]
) -> list[dict[str, Any]]:
    """Those that `check` will accept. Examples in the wild often disagree with their own schema."""
    if record.kind != "problem":
        return record.examples
    fitting = []
    for body in record.examples:
        faults = [f"lacks the required `{name}`" for name in uses if uses[name] and name not in body]
        faults += [
            f"has a `{name}` that does not fit its schema"
            for name, value in body.items()
            if name in registry.members
            and schemas.is_member_schema(schema := registry.members[name].schema)
            and not schemas.member_validator(schema).is_valid(value)
        ]
        if faults:
            message = f"{record.label}: an example is left out, because it {faults[0]}"
            findings.append(warning("left-out", record.place, message, ""))
        else:
            fitting.append(body)
    return fitting
