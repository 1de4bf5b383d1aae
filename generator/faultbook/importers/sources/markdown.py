"""The errors of a Markdown page: rows of tables, and headings and list items that start with a code span."""

import re
import textwrap
from collections.abc import Iterator, Sequence

import comrak

from faultbook.common.files import with_newlines
from faultbook.common.findings import Place, UserError, warning
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.columns import lists_errors
from faultbook.importers.sources.table import SourceTable, read_tables
from faultbook.tables.rows import TableRow

_EXTENSIONS = comrak.ExtensionOptions(table=True, strikethrough=True, cjk_friendly_emphasis=True)
# Docs tools put a table right after a tag of their own, or indent it in a tab. Markdown would see no table.
_TAG_LINE = re.compile(r"(?m)^[ \t]*</?[A-Za-z][\w.-]*(?:[\s/][^|\n]*)?>[^|\n]*$")
_INDENT_OF_TABLE = re.compile(
    r"(?ms)(?P<code>^[ \t]*(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?(?:^[ \t]*(?P=fence)|\Z))"  # stays as it is
    r"|^[ \t]++(?![-*+] )(?=[^\n]*\|)"
)
_OPENING_CODE = re.compile(r"[^`]*`+[^`]+`+(?:\]\([^)]*\))?")
_STATUS = re.compile(r"[(（]?(?:HTTP )?([45][0-9][0-9])(?:[)）]|$|(?= ?[-:–—：]))[-:–—： ]*")
_ABOUT_ERRORS = re.compile("(?i)error|problem|fault|エラー")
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
    try:
        tables = list(_Page(text, file).tables())
    except RecursionError:
        raise UserError(f"{file} is nested too deeply to read") from None
    if not tables:
        hint = "import reads tables, and headings and list items that start with a code in backticks"
        raise UserError(f"{file} is Markdown without a table or a list of codes", f"{hint}; or use --pattern")
    # A page also has tables of parameters and of statuses.
    if not options.records and not options.columns:
        rest = [
            table
            for table in tables
            if not lists_errors(table.header.cells, [row.cells for row in table.rows], options.locales)
        ]
        for table in rest if len(rest) < len(tables) else ():
            table.fault = "it is not named as errors or codes, or it lists only HTTP statuses"
    source = Source(file, "Markdown")
    for number, line in enumerate(text.split("\n"), 1):
        if _HTML_TABLE.match(line):
            message, hint = "this table is HTML, so it is not imported", "write it as `| code | text |`"
            source.findings.append(warning("left-out", Place(file, number), message, hint))
    read_tables(tables, source, options, noun="table")
    return source


class _Page:
    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.lines = text.split("\n")
        plain = _INDENT_OF_TABLE.sub(r"\g<code>", _TAG_LINE.sub("", text))
        self.blocks = comrak.parse_document(plain, _EXTENSIONS).children

    def tables(self) -> Iterator[SourceTable]:
        """Yield the page's tables, and one for the codes that are listed under each heading."""
        titles = sum(_level(block) == 1 for block in self.blocks)
        heading, tag = "", ""
        listed: dict[tuple[str, str], list[TableRow]] = {}
        parents: list[tuple[int, str, str]] = []  # the level, text and tag of each heading above
        section_end = 0  # the index of the first block after the section of an error
        for index, block in enumerate(self.blocks):
            if level := _level(block):
                heading = " ".join(re.sub(r"\{#[\w-]+\}", "", _shown(block)).split())
                tag = "" if level == 1 and titles == 1 else heading  # the page's title sets none apart
                parents = [parent for parent in parents if parent[0] < level]
                if code := _opening_code(block):
                    section = self._section(index)
                    section_end = index + 1 + len(section)
                    row = self._heading_row(block, code, heading, section)
                    listed.setdefault(parents[-1][1:] if parents else ("", ""), []).append(row)
                else:
                    parents.append((level, heading, tag))
            elif index >= section_end and (rows := list(self._item_rows(block))):
                listed.setdefault((heading, tag), []).extend(rows)
            for table in _tables_in(block):
                header, *rows = map(self._table_row, table.children)
                yield SourceTable(
                    header, [row for row in rows if any(row.markup) or row.struck], name=heading, tag=tag
                )
        for (name, tag), rows in listed.items():
            yield _table_of_codes(rows, name, tag)

    def _section(self, heading: int) -> list[comrak.AstNode]:
        """Return the blocks under the heading with this index, up to the next error's heading."""
        level, end = _level(self.blocks[heading]), heading + 1
        while end < len(self.blocks) and not _ends_section(self.blocks[end], level):
            end += 1
        return self.blocks[heading + 1 : end]

    def _place(self, node: comrak.AstNode) -> Place:
        return Place(self.file, node.sourcepos.start.line)

    def _table_row(self, row: comrak.AstNode) -> TableRow:
        cells = row.children
        line = self.lines[row.sourcepos.start.line - 1]
        typed = _CELL_BORDER.split(line.lstrip("> \t").removeprefix("|")) + [""] * len(cells)
        markup = [_markup(cell.replace("\\|", "|")) for cell in typed[: len(cells)]]
        defect = ""
        # Markdown drops the cells beyond the header's, and with them the rest of a text that holds a `|`.
        if any(map(str.strip, typed[len(cells) :])):
            defect = "the row has more cells than the header: write `|` in a text as `\\|`"
        elif len(markup) > 1 and markup[0].startswith("**") and not any(markup[1:]):
            defect = "the row is a heading: it holds only bold text"
        struck = [number for number, cell in enumerate(cells) if _is_struck(cell)]
        return TableRow(self._place(row), [_shown(cell).strip() for cell in cells], defect, struck, markup)

    def _heading_row(
        self, heading: comrak.AstNode, code: str, text: str, section: Sequence[comrak.AstNode]
    ) -> TableRow:
        """Read a heading such as "`E1` (404) No such user". Its section is the description."""
        status, title = _status_and_text(text.removeprefix(code))
        description = " ".join(_shown(block).strip() for block in section)
        markup = (
            self._source(section[0].sourcepos.start.line, section[-1].sourcepos.end.line) if section else ""
        )
        cells = [code, status, title]
        return TableRow(
            self._place(heading), [*cells, description or markup], markup=[*cells, _as_cell(markup)]
        )

    def _item_rows(self, block: comrak.AstNode) -> Iterator[TableRow]:
        """Read each list item that starts with a code. The rest of the item is the description."""
        for item in block.children if isinstance(block.node_value, comrak.List) else ():
            if not (code := _opening_code(item)):
                for inner in item.children:
                    yield from self._item_rows(inner)
                continue
            first, last = item.sourcepos.start.line, item.sourcepos.end.line
            typed = _OPENING_CODE.sub("", self.lines[first - 1], 1) + "\n" + self._source(first + 1, last)
            status, text = _status_and_text(_shown(item).strip().removeprefix(code))
            markup = _as_cell(_status_and_text(typed)[1])
            yield TableRow(self._place(item), [code, status, "", text], markup=[code, status, "", markup])

    def _source(self, first_line: int, last_line: int) -> str:
        return textwrap.dedent("\n".join(self.lines[first_line - 1 : last_line]))


