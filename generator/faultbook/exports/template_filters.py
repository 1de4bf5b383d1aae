"""The filters that `export template` adds to Jinja. `docs/manual/languages.md` lists them for users."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from jinja2 import Undefined

from faultbook.exports import naming
from faultbook.exports.source_code import escape_invisible
from faultbook.registry.errors_member import SCHEMA
from faultbook.registry.model import Registry
from faultbook.runtime.core.field_errors import FieldWording
from faultbook.runtime.core.json_types import stated_types

# This matches between the two characters of `*/`, `/*`, `?>`, `->` and `\u`. Most of them open or close a
# comment in some language, and Java reads `\u` as an escape even inside a comment.
_COMMENT_SYNTAX = re.compile(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\\)(?=u)|(?<=[?-])(?=>)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # XML has no entity for most of these.
_NOT_PLAIN = re.compile(r"""[^ -~]|[&<>"'@\\*{}]""")


def identifiers(texts: Iterable[object], *arguments: Any, **options: Any) -> dict[str, str]:
    """Call `naming.identifiers`, after checking that the template gave it texts."""
    return naming.identifiers(map(_text, texts), *arguments, **options)


def key(entry: Mapping[str, Any]) -> str:
    """Return an entry's slug, or `async/` and its group and code. `related` and `replaced_by` hold these."""
    return entry.get("slug") or "/".join(filter(None, ("async", entry["group"], entry["code"])))


def holds_field_errors(value: Mapping[str, Any]) -> bool:
    """Tell whether one of an entry's `values` has the schema of the built-in member `errors`."""
    return bool(value["schema"] == SCHEMA)


def field_stand_in(locales: Sequence[str]) -> str:
    """Return the sentence, in the first of the locales, for a rejected field that has no message."""
    return FieldWording(locales).stand_in(None)


def quoted(value: object, ascii: bool = False, escape: str = "") -> str:
    """Write a value as JSON on one line.

    `escape` lists the characters that start an interpolation in the target language, such as Kotlin's `$`.
    """
    text = escape_invisible(json.dumps(value, ensure_ascii=ascii, separators=(",", ":"), default=_as_json))
    return text.translate({ord(character): f"\\{character}" for character in escape})


def comment(text: str, prefix: str = "// ") -> str:
    """Write a text as a comment that it cannot break out of, with `prefix` before each line."""
    # Without a space after the prefix, the text could turn it into `*/` or `//go:generate`.
    prefix = re.sub(r"(?<=\S)$", " ", prefix)
    lines = _COMMENT_SYNTAX.sub(" ", escape_invisible(_text(text).expandtabs())).split("\n")
    # In C, a backslash at the end of a line would take the next line into the comment.
    return "\n".join(re.sub(r"(?<=\\)$", ".", (prefix + line).rstrip()) for line in lines)


def entities(text: str) -> str:
    """Write a text as one line of ASCII, for a comment that is read as HTML or XML, such as Javadoc."""
    line = " ".join(_CONTROL.sub(" ", _text(text)).split())
    return _NOT_PLAIN.sub(lambda found: f"&#{ord(found[0])};", line)


def printable(value: object) -> object:
    """Refuse to write an iterator or a function, whose text has an address that differs in each run."""
    if isinstance(value, Iterator):
        raise ValueError("this is a sequence of items: add a filter such as `join` or `quoted`")
    if callable(value) and not isinstance(value, Undefined):
        raise ValueError('this is a function: call it, or write `["name"]` for a field of that name')
    return value


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        raise ValueError("a mapping is not text: choose a field, or a language with `localised`")
    if value is None:
        raise ValueError("there is no text here, only `none`")
    return str(printable(value))  # An undefined value raises an error that names it.


def _as_json(value: object) -> object:
    """Convert what `json` cannot write, such as the iterators that Jinja's `map` and `select` return."""
    return list(value) if isinstance(value, Iterable) else _text(value)


def filters(registry: Registry, catalog: Mapping[str, Any], locale: str) -> dict[str, Callable[..., Any]]:
    """Return all the filters by name. `catalog` is the registry in the form that templates see."""
    by_key = {key(entry): entry for entry in (*catalog["problems"], *catalog["async_errors"])}

    def aliases(entry: Mapping[str, Any]) -> list[Mapping[str, Any]]:
        """List the entry under each name that it has had, with the current one last."""
        family = sorted(registry.families[key(entry)], key=lambda alias: not alias.renamed_to)
        return [by_key[alias.key] for alias in family]

    def localised(field: Mapping[str, Any], locale: str = locale) -> Any:
        """Return a field's text in a locale, or else in the first locale that has one."""
        if not isinstance(field, Mapping | Undefined):
            raise ValueError("`localised` takes a field with a text for each locale, such as `title`")
        return next((field[tag] for tag in (locale, *catalog["locales"]) if tag in field), "")

    def values(entry: Mapping[str, Any]) -> list[dict[str, Any]]:
        """List the entry's params and then its members, all with the same fields."""
        members = entry.get("members", {})
        return [
            *(_value(name, param, True) for name, param in entry["params"].items()),
            *(_value(name, catalog["members"][name], use["required"]) for name, use in members.items()),
        ]

    cases = (naming.pascal_case, naming.camel_case, naming.snake_case)
    functions = (*cases, identifiers, key, aliases, quoted, comment, entities, localised, values)
    return {function.__name__: function for function in (*functions, holds_field_errors, field_stand_in)}


def _value(name: str, declared: Mapping[str, Any], required: bool) -> dict[str, Any]:
    return {**declared, "name": name, "required": required, "types": stated_types(declared["schema"])}
