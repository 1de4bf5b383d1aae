"""Leaving out a record's code where `check` would refuse it."""

from collections.abc import Sequence
from typing import Any

from faultbook.common.findings import Finding, warning
from faultbook.importers.records import SourceRecord, excerpt
from faultbook.registry.member_schemas.validation import schema_mismatch
from faultbook.registry.model import Registry


def drop_unusable_codes(records: Sequence[SourceRecord], registry: Registry, findings: list[Finding]) -> None:
    """Report and drop each code that another entry has, or that cannot be sent in the code's member."""
    owners = {code: {owner.group: owner.key for owner in found} for code, found in registry.by_code.items()}
    for record in records:
        entry = registry.entries.get(key := record.key)
        if not (code := record.data.get("code")) or (entry and entry.code == code):
            continue
        group = key.rpartition("/")[0] or None
        by_group = owners.setdefault(code, {})
        rival = by_group.get(group) or by_group.get(None) if group else next(iter(by_group.values()), None)
        if rival and entry and entry.code:  # The entry's code is out of date, which must not pass in silence.
            record.code_holder = rival
            continue
        for body in record.data.get("examples", ()):  # The example must send it as the other codes are sent.
            if str(body.get(registry.code_member)) == code:
                body[registry.code_member] = registry.wire_code(code)
        bodies = [*record.data.get("examples", ()), *(entry.examples if entry and not entry.code else ())]
        if why := f"`{rival}` has it" if rival else _why_not_sendable(code, bodies, registry):
            del record.data["code"]
            message = f"{record.label}: the code {excerpt(code)} is left out, because {why}"
            findings.append(warning("left-out", record.place, message))
        else:
            by_group[group] = key


def _why_not_sendable(code: str, bodies: list[Any], registry: Registry) -> str | None:
    name, sent = registry.code_member, registry.wire_code(code)
    member = registry.members.get(name)
    if member and schema_mismatch(member.schema, sent):
        return f"it does not fit the schema of the member `{name}`"
    if any(body.get(name, sent) != sent for body in bodies):
        return f"an example has another `{name}`"
    return None
