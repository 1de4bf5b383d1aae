import argparse
import io
import sys
from pathlib import Path

from faultbook.cli.reporting import add_internal_option, add_report_options, report, run_gate
from faultbook.common.findings import UserError, fails
from faultbook.common.report import as_text, counted, printable
from faultbook.gates.diff.accepted import FILE
from faultbook.gates.diff.baseline import read_baseline, working_tree
from faultbook.gates.diff.result import DiffResult, accept, diff_between
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project, load_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("baseline", metavar="OLD", help="a git ref, or a catalog's file or URL")
    parser.add_argument("newer", metavar="NEW", nargs="?", help="another such release (default: the project)")
    add_internal_option(parser)
    add_report_options(parser, more_formats=["markdown"])
    parser.add_argument(
        "--locale", metavar="L", help="the language of the release notes that markdown writes"
    )
    parser.add_argument("--accept", metavar="ID", action="append", help=f"record this break in {FILE}")
    parser.add_argument("--reason", metavar="TEXT", help="why it is accepted")


def run(args: argparse.Namespace) -> int:
    if (args.accept or args.reason) and (len(args.accept or ()) != 1 or not (args.reason or "").strip()):
        raise UserError("accept one change at a time, with its reason", "give `--accept ID --reason TEXT`")
    if args.format == "markdown" and args.accept:
        raise UserError(
            "`--accept` does not go with `--format markdown`", "accept first, then write the notes"
        )
    if args.format != "markdown" and args.locale:
        raise UserError("`--locale` is for release notes", "add `--format markdown`")
    if args.newer is None:
        return run_gate(_diff_with_project, args)
    if args.accept:
        raise UserError("`--accept` records a change that the project makes", "leave out the second release")
    # Two releases can be compared without a project, or while the project has errors.
    project = load_project(Path()) if Path(FOLDER).is_dir() else None
    old, new = (read_baseline(name, project, internal=args.internal) for name in (args.baseline, args.newer))
    return _show(diff_between(old, new), args, f"from {old.name} to {new.name}")


def _diff_with_project(project: Project, args: argparse.Namespace) -> int:
    baseline = read_baseline(args.baseline, project, internal=args.internal)
    result = diff_between(baseline, working_tree(project))
    if args.accept:
        result = accept(result, project.root, args.accept[0], printable(args.reason))
    return _show(result, args, f"since {baseline.name}")


def _show(result: DiffResult, args: argparse.Namespace, span: str) -> int:
    if args.format == "markdown":
        return _write_release_notes(result, args)
    return report(result.findings(), args, subject=f"{counted(len(result.changes), 'change')} {span}")


def _write_release_notes(result: DiffResult, args: argparse.Namespace) -> int:
    """Print the notes, send the findings that fail the run to standard error, and return the exit code."""
    from faultbook.gates.diff.release_notes import release_notes

    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # The notes are going into a file.
    sys.stdout.write(release_notes(result, args.locale))
    findings = result.findings()
    failing = [finding for finding in findings if fails([finding], strict=args.strict)]
    sys.stderr.write(as_text(sorted({*result.baseline.findings, *result.newer.findings, *failing})))
    return int(bool(failing))
