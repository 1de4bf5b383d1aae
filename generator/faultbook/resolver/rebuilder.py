"""Building the site again after each edit, for `faultbook serve --watch`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from faultbook.common.findings import Finding, UserError
from faultbook.registry.loader.operations import document_files, read_api, references_in
from faultbook.registry.loader.project import Project, load_settings
from faultbook.resolver.watcher import Watcher
from faultbook.site.builder import SiteBuilder, watched_paths


class Rebuilder:
    """Watches a site's sources. Create it before the first build, or an edit during that build is missed."""

    def __init__(self, builder: SiteBuilder) -> None:
        self._builder = builder
        self._watcher = Watcher()
        self._sources = [builder.root / "registry"]
        self._find_sources()
        self._watcher.follow(self._sources)

    def changes(self) -> set[Path]:
        """Wait a moment for edits, and return the paths that changed."""
        return self._watcher.changes()

    def rebuild(self, changed: set[Path]) -> Project:
        """Bring the site up to date. All of it is built again if an edit may have been missed."""
        self._find_sources()
        if self._watcher.follow(self._sources, changed):
            return self._builder.build()
        return self._builder.update(changed)

    def _find_sources(self) -> None:
        """Ask the settings which paths to watch. While they are broken, the earlier answer stays."""
        with suppress(UserError, OSError):
            project = load_settings(self._builder.root, engine=self._builder.engine)
            api = read_api(references_in(project.files), document_files(project.registry))
            self._sources = watched_paths(replace(project, api=api))


def findings_since(before: Project, after: Project) -> list[Finding]:
    """Return the findings that an edit brought. One that only moved to another line is not new."""
    known = {(finding.place.file, finding.message) for finding in before.findings}
    return [finding for finding in after.findings if (finding.place.file, finding.message) not in known]
