"""Matching records with entries, naming new entries, and combining the records of one error.

The names depend on neither the order of the records nor how far an earlier run came.
"""

import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from typing import Any
from urllib.parse import unquote

from faultbook.common.files import windows_device
from faultbook.common.findings import Finding, Place, warning
from faultbook.common.mappings import lists_by_key
from faultbook.importers.records import SUB_ERRORS, SourceRecord, excerpt, where
from faultbook.importers.titles import title_from_message
from faultbook.registry.kinds import Localised
from faultbook.registry.loader.discover import is_valid_name
from faultbook.registry.loader.project import Project
from faultbook.registry.model import Entry

_LONGEST_MADE_NAME = 80


class Names:
    """The keys of the existing entries, and of those that this import will create."""

    def __init__(self, project: Project) -> None:
        self._registry = existing = project.registry
        self._existing = existing.entries
        self._groups = set(existing.group_names)
        self._base_uri = existing.base_uri
        self._by_type = {problem.type: problem.key for problem in existing.problems}
        self._by_code: dict[tuple[str, str], str] = {}
        self._coded = {
            (f"{problem.group}/" if problem.group else "", code): problem.key
            for code, problems in existing.problems_by_code.items()
            for problem in problems
        }
        self._keys = set(existing.entries)
        self._taken = {
            *project.reserved_slugs(),
            *map(str.lower, existing.group_names),
            *map(str.lower, self._keys),
            *(f"{key.lower()}.json" for key in self._keys),
        }

    def give_keys(self, records: Sequence[SourceRecord]) -> None:
        """Give each record the key of its entry: one that exists, or else a free one."""
        _share_names(records)
        codes_of_types = {
            record.type: record.name for record in reversed(records) if record.type and record.name
        }
        prefixes = {record.type: record.key_prefix for record in reversed(records) if record.type}
        types = {record.type for record in records if record.type} - self._by_type.keys()
        of_catalogs = {record.type for record in records if record.source_key}  # A catalog names its entries.
        # A type under `base_uri` resolves only at its own name, so it chooses first.
        for uri in sorted(types, key=lambda uri: (not uri.startswith(self._base_uri), uri)):
            own = "" if uri in of_catalogs else self._own_name(uri, prefixes[uri])
            wishes = [own, *_names_for_type(uri, codes_of_types.get(uri))]
            self._by_type[uri] = self._claim(prefixes[uri], wishes, uri)
        for uri, code in sorted(codes_of_types.items()):
            self._by_code.setdefault((prefixes[uri], code), self._by_type[uri])
        # The sub-error `A.B` may have its entry as `A.subClass.B`, unless that is another record's name.
        for whole in sorted(self._existing.keys() - {record.name for record in records}):
            short = ".".join(filterfalse(SUB_ERRORS.fullmatch, whole.split(".")))
            if short != whole and not self._existing[whole].code:
                self._coded.setdefault(("", short), whole)
        named = {(record.place.file, record.key_prefix + (record.name or "")) for record in records}
        for record in records:  # The entry that has a record's code is its entry, whatever its name.
            key = self._coded.get((record.key_prefix, record.data.get("code", "")))
            # If the file has another error of that entry's name, the code was repeated or has moved.
            is_another = (record.place.file, key) in named and record.name != record.data.get("code")
            if (
                key
                and record.name
                and record.key_prefix + record.name not in self._existing
                and not is_another
            ):
                self._by_code.setdefault((record.key_prefix, record.name), key)
        codes = lists_by_key(
            ((record.key_prefix, record.name or ""), record) for record in records if not record.type
        )
        for prefix, code in sorted(
            codes.keys() - self._by_code.keys(), key=lambda pair: (not is_valid_name(pair[1]), pair)
        ):
            self._by_code[prefix, code] = self._key_for_code(prefix, code, codes[prefix, code])
        for record in records:
            by_type = self._by_type.get(record.type or "")
            record.key = by_type or self._by_code[record.key_prefix, record.name or ""]

    def _key_for_code(self, prefix: str, code: str, records: Sequence[SourceRecord]) -> str:
        if prefix + code in self._keys and is_valid_name(code):
            return prefix + code
        if not prefix and self._base_uri + code in self._by_type:
            return self._by_type[self._base_uri + code]
        name = code if is_valid_name(code) else _made_name(code)
        # An entry that could not be called by its code has the code as a tag.
        if (entry := self._existing.get(prefix + name)) and as_tag(code) in entry.tags:
            return entry.key
        if (marked := prefix + _marked(name, code)) in self._existing:
            return marked
        return self._same_in_other_folder(records) or self._claim(prefix, [name], code)

    def _same_in_other_folder(self, records: Sequence[SourceRecord]) -> str | None:
        """Find the entry with this code that is ungrouped, or that is in a group if the records are not.

        It is taken for another error if its title and its `detail` both differ from the source's message.
        """
        record = records[0]
        if record.kind == "problem":
            coded: Sequence[Entry] = self._registry.problems_by_code.get(record.data.get("code", ""), ())
        else:
            coded = self._registry.async_errors_by_code.get(record.name or "", ())
        holders = [entry for entry in coded if None in (entry.group, record.group)]
        if len(holders) != 1:
            return None
        entry = holders[0]
        is_same = all(
            entry.title.get(locale, text) in (text, title_from_message(text))
            or entry.detail.get(locale) == text
            for record in records
            for locale, text in record.data.get("title", {}).items()
        )
        return entry.key if is_same else None

    def _own_name(self, uri: str, prefix: str) -> str:
        """Return the name whose page is at `uri`, if it is usable. Without a prefix, it may hold a group."""
        own = uri.removeprefix(self._base_uri + prefix).rstrip("/")
        group, _, name = own.rpartition("/")
        is_group = not prefix and is_valid_name(group) and (group in self._groups or self._is_free(group))
        is_usable = uri.startswith(self._base_uri + prefix) and is_valid_name(name if is_group else own)
        return own if is_usable else ""

    def _claim(self, prefix: str, wishes: Iterable[str], identity: str) -> str:
        names = [name for name in wishes if name]
        name = next((name for name in names if self._is_free(prefix + name)), None)
        while name is None or not self._is_free(prefix + name):
            name = _marked(name or (names[0] if names else ""), identity)
        key = prefix + name
        self._keys.add(key)
        group = key.rpartition("/")[0]
        self._groups.add(group)
        self._taken |= {group.lower(), key.lower(), f"{key.lower()}.json"}
        return key

    def _is_free(self, key: str) -> bool:
        lower = key.lower()
        if windows_device(key.rpartition("/")[2]):
            return False
        # An entry also takes `<slug>.json`, and no entry may stand where the site keeps `index.html`.
        return lower not in self._taken and not lower.endswith((".json", "/index.html"))


