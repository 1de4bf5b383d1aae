"""The engine's pages, before anything is poured into them."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from faultbook.common.errors import UserError
from faultbook.registry.addresses import Addresses
from faultbook.site.engines import markers
from faultbook.site.engines.plan import LocalePlan, frame_keys
from faultbook.site.output_folder import files_below

NOT_FOUND = "404.html"


@dataclass(frozen=True)
class ThemedPages:
    """The pages that the engine built for one locale."""

    pages: dict[str, str]  # HTML by path below the locale's root
    frames: dict[bool, str]  # by "is asynchronous"


def take_themed_pages(addresses: Addresses, out: Path) -> dict[str, ThemedPages]:
    """Read each locale's themed pages from `out`, and remove the frames from there."""
    later_locales = tuple(addresses.prefix(locale) for locale in addresses.locales[1:])
    themed = {}
    for locale in addresses.locales:
        root = out / addresses.prefix(locale)
        foreign = later_locales if root == out else ()
        paths = [
            path
            for path in sorted(files_below(root))
            if path.endswith(".html") and not path.startswith(foreign)
        ]
        pages = {path: (root / path).read_text(encoding="utf-8", errors="replace") for path in paths}
        frames = {}
        for is_async, key in frame_keys().items():
            frames[is_async] = pages.pop(f"{addresses.disk_folder}{key}/index.html", "")
            if markers.slot("entry") not in frames[is_async]:
                raise UserError(
                    "the theme did not render the entries' frame page",
                    hint="see that no plugin excludes it, and that overridden templates show `page.content`",
                )
            shutil.rmtree(root / addresses.disk_folder / key)
        _remove_if_empty(root / addresses.disk_folder / "async")
        # Others are the user's own HTML files, or redirects.
        ours = {
            path: html
            for path, html in pages.items()
            if LocalePlan.script in html or markers.SLOT.search(html)
        }
        themed[locale] = ThemedPages(ours, frames)
    return themed


def _remove_if_empty(folder: Path) -> None:
    if not any(folder.iterdir()):
        folder.rmdir()


def url_of(path: str) -> str:
    return path.removesuffix("index.html") if f"/{path}".endswith("/index.html") else path
