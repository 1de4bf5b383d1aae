"""What the site knows of a language: its names, its direction, and the theme's words for it."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from faultbook.common.templating import load_strings

_THEME_ALIASES = {"no": "nb", "zh-HK": "zh-Hant", "fil": "tl"}


def language_name(root: Path, locale: str) -> str:
    """In that language."""
    strings = load_strings(root, locale, "site")
    name = name_in(strings | {"language": locale}, locale)
    return name[:1].upper() + name[1:]


def name_in(strings: dict[str, Any], locale: str) -> str:
    """In the language of `strings`."""
    if locale in strings["language_names"]:
        return str(strings["language_names"][locale])

    from babel import Locale, UnknownLocaleError

    try:
        spoken = Locale.parse(strings["language"], sep="-")
        return Locale.parse(locale, sep="-").get_display_name(spoken) or locale
    except (UnknownLocaleError, ValueError):
        return locale


def theme_language(locale: str) -> str:
    """The nearest language that Material has words for."""
    tags = (locale, _THEME_ALIASES.get(locale), locale.rpartition("-")[0], locale.partition("-")[0])
    return next((tag for tag in tags if tag and _theme_words(tag).is_file()), "en")


def direction(locale: str) -> str:
    """As the theme lays that locale's pages out."""
    return theme_word(locale, "direction")


@cache
def theme_word(locale: str, key: str) -> str:
    """As in the theme, English stands in for a word that a language lacks."""
    words = "".join(_theme_words(tag).read_text(encoding="utf-8") for tag in (theme_language(locale), "en"))
    return str(re.findall(f'"{key}": "(.*)"', words)[0])


def _theme_words(tag: str) -> Path:
    spec = find_spec("material")
    return Path(spec.origin or "" if spec else "").parent / "templates/partials/languages" / f"{tag}.html"
