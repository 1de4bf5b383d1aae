"""Reading zensical.toml or mkdocs.yml as data, without importing an engine or running any Python tag."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from faultbook.common.file_sources import FileSource
from faultbook.common.findings import Finding, FindingsError, Place, Severity, UserError, error
from faultbook.common.mappings import merged
from faultbook.common.rule_names import Rule
from faultbook.registry.addresses import lies_under, without_folder
from faultbook.registry.loader.toml_file import read_toml_file
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.reader import read_yaml_file

ENGINES = ("mkdocs", "zensical")
ZENSICAL_FILE = "zensical.toml"
FILE_NAMES = (ZENSICAL_FILE, "mkdocs.yml", "mkdocs.yaml")  # As in Zensical, the first that exists is read.
_MAX_INHERITANCE = 10
_SEVERITIES: dict[str, Severity] = {"warn": "warning", "info": "note"}

# These plugins add pages, or arrange the navigation, in ways that the files under docs/ do not show.
PAGE_MAKING_PLUGINS = frozenset(
    {"api-autonav", "blog", "exclude", "gen-files", "llmstxt", "mkdocs-autoapi", "mkdocs-jupyter", "rss"}
    | {"awesome-nav", "awesome-pages", "literate-nav", "mkdocs-nav-weight"}
    | {"monorepo", "multirepo", "redirects"}
)


@dataclass(frozen=True)
class Tagged:
    """A value under a tag that only the engine understands, such as `!!python/name:`."""

    yaml_text: str


@dataclass(frozen=True)
class SiteSettings:
    """What the site's configuration file says. Both kinds of file have the same settings."""

    path: Path
    inherited: tuple[Path, ...]  # `INHERIT` leads to these files.
    document: Document  # Findings take their places from it.
    values: dict[str, Any]  # `INHERIT` and `!ENV` are resolved in these.
    engine_override: str | None = None  # A command has asked for this engine.

    @property
    def is_toml(self) -> bool:
        return self.path.name == ZENSICAL_FILE

    @property
    def own_engine(self) -> str:
        """The engine that the project chooses, by its kind of file or by the plugin's option."""
        return "zensical" if self.is_toml or self.options.get("engine") == "zensical" else "mkdocs"

    @property
    def engine(self) -> str:
        """The engine that builds the site."""
        return self.engine_override or self.own_engine

    @property
    def site_url(self) -> str | None:
        url = self.values.get("site_url")
        return url.rstrip("/") + "/" if isinstance(url, str) and url.count("/") >= 2 else None

    @property
    def docs_dir(self) -> Path:
        return self.path.parent / str(self.values.get("docs_dir") or "docs")

    @property
    def site_dir(self) -> Path:
        return self.path.parent / str(self.values.get("site_dir") or "site")

    @property
    def theme(self) -> dict[str, Any]:
        theme = self.values.get("theme")
        return theme if isinstance(theme, dict) else {"name": theme} if theme else {}

    @property
    def plugins(self) -> dict[str, Any]:
        """The options of each plugin, including the plugins inside a `group` that is enabled."""
        return dict(_plugins_in(self.values.get("plugins")))

    @property
    def options(self) -> dict[str, Any]:
        """The options of Faultbook's own plugin."""
        return self.plugins.get("faultbook") or {}

    @property
    def entries_folder(self) -> str | None:
        """The option `path`, spelled as `errors/`. It is empty if the entries are at the site's root."""
        path = self.options.get("path")
        return f"{path.strip('/')}/".lstrip("/") if isinstance(path, str) else None

    def place_of_option(self, name: str) -> Place:
        """Return the place of one of the options of Faultbook's plugin."""
        plugins = self.values.get("plugins")
        items = enumerate(plugins if isinstance(plugins, list) else ())
        index = [number for number, item in items if isinstance(item, dict) and "faultbook" in item][-1:]
        return self.document.place("plugins", *index, "faultbook", name, key=True)

    def spelled(self, name: str, text: str) -> str:
        """Write a setting as this file would have it, for a hint."""
        return f'`{name} = "{text}"`' if self.is_toml else f"`{name}: {text}`"

    @property
    def directory_urls(self) -> bool:
        is_offline = "offline" in self.plugins and self.plugins["offline"].get("enabled", True)
        return self.values.get("use_directory_urls") is not False and not is_offline

    @property
    def versioning(self) -> dict[str, Any] | None:
        """The setting `extra.version`, which a site has if `mike` publishes it."""
        extra = self.values.get("extra")
        version = extra.get("version") if isinstance(extra, dict) else None
        return version if isinstance(version, dict) else None

    def root_url(self, base_uri: str) -> str | None:
        """Return the site's permanent URL, under which its type URIs lie.

        That is `base_uri` without the option `path`, or the URL of mike's default version, or `site_url`.
        """
        if self.entries_folder is not None:
            return without_folder(base_uri, self.entries_folder)
        if self.site_url is None or self.versioning is None:
            return self.site_url
        default = self.versioning.get("default") or "latest"
        canonical = self.plugins.get("mike", {}).get("canonical_version")
        names = [*(default if isinstance(default, list) else [default]), canonical]
        roots = (f"{self.site_url}{name}/" for name in names if name)
        return next((root for root in roots if lies_under(base_uri, root)), self.site_url)

    def severity(self, subject: str, fault: str, *, default: str) -> Severity | None:
        """Return the severity that the `validation` setting gives a fault, or None if it is ignored.

        Pass MkDocs' own `default`, so that a strict build that passed without Faultbook still passes.
        """
        written = self.values.get("validation")
        levels = written if isinstance(written, dict) else {}
        if isinstance(levels.get(subject), dict):
            levels = levels | levels[subject]
        return _SEVERITIES.get(str(levels.get(fault) or default))

    @property
    def has_page_making_plugins(self) -> bool:
        return not PAGE_MAKING_PLUGINS.isdisjoint(self.plugins)

    def section(self, name: str) -> dict[str, Any]:
        """Map each name in `plugins` or `markdown_extensions` to its options, however they are written."""
        return dict(_with_options(self.values.get(name)))


