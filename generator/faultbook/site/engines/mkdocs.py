"""Running MkDocs as the engine. Each locale is one MkDocs build, which a plugin steers by its plan."""

import logging
import os
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType
from typing import Any

from jinja2 import BytecodeCache, Environment, FileSystemLoader
from jinja2.bccache import Bucket
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel, file_sort_key, set_exclusions
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from faultbook.common.findings import UserError
from faultbook.registry.loader.guides import is_leftover
from faultbook.registry.loader.site_settings import SiteSettings, plugin_name
from faultbook.site.engines.generated_pages import search_slots
from faultbook.site.engines.plan import SCRIPT, STYLESHEET, LocaleBuildPlan

# This priority is above MkDocs' recommended range, so that other plugins see the locale's own sources.
FIRST = 200


class _CompiledTemplates(BytecodeCache):
    """A cache in memory that all locales share, since compiling the theme takes most of a small build."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


class _ThemeLoader(FileSystemLoader):
    def list_templates(self) -> list[str]:
        """Skip hidden folders. MkDocs would discard their files, and one of them holds 14,000 icons."""
        names: set[str] = set()
        for folder in self.searchpath:
            for parent, folders, files in os.walk(folder):
                if parent == folder:
                    folders[:] = [name for name in folders if not name.startswith(".")]
                names.update(Path(parent, name).relative_to(folder).as_posix() for name in files)
        return sorted(names)


_COMPILED = _CompiledTemplates()


class _QuickTheme(Theme):
    """The user's theme, with an environment that finds and compiles its templates faster.

    The event `on_env` could not do this, because MkDocs lists the templates before it.
    """

    def __init__(self, theme: Theme) -> None:
        super().__init__(custom_dir=theme.custom_dir, **theme)
        self.dirs, self.static_templates = theme.dirs, theme.static_templates

    def get_env(self) -> Environment:
        environment = super().get_env()
        environment.loader = _ThemeLoader(self.dirs)
        environment.bytecode_cache = _COMPILED
        environment.optimized = False  # Optimising the templates takes longer than it saves on a few pages.
        return environment


class LocaleBuildPlugin(BasePlugin):  # type: ignore[type-arg]  # It has no class of options.
    """Makes one MkDocs build follow one locale's plan."""

    plan: LocaleBuildPlan

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        plan = self.plan
        if plan.docs_dir.is_dir():
            config.docs_dir = str(plan.docs_dir)
        config.update(plan.settings)
        config.theme = _QuickTheme(config.theme)
        config.theme.update(plan.theme)
        config.extra.update(plan.extra)
        config.extra_css.insert(0, STYLESHEET)  # Ours comes first, so that the user's rules win.
        config.extra_javascript.append(SCRIPT)
        _drop_plugins(config, plan.dropped_plugins)
        config.plugins["faultbook-blog"] = _BlogInCopy(plan)

    @event_priority(FIRST)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Replace the files that MkDocs found with the theme's files and the plan's."""
        plan = self.plan
        _drop_plugins(config, plan.dropped_plugins)  # A `group` may have loaded more since `on_config`.
        from_theme = {file.src_uri for file in files if file.src_dir != config.docs_dir}
        sources = {
            name: path for name, path in plan.unpublished.items() if name not in from_theme
        } | plan.files
        # MkDocs has listed `docs_dir`, which may hold other locales' pages or be the first locale's folder.
        chosen = {
            file.src_uri: file
            for file in files
            if file.src_uri in sources or (file.src_uri in from_theme and not is_leftover(file.src_uri))
        }
        for name, path in sources.items():
            folder = path.parents[name.count("/")]
            if folder != plan.docs_dir:
                chosen[name] = File(name, str(folder), config.site_dir, config.use_directory_urls)
        # The plan has the last word, because MkDocs matches patterns to paths within the locale only.
        set_exclusions(chosen.values(), config)
        for name in sources.keys() & chosen.keys():
            is_published = name in plan.files and not name.startswith(".well-known/")
            if chosen[name].inclusion.is_included() != is_published:
                chosen[name].inclusion = InclusionLevel.INCLUDED if is_published else InclusionLevel.EXCLUDED
        for name, markdown in plan.generated.items():
            level = InclusionLevel.NOT_IN_NAV if name in plan.frames else InclusionLevel.INCLUDED
            chosen[name] = File.generated(config, name, content=markdown, inclusion=level)
        for name in plan.edit_paths.keys() & chosen.keys():
            chosen[name].edit_uri = plan.edit_paths[name]
        # The `meta` plugin counts on MkDocs' order, in which a folder's files precede its sub-folders'.
        return Files(sorted(chosen.values(), key=file_sort_key))

    @event_priority(FIRST)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        return self.plan.prepare(page.file.src_uri, markdown)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        # The plan cannot know of the pages and the front matter that a plugin or a hook has made.
        return html if page.file.src_uri in self.plan.generated else html + search_slots(page.meta)

    @event_priority(-FIRST)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        """Append any index that is missing, because a plugin that makes the navigation may not know of it."""
        for index in map(files.get_file_from_path, self.plan.indexes):
            if index and index.page and not any(page is index.page for page in nav.pages):
                nav.items.append(index.page)
                nav.pages.append(index.page)


class _BlogInCopy(BasePlugin):  # type: ignore[type-arg]  # It has no options.
    """Gives Material's blog a copy of the locale's sources as its `docs_dir`.

    The blog reads its authors from that folder, and creates its index and its posts' folder there.
    Other plugins and hooks keep the real folder, where they find git's history and the rest of the project.
    """

    def __init__(self, plan: LocaleBuildPlan) -> None:
        self._plan = plan
        self._copy: TemporaryDirectory[str] | None = None

    @event_priority(100)  # This runs after a `group` has loaded its plugins, and before the blog.
    def on_config(self, config: MkDocsConfig) -> None:
        blogs = [plugin for name, plugin in config.plugins.items() if plugin_name(name) == "blog"]
        if not blogs:
            return
        self._copy = TemporaryDirectory(prefix="faultbook-", ignore_cleanup_errors=True)
        self._plan.copy_sources(Path(self._copy.name))
        for methods in (config.plugins.events["config"], config.plugins.events["files"]):
            for index, method in enumerate(methods):
                if getattr(method, "__self__", None) in blogs:
                    methods[index] = _with_docs_dir(method, config, self._copy.name)

    @event_priority(-FIRST)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        for file in files:
            if self._copy and file.src_dir == self._copy.name:
                file.generated_by = "material/blog"  # A generated file gets no edit link and no history.

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self._copy:
            self._copy.cleanup()

    def on_build_error(self, *, error: Exception) -> None:
        if self._copy:
            self._copy.cleanup()


def _with_docs_dir(event: Callable[..., Any], config: MkDocsConfig, folder: str) -> Callable[..., Any]:
    """Wrap a plugin's event handler, so that `config.docs_dir` is `folder` while the handler runs."""

    @wraps(event)
    def run(*arguments: Any, **options: Any) -> Any:
        real, config.docs_dir = config.docs_dir, folder
        try:
            return event(*arguments, **options)
        finally:
            config.docs_dir = real

    return run


