"""Finding `{{ faultbook:... }}` directives and links in a guide's Markdown, outside its code."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from faultbook.registry.loader.front_matter import front_matter_end

Argument = Literal["none", "selection", "entry", "setting"]


@dataclass(frozen=True)
class DirectiveKind:
    """What a directive of one name takes as its argument, and whether it needs a line of its own."""

    argument: Argument
    is_block: bool
    filters: tuple[str, ...] = ()  # These names may narrow a selection.


DIRECTIVES = {
    "problems": DirectiveKind("selection", is_block=True, filters=("status", "group", "tag")),
    "async-errors": DirectiveKind("selection", is_block=True, filters=("group", "tag")),
    "statuses": DirectiveKind("selection", is_block=True, filters=("group", "tag")),
    "changelog": DirectiveKind("selection", is_block=True, filters=("group",)),
    "field-errors": DirectiveKind("none", is_block=True),
    "members": DirectiveKind("none", is_block=True),
    "retry-policies": DirectiveKind("none", is_block=True),
    "example": DirectiveKind("entry", is_block=True),
    "link": DirectiveKind("entry", is_block=False),
    "setting": DirectiveKind("setting", is_block=False),
}
SETTINGS = ("name", "base_uri", "idempotency_header")

_NOT_PROSE = re.compile(
    r"""
      ^[ >\t]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ >\t]*(?P=fence)[`~]*[ \t]*$|\Z)
    | <!--.*?(?:-->|\Z)
    | <(?P<tag>pre|code|script|style)\b.*?(?:</(?P=tag)>|\Z)
    | \\\[[^\]\n]{0,200}\]                                                  # an escaped bracket
    | (?<![`\\])(?P<ticks>`++)(?:[^\n]|\n(?!\n)){1,1000}?(?<!`)(?P=ticks)(?!`)
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_CONTAINER = re.compile(r"[-*+:] |[0-9]+\. |!!!|\?\?\?|===|///|\[\^|<")
_DIRECTIVE = re.compile(r"\{\{[ \t]*faultbook:[ \t]*+([^\s{}]*+)([^{}\n]*+)\}\}")
_NAMES = "|".join(DIRECTIVES)
# A mistyped directive is known by its opening brace, or else by its name and its closing brace.
_ATTEMPT = re.compile(
    rf"""
      (?P<escaped>(?:\\\{{|&\#123;|&lbrace;)\s{{0,9}}faultbook)
    | [{{｛][{{｛%\s]{{0,9}}faultbook(?:\s*[:：]|[\s.;]+(?:{_NAMES})\b)[^{{}}\n]{{0,200}}\}}*
    | \bfaultbook[:：][ \t]*(?:{_NAMES})\b[^{{}}\n]{{0,200}}[}}｝]+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LINK = re.compile(
    r"(?<!\\)\]\([ \t]*(?:<([^>\n]++)>|((?:[^\s()]|\([^\s()]*+\))++))"
    r"|^ {0,3}\[[^\]^\n][^\]\n]*\]: +<?([^\s>]+)>?(?= *$| +[\"'(])",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Directive:
    """One directive in a guide, with its offsets in the guide's text."""

    name: str
    argument: str
    start: int
    end: int


def read_filters(argument: str) -> list[tuple[str, str]]:
    """Return the names and values in `409 group=billing tag="rate limit"`.

    An open quote raises ValueError.
    """
    words = [word.partition("=") for word in shlex.split(argument)]
    return [(name, value) if equals else ("status", name) for name, equals, value in words]


def find_directives(markdown: str) -> Iterator[Directive]:
    if "faultbook:" in markdown:
        for match in _DIRECTIVE.finditer(_prose_only(markdown)):
            yield Directive(match[1], match[2].strip(), match.start(), match.end())


def find_malformed_directives(markdown: str) -> Iterator[tuple[int, int]]:
    """Find the start and the end of what was meant as a directive, but would be published as it stands."""
    if "faultbook" in markdown.lower():
        text_start = front_matter_end(markdown)
        for match in _ATTEMPT.finditer(markdown[:text_start] + _prose_only(markdown)[text_start:]):
            is_whole = bool(_DIRECTIVE.fullmatch(match[0]))
            # In front matter, no directive works, and single braces are YAML's own.
            if is_whole if match.start() < text_start else not (is_whole or match["escaped"]):
                yield match.span()


def find_links(markdown: str) -> Iterator[tuple[int, str]]:
    """Yield the offset and the destination of each link."""
    for match in _LINK.finditer(_prose_only(markdown)):
        group = match.lastindex or 0
        yield match.start(group), match[group]


def _prose_only(markdown: str) -> str:
    """Blank out front matter, code and comments, so that the prose keeps its offsets."""
    start = front_matter_end(markdown)
    text = _NOT_PROSE.sub(lambda match: _blanked(match[0]), markdown[start:])
    return _blanked(markdown[:start]) + "\n".join(_without_indented_code(text))


def _blanked(text: str) -> str:
    return re.sub(r"\S", "_", text)


def _without_indented_code(markdown: str) -> Iterator[str]:
    """Yield each line, as spaces if it is indented code.

    In Python-Markdown, a list item or an admonition takes four columns, and four more make code.
    """
    margins = [0]
    may_be_code = True
    for line in markdown.split("\n"):
        wide = line.expandtabs(4)
        indent = len(wide) - len(wide.lstrip())
        while line.strip() and may_be_code and indent < margins[-1]:
            margins.pop()
        if not line.strip() or (may_be_code and indent >= margins[-1] + 4):
            may_be_code = True
            yield " " * len(line)
            continue
        if _CONTAINER.match(wide, indent):
            margins = [*(margin for margin in margins if margin <= indent), indent + 4]
        may_be_code = wide.startswith("#")
        yield line