def _with_options(written: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    for item in written if isinstance(written, list) else [written or {}]:
        for name, options in item.items() if isinstance(item, dict) else [(item, None)]:
            yield str(name), options if isinstance(options, dict) else {}


def _plugins_in(written: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, options in _with_options(written):
        yield plugin_name(name), options
        if plugin_name(name) == "group" and options.get("enabled"):
            yield from _plugins_in(options.get("plugins"))


def nav_targets(item: Any) -> Iterator[str]:
    """Yield the pages and URLs in `nav`, or in a part of it."""
    if isinstance(item, str):
        yield item
    elif isinstance(item, list | dict):
        for child in item.values() if isinstance(item, dict) else item:
            yield from nav_targets(child)


def plugin_name(written: str) -> str:
    """Strip the theme's namespace from a plugin's name, and the number that marks a second instance."""
    return written.removeprefix("material/").partition(" #")[0]


def read_site_settings(
    files: FileSource, name: str | None = None, engine: str | None = None
) -> SiteSettings | None:
    """Read the site's configuration, or return None if it has none. Raise FindingsError if it is unreadable.

    `name` is a file to read instead of the usual ones, and `engine` overrides the project's choice.
    """
    present = [candidate for candidate in ([name] if name else FILE_NAMES) if _exists(files, candidate)]
    usable = [candidate for candidate in present if (candidate, engine) != (ZENSICAL_FILE, "mkdocs")]
    if present and not usable:
        raise UserError(f"MkDocs cannot read {ZENSICAL_FILE}", hint="leave out --engine")
    return replace(_read(files, usable[0], depth=0), engine_override=engine) if usable else None


def _exists(files: FileSource, name: str) -> bool:
    try:
        files.read(name, 0)
    except OSError as fault:
        return not isinstance(fault, FileNotFoundError)  # `_read` reports why a file cannot be read.
    return True


def _read(files: FileSource, name: str, depth: int) -> SiteSettings:
    is_toml = name == ZENSICAL_FILE
    document = read_toml_file(files, name) if is_toml else read_yaml_file(files, name, foreign=True)

    def fault(message: str, hint: str, *path: str) -> Finding:
        return error(Rule.SITE_CONFIG, document.place(*path), message, hint)

    # MkDocs allows a repeated key.
    if findings := [found for found in document.findings if found.rule != Rule.DUPLICATE_KEY]:
        raise FindingsError(findings)
    try:
        values = document.data if is_toml else yaml.load(document.text, _Loader)
    except (yaml.YAMLError, ValueError) as cause:
        raise FindingsError([fault(f"the engine cannot read this: {cause}", "quote the value")]) from None
    if not isinstance(values, dict):
        raise FindingsError([fault("the file must be a mapping", "start with the setting `site_name`")])
    # We read these settings before the engine has had its say on them.
    for key in ("hooks", "watch", "extra_css", "extra_javascript"):
        if not isinstance(values.get(key) or [], list):
            findings.append(fault(f"`{key}` must be a list", "write it as `[a, b]`", key))
    for key in ("docs_dir", "site_dir", "INHERIT"):
        if "\0" in str(values.get(key)):
            findings.append(fault(f"`{key}` is not a path", "remove the NUL", key))
    if "INHERIT" in values and is_toml:
        findings.append(fault("Zensical has no `INHERIT` in TOML", "copy those settings here", "INHERIT"))
    if values.get("INHERIT") and depth == _MAX_INHERITANCE:
        findings.append(fault(f"`INHERIT` goes on past {depth} files", "look for a circle", "INHERIT"))
    if findings:
        raise FindingsError(findings)
    if not (parent_name := values.pop("INHERIT", None)):
        return SiteSettings(files.root / name, (), document, values)
    parent = _read(files, posixpath.join(posixpath.dirname(name), str(parent_name)), depth + 1)
    return SiteSettings(
        files.root / name, (parent.path, *parent.inherited), document, merged(parent.values, values)
    )


class _Loader(yaml.CSafeLoader):
    pass


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", lambda loader, suffix, node: Tagged(yaml.serialize(node)))
