"""The site's one stylesheet and one script."""

import json
from pathlib import Path

from faultbook.common.templating import template_folders
from faultbook.site.assembly.renderer import Renderer

# Joined into one function's body, in this order, so that they share names and cost one request.
_SCRIPTS = (
    "dom",
    "matching",
    "data",
    "results",
    "pasted",
    "header-search",
    "index-filter",
    "not-found",
    "start",
)
_SHARED_WORDS = ("async_error", "deprecated", "replaced_by", "may_i_retry", "member", "meaning")


def stylesheet(site: Renderer) -> bytes:
    return _read(site.root, "faultbook.css").encode()


def script(site: Renderer) -> bytes:
    addresses = site.addresses
    settings = {
        "locale": site.locale,
        "prefixes": [[locale, addresses.prefix(locale)] for locale in addresses.locales],
        "folder": addresses.folder,
        "words": {**site.strings["script"], **{name: site.strings[name] for name in _SHARED_WORDS}},
    }
    parts = "\n".join(_read(site.root, f"js/{name}.js") for name in _SCRIPTS)
    return f'(() => {{\n"use strict";\nconst SITE = {json.dumps(settings)};\n{parts}}})();\n'.encode()


def _read(root: Path, name: str) -> str:
    paths = (folder / "site" / name for folder in template_folders(root))
    return next(path for path in paths if path.is_file()).read_text(encoding="utf-8-sig", errors="replace")
