import argparse
import sys

from faultbook.cli.reporting import add_group_option, add_internal_option, run_gate
from faultbook.cli.verify import add_recording_options, recorded_responses
from faultbook.common.findings import UserError
from faultbook.gates.coverage import reports
from faultbook.gates.coverage.measure import Coverage, measure
from faultbook.registry.loader.project import Project

_FORMATS = {"text": reports.as_text, "json": reports.as_json, "markdown": reports.as_markdown}


def configure(parser: argparse.ArgumentParser) -> None:
    add_recording_options(parser, nargs="*")
    add_group_option(parser)
    add_internal_option(parser)
    add = parser.add_argument
    add("--fail-under", type=float, metavar="N", help="exit with 1 if under N%% of the entries are finished")
    add("--format", choices=_FORMATS, default="text", help="how to print (default: text)")
    parser.set_defaults(strict=False)


def run(args: argparse.Namespace) -> int:
    if args.fail_under is not None and not 0 <= args.fail_under <= 100:
        raise UserError("--fail-under takes a percentage, from 0 to 100")
    if args.only and not args.files:
        raise UserError("--only goes with a recording")
    return run_gate(_coverage, args)


def _coverage(project: Project, args: argparse.Namespace) -> int:
    coverage = measure(project, args.group, recorded_responses(args) if args.files else None)
    if not coverage.entries:  # Otherwise a failed import would pass for a finished registry.
        raise UserError("there is no entry to rate", "write one with `faultbook new` or `faultbook import`")
    step, command = _next_step(coverage, args.group)
    command = f"faultbook {command}{' --internal' if args.internal else ''}"
    bar_marks = "█░" if sys.stdout.encoding.lower().startswith("utf") else "#."
    report = reports.Report(coverage, args.fail_under, step, command, bar_marks)
    sys.stdout.write(_FORMATS[args.format](report))
    return int(not report.passes)


def _next_step(coverage: Coverage, group: str | None) -> tuple[str, str]:
    """Say what to do for the first unfinished entry, and give the arguments of the command that does it."""
    locales = coverage.registry.locales
    item = next((item for item in coverage.entries if item.lacks), None)
    if item is None:
        return "Every entry is finished. Next, build the site:", "build"
    locale = next(locale for locale in locales if item.gaps.names(locale))
    people = "writers" if locale == locales[0] else "translators"
    command = f"translations --export {locale}.xlsx --locale {locale} --pending"
    step = f"Next, make a file for {people}. Add entries' names to export only those:"
    return step, command + (f" --group {group}" if group else "")
