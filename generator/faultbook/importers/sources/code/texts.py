"""The text of string literals and of comments, without the marks that the language puts around it."""

import codecs
import html
import re
from collections.abc import Callable
from contextlib import suppress

from faultbook.common.cjk import joins_without_space
from faultbook.importers.sources.code.syntax import SyntaxNode

_OPENING = re.compile(r'[A-Za-z$@]*("{3,}(?=[\s\S]*""")|\'\'\'|["\'`])')
_ESCAPE = re.compile(r"(?s)\\(u\{\w+\}|N\{.+?\}|u\w{4}|U\w{8}|x\w\w|[0-7]{1,3}|.)")
_DOLLAR_NAME = re.compile(r"(?<!\\)\$([A-Za-z_]\w*)")
_WRAPPED_LINE = re.compile(r"(?<=(\S))[ \t]*\n[ \t]*(?![-*] |[0-9]+\. )(?=(\S))")
_COMMENT_MARKS = re.compile(r"(?m)\A/\*+|\*+/\Z|^[ \t]*(?://+|#:?|\*(?!/))")
_DEPRECATION = re.compile(r"(?m)@deprecated\b|^\s*(?:Deprecated:|\.\. deprecated::)")
# Tags such as `@since` and sections such as `Args:` follow the prose, and are meant for programmers.
_AFTER_PROSE = re.compile(
    r"(?ms)^\s*(?:@\w|:\w+[ :]|(?:Args|Attributes|Deprecated):|\.\. |<(?:param|returns|seealso)\b).*"
)
_NAME_IN_PROSE = re.compile(
    r'\{@\w+\s+#?([^}]*)\}|<see\s+\w+="([^"]*)"\s*/>|<c(?:ode)?>(.*?)</c(?:ode)?>|``([^`\n]+)``'
)
_NOT_FOR_READERS = re.compile(r"\W+(?:noqa|nolint|type:|pylint|pragma|eslint|TODO|FIXME|HACK|XXX)")
_PARAGRAPH_TAG = re.compile(r"</?(?:summary|remarks|para|p)>")


def string_text(string: SyntaxNode, fill: Callable[[SyntaxNode | str], str]) -> str:
    """Return what a string literal says. `fill` gives the text for each expression or `$name` in it."""
    language, content = string.file.language, string.file.content
    opening = _OPENING.match(string.text)
    if opening is None:
        return string.text

    def decode(piece: bytes) -> str:
        text = _unwrap(piece.decode())
        if language.has_dollar_names:
            text = _DOLLAR_NAME.sub(lambda found: fill(found[1]), text)
        if "@" in opening[0]:
            return text.replace('""', '"')
        return text if "\\" not in text or re.match(language.raw_strings, opening[0]) else _unescape(text)

    text, start = "", string.raw.start_byte + opening.end()
    for expression in string.parts("interpolations"):
        braces = expression.raw.parent or expression.raw
        text += decode(content[start : braces.start_byte]) + fill(expression)
        start = braces.end_byte
    return text + decode(content[start : string.raw.end_byte - len(opening[1])])


def documentation(declaration: SyntaxNode, annotations: list[SyntaxNode]) -> tuple[str, bool]:
    """Return the prose that documents a declaration, and whether it says that this is deprecated."""
    if docstring := declaration.part("docstring"):
        text = docstring.text.lstrip("rRuU").strip("\"'")
    else:
        text = "\n".join(_COMMENT_MARKS.sub("", comment) for comment in _comments(declaration, annotations))
    if not text:
        return "", False
    prose = _PARAGRAPH_TAG.sub("\n\n", _AFTER_PROSE.sub("", text))
    prose = _NAME_IN_PROSE.sub(lambda found: f"`{found[found.lastindex or 0]}`", prose)
    return html.unescape(_unwrap(prose)).strip(), _DEPRECATION.search(text) is not None


def _comments(declaration: SyntaxNode, annotations: list[SyntaxNode]) -> list[str]:
    """Return the doc comments right above a declaration, or else the comment after it on its line."""
    file = declaration.file
    above: list[str] = []
    row = min(node.row for node in (declaration, *annotations))
    while (comment := file.comment_ending(row - 1)) and not comment.text_before.strip():
        if comment.text.startswith(file.language.doc_comments):
            above.insert(0, comment.text.strip())
        row = comment.row
        if comment.text.startswith("/*"):
            break
    if above and "//" in file.language.doc_comments and _is_heading(above[0], declaration):
        above = []
    after = None if above else file.comment_ending(declaration.raw.end_point[0])
    return [text for text in ([after.text.strip()] if after else above) if not _NOT_FOR_READERS.match(text)]


def _is_heading(comment: str, declaration: SyntaxNode) -> bool:
    """Tell whether a plain comment omits the name, and heads declarations that follow without a gap."""
    sibling = declaration.raw.next_named_sibling
    while sibling and sibling.start_point[0] == declaration.raw.end_point[0]:  # It is a comment on that line.
        sibling = sibling.next_named_sibling
    is_run = sibling and not sibling.is_extra and sibling.start_point[0] == declaration.raw.end_point[0] + 1
    return bool(is_run) and declaration.name not in comment


def _unwrap(text: str) -> str:
    """Join the lines of each paragraph, which were only wrapped to fit the source file."""
    if "\n" not in text:
        return text
    text = re.sub(r"(?<!\\)\\\n", "", text)
    text = _WRAPPED_LINE.sub(
        lambda at: "" if joins_without_space(*at.groups(), in_japanese=False) else " ", text
    )
    return re.sub(r"[ \t]*\n[ \t]*", "\n", re.sub(r"\n\s*\n", "\n\n", text))


def _unescape(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        with suppress(ValueError):
            if escape[1].startswith("u{"):
                return chr(int(escape[1][2:-1], 16))
            if escape[1][0] in "abfnrtvxuUN01234567":
                return codecs.decode(escape[0], "unicode_escape")
        return escape[0] if escape[1].isalnum() else escape[1]

    # Java and JavaScript write an emoji as two escapes, which UTF-16 joins into one character.
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
