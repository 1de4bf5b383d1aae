"""Any kind of table: its header, its languages, and which of its rows are records."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from faultbook.common.findings import UserError, note, warning
from faultbook.common.progress import progress
from faultbook.importers.records import Options, Source, excerpt
from faultbook.importers.sources.cells import code_in
from faultbook.importers.sources.columns import (
    TEXT_FIELDS,
    Column,
    choose_columns,
    mapped_index,
    meaning,
    unknown_layout,
)
from faultbook.importers.sources.languages import locale_of_texts, stated_locale
from faultbook.importers.sources.rows import WORDED_FIELDS, cell_of, lacks_titles, record_of
from faultbook.registry.loader.discover import is_valid_name
from faultbook.tables.rows import MAX_COLUMNS, TableRow

HEADER_SEARCH_ROWS = 50
BUNDLE = "message bundle"


@dataclass
class SourceTable:
    header: TableRow
    rows: list[TableRow]
    score: int = 0  # how many of the header's names are known
    is_text: bool = True  # False where rows have their own keys, so that none can be a heading
    columns: list[Column] = field(default_factory=list)
    name: str = ""  # its sheet, heading or path, as `--records` gives it
    tag: str = ""  # for each of its records
    fault: str | None = None  # why it is no table of errors


def keyed_table(records: Sequence[tuple[TableRow, dict[str, str]]]) -> SourceTable:
    """Make a table of rows whose cells come by their columns' names."""
    names = Counter(name for _, cells in records for name in cells)
    usual = {name for name, _ in names.most_common(MAX_COLUMNS)}
    header = [name for name in names if name in usual]
    for row, cells in records:
        row.cells = [cells.get(name, "") for name in header]
    return SourceTable(TableRow(records[0][0].place, header), [row for row, _ in records], is_text=False)


def with_header(rows: list[TableRow], options: Options) -> SourceTable:
    """Make a table whose header is the row with the most known names. `rows` must not be empty."""
    opening = rows[:HEADER_SEARCH_ROWS]
    scores = [_score(row.cells[:MAX_COLUMNS], options) for row in opening]
    widths = [sum(map(bool, row.cells)) for row in opening]
    if max(scores) < 2 and options.columns and all(name.isdigit() for _, name in options.columns):
        numbers = [str(number + 1) for number in range(max(len(row.cells) for row in opening))]
        return SourceTable(TableRow(rows[0].place, numbers), rows, len(numbers) - 1)
    index = scores.index(max(scores)) if max(scores) >= 2 else widths.index(max(widths))
    return SourceTable(rows[index], rows[index + 1 :], scores[index])


def _score(cells: Sequence[str], options: Options) -> int:
    known = {index for index, cell in enumerate(cells) if cell and meaning(cell, options.locales)}
    named = (mapped_index(cells, name) for _, name in options.columns if not name.isdigit())
    return len(known | {index for index in named if index is not None})


def _fault_in_layout(table: SourceTable, options: Options) -> str | None:
    """Choose the table's columns, and say why it cannot be read, if it cannot."""
    header = table.header.cells[:MAX_COLUMNS]
    table.columns = choose_columns(header, [row.cells for row in table.rows[:500]], options)
    fields = {column.field for column in table.columns}
    for _, name in options.columns:
        if mapped_index(header, name) is None:
            return f"--map names {excerpt(name)}, which is not a column"
    if not table.rows:
        return "no rows follow the header"
    if not fields & {"code", "slug", "type"}:
        return "cannot tell which column holds the error's code"
    if not fields.intersection(TEXT_FIELDS) and sum(map(bool, header)) > len(table.columns):
        return "cannot tell which column holds the error's message"
    return None


def read_tables(tables: Sequence[SourceTable], source: Source, options: Options, *, noun: str) -> None:
    """Read those tables of a workbook or a page that list errors. `noun` is what to call one."""
    if options.records:
        names = ", ".join(dict.fromkeys(excerpt(table.name) for table in tables[:40]))
        if not (tables := [table for table in tables if fnmatchcase(table.name, options.records)]):
            raise UserError(f"{source.file}: --records names no {noun}", f"they are {names}")
    faults = [table.fault or _fault_in_layout(table, options) for table in tables]
    if all(faults):  # the most likely one says what is wrong
        likely = max(tables, key=lambda table: (not table.fault, table.score, len(table.rows)))
        return read_table(likely, source, options)
    for table, why in zip(tables, faults, strict=True):
        if why:
            message = f"this {noun} is not imported: {why}"
            source.findings.append(note(f"unused-{noun}", table.header.place, message))
        else:
            read_table(table, source, options)
    return None


