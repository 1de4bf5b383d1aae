"""Turning slugs, codes and the names of members into identifiers.

Every export does it in the same two steps. `identifier` makes a legal name of one text, and `distinct` tells
apart the texts that would get the same name. Users' programs import these names, so they must not change.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from faultbook.exports.output import digest
from faultbook.registry.errors_member import SCHEMA
from faultbook.registry.member_schemas.parts import Schema, schema_parts
from faultbook.registry.model import ProblemType, Registry

_WORD = re.compile("[A-Za-z0-9]+")
_WORD_START = re.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class Meaning(NamedTuple):
    """What an identifier stands for: an entry, one of its values, or a member of the settings."""

    key: str  # This is the entry's key, or empty for something that belongs to no entry.
    value: str = ""  # This is the name of a param, a member or a header, or empty for the entry itself.
    role: str = ""  # This tells apart the identifiers of one value, such as its keyword and its type.


@dataclass(frozen=True)
class RegistryNames:
    """The identifier of each entry by its key, and of each member's type by the member's name."""

    entries: Mapping[str, str]
    members: Mapping[str, str]

    def by_meaning(self) -> dict[Meaning, str]:
        entries = {Meaning(key): name for key, name in self.entries.items()}
        return entries | {Meaning("", member, "type"): name for member, name in self.members.items()}


def registry_names(registry: Registry, reserved: Collection[str]) -> RegistryNames:
    """Name the entries and the members' types, avoiding the `reserved` names that the export itself needs."""
    entries = {
        key: identifier(entry.name, "Problem" if isinstance(entry, ProblemType) else "Code", reserved)
        for key, entry in registry.entries.items()
    }
    # An entry's key holds no colon, so a member's key cannot be mistaken for one.
    members = {f":{name}": identifier(f"{name} member", "Member", reserved) for name in registry.members}
    names = distinct(entries | members)
    return RegistryNames({key: names[key] for key in entries}, {key[1:]: names[key] for key in members})


@lru_cache(maxsize=2**16)  # `diff` asks for each name in every language, before and after a change.
def pascal_case(text: str) -> str:
    """Join a text's ASCII words: both `rate-limit` and `RATE_LIMIT` become `RateLimit`."""
    words = _WORD.findall(text)
    return "".join(word.capitalize() if word.isupper() else word[0].upper() + word[1:] for word in words)


def camel_case(text: str) -> str:
    name = pascal_case(text)
    return name[:1].lower() + name[1:]


def snake_case(text: str) -> str:
    return _WORD_START.sub("_", pascal_case(text)).lower()


_CASES: Mapping[str, Callable[[str], str]] = {
    "pascal": pascal_case,
    "camel": camel_case,
    "snake": snake_case,
    "upper": lambda text: snake_case(text).upper(),
}


def identifiers(
    texts: Iterable[str],
    case: str = "pascal",
    noun: str = "problem",
    reserved: Collection[str] = (),
    prefixes: Sequence[str] = (),
    initialisms: Collection[str] = (),
) -> dict[str, str]:
    """Map each text to a name of its own, for the templates' filter `identifiers`.

    The names differ in more than case, because they may become file names. `prefixes` lists the words that
    the template also puts before them, as in Go's `ErrConflict`. `initialisms` are written in capitals.
    `noun` mends an illegal or a reserved name, as in `Problem404` and `NoneProblem`.
    """
    if case not in _CASES:
        raise ValueError(f"`{case}` is not a case: use one of {', '.join(_CASES)}")

    def spell(words: str) -> str:
        name = _CASES[case](words)
        parts = _WORD_START.split(name) if initialisms else [name]
        return "".join(
            part.upper() if part.istitle() and part.upper() in initialisms else part for part in parts
        )

    wanted = {text: identifier(text, noun, reserved, spell, prefixes) for text in texts}
    return distinct(wanted, prefixes, ignore_case=True)


def identifier(
    text: str,
    noun: str,
    reserved: Collection[str] = (),
    spell: Callable[[str], str] = pascal_case,
    prefixes: Sequence[str] = (),
) -> str:
    """Make a legal name of a text, whose words `spell` joins.

    `noun` goes before a name that does not start with a letter, as in `Problem404`. It goes after a name that
    is reserved, alone or with one of the `prefixes`, as in `NoneProblem`.
    """
    words = text if pascal_case(text)[:1].isalpha() else f"{noun} {text}"
    name = spell(words)
    is_reserved = name in reserved or any(prefix + name in reserved for prefix in prefixes)
    return spell(f"{words} {noun}") if is_reserved else name


def distinct(
    wanted: Mapping[str, str], prefixes: Sequence[str] = (), *, ignore_case: bool = False
) -> dict[str, str]:
    """Give each key the name that it wants. Where names collide, add a digest of its key to each of them.

    Names also collide if one equals another with one of the `prefixes` before it. None of them keeps the
    plain name, so that a new entry can never take over a name that existing code uses for another.
    """
    spellings = [(key, prefix + name) for prefix in ("", *prefixes) for key, name in wanted.items()]
    if ignore_case:
        spellings = [(key, spelling.lower()) for key, spelling in spellings]
    uses = Counter(spelling for _, spelling in spellings)
    colliding = {key for key, spelling in spellings if uses[spelling] > 1}
    return {key: with_digest(name, key) if key in colliding else name for key, name in wanted.items()}


def with_digest(name: str, key: str) -> str:
    return f"{name}_{digest(key)}"


def unused(name: str, taken: Collection[str]) -> str:
    """Add a number to a name that is taken.

    Unlike the result of `distinct`, this depends on the order of the calls. It is for names that programs
    rarely use, such as those of the inner parts of a member's type.
    """
    # `taken` only grows, so its size is a number that no earlier name got.
    while name in taken:
        name = f"{name}_{len(taken)}"
    return name


def named_schemas(name: str, schema: Mapping[str, Any], prefix: str = "") -> dict[str, Schema]:
    """Split a schema into itself, under `name`, and each part that it refers to, such as `name_Leaf`.

    Every `$ref` in the result is `prefix` and the name of one of those.
    """

    def part_name(reference: str, taken: Collection[str]) -> str:
        return unused(f"{name}_{pascal_case(reference.rpartition('/')[2]) or 'Part'}", taken)

    if name == "ErrorsMember" and schema == SCHEMA:  # Programs use the built-in member's item by its name.
        whole = {**schema, "items": {"$ref": prefix + "FieldErrorItem"}}
        return {name: whole, **schema_parts(schema["items"], "FieldErrorItem")}
    return schema_parts(schema, name, part_name, prefix)