def _share_names(records: Sequence[SourceRecord]) -> None:
    """Give a record that has only a code the name that a record of another file gives that code."""
    coded = [(record, (record.key_prefix, code)) for record in records if (code := record.data.get("code"))]
    named = {code: record for record, code in coded if record.name != code[1] and not record.type}
    for record, code in coded:
        if record.name == code[1] and (other := named.get(code, record)).place.file != record.place.file:
            record.name = other.name


def _names_for_type(uri: str, code: str | None) -> Iterator[str]:
    if code:
        yield code if is_valid_name(code) else _made_name(code)
    path = re.sub(r"^[A-Za-z][\w+.-]*:(//[^/?#]*)?", "", uri)
    steps = [re.sub(r"\.(html?|md)$", "", step) for step in re.split("[/:#?=&]", unquote(path)) if step]
    for count in (1, 2):
        name = "-".join(steps[-count:])
        yield name if is_valid_name(name) else _made_name(name)


def as_tag(code: str) -> str:
    return " ".join(code.split())


def _made_name(text: str) -> str:
    letters = "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", text)))
    return re.sub(r"[^A-Za-z0-9_]+", "-", letters)[:_LONGEST_MADE_NAME].strip("-")


def _marked(name: str, identity: str) -> str:
    """Make a name unique with a short hash of the error's code or type."""
    digest = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:6]
    marked = f"{name[-_LONGEST_MADE_NAME:].lstrip('.') or 'error'}-{digest}"
    return marked.replace(".", "-", 1) if windows_device(marked) else marked


def combine(records: Sequence[SourceRecord], findings: list[Finding]) -> SourceRecord:
    """Make one record of several. Join lists; else take the first value, and report the others."""
    first = records[0]
    # An earlier name's empty list is a value, which joining would lose.
    if len(records) == 1 or (first.is_earlier_name and all(record.data == first.data for record in records)):
        return first
    whole = SourceRecord(first.place, kind=first.kind, group=first.group, key=first.key)
    whole.is_native = all(record.is_native for record in records)
    origins: dict[tuple[str, ...], Place] = {}
    seen: set[tuple[tuple[str, ...], str]] = set()

    def is_new(path: tuple[str, ...], value: object) -> bool:
        size = len(seen)
        seen.add((path, json.dumps(value, sort_keys=True)))
        return len(seen) > size

    def add(into: dict[str, Any], path: tuple[str, ...], value: Any, record: SourceRecord) -> None:
        origin = origins.setdefault(path, record.place)
        if isinstance(value, list):  # a table may have a row for each cause
            into.setdefault(path[-1], []).extend(item for item in value if is_new(path, item))
        elif (earlier := into.setdefault(path[-1], value)) != value and is_new(path, value):
            message = (
                f"{record.label}: `{'.'.join(path)}` here is {excerpt(value)}; "
                f"{excerpt(earlier)} is kept, from {where(origin)}"
            )
            hint = "correct one of them or, if they are different texts, give one another field with --map"
            findings.append(warning("contradiction", record.place, message, hint))

    for record in records:
        whole.name = whole.name or record.name
        whole.resolved_retry = whole.resolved_retry or record.resolved_retry
        whole.spare_titles = record.spare_titles | whole.spare_titles
        whole.value_descriptions = record.value_descriptions | whole.value_descriptions
        if more := tuple(status for status in record.statuses if status not in whole.statuses):
            origin = origins.setdefault(("status",), record.place)
            if whole.statuses:
                message = (
                    f"{record.label}: the status here is {excerpt(record.statuses)}, and "
                    f"{excerpt(whole.statuses)} at {where(origin)}; the entry gets them all"
                )
                hint = "if only one is really sent, correct the other in its source"
                findings.append(warning("contradiction", record.place, message, hint))
            whole.statuses += more
        for name, value in record.data.items():
            if isinstance(record.kind_of(name), Localised):
                for locale, text in value.items():
                    add(whole.data.setdefault(name, {}), (name, locale), text, record)
            elif name == "deprecated" and isinstance(value, dict) and isinstance(whole.data.get(name), dict):
                notes = value.get("note", {}) | whole.data[name].get("note", {})
                whole.data[name] = value | whole.data[name] | ({"note": notes} if notes else {})
            elif name == "members":
                uses = whole.data.setdefault(name, {})
                uses |= {member: use for member, use in value.items() if uses.get(member) != "required"}
            elif name not in ("status", "other_statuses"):
                add(whole.data, (name,), value, record)
    return whole
