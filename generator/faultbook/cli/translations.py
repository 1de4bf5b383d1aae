import argparse
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from textwrap import indent

from faultbook.cli.reporting import (
    add_group_option,
    add_internal_option,
    add_report_options,
    report,
    run_gate,
)
from faultbook.common.files import exclusively
from faultbook.common.findings import UserError, fails, note
from faultbook.common.report import counted, printable
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project
from faultbook.registry.rules.levels import with_levels
from faultbook.translations.lock import FILE
from faultbook.translations.round_trip.rows import DRAFT, MISSING, STALE, Value, as_cell
from faultbook.translations.status import accept, select, survey


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a slug, a code, a guide's file or `settings` (default: all)"
    )
    job = parser.add_mutually_exclusive_group().add_argument
    job("--accept", action="store_true", help=f"record them as up to date, in {FILE}")
    job("--export", type=Path, metavar="FILE", help="write them to an .xlsx, .csv or .xlf file")
    job("--import", type=Path, metavar="FILE", dest="returned", help="take in such a file's edited texts")
    add = parser.add_argument
    add("--locale", metavar="L", help="only this locale; the first locale's file is for writers")
    add("--pending", action="store_true", help="with --export: only missing, stale and draft texts")
    add("--dry-run", action="store_true", help="with --import: show the changes and write nothing")
    add("--skip-refused", action="store_true", help="with --import: write the rows that are not refused")
    add("--encoding", metavar="NAME", help="with --import: the encoding of a CSV file")
    add_group_option(parser)
    add_internal_option(parser)
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.pending and not args.export:
        raise UserError("--pending goes with --export")
    if (args.dry_run or args.skip_refused or args.encoding) and not args.returned:
        raise UserError("--dry-run, --skip-refused and --encoding go with --import")
    if args.export:
        return run_gate(_export, args)
    if args.returned:
        # `faultbook import` writes to the registry too, and `--accept` writes to the lock file.
        with exclusively(Path(FOLDER)), exclusively(Path(FILE)):
            return run_gate(_import, args)
    return run_gate(_show_status, args)


def _show_status(project: Project, args: argparse.Namespace) -> int:
    selection = select(project, args.names, args.locale, args.group)
    subject = counted(len(selection.texts), "text")
    if args.accept:
        subject = f"Accepted {counted(accept(project, selection), 'translation')} in {FILE}\n{subject}"
    statuses, findings = survey(project, selection)
    if args.format == "text":
        subject = "".join(f"{status}\n" for status in statuses) + subject
    else:
        place = project.settings.place("locales", key=True)
        findings += [note("coverage", place, str(status)) for status in statuses]
    return report(with_levels(findings, project.registry), args, subject=subject)


def _export(project: Project, args: argparse.Namespace) -> int:
    # This is imported late, as in `_import`, so that showing the status loads no file format.
    from faultbook.translations.round_trip.outgoing import export_locale, export_texts

    locale = export_locale(args.locale, project.registry.locales)
    selection = select(project, args.names, locale, args.group)
    rows = export_texts(project, args.export, selection, locale, only_pending=args.pending)
    states = Counter(row.state for row in rows)
    texts = f"{counted(len(rows), 'text')} for `{locale}`"
    pending = f"{states[MISSING]:,} missing, {states[STALE]:,} stale"
    pending += f", {counted(states[DRAFT], 'draft title')}" if states[DRAFT] else ""
    _tell(f"Wrote {args.export.as_posix()}: {texts}, {pending}", args)
    return 0 if args.format == "text" else report([], args, subject=texts)


def _import(project: Project, args: argparse.Namespace) -> int:
    from faultbook.common.file_changes import write_changes
    from faultbook.translations.round_trip.incoming import plan_import, returned_rows

    selection = select(project, args.names, None, args.group)
    rows, encoding = returned_rows(
        project, args.returned, selection, locale=args.locale, encoding=args.encoding
    )
    plan = plan_import(project, rows, encoding)
    refusals = plan.refusals
    if args.skip_refused:
        refusals = [replace(refusal, severity="warning") for refusal in refusals]
    findings = refusals + plan.findings
    has_failed = fails(findings, strict=args.strict)
    if args.dry_run:
        for edit in plan.edits:
            _tell(_difference(f"{edit.row.id} ({edit.locale})", edit.old, edit.new), args)
    elif not has_failed:
        write_changes(project.root, plan.changes)
    subject = (
        f"{counted(len(rows), 'row')} read, {len(plan.edits):,} changed, "
        f"{plan.confirmed:,} accepted unchanged, {len(refusals):,} refused"
    )
    subject += f", {counted(plan.outdated, 'translation')} now stale" if plan.outdated else ""
    code = report(findings, args, subject=subject)
    if has_failed or args.dry_run:
        cure = ": mend the refused rows, or give --skip-refused" if fails(refusals) else ""
        _tell(f"nothing was written{cure}", args)
    return code


def _difference(heading: str, old: Value, new: Value) -> str:
    """Show a change as a diff does, with `-` before each old line and `+` before each new one."""
    sides = (("  - ", old), ("  + ", new))
    lines = (indent(as_cell(value), sign, lambda _: True) for sign, value in sides if value)
    return "\n".join([heading, *lines, ""])


def _tell(text: str, args: argparse.Namespace) -> None:
    """Print a text for people. It goes to standard error if standard output holds JSON."""
    print(printable(text), file=sys.stderr if args.format == "json" else sys.stdout)
