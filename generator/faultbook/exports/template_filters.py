"""What `export template` adds to Jinja: identifiers, and ways to keep the registry's text as text."""

import json
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from jinja2 import Undefined

from faultbook.exports.naming import pascal_case, with_digest
from faultbook.exports.source import visible
from faultbook.registry.model import Registry
from faultbook.runtime.core.json_types import stated_types

_WORD_START = re.compile("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
# The middle of what opens or closes a comment in some language. Java reads `\u` even in a comment.
_COMMENT_SYNTAX = re.compile(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\\)(?=u)|(?<=[?-])(?=>)")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # XML has no entity for most of these
_NOT_PLAIN = re.compile(r"""[^ -~]|[&<>"'@\\*{}]""")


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
    """A name of its own for each text, also after any of `prefixes`, and on a disk that ignores case."""
    if case not in _CASES:
        raise ValueError(f"`{case}` is not a case: use one of {', '.join(_CASES)}")

    def forms(name: str) -> list[str]:
        return [prefix + name for prefix in ("", *prefixes)]

    def cased(words: str) -> str:
        if not initialisms:
            return _CASES[case](words)
        parts = _WORD_START.split(_CASES[case](words))
        return "".join(
            part.upper() if part.istitle() and part.upper() in initialisms else part for part in parts
        )

    def wanted(text: str) -> str:
        words = text if pascal_case(text)[:1].isalpha() else f"{noun} {text}"
        name = cased(words)
        return cased(f"{words} {noun}") if any(form in reserved for form in forms(name)) else name

    names = {text: wanted(text) for text in map(_text, texts)}
    claims = Counter(form for name in names.values() for form in map(str.lower, forms(name)))
    return {
        text: name if all(claims[form.lower()] == 1 for form in forms(name)) else with_digest(name, text)
        for text, name in names.items()
    }


def key(entry: Mapping[str, Any]) -> str:
    """What `related` and `replaced_by` call the entry."""
    return entry.get("slug") or "/".join(filter(None, ("async", entry["group"], entry["code"])))


def quoted(value: object, ascii: bool = False, escape: str = "") -> str:
    """JSON on one line. `escape` lists what starts an interpolation in the language, such as `$`."""
    text = visible(json.dumps(value, ensure_ascii=ascii, separators=(",", ":"), default=_as_json))
    return text.translate({ord(character): f"\\{character}" for character in escape})


def comment(text: str, prefix: str = "// ") -> str:
    prefix = re.sub(r"(?<=\S)$", " ", prefix)  # or the text could complete it, as in `*/` and `//go:generate`
    lines = _COMMENT_SYNTAX.sub(" ", visible(_text(text).expandtabs())).split("\n")
    # In C, a backslash at the end of a line would take the next line into the comment.
    return "\n".join(re.sub(r"(?<=\\)$", ".", (prefix + line).rstrip()) for line in lines)


def entities(text: str) -> str:
    """For comments that are read as HTML or XML, such as Javadoc. The result is one line of ASCII."""
    line = " ".join(_CONTROL.sub(" ", _text(text)).split())
    return _NOT_PLAIN.sub(lambda found: f"&#{ord(found[0])};", line)


def printable(value: object) -> object:
    """What `{{ }}` may write. Python would show the others by their address, which differs in each run."""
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
    return str(printable(value))  # an undefined value raises the error that names it


def _as_json(value: object) -> object:
    """What `map` and `select` return is a list."""
    return list(value) if isinstance(value, Iterable) else _text(value)


def filters(registry: Registry, catalog: Mapping[str, Any], locale: str) -> dict[str, Callable[..., Any]]:
    by_key = {key(entry): entry for entry in (*catalog["problems"], *catalog["async_errors"])}

    def aliases(entry: Mapping[str, Any]) -> list[Mapping[str, Any]]:
        """The entry under each name that it has had. The current one is last."""
        family = sorted(registry.families[key(entry)], key=lambda each: not each.renamed_to)
        return [by_key[each.key] for each in family]

    def localised(field: Mapping[str, Any], locale: str = locale) -> Any:
        if not isinstance(field, Mapping | Undefined):
            raise ValueError("`localised` takes a field with a text for each locale, such as `title`")
        return next((field[each] for each in (locale, *catalog["locales"]) if each in field), "")

    def values(entry: Mapping[str, Any]) -> list[dict[str, Any]]:
        """The entry's params and then its members, in one shape."""
        members = entry.get("members", {})
        return [
            *(_value(name, param, True) for name, param in entry["params"].items()),
            *(_value(name, catalog["members"][name], use["required"]) for name, use in members.items()),
        ]

    naming = (pascal_case, camel_case, snake_case, identifiers, key, aliases)
    return {each.__name__: each for each in (*naming, quoted, comment, entities, localised, values)}


def _value(name: str, declared: Mapping[str, Any], required: bool) -> dict[str, Any]:
    return {**declared, "name": name, "required": required, "types": stated_types(declared["schema"])}
