"""Joining wrapped lines.

Japanese and Chinese put no space between words, so a line break must not become one.
"""

import re

# Punctuation, kana, ideographs and full-width forms. Hangul is left out: Korean uses spaces.
_UNSPACED = re.compile(
    "[\u3001-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003134f]"
)
_HIRAGANA = re.compile("[\u3041-\u309f]")


def is_japanese(text: str) -> bool:
    """Say whether the text has hiragana, which only Japanese does."""
    return _HIRAGANA.search(text) is not None


def joins_without_space(before: str, after: str, *, in_japanese: bool) -> bool:
    """Say whether a line break between these two characters is dropped, rather than made a space.

    Japanese prose is full of Latin identifiers, so there it is enough that one of the two is Japanese.
    """
    sides = [_UNSPACED.match(character) is not None for character in (before, after)]
    return any(sides) if in_japanese else all(sides)


def unwrap(text: str) -> str:
    """Join the lines of a text, with a space between two lines only where the language has spaces."""
    if "\n" not in text:
        return text
    in_japanese = is_japanese(text)
    pieces: list[str] = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        if pieces and not joins_without_space(pieces[-1][-1], line[0], in_japanese=in_japanese):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)
