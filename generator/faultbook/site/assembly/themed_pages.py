"""Reading back the pages that the engine built."""

import filecmp
import shutil
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from faultbook.common.findings import UserError
from faultbook.registry.addresses import FRAME_NAME
from faultbook.registry.loader.guides import copies_guides, is_page, page_url
from faultbook.registry.loader.project import Project
from faultbook.site import markers
from faultbook.site.engines.generated_pages import frame_folders
from faultbook.site.engines.plan import SCRIPT
from faultbook.site.material_html import keeps_theme_search, require_known_theme, without_post_excerpts
from faultbook.site.output_folder import files_below, remove_files
from faultbook.site.settings import site_settings

NOT_FOUND = "404.html"
# A plugin may quote the guides in such a file. The scripts are the theme's search index for offline use.
_EXTRACTS = (".json", ".xml", ".md", ".txt", "search.js", "search_index.js")


@dataclass(frozen=True)
class ThemedPages:
    """What the engine built for one locale, with our markers still in it. Paths start at its root."""

    pages: dict[str, str]
    frames: dict[int, str]  # The key is the number of slashes in the keys of the frame's entries.
    extracts: dict[str, str]  # Plugins wrote these files, such as the theme's search index and feeds.
    facts: dict[str, dict[str, str]]  # Each page has the arguments of its own slots, by their names.
    borrowed: set[str]  # These pages are the first locale's, because this one has no translation.
    left_out: set[str]  # These pages and files are not published, and links lead to the first locale's.
    has_theme_search: bool


def take_themed_pages(project: Project, out: Path, locale: str) -> ThemedPages:
    """Read a locale's themed pages from `out`, and delete there its frames and what it leaves out.

    Raises UserError if the pages lack a part that Faultbook needs.
    """
    site, addresses, sources = site_settings(project), project.addresses, project.guides.files(locale)
    root = out / addresses.prefix(locale)
    # The other locales' folders lie inside the first one's.
    other_locales = tuple(map(addresses.prefix, addresses.locales[1:])) if root == out else ()
    paths = sorted(path for path in files_below(root) if not path.startswith(other_locales))

    def read(path: str) -> str:
        return (root / path).read_text(encoding="utf-8", errors="replace")

    built = {path: read(path) for path in paths if path.endswith(".html")}
    frames = {depth: built.pop(f"{folder}index.html", "") for depth, folder in frame_folders(project).items()}
    if any(markers.slot("entry") not in frame for frame in frames.values()):
        raise UserError(
            "the theme did not render the entries' frame page",
            hint="see that no plugin excludes it, and that overridden templates show `page.content`",
        )
    # A page with neither our script nor a slot is a redirect, or an HTML file that the user wrote.
    pages = {path: html for path, html in built.items() if SCRIPT in html or markers.SLOT.search(html)}
    require_known_theme(
        site,
        index=pages.get(f"{addresses.disk_folder}index.html", ""),
        frames=list(frames.values()),
        not_found="" if any(name.startswith("404.") for name in sources) else pages.get(NOT_FOUND, ""),
    )
    if frames:
        shutil.rmtree(root / addresses.disk_folder / FRAME_NAME)
    extracts = {
        path: read(path)
        for path in paths
        if path.endswith(_EXTRACTS) and not (path in sources or path == "sitemap.xml" or FRAME_NAME in path)
    }
    facts = {path: dict(markers.slots_in(without_post_excerpts(html))) for path, html in pages.items()}
    borrowed, left_out = set[str](), set[str]()
    if root != out:
        own = project.guides.own[locale]
        borrowed = {path for path in _untranslated(facts, own) if (out / path).is_file()}
        if not copies_guides(site):
            # A blog moves its posts' images to another folder, so only a file's own name is compared.
            names = {Path(path).name for path in (*sources, *built)}
            unthemed = [path for path in paths if path not in pages and Path(path).name in names]
            copies, _, _ = filecmp.cmpfiles(out, root, unthemed, shallow=False)
            left_out = borrowed | (set(copies) - own.keys())
            remove_files(root, left_out)
    return ThemedPages(pages, frames, extracts, facts, borrowed, left_out, keeps_theme_search(site))


def _untranslated(facts: Mapping[str, Collection[str]], own_files: Collection[str]) -> Iterator[str]:
    """Yield the pages that hold nothing of a locale's own.

    A page that a plugin made, such as a blog's archive, is the locale's own if it lies below such a page.
    """
    own_pages = filter(is_page, own_files)
    own = {page_url(name, directory_urls=style) for name in own_pages for style in (True, False)}
    sections = tuple(own - {""})
    for path, slots in facts.items():
        is_ours = path == NOT_FOUND or "index" in slots or "home" in slots
        is_own = "post" in slots or url_of(path) in own or path.startswith(sections)
        if not is_ours and ("untranslated" in slots or not is_own):
            yield path


def url_of(path: str) -> str:
    """Return the address of a built file, as `guide/` for `guide/index.html`."""
    return path.removesuffix("index.html") if f"/{path}".endswith("/index.html") else path
