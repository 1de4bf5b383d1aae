"""Writing Markdown that reads the same in CommonMark, GitHub's dialect and MDX.

A registry's prose is rendered to HTML as it is for the site, and that HTML is written back as Markdown. The
result means what the site shows. It has nothing that MDX lacks, such as indented code or `<https://…>`, and
nothing that could affect the text after it, such as an unclosed fence or the definition of a link.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from html import unescape
from itertools import groupby
from typing import NamedTuple

from faultbook.common.prose import escaped, to_html

# This matches text that needs no escaping. A full stop is safe except in `www.`, and so is a colon before
# a space.
_PLAIN = r"[^\\`*\[\]<~|_&{}$:.\x00-\x1f]++|\.(?<![wW]{3}\.)|: "
_SIMPLE_TEXT = re.compile(rf"(?:{_PLAIN}|(?<=[^\W_])_(?=[^\W_]))*+")  # `_` inside a word is no emphasis.
# Most prose is one simple line, which `prose` would return unchanged. A large site saves much time by asking.
is_portable_line = re.compile(
    rf"(?!import|export)(?=[^\W\d])(?:{_PLAIN}|`[^`|\x00-\x1f]++`(?!`))++(?<! )"
).fullmatch
_SIMPLE_CODE = re.compile(r"[^`| \x00-\x1f]++")
_LINE_BREAKS = re.compile(r"[\t\n\r]+")
# A bare URL would become a link that includes any backslash after it. Portals read `:name` as a directive.
_ADDRESS_OR_DIRECTIVE = re.compile(r":(?=[^\s])|(?<=[wW]{3})\.")
_BLOCK_START = re.compile(r"[#>+=-]|[0-9]+[.)](?= |$)|(?:import|export)\b")
_BARE_PIPE = re.compile(r"(?<!\\)\|")
_BACKTICKS = re.compile("`+")
_LANGUAGE = re.compile(r"[\w+#.-]+")
_TOKEN = re.compile(r"<(/?)(\w+)([^>]*)>|([^<]+)")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_RULE = "___"
_INLINE = frozenset(("", "a", "br", "code", "em", "img", "strong"))
# Docusaurus runs a block with this label as MDX.
_RUN_BY_PORTALS = "mdx-code-block"


def text(plain: str) -> str:
    """Escape plain text for use inside a line."""
    if _SIMPLE_TEXT.fullmatch(plain):
        return plain
    return _ADDRESS_OR_DIRECTIVE.sub(r"\\\g<0>", escaped(_LINE_BREAKS.sub(" ", plain), also="]{}$"))


def paragraph(line: str) -> str:
    """Escape the start of a line of Markdown, if it would otherwise open a heading, a list or the like."""
    line = line.strip(" ")
    if not (start := _BLOCK_START.match(line)):
        return line
    if line[0].isalpha():  # A backslash escapes only punctuation.
        return f"&#{ord(line[0])};{line[1:]}"
    return f"{line[: start.end() - 1]}\\{line[start.end() - 1 :]}"


def is_line(markdown: str) -> bool:
    """Say whether the Markdown is a paragraph of one line, which fits in a table's cell."""
    return "\n" not in markdown and markdown != _RULE and not _BLOCK_START.match(markdown)


def heading(level: int, line: str) -> str:
    line = line.strip(" ")
    return f"{'#' * level} {line[:-1] + '&#35;' if line.endswith('#') else line}"


def code(plain: str) -> str:
    """Write plain text as a code span."""
    if _SIMPLE_CODE.fullmatch(plain):
        return f"`{plain}`"
    plain = _LINE_BREAKS.sub(" ", plain)
    if "\\|" in plain:  # A code span cannot hold these two characters inside a table.
        return f"<code>{text(plain)}</code>"
    fence = _fence(plain, 1)
    pad = " " if plain.strip(" ") and (plain[0] in "` " or plain[-1] in "` ") else ""
    return f"{fence}{pad}{plain}{pad}{fence}"


def code_block(plain: str, language: str) -> str:
    plain, fence = plain.removesuffix("\n"), _fence(plain, 3)
    is_label = _LANGUAGE.fullmatch(language) and language != _RUN_BY_PORTALS
    return f"{fence}{language if is_label else ''}\n{plain}\n{fence}"


def _fence(plain: str, least: int) -> str:
    """Return a run of backticks that is longer than any in the text, and has at least `least`."""
    longest = max(map(len, _BACKTICKS.findall(plain))) if "`" in plain else 0
    return "`" * max(least, longest + 1)


def link(label: str, url: str, title: str = "") -> str:
    """Write a link. `label` must be Markdown already, and `url` must be percent-encoded."""
    target = url.replace("(", "%28").replace(")", "%29").replace("&", "&amp;")
    if title:
        target += ' "' + text(title).replace('"', "&quot;") + '"'
    return f"[{label}]({target})"


def items(bodies: Iterable[str], start: int | None = None, *, follows_list: bool = False) -> str:
    """Write a list, which is numbered if it has a `start`.

    With `follows_list` it gets another kind of marker, so that it does not join the list before it.
    """
    bullet, stop = ("+ ", ") ") if follows_list else ("- ", ". ")
    lines = []
    for number, body in enumerate(bodies, start or 0):
        marker = bullet if start is None else f"{number}{stop}"
        lines.append(marker + (re.sub(r"\n(?=.)", "\n" + " " * len(marker), body) if "\n" in body else body))
    return "\n".join(lines)


