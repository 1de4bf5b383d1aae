"""Identifiers for slugs, codes and members, the same in every export where the language allows."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from faultbook.registry.member_schemas.parts import Schema, schema_parts
from faultbook.registry.model import ProblemType, Registry

_WORD = re.compile("[A-Za-z0-9]+")


@dataclass(frozen=True)
class Names:
    entries: Mapping[str, str]  # by key
    members: Mapping[str, str]  # the name of each member's type

    def by_meaning(self) -> "dict[Named, str]":
        entries = {Named(key): name for key, name in self.entries.items()}
        return entries | {Named("", member, "type"): name for member, name in self.members.items()}


class Named(NamedTuple):
    """What an identifier stands for: an entry, one of its values, or a member of the settings."""

    key: str  # the entry's, or empty
    value: str = ""  # the name of the param, member or header, or empty
    role: str = ""  # tells apart the identifiers of one thing, such as its keyword and its type


def registry_names(registry: Registry, reserved: Collection[str]) -> Names:
    """`reserved` holds the names that the export itself needs."""
    entries = {
        key: identifier(entry.name, "Problem" if isinstance(entry, ProblemType) else "Code", reserved)
        for key, entry in registry.entries.items()
    }
    # A slug holds no colon, so the two kinds of key stay apart.
    members = {f":{name}": identifier(f"{name} member", "Member", reserved) for name in registry.members}
    names = distinct(entries | members)
    return Names({key: names[key] for key in entries}, {key[1:]: names[key] for key in members})


@lru_cache(maxsize=2**16)  # `diff` asks for each name in every language, before and after
def pascal_case(text: str) -> str:
    words = _WORD.findall(text)
    return "".join(word.capitalize() if word.isupper() else word[0].upper() + word[1:] for word in words)


def identifier(text: str, noun: str, reserved: Collection[str] = ()) -> str:
    name = pascal_case(text)
    if not name[:1].isalpha():
        name = noun + name
    return name + noun if name in reserved else name


def distinct(wanted: Mapping[str, str]) -> dict[str, str]:
    """Each key's wanted name, with a digest of the key where several want one name.

    No rival keeps the plain name: adding an entry must never make existing code mean another.
    """
    claims = Counter(wanted.values())
    return {key: name if claims[name] == 1 else with_digest(name, key) for key, name in wanted.items()}


def with_digest(name: str, key: str) -> str:
    return f"{name}_{hashlib.sha256(key.encode()).hexdigest()[:8]}"


def unused(name: str, taken: Collection[str]) -> str:
    """For the inner parts of a member's type, whose names matter less."""
    # `taken` only grows, so its size is a number that no earlier name got.
    while name in taken:
        name = f"{name}_{len(taken)}"
    return name


def named_schemas(name: str, schema: Mapping[str, Any], prefix: str = "") -> dict[str, Schema]:
    """The schema's parts, each named after the member and the reference that leads to it."""

    def part_name(reference: str, taken: Collection[str]) -> str:
        return unused(f"{name}_{pascal_case(reference.rpartition('/')[2]) or 'Part'}", taken)

    return schema_parts(schema, name, part_name, prefix)
