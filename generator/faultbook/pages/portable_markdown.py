"""Text as Markdown that reads the same in CommonMark, GitHub's dialect and MDX.

A registry's prose is spelled anew from the site's HTML, so it means what it means there. That leaves
nothing that MDX lacks (indented code, `<https://…>`), and nothing that could reach into the text after it
(an open fence, a link's definition).
"""

import re
from collections.abc import Callable, Iterable, Sequence
from html import unescape
from itertools import groupby
from typing import NamedTuple

from faultbook.common.prose import escaped, to_html

# What needs no change. A full stop is safe except in `www.`, and a colon before a space.
_PLAIN = r"[^\\`*\[\]<~|_&{}$:.\x00-\x1f]++|\.(?<![wW]{3}\.)|: "
_SIMPLE_TEXT = re.compile(f"(?:{_PLAIN})*+")
_SIMPLE_LINE = re.compile(rf"(?!import|export)(?=[^\W\d])(?:{_PLAIN}|`[^`|\x00-\x1f]++`(?!`))++(?<! )")
_SIMPLE_CODE = re.compile(r"[^`| \x00-\x1f]++")
_LINE_BREAKS = re.compile(r"[\t\n\r]+")
# A bare address would take the backslashes after it as its own, and `:name` is a directive in portals.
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
    """Plain text, for the inside of a line."""
    if _SIMPLE_TEXT.fullmatch(plain):
        return plain
    return _ADDRESS_OR_DIRECTIVE.sub(r"\\\g<0>", escaped(_LINE_BREAKS.sub(" ", plain), also="]{}$"))


def paragraph(line: str) -> str:
    """A line of Markdown, kept from opening any other block."""
    line = line.strip(" ")
    if not (start := _BLOCK_START.match(line)):
        return line
    if line[0].isalpha():  # only punctuation takes a backslash
        return f"&#{ord(line[0])};{line[1:]}"
    return f"{line[: start.end() - 1]}\\{line[start.end() - 1 :]}"


def is_line(markdown: str) -> bool:
    """Whether it is one paragraph, which fits in a table's cell."""
    return "\n" not in markdown and markdown != _RULE and not _BLOCK_START.match(markdown)


def heading(level: int, line: str) -> str:
    line = line.strip(" ")
    return f"{'#' * level} {line[:-1] + '&#35;' if line.endswith('#') else line}"


def code(plain: str) -> str:
    if _SIMPLE_CODE.fullmatch(plain):
        return f"`{plain}`"
    plain = _LINE_BREAKS.sub(" ", plain)
    if "\\|" in plain:  # no code span in a table can hold it
        return f"<code>{text(plain)}</code>"
    fence = _fence(plain, 1)
    pad = " " if plain.strip(" ") and (plain[0] in "` " or plain[-1] in "` ") else ""
    return f"{fence}{pad}{plain}{pad}{fence}"


def code_block(plain: str, language: str) -> str:
    plain, fence = plain.removesuffix("\n"), _fence(plain, 3)
    is_label = _LANGUAGE.fullmatch(language) and language != _RUN_BY_PORTALS
    return f"{fence}{language if is_label else ''}\n{plain}\n{fence}"


def _fence(plain: str, least: int) -> str:
    longest = max(map(len, _BACKTICKS.findall(plain))) if "`" in plain else 0
    return "`" * max(least, longest + 1)


def link(label: str, url: str, title: str = "") -> str:
    """`label` is Markdown, and `url` is percent-encoded."""
    target = url.replace("(", "%28").replace(")", "%29").replace("&", "&amp;")
    if title:
        target += ' "' + text(title).replace('"', "&quot;") + '"'
    return f"[{label}]({target})"


def items(bodies: Iterable[str], start: int | None = None, *, follows_list: bool = False) -> str:
    """Numbered if it has a `start`. Another kind of marker keeps it from joining the list before it."""
    bullet, stop = ("+ ", ") ") if follows_list else ("- ", ". ")
    lines = []
    for number, body in enumerate(bodies, start or 0):
        marker = bullet if start is None else f"{number}{stop}"
        lines.append(marker + (re.sub(r"\n(?=.)", "\n" + " " * len(marker), body) if "\n" in body else body))
    return "\n".join(lines)


