"""The `faultbook` plugin, with which plain `mkdocs build` and `mkdocs serve` give the whole site too."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import event_priority, get_plugin_logger

from faultbook.common.findings import Finding, FindingsError, UserError
from faultbook.common.report import as_text
from faultbook.registry.check import check, require_sound
from faultbook.registry.loader.project import Project, load_entries, load_settings
from faultbook.site.engines.mkdocs import FIRST, LocaleBuildPlugin, locale_config
from faultbook.site.engines.plan import plan_site
from faultbook.site.output_folder import files_below, remove_files, remove_our_files, write_times
from faultbook.site.settings import in_engines_place, site_settings
from faultbook.translations.staleness import stale_translations

log = get_plugin_logger(__name__)


class FaultbookPlugin(LocaleBuildPlugin):
    """Makes MkDocs' own build the first locale's, then builds the other locales and adds the entries."""

    # This stays None in a build that Faultbook itself started, where the plugin only follows its plan.
    _project: Project | None = None
    _files_before: set[tuple[str, int]]  # The output folder held these paths, with these write times.

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """Leave the options to Faultbook's rules, which check them alike for both engines."""
        return super().load_config({}, config_file_path)

    @event_priority(FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        if not hasattr(self, "plan"):
            with _as_plugin_errors():
                path = Path(config.config_file_path).absolute()
                loaded = load_entries(load_settings(path.parent, path.name, engine="mkdocs"))
                self._project = require_sound(check(loaded, stale_translations))
                _log(self._project.findings, in_engines_place(self._project, ()))
                self.plan, *self._other_plans = plan_site(self._project)
        super().on_config(config)

    @event_priority(FIRST)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Remove the previous build's files, because a finished page has no slots left to fill.

        MkDocs itself leaves hidden files in place, and with `--dirty` it leaves all files.
        """
        if self._project is not None:
            with _as_plugin_errors():
                remove_our_files(Path(config.site_dir))
            self._files_before = write_times(Path(config.site_dir))

    @event_priority(-FIRST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self._project is None:
            return

        from faultbook.site.assembly.assemble import assemble
        from faultbook.site.assembly.renderer import SiteTemplates

        out = Path(config.site_dir)
        with _as_plugin_errors():
            for plan in self._other_plans:
                # Only `--dirty` leaves others' files in a locale's folder, and so they stay.
                dirty = any(path.startswith(plan.prefix) for path in self._foreign_files(out))
                mkdocs_build(locale_config(site_settings(self._project), plan, out), dirty=dirty)
            foreign = self._foreign_files(out)
            try:
                assembly = assemble(self._project, out, SiteTemplates(self._project.root), foreign=foreign)
            except (UserError, OSError):
                # No marker claims the unfinished files, so the next build would take them for the user's.
                remove_files(out, set(files_below(out)).difference(foreign))
                raise
            _log(assembly.findings, in_engines_place(self._project, assembly.findings))

    def _foreign_files(self, out: Path) -> list[str]:
        """List the files that were in the output folder before this build, and that it has not rewritten."""
        return [path for path, _ in self._files_before & write_times(out)] if self._files_before else []

    def on_serve(self, server: Any, /, *, config: MkDocsConfig, builder: Callable[..., Any]) -> Any:
        from faultbook.site.builder import watched_paths

        for path in watched_paths(self._project) if self._project else ():
            if path.exists():
                server.watch(str(path))
        return server


def _log(findings: Iterable[Finding], counted: Collection[Finding]) -> None:
    """Print the findings. Only the `counted` ones are MkDocs' warnings, which stop a `strict` build."""
    for finding in findings:
        (log.warning if finding in counted else log.info)(as_text([finding]).rstrip())


@contextmanager
def _as_plugin_errors() -> Iterator[None]:
    """Turn Faultbook's errors into the kind that MkDocs prints without a traceback."""
    try:
        yield
    except FindingsError as stopped:
        raise PluginError("the registry has errors\n" + as_text(stopped.findings).rstrip()) from None
    except UserError as error:
        raise PluginError(f"{error.message}\n  help: {error.hint}" if error.hint else error.message) from None
