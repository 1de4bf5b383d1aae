import argparse
import re

from faultbook.common.files import relative_name
from faultbook.common.findings import UserError
from faultbook.common.report import printable
from faultbook.registry.loader.site_settings import ENGINES
from faultbook.scaffold import starters
from faultbook.scaffold.project_setup import set_up_project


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
        help="default: en,ja; servers answer in the first",
    )
    parser.add_argument("--engine", choices=ENGINES, help="what builds a new site; default: mkdocs")
    parser.add_argument(
        "--github-actions", action="store_true", help="add a workflow, also to an existing project"
    )


def run(args: argparse.Namespace) -> int:
    locales = re.findall(r"[^\s,、，]+", args.locales or "")
    if len(locales) == 1 and re.fullmatch(r"[a-z]{2}(-[A-Z][A-Za-z]+)?", args.folder):
        hint = f"write --locales {locales[0]},{args.folder} or, for a folder, ./{args.folder}"
        raise UserError(f"`{args.folder}` could be a locale or the project's folder", hint)
    setup = set_up_project(
        args.folder,
        name=args.name,
        site_url=args.site_url,
        locales=locales,
        engine=args.engine,
        with_workflow=args.github_actions,
    )
    lines = [
        f"{'wrote' if is_new else 'kept '} {relative_name(path)}" for path, is_new in setup.files.items()
    ]
    if setup.schema_folder:
        lines.append(f"wrote {relative_name(setup.schema_folder)}/ (schemas for your editor)")
    print(printable("\n".join([*lines, "", "Next:", *(f"  {step}" for step in setup.next_steps)])))
    return 0
