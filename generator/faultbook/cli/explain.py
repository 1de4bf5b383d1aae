import argparse
import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from faultbook.common.findings import UserError
from faultbook.common.templating import chosen_locale, load_strings
from faultbook.explain.lookup import look_up
from faultbook.explain.terminal import Explainer
from faultbook.pages.locale_view import LocaleView
from faultbook.registry.catalog_reader import read_catalog

if TYPE_CHECKING:
    from faultbook.registry.loader.project import Project

MAX_WIDTH = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query",
        nargs="*",
        metavar="QUERY",
        help="a slug, URI, code, title or status; or a response: its body, a file, or `-` for standard input",
    )
    parser.add_argument("--locale", metavar="L", help="the language (default: the registry's first)")
    parser.add_argument(
        "--group", metavar="G", help="the API that is meant, where groups share a code or name"
    )
    parser.add_argument("--catalog", type=Path, metavar="PATH", help="read this catalog instead of a project")
    parser.add_argument("--internal", action="store_true", help="include internal entries, and show notes")


def run(args: argparse.Namespace) -> int:
    project = None if args.catalog else _project(internal=args.internal)
    registry = (
        project.registry
        if project
        else read_catalog(args.catalog.read_bytes(), str(args.catalog), internal=args.internal)
    )
    if args.group is not None:
        from faultbook.registry.groups import narrowed  # It imports the YAML reader, which is slow to load.

        registry = narrowed(registry, args.group)
    query = " ".join(args.query)
    if not query and (sys.stdin is None or sys.stdin.isatty()):
        hint = "give a slug, URI, code or status, or pipe in a response"
        raise UserError("there is nothing to explain", hint)
    results = look_up(query, registry)
    locale = chosen_locale(args.locale, registry.locales)
    on_terminal = sys.stdout.isatty()
    explainer = Explainer(
        view=LocaleView(registry, locale, load_strings(Path(), locale, "entry", "site", "explain")),
        width=min(shutil.get_terminal_size().columns, MAX_WIDTH) if on_terminal else None,
        bold=on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
    )
    if project:
        from faultbook.translations.staleness import outdated_in

        explainer.view.outdated = outdated_in(project, locale, is_checked=False).texts
    sys.stdout.write("\n---\n\n".join(map(explainer.text, results)))
    return 0


def _project(*, internal: bool) -> "Project":
    if not Path("registry").is_dir():
        hint = "name a project with `faultbook -C DIR`, or a catalog with `--catalog PATH`"
        raise UserError(f"there is no registry/ folder in {Path.cwd()}", hint)
    from faultbook.registry.check import load_sound_registry  # A run from a catalog needs no YAML reader.

    return load_sound_registry(internal=internal)
