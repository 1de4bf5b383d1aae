"""Several records of one error, as one."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from faultbook.findings import Finding, Place, warning
from faultbook.importers.records import Record, excerpt, where


def combine(records: Sequence[Record], findings: list[Finding]) -> Record:
    """The first to say something is kept. Each differing value is reported once."""
    if len(records) == 1:
        return records[0]
    first = records[0]
    whole = replace(
        first, texts={}, spare_titles={}, lists={}, values={}, members={}, definitions={}, examples=[]
    )
    whole.statuses = ()
    origins: dict[object, Place] = {}
    reported: set[tuple[object, str]] = set()
    # Dictionaries serve as ordered sets, so that each record costs only its own size.
    steps: dict[tuple[str, str], dict[str, None]] = {}
    lists: dict[str, dict[str, None]] = {}
    examples: dict[str, dict[str, Any]] = {}

    def keep(into: dict[Any, Any], key: object, value: object, name: str, record: Record) -> None:
        origin = origins.setdefault(key, record.place)
        if into.setdefault(key, value) != value and (key, repr(value)) not in reported:
            reported.add((key, repr(value)))
            message = f"{record.label}: {name} here is {excerpt(value)}; {excerpt(into[key])} is kept, from "
            findings.append(warning("contradiction", record.place, message + where(origin), ""))

    for record in records:
        whole.code, whole.type = whole.code or record.code, whole.type or record.type
        more = tuple(status for status in record.statuses if status not in whole.statuses)
        if more and whole.statuses:
            message = (
                f"{record.label}: the status here is {excerpt(record.statuses)}, and "
                f"{excerpt(whole.statuses)} at {where(origins['status'])}; the entry gets them all"
            )
            findings.append(warning("contradiction", record.place, message, ""))
        if more:
            origins.setdefault("status", record.place)
            whole.statuses += more
        for (name, locale), text in record.texts.items():
            if isinstance(text, tuple):  # a table may have a row for each cause
                whole.texts.setdefault((name, locale), ())  # to keep the order of the locales
                steps.setdefault((name, locale), {}).update(dict.fromkeys(text))
            else:
                keep(whole.texts, (name, locale), text, f"`{name}.{locale}`", record)
        for name, value in record.values.items():
            keep(whole.values, name, value, f"`{name}`", record)
        for name, items in record.lists.items():
            lists.setdefault(name, {}).update(dict.fromkeys(items))
        whole.spare_titles = record.spare_titles | whole.spare_titles
        for name, is_required in record.members.items():
            whole.members[name] = whole.members.get(name, False) or is_required
        for body in record.examples:
            examples.setdefault(json.dumps(body, sort_keys=True), body)
    whole.texts |= {key: tuple(items) for key, items in steps.items()}
    whole.lists = {name: list(items) for name, items in lists.items()}
    whole.examples = list(examples.values())
    return whole
