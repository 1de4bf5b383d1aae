import argparse

from tqdm import tqdm

from faultbook.cli.reporting import add_report_options, report
from faultbook.common.findings import UserError
from faultbook.common.report import counted
from faultbook.gates.probe.checks import targets
from faultbook.gates.probe.probing import Probe
from faultbook.registry.check import load_sound_project

MAX_JOBS = 64


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", nargs="?", help="where the site is; default: its own site_url")
    parser.add_argument("--jobs", type=int, default=6, metavar="N", help="pages at a time; default: 6")
    parser.add_argument("--timeout", type=float, default=10, metavar="SECONDS", help="per page; default: 10")
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    if not 1 <= args.jobs <= MAX_JOBS:
        raise UserError(f"--jobs must be 1 to {MAX_JOBS}")
    if not args.timeout > 0:
        raise UserError("--timeout must be more than 0")
    project = load_sound_project()
    probe = Probe(project, args.url, timeout=args.timeout)
    pages = list(targets(project))
    # With `disable=None`, the progress bar appears only on a terminal.
    with tqdm(total=len(pages), unit=" pages", leave=False, disable=None) as progress:
        findings = probe.run(pages, jobs=args.jobs, on_each=progress.update)
    return report(findings, args, subject=f"{counted(len(pages), 'page')} at {probe.root}")
