"""This module chooses among a registry's locales."""

import re
from collections.abc import Container, Sequence

MAX_LANGUAGE_RANGES = 50  # The rest of a longer `Accept-Language` is ignored.

_RANGE = r"\s*([A-Za-z0-9_-]{1,35}|\*)\s*(?:;\s*[qQ]=(0(?:\.[0-9]*)?|1(?:\.0*)?)\s*)?"

# Most Chinese tags name a region and no script. These are the scripts that they imply.
IMPLIED_SCRIPTS = {"zh": "hans", "zh-tw": "hant", "zh-hk": "hant", "zh-mo": "hant"}


def match_locale(tag: str, locales: Sequence[str]) -> str | None:
    """Return the locale that best fits a language tag, or None if none fits.

    For example, `ja` fits `ja-JP`, `pt-BR` fits `pt`, and `zh-Hant` fits `zh-TW`.
    """
    if tag in locales:
        return tag
    wanted = _with_script(tag)
    offered = {_with_script(locale): locale for locale in locales}
    while wanted:
        for candidate in (wanted, *(name for name in offered if name.startswith(wanted + "-"))):
            if candidate in offered:
                return offered[candidate]
        wanted = wanted.rpartition("-")[0]
    return None


def shown_locale(texts: Container[str], tag: str | None, locales: Sequence[str]) -> str | None:
    """Return the locale to show a text in: the best fit for `tag`, or else the first that has the text."""
    if tag and (matched := match_locale(tag, locales)) and matched in texts:
        return matched
    return next(filter(texts.__contains__, locales), None)


def preferred_locale(accept_language: str, locales: Sequence[str]) -> str | None:
    """Return the best of `locales` for an `Accept-Language` value, or None if it accepts none of them."""
    parts = accept_language.split(",")[:MAX_LANGUAGE_RANGES]
    matches = filter(None, (re.fullmatch(_RANGE, part) for part in parts))
    weights = {_normal(match[1]): float(match[2] or 1) for match in matches}

    def refused(locale: str) -> bool:
        covering = [tag for tag in weights if f"{_normal(locale)}-".startswith(f"{tag}-")]
        return bool(covering) and weights[max(covering, key=len)] == 0

    acceptable = [locale for locale in locales if not refused(locale)]
    named = {match_locale(tag, locales) for tag in weights}
    for tag in sorted(filter(weights.get, weights), key=lambda tag: -weights[tag]):
        if tag == "*":  # The wildcard stands for the locales that no other tag names.
            chosen = next((locale for locale in acceptable if locale not in named), None)
        else:
            chosen = match_locale(tag, acceptable)
        if chosen:
            return chosen
    return None


def _with_script(tag: str) -> str:
    """Return the tag in lower case, with the script that it implies: `zh-TW` gives `zh-hant-tw`."""
    language, *rest = _normal(tag).split("-")
    script = IMPLIED_SCRIPTS.get("-".join([language, *rest[:1]])) or IMPLIED_SCRIPTS.get(language)
    has_script = bool(rest) and len(rest[0]) == 4
    return "-".join([language, script, *rest] if script and not has_script else [language, *rest])


def _normal(tag: str) -> str:
    return tag.lower().replace("_", "-")
