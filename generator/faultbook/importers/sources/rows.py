"""Reading one row of a table as a record."""

import re
from collections.abc import Sequence

from faultbook.common.findings import warning
from faultbook.common.suggest import listed
from faultbook.importers.plain_text import as_items, as_markdown, fits_title, with_hard_breaks
from faultbook.importers.records import Source, SourceRecord, excerpt
from faultbook.importers.sources.cells import (
    RETRY_POLICIES,
    code_in,
    is_blank,
    numbers_in,
    says_internal,
    why_no_type,
    yes_or_no,
)
from faultbook.importers.sources.columns import TEXT_FIELDS, Column
from faultbook.importers.sources.languages import locale_of_text
from faultbook.registry.kinds import LocalisedItems
from faultbook.runtime.core.statuses import ERROR_STATUSES
from faultbook.tables.rows import TableRow

WORDED_FIELDS = (*TEXT_FIELDS, "params", "deprecated")
_NOTHING = re.compile("[-‐–—―ー－]*")  # people fill an empty cell with a dash
_IN_USE = re.compile(r"(?i)active|current|stable|supported|in use|not deprecated|現行|有効|使用中")
_DEPRECATED = re.compile(r"(?i)deprecated|obsolete|非推奨|廃止")
_DEPRECATION_NOTE = re.compile(
    r"(?i)(this \w+ (is|was|has been) )?(deprecated|obsolete)\b|(非推奨|廃止)[:：。（(]"
)
_VERSION_OR_DATE = re.compile(r"v?[0-9]+(?:[-./][0-9]+)*")
_UNDERSTOOD = {
    "status": "an error's status is 400 to 599",
    "retry": f"write yes, no, or one of {listed(RETRY_POLICIES)}",
    "deprecated": "write yes, no, a version, a date, or a note that starts with `Deprecated:`",
}


def lacks_titles(columns: Sequence[Column]) -> bool:
    return all(column.field != "title" for column in columns)


def record_of(
    row: TableRow, columns: Sequence[Column], locales: tuple[str, ...], source: Source
) -> SourceRecord | None:
    """Read a row, or report why it is skipped. A cell may be in any of `locales`, as its script shows."""
    filled = [(column, cell) for column in columns if not _NOTHING.fullmatch(cell := cell_of(row, column))]
    cells = {column.field: cell for column, cell in filled}
    code, status = code_in(cells.get("code", "")), cells.get("status", "")
    record = SourceRecord(row.place, code_in(cells.get("slug", "")) or code or None)
    code = " ".join(re.sub("[\0-\x1f]", " ", code).split())
    record.data |= {name: value for name, value in (("code", code), ("type", cells.get("type"))) if value}
    numbers = numbers_in(status)
    record.statuses = tuple(number for number in numbers or () if number in ERROR_STATUSES)
    if not record.identities:
        source.skip(row.place, "the record has no code")
        return None
    reason = record.type and why_no_type(record.type)
    if numbers != () and not record.statuses:
        reason = reason or f"{excerpt(status)} is not an HTTP error status, 400 to 599"
    if (is_internal := says_internal(cells.get("internal", "no"))) is None:  # A guess might publish it.
        reason = (
            reason or f"{excerpt(cells['internal'])} does not say whether it is internal: write yes or no"
        )
    if reason:
        source.skip(row.place, f"{record.label}: {reason}", names=record.identities)
        return None
    added = cells.get("added", "").removesuffix(" 00:00:00")
    record.data |= {name: value for name, value in (("internal", is_internal), ("added", added)) if value}
    unclear = [("status", str(number)) for number in numbers or () if number not in ERROR_STATUSES]
    unclear += [("status", status)] if status.lower().endswith("xx") and not numbers else []
    # A note of deprecation comes last, because a version in another column may have to vouch for it.
    for column, cell in sorted(filled, key=lambda pair: pair[0].field == "deprecated" and " " in pair[1]):
        if column.field == "tags":
            record.add_tags(" ".join(tag.split()) for tag in re.split("[,;、\n]", cell))
        elif column.field in (*TEXT_FIELDS, "params"):
            _add_text(record, row, column, columns, locales)
        elif (column.field == "retry" and not _add_retry(record, cell)) or (
            column.field == "deprecated" and not _add_deprecation(record, cell, column.locale or "")
        ):
            unclear.append((column.field, cell))
    for name, cell in unclear:
        message = f"{record.label}: {excerpt(cell)} is not understood as `{name}`, so it is left out"
        source.findings.append(warning("left-out", row.place, message, _UNDERSTOOD[name]))
    return record


def _add_text(
    record: SourceRecord, row: TableRow, column: Column, columns: Sequence[Column], locales: tuple[str, ...]
) -> None:
    name, locale, cell = column.field, column.locale or "", cell_of(row, column)
    if column.is_locale_guessed and sum(other.field == name for other in columns) == 1:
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


def _add_deprecation(record: SourceRecord, cell: str, locale: str) -> bool:
    """Take a yes or a no, a version or a date, or a note that says "deprecated". Tell whether it was one."""
    if (answer := yes_or_no(cell)) is False or is_blank(cell) or _IN_USE.fullmatch(cell):
        return True
    details = known if isinstance(known := record.data.get("deprecated"), dict) else {}
    if answer or _DEPRECATED.fullmatch(cell):
        pass
    elif _VERSION_OR_DATE.fullmatch(since := cell.removesuffix(" 00:00:00")):
        details["since"] = since
    elif "deprecated" in record.data or _DEPRECATION_NOTE.match(cell):  # or another column has said so
        details["note"] = {locale: as_markdown(cell)}
    else:
        return False
    record.data["deprecated"] = details or True
    return True


def _add_retry(record: SourceRecord, cell: str) -> bool:
    """Take a policy, a yes or a no. Tell whether it was one of these, or blank."""
    if (answer := yes_or_no(cell)) is not None:
        record.data["retry"] = (
            "never" if not answer else "after-delay" if 429 in record.statuses else "backoff"
        )
    elif cell in RETRY_POLICIES:
        record.data["retry"] = cell
    return "retry" in record.data or is_blank(cell)


def cell_of(row: TableRow, column: Column) -> str:
    return row.cells[column.index] if column.index < len(row.cells) else ""
