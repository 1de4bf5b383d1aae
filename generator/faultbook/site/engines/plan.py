"""The description of one locale's build that either engine is given: its files and its settings."""

import posixpath
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from faultbook.common.files import relative_name
from faultbook.common.templating import load_strings
from faultbook.registry.guide_syntax import find_links
from faultbook.registry.link_targets import linked_file_of_other_locale, linked_source, published_path
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.front_matter import front_matter
from faultbook.registry.loader.guides import is_page, page_url
from faultbook.registry.loader.project import Project
from faultbook.site import markers
from faultbook.site.engines.generated_pages import (
    frame_folders,
    frame_page,
    group_page,
    is_left_out_of_search,
    page_with_slot,
    search_slots,
    slot_paragraph,
    with_slots_for_directives,
)
from faultbook.site.engines.navigation import navigation
from faultbook.site.engines.theme_settings import extra_settings, theme_settings
from faultbook.site.material_html import keeps_theme_search
from faultbook.site.settings import published_addresses, site_settings, version_being_built

# These are the paths of Faultbook's own assets, from a locale's root.
STYLESHEET = "assets/faultbook/faultbook.css"
SCRIPT = "assets/faultbook/faultbook.js"


@dataclass(frozen=True)
class LocaleBuildPlan:
    """All that an engine needs to build one locale. A file's name is its path from the locale's root."""

    prefix: str  # The locale's folder in the site, such as `ja/`. It is empty for the first locale.
    docs_dir: Path  # The folder in which the engine and its plugins look. It may not exist.
    files: dict[str, Path]  # The user's files that are published. Some lie outside `docs_dir`.
    unpublished: dict[str, Path]  # The user's hidden and excluded files, which plugins may read.
    edit_paths: dict[str, str]  # The path of each page's source, from the `docs_dir` of mkdocs.yml.
    generated: dict[str, str]  # The Markdown of each page that Faultbook writes.
    indexes: tuple[str, ...]  # The page that lists all entries, and then each group's.
    frames: tuple[str, ...]  # The generated pages that stand in for entries, outside the navigation.
    endings: dict[str, str]  # The Markdown to append to each of the user's pages.
    links: dict[str, dict[str, str]]  # Each page's links that must be respelled, and their new spellings.
    settings: dict[str, Any]  # These replace the settings of mkdocs.yml.
    theme: dict[str, Any]  # These are added to `theme` in mkdocs.yml.
    extra: dict[str, Any]  # These are added to `extra` in mkdocs.yml.
    dropped_plugins: frozenset[str]  # The engine must not run these.

    def prepare(self, name: str, markdown: str) -> str:
        """Return one of the user's pages as the engine should read it, with our slots in it."""
        if links := self.links.get(name):
            for offset, target in reversed(list(find_links(markdown))):
                markdown = markdown[:offset] + links.get(target, target) + markdown[offset + len(target) :]
        return with_slots_for_directives(markdown) + self.endings.get(name, "")

    def copy_sources(self, folder: Path) -> None:
        """Gather the locale's files in one folder, for a program that reads them from the disk."""
        unpublished = {name: path for name, path in self.unpublished.items() if not is_page(name)}
        for name, path in (unpublished | self.files).items():
            copy_file(path, folder / name)


