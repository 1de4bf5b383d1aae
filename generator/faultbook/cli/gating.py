"""What `diff`, `translations` and `verify` share."""

import argparse
from collections.abc import Callable

from faultbook.check import with_sound_registry
from faultbook.cli.reporting import report
from faultbook.findings import FindingsError
from faultbook.loader.project import Project
from faultbook.report import FORMATS


def run_gate(gate: Callable[[Project, argparse.Namespace], int], args: argparse.Namespace) -> int:
    """The findings that stop a gate come in the chosen format too: a program may be reading it."""
    try:
        return gate(with_sound_registry(), args)
    except FindingsError as stopped:
        if args.format not in FORMATS:
            raise
        return report(stopped.findings, args, subject="Stopped")
