"""The files for coding assistants: `llms.txt`, as llmstxt.org describes it, and every entry in one file."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from faultbook.pages.entry import EntryPage
from faultbook.pages.markdown import MarkdownView
from faultbook.pages.portable_markdown import heading, link, paragraph, text
from faultbook.site.assembly.renderer import Renderer

_INDEX = "llms.txt"
_FULL = "llms-full.txt"


class LlmsExcerpt(NamedTuple):
    """One entry's row in `llms.txt`, and its whole page in `llms-full.txt`."""

    row: bytes
    page: bytes


class LlmsFiles:
    """Makes one locale's `llms.txt` and `llms-full.txt`."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self._view = MarkdownView(renderer)
        self._prefix = renderer.addresses.prefix(renderer.locale)
        self._taken: Collection[str] = ()

    def skip_taken(self, paths: Iterable[str]) -> None:
        """Leave out either file if one of `paths` already takes its address, in any letter case."""
        prefix = self._prefix.lower()
        below = (path[len(prefix) :] for path in map(str.lower, paths) if path.startswith(prefix + "llms"))
        self._taken = {path.partition("/")[0] for path in below}

    def excerpt(self, page: EntryPage, summary: str) -> LlmsExcerpt:
        whole = f"\n{heading(1, text(page.title.text))}\n\n{self._view.body(page)}"
        return LlmsExcerpt(f"{self._view.row(page, summary)}\n".encode(), whole.encode())

    def files(self, excerpts: Sequence[LlmsExcerpt]) -> Iterator[tuple[str, bytes]]:
        """Yield each file's path from the site's root, and its content."""
        renderer, addresses = self._renderer, self._renderer.addresses
        name = renderer.registry.name
        opening = f"{heading(1, text(name))}\n\n> {paragraph(text(renderer.say('home_text', name=name)))}\n"
        if renderer.is_internal_site:
            opening += f"\n{paragraph(text(renderer.strings['internal_site']))}\n"
        downloads = {"catalog": f"{addresses.folder}catalog.json"}
        if _FULL not in self._taken:
            start = (opening + self._view.common_members()).encode()
            yield self._prefix + _FULL, b"".join([start, *(excerpt.page for excerpt in excerpts)])
            downloads = {"all_as_markdown": self._prefix + _FULL} | downloads
        if _INDEX not in self._taken:
            links = "".join(
                f"- {link(text(renderer.say(key)), addresses.site_url + path)}\n"
                for key, path in downloads.items()
            )
            head = f"{opening}\n{heading(2, text(renderer.say('index_title')))}\n\n{links}"
            yield self._prefix + _INDEX, b"".join([head.encode(), *(excerpt.row for excerpt in excerpts)])
