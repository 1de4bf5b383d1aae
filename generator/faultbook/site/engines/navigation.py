"""One locale's `nav` setting: the user's navigation, translated, with the indexes of entries added."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from faultbook.registry.loader.guides import page_url
from faultbook.registry.loader.site_settings import SiteSettings, nav_targets


def navigation(
    site: SiteSettings,
    pages: Iterable[str],
    *,
    indexes: Sequence[str],
    index_title: str,
    labels: Mapping[str, str],
    added: Sequence[str],
) -> list[Any] | None:
    """Return the `nav` for a locale that has `pages`, or None if a plugin may arrange it.

    `indexes` holds the index of all entries, then each group's. `labels` translates the user's labels.
    `added` holds the pages that only this locale has, which join the end of a written `nav`.
    """
    index, *groups = indexes
    written = site.values.get("nav")
    if isinstance(written, list):
        listed = set(nav_targets(written))
        ending = [*(page for page in added if page not in indexes), index]
        nav = [*_translated(written, labels), *(page for page in ending if page not in listed)]
        return _with_groups(nav, index, [page for page in groups if page not in listed], index_title)
    if site.has_page_making_plugins:
        return None
    # Left to itself, the engine would make a section of the index's folder, and title it in English.
    guides = [name for name in pages if name not in indexes]
    nav = _translated(_from_folders(guides, ""), labels)
    return _with_groups([index, *nav] if page_url(index) == "" else [*nav, index], index, groups, index_title)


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
