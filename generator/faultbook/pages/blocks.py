"""What a page is made of. A view tells blocks apart by their `kind`. URLs are relative to the page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal


@dataclass(slots=True)
class Passage:
    """A text as one reader sees it."""

    text: str
    is_markdown: bool = False
    lang: str | None = None  # set where another locale stands in, for want of a translation
    base: str = ""  # where its relative links start, if not at this page
    is_outdated: bool = False  # a translation whose source has changed since
    pieces: Sequence[tuple[str, str | None]] = ()  # of a message: each run of text, and the variable after it
    is_link_title: bool = False  # another page's text, so this page's notices are not about it


@dataclass(slots=True)
class Link:
    url: str
    key: str
    name: str
    title: Passage
    is_deprecated: bool = False


@dataclass(slots=True)
class MemberRow:
    name: str
    type: str
    required: bool
    description: Passage | None


@dataclass(slots=True)
class Prose:
    kind: ClassVar[str] = "prose"
    passage: Passage
    # `next-action` is what a client shows its user. `filler` only says that nothing was written.
    role: Literal["text", "guidance", "message", "next-action", "filler"] = "text"


@dataclass(slots=True)
class Items:
    kind: ClassVar[str] = "items"
    passages: Sequence[Passage]  # never empty
    is_ordered: bool = False


@dataclass(slots=True)
class Policy:
    """The answer to "may I retry?"."""

    kind: ClassVar[str] = "policy"
    name: str  # such as `never`, or `default-never` where nobody stated it
    label: str
    answer: str
    text: Passage


@dataclass(slots=True)
class Example:
    kind: ClassVar[str] = "example"
    number: int  # tells it from the page's other examples
    head: str | None  # a problem's status line; a failed resource has none
    body: Mapping[str, Any]


@dataclass(slots=True, weakref_slot=True, eq=False)  # hashed by identity: many pages share one
class Members:
    kind: ClassVar[str] = "members"
    rows: Sequence[MemberRow]


@dataclass(slots=True, weakref_slot=True, eq=False)  # as for `Members`
class Terms:
    kind: ClassVar[str] = "terms"
    meanings: Sequence[tuple[str, Passage]]
    columns: tuple[str, str] | None = None  # the headings, if it is long enough for a table


@dataclass(slots=True)
class Links:
    kind: ClassVar[str] = "links"
    links: Sequence[Link]


Block = Prose | Items | Policy | Example | Members | Terms | Links


def passages_in(block: Block) -> Sequence[Passage | None]:
    """Return those that may come from the registry, without the titles of other pages."""
    if isinstance(block, Prose):
        return (block.passage,)
    if isinstance(block, Items):
        return block.passages
    if isinstance(block, Members):
        return [row.description for row in block.rows]
    if isinstance(block, Terms):
        return [meaning for _, meaning in block.meanings]
    return ()


@dataclass(slots=True)
class Section:
    id: str
    heading: str
    blocks: Sequence[Block]
