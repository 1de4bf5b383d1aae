"""The placeholders that Faultbook writes into the engine's input, and replaces in the engine's output.

Text from the registry never passes through the engine. A marker holds its place, and the text is inserted
afterwards. So no Markdown extension or macro can change that text, and an edit to it needs no engine run.
"""

import re

# An entry's title and description in a frame. The spaces make a minifier keep an attribute's quotes.
TITLE = "Faultbook Frame Title"
DESCRIPTION = "Faultbook Frame Description"
# This stands for an entry's file in a frame's edit link.
ENTRY_FILE = "faultbook-frame-file"
# The language links point below this address until each page's translations are known.
LOCALE_URL = "https://faultbook.invalid/"
# A link to another locale's page points below this address, because an engine sees one locale at a time.
SITE_URL = "https://site.faultbook.invalid/"

GROUP_TITLE = re.compile("Faultbook Group ([0-9a-f]+) Title")
_SLOT_WORD = r"faultbookx([0-9a-f]+)x"
# A slot that is a whole paragraph is matched together with its `<p>`.
SLOT = re.compile(rf"<p>{_SLOT_WORD}(?:</p>|(?=\s*<))|{_SLOT_WORD}")


def slot(name: str, argument: str = "") -> str:
    """Encode a directive, or a fact about its page, as one plain word that Markdown leaves alone."""
    return f"faultbookx{f'{name} {argument}'.encode().hex()}x"


def read_slot(match: re.Match[str]) -> tuple[str, str]:
    """Decode a match of `SLOT` into its name and its argument."""
    name, _, argument = bytes.fromhex(match[1] or match[2]).decode().partition(" ")
    return name, argument


def slots_in(html: str) -> list[tuple[str, str]]:
    """List the name and the argument of each slot in a page."""
    return [read_slot(match) for match in SLOT.finditer(html)]


def group_title(group: str) -> str:
    """Make the marker that stands for a group's title."""
    return f"Faultbook Group {group.encode().hex()} Title"


def read_group_title(match: re.Match[str]) -> str:
    """Decode a match of `GROUP_TITLE` into the group's name."""
    return bytes.fromhex(match[1]).decode()
