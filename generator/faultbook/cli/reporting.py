"""What the verbs that report findings share."""

import argparse
import sys
from collections.abc import Iterable, Sequence

from faultbook.findings import Finding, fails
from faultbook.report import FORMATS, printable, summary


def add_report_options(parser: argparse.ArgumentParser, *, more_formats: Sequence[str] = ()) -> None:
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--format", choices=[*FORMATS, *more_formats], default="text")


def report(findings: Iterable[Finding], args: argparse.Namespace, *, subject: str) -> int:
    """Print the findings and, for people, a closing line about `subject`. Returns the exit code."""
    ordered = sorted(findings)
    sys.stdout.write(FORMATS[args.format](ordered))
    if args.format != "json":
        print(printable(f"{subject}: {summary(ordered)}"))
    return int(fails(ordered, strict=args.strict))
