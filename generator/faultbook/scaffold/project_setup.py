"""Setting up a folder as a project, and listing what its owner still has to do."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from faultbook.common.file_sources import DiskFolder
from faultbook.common.files import real_path
from faultbook.common.findings import UserError
from faultbook.exports.output import write
from faultbook.exports.to_schema import schema_folder
from faultbook.registry.loader.discover import ENTRY_FOLDERS, FOLDER, discover
from faultbook.registry.loader.project import load_settings
from faultbook.registry.loader.site_settings import read_site_settings
from faultbook.scaffold import starters
from faultbook.scaffold.workflow import install_source, workflow, workflow_path


@dataclass(frozen=True)
class ProjectSetup:
    """What `faultbook init` did."""

    files: dict[Path, bool]  # A file maps to True if it was written, and to False if it was there already.
    schema_folder: Path | None  # This is None if only the workflow was added.
    next_steps: list[str]


def set_up_project(
    folder: str,
    *,
    name: str | None,
    site_url: str | None,
    locales: Sequence[str],
    engine: str | None,
    with_workflow: bool,
) -> ProjectSetup:
    """Write the files that a new project lacks. An existing project can only be given the workflow."""
    root = real_path(Path(folder))
    site = read_site_settings(DiskFolder(root))
    if site and engine not in (None, site.engine):
        hint = "leave it out" if site.is_toml else "leave it out, and set the faultbook plugin's `engine`"
        raise UserError(f"--engine is not {site.engine}, which {site.path.name} chooses", hint)
    engine = site.engine if site else engine or "mkdocs"
    files = {workflow_path(root): workflow(root, engine)} if with_workflow else {}
    is_new = not discover(DiskFolder(root)).settings
    if is_new:
        files |= starters.project_files(
            root, site, name=name, site_url=site_url, locales=locales, engine=engine
        )
        write(schema_folder(), root / starters.SCHEMA_FOLDER)
        (root / FOLDER / ENTRY_FOLDERS["problem"]).mkdir(parents=True, exist_ok=True)
    elif not with_workflow or name or site_url or locales:
        hint = f"edit {FOLDER}/registry.yaml to change it; --github-actions alone adds the workflow"
        raise UserError(f"{root} is already a Faultbook project", hint)
    elif os.path.lexists(workflow_path(root)):
        raise UserError(f"{workflow_path(root)} already exists", hint="delete it to get a fresh one")

    written = starters.write_missing(files)
    steps = list(_workflow_steps()) if workflow_path(root) in written else []
    if is_new:
        steps += _project_steps(root, folder)
    schemas = root / starters.SCHEMA_FOLDER if is_new else None
    return ProjectSetup({path: path in written for path in files}, schemas, steps)


def _project_steps(root: Path, folder: str) -> Iterator[str]:
    project = load_settings(root)
    site = project.site
    assert site is not None  # `init` has found it or written it.
    if site.engine == "zensical":
        yield "Build with `faultbook build`. Zensical's own commands leave the errors out."
    elif "faultbook" not in site.plugins:
        # Naming any plugin turns off the search that MkDocs has by default.
        line = "`- faultbook` to `plugins`" if "plugins" in site.values else "`plugins: [search, faultbook]`"
        yield f"To keep using `mkdocs build`, add {line} in {site.path.name}."
    if (site.site_dir / "index.html").is_file():
        yield f"Delete {project.relative(site.site_dir)}/. Faultbook replaces only a site that it has built."
    if project.addresses.site_url == starters.PLACEHOLDER_URL:
        settings = project.settings.file
        yield f"Before you publish, set `site_url` in {site.path.name} and `base_uri` in {settings}."
    elif not site.site_url:
        url = project.registry.base_uri.removesuffix("errors/")
        yield f"Add {site.spelled('site_url', url)} to {site.path.name}."
    ignore_file = root / ".gitignore"
    present = ignore_file.read_text("utf-8-sig", "replace").split() if ignore_file.is_file() else []
    ignored = {line.strip("/") for line in present}
    if absent := [f"`{line}`" for line in starters.IGNORED if line.strip("/") not in ignored]:
        yield f"Add {' and '.join(absent)} to .gitignore."
    if root != Path.cwd():
        yield f"cd {shlex.quote(folder)}"
    yield "faultbook new out-of-credit --status 403   # write an entry, or"
    yield "faultbook import openapi.yaml              # bring in the errors you already have"
    yield "faultbook serve --watch                    # see the site as you edit"


def _workflow_steps() -> Iterator[str]:
    if not install_source():
        yield "Fill in FAULTBOOK_SOURCE in the workflow: where pip gets Faultbook."
    yield "In the repository's settings, under Pages, set the source to GitHub Actions."
