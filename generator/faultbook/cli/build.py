import argparse
import sys
import time
from pathlib import Path

from faultbook.report import as_text, counted, printable
from faultbook.site.builder import SiteBuilder
from faultbook.site.engines import ENGINES

_MOST_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: mkdocs.yml's site_dir, or site/")
    parser.add_argument("--engine", choices=ENGINES, default=ENGINES[0])


def run(args: argparse.Namespace) -> int:
    started = time.perf_counter()
    builder = SiteBuilder(Path(), args.out, args.engine)
    project = builder.build()
    # The build's own come last, and `check` would not show them.
    sys.stderr.write(as_text(project.findings[-_MOST_SHOWN:]))
    if (hidden := len(project.findings) - _MOST_SHOWN) > 0:
        print(f"... and {counted(hidden, 'more warning')}: see `faultbook check`", file=sys.stderr)
    entries = counted(len(project.registry.entries), "entry", "entries")
    where = project.relative(builder.out or Path()) if args.out is None else args.out
    seconds = time.perf_counter() - started
    print(printable(f"Built {entries} in {', '.join(project.registry.locales)} to {where} ({seconds:.1f} s)"))
    return 0
