"""One row of a table as a record."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from faultbook.common.findings import Place, warning
from faultbook.importers.plain_text import as_items, as_markdown, fits_title, with_hard_breaks
from faultbook.importers.records import Record, Source, excerpt
from faultbook.importers.sources.cells import (
    RETRY_POLICIES,
    code_in,
    is_blank,
    numbers_in,
    why_no_type,
    yes_or_no,
)
from faultbook.importers.sources.columns import TEXT_FIELDS, Column
from faultbook.importers.sources.languages import locale_of_text
from faultbook.registry.kinds import LocalisedItems
from faultbook.runtime.statuses import ERROR_STATUSES

WORDED_FIELDS = (*TEXT_FIELDS, "params", "deprecated")
_NOTHING = re.compile("[-‐–—―ー－]*")  # people fill an empty cell with a dash
_IN_USE = re.compile(r"(?i)active|current|stable|supported|in use|not deprecated|現行|有効|使用中")
_DEPRECATED = re.compile(r"(?i)deprecated|obsolete|非推奨|廃止")
_VERSION_OR_DATE = re.compile(r"v?[0-9]+(?:[-./][0-9]+)*")


@dataclass(slots=True)
class Row:
    place: Place
    cells: Sequence[str]  # stripped
    defect: str = ""
    struck: Collection[int] = ()  # the indexes of cells whose struck-out text was taken out
    markup: Sequence[str] = ()  # the cells as Markdown, where the source is written in it
    converted: Collection[int] = ()  # the indexes of cells that a spreadsheet made a date or the like of


def lacks_titles(columns: Sequence[Column]) -> bool:
    return all(column.field != "title" for column in columns)


def record_of(row: Row, columns: Sequence[Column], locales: tuple[str, ...], source: Source) -> Record | None:
    """`locales` are those that a cell may be in, if its script does not fit its column."""
    record = Record(row.place)
    plain: dict[str, str] = {}
    for column in columns:
        if _NOTHING.fullmatch(cell := cell_of(row, column)):
            continue
        if column.field == "tags":
            record.add_tags(" ".join(tag.split()) for tag in re.split("[,;、\n]", cell))
        elif column.field == "deprecated":
            _add_deprecation(record, cell, column.locale or "")
        elif column.field in WORDED_FIELDS:
            _add_text(record, row, column, columns, locales)
        else:
            plain[column.field] = cell
    code, status = code_in(plain.get("code", "")), plain.get("status", "")
    record.name = code_in(plain.get("slug", "")) or code or None
    code = " ".join(re.sub("[\0-\x1f]", " ", code).split())
    record.data |= {name: value for name, value in (("code", code), ("type", plain.get("type"))) if value}
    numbers = numbers_in(status)
    record.statuses = tuple(number for number in numbers or () if number in ERROR_STATUSES)
    if not (record.name or record.type):
        source.skip(row.place, "the record has no code")
    elif record.type and (reason := why_no_type(record.type)):
        source.skip(row.place, f"{record.label}: {reason}")
    elif numbers != () and not record.statuses:
        source.skip(row.place, f"{record.label}: {excerpt(status)} is not an HTTP error status, 400 to 599")
    else:
        left_out: list[object] = [number for number in numbers or () if number not in ERROR_STATUSES]
        if policy := _retry_policy(retry := plain.get("retry", ""), record.statuses):
            record.data["retry"] = policy
        elif not is_blank(retry):
            left_out.append(retry)
        for value in left_out:
            message = f"{record.label}: {excerpt(value)} is left out: it is no error status or retry policy"
            source.findings.append(warning("left-out", row.place, message))
        return record
    return None


def _add_text(
    record: Record, row: Row, column: Column, columns: Sequence[Column], locales: tuple[str, ...]
) -> None:
    name, locale, cell = column.field, column.locale or "", cell_of(row, column)
    if column.is_locale_guessed and sum(each.field == name for each in columns) == 1:
        locale = locale_of_text(cell, locale, locales)
    prose, to_markdown = (row.markup[column.index], with_hard_breaks) if row.markup else (cell, as_markdown)
    if name == "params":
        record.value_descriptions[locale] = list(as_items(prose, to_markdown))
    elif isinstance(kind := record.kind_of(name), LocalisedItems):
        if items := as_items(prose, to_markdown):
            record.data.setdefault(name, {})[locale] = list(items)
    elif not kind.is_markdown:
        record.set_text(name, locale, cell)
    elif name == "description" and not column.is_mapped and fits_title(prose) and lacks_titles(columns):
        record.set_text("title", locale, cell)
    else:
        record.set_text(name, locale, to_markdown(prose))


def _add_deprecation(record: Record, cell: str, locale: str) -> None:
    """The cell says yes or no, since when, or what to do."""
    if (answer := yes_or_no(cell)) is False or is_blank(cell) or _IN_USE.fullmatch(cell):
        return
    answer = answer or bool(_DEPRECATED.fullmatch(cell))
    details = known if isinstance(known := record.data.get("deprecated"), dict) else {}
    if not answer and _VERSION_OR_DATE.fullmatch(since := cell.removesuffix(" 00:00:00")):
        details["since"] = since
    elif not answer:
        details["note"] = {locale: as_markdown(cell)}
    record.data["deprecated"] = details or True


def _retry_policy(cell: str, statuses: Sequence[int]) -> str | None:
    if (answer := yes_or_no(cell)) is None:
        return cell if cell in RETRY_POLICIES else None
    return "never" if not answer else "after-delay" if 429 in statuses else "backoff"


def cell_of(row: Row, column: Column) -> str:
    return row.cells[column.index] if column.index < len(row.cells) else ""
