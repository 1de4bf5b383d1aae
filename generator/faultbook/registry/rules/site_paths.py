"""Checks that the registry fits into its site."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from faultbook.common.files import windows_device
from faultbook.common.findings import Finding, Place, error, note, warning
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean, listed
from faultbook.registry.addresses import FRAME_NAME, lies_under, reserved_names
from faultbook.registry.loader.guides import exclusion_patterns
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.site_settings import ENGINES, SiteSettings

if TYPE_CHECKING:
    from pathspec import Pattern

_I18N_PLUGINS = ("i18n", "static-i18n", "localization", "mdpo")
# These options of the plugin take one of a few words.
_CHOICES = {"engine": ENGINES, "search": ("faultbook", "theme"), "guides": ("all", "first-locale")}
_OPTIONS = (*_CHOICES, "path", "translations")
# A pattern may name an entry's page by its key and any of these endings.
_ENTRY_ENDINGS = (".md", "/index.md", "/index.html", ".json")


def base_uri_in_site(project: Project) -> Iterator[Finding]:
    """Report a `base_uri` under which the site cannot serve the entries' pages."""
    if not project.has_setting("base_uri"):
        return
    site, base_uri, addresses = project.site, project.registry.base_uri, project.addresses
    if site and site.entries_folder is not None:
        if site.root_url(base_uri) is None:
            message = f"`base_uri` does not end with `{site.entries_folder}`, so no type URI would resolve"
            hint = f"`path` is the part of {base_uri} that follows the site's permanent address"
            yield error(Rule.SITE_CONFIG, site.place_of_option("path"), message, hint)
    elif site and site.site_url is None:
        hint = f"add {site.spelled('site_url', addresses.site_url)}"
        yield error(
            Rule.SITE_CONFIG, site.document.place("site_url"), "`site_url` must be the site's URL", hint
        )
    elif site and site.site_url and not lies_under(base_uri, site.site_url):
        message = f"`base_uri` is outside the site at {site.site_url}, so no type URI would resolve"
        path = site.spelled("path", "/".join(addresses.folder.split("/")[-2:]) or "/")
        hint = (
            f"change `site_url` in {site.path.name}, or write `base_uri: {site.site_url}errors/`; "
            f"if that is a version's or a preview's address, give the faultbook plugin {path}"
        )
        yield error(Rule.BASE_URI_OUTSIDE_SITE, project.settings.place("base_uri"), message, hint)
    elif site and site.versioning is not None and addresses.site_url == site.site_url:
        message = "`mike` publishes each version in a folder, and `base_uri` is not in the default one's"
        hint = f"redirect it on your host, or write `base_uri: {site.site_url}latest/{addresses.folder}`"
        yield note(Rule.BASE_URI_OUTSIDE_SITE, project.settings.place("base_uri"), message, hint)
    steps = addresses.disk_folder.replace("\\", "/").split("/")[:-1]
    taken = {"assets", *map(str.lower, addresses.locales[1:])}
    if any(step[:1] in ("", ".") or not step.isprintable() for step in steps) or taken & set(steps[:1]):
        message = f"the site cannot keep entries under `{addresses.folder}`"
        hint = "use folders that are not hidden, and that do not start with `assets` or a later locale"
        yield error(Rule.RESERVED_PATH, project.settings.place("base_uri"), message, hint)


def slugs_on_site_paths(project: Project) -> Iterator[Finding]:
    """Report entries and groups whose path the site needs for something else."""
    reserved, of_the_site = project.reserved_slugs(), "a path of the site itself"
    json_files = {source.key.lower() + ".json": source.file for source in project.listing.entries}
    groups = {source.group.lower(): source for source in project.listing.entries if source.group}
    # A guide may share a group's folder, and one at its index introduces it.
    unusable = reserved_names(project.addresses) | json_files.keys()
    for source in project.listing.entries:
        group = source.group or ""
        first = groups.get(group.lower(), source)
        if group and (group.lower() in unusable or first.group != group):
            other = of_the_site if first.group == source.group else first.file
            message = f"the group `{group}` collides with {other}"
            yield error(Rule.RESERVED_SLUG, Place(source.file), message, "rename the folder")
        key = source.key.lower()
        if key in groups:
            other = f"the index of the group of {groups[key].file}"
        elif key in json_files:
            other = f"the JSON file of {json_files[key]}"
        elif key in reserved or key.endswith(("/index", "/index.html")):
            other = _guide_at(project, key) or of_the_site
        else:
            continue
        hint = "rename the file; `type` can keep a URI that is already in use"
        yield error(Rule.RESERVED_SLUG, Place(source.file), f"`{source.name}` collides with {other}", hint)