def _drop_plugins(config: MkDocsConfig, names: frozenset[str]) -> None:
    """Remove plugins that MkDocs has already loaded, with their event handlers."""
    plugins = config.plugins
    dropped = [plugins.pop(name) for name in list(plugins) if plugin_name(name) in names]
    for methods in plugins.events.values():
        # The list is changed in place, because MkDocs is iterating over it and a `group` adds to it.
        methods[:] = [
            method
            for method in methods
            if not any(getattr(method, "__self__", None) is plugin for plugin in dropped)
        ]


def locale_config(site: SiteSettings, plan: LocaleBuildPlan, out: Path) -> MkDocsConfig:
    """Load mkdocs.yml for a build that follows `plan` and writes below `out`."""
    # MkDocs insists on a docs folder, even for a project that has no guides.
    docs_dir = None if site.docs_dir.is_dir() else str(site.path.parent / "registry")
    config = load_config(str(site.path), site_dir=str(out / plan.prefix), docs_dir=docs_dir)
    if "faultbook" not in config.plugins:
        config.plugins["faultbook"] = LocaleBuildPlugin()
    plugin = config.plugins["faultbook"]
    assert isinstance(plugin, LocaleBuildPlugin)
    plugin.plan = plan
    return config


class _WarningCollector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(record.getMessage())


def build(site: SiteSettings, plans: Sequence[LocaleBuildPlan], out: Path) -> list[str]:
    """Build each plan below `out`, and return MkDocs' warnings."""
    os.chdir(site.path.parent)  # Extensions such as `snippets` read paths from here.
    log = _WarningCollector()
    logging.getLogger("mkdocs").addHandler(log)
    try:
        for plan in plans:
            config = locale_config(site, plan, out)
            if plan is plans[0]:
                config.plugins.on_startup(command="build", dirty=False)
            mkdocs_build(config)
        config.plugins.on_shutdown()
    except OSError:
        raise
    except (Exception, SystemExit) as error:  # A plugin, a hook or a template may raise anything.
        reasons = "\n".join(dict.fromkeys([*log.messages, str(error) or type(error).__name__]))
        raise UserError(f"MkDocs could not build the site:\n{reasons}") from None
    return list(dict.fromkeys(log.messages))
