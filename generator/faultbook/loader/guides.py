"""Which files under docs/ each locale's site is made of."""

import os
from dataclasses import dataclass
from pathlib import Path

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


def is_page(name: str) -> bool:
    return name.endswith(PAGE_SUFFIXES)


def find_guides(docs_dir: Path, locales: tuple[str, ...]) -> Guides:
    folders = {locale: docs_dir / locale for locale in locales}
    per_locale = folders[locales[0]].is_dir()
    if not per_locale:
        folders[locales[0]] = docs_dir
    own = {locale: _files_below(folder, set(folders.values())) for locale, folder in folders.items()}
    return Guides(locales, folders, own, per_locale)


def _files_below(folder: Path, other_locales: set[Path]) -> dict[str, Path]:
    files = {}
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if Path(parent, name) not in other_locales)
        for name in sorted(names):
            path = Path(parent, name)
            files[path.relative_to(folder).as_posix()] = path
    return files
