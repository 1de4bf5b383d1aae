"""Reading mkdocs.yml as data, without importing an engine or running any of its Python tags."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from yaml_env_tag import construct_env_tag

from faultbook.common.file_sources import FileSource
from faultbook.common.findings import Finding, FindingsError, Severity, error
from faultbook.common.mappings import merged
from faultbook.common.rule_names import Rule
from faultbook.registry.addresses import lies_under
from faultbook.yaml_files.document import Document
from faultbook.yaml_files.reader import read_yaml_file

FILE_NAMES = ("mkdocs.yml", "mkdocs.yaml")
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
    """What a project's mkdocs.yml says."""

    path: Path
    inherited: tuple[Path, ...]  # `INHERIT` leads to these files.
    document: Document  # Findings take their places from it.
    values: dict[str, Any]  # `INHERIT` and `!ENV` are resolved in these.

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
        return theme if isinstance(theme, dict) else {"name": theme}

    @property
    def plugins(self) -> dict[str, Any]:
        """The options of each plugin, including the plugins inside a `group` that is enabled."""
        return dict(_plugins_in(self.values.get("plugins")))

    @property
    def options(self) -> dict[str, Any]:
        """The options of Faultbook's own plugin."""
        return self.plugins.get("faultbook") or {}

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
        """Return `site_url`, or the URL of the site's default version if `base_uri` lies under that."""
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


def read_site_settings(files: FileSource, name: str | None = None) -> SiteSettings | None:
    """Read mkdocs.yml, or return None if there is none. Raise FindingsError if it cannot be read."""
    for candidate in [name] if name else FILE_NAMES:
        try:
            files.read(candidate, 0)
        except FileNotFoundError:
            continue
        except OSError:
            pass  # `_read` reports why the file cannot be read.
        return _read(files, candidate, depth=0)
    return None


def _read(files: FileSource, name: str, depth: int) -> SiteSettings:
    document = read_yaml_file(files, name, foreign=True)

    def fault(message: str, hint: str, *path: str) -> Finding:
        return error(Rule.SITE_CONFIG, document.place(*path), message, hint)

    # MkDocs allows a repeated key.
    if findings := [found for found in document.findings if found.rule != Rule.DUPLICATE_KEY]:
        raise FindingsError(findings)
    try:
        values = yaml.load(document.text, _Loader)
    except (yaml.YAMLError, ValueError) as cause:
        raise FindingsError([fault(f"MkDocs cannot read this: {cause}", "quote the value")]) from None
    if not isinstance(values, dict):
        raise FindingsError([fault("the file must be a mapping", "start with `site_name:`")])
    # We read these settings before the engine has had its say on them.
    for key in ("hooks", "watch", "extra_css", "extra_javascript"):
        if not isinstance(values.get(key) or [], list):
            findings.append(fault(f"`{key}` must be a list", "write it as `[a, b]`", key))
    for key in ("docs_dir", "site_dir", "INHERIT"):
        if "\0" in str(values.get(key)):
            findings.append(fault(f"`{key}` is not a path", "remove the NUL", key))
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
