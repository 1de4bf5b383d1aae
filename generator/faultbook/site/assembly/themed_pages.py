"""Reading back the pages that the engine built."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from faultbook.common.findings import UserError
from faultbook.registry.addresses import FRAME_NAME
from faultbook.registry.loader.project import Project
from faultbook.site import markers
from faultbook.site.engines.generated_pages import frame_folders
from faultbook.site.engines.plan import SCRIPT
from faultbook.site.material_html import require_known_theme
from faultbook.site.output_folder import files_below
from faultbook.site.settings import site_settings

NOT_FOUND = "404.html"


@dataclass(frozen=True)
class ThemedPages:
    """The HTML that the engine built for one locale, with our markers still in it."""

    pages: dict[str, str]  # The keys are paths from the locale's root.
    frames: dict[int, str]  # The key is the number of slashes in the keys of the frame's entries.


def take_themed_pages(project: Project, out: Path, locale: str) -> ThemedPages:
    """Read a locale's themed pages from `out`, and delete its frames there.

    Raises UserError if the pages lack a part that Faultbook needs.
    """
    addresses = project.addresses
    root = out / addresses.prefix(locale)
    # The other locales' folders lie inside the first one's.
    other_locales = tuple(map(addresses.prefix, addresses.locales[1:])) if root == out else ()
    pages = {
        path: (root / path).read_text(encoding="utf-8", errors="replace")
        for path in sorted(files_below(root))
        if path.endswith(".html") and not path.startswith(other_locales)
    }
    frames = {depth: pages.pop(f"{folder}index.html", "") for depth, folder in frame_folders(project).items()}
    if any(markers.slot("entry") not in frame for frame in frames.values()):
        raise UserError(
            "the theme did not render the entries' frame page",
            hint="see that no plugin excludes it, and that overridden templates show `page.content`",
        )
    if frames:
        shutil.rmtree(root / addresses.disk_folder / FRAME_NAME)
    # A page with neither our script nor a slot is a redirect, or an HTML file that the user wrote.
    pages = {path: html for path, html in pages.items() if SCRIPT in html or markers.SLOT.search(html)}
    has_own_404 = any(name.startswith("404.") for name in project.guides.files(locale))
    require_known_theme(
        site_settings(project),
        index=pages.get(f"{addresses.disk_folder}index.html", ""),
        frames=list(frames.values()),
        not_found="" if has_own_404 else pages.get(NOT_FOUND, ""),
    )
    return ThemedPages(pages, frames)


def url_of(path: str) -> str:
    """Return the address of a built file, as `guide/` for `guide/index.html`."""
    return path.removesuffix("index.html") if f"/{path}".endswith("/index.html") else path
