import argparse
import os
import shutil
import sys
from functools import partial
from pathlib import Path

from faultbook.common.findings import UserError
from faultbook.common.templating import chosen_locale, load_strings
from faultbook.pages.reader import Reader
from faultbook.pages.subjects import Question, answer, answer_from_project, errors_in
from faultbook.pages.terminal import Explainer
from faultbook.recordings.reader import STDIN, read_content, read_recording
from faultbook.registry.groups import narrowed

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


def run(args: argparse.Namespace) -> int:
    ask = partial(_question, " ".join(args.query))
    if args.catalog:
        from faultbook.registry.catalog import read_catalog

        registry = narrowed(read_catalog(args.catalog.read_bytes(), str(args.catalog)), args.group)
        subjects = answer(ask(registry.code_member), registry)
    elif Path("registry").is_dir():
        subjects, registry = answer_from_project(ask, Path(), args.group)
    else:
        raise UserError(
            f"there is no registry/ folder in {Path.cwd()}",
            hint="name a project with `faultbook -C DIR`, or a catalog with `--catalog PATH`",
        )
    locale = chosen_locale(args.locale, registry.locales)
    on_terminal = sys.stdout.isatty()
    explainer = Explainer(
        reader=Reader(registry, locale, load_strings(Path(), locale, "entry", "site", "explain")),
        width=min(shutil.get_terminal_size().columns, MAX_WIDTH) if on_terminal else None,
        bold=on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
    )
    sys.stdout.write("\n---\n\n".join(map(explainer.text, subjects)))
    return 0


def _question(query: str, code_member: str) -> Question:
    if not query and (sys.stdin is None or sys.stdin.isatty()):
        raise UserError(
            "there is nothing to explain", "give a slug, URI, code or status, or pipe in a response"
        )
    if query in ("", STDIN):
        return errors_in(read_recording(STDIN), code_member)
    if query.lstrip().startswith(("{", "[")) or "\n" in query.strip():
        return errors_in(read_content(os.fsencode(query), "<argument>"), code_member)
    # A bare word is a slug, even where a file has that name.
    if ("." in query or os.sep in query) and os.path.exists(query) and not os.path.isdir(query):
        return errors_in(read_recording(query), code_member)
    return query
