"""Making a locale's script and style sheet from the files of templates/site/."""

import json
from pathlib import Path

from faultbook.common.templating import filled, load_strings, template_folders
from faultbook.site.assembly.renderer import Renderer
from faultbook.site.languages import native_name

# These files are joined into one function's body, in this order, so they share names and cost one request.
_SCRIPTS = (
    "dom",
    "menu",
    "folding",
    "mentions",
    "matching",
    "data",
    "results",
    "bodies",
    "logs",
    "explanation",
    "highlight",
    "header-search",
    "index-place",
    "index-filter",
    "not-found",
    "languages",
    "language-switch",
    "start",
)
# The script needs these of the pages' strings, besides its own.
_SHARED_WORDS = (
    "async_error",
    "deprecated",
    "internal",
    "replaced_by",
    "may_i_retry",
    "member",
    "meaning",
)


def stylesheet(renderer: Renderer) -> bytes:
    names = ["faultbook.css", "search.css", *["new-site.css"] * renderer.is_new_site]
    return "".join(_read_asset(renderer.root, name) for name in names).encode()


def script(renderer: Renderer) -> bytes:
    """Join the files of templates/site/js/ into one script, with the locale's settings as `SITE`."""
    addresses = renderer.addresses
    settings = {
        "locale": renderer.locale,
        "prefixes": [[locale, addresses.prefix(locale)] for locale in addresses.locales],
        "folder": addresses.folder,
        "offers": {
            locale: _about_language(renderer, locale, "offer_language") for locale in addresses.locales
        },
        "keep": _about_language(renderer, renderer.locale, "keep_language"),
        "words": {**renderer.strings["script"], **{name: renderer.strings[name] for name in _SHARED_WORDS}},
    }
    parts = "\n".join(_read_asset(renderer.root, f"js/{name}.js") for name in _SCRIPTS)
    return f'(() => {{\n"use strict";\nconst SITE = {json.dumps(settings)};\n{parts}}})();\n'.encode()


def _about_language(renderer: Renderer, locale: str, key: str) -> str:
    """Return a string that names a language, such as the offer to switch to it, in that language."""
    strings = load_strings(renderer.root, locale, "site")
    return filled(strings[key], language=native_name(renderer.root, locale))


def _read_asset(root: Path, name: str) -> str:
    paths = (folder / "site" / name for folder in template_folders(root))
    return next(path for path in paths if path.is_file()).read_text(encoding="utf-8-sig", errors="replace")