def table(rows: Sequence[Sequence[str]], alignments: Sequence[str] = ()) -> str:
    """The first row is the head. Each cell is one line of Markdown."""
    rule = [{"left": ":--", "center": ":-:", "right": "--:"}.get(each, "---") for each in alignments]
    return "\n".join(map(_row, (rows[0], rule or ["---"] * len(rows[0]), *rows[1:])))


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(_BARE_PIPE.sub(r"\\|", cell) if "|" in cell else cell for cell in cells) + " |"


class _Node(NamedTuple):
    tag: str  # empty for text
    attributes: dict[str, str]
    children: list["_Node"]
    markdown: str = ""  # of text, the text itself


def prose(markdown: str, address: Callable[[str], str]) -> str:
    """A registry's CommonMark. `address` says where each link is to lead."""
    if _SIMPLE_LINE.fullmatch(markdown):  # most prose is, and a large site cannot wait for the rest
        return markdown
    # No recursion: prose may be nested to any depth.
    open_nodes = [_Node("", {}, [])]
    for closing, tag, rest, run in _TOKEN.findall(to_html(markdown)):
        if run:
            open_nodes[-1].children.append(_Node("", {}, [], unescape(run)))
            continue
        if not closing:
            attributes = {name: unescape(value) for name, value in _ATTRIBUTE.findall(rest)} if rest else {}
            open_nodes.append(_Node(tag, attributes, []))
        if closing or rest.endswith("/"):
            node = open_nodes.pop()
            spelled = _spelled(node, open_nodes[-1], address)
            open_nodes[-1].children.append(node._replace(markdown=spelled))
    return _blocks(open_nodes[0].children)


def _spelled(node: _Node, parent: _Node, address: Callable[[str], str]) -> str:
    """An element whose children have been spelled."""
    attributes, children = node.attributes, node.children
    match node.tag:
        case "p":
            return paragraph(_line(children))
        case "code":
            plain = "".join(each.markdown for each in children)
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
            before = next((each for each in reversed(parent.children) if each.tag), None)
            return items(
                [each.markdown for each in _elements(node)],
                int(attributes.get("start", 1)) if node.tag == "ol" else None,
                follows_list=bool(before and re.match(r"- |[0-9]+\. ", before.markdown)),
            )
        case "table":
            rows = [_elements(row) for part in _elements(node) for row in _elements(part)]
            alignments = [cell.attributes.get("align", "") for cell in rows[0]]
            return table([[cell.markdown for cell in row] for row in rows], alignments)
        case _:
            return _line(children)


def _elements(node: _Node) -> list[_Node]:
    return [each for each in node.children if each.tag]


def _blocks(nodes: Sequence[_Node]) -> str:
    blocks: list[str] = []
    for is_inline, group in groupby(nodes, lambda node: node.tag in _INLINE):
        run = list(group)
        blocks += [paragraph(_line(run))] if is_inline else [node.markdown for node in run]
    return "\n\n".join(filter(None, blocks))


def _line(nodes: Sequence[_Node]) -> str:
    pieces = [""]
    for index, node in enumerate(nodes):
        piece = node.markdown
        if not node.tag:
            piece = text(piece)
        elif node.tag in ("em", "strong"):
            after = nodes[index + 1] if index + 1 < len(nodes) else _Node("", {}, [], " ")
            piece = _emphasis(node, pieces[-1][-1:] or " ", "*" if after.tag else after.markdown[:1])
        elif node.tag == "a" and pieces[-1].endswith("!"):
            pieces[-1] = pieces[-1][:-1] + "\\!"
        elif node.tag == "code" and pieces[-1].endswith("`"):
            piece = f"<code>{text(node.children[0].markdown)}</code>"
        pieces.append(piece)
    return "".join(pieces)


def _emphasis(node: _Node, before: str, after: str) -> str:
    """Stars where every dialect is sure to read them, and a tag elsewhere, as in `**「上限」**を`."""
    inside, stars = node.markdown, "*" if node.tag == "em" else "**"
    is_bare = inside[:1].isalnum() and inside[-1:].isalnum() and "*" not in before + inside + after
    return f"{stars}{inside}{stars}" if is_bare else f"<{node.tag}>{inside}</{node.tag}>"
