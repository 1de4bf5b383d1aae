"""The styles in which other programs mark the values in a message, and choosing one for a file."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from faultbook.runtime.core.messages import NAME


class Message(NamedTuple):
    """A message, split at its values. It has one more run of text than it has names."""

    texts: list[str]
    names: list[str]


class InvalidMessageError(ValueError):
    """The message breaks the rules of the style, as `%Y-%m-%d` does those of printf."""


class ChoiceError(ValueError):
    """The message chooses its words by a value, which a registry cannot express."""


# Each pattern finds the marks of one style, and says what each is by its group:
# `key` is a value's name or number, `text` is escaped text, and `invalid` and `choice` refuse the message.
_KEY = r"[^\W\d][\w.-]{0,60}"
_NUMBER = "[0-9]{1,2}"
_CHOICE = r"(?P<choice>\{\s*[\w.-]+\s*,\s*(?:choice|plural|select|selectordinal)\s*,)"
_TYPE = r"(?:,\s*(?:number|date|time|spellout|ordinal|duration)\s*(?:,[^{}]*)?)?"
_PYTHON_FORMAT = r"(?:![rsa])?(?:,-?[0-9]+(?=:))?(?::[^{}\s]{1,20})?"
# A doubled apostrophe or a list of cases shows that a message is MessageFormat's or ICU's.
_NOT_PYTHON = r"(?P<invalid>\w''\w|\{\s*[\w.-]+\s*,\s*(?:choice|plural|select|number|date|time))"
_PRINTF_KEY = rf"[(<\[]?(?P<key>(?<=[(<\[])(?:{_KEY}|[1-9])(?=[)>\]])|[1-9][0-9]?(?=\$))[)>\]$]"
# `%dms` is a number and its unit, but `50%sure`, `%2c` and `%e3` are no conversions.
_CONVERSION = (
    r"(?:[-+0#]?[0-9]*(?:\.[0-9]+)?(?:l{0,2}|z)(?:[sdifuxvqrgopwtSTX@]|(?<![0-9])[ceb](?![0-9]))(?![A-Za-z])"
    r"|(?<![0-9]%)(?:[sd]|\.[0-9]f))"
)


def _split(pattern: re.Pattern[str], first_number: int, message: str) -> Message:
    """Split a message at the marks that the pattern finds. `first_number` is that of the first value."""
    texts, keys, end = [""], [], 0
    for mark in pattern.finditer(message):
        groups = mark.groupdict()
        if groups.get("choice"):
            raise ChoiceError
        if groups.get("invalid"):
            raise InvalidMessageError
        texts[-1] += message[end : mark.start()]
        end = mark.end()
        if escaped := groups.get("text") or groups.get("quoted"):
            texts[-1] += escaped.replace("''", "'")
        else:
            keys.append(groups["key"] or "")
            texts.append("")
    texts[-1] += message[end:]
    if min((int(key) for key in keys if key.isdecimal()), default=0) > 1:  # as in `[0-9]{3}`
        raise InvalidMessageError
    return Message(texts, _param_names(keys, first_number))


def _param_names(keys: Sequence[str], first_number: int) -> list[str]:
    """Name each value. One that has a number, no name, or a name that is not ASCII becomes `valueN`."""
    unnamed = count(1)
    distinct = list(dict.fromkeys(keys))

    def name(key: str) -> str:
        if not key:
            return numbered_name(next(unnamed))
        if key.isdecimal():
            return numbered_name(int(key) + 1 - first_number)
        return re.sub("[.-]", "_", key) if key.isascii() else numbered_name(distinct.index(key) + 1)

    return list(map(name, keys))


def _style(pattern: str, *, first_number: int = 0) -> Callable[[str], Message]:
    return partial(_split, re.compile(pattern), first_number)


def as_text(message: str) -> Message:
    return Message([message], [])


# Each style by its example. Where two fit a file equally well, the earlier one is chosen.
STYLES: Mapping[str, Callable[[str], Message]] = {
    "none": as_text,
    "{{name}}": _style(rf"\{{{{2,3}}-? ?\.?(?P<key>{_KEY}|{_NUMBER})(?:, ?\w+)? ?\}}{{2,3}}"),
    "${name}": _style(rf"\$\{{(?P<key>{_KEY}|{_NUMBER})\}}"),
    "%{name}": _style(rf"%\{{(?P<key>{_KEY})\}}"),
    "{name}": _style(rf"{_NOT_PYTHON}|(?<!\{{)\{{(?P<key>{_KEY}){_PYTHON_FORMAT}\}}"),
    # Java's MessageFormat. An apostrophe inside a word, as in `can't`, is not meant to start a quotation.
    "{0}": _style(
        rf"'(?P<text>')|(?!(?<=\w)'\w)'(?P<quoted>(?:[^'{{}}]|'')*+[{{}}](?:[^']|'')*+)'|{_CHOICE}"
        rf"|\{{(?P<key>{_NUMBER}){_TYPE}\}}"
    ),
    # Python's, C#'s and Rust's: a value has a name, a number or neither, and an apostrophe is only text.
    "{}": _style(
        rf"{_NOT_PYTHON}|(?P<text>[{{}}])(?P=text)|\{{(?P<key>{_KEY}|{_NUMBER}|){_PYTHON_FORMAT}\}}"
    ),
    "icu": _style(
        rf"'(?P<text>')|'(?P<quoted>[{{}}](?:[^']|'')*+)'|{_CHOICE}"
        rf"|\{{\s*(?P<key>{_KEY}|{_NUMBER})\s*{_TYPE}\}}"
    ),
    "%s": _style(rf"%(?P<text>%)|%(?:{_PRINTF_KEY})?{_CONVERSION}|(?P<invalid>%[A-Za-z0-9])", first_number=1),
    "%1": _style(r"%(?P<text>%)|%(?P<key>[1-9]|1[0-9])(?![0-9A-Fa-f])(?:![a-z]{1,2}!)?", first_number=1),
    "<name>": _style(r"<(?!br>)(?P<key>[A-Za-z_][A-Za-z0-9_.-]*)>(?!.{0,200}</(?P=key)>)"),
    "%name%": _style(rf"%(?P<key>{NAME})%"),
}
# Ordinary text is full of these, as in `Bearer <token>` and `%PATH%`.
ONLY_ON_REQUEST = ("<name>", "%name%")
USUAL_STYLES = tuple(style for style in STYLES if style not in ONLY_ON_REQUEST)

_MAY_HOLD_MARK = re.compile("[{%<]")
_PLACEHOLDER = re.compile(rf"(\\{{0,2}})\{{({NAME})\}}")


def style_scores(messages: Iterable[str]) -> dict[str, int]:
    """Count, for each style, the messages that use it, less those that break its rules."""
    scores = dict.fromkeys(STYLES, 0)
    for message in filter(_MAY_HOLD_MARK.search, messages):
        for style, split in STYLES.items():
            try:
                scores[style] += bool(split(message).names)
            except ChoiceError:
                scores[style] += 1
            except InvalidMessageError:
                scores[style] -= 1
    return scores


def numbered_name(number: int) -> str:
    return f"value{number}"


def are_numbered(names: Iterable[str]) -> bool:
    return all(re.fullmatch("value[0-9]+", name) for name in names)


def in_registry_spelling(message: Message) -> str:
    """Write each value as `{name}`, and escape the text that would look like one."""
    texts = [_PLACEHOLDER.sub(r"\\{\2}", text) for text in message.texts]
    before_values = [re.sub(r"\\\Z", r"\\\\", text) for text in texts[:-1]]
    pairs = zip(before_values, message.names, strict=True)
    return "".join(f"{text}{{{name}}}" for text, name in pairs) + texts[-1]


def with_renamed_values(message: str, new_names: Mapping[str, str]) -> str:
    """Rename the placeholders of a message that is in the registry's spelling."""

    def renamed(found: re.Match[str]) -> str:
        escape, name = found.groups()
        return found[0] if escape == "\\" else f"{escape}{{{new_names.get(name, name)}}}"

    return _PLACEHOLDER.sub(renamed, message)
