"""Finding the files under docs/ that each locale's site is made of."""

import errno
import io
import os
import re
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from faultbook.common.file_sources import FileSource
from faultbook.common.files import walk
from faultbook.common.findings import UserError
from faultbook.registry.loader.site_settings import SiteSettings
from faultbook.yaml_files.document import Document

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

PAGE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
# A host reads these at the site's root. They are not for readers.
HOST_FILES = ("_headers", "_redirects", "nginx.conf")

_LEFTOVER = re.compile(
    r"(?i)(~|\.(bak|backup|old|orig|rej|sw[op]|save|tmp|mine)|___jb_(tmp|old)___)(/|$)"
    r"|(^|/)(#[^/]*#$|\.#)"  # Emacs
    r"|_(?-i:BACKUP|BASE|LOCAL|REMOTE)_\d+(\.\w+)?$"  # git mergetool
)


@dataclass(frozen=True)
class Guides:
    """The files under docs/, sorted by locale. A file's name is its path from its locale's folder.

    A file beside the locale folders belongs to the first locale, as if it were in that one's folder.
    """

    locales: tuple[str, ...]
    folders: dict[str, Path]  # Each locale has its own folder, which may not exist.
    own: dict[str, dict[str, Path]]  # These are each locale's published files, by name.
    withheld: dict[str, dict[str, Path]]  # These are its hidden or excluded files.
    # This is False where docs/ itself is the first locale's folder, as in a site that came before Faultbook.
    per_locale: bool
    # This maps a file beside the locale folders to the one inside that has the same address.
    clashes: dict[Path, Path]
    # These pages lie beside the locale folders although the home page is inside, so they may be private.
    strays: list[Path]
    unreadable: dict[Path, str]  # Each has the reason why it cannot be read.
    unlisted: dict[str, Path]  # These are the home pages of locales that the settings do not list.

    def files(self, locale: str) -> dict[str, Path]:
        """Return the locale's own files, and the first locale's where it has none of that name."""
        fallbacks = {name: path for name, path in self.own[self.locales[0]].items() if name not in HOST_FILES}
        return fallbacks | self.own[locale]

    def unpublished_files(self, locale: str) -> dict[str, Path]:
        """Return the files that only plugins may read, such as `.meta.yml`, falling back as `files` does."""
        published = self.files(locale)
        withheld = self.withheld[self.locales[0]] | self.withheld[locale]
        return {name: path for name, path in withheld.items() if name not in published}

    def owner_of(self, path: Path) -> tuple[str, str] | None:
        """Return the locale and the name of the file at `path`, or None if no locale publishes it."""
        return self._owners.get(os.path.normpath(path))

    @cached_property
    def _owners(self) -> dict[str, tuple[str, str]]:
        return {
            os.path.normpath(path): (locale, name)
            for locale, files in self.own.items()
            for name, path in files.items()
        }


@dataclass(frozen=True)
class GuidePage:
    """One Markdown page of one locale, with its text."""

    locale: str
    name: str  # This is its path from the locale's folder.
    document: Document
    fault: str | None = None  # This says why it could not be read.


def copies_guides(site: SiteSettings | None) -> bool:
    """Say whether each locale publishes a copy of the guides that it has not translated."""
    return not site or site.options.get("guides") != "first-locale"


def is_page(name: str) -> bool:
    return name.endswith(PAGE_SUFFIXES)


def is_leftover(name: str) -> bool:
    """Say whether an editor or a merge tool left the file behind."""
    return bool(_LEFTOVER.search(name))


def page_url(name: str, *, directory_urls: bool = True) -> str:
    """Return the URL that the engine gives a page, from its locale's root."""
    folder, slash, file = name.rpartition("/")
    stem = file.rpartition(".")[0]
    if stem in ("index", "README"):
        return folder + slash
    return folder + slash + stem + ("/" if directory_urls else ".html")


