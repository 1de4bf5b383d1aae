"""Telling an edit from the damage of saving.

A spreadsheet saves each character that the file's encoding lacks as `?`, or as a similar character.
"""

import re


def lacking(text: str, encoding: str) -> list[str]:
    """Return the characters of `text` that the encoding cannot hold."""
    return [
        character
        for character in dict.fromkeys(text)
        if character.encode(encoding, "replace").decode(encoding) != character
    ]


def is_unicode(encoding: str) -> bool:
    return not lacking("\U0001f600", encoding)


def narrowest_encoding(cell: str, text: str, encoding: str) -> str:
    """Return the encoding that the cell has been through.

    A Unicode file may have been CP932 on its way. A `?` in place of a character that CP932 lacks shows that.
    """
    has_more_marks = cell.count("?") > text.count("?")
    return "cp932" if has_more_marks and is_unicode(encoding) and not lacking(cell, "cp932") else encoding


def is_saved_form(cell: str, text: str, encoding: str, *, stand_in: str = ".") -> bool:
    """Say whether saving alone may have turned `text` into `cell`.

    `stand_in` is a pattern for a lost character.
    """
    if cell == text:
        return True
    encoding = narrowest_encoding(cell, text, encoding)
    # Excel writes a `?` for each half of an emoji.
    lost = {
        character: stand_in if ord(character) <= 0xFFFF else r"\?{1,2}"
        for character in lacking(text, encoding)
    }
    pattern = "".join(lost.get(character) or re.escape(character) for character in text)
    return bool(lost) and re.fullmatch(pattern, cell) is not None
