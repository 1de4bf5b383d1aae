import argparse
from pathlib import Path

from faultbook.cli.reporting import add_internal_option, add_report_options, report
from faultbook.common.report import counted
from faultbook.registry.check import check
from faultbook.registry.loader.project import load_project
from faultbook.registry.public import internal_files
from faultbook.translations.gaps import unwritten
from faultbook.translations.staleness import stale_translations


def configure(parser: argparse.ArgumentParser) -> None:
    add_internal_option(parser)
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    project = check(load_project(Path()), stale_translations, internal=args.internal)
    hidden = 0 if args.internal else len(internal_files(project))
    subject = counted(len(project.listing.entries) - hidden, "entry", "entries")
    code = report(project.findings, args, subject=subject + f" and {hidden:,} internal" * bool(hidden))
    entries = (entry for entry in project.registry.entries.values() if args.internal or not entry.internal)
    bare = sum({"explanation", "steps"} <= set(unwritten(entry)) for entry in entries if not entry.deprecated)
    if bare and args.format == "text":
        subject = counted(bare, "entry has", "entries have")
        print(f"{subject} no explanation and no steps: see `faultbook coverage`")
    return code
