"""Finding templates and interface strings: the project's `templates/` first, then ours."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from faultbook.errors import UserError
from faultbook.model import Registry
from faultbook.text.cjk import unwrap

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


def load_strings(root: Path, topic: str, locale: str) -> dict[str, Any]:
    """`strings/<locale>/<topic>.toml`. A missing key falls back to the bare language, then English."""
    strings: dict[str, Any] = {}
    for tag in dict.fromkeys(("en", locale.partition("-")[0], locale)):
        for folder in reversed(template_folders(root)):
            path = folder / "strings" / tag / f"{topic}.toml"
            if path.is_file():
                _merge(strings, _read(path))
    return strings


def retry_advice(strings: dict[str, Any], registry: Registry, policy: str) -> tuple[str, str]:
    """The answer to "may I retry?", and its explanation in CommonMark. `strings` is the `entry` topic."""
    words = strings["retry"][policy]
    text = words["text"]
    if "keyed" in words and registry.idempotency_header:
        keyed = words["keyed"].replace("{methods}", "/".join(registry.idempotency_methods))
        text = unwrap(text + "\n" + keyed.replace("{header}", registry.idempotency_header))
    return words["answer"], text


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{path}: {error}", hint="interface strings are TOML, saved as UTF-8") from None


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict):
            _merge(base[key], value)
        else:
            base[key] = value
