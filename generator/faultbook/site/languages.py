"""Languages: their names, their directions, and the words that the engine's theme has in them."""

import re
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from faultbook.common.findings import UserError
from faultbook.common.templating import load_strings

# The first of these packages that is installed holds the theme. Zensical once had its theme inside.
_THEME_PACKAGES = {"mkdocs": ("material",), "zensical": ("zensical_ui", "zensical")}
_LANGUAGE_ALIASES = {"no": "nb", "zh-HK": "zh-Hant", "fil": "tl"}
# These spare most builds from loading Babel. In the English strings, every language would inherit them.
_IN_ENGLISH = {"en": "English", "ja": "Japanese"}


def native_name(root: Path, locale: str) -> str:
    """Name a language in that language itself, as in "日本語" for `ja`."""
    return language_name(locale, load_strings(root, locale, "site") | {"language": locale})


def language_name(locale: str, strings: dict[str, Any]) -> str:
    """Name a language in the language that the interface `strings` are written in."""
    if locale in strings["language_names"]:
        return str(strings["language_names"][locale])
    if strings["language"] == "en" and locale in _IN_ENGLISH:
        return _IN_ENGLISH[locale]

    from babel import Locale, UnknownLocaleError

    try:
        readers_language = Locale.parse(strings["language"], sep="-")
        return Locale.parse(locale, sep="-").get_display_name(readers_language) or locale
    except (UnknownLocaleError, ValueError):
        return locale


@cache
def direction(locale: str) -> str:
    """Return `ltr` or `rtl`, according to how a language is written."""
    from babel import Locale, UnknownLocaleError

    for tag in _nearest_tags(locale):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(tag, sep="-").text_direction
    return "ltr"


def theme_language(engine: str, locale: str) -> str:
    """Return the nearest language that the engine's theme has words for."""
    return next((tag for tag in _nearest_tags(locale) if _words_file(engine, tag).is_file()), "en")


@cache
def theme_word(engine: str, locale: str, key: str) -> str:
    """Look up one of the theme's words. As in the theme, English stands in where a language lacks it."""
    for language in (theme_language(engine, locale), "en"):
        file = _words_file(engine, language)
        if file.is_file() and (word := re.search(f'"{key}": "(.*)"', file.read_text(encoding="utf-8"))):
            return word[1]
    message = f"the theme has changed: Faultbook cannot find the word `{key}` in {file}"
    raise UserError(message, hint="upgrade Faultbook, or go back to the theme that last built this site")


def _nearest_tags(locale: str) -> list[str]:
    tags = (locale, _LANGUAGE_ALIASES.get(locale), locale.rpartition("-")[0], locale.partition("-")[0])
    return [tag for tag in tags if tag]


def _words_file(engine: str, language: str) -> Path:
    spec = next(filter(None, map(find_spec, _THEME_PACKAGES[engine])), None)
    package = Path(spec.origin).parent if spec and spec.origin else Path()
    return package / "templates/partials/languages" / f"{language}.html"