def read_table(table: SourceTable, source: Source, options: Options) -> None:
    header = table.header.cells
    source.requested_style = options.placeholders
    if not table.rows:
        raise UserError(f"{table.header.place.file} has a header and no rows")
    if fault := _fault_in_layout(table, options):
        raise unknown_layout(table.header.place.file, header, table.columns, fault)
    columns = _with_locales(table, stated_locale(source.file, options), options.locales)
    source.layouts.append(_layout(table, columns))
    # A bundle is what a server sends in its language, translated or not.
    locales = () if options.locale or source.kind == BUNDLE else options.locales
    used = {column.index for column in columns}
    _report_struck(table.header, table.header.struck, source)
    for row in progress(table.rows, "reading records"):
        if reason := row.defect or (table.is_text and _why_no_record(row, header, columns)):
            source.skip(row.place, reason)
        elif record := record_of(row, columns, locales, source):
            record.add_tags([table.tag])
            source.records.append(record)
            _report_struck(row, used.intersection(row.struck), source)
    if unused := [cell for index, cell in enumerate(header) if cell and index not in used]:
        message = "these columns are not imported: " + ", ".join(map(excerpt, unused[:40]))
        source.findings.append(note("unused-column", table.header.place, message, "use --map FIELD=COLUMN"))


def _layout(table: SourceTable, columns: Sequence[Column]) -> str:
    def use(column: Column) -> str:
        may_be_title = column.field == "description" and not column.is_mapped and lacks_titles(columns)
        name = "title or description" if may_be_title else column.field
        locale = f" ({column.locale})" if column.field in TEXT_FIELDS else ""
        return f"{excerpt(table.header.cells[column.index])} as {name}{locale}"

    uses = map(use, sorted(columns, key=lambda column: column.index))
    return (f"under {excerpt(table.name)}: " if table.name else "") + ", ".join(uses)


def _report_struck(row: TableRow, indexes: Collection[int], source: Source) -> None:
    for index in sorted(indexes):
        message = f"struck-out text in column {index + 1} is left out"
        source.findings.append(warning("left-out", row.place, message))


def _with_locales(table: SourceTable, stated: str | None, locales: tuple[str, ...]) -> list[Column]:
    taken = {(column.field, column.locale) for column in table.columns}
    columns = []
    for column in table.columns:
        if column.field in WORDED_FIELDS and not column.locale:
            locale = stated
            if not locale or (column.field, locale) in taken:
                locale = locale_of_texts((cell_of(row, column) for row in table.rows), locales)
            if (column.field, locale) in taken:  # beside `message_ja`, `message` is in another language
                locale = next(
                    (other for other in (*locales, "en") if (column.field, other) not in taken), locale
                )
            column = replace(column, locale=locale, is_locale_guessed=True)
        columns.append(column)
    return columns


def _why_no_record(row: TableRow, header: Sequence[str], columns: Sequence[Column]) -> str | None:
    for fields in (("code", "slug"), ("type",), TEXT_FIELDS) if row.struck else ():
        group = [column for column in columns if column.field in fields]
        if any(column.index in row.struck for column in group) and not any(
            cell_of(row, column) for column in group
        ):
            return "the row is struck out"
    filled = [cell for cell in row.cells if cell]
    if filled == [cell for cell in header if cell]:
        return "the row repeats the header"
    if any(row.cells[len(header) :]):
        return "the row has more cells than the header: put text that holds the separator in quotes"
    if (
        len(filled) == 1
        and len(columns) > 1
        and not is_valid_name(code_in(filled[0]))
        and "/" not in filled[0]
    ):
        return f"{excerpt(filled[0])} stands alone in its row, like a heading or a remark"
    return None
