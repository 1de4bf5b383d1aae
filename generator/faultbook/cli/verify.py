import argparse
from collections.abc import Iterable, Sequence

from faultbook.cli.reporting import (
    add_group_option,
    add_internal_option,
    add_report_options,
    report,
    run_gate,
)
from faultbook.common.findings import Place, UserError
from faultbook.common.report import counted
from faultbook.gates.verify.conformance import Conformance
from faultbook.gates.verify.verification import Verification
from faultbook.recordings.reader import STDIN, read_recording
from faultbook.recordings.response import RecordedResponse
from faultbook.registry.loader.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="HAR, `curl -i` output, JSON or JSON Lines; - for standard input",
    )
    parser.add_argument(
        "--only",
        metavar="PREFIX",
        action="append",
        help="pass over responses whose URL or path is known and does not start with this; may be repeated",
    )
    add_group_option(parser)
    add_internal_option(parser)
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    return run_gate(_verify, args)


def _verify(project: Project, args: argparse.Namespace) -> int:
    verification = Verification(Conformance(project.registry, args.group))
    for name in args.files:
        before = verification.responses
        responses = read_recording(name)
        verification.add(_under(args.only, responses) if args.only else responses)
        if verification.responses == before and not args.only:
            # A recorder that wrote nothing must not pass for a server without faults.
            raise UserError(f"{'standard input' if name == STDIN else name} holds no response")
    findings = [*verification.findings(), *verification.coverage(Place(project.settings.file))]
    outcomes = verification.outcomes
    subject = (
        f"{counted(verification.responses, 'response')} ({outcomes['checked']:,} checked, "
        f"{outcomes['success']:,} successful, {outcomes['not understood']:,} not understood)"
    )
    return report(findings, args, subject=subject)


def _under(prefixes: Sequence[str], responses: Iterable[RecordedResponse]) -> Iterable[RecordedResponse]:
    """Keep the responses whose URL or path starts with one of the prefixes, or is not known."""
    starts = tuple(prefixes)
    return (
        response
        for response in responses
        if response.url is None or response.url.startswith(starts) or (response.path or "").startswith(starts)
    )