def _guide_at(project: Project, key: str) -> str | None:
    """Name the user's own file that takes an entry's path, if one does."""
    addresses = project.addresses
    files = (item for own in project.guides.own.values() for item in own.items())
    taking = (project.relative(path) for name, path in files if key in reserved_names(addresses, [name]))
    return None if key in reserved_names(addresses) else next(taking, None)


def names_that_windows_refuses(project: Project) -> Iterator[Finding]:
    files = [source.file for source in project.listing.entries]
    files += [project.relative(path) for own in project.guides.own.values() for path in own.values()]
    for file in files:
        if device := windows_device(file):
            message = f"`{device}` is a device on Windows, where this file cannot be checked out"
            hint = "rename it; a problem type can keep its URI with `type`"
            yield warning(Rule.WINDOWS_NAME, Place(file), message, hint)


def site_configuration(project: Project) -> Iterator[Finding]:
    """Report the settings of the site that Faultbook cannot work with."""
    if (site := project.site) is None:
        return
    for setting in ("exclude_docs", "draft_docs"):
        if site.values.get(setting):
            yield from _patterns_on_entries(project, site, setting)
    for name in _I18N_PLUGINS:
        if name in site.plugins:
            message = f"the `{name}` plugin would translate a site that Faultbook builds once per locale"
            hint = "remove it, and keep each locale's pages in docs/<locale>/"
            yield error(Rule.I18N_PLUGIN, site.document.place_of_text(name, "plugins"), message, hint)
    has_default_theme = site.engine == "mkdocs" and "theme" not in site.values
    if has_default_theme or site.theme.get("name") in ("mkdocs", "readthedocs"):
        message = "Faultbook's pages need the Material theme"
        hint = f"write {site.spelled('name', 'material')} under `theme`"
        yield error(Rule.SITE_CONFIG, site.document.place("theme"), message, hint)
    for option, value in site.options.items():
        if fault := _option_fault(site, str(option), value):
            yield error(Rule.SITE_CONFIG, site.place_of_option(option), *fault)


def _option_fault(site: SiteSettings, option: str, value: Any) -> tuple[str, str] | None:
    """Return a message and a hint if one of the options of Faultbook's plugin is wrong."""
    if option not in _OPTIONS:
        hint = did_you_mean(option, _OPTIONS, f"its options are {listed(_OPTIONS)}")
        return f"`{option}` is not an option of the faultbook plugin", hint
    if (choices := _CHOICES.get(option)) and value not in choices:
        hint = did_you_mean(str(value), choices, f"write one of {listed(choices)}")
        return f"`{option}` cannot be `{value}`", hint
    if option == "engine" and value != site.own_engine:
        return f"MkDocs cannot read {site.path.name}", "remove `engine`"
    if option == "path" and not isinstance(value, str):
        return "`path` must be a folder of the site", f"for example, {site.spelled('path', 'errors/')}"
    if option == "translations" and not (
        isinstance(value, dict) and all(isinstance(labels, dict) for labels in value.values())
    ):
        example = (
            'translations.ja.Guide = "ガイド"' if site.is_toml else "translations: {ja: {Guide: ガイド}}"
        )
        return "`translations` must map each locale to its labels", f"for example, `{example}`"
    return None


def _patterns_on_entries(project: Project, site: SiteSettings, setting: str) -> Iterator[Finding]:
    """Report each pattern that matches an entry's page. It is an error, because the entry may be private."""
    lines, addresses = str(site.values[setting]).splitlines(), project.addresses
    together = exclusion_patterns(lines)
    folders = [addresses.disk_folder, *(f"{locale}/{addresses.disk_folder}" for locale in addresses.locales)]

    def is_matched(pattern: "Pattern", name: str) -> bool:
        path = next(filter(pattern.match_file, (folder + name for folder in folders)), None)
        return path is not None and together.match_file(path)  # A later `!` line may take it back.

    for line in lines:
        for pattern in exclusion_patterns([line]).patterns:
            # A pattern for every file of a kind, such as `*.json`, is not about entries.
            endings = [ending for ending in _ENTRY_ENDINGS if not pattern.match_file(FRAME_NAME + ending)]
            for source in project.listing.entries if pattern.include else ():
                if any(is_matched(pattern, source.key + ending) for ending in endings):
                    message = (
                        f"`{setting}` cannot hide entries, and `{line}` matches the page of {source.file}"
                    )
                    hint = "move private entries out of the registry, or narrow the pattern to your guides"
                    yield error(Rule.SITE_CONFIG, site.document.place_of_text(line, setting), message, hint)
                    break
