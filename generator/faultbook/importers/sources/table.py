"""Rows of text, from any kind of table, as records."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from faultbook.common.findings import Place, UserError, note, warning
from faultbook.importers.plain_text import as_items, as_markdown, fits_title
from faultbook.importers.progress import progress
from faultbook.importers.records import Options, Record, Source, excerpt
from faultbook.importers.sources.columns import (
    RETRY_POLICIES,
    TEXT_FIELDS,
    Column,
    choose_columns,
    code_in,
    mapped_index,
    meaning,
    numbers_in,
    unknown_layout,
    why_no_type,
)
from faultbook.importers.sources.languages import locale_of_texts, stated_locale
from faultbook.registry.loader.discover import is_valid_name
from faultbook.runtime.statuses import ERROR_STATUSES

MAX_COLUMNS = 256
HEADER_SEARCH_ROWS = 50


@dataclass(slots=True)
class Row:
    place: Place
    cells: Sequence[str]  # stripped
    defect: str = ""
    struck: Collection[int] = ()  # the indexes of cells whose struck-out text was taken out


@dataclass
class Table:
    header: Row
    rows: list[Row]
    score: int = 0  # how many of the header's names are known
    is_text: bool = True  # False where rows have their own keys, so that none can be a heading
    columns: list[Column] = field(default_factory=list)


def with_header(rows: list[Row], options: Options) -> Table:
    """What stands above the row with the most known names is a title. `rows` are not blank, nor none."""
    opening = rows[:HEADER_SEARCH_ROWS]
    scores = [_score(row.cells[:MAX_COLUMNS], options) for row in opening]
    widths = [sum(map(bool, row.cells)) for row in opening]
    if max(scores) < 2 and options.columns and all(map(str.isdigit, options.columns.values())):
        numbers = [str(number + 1) for number in range(max(len(row.cells) for row in opening))]
        return Table(Row(rows[0].place, numbers), rows, len(numbers) - 1)
    index = scores.index(max(scores)) if max(scores) >= 2 else widths.index(max(widths))
    return Table(rows[index], rows[index + 1 :], scores[index])


def _score(cells: Sequence[str], options: Options) -> int:
    known = {index for index, cell in enumerate(cells) if cell and meaning(cell, options.locales)}
    named = (mapped_index(cells, name) for name in options.columns.values() if not name.isdigit())
    return len(known | {index for index in named if index is not None})


def fault_in_layout(table: Table, options: Options) -> str | None:
    """Chooses the table's columns, and says what they lack."""
    header = table.header.cells[:MAX_COLUMNS]
    table.columns = choose_columns(header, [row.cells for row in table.rows[:500]], options)
    fields = {column.field for column in table.columns}
    for name in options.columns.values():
        if mapped_index(header, name) is None:
            return f"--map names {excerpt(name)}, which is not a column"
    if not table.rows:
        return "no rows follow the header"
    if not fields & {"code", "type"}:
        return "cannot tell which column holds the error's code"
    if not fields.intersection(TEXT_FIELDS) and sum(map(bool, header)) > len(table.columns):
        return "cannot tell which column holds the error's message"
    return None


def read_table(table: Table, source: Source, options: Options) -> None:
    header = table.header.cells
    if not table.rows:
        raise UserError(f"{table.header.place.file} has a header and no rows")
    if fault := fault_in_layout(table, options):
        raise unknown_layout(table.header.place.file, header, table.columns, fault)
    columns = _with_locales(table, stated_locale(source.file, options), options.locales)
    titled = {column.locale for column in columns if column.field == "title"}
    used = {column.index for column in columns}
    _report_struck(table.header, table.header.struck, source)
    for row in progress(table.rows, "reading records"):
        if reason := row.defect or (table.is_text and _why_no_record(row, header, columns)):
            source.skip(row.place, reason)
        elif record := _record(row, columns, titled, source):
            source.records.append(record)
            _report_struck(row, used.intersection(row.struck), source)
    if unused := [cell for index, cell in enumerate(header) if cell and index not in used]:
        message = "these columns are not imported: " + ", ".join(map(excerpt, unused[:40]))
        source.findings.append(note("unused-column", table.header.place, message, "use --map FIELD=COLUMN"))


def _report_struck(row: Row, indexes: Collection[int], source: Source) -> None:
    for index in sorted(indexes):
        message = f"struck-out text in column {index + 1} is left out"
        source.findings.append(warning("left-out", row.place, message, ""))


def _with_locales(table: Table, stated: str | None, locales: tuple[str, ...]) -> list[Column]:
    taken = {(column.field, column.locale) for column in table.columns}
    columns = []
    for column in table.columns:
        if column.field in TEXT_FIELDS and not column.locale:
            locale = stated
            if not locale or (column.field, locale) in taken:
                locale = locale_of_texts((_cell(row, column) for row in table.rows), locales)
            if (column.field, locale) in taken:  # beside `message_ja`, `message` is in another language
                locale = next(
                    (other for other in (*locales, "en") if (column.field, other) not in taken), locale
                )
            column = replace(column, locale=locale)
        columns.append(column)
    return columns


def _why_no_record(row: Row, header: Sequence[str], columns: Sequence[Column]) -> str | None:
    for fields in (("code",), ("type",), TEXT_FIELDS) if row.struck else ():
        group = [column for column in columns if column.field in fields]
        if any(each.index in row.struck for each in group) and not any(_cell(row, each) for each in group):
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


def _record(row: Row, columns: Sequence[Column], titled: set[str | None], source: Source) -> Record | None:
    record = Record(row.place)
    status = ""
    for column in columns:
        if not (cell := _cell(row, column)):
            continue
        name, locale = column.field, column.locale or ""
        if name == "code":
            record.name = code_in(cell)
        elif name == "type":
            record.data["type"] = cell
        elif name == "status":
            status = cell
        elif name == "tags":
            record.add_tags(" ".join(tag.split()) for tag in re.split("[,;、\n]", cell))
        elif name == "retry":
            record.data["retry"] = cell
        elif name in ("causes", "resolution"):
            if items := as_items(cell):
                record.data.setdefault(name, {})[locale] = list(items)
        elif name != "description":
            record.set_text(name, locale, cell)
        elif locale not in titled and not column.is_mapped and fits_title(cell):
            record.set_text("title", locale, cell)
        else:
            record.set_text(name, locale, as_markdown(cell))
    numbers = numbers_in(status)
    record.statuses = tuple(number for number in numbers or () if number in ERROR_STATUSES)
    if not (record.name or record.type):
        source.skip(row.place, "the record has no code")
    elif record.type and (reason := why_no_type(record.type)):
        source.skip(row.place, f"{record.label}: {reason}")
    elif numbers != () and not record.statuses:
        source.skip(row.place, f"{record.label}: {excerpt(status)} is not an HTTP error status, 400 to 599")
    else:
        left_out = [number for number in numbers or () if number not in ERROR_STATUSES]
        if record.data.get("retry", "never") not in RETRY_POLICIES:
            left_out.append(record.data.pop("retry"))
        for value in left_out:
            message = f"{record.label}: {excerpt(value)} is left out: it is no error status or retry policy"
            source.findings.append(warning("left-out", row.place, message, ""))
        return record
    return None


def _cell(row: Row, column: Column) -> str:
    return row.cells[column.index] if column.index < len(row.cells) else ""
