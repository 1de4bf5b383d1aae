"""What Faultbook adds to `theme` and `extra` in the site's settings: colours, fonts and the language menu."""

from typing import Any

from faultbook.registry.loader.project import Project
from faultbook.site import markers
from faultbook.site.languages import native_name, theme_language
from faultbook.site.settings import has_version_selector, published_addresses, site_settings


def theme_settings(project: Project, locale: str, strings: dict[str, Any]) -> dict[str, Any]:
    """Return the theme's language, and our defaults for the settings that the user has left out."""
    site = site_settings(project)
    defaults: dict[str, Any] = {"font": False}  # Otherwise Material loads its fonts from Google.
    # The stylesheets of a site that came before Faultbook were not written for a dark mode.
    if project.guides.per_locale or not site.values.get("extra_css"):
        defaults["palette"] = [
            _palette("light", "default", "weather-night", strings["to_dark_mode"]),
            _palette("dark", "slate", "weather-sunny", strings["to_light_mode"]),
        ]
    unset = {name: value for name, value in defaults.items() if name not in site.theme}
    return unset | {"language": theme_language(site.engine, locale)}


def _palette(mode: str, scheme: str, toggle_icon: str, toggle_label: str) -> dict[str, Any]:
    return {
        "media": f"(prefers-color-scheme: {mode})",
        "scheme": scheme,
        # The theme has no colours of this name, so those that a stylesheet sets on `:root` stay in force.
        "primary": "faultbook",
        "accent": "faultbook",
        "toggle": {"icon": f"material/{toggle_icon}", "name": toggle_label},
    }


def extra_settings(project: Project) -> dict[str, Any]:
    """Return the settings under `extra` for the menus of languages and versions."""
    site, locales = site_settings(project), project.addresses.locales
    extra: dict[str, Any] = {} if has_version_selector(site) else {"version": None}
    if len(locales) > 1:
        extra["alternate"] = [_language_menu_item(project, locale) for locale in locales]
        # The theme stores a reader's choices, such as dark mode, per scope. All locales should share one.
        if "scope" not in (site.values.get("extra") or {}):
            extra["scope"] = published_addresses(project).root_path
    return extra


def _language_menu_item(project: Project, locale: str) -> dict[str, str]:
    name = native_name(project.root, locale)
    return {"name": name[:1].upper() + name[1:], "lang": locale, "link": f"{markers.LOCALE_URL}{locale}/"}
