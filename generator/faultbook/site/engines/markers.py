"""What we plant in the engine's input, to find again in its output.

Registry text never passes through the engine: a marker holds its place, and the text is poured in
afterwards. So no Markdown extension or macro can act on it, and an edit needs no new engine run.
"""

import re

# With spaces, so that a minifier keeps the quotes around an attribute that holds one.
TITLE = "Faultbook Frame Title"
DESCRIPTION = "Faultbook Frame Description"
# Stands for an entry's file in the edit links.
ENTRY_FILE = "faultbook-frame-file"
# The language links point here until we know each page's counterpart.
LOCALE_URL = "https://faultbook.invalid/"

_WORD = r"faultbookx([0-9a-f]+)x"
GROUP_TITLE = re.compile("Faultbook Group ([0-9a-f]+) Title")
SLOT = re.compile(rf"<p>{_WORD}(?:</p>|(?=\s*<))|{_WORD}")


def slot(name: str, argument: str = "") -> str:
    """One plain word, which every Markdown extension leaves alone."""
    return f"faultbookx{f'{name} {argument}'.encode().hex()}x"


def group_title(group: str) -> str:
    return f"Faultbook Group {group.encode().hex()} Title"


def read_slot(match: re.Match[str]) -> tuple[str, str]:
    name, _, argument = bytes.fromhex(match[1] or match[2]).decode().partition(" ")
    return name, argument
