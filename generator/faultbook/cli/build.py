import argparse
import sys
import time
from pathlib import Path

from faultbook.cli.reporting import add_all_option, add_internal_option, excerpt
from faultbook.common.report import as_text, counted, printable
from faultbook.registry.loader.site_settings import ENGINES
from faultbook.site.builder import SiteBuilder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: the site's site_dir, or site/")
    parser.add_argument("--engine", choices=ENGINES, help="default: the project's own")
    add_internal_option(parser)
    add_all_option(parser)


def run(args: argparse.Namespace) -> int:
    started = time.perf_counter()
    builder = SiteBuilder(Path(), args.out, args.engine, internal=args.internal)
    project = builder.build()
    sys.stderr.write((as_text if args.all else excerpt)(project.findings))
    entries = counted(len(project.registry.entries), "entry", "entries")
    where = project.relative(builder.out or Path()) if args.out is None else args.out
    seconds = time.perf_counter() - started
    print(printable(f"Built {entries} in {', '.join(project.registry.locales)} to {where} ({seconds:.1f} s)"))
    return 0
