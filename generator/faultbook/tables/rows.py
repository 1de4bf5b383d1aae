"""One row of a table, as any reader gives it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from faultbook.common.findings import Place


@dataclass(slots=True)
class TableRow:
    place: Place
    cells: Sequence[str]  # stripped
    defect: str = ""
    struck: Collection[int] = ()  # the indexes of cells whose struck-out text was taken out
    markup: Sequence[str] = ()  # the cells as Markdown, where the source is written in it
    converted: Collection[int] = ()  # the indexes of cells that a spreadsheet made a date or the like of


MAX_COLUMNS = 256