def _table_of_codes(rows: list[TableRow], heading: str, tag: str) -> SourceTable:
    """Make a table of listed codes, without the columns that none of them fills."""
    # A page may list parameters in the same way, so only the heading says that these are codes of errors.
    header = ["code" if _ABOUT_ERRORS.search(heading) else "name", "status", "title", "description"]
    filled = [index for index in range(len(header)) if any(row.cells[index] for row in rows)]
    for row in rows:
        row.cells, row.markup = (
            [row.cells[index] for index in filled],
            [row.markup[index] for index in filled],
        )
    header_row = TableRow(rows[0].place, [header[index] for index in filled])
    return SourceTable(header_row, rows, is_text=False, name=heading, tag=tag)


def _status_and_text(after_code: str) -> tuple[str, str]:
    """Split what follows a code into the status that it may start with, and the text without separators."""
    text = after_code.strip().removeprefix("**").lstrip("-:–—： ").removeprefix("** ")
    status = _STATUS.match(text)
    text = text[status.end() :] if status else text
    in_brackets = re.fullmatch(r"[(（]([^()（）]*)[)）]", text)
    return status[1] if status else "", in_brackets[1] if in_brackets else text


def _as_cell(markdown: str) -> str:
    """Keep Markdown's own lines. In a cell `\\n` would become a hard break, while `\\r` stays a newline."""
    return re.sub(r"(?<!\n)\n(?!\n)", "\r", markdown.strip())


def _level(block: comrak.AstNode) -> int:
    """Return a heading's level, and 0 for any other block."""
    return block.node_value.value.level if isinstance(block.node_value, comrak.Heading) else 0


def _ends_section(block: comrak.AstNode, level: int) -> bool:
    return 0 < _level(block) <= level or bool(_level(block) and _opening_code(block))


def _opening_code(node: comrak.AstNode) -> str:
    """Return the code span that a node starts with, if it is one word."""
    while node.children and not isinstance(node.node_value, comrak.Strikethrough | comrak.List):
        node = node.children[0]
    code = node.node_value.value.literal if isinstance(node.node_value, comrak.Code) else ""
    return "" if " " in code else code


def _tables_in(block: comrak.AstNode) -> Iterator[comrak.AstNode]:
    if isinstance(block.node_value, comrak.Table):
        yield block
    elif isinstance(block.node_value, comrak.List | comrak.Item | comrak.BlockQuote):
        for child in block.children:
            yield from _tables_in(child)


def _is_struck(node: comrak.AstNode) -> bool:
    return isinstance(node.node_value, comrak.Strikethrough) or any(map(_is_struck, node.children))


def _shown(node: comrak.AstNode) -> str:
    """Return a node as plain text, without what is struck out."""
    match node.node_value:
        case comrak.Text(value=text):
            return text
        case comrak.Code(value=code):
            return code.literal
        case comrak.HtmlInline(value=tag):
            return _without_html(tag)
        case comrak.SoftBreak() | comrak.LineBreak():
            return " "
        case comrak.Strikethrough():
            return ""
    return "".join(map(_shown, node.children)) + " " * isinstance(node.node_value, comrak.Paragraph)


def _without_html(text: str) -> str:
    return re.sub("</?code>", "", _LAYOUT.sub("", _LINE_BREAK.sub("\n", text)))


def _markup(cell: str) -> str:
    """Rewrite a cell's HTML as Markdown, because a registry shows HTML as text."""
    parts = re.split("(`[^`]*`)", re.sub("</?code>", "`", re.sub("~~[^~]+~~", "", cell)))
    parts[::2] = map(_without_html, parts[::2])
    return "".join(parts).strip()