def copy_file(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def plan_site(project: Project) -> list[LocaleBuildPlan]:
    """Plan each locale's build. This needs the project's settings, but none of its entries' contents."""
    return [_plan_locale(project, locale) for locale in project.registry.locales]


def _plan_locale(project: Project, locale: str) -> LocaleBuildPlan:
    site, addresses = site_settings(project), project.addresses
    strings = load_strings(project.root, locale, "site")
    files, unpublished, endings = _locale_files(project, locale)
    pages = {page_url(name): name for name in files if is_page(name)}

    # A list of entries follows the user's page at its address. Where there is none, it gets its own page.
    generated, indexes = {}, []
    for group in ("", *project.listing.groups()):
        url = addresses.disk_folder + (f"{group}/" if group else "")
        index = pages.get(url, url + "index.md")
        indexes.append(index)
        if index in files:
            endings[index] += slot_paragraph("index", group)
        elif group:
            generated[index] = group_page(group, strings["index_description"])
        else:
            generated[index] = page_with_slot(strings["index_title"], strings["index_description"], "index")
    if "" not in pages and addresses.folder:
        generated["index.md"] = page_with_slot(strings["home_title"], strings["index_description"], "home")

    frames = tuple(f"{folder}index.md" for folder in frame_folders(project).values())
    sources = {name: path for name, path in files.items() if is_page(name)}
    sources |= dict.fromkeys(frames, project.root / FOLDER / markers.ENTRY_FILE)
    # The plugin of mike would put the version after the locale in each URL.
    dropped = {"search": not keeps_theme_search(site), "mike": version_being_built()}
    return LocaleBuildPlan(
        prefix=addresses.prefix(locale),
        docs_dir=_docs_dir(project, locale),
        files=files,
        unpublished=unpublished,
        edit_paths={name: relative_name(path, site.docs_dir) for name, path in sources.items()},
        generated=generated | dict.fromkeys(frames, frame_page()),
        indexes=tuple(indexes),
        frames=frames,
        endings=endings,
        links=_respelled_links(project, locale, files, indexes),
        settings=_settings(project, locale, [*pages.values(), *generated], indexes, strings["index_title"]),
        theme=theme_settings(project, locale, strings),
        extra=extra_settings(project),
        dropped_plugins=frozenset(name for name, is_dropped in dropped.items() if is_dropped),
    )


def _locale_files(project: Project, locale: str) -> tuple[dict[str, Path], dict[str, Path], dict[str, str]]:
    """Return a locale's published files, its unpublished files, and the slots to append to each page.

    An untranslated page that is a draft or is left out of the search in the first locale stays so here,
    whatever this locale's own `.meta.yml` says.
    """
    site, guides = site_settings(project), project.guides
    first, *later = guides.locales
    files, unpublished = guides.files(locale), guides.unpublished_files(locale)
    readable, readable_in_first = unpublished | files, guides.unpublished_files(first) | guides.files(first)
    has_blog, endings = "blog" in site.plugins, {}
    for name in filter(is_page, list(files)):
        meta = original = front_matter(site, name, readable)
        ending = ""
        if name not in guides.own[locale]:
            original = front_matter(site, name, readable_in_first)
            ending = slot_paragraph("untranslated")
        if has_blog and "date" in original:  # Every post of a blog has a date.
            if original.get("draft") is True and meta.get("draft") is not True:
                unpublished[name] = files.pop(name)
                continue
            if any(name in guides.own[other] for other in later):
                # A post's address comes from its title, so only its file tells which are its translations.
                ending += slot_paragraph("post", page_url(name, directory_urls=site.directory_urls))
        endings[name] = ending + search_slots(original if is_left_out_of_search(original) else meta)
    return files, unpublished, endings


def _respelled_links(
    project: Project, locale: str, files: dict[str, Path], indexes: Sequence[str]
) -> dict[str, dict[str, str]]:
    """Respell the links whose targets the engine cannot see.

    These follow the disk into another locale's folder, or lead to an anchor of an index that we fill in.
    """
    links: dict[str, dict[str, str]] = {}
    for page in project.guide_pages:
        is_shown = files.get(page.name) == project.guides.own[page.locale][page.name]
        for _, target in find_links(page.document.text) if is_shown else ():
            if found := linked_file_of_other_locale(project, page.name, locale, target):
                owner, name = found
                if files.get(name) == project.guides.own[owner][name]:
                    address = quote(posixpath.relpath(name, posixpath.dirname(page.name) or "."))
                else:
                    address = markers.SITE_URL + quote(published_path(project, name, owner))
            elif "#" in target and (index := linked_source(page.name, target)) in indexes:
                address = markers.SITE_URL + quote(published_path(project, str(index), locale))
            else:
                continue
            links.setdefault(page.name, {})[target] = address + re.sub("^[^?#]*", "", target)
    return links


def _docs_dir(project: Project, locale: str) -> Path:
    """Choose the locale's own folder, or else the first locale's.

    A site that came before Faultbook always uses docs/ itself, where its plugins expect their files.
    """
    guides = project.guides
    has_own_folder = guides.per_locale and guides.folders[locale].is_dir()
    return guides.folders[locale if has_own_folder else guides.locales[0]]


def _settings(
    project: Project, locale: str, pages: Sequence[str], indexes: Sequence[str], index_title: str
) -> dict[str, Any]:
    """Return the settings of mkdocs.yml that differ by locale: the address, the navigation and the names."""
    site, addresses = site_settings(project), published_addresses(project)
    translations = site.options.get("translations", {})
    labels = {label: str(text) for label, text in translations.get(locale, {}).items()}
    settings = {
        "site_url": addresses.site_url + addresses.prefix(locale),
        "nav": navigation(project, locale, pages, indexes=indexes, index_title=index_title, labels=labels),
    }
    for name in ("site_name", "site_description", "copyright"):
        if isinstance(site.values.get(name), str) and site.values[name] in labels:
            settings[name] = labels[site.values[name]]
    return settings
