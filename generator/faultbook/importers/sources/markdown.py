"""The tables of a Markdown page, each with its heading as a tag."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from faultbook.common.findings import Place, UserError, warning
from faultbook.importers.plain_text import with_newlines
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.columns import lists_errors
from faultbook.importers.sources.rows import Row
from faultbook.importers.sources.table import Table, read_tables

_NOT_SHOWN = re.compile(r"(?ms)\A---\n.*?\n---\n|^ *<!--.*?(?:-->|\Z)")  # front matter and comments
_LINE_BREAK = re.compile(r"(?i) *(?:<br ?/?>|</(?:p|li)>) *")
_HTML_TABLE = re.compile(r"(?i)\s*<table[\s>]")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
# Any other word in angle brackets is text, such as the placeholder `<name>`.
_LAYOUT = re.compile(
    r"(?i)<!--.*?-->|</?(?:a|b|i|p|em|strong|span|div|ul|ol|li|sup|sub|nobr|wbr)(?: [^<>]*)?/?>"
)


def read_markdown(text: str, file: str, options: Options) -> Source:
    text = _NOT_SHOWN.sub(lambda found: "\n" * found[0].count("\n"), with_newlines(text))
    if not (tables := list(_tables(text, file))):
        raise UserError(
            f"{file} is Markdown without a table", "import reads tables such as `| code | text |`"
        )
    # A page also has tables of parameters and of statuses.
    if not options.records and not options.columns:
        rest = [
            table
            for table in tables
            if not lists_errors(table.header.cells, [row.cells for row in table.rows], options.locales)
        ]
        for table in rest if len(rest) < len(tables) else ():
            table.fault = "no column is named as an error or a code, or it lists only HTTP statuses"
    source = Source(file, "Markdown")
    for number, line in enumerate(text.split("\n"), 1):
        if _HTML_TABLE.match(line):
            message, hint = "this table is HTML, so it is not imported", "write it as `| code | text |`"
            source.findings.append(warning("left-out", Place(file, number), message, hint))
    read_tables(tables, source, options, noun="table")
    return source


def _tables(text: str, file: str) -> Iterator[Table]:
    # Docs tools put tables right after a tag of their own, or indent them in a tab.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["html_block", "code"])
    tokens, lines = parser.parse(text), text.split("\n")
    titles = sum(token.type == "heading_open" and token.tag == "h1" for token in tokens)
    heading, tag, line = "", "", 0
    rows: list[Row] = []
    cells: list[Token] = []
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = " ".join(re.sub(r"\{#[\w-]+\}", "", _shown(tokens[index + 1])).split())
            tag = "" if token.tag == "h1" and titles == 1 else heading  # the page's title sets none apart
        elif token.type == "tr_open":
            cells, line = [], token.map[0] + 1 if token.map else 0
        elif token.type in ("th_open", "td_open"):
            cells.append(tokens[index + 1])
        elif token.type == "tr_close" and (not rows or any(cell.content for cell in cells)):
            struck = [number for number, cell in enumerate(cells) if _is_struck(cell)]
            markup = [_markup(cell.content) for cell in cells]
            defect = _defect(lines[line - 1], markup)
            rows.append(Row(Place(file, line), [_shown(cell) for cell in cells], defect, struck, markup))
        elif token.type == "table_close":
            yield Table(rows[0], rows[1:], name=heading, tag=tag)
            rows = []


def _defect(line: str, cells: list[str]) -> str:
    # Markdown drops the cells beyond the header's, and with them the rest of a text that holds a `|`.
    typed = _CELL_BORDER.split(line.lstrip("> \t").removeprefix("|"))
    if any(map(str.strip, typed[len(cells) :])):
        return "the row has more cells than the header: write `|` in a text as `\\|`"
    is_heading = len(cells) > 1 and cells[0].startswith("**") and not any(cells[1:])
    return "the row is a heading: it holds only bold text" if is_heading else ""


def _is_struck(cell: Token) -> bool:
    return any(child.type == "s_open" for child in cell.children or ())


def _shown(inline: Token) -> str:
    """As plain text, without what is struck out."""
    parts, is_struck = [], False
    for child in inline.children or ():
        if child.tag == "s":
            is_struck = child.type == "s_open"
        elif not is_struck:
            parts.append(_without_html(child.content) if child.type == "html_inline" else child.content)
    return "".join(parts).strip()


def _without_html(text: str) -> str:
    return re.sub("</?code>", "", _LAYOUT.sub("", _LINE_BREAK.sub("\n", text)))


def _markup(cell: str) -> str:
    """A registry shows HTML as text, so it is written as Markdown."""
    parts = re.split("(`[^`]*`)", re.sub("</?code>", "`", re.sub("~~[^~]+~~", "", cell)))
    parts[::2] = map(_without_html, parts[::2])
    return "".join(parts).strip()
