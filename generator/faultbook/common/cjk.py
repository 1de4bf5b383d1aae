"""Japanese and Chinese put no space between words, so a wrapped line must not gain one."""

import re

# Punctuation, kana, ideographs and full-width forms. Hangul is left out: Korean uses spaces.
_UNSPACED = re.compile(
    "[\u3001-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003134f]"
)
_HIRAGANA = re.compile("[\u3041-\u309f]")


def is_japanese(text: str) -> bool:
    return _HIRAGANA.search(text) is not None


def joins_without_space(before: str, after: str, *, in_japanese: bool) -> bool:
    """Whether a line break between these two characters stands for nothing.

    Japanese prose is full of Latin identifiers, so there one unspaced side is enough.
    """
    sides = [_UNSPACED.match(character) is not None for character in (before, after)]
    return any(sides) if in_japanese else all(sides)


def unwrap(text: str) -> str:
    """`text` on one line."""
    if "\n" not in text:
        return text
    in_japanese = is_japanese(text)
    pieces: list[str] = []
    for line in filter(None, map(str.strip, text.split("\n"))):
        if pieces and not joins_without_space(pieces[-1][-1], line[0], in_japanese=in_japanese):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)
