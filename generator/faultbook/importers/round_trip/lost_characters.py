"""Saving a CSV file swaps each character that its encoding lacks for `?`, or for a similar one."""

import re


def lacking(text: str, encoding: str) -> list[str]:
    """The characters of `text` that do not come back as they were."""
    return [each for each in dict.fromkeys(text) if each.encode(encoding, "replace").decode(encoding) != each]


def is_unicode(encoding: str) -> bool:
    return not lacking("\U0001f600", encoding)


def narrowest_encoding(cell: str, text: str, encoding: str) -> str:
    """A Unicode file may have been CP932 on its way. A `?` in place of what CP932 lacks gives that away."""
    has_more_marks = cell.count("?") > text.count("?")
    return "cp932" if has_more_marks and is_unicode(encoding) and not lacking(cell, "cp932") else encoding


def is_saved_form(cell: str, text: str, encoding: str, *, stand_in: str = ".") -> bool:
    """Whether saving alone may have made `cell` of `text`."""
    if cell == text:
        return True
    encoding = narrowest_encoding(cell, text, encoding)
    # Excel writes a `?` for each half of an emoji.
    lost = {each: stand_in if ord(each) <= 0xFFFF else r"\?{1,2}" for each in lacking(text, encoding)}
    pattern = "".join(lost.get(each) or re.escape(each) for each in text)
    return bool(lost) and re.fullmatch(pattern, cell) is not None