def table(rows: Sequence[Sequence[str]], alignments: Sequence[str] = ()) -> str:
    """Write a table whose first row is the head. Each cell must be one line of Markdown."""
    rule = [{"left": ":--", "center": ":-:", "right": "--:"}.get(side, "---") for side in alignments]
    return "\n".join(map(_row, (rows[0], rule or ["---"] * len(rows[0]), *rows[1:])))


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(_BARE_PIPE.sub(r"\\|", cell) if "|" in cell else cell for cell in cells) + " |"


class _HtmlNode(NamedTuple):
    tag: str  # A run of text has an empty tag.
    attributes: dict[str, str]
    children: list["_HtmlNode"]
    markdown: str = ""  # A run of text holds its unescaped text here.


def prose(markdown: str, address: Callable[[str], str]) -> str:
    """Rewrite a registry's CommonMark as portable Markdown. `address` maps each link's URL to a new one."""
    # This uses a stack rather than recursion, because prose may be nested to any depth.
    open_nodes = [_HtmlNode("", {}, [])]
    for closing, tag, rest, run in _TOKEN.findall(to_html(markdown)):
        if run:
            open_nodes[-1].children.append(_HtmlNode("", {}, [], unescape(run)))
            continue
        if not closing:
            attributes = {name: unescape(value) for name, value in _ATTRIBUTE.findall(rest)} if rest else {}
            open_nodes.append(_HtmlNode(tag, attributes, []))
        if closing or rest.endswith("/"):
            node = open_nodes.pop()
            parent = open_nodes[-1]
            parent.children.append(node._replace(markdown=_markdown_of(node, parent, address)))
    return _blocks(open_nodes[0].children)


def _markdown_of(node: _HtmlNode, parent: _HtmlNode, address: Callable[[str], str]) -> str:
    """Write an HTML element as Markdown. Its children must have their Markdown already."""
    attributes, children = node.attributes, node.children
    match node.tag:
        case "p":
            return paragraph(_line(children))
        case "code":
            plain = "".join(child.markdown for child in children)
            if parent.tag == "pre":
                return code_block(plain, attributes.get("class", "").removeprefix("language-"))
            return code(plain)
        case "pre":
            return children[0].markdown
        case "a":
            return link(_line(children), address(attributes["href"]), attributes.get("title", ""))
        case "img":
            return "!" + link(
                text(attributes["alt"]), address(attributes["src"]), attributes.get("title", "")
            )
        case "h3":
            return heading(3, _line(children))
        case "br":
            return "<br />"
        case "hr":
            return _RULE
        case "li":
            return _blocks(children)
        case "blockquote":
            return "> " + _blocks(children).replace("\n", "\n> ")
        case "ul" | "ol":
            before = next((sibling for sibling in reversed(parent.children) if sibling.tag), None)
            return items(
                [child.markdown for child in _elements(node)],
                int(attributes.get("start", 1)) if node.tag == "ol" else None,
                follows_list=bool(before and re.match(r"- |[0-9]+\. ", before.markdown)),
            )
        case "table":
            rows = [_elements(row) for part in _elements(node) for row in _elements(part)]
            alignments = [cell.attributes.get("align", "") for cell in rows[0]]
            return table([[cell.markdown for cell in row] for row in rows], alignments)
        case _:
            return _line(children)


def _elements(node: _HtmlNode) -> list[_HtmlNode]:
    return [child for child in node.children if child.tag]


def _blocks(nodes: Sequence[_HtmlNode]) -> str:
    """Join nodes as blocks. Each run of inline nodes becomes a paragraph."""
    blocks: list[str] = []
    for is_inline, group in groupby(nodes, lambda node: node.tag in _INLINE):
        run = list(group)
        blocks += [paragraph(_line(run))] if is_inline else [node.markdown for node in run]
    return "\n\n".join(filter(None, blocks))


def _line(nodes: Sequence[_HtmlNode]) -> str:
    """Join inline nodes, so that no two neighbours together read as some other markup."""
    pieces = [""]
    for index, node in enumerate(nodes):
        piece = node.markdown
        if not node.tag:
            piece = text(piece)
        elif node.tag in ("em", "strong"):
            after = nodes[index + 1] if index + 1 < len(nodes) else _HtmlNode("", {}, [], " ")
            piece = _emphasis(node, pieces[-1][-1:] or " ", "*" if after.tag else after.markdown[:1])
        elif node.tag == "a" and pieces[-1].endswith("!"):
            pieces[-1] = pieces[-1][:-1] + "\\!"
        elif node.tag == "code" and pieces[-1].endswith("`"):
            piece = f"<code>{text(node.children[0].markdown)}</code>"
        pieces.append(piece)
    return "".join(pieces)


def _emphasis(node: _HtmlNode, before: str, after: str) -> str:
    """Write emphasis with stars where every dialect is sure to read them, and otherwise with an HTML tag.

    Some dialects show the stars of `**「上限」**を`. `before` and `after` are the neighbouring characters.
    """
    inside, stars = node.markdown, "*" if node.tag == "em" else "**"
    is_bare = inside[:1].isalnum() and inside[-1:].isalnum() and "*" not in before + inside + after
    return f"{stars}{inside}{stars}" if is_bare else f"<{node.tag}>{inside}</{node.tag}>"
