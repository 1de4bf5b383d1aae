"""Several records of one error, as one."""

import json
from collections.abc import Sequence
from typing import Any

from faultbook.common.findings import Finding, Place, warning
from faultbook.importers.records import Record, excerpt, where
from faultbook.registry.fields import Localised


def combine(records: Sequence[Record], findings: list[Finding]) -> Record:
    """Lists are joined. Of anything else the first is kept, and each differing value is reported once."""
    if len(records) == 1:
        return records[0]
    whole = Record(records[0].place, kind=records[0].kind)
    origins: dict[tuple[str, ...], Place] = {}
    seen: set[tuple[tuple[str, ...], str]] = set()

    def is_new(path: tuple[str, ...], value: object) -> bool:
        size = len(seen)
        seen.add((path, json.dumps(value, sort_keys=True)))
        return len(seen) > size

    def add(into: dict[str, Any], path: tuple[str, ...], value: Any, record: Record) -> None:
        origin = origins.setdefault(path, record.place)
        if isinstance(value, list):  # a table may have a row for each cause
            into.setdefault(path[-1], []).extend(item for item in value if is_new(path, item))
        elif (kept := into.setdefault(path[-1], value)) != value and is_new(path, value):
            what = (
                f"`{'.'.join(path)}` here is {excerpt(value)}; {excerpt(kept)} is kept, from {where(origin)}"
            )
            findings.append(warning("contradiction", record.place, f"{record.label}: {what}", ""))

    for record in records:
        whole.name = whole.name or record.name
        whole.spare_titles = record.spare_titles | whole.spare_titles
        if more := tuple(status for status in record.statuses if status not in whole.statuses):
            origin = origins.setdefault(("status",), record.place)
            if whole.statuses:
                message = (
                    f"{record.label}: the status here is {excerpt(record.statuses)}, and "
                    f"{excerpt(whole.statuses)} at {where(origin)}; the entry gets them all"
                )
                findings.append(warning("contradiction", record.place, message, ""))
            whole.statuses += more
        for name, value in record.data.items():
            if isinstance(record.kind_of(name), Localised):
                for locale, text in value.items():
                    add(whole.data.setdefault(name, {}), (name, locale), text, record)
            elif name == "members":
                uses = whole.data.setdefault(name, {})
                uses |= {member: use for member, use in value.items() if uses.get(member) != "required"}
            elif name not in ("status", "other_statuses"):
                add(whole.data, (name,), value, record)
    return whole
