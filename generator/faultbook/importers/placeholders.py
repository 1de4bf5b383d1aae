"""Placeholders as other programs spell them, as `{name}`; and a message without them, as a title."""

import re
from collections.abc import Container
from itertools import count

from faultbook.importers.plain_text import LONGEST_TITLE, opening_sentence
from faultbook.runtime.messages import NAME

_KEY = r"[A-Za-z_][A-Za-z0-9_.-]*"
_CONVERSION = r"[-+0#]?[0-9]*(?:\.[0-9]+)?l{0,2}[sdifuxvq@](?![A-Za-z])"
_FORMAT = r"(?:![rs])?(?::[^{}\s]{1,12}|, ?(?:number|date|time)[^{}]{0,40})?"
# A message has one spelling: the first of these that it holds. The others are text in it.
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?<!\{{)[%$#]?\{{(?P<key>{_KEY}|[0-9]{{0,2}}){_FORMAT}\}}",
        rf"\{{\{{ ?\.?(?P<key>{_KEY}|[0-9]{{1,2}}) ?\}}\}}",
        rf"(?<!%)%(?:\(?(?P<key>(?<=\(){_KEY}(?=\))|[1-9][0-9]?(?=\$))[)$])?{_CONVERSION}",
        r"(?<!%)%(?P<key>[1-9]|1[0-9])(?![0-9A-F])",  # but `%20` and `%2F` are parts of URLs
        rf"<(?!br>)(?P<key>{_KEY})>(?!.{{0,200}}</(?P=key)>)",
    )
]
_BRACES, _, _PRINTF, _NUMBERED, _ = _SPELLINGS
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
        return message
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
    spelling = next((each for each in _SPELLINGS if each.search(message)), _BRACES)
    parts = spelling.split(message)
    unnamed = count(1)
    first_number = 1 if spelling in (_PRINTF, _NUMBERED) else 0

    def name(key: str | None) -> str:
        if not key or key.isdigit():
            return numbered_name(int(key) + 1 - first_number if key else next(unnamed))
        return re.sub("[.-]", "_", key)

    texts = [text.replace("%%", "%") for text in parts[::2]] if spelling is _PRINTF else parts[::2]
    return texts, [name(key) for key in parts[1::2]]
