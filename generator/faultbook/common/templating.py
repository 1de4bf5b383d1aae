"""Finding templates and interface strings. A project's own `templates/` folder overrides ours."""

import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faultbook.common.findings import UserError
from faultbook.common.mappings import merged
from faultbook.common.suggest import listed
from faultbook.runtime.languages import match_locale

if TYPE_CHECKING:
    from jinja2 import Environment

BUILT_IN = Path(str(files("faultbook.templates")))


def template_folders(root: Path) -> list[Path]:
    """List the folders that may hold a template: the project's own, and then Faultbook's."""
    return [root / "templates", BUILT_IN]


def jinja_environment(folders: Sequence[Path], **options: Any) -> "Environment":
    """Make a Jinja environment that takes each template from the first of `folders` that has it."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # Most commands need no Jinja.

    defaults: dict[str, Any] = {
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "keep_trailing_newline": True,
    }
    return Environment(loader=FileSystemLoader(folders, encoding="utf-8-sig"), **defaults | options)


def template_error(name: str, error: Exception) -> UserError:
    """Turn whatever a template raised into a message for the user, whose own template it may be."""
    from jinja2 import TemplateSyntaxError

    if isinstance(error, TemplateSyntaxError):
        return UserError(f"{error.filename}:{error.lineno}: {error.message}")
    hint = "if it is a copy of an earlier release's template, the changelog says what to change"
    return error if isinstance(error, UserError) else UserError(f"the template {name}: {error}", hint)


def rendered(environment: "Environment", name: str, /, **values: Any) -> str:
    """Render a template. Raises UserError if that fails."""
    try:
        return environment.get_template(name).render(values)
    except Exception as error:
        raise template_error(name, error) from None


def chosen_locale(typed: str | None, locales: Sequence[str]) -> str:
    """Match the `--locale` option to a locale, as `ja-JP` matches `ja`.

    Without the option, return the first.
    """
    if locale := match_locale(typed or locales[0], locales):
        return locale
    raise UserError(f"there is no locale `{typed}`", f"use one of {listed(locales)}")


def load_strings(root: Path, locale: str, *topics: str) -> dict[str, Any]:
    """Load `strings/<locale>/<topic>.toml` for each topic.

    A missing key falls back to the language without its region, and then to English.
    """
    strings: dict[str, Any] = {}
    tags = dict.fromkeys(("en", locale.partition("-")[0], locale))
    for topic, tag, folder in product(topics, tags, reversed(template_folders(root))):
        path = folder / "strings" / tag / f"{topic}.toml"
        if path.is_file():
            strings = merged(strings, _read(path))
    return strings


def filled(pattern: str, **words: object) -> str:
    """Fill in each `{name}` of an interface string."""
    # `str.format` would fail on a team's own string that holds other braces, or an unknown name.
    return re.sub(r"\{(\w+)\}", lambda name: str(words.get(name[1], name[0])), pattern)


def _read(path: Path) -> dict[str, Any]:
    try:
        return _parsed(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{path}: {error}", hint="interface strings are TOML, saved as UTF-8") from None


_parsed = lru_cache(maxsize=64)(tomllib.loads)  # A build asks for the same strings many times.
