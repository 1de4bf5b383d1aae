import argparse
from pathlib import Path

from faultbook.cli.reporting import add_report_options, report
from faultbook.common.report import counted
from faultbook.registry.check import check
from faultbook.registry.loader.project import load_project
from faultbook.translations.staleness import stale_translations


def configure(parser: argparse.ArgumentParser) -> None:
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    project = check(load_project(Path()), stale_translations)
    return report(project.findings, args, subject=counted(len(project.listing.entries), "entry", "entries"))
