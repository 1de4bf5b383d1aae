"""The files for coding assistants: `llms.txt`, as llmstxt.org describes it, and every entry in one file."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from faultbook.pages.entry import EntryPage
from faultbook.pages.markdown import MarkdownView
from faultbook.pages.portable_markdown import heading, link, paragraph, text
from faultbook.site.assembly.renderer import Renderer

_INDEX = "llms.txt"
_FULL = "llms-full.txt"


class Excerpt(NamedTuple):
    """An entry's part of each file."""

    row: bytes
    page: bytes


class LlmsFiles:
    def __init__(self, site: Renderer) -> None:
        self._site = site
        self._view = MarkdownView(site)
        self._prefix = site.addresses.prefix(site.locale)
        self._taken: Collection[str] = ()

    def skip_taken(self, paths: Iterable[str]) -> None:
        """Whatever else has one of these files' addresses keeps it. The disk may ignore case."""
        prefix = self._prefix.lower()
        below = (path[len(prefix) :] for path in map(str.lower, paths) if path.startswith(prefix + "llms"))
        self._taken = {path.partition("/")[0] for path in below}

    def excerpt(self, page: EntryPage, summary: str) -> Excerpt:
        whole = f"\n{heading(1, text(page.title.text))}\n\n{self._view.body(page)}"
        return Excerpt(f"{self._view.row(page, summary)}\n".encode(), whole.encode())

    def files(self, excerpts: Sequence[Excerpt]) -> Iterator[tuple[str, bytes]]:
        site, addresses = self._site, self._site.addresses
        name = site.registry.name
        opening = f"{heading(1, text(name))}\n\n> {paragraph(text(site.say('home_text', name=name)))}\n"
        downloads = {"catalog": f"{addresses.folder}catalog.json"}
        if _FULL not in self._taken:
            yield self._prefix + _FULL, b"".join([opening.encode(), *(each.page for each in excerpts)])
            downloads = {"all_as_markdown": self._prefix + _FULL} | downloads
        if _INDEX not in self._taken:
            lines = [
                opening,
                heading(2, text(site.say("index_title"))) + "\n",
                *(
                    f"- {link(text(site.say(key)), addresses.site_url + path)}"
                    for key, path in downloads.items()
                ),
                "",
            ]
            yield (
                self._prefix + _INDEX,
                b"".join(["\n".join(lines).encode(), *(each.row for each in excerpts)]),
            )
