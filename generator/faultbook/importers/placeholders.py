"""Placeholders as other programs spell them, as `{name}`; and a message without them, as a title."""

import re
from collections.abc import Container
from itertools import count

from faultbook.importers.plain_text import LONGEST_TITLE, opening_sentence
from faultbook.runtime.messages import NAME

_KEY = r"[A-Za-z_][A-Za-z0-9_.-]*"
# `%dms` is a number and its unit, but `50%sure`, `%2c` and `%e3` are text.
_CONVERSION = (
    r"(?:[-+0#]?[0-9]*(?:\.[0-9]+)?(?:l{0,2}|z)(?:[sdifuxvqrgopwtSTX@]|(?<![0-9])[ceb](?![0-9]))(?![A-Za-z])"
    r"|(?<![0-9]%)(?:[sd]|\.[0-9]f))"
)
# As in `%(name)s`, `%<name>s`, `%[1]s` and `%1$s`.
_PRINTF_KEY = rf"[(<\[]?(?P<key>(?<=[(<\[])(?:{_KEY}|[1-9])(?=[)>\]])|[1-9][0-9]?(?=\$))[)>\]$]"
_FORMAT = r"(?:![rs])?(?::[^{}\s]{1,12}|, ?(?:number|date|time|choice)(?:[^{}]|\{[^{}]{1,20}\}){0,200})?"
# A message has one spelling: the first of these that it holds. The others are text in it.
_SPELLINGS = {
    name: re.compile(pattern)
    for name, pattern in {
        "braces": rf"(?<!\{{)[%$#]?\{{(?P<key>{_KEY}|[0-9]{{0,2}}){_FORMAT}\}}",
        "double": rf"\{{{{2,3}}-? ?\.?(?P<key>{_KEY}|[0-9]{{1,2}})(?:, ?\w+)? ?\}}{{2,3}}",
        "wide": r"\{(?P<key>(?![0-9A-Za-z_]*\})\w{1,30})\}",
        "between": r"%(?P<key>[A-Za-z][A-Za-z_]{2,30})%(?![0-9A-Za-z%])",
        "printf": rf"(?<!%)%(?:{_PRINTF_KEY})?{_CONVERSION}",
        "numbered": r"(?<!%)%(?P<key>[1-9]|1[0-9])(?![0-9A-Fa-f])(?:![a-z]{1,2}!)?",  # not `%20` or `%2F`
        "angles": rf"(?<![A-Za-z])<(?!br>)(?P<key>{_KEY})>(?!.{{0,200}}</(?P=key)>)",
    }.items()
}
# ICU's `{n, plural, one {# item} other {# items}}`. A registry has one form, and `other` is always there.
_FORM = r"(?:[^{}]|\{[^{}]*\})*+"
_ALTERNATIVES = re.compile(
    rf"\{{ ?({_KEY}|[0-9]), ?(plural|select|selectordinal),"
    rf"(?:[^{{}}]*+\{{{_FORM}\}})*?\s*other ?\{{({_FORM})\}}\s*\}}"
)
_LOOKS_NAMED = re.compile(rf"(\\{{0,2}})(\{{{NAME}\}})")

_HOLE = "\0"
_LITTLE_WORD = (
    r"(?:the|an?|that|if|when|because|since|and|but|or|of|for|in|on|at|to|by|from|with|than|as|is)\b"
)
_QUOTED_HOLE = re.compile(rf"""["'`“‘「『\[<]{_HOLE}["'`”’」』\]>]|\b({_LITTLE_WORD} )\({_HOLE}\)""")
_ASIDE = re.compile(r" ?(?:[(（][^()（）]*[)）]|\[[^\[\]]*\])")
# What follows the last sentence or a colon, and only lists values: `Failed. id: {}, name: {}`.
_LISTING = re.compile(
    rf"(?:(?<=[.。!])|[:：]|(?= \w{{1,30}}(?:=|_\w{{1,30}}:)))"
    rf"(?:[ ,、]*+(?:[\w -]{{1,30}}[:：=] ?)?{_HOLE}){{1,20}}[ .。]*$"
)
# A value between a noun and its verb or particle only says which one: `Order {} was`, `注文 {} が`.
_WHICH_ONE = re.compile(
    rf"(?i)\b(?!{_LITTLE_WORD})"
    rf"([a-z]+)\s{_HOLE}(?=\s(?:is|are|was|were|has|have|does|did|can|could|must|already|not)(?:not|n't)?\b)"
    rf"|([\u30a1-\u30fc\u4e00-\u9fffA-Z])\s?{_HOLE}\s?(?=[がはをのに])"
)


def numbered_name(number: int) -> str:
    return f"value{number}"


def with_named_placeholders(message: str, reserved: Container[str]) -> str:
    """In the registry's spelling. A name that is `reserved`, in lower case, gets `_value` after it."""
    texts, keys = _split(message)
    names = [f"{key}_value" if key.lower() in reserved else key for key in keys]
    # What only looks like a placeholder stays text, and so does a backslash before one.
    texts = [_LOOKS_NAMED.sub(r"\\\2", text) for text in texts]
    before = [re.sub(r"\\\Z", r"\\\\", text) for text in texts[:-1]]
    return "".join(f"{text}{{{name}}}" for text, name in zip(before, names, strict=True)) + texts[-1]


def without_placeholders(message: str) -> str:
    """Values in brackets or at the end are dropped, and `…` stands for one that the sentence needs."""
    texts, keys = _split(message)
    if not keys:
        return texts[0]
    text = _QUOTED_HOLE.sub(rf"\1{_HOLE}", _HOLE.join(texts))
    outside = _ASIDE.sub(lambda aside: "" if _HOLE in aside[0] else aside[0], text)
    shorter = _WHICH_ONE.sub(r"\1\2", _LISTING.sub("", outside)).strip(" :：,、")
    text = _LOOKS_NAMED.sub(_HOLE, shorter if re.search(r"\w", shorter) else text)
    if _HOLE in text or len(text) > LONGEST_TITLE:
        text = opening_sentence(text)
    text = re.sub(rf"{_HOLE}(?:[ ./:,-]?{_HOLE})*\.?", "…", text)
    return text if re.search(r"\w", text) else ""


def _split(message: str) -> tuple[list[str], list[str]]:
    """The runs of text, and the name of the placeholder between each two."""
    message = _ALTERNATIVES.sub(_other_form, message)
    spelling = next((name for name, pattern in _SPELLINGS.items() if pattern.search(message)), "braces")
    parts = _SPELLINGS[spelling].split(message)
    texts, keys = parts[::2], parts[1::2]
    unnamed = count(1)
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys), 1)}

    def name(key: str | None) -> str:
        if not key:
            return numbered_name(next(unnamed))
        if not key.isascii():  # a param's name is ASCII
            return numbered_name(numbers[key])
        if key.isdigit():
            return numbered_name(int(key) if spelling in ("printf", "numbered") else int(key) + 1)
        return re.sub("[.-]", "_", key)

    texts = [text.replace("%%", "%") for text in texts] if spelling == "printf" else texts
    return texts, [name(key) for key in keys]


def _other_form(found: re.Match[str]) -> str:
    key, kind, form = found.groups()
    return form if kind == "select" else form.replace("#", f"{{{key}}}")
