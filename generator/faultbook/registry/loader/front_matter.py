"""A guide's front matter, as MkDocs and Material's `meta` plugin read it."""

import re
from pathlib import Path
from typing import Any

import yaml

from faultbook.common.mappings import merged
from faultbook.registry.loader.site_settings import SiteSettings

_FRONT_MATTER = re.compile(r"-{3}[ \t]*\n(.*?\n)(?:\.{3}|-{3})[ \t]*\n", re.DOTALL)


def front_matter(site: SiteSettings, name: str, page: Path) -> dict[str, Any]:
    """The page's own, over that of the folders above it. `name` is its path from its locale's root."""
    meta: dict[str, Any] = {}
    if "meta" in site.plugins:
        for folder in reversed(page.parents[: name.count("/") + 1]):
            file = folder / str(site.plugins["meta"].get("meta_file", ".meta.yml"))
            meta = merged(meta, _mapping(_text(file)))
    own = _FRONT_MATTER.match(_text(page))
    return merged(meta, _mapping(own[1])) if own else meta


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""


def _mapping(text: str) -> dict[str, Any]:
    """To MkDocs, front matter that is not a YAML mapping is none."""
    try:
        value = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
