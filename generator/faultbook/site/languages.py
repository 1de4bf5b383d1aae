"""The names of languages, for the language menu and for notices about translations."""

from pathlib import Path
from typing import Any

from faultbook.common.templating import load_strings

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
