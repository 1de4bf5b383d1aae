"""The seam between Faultbook and the program that applies the theme.

An engine is a module with `build(site, plans, out) -> list[str]`: it builds each plan into
`out / plan.prefix` and returns its warnings. Both engines are given the same plans.
"""

import json
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from faultbook.common.files import relative_name
from faultbook.common.findings import UserError
from faultbook.common.templating import load_strings
from faultbook.registry.addresses import FRAME_NAME, Addresses
from faultbook.registry.guide_syntax import DIRECTIVES, find_directives
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.front_matter import front_matter
from faultbook.registry.loader.guides import is_page, page_url
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.site_settings import SiteSettings, nav_targets
from faultbook.site.engines import markers
from faultbook.site.languages import language_name, theme_language

ASSETS = "assets/faultbook/"
ENGINES = ("mkdocs", "zensical")
VERSION_VARIABLE = "MIKE_DOCS_VERSION"


@dataclass(frozen=True)
class LocalePlan:
    locale: str
    prefix: str
    docs_dir: Path  # where the engine and its plugins look; it may not exist
    files: dict[str, Path]  # the user's, by path from the locale's root; some lie outside `docs_dir`
    unpublished: dict[str, Path]  # likewise, the hidden and excluded files, which plugins may read
    edit_paths: dict[str, str]  # from mkdocs.yml's `docs_dir` to the source of each page that has one
    generated: dict[str, str]  # our Markdown pages
    indexes: tuple[str, ...]  # the page that lists all entries, then each group's
    frames: tuple[str, ...]  # those of them that stay out of the navigation
    endings: dict[str, str]  # what to append to the user's pages
    settings: dict[str, Any]  # replacing those of mkdocs.yml
    theme: dict[str, Any]  # added to mkdocs.yml's theme
    alternates: list[dict[str, str]]
    extra: dict[str, Any]  # added to mkdocs.yml's `extra`
    dropped_plugins: frozenset[str]

    stylesheet = ASSETS + "faultbook.css"
    script = ASSETS + "faultbook.js"

    def prepare(self, name: str, markdown: str) -> str:
        """One of the user's pages, with a marker for each directive."""
        for directive in reversed(list(find_directives(markdown))):
            if directive.name in DIRECTIVES:
                marker = markers.slot(directive.name, directive.argument)
                if DIRECTIVES[directive.name].is_block:  # make it a paragraph, inside any admonition or list
                    indent = markdown[markdown.rfind("\n", 0, directive.start) + 1 : directive.start]
                    marker = f"\n{indent}{marker}\n"
                markdown = markdown[: directive.start] + marker + markdown[directive.end :]
        return markdown + self.endings.get(name, "")

    def copy_sources(self, folder: Path) -> None:
        """Gather the locale's files in one folder, for a program that reads them from the disk."""
        unpublished = {name: path for name, path in self.unpublished.items() if not is_page(name)}
        for name, path in (unpublished | self.files).items():
            copy_file(path, folder / name)


