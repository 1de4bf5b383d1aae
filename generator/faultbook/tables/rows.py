"""One row of a table, whatever kind of file it was read from."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from faultbook.common.findings import Place

MAX_COLUMNS = 256


@dataclass(slots=True)
class TableRow:
    place: Place
    cells: Sequence[str]  # The space around each cell's text is removed.
    defect: str = ""  # This says why the row cannot be used.
    struck: Collection[int] = ()  # Struck-out text was removed from the cells with these indexes.
    markup: Sequence[str] = ()  # If the file is Markdown, these are the cells with their markup.
    converted: Collection[int] = ()  # A spreadsheet turned the cells with these indexes into dates or such.


# People start each item of a list in a cell with one of these bullets or numbers.
ITEM_MARK = re.compile(
    r"(?m)^[ \t\u3000]*(?:[-*+] +|[・•●①-⑳][ \u3000]*|[(（]?\d{1,2}[.)．）](?!\d)[ \u3000]*)"
)
