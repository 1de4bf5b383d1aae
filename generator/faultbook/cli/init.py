"""Starting a project, and the GitHub Actions workflow that can go with it."""

import argparse
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from faultbook.common.file_sources import DiskFolder
from faultbook.common.files import real_path, relative_name
from faultbook.common.findings import UserError
from faultbook.common.report import printable
from faultbook.exports.output import write
from faultbook.exports.to_schema import schema_folder
from faultbook.registry.loader.discover import ENTRY_FOLDERS, FOLDER, discover
from faultbook.registry.loader.project import load_settings
from faultbook.registry.loader.site_settings import read_site_settings
from faultbook.scaffold import starters
from faultbook.scaffold.workflow import install_source, workflow, workflow_path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", default=".", help="default: the current folder")
    parser.add_argument("--name", type=starters.as_typed, help="the API's name")
    parser.add_argument(
        "--site-url", type=starters.as_typed, metavar="URL", help="where the site will be published"
    )
    parser.add_argument(
        "--locales",
        type=starters.as_typed,
        metavar="LIST",
        help="default: en,ja; the first is sent on the wire",
    )
    parser.add_argument(
        "--github-actions", action="store_true", help="add a workflow, also to an existing project"
    )


def run(args: argparse.Namespace) -> int:
    root = real_path(Path(args.folder))
    locales = re.findall(r"[^\s,、，]+", args.locales or "")
    if len(locales) == 1 and re.fullmatch(r"[a-z]{2}(-[A-Z][A-Za-z]+)?", args.folder):
        hint = f"write --locales {locales[0]},{args.folder} or, for a folder, ./{args.folder}"
        raise UserError(f"`{args.folder}` could be a locale or the project's folder", hint)
    files = {workflow_path(root): workflow(root)} if args.github_actions else {}
    is_new = not discover(DiskFolder(root)).settings
    if is_new:
        site = read_site_settings(DiskFolder(root))
        files |= starters.project_files(root, site, name=args.name, site_url=args.site_url, locales=locales)
        write(schema_folder(), root / starters.SCHEMA_FOLDER)
        (root / FOLDER / ENTRY_FOLDERS["problem"]).mkdir(parents=True, exist_ok=True)
    elif not args.github_actions or args.name or args.site_url or locales:
        hint = f"edit {FOLDER}/registry.yaml to change it; --github-actions alone adds the workflow"
        raise UserError(f"{root} is already a Faultbook project", hint)
    elif os.path.lexists(workflow_path(root)):
        raise UserError(f"{workflow_path(root)} already exists", hint="delete it to get a fresh one")

    written = starters.write_missing(files)
    lines = [f"{'wrote' if path in written else 'kept '} {relative_name(path)}" for path in files]
    if is_new:
        lines.append(f"wrote {relative_name(root / starters.SCHEMA_FOLDER)}/ (schemas for your editor)")
    steps = list(_workflow_steps()) if workflow_path(root) in written else []
    if is_new:
        steps += _project_steps(root, args.folder)
    print(printable("\n".join([*lines, "", "Next:", *(f"  {step}" for step in steps)])))
    return 0


def _project_steps(root: Path, folder: str) -> Iterator[str]:
    project = load_settings(root)
    site = project.site
    if site and "faultbook" not in site.plugins:
        # Naming any plugin turns off the search that MkDocs has by default.
        line = "`- faultbook` to `plugins`" if "plugins" in site.values else "`plugins: [search, faultbook]`"
        yield f"Add {line} in {site.path.name}."
    if project.addresses.site_url == starters.PLACEHOLDER_URL:
        yield f"Before you publish, set `site_url` in mkdocs.yml and `base_uri` in {project.settings.file}."
    elif site and not site.site_url:
        yield f"Add `site_url: {project.registry.base_uri.removesuffix('errors/')}` to {site.path.name}."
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
