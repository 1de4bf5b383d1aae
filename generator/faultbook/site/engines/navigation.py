"""One locale's `nav` setting: the user's navigation, translated, with the indexes of entries added."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from faultbook.registry.link_targets import published_path
from faultbook.registry.loader.front_matter import front_matter, front_matter_end
from faultbook.registry.loader.guides import is_page, page_url
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.site_settings import nav_targets
from faultbook.site import markers
from faultbook.site.settings import site_settings

# This matches a page's heading, without the attributes that may follow it in braces.
_HEADING = re.compile(r"^# +(.*?)(?:\{[^{}\n]*\})?[ #]?$", re.MULTILINE)


def navigation(
    project: Project,
    locale: str,
    pages: Sequence[str],
    *,
    indexes: Sequence[str],
    index_title: str,
    labels: Mapping[str, str],
) -> list[Any] | None:
    """Return the `nav` for a locale that has `pages`, or None if a plugin may arrange it.

    `indexes` holds the index of all entries, then each group's. `labels` translates the user's labels.
    """
    site, own = site_settings(project), project.guides.own
    index, *groups = indexes
    written = site.values.get("nav")
    if isinstance(written, list):
        written = _with_locale_links(written, project, locale, set(nav_targets(written)))
        listed = set(nav_targets(written))
        # In a site that came before Faultbook, the pages that only this locale has join the end.
        only_here = (own[locale].keys() & pages) - own[project.guides.locales[0]].keys() - set(indexes)
        ending = [*([] if project.guides.per_locale else sorted(only_here)), index]
        nav = [*_translated(written, labels), *(page for page in ending if page not in listed)]
        return _with_groups(nav, index, [page for page in groups if page not in listed], index_title)
    if site.has_page_making_plugins:
        return None
    # Left to itself, the engine would make a section of the index's folder, and title it in English.
    guides = [name for name in pages if name not in indexes]
    nav = _translated(_from_folders(guides, ""), labels)
    return _with_groups([index, *nav] if page_url(index) == "" else [*nav, index], index, groups, index_title)


def _with_locale_links(nav: list[Any], project: Project, locale: str, listed: Collection[str]) -> list[Any]:
    """Respell the items that point into a later locale's folder, such as `ja/start.md`.

    In that locale the item is the page itself, unless `nav` lists that page already. Elsewhere it is a link.
    """
    items = []
    for item in nav:
        label, target = next(iter(item.items())) if isinstance(item, dict) and item else (None, item)
        owner, _, name = str(target).removeprefix("./").partition("/")
        if isinstance(target, list):
            target = _with_locale_links(target, project, locale, listed)
        elif owner in project.guides.locales[1:]:
            if not is_page(name):
                target = f"{markers.SITE_URL}{owner}/{name}"
            elif owner == locale and name not in listed:
                target = name
            elif name in project.guides.own[owner]:
                target = markers.SITE_URL + quote(published_path(project, name, owner))
                label = label or _page_title(project, owner, name)
        items.append(target if label is None else {label: target})
    return items


def _page_title(project: Project, locale: str, name: str) -> str:
    """Title a page as the engines do: by its front matter, its heading, or its file's name."""
    files = project.guides.own[locale]
    text = files[name].read_text(encoding="utf-8-sig", errors="replace")
    heading = _HEADING.search(text, front_matter_end(text))
    title = front_matter(site_settings(project), name, files).get("title")
    return str(title or (heading[1].strip() if heading else _title(files[name].stem)))


def _with_groups(nav: list[Any], index: str, groups: Sequence[str], section_title: str | None) -> list[Any]:
    """Insert the groups' indexes after the index of all entries.

    At the top level they form a new section with it. Inside a section, where `section_title` is None,
    they only follow it.
    """
    items: list[Any] = []
    for item in nav:
        has_label = isinstance(item, dict) and item
        label, target = next(iter(item.items())) if has_label else (section_title, item)
        if groups and target == index:
            items += [{label: [index, *groups]}] if section_title else [item, *groups]
        elif has_label and isinstance(target, list):
            items.append({label: _with_groups(target, index, groups, None)})
        else:
            items.append(item)
    return items


def _translated(item: Any, labels: Mapping[str, str]) -> Any:
    if isinstance(item, list):
        return [_translated(child, labels) for child in item]
    if isinstance(item, dict):
        return {labels.get(label, label): _translated(child, labels) for label, child in item.items()}
    return item


def _from_folders(pages: list[str], folder: str) -> list[Any]:
    """Arrange a folder's pages as MkDocs does: its index, its other pages, and then its subfolders."""
    own: list[str] = []
    subfolders: dict[str, list[str]] = {}
    for name in sorted(pages, key=lambda name: (page_url(name) != folder, name)):
        subfolder, slash, _ = name.removeprefix(folder).partition("/")
        if slash:
            subfolders.setdefault(subfolder, []).append(name)
        else:
            own.append(name)
    sections = [
        {_title(name): _from_folders(inside, f"{folder}{name}/")} for name, inside in subfolders.items()
    ]
    return [*own, *sections]


def _title(folder: str) -> str:
    words = folder.replace("-", " ").replace("_", " ")
    return words.capitalize() if words.islower() else words
