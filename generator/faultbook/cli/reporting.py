"""What the verbs that report findings share."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence

from faultbook.common.findings import Finding, FindingsError, fails
from faultbook.common.report import FORMATS, as_text, printable, summary
from faultbook.registry.check import with_sound_registry
from faultbook.registry.loader.project import Project

_MOST_SHOWN = 20


def add_report_options(parser: argparse.ArgumentParser, *, more_formats: Sequence[str] = ()) -> None:
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--format", choices=[*FORMATS, *more_formats], default="text")


def add_group_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--group", metavar="G", help="only this group's entries and the ungrouped ones")


def excerpt(findings: Sequence[Finding]) -> str:
    """For a verb whose job is not to report. The last ones, as a build's own come after those of `check`."""
    hidden = len(findings) - _MOST_SHOWN
    return as_text(findings[-_MOST_SHOWN:]) + (
        f"... and {hidden:,} more: see `faultbook check`\n" if hidden > 0 else ""
    )


def report(findings: Iterable[Finding], args: argparse.Namespace, *, subject: str) -> int:
    """Print the findings and, for people, a closing line about `subject`. Returns the exit code."""
    ordered = sorted(findings)
    sys.stdout.write(FORMATS[args.format](ordered))
    if args.format != "json":
        print(printable(f"{subject}: {summary(ordered)}"))
    return int(fails(ordered, strict=args.strict))


def run_gate(gate: Callable[[Project, argparse.Namespace], int], args: argparse.Namespace) -> int:
    """The findings that stop a gate come in the chosen format too: a program may be reading it."""
    try:
        return gate(with_sound_registry(), args)
    except FindingsError as stopped:
        if args.format not in FORMATS:
            raise
        return report(stopped.findings, args, subject="Stopped")
