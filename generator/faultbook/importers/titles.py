"""Making a title for an error whose message holds values, or that has no message."""

import re

from faultbook.importers.plain_text import LONGEST_TITLE, opening_sentence
from faultbook.runtime.core.messages import fill, placeholders
from faultbook.translations.gaps import NO_TITLE as NO_TITLE
from faultbook.yaml_files.writer import commented

_WORD = re.compile("[A-Z]+[0-9]?(?![a-z])|[A-Z]?[a-z]+[0-9]?")
_NOT_WORDS = re.compile("(?<![A-Za-z])[0-9]|[^A-Za-z0-9_-]")
_CLASS_MARK = re.compile("^Err(?=[A-Z])|Exception$")


def title_from_name(name: str) -> str | None:
    """Turn `ShelfNotFound` or `shop.SHELF_NOT_FOUND` into "Shelf not found".

    Return None for a name with fewer than two words, or with a number such as that of `AUTH_ERR_01`.
    """
    name = _CLASS_MARK.sub("", name.rpartition(".")[2])
    words = _WORD.findall(name)
    if _NOT_WORDS.search(name) or sum(len(word) > 1 and word.isalpha() for word in words) < 2:
        return None
    has_acronyms = not name.isupper()  # as `InvalidURL` has
    title = " ".join(word if has_acronyms and word[1:].isupper() else word.lower() for word in words)
    return title[0].upper() + title[1:]


def title_from_message(message: str) -> str | None:
    """Put `…` for every value, and shorten a long message to its first sentence.

    Return None if no word is left.
    """
    title = fill(message, dict.fromkeys(placeholders(message), "…"))
    if len(title) > LONGEST_TITLE or "\n" in title:
        title = opening_sentence(title)
    return title if re.search(r"\w", title) else None


def stand_in_title(name: str, locale: str) -> str:
    """Make a title of the entry's name, with a comment that says so."""
    return commented((is_english(locale) and title_from_name(name.rpartition("/")[2])) or name, NO_TITLE)


def has_stand_in_title(name: str, title: str, file_text: str) -> bool:
    return f"# {NO_TITLE}" in file_text and title in (name, stand_in_title(name, "en"))


def is_english(locale: str) -> bool:
    return locale.partition("-")[0] == "en"
