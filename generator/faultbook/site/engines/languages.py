"""Naming a locale, and finding the theme's words for it."""

from importlib.util import find_spec
from pathlib import Path

from faultbook.common.templating import load_strings

_THEME_ALIASES = {"no": "nb", "zh-HK": "zh-Hant", "fil": "tl"}


def language_name(root: Path, locale: str) -> str:
    """In that language."""
    names = load_strings(root, locale, "site")["language_names"]
    if locale in names:
        return str(names[locale])

    from babel import Locale, UnknownLocaleError

    try:
        name = Locale.parse(locale, sep="-").display_name or locale
    except (UnknownLocaleError, ValueError):
        return locale
    return name[:1].upper() + name[1:]


def theme_language(locale: str) -> str:
    """The nearest language that Material has words for."""
    spec = find_spec("material")
    folder = Path(spec.origin or "" if spec else "").parent / "templates" / "partials" / "languages"
    tags = (locale, _THEME_ALIASES.get(locale), locale.rpartition("-")[0], locale.partition("-")[0])
    return next((tag for tag in tags if tag and (folder / f"{tag}.html").is_file()), "en")
