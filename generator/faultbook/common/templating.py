"""Finding templates and interface strings: the project's `templates/` first, then ours."""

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
    return [root / "templates", BUILT_IN]


def jinja_environment(folders: Sequence[Path], **options: Any) -> "Environment":
    """The first folder that holds a template wins."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # late: most verbs need none

    defaults: dict[str, Any] = {
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "keep_trailing_newline": True,
    }
    return Environment(loader=FileSystemLoader(folders, encoding="utf-8-sig"), **defaults | options)


def template_error(name: str, error: Exception) -> UserError:
    """A template is a program, and a project's own can fail in any way."""
    from jinja2 import TemplateSyntaxError

    if isinstance(error, TemplateSyntaxError):
        return UserError(f"{error.filename}:{error.lineno}: {error.message}")
    hint = "if it is a copy of an earlier release's template, the changelog says what to change"
    return error if isinstance(error, UserError) else UserError(f"the template {name}: {error}", hint)


def rendered(environment: "Environment", name: str, **values: Any) -> str:
    try:
        return environment.get_template(name).render(values)
    except Exception as error:
        raise template_error(name, error) from None


def chosen_locale(typed: str | None, locales: Sequence[str]) -> str:
    """The locale that serves `--locale`, as it would serve a browser. The default is the first."""
    if locale := match_locale(typed or locales[0], locales):
        return locale
    raise UserError(f"there is no locale `{typed}`", f"use one of {listed(locales)}")


def load_strings(root: Path, locale: str, *topics: str) -> dict[str, Any]:
    """`strings/<locale>/<topic>.toml`. A missing key falls back to the bare language, then English."""
    strings: dict[str, Any] = {}
    tags = dict.fromkeys(("en", locale.partition("-")[0], locale))
    for topic, tag, folder in product(topics, tags, reversed(template_folders(root))):
        path = folder / "strings" / tag / f"{topic}.toml"
        if path.is_file():
            strings = merged(strings, _read(path))
    return strings


def filled(pattern: str, **words: object) -> str:
    """An interface string with its `{name}` filled in."""
    # Not `str.format`: a team's own strings may hold braces, or a name that we do not know.
    return re.sub(r"\{(\w+)\}", lambda name: str(words.get(name[1], name[0])), pattern)


def _read(path: Path) -> dict[str, Any]:
    try:
        return _parsed(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{path}: {error}", hint="interface strings are TOML, saved as UTF-8") from None


_parsed = lru_cache(maxsize=64)(tomllib.loads)  # a build asks for the same strings many times
