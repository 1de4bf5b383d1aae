"""Which files under docs/ each locale's site is made of."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from faultbook.errors import UserError
from faultbook.loader.document import Document

PAGE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")


@dataclass(frozen=True)
class Guides:
    locales: tuple[str, ...]
    folders: dict[str, Path]  # a locale's own folder, which may not exist
    own: dict[str, dict[str, Path]]  # per locale, its own files by path below that folder
    # False where docs/ itself is the first locale: such a site's pages are not expected in translation.
    per_locale: bool

    def files(self, locale: str) -> dict[str, Path]:
        """The locale's own files, and the first locale's where it has none."""
        first = self.own[self.locales[0]]
        borrowed = {name: path for name, path in first.items() if self.per_locale or not is_page(name)}
        return borrowed | self.own[locale]


@dataclass(frozen=True)
class GuidePage:
    locale: str
    name: str  # below the locale's folder
    document: Document
    fault: str | None = None  # why it could not be read


def is_page(name: str) -> bool:
    return name.endswith(PAGE_SUFFIXES)


def page_url(name: str, *, directory_urls: bool = True) -> str:
    """Where the engine puts a page, from its locale's root."""
    folder, slash, file = name.rpartition("/")
    stem = file.rpartition(".")[0]
    if stem in ("index", "README"):
        return folder + slash
    return folder + slash + stem + ("/" if directory_urls else ".html")


def find_guides(docs_dir: Path, locales: tuple[str, ...], excluded: str = "") -> Guides:
    """`excluded` holds mkdocs.yml's patterns for files that are not published."""
    folders = {locale: docs_dir / locale for locale in locales}
    per_locale = folders[locales[0]].is_dir()
    if not per_locale:
        folders[locales[0]] = docs_dir
    own = {locale: _files_below(folder, set(folders.values())) for locale, folder in folders.items()}
    is_excluded = _matcher(excluded)
    own = {
        locale: {name: path for name, path in own[locale].items() if not is_excluded(name)} for locale in own
    }
    return Guides(locales, folders, own, per_locale)


def _matcher(patterns: str) -> Callable[[str], bool]:
    """MkDocs' own exclusions, hidden files and `templates/`, then the user's. We publish `.well-known/`."""
    if not patterns.strip():
        return lambda name: name.startswith("templates/") or "/." in "/" + name.removeprefix(".well-known/")
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines([".*", "/templates/", "!/.well-known/", *patterns.splitlines()])
    except (ValueError, re.error) as fault:
        raise UserError(f"mkdocs.yml: `exclude_docs` or `draft_docs` has a bad pattern: {fault}") from None
    return spec.match_file


def _files_below(folder: Path, other_locales: set[Path]) -> dict[str, Path]:
    files = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if Path(parent, name) not in other_locales)
        for name in sorted(names):
            path = Path(parent, name)
            files[path.relative_to(folder).as_posix()] = path
    return files


def read_page(locale: str, name: str, path: Path, file: str) -> GuidePage:
    try:
        return GuidePage(locale, name, Document(file, path.read_text(encoding="utf-8-sig")))
    except (OSError, UnicodeDecodeError) as fault:
        why = fault.strerror if isinstance(fault, OSError) else "the file is not UTF-8"
        return GuidePage(locale, name, Document(file, ""), why)
