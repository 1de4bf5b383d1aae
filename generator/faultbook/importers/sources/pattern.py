"""Any text, read with `--pattern`: each match is a row, and each named group a column."""

import re

from faultbook.common.files import with_newlines
from faultbook.common.findings import Place, UserError
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.table import keyed_table, read_table
from faultbook.tables.rows import TableRow

EXAMPLE = r"""--pattern '(?P<code>\w+) = "(?P<message>.*)"'"""
# Most languages write a named group as `(?<name>…)`, which Python spells with a `P`.
_GROUP_WITHOUT_P = re.compile(r"(?<!\\)\(\?<(?=\w)")


def read_pattern(text: str, file: str, options: Options) -> Source:
    try:
        pattern = re.compile(_GROUP_WITHOUT_P.sub("(?P<", options.pattern or ""), re.MULTILINE)
    except re.error as fault:
        raise UserError(
            f"--pattern is not a regular expression: {fault}", f"write it like {EXAMPLE}"
        ) from None
    if not pattern.groupindex:
        raise UserError("--pattern has no named group", f"name a group for each column, as in {EXAMPLE}")
    text = with_newlines(text)
    rows = []
    line, position = 1, 0
    for match in pattern.finditer(text):
        if content := match[0].lstrip():  # `^\s*` may start at an empty line above
            start = match.end() - len(content)
            line, position = line + text.count("\n", position, start), start
            cells = {name: cell.strip() for name, cell in match.groupdict("").items()}
            rows.append((TableRow(Place(file, line), ()), cells))
    if not rows:
        raise UserError(
            f"--pattern matches nothing in {file}", "`^` and `$` match at each line; `.` stops there"
        )
    source = Source(file, "text")
    read_table(keyed_table(rows), source, options)
    return source
