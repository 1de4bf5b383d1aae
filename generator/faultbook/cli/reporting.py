"""The options and the printing that the verbs share, for reporting findings."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence

from faultbook.common.findings import Finding, FindingsError, fails
from faultbook.common.report import FORMATS, as_text, printable, shortened, summary
from faultbook.registry.check import load_sound_registry
from faultbook.registry.loader.project import Project


def add_report_options(parser: argparse.ArgumentParser, *, more_formats: Sequence[str] = ()) -> None:
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    add_all_option(parser)
    parser.add_argument(
        "--format", choices=[*FORMATS, *more_formats], default="text", help="how to print (default: text)"
    )


def add_all_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="show every finding, not just five of each rule")


def add_group_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--group", metavar="G", help="only this group's entries and the ungrouped ones")


def add_internal_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--internal", action="store_true", help="include internal entries and operations")


def excerpt(findings: Sequence[Finding]) -> str:
    """Write the findings for a verb such as `build`, whose main job is not to report them."""
    return shortened(findings, "`faultbook build --all` shows every finding")


def formatted(
    findings: Sequence[Finding], args: argparse.Namespace, write: Callable[[Sequence[Finding]], str] = as_text
) -> str:
    """Write the findings in the chosen format. `write` makes the text, which only `--all` leaves whole."""
    if args.format != "text":
        return FORMATS[args.format](findings)
    return write(findings) if args.all else shortened(findings, "add --all to see every finding", write)


def report(findings: Iterable[Finding], args: argparse.Namespace, *, subject: str) -> int:
    """Print the findings, and return the exit code. Except in JSON, a summary about `subject` follows."""
    ordered = sorted(findings)
    sys.stdout.write(formatted(ordered, args))
    if args.format != "json":
        print(printable(f"{subject}: {summary(ordered)}"))
    return int(fails(ordered, strict=args.strict))


def run_gate(gate: Callable[[Project, argparse.Namespace], int], args: argparse.Namespace) -> int:
    """Load the project and run a gate on it, and return the exit code.

    If findings stop the gate, they are printed in the chosen format too, since a program may be reading it.
    """
    try:
        return gate(load_sound_registry(internal=args.internal), args)
    except FindingsError as stopped:
        if args.format not in FORMATS:
            raise
        return report(stopped.findings, args, subject="Stopped")
