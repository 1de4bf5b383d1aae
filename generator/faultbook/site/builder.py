"""`faultbook build`: the engine runs while the registry is checked, and then the entries are added."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from faultbook.common.files import real_path
from faultbook.common.findings import Finding, FindingsError, Place, UserError, fails, warning
from faultbook.common.processes import Background
from faultbook.registry.addresses import custom_type_paths
from faultbook.registry.check import check, require_sound
from faultbook.registry.loader.discover import FOLDER, discover
from faultbook.registry.loader.operations import document_files
from faultbook.registry.loader.project import Project, load_entries, load_settings
from faultbook.registry.loader.site_settings import FILE_NAMES
from faultbook.registry.model import Entry
from faultbook.registry.public import without_internal_groups
from faultbook.registry.rules.guides import files_in_docs
from faultbook.registry.rules.site_paths import base_uri_in_site, site_configuration
from faultbook.site.engines import run_engine
from faultbook.site.engines.plan import plan_site
from faultbook.site.output_folder import (
    INTERNAL_SUFFIX,
    already_in,
    holds_public_site,
    publishing,
    refuse_foreign_folder,
)
from faultbook.site.settings import in_engines_place, site_settings
from faultbook.translations import lock
from faultbook.translations.staleness import stale_translations

if TYPE_CHECKING:
    from faultbook.site.assembly.assemble import Assembly


def watched_paths(project: Project) -> list[Path]:
    """List the files and folders that the site is built from. Some may not exist."""
    site = site_settings(project)
    extras = [
        site.theme.get("custom_dir"),
        *(site.values.get("hooks") or ()),
        *(site.values.get("watch") or ()),
        *document_files(project.registry),
        *project.api.files,
    ]
    names = (*FILE_NAMES, FOLDER, "templates", lock.FILE, *extras)
    named = [project.root / name for name in names if isinstance(name, str)]
    return [site.path, *site.inherited, site.docs_dir, *named]


class SiteBuilder:
    """Builds a project's site into `out`, or else into its `site_dir`, and keeps it current.

    `engine` overrides the project's choice. With `at_type_uris`, the site is built for its permanent address,
    even if `site_url` is a version's or a preview's.
    """

    def __init__(
        self,
        root: Path,
        out: Path | None = None,
        engine: str | None = None,
        *,
        internal: bool = False,
        at_type_uris: bool = False,
    ) -> None:
        self.at_type_uris = at_type_uris
        self.internal = internal
        self.root = root.resolve()
        self.out = real_path(out) if out else None
        self.engine = engine
        # This holds the last build's project as it was before the rules ran, and the site made from it.
        self._last: tuple[Project, Assembly] | None = None
        self._unbuilt: set[Path] = set()  # These files have changed since the last successful build.

    def build(self) -> Project:
        """Check the project and build its site. If this fails, the previous site stays as it was."""
        self._last = None
        project = load_settings(self.root, engine=self.engine)
        # These rules guard what the engine reads and where it writes, so they cannot wait for it.
        guards = (*base_uri_in_site(project), *site_configuration(project), *files_in_docs(project))
        if project.findings or fails(guards):
            require_sound(check(load_entries(project)))
        site = site_settings(project)
        if self.at_type_uris and site.entries_folder is not None:
            site = replace(site, values=site.values | {"site_url": project.addresses.site_url})
            project = replace(project, site=site)
        self.out = out = _output_folder(self.out, real_path(site.site_dir), internal=self.internal)
        plans = plan_site(project if self.internal else without_internal_groups(project))
        refuse_foreign_folder(out, [path for path in watched_paths(project) if path != self.root])
        with (
            publishing(out) as new,
            Background(run_engine, site, plans, new) as engine,
        ):
            # These imports are slow, so they run while the engine starts.
            from faultbook.site.assembly.assemble import assemble
            from faultbook.site.assembly.renderer import SiteTemplates

            loaded = load_entries(project, may_spawn=True)
            project = self._checked(loaded)
            templates, is_unchanged = SiteTemplates(self.root), already_in(out)
            templates.compile_all()
            warnings = [_engine_warning(project, message) for message in engine.result()]
            assembly = assemble(project, new, templates, is_unchanged=is_unchanged)
            if site.values.get("strict") and (faults := in_engines_place(project, assembly.findings)):
                raise FindingsError(
                    replace(fault, severity="error", message=f"{fault.message}, and `strict` is on")
                    for fault in sorted(faults)
                )
        self._last = loaded, assembly
        self._unbuilt.clear()
        return replace(project, findings=(*project.findings, *warnings, *assembly.findings))

    def _checked(self, loaded: Project) -> Project:
        return require_sound(
            check(loaded, stale_translations, internal=self.internal), internal=self.internal
        )

    def update(self, changed: Collection[Path]) -> Project:
        """Bring the site up to date with the `changed` files, with the same result as `build`.

        If only entries were edited, the engine does not run, and only the files that show them are rewritten.
        """
        self._unbuilt |= {path.absolute() for path in changed}
        if self._last is None or self.out is None:
            return self.build()
        loaded, assembly = self._last
        files = {loaded.relative(path) for path in self._unbuilt}
        # An editor's temporary file may come and go in an entry's folder: the listing tells if it matters.
        in_entry_folders = all(
            file.startswith(FOLDER + "/") and file != loaded.listing.settings for file in files
        )
        if not in_entry_folders or discover(loaded.files) != loaded.listing:
            return self.build()
        loaded = load_entries(loaded, only=files)
        project = self._checked(loaded)
        has_same_pages = project.listing == assembly.project.listing  # An entry may have become internal.
        if not has_same_pages or _forwarded_entries(project) != _forwarded_entries(assembly.project):
            return self.build()
        self._last = None  # If rewriting fails halfway, the next update starts afresh.
        assembly.update(project, self.out)
        self._last = loaded, assembly
        self._unbuilt.clear()
        return project


def _output_folder(chosen: Path | None, public: Path, *, internal: bool) -> Path:
    """Return the folder to build in. The internal site must stay out of the `public` site's folder."""
    if not internal:
        return chosen or public
    out = chosen or public.with_name(public.name + INTERNAL_SUFFIX)
    if out.is_relative_to(public) or any(map(holds_public_site, (out, *out.parents))):
        message = f"{out} is for the public site, so the internal one is not written there"
        raise UserError(message, hint="choose another folder with --out")
    return out


def _forwarded_entries(project: Project) -> dict[str, Entry]:
    """Return the entries whose `type` has a forwarding page, by that page's path."""
    registry = project.registry
    return {
        path: registry.entries[key] for path, key in custom_type_paths(registry, project.addresses).items()
    }


def _engine_warning(project: Project, message: str) -> Finding:
    place = Place(project.relative(site_settings(project).path))
    return warning("engine", place, message, "this comes from the site's engine or one of its plugins")
