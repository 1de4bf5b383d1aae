import argparse
from pathlib import Path

from faultbook.check import check
from faultbook.cli.reporting import add_report_options, report
from faultbook.loader.project import load_project
from faultbook.report import counted


def configure(parser: argparse.ArgumentParser) -> None:
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    project = check(load_project(Path()))
    return report(project.findings, args, subject=counted(len(project.listing.entries), "entry", "entries"))
