import argparse
from pathlib import Path

from faultbook.cli.reporting import add_report_options, report, run_gate
from faultbook.common.files import exclusively
from faultbook.common.findings import UserError, note
from faultbook.common.report import counted
from faultbook.gates.translations import accept, select, survey
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.translation_state import FILE


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a slug, a code, a guide's file or `settings` (default: all)"
    )
    job = parser.add_mutually_exclusive_group().add_argument
    job("--accept", action="store_true", help=f"record them as up to date, in {FILE}")
    job("--export", type=Path, metavar="FILE", help="write them for a translator, as .xlsx, .csv or .xlf")
    job("--import", type=Path, metavar="FILE", dest="returned", help="take in such a file's translations")
    add = parser.add_argument
    add("--locale", metavar="L", help="only this locale")
    add("--pending", action="store_true", help="with --export: only missing and stale texts")
    add("--dry-run", action="store_true", help="with --import: show the changes and write nothing")
    add("--skip-refused", action="store_true", help="with --import: write the rows that are not refused")
    add("--encoding", metavar="NAME", help="with --import: the encoding of a CSV file")
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.pending and not args.export:
        raise UserError("--pending goes with --export")
    if (args.dry_run or args.skip_refused or args.encoding) and not args.returned:
        raise UserError("--dry-run, --skip-refused and --encoding go with --import")
    if not args.export and not args.returned:
        return run_gate(_translations, args)
    from faultbook.cli import translation_files  # late: listing needs none of the importers

    if args.export:
        return run_gate(translation_files.export, args)
    with exclusively(Path(FOLDER)), exclusively(Path(FILE)):  # against `import`, and against `--accept`
        return run_gate(translation_files.take_in, args)


def _translations(project: Project, args: argparse.Namespace) -> int:
    selection = select(project, args.names, args.locale)
    subject = counted(len(selection.texts), "text")
    if args.accept:
        subject = f"Accepted {counted(accept(project, selection), 'translation')} in {FILE}\n{subject}"
    coverages, findings = survey(project, selection)
    if args.format == "text":
        subject = "".join(f"{coverage}\n" for coverage in coverages) + subject
    else:
        place = project.settings.place("locales", key=True)
        findings += [note("coverage", place, str(coverage)) for coverage in coverages]
    return report(findings, args, subject=subject)