def copy_file(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def frame_keys(project: Project) -> dict[int, str]:
    """The frames' stand-in keys, by the number of slashes in the keys that they stand for."""
    depths = {source.key.count("/") for source in project.listing.entries}
    return {depth: "/".join([FRAME_NAME] * (depth + 1)) for depth in sorted(depths)}


def plan_locale(project: Project, site: SiteSettings, locale: str) -> LocalePlan:
    guides, addresses = project.guides, published_addresses(project)
    strings = load_strings(project.root, locale, "site")
    translations = site.plugins.get("faultbook", {}).get("translations", {})
    labels = {label: str(text) for label, text in translations.get(locale, {}).items()}
    files, unpublished = guides.files(locale), guides.unpublished_files(locale)
    readable = unpublished | files
    pages = {page_url(name): name for name in files if is_page(name)}
    endings = {
        name: ("" if name in guides.own[locale] else _paragraph("untranslated"))
        + search_ending(front_matter(site, name, readable))
        for name in pages.values()
    }

    generated = {}
    indexes = []
    for group in ("", *project.listing.groups()):
        url = addresses.disk_folder + (group and group + "/")
        indexes.append(index := pages.get(url, url + "index.md"))
        if index in files:
            endings[index] += _paragraph("index", group)
        elif group:
            generated[index] = _group_page(group, strings["index_description"])
        else:
            generated[index] = _page(strings["index_title"], strings["index_description"], "index")
    if "" not in pages and addresses.folder:
        generated["index.md"] = _page(strings["home_title"], strings["index_description"], "home")
    frames = tuple(f"{addresses.disk_folder}{key}/index.md" for key in frame_keys(project).values())
    generated |= dict.fromkeys(frames, _page(markers.TITLE, markers.DESCRIPTION, "entry"))
    sources = {name: path for name, path in files.items() if is_page(name)}
    sources |= dict.fromkeys(frames, project.root / FOLDER / markers.ENTRY_FILE)

    # An existing site's plugins keep their own files, such as a page's includes, in docs/ itself.
    first = addresses.locales[0]
    folder = guides.folders[locale if guides.per_locale else first]
    settings = {
        "site_url": addresses.site_url + addresses.prefix(locale),
        "nav": navigation(
            site,
            [*pages.values(), *generated.keys() - frames],
            indexes,
            strings["index_title"],
            labels,
            added=[] if guides.per_locale else sorted(set(pages.values()) - guides.own[first].keys()),
        ),
    }
    for name in ("site_name", "site_description", "copyright"):
        if isinstance(site.values.get(name), str) and site.values[name] in labels:
            settings[name] = labels[site.values[name]]
    alternates = [
        {"name": language_name(project.root, other), "lang": other, "link": f"{markers.LOCALE_URL}{other}/"}
        for other in addresses.locales
    ]
    return LocalePlan(
        locale=locale,
        prefix=addresses.prefix(locale),
        docs_dir=folder if folder.is_dir() else guides.folders[first],
        indexes=tuple(indexes),
        files=files,
        unpublished=unpublished,
        edit_paths={name: relative_name(path, site.docs_dir) for name, path in sources.items()},
        generated=generated,
        frames=frames,
        endings=endings,
        settings=settings,
        theme=_theme(site, locale, strings, is_existing=not guides.per_locale),
        alternates=alternates if len(alternates) > 1 else [],
        extra=_extra(site, addresses.root_path, alternates),
        # Our search takes the theme's place, and mike would put the version after the locale in each URL.
        dropped_plugins=frozenset({"search", "mike"} if version_being_built() else {"search"}),
    )


def search_ending(meta: Mapping[str, Any]) -> str:
    """What to append to a page, so that our search honours its `search.exclude` and `tags`."""
    search, tags = meta.get("search"), meta.get("tags")
    if isinstance(search, dict) and search.get("exclude"):
        return _paragraph("unsearched")
    return "".join(_paragraph("tag", str(tag)) for tag in tags) if isinstance(tags, list) else ""


def _paragraph(slot_name: str, argument: str = "") -> str:
    return f"\n\n{markers.slot(slot_name, argument)}\n"


def _page(title: str, description: str, slot_name: str) -> str:
    is_frame = slot_name == "entry"
    meta = _front_matter(title, description, is_marker=is_frame)
    # The theme draws a table of contents, and its button on a phone, only for a page with a section.
    section = f"\n\n## {title}" if is_frame else ""
    return f"{meta}\n\n# {title}{section}{_paragraph(slot_name)}"


def _group_page(group: str, description: str) -> str:
    """The theme adds the heading. Markdown would make an id of the marker."""
    meta = _front_matter(markers.group_title(group), description, is_marker=True)
    return meta + _paragraph("group-description", group) + _paragraph("index", group)


def _front_matter(title: str, description: str, *, is_marker: bool) -> str:
    meta: dict[str, Any] = {"title": title, "description": description}
    if title != markers.TITLE:  # an index has no sections
        meta["hide"] = ["toc"]
    if is_marker:
        meta["social"] = {"cards": False}  # a card would be a picture of the marker
    return f"---\n{json.dumps(meta, ensure_ascii=False)}\n---"


def _extra(site: SiteSettings, root_path: str, alternates: list[dict[str, str]]) -> dict[str, Any]:
    has_selector = site.plugins.get("mike", {}).get("version_selector", True)
    extra: dict[str, Any] = {} if has_selector else {"version": None}
    if len(alternates) == 1:
        return extra
    # The theme stores a reader's settings, such as dark mode, per scope. Each locale would be its own.
    scope = {} if "scope" in (site.values.get("extra") or {}) else {"scope": root_path}
    return extra | {"alternate": alternates, **scope}


def _theme(site: SiteSettings, locale: str, strings: dict[str, Any], *, is_existing: bool) -> dict[str, Any]:
    palette = [
        {
            "media": f"(prefers-color-scheme: {mode})",
            "scheme": scheme,
            # Names that the theme has no colours for, so that those set on `:root` stay in force.
            "primary": "faultbook",
            "accent": "faultbook",
            "toggle": {"icon": f"material/{icon}", "name": strings[switch]},
        }
        for mode, scheme, icon, switch in (
            ("light", "default", "weather-night", "to_dark_mode"),
            ("dark", "slate", "weather-sunny", "to_light_mode"),
        )
    ]
    # Unless told otherwise, Material loads its fonts from Google.
    defaults: dict[str, Any] = {"font": False}
    if not (is_existing and site.values.get("extra_css")):  # which was not written for a dark mode
        defaults["palette"] = palette
    return {name: value for name, value in defaults.items() if name not in site.theme} | {
        "language": theme_language(locale)
    }


def navigation(
    site: SiteSettings,
    pages: Iterable[str],
    indexes: Sequence[str],
    index_title: str,
    labels: Mapping[str, str],
    *,
    added: Sequence[str],
) -> list[Any] | None:
    """None leaves it to the engine. `added` are pages that the written `nav` cannot know of."""
    index, *groups = indexes
    written = site.values.get("nav")
    if isinstance(written, list):
        listed = set(nav_targets(written))
        ending = [*(page for page in added if page not in indexes), index]
        nav = [*_translated(written, labels), *(page for page in ending if page not in listed)]
        return _with_groups(nav, index, [page for page in groups if page not in listed], index_title)
    if site.has_page_making_plugins:
        return None
    # The engines would make a section of the index's folder, titled in English.
    others = [name for name in pages if name not in indexes]
    nav = _translated(_from_folders(others, ""), labels)
    return _with_groups([index, *nav] if page_url(index) == "" else [*nav, index], index, groups, index_title)


def _with_groups(nav: list[Any], index: str, groups: Sequence[str], title: str | None) -> list[Any]:
    """The groups' indexes follow the index. At the top level, which has a `title`, they make a section."""
    items: list[Any] = []
    for item in nav:
        label, target = next(iter(item.items())) if isinstance(item, dict) and item else (title, item)
        if groups and target == index:
            items += [{label: [index, *groups]}] if title else [item, *groups]
        elif isinstance(item, dict) and isinstance(target, list):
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


def site_settings(project: Project) -> SiteSettings:
    if project.site is None:
        raise UserError(f"there is no mkdocs.yml in {project.root}", hint="`faultbook init` writes one")
    return project.site


def plan_site(project: Project) -> list[LocalePlan]:
    return [plan_locale(project, site_settings(project), locale) for locale in project.registry.locales]


def run_engine(engine: str, site: SiteSettings, plans: list[LocalePlan], out: Path) -> list[str]:
    """Meant for a process of its own: engines keep global state, and run the user's hooks."""
    module = import_module(f"faultbook.site.engines.{engine}")
    warnings: list[str] = module.build(site, plans, out)
    return warnings


def version_being_built() -> str | None:
    """`mike` publishes each version in a folder of its own."""
    return os.environ.get(VERSION_VARIABLE)


def published_addresses(project: Project) -> Addresses:
    """Where the pages say that they are. As in mike's plugin, a `canonical_version` stands for every one."""
    site, version = project.site, version_being_built()
    if not (site and site.site_url and version):
        return project.addresses
    folder = site.plugins.get("mike", {}).get("canonical_version") or version
    return replace(project.addresses, site_url=f"{site.site_url}{folder}/")
