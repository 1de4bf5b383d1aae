"""A cell's text as CommonMark that shows the same thing."""

import re
from collections.abc import Callable

from faultbook.common.prose import escaped, text_of, to_html
from faultbook.tables.rows import ITEM_MARK

_FENCED_CODE = re.compile(r"(?m)^(```[\w+-]*\n(?:(?!```).*\n)*```)$")
# Nobody types a code span or a link by accident, so they stay. All other punctuation is just that.
_MEANT = re.compile(r"((?<!`)`[^`\n]+`(?!`)|\[[^\[\]\n\\]+\]\((?:https?://|\.{0,2}/|#)[^\s()<>\\`]*\))")
_BLOCK_START = re.compile(r"^([0-9]{1,9}(?=[.)](?:\s|$))|(?=[-+=#>:]))")
_MAY_BE_MARKUP = re.compile(r"[\\`*\[<~_&\n]|^[-+#>0-9]")
_SENTENCE = re.compile(
    r".{10,}?(?:(?<!\b[a-z])(?<!etc)[.!?](?= [A-Z])|[.!?](?=\n)|。|(?=\n\n)|\Z)", re.DOTALL
)
LONGEST_TITLE = 120


def as_markdown(text: str) -> str:
    text = text.strip()
    if not _MAY_BE_MARKUP.search(text) or ("\n" not in text and _shows_as_typed(text)):
        return text
    blocks: list[str] = []
    for index, part in enumerate(_FENCED_CODE.split(text)):
        blocks += [part] if index % 2 else map(_paragraph, re.split(r"\n\s*\n", part.strip()))
    return "\n\n".join(filter(None, blocks))


def with_hard_breaks(markdown: str) -> str:
    """Keep each line of a cell on its own line when the Markdown is shown."""
    return re.sub(r"(?<=[^\n])\n(?=[^\n])(?![-*] |[0-9]+\. )", "\\\\\n", markdown.strip())


def as_items(text: str, to_markdown: Callable[[str], str] = as_markdown) -> tuple[str, ...]:
    """Split a text at each bullet or number that starts a line."""
    return tuple(to_markdown(item) for item in ITEM_MARK.split(text) if item.strip())


def fits_title(text: str) -> bool:
    return len(text) <= LONGEST_TITLE and "\n" not in text and "](" not in text and "`" not in text


def first_sentence(markdown: str) -> str | None:
    """Return the first sentence as plain text, if it is short enough for a title."""
    sentence = opening_sentence(text_of(to_html(markdown).partition("</p>")[0]).strip())
    return sentence if 0 < len(sentence) <= LONGEST_TITLE else None


def opening_sentence(text: str) -> str:
    return match[0] if (match := _SENTENCE.match(text)) else text


def _shows_as_typed(line: str) -> bool:
    markup = to_html(line)
    return markup.startswith("<p>") and markup.count("<") == 2 and text_of(markup) == line


def _paragraph(text: str) -> str:
    lines = (_line(line.strip()) for line in text.split("\n"))
    return "\\\n".join(_BLOCK_START.sub(r"\1\\", line) for line in lines)


def _line(text: str) -> str:
    parts = _MEANT.split(text)
    # A `!` before a link would make it an image.
    parts[::2] = [re.sub(r"!\Z", r"\\!", escaped(plain)) for plain in parts[:-1:2]] + [escaped(parts[-1])]
    return "".join(parts)
