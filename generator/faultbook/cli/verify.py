import argparse
from collections.abc import Iterator

from faultbook.cli.reporting import (
    add_group_option,
    add_internal_option,
    add_report_options,
    report,
    run_gate,
)
from faultbook.common.findings import Place, UserError
from faultbook.common.report import counted
from faultbook.gates.verify.conformance import project_conformance
from faultbook.gates.verify.verification import Verification
from faultbook.recordings.reader import STDIN, read_recording
from faultbook.recordings.response import RecordedResponse
from faultbook.registry.loader.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    add_recording_options(parser, nargs="+")
    add_group_option(parser)
    add_internal_option(parser)
    add_report_options(parser)


def add_recording_options(parser: argparse.ArgumentParser, *, nargs: str) -> None:
    parser.add_argument(
        "files",
        nargs=nargs,
        metavar="RECORDING",
        help="HAR, `curl -i` output, JSON or JSON Lines; - for standard input",
    )
    parser.add_argument(
        "--only",
        metavar="PREFIX",
        action="append",
        help="pass over responses whose URL or path is known and does not start with this; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    return run_gate(_verify, args)


def _verify(project: Project, args: argparse.Namespace) -> int:
    verification = Verification(project_conformance(project, args.group))
    verification.add(recorded_responses(args))
    findings = [*verification.findings(), *verification.coverage(Place(project.settings.file))]
    outcomes = verification.outcomes
    subject = (
        f"{counted(verification.responses, 'response')} ({outcomes['checked']:,} checked, "
        f"{outcomes['success']:,} successful, {outcomes['not understood']:,} not understood)"
    )
    return report(findings, args, subject=subject)


def recorded_responses(args: argparse.Namespace) -> Iterator[RecordedResponse]:
    """Read the recordings. With `--only`, keep the responses whose URL or path has a prefix or is unknown."""
    starts = tuple(args.only or ())
    for name in args.files:
        response = None
        for response in read_recording(name):
            url = response.url
            if (
                not starts
                or url is None
                or url.startswith(starts)
                or (response.path or "").startswith(starts)
            ):
                yield response
        if response is None and not starts:
            # A recorder that wrote nothing must not pass for a server without faults.
            raise UserError(f"{'standard input' if name == STDIN else name} holds no response")
