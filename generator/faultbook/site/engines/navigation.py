"""A locale's `nav`: the user's, with the registry's index in it. Entries never are, as that is quadratic."""

from collections.abc import Iterable, Mapping
from typing import Any

from faultbook.registry.loader.guides import page_url
from faultbook.registry.loader.site_settings import SiteSettings


def navigation(
    site: SiteSettings, pages: Iterable[str], index: str, labels: Mapping[str, str], *, whole: bool
) -> list[Any] | None:
    """None leaves it to the engine. `whole` is false for a locale that has only some of the pages."""
    written = site.values.get("nav")
    if whole and isinstance(written, list):
        nav = _translated(written, labels)
        return nav if _mentions(nav, index) else [*nav, index]
    if whole and site.has_page_making_plugins:
        return None
    # The engines would make a section of the index's folder, titled in English.
    others = [name for name in pages if name != index]
    nav = _translated(_from_folders(others, ""), labels)
    return [index, *nav] if page_url(index) == "" else [*nav, index]


def _translated(item: Any, labels: Mapping[str, str]) -> Any:
    if isinstance(item, list):
        return [_translated(child, labels) for child in item]
    if isinstance(item, dict):
        return {labels.get(label, label): _translated(child, labels) for label, child in item.items()}
    return item


def _mentions(item: Any, page: str) -> bool:
    if isinstance(item, list | dict):
        return any(_mentions(child, page) for child in (item.values() if isinstance(item, dict) else item))
    return bool(item == page)


def _from_folders(pages: list[str], folder: str) -> list[Any]:
    """In MkDocs' order: the folder's index, its other pages, then its sub-folders."""
    own: list[str] = []
    below: dict[str, list[str]] = {}
    for name in sorted(pages, key=lambda name: (page_url(name) != folder, name)):
        step, slash, _ = name.removeprefix(folder).partition("/")
        (below.setdefault(step, []) if slash else own).append(name)
    return [
        *own,
        *({_title(step): _from_folders(names, f"{folder}{step}/")} for step, names in below.items()),
    ]


def _title(folder: str) -> str:
    words = folder.replace("-", " ").replace("_", " ")
    return words.capitalize() if words.islower() else words
