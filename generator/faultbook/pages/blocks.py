"""The blocks that a page is made of, such as a paragraph, a list or a table.

Templates tell the blocks apart by their `kind`. Every URL is relative to the page.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal


@dataclass(slots=True)
class Passage:
    """A text in the one language in which a page shows it."""

    text: str
    is_markdown: bool = False
    lang: str | None = None  # This is set if the translation is missing, and names the locale shown instead.
    base: str = ""  # Relative links in the text start from this URL or, if it is empty, from the page.
    is_outdated: bool = False  # The source has changed since this translation was accepted.
    # A message is split into pairs of a fixed text and the name of the placeholder that follows it.
    pieces: Sequence[tuple[str, str | None]] = ()
    # It is another page's title or an operation's summary, so this page shows no notice about it.
    is_quoted: bool = False


@dataclass(slots=True)
class Link:
    """A link to the page of an entry, or to the index of a group."""

    url: str
    key: str
    name: str
    title: Passage
    is_deprecated: bool = False
    marks: Sequence[str] = ()  # These words follow the link, such as "Deprecated" and "Internal".


@dataclass(slots=True)
class MemberRow:
    """One member of an error's body, as a row of the table of members."""

    name: str
    type: str
    required: bool
    description: Passage | None


@dataclass(slots=True)
class Prose:
    """A passage that stands by itself, as one or more paragraphs."""

    kind: ClassVar[str] = "prose"
    passage: Passage
    # A `next-action` is what a client shows its user. An `aside` is Faultbook's own remark on a section.
    role: Literal["text", "guidance", "message", "next-action", "aside"] = "text"


@dataclass(slots=True)
class Items:
    """A list, such as the causes of an error or the steps that resolve it."""

    kind: ClassVar[str] = "items"
    passages: Sequence[Passage]  # There is at least one.
    is_ordered: bool = False


@dataclass(slots=True, eq=False)  # Pages share a few policies, which are hashed by identity.
class Policy:
    """The answer to "may I retry?"."""

    kind: ClassVar[str] = "policy"
    name: str  # This is `never`, for example, or `default-never` if the registry states no policy.
    label: str
    answer: str
    text: Passage


@dataclass(slots=True)
class Example:
    """An example of the error's body."""

    kind: ClassVar[str] = "example"
    number: int  # The examples of a page are numbered from 0.
    head: str | None  # This is a problem's status line. A failed resource has none.
    body: Mapping[str, Any]


@dataclass(slots=True)
class Members:
    """The table of the members that the error's body has."""

    kind: ClassVar[str] = "members"
    rows: Sequence[MemberRow]


@dataclass(slots=True)
class Terms:
    """A list of names with their meanings, such as headers or the codes of field errors."""

    kind: ClassVar[str] = "terms"
    meanings: Sequence[tuple[str, Passage]]
    columns: tuple[str, str] | None = None  # With these two headings, the list is shown as a table.
    internal: Container[str] = ()  # These names are marked as internal.


@dataclass(slots=True)
class Links:
    kind: ClassVar[str] = "links"
    links: Sequence[Link]


Block = Prose | Items | Policy | Example | Members | Terms | Links


def passages_in(block: Block) -> Sequence[Passage]:
    """Return a block's texts that may come from the registry. The titles of linked pages are left out."""
    if isinstance(block, Prose):
        return (block.passage,)
    if isinstance(block, Items):
        return block.passages[:1]  # A list is translated as a whole, so its first item stands for all.
    if isinstance(block, Members):
        return [row.description for row in block.rows if row.description]
    if isinstance(block, Terms):
        return [meaning for _, meaning in block.meanings]
    return ()


@dataclass(slots=True)
class Section:
    """A heading and the blocks under it. `id` is the heading's anchor, which is the same in every locale."""

    id: str
    heading: str
    blocks: Sequence[Block]