def find_guides(
    docs_dir: Path, locales: tuple[str, ...], excluded: str, drafts: str, pending: Collection[Path]
) -> Guides:
    """Sort the files under `docs_dir` into their locales.

    `excluded` and `drafts` hold mkdocs.yml's patterns for files that are not published. The engines list the
    disk, so this does too, and adds the `pending` pages that an edit is about to write.
    """
    is_withheld = _matcher(excluded, drafts)
    own: dict[str, dict[str, Path]] = {locale: {} for locale in locales}
    beside: dict[str, Path] = {}
    withheld: dict[str, dict[str, Path]] = {locale: {} for locale in locales}
    first = locales[0]
    unreadable = {}
    errors: list[OSError] = []
    folders_found = walk(docs_dir, errors.append) if docs_dir.is_dir() else ()
    on_disk = (folder / name for folder, _, names in folders_found for name in names)
    for path in chain(on_disk, (path for path in pending if path.is_relative_to(docs_dir))):
        from_docs = path.relative_to(docs_dir).as_posix()
        locale, _slash, rest = from_docs.partition("/")
        files, name = (own[locale], rest) if rest and locale in own else (beside, from_docs)
        if is_leftover(name):
            continue
        if is_withheld(name, from_docs):
            if os.path.isfile(path) and os.access(path, os.R_OK):
                others = withheld[first if files is beside else locale]
                if files is not beside or name not in others:  # The one in the locale's folder wins.
                    others[name] = path
        elif path in pending or path.is_file():
            files[name] = path
        else:  # Reading a pipe would wait for ever.
            unreadable[path] = "this is not a regular file, or a link to one"

    # The engine follows a loop in an excluded folder too, but passes over a folder that it cannot list.
    for error in errors:
        path = Path(error.filename)
        from_docs = path.relative_to(docs_dir).as_posix() + "/"
        locale, _slash, rest = from_docs.partition("/")
        if error.errno == errno.ELOOP or not is_withheld(rest if locale in own else from_docs, from_docs):
            unreadable[path] = str(error.strerror)

    inside = {_address(name): path for name, path in own[first].items()}
    clashes = {path: inside[_address(name)] for name, path in beside.items() if _address(name) in inside}
    beside = {name: path for name, path in beside.items() if path not in clashes}
    folders = {locale: docs_dir / locale for locale in locales}
    per_locale = (folders[first].is_dir() or bool(inside)) and "index.html" not in map(_address, beside)
    unlisted = _language_homes(beside) if per_locale else {}
    beside = {name: path for name, path in beside.items() if name.partition("/")[0] not in unlisted}
    strays = [beside.pop(name) for name in sorted(beside) if per_locale and is_page(name)]
    own[first] |= beside
    if not per_locale:
        folders[first] = docs_dir
    return Guides(locales, folders, own, withheld, per_locale, clashes, strays, unreadable, unlisted)


def _language_homes(files: dict[str, Path]) -> dict[str, Path]:
    """Map each top folder that is named after a language to its home page, if it has one."""
    homes = {
        folder: path
        for name, path in files.items()
        for folder, _, rest in [name.partition("/")]
        if is_page(rest) and page_url(rest) == ""
    }
    if not homes:
        return {}
    from babel.localedata import locale_identifiers

    languages = set(locale_identifiers()) - {"root"}
    return {folder: path for folder, path in homes.items() if folder.replace("-", "_") in languages}


def _address(name: str) -> str:
    """Return the path at which a file is published."""
    return page_url(name) + "index.html" if is_page(name) else name


def _matcher(excluded: str, drafts: str) -> Callable[[str, str], bool]:
    """Make a function that says whether a file stays unpublished.

    MkDocs leaves out hidden files and `templates/`, and then what the user's patterns match. Faultbook does
    publish `.well-known/`. The function takes a file's path in its locale and its path from docs/, and the
    last pattern that matches either one decides.
    """
    if not (excluded + drafts).strip():
        return lambda name, _: (
            name.startswith("templates/") or "/." in "/" + name.removeprefix(".well-known/")
        )
    built_in = [".*", "/templates/", "!/.well-known/", "/.well-known/**/.*"]
    specs = [exclusion_patterns([*built_in, *excluded.splitlines()]), exclusion_patterns(drafts.splitlines())]

    def matches(spec: "GitIgnoreSpec", spellings: Sequence[str]) -> bool:
        results = [result for result in map(spec.check_file, spellings) if result.index is not None]
        return bool(results and max(results, key=lambda result: result.index or 0).include)

    return lambda *spellings: any(matches(spec, spellings) for spec in specs)


def exclusion_patterns(lines: Sequence[str]) -> "GitIgnoreSpec":
    """Compile the lines of `exclude_docs` or `draft_docs`, or raise UserError."""
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error) as fault:
        raise UserError(f"the site's `exclude_docs` or `draft_docs` has a bad pattern: {fault}") from None


def read_page(files: FileSource, file: str, locale: str, name: str) -> GuidePage:
    """Read a guide. One that cannot be read has no text, and its `fault` says why."""
    try:
        with io.TextIOWrapper(io.BytesIO(files.read(file, sys.maxsize)), encoding="utf-8-sig") as text:
            return GuidePage(locale, name, Document(file, text.read()))
    except (OSError, UnicodeDecodeError) as fault:
        why = fault.strerror if isinstance(fault, OSError) else "the file is not UTF-8"
        return GuidePage(locale, name, Document(file, ""), why)
