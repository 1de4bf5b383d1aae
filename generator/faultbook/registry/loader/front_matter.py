"""A guide's front matter, as MkDocs and Material's `meta` plugin read it."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from faultbook.common.mappings import merged
from faultbook.registry.loader.site_settings import SiteSettings

# PyYAML raises Python's own errors too, as for a date that does not exist or a value that defies its tag.
_YAML_FAULTS = (yaml.YAMLError, ValueError, LookupError, AttributeError, RecursionError)
_FRONT_MATTER = re.compile(r"-{3}[ \t]*\n(.*?\n)(?:\.{3}|-{3})[ \t]*\n", re.DOTALL)
# This tells front matter from a horizontal rule with prose below it.
_MEANT_AS_FRONT_MATTER = re.compile(
    r"""\s*+-{3,}[ \t]*\n
    (?: # A lower-case key right below the dashes,
        (?:\#.*\n)*+ [ \t]*["']?[a-z_][\w.-]*["']?[ \t]*[:：](?!//)
      | # or any lines without a gap between these dashes and the next,
        (?:.+\n)+? -{3}[ \t]*\n
      | # or any key, and dashes right below its block.
        \s*+[A-Za-z_][\w.-]*[:：](?!//).*\n (?:.+\n)*? -{3}
    )""",
    re.VERBOSE | re.ASCII,
)


def front_matter(site: SiteSettings, name: str, files: Mapping[str, Path]) -> dict[str, Any]:
    """Return a page's front matter, merged over that of the folders above it.

    `files` are the files of the page's locale, by name.
    """
    meta: dict[str, Any] = {}
    if "meta" in site.plugins:
        for folder in reversed(PurePosixPath(name).parents):
            if file := files.get(str(folder / str(site.plugins["meta"].get("meta_file", ".meta.yml")))):
                meta = merged(meta, _mapping(_text(file)) or {})
    own = _FRONT_MATTER.match(_text(files[name]))
    return merged(meta, _mapping(own[1]) or {}) if own else meta


def front_matter_end(markdown: str) -> int:
    """Find where the page's text starts. To MkDocs, front matter that is not a YAML mapping is text."""
    found = _FRONT_MATTER.match(markdown)
    return found.end() if found and _mapping(found[1]) is not None else 0


def front_matter_fault(markdown: str) -> tuple[int, str] | None:
    """Return an offset and a reason if what was meant as front matter would be published as text."""
    if not _MEANT_AS_FRONT_MATTER.match(markdown) or front_matter_end(markdown):
        return None
    if not (found := _FRONT_MATTER.match(markdown)):
        return markdown.index("-"), "it must start with `---` on the first line, and end with a line of `---`"
    try:
        yaml.safe_load(found[1])
    except yaml.MarkedYAMLError as fault:
        return found.start(1) + (fault.problem_mark.index if fault.problem_mark else 0), str(fault.problem)
    except _YAML_FAULTS as fault:
        return found.start(1), str(fault).partition("\n")[0]
    return found.start(1), "each key needs `:` and a space after it"


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""


def _mapping(text: str) -> dict[str, Any] | None:
    try:
        value = yaml.safe_load(text)
    except _YAML_FAULTS:
        return None
    return value if isinstance(value, dict) else None
