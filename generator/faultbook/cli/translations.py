import argparse
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from textwrap import indent

from faultbook.cli.reporting import add_report_options, report, run_gate
from faultbook.common.encodings import require_encoding
from faultbook.common.file_changes import write_changes
from faultbook.common.files import exclusively
from faultbook.common.findings import UserError, fails, note
from faultbook.common.report import counted, printable
from faultbook.common.suggest import listed
from faultbook.common.templating import chosen_locale
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project
from faultbook.runtime.core.languages import match_locale
from faultbook.translations.lock import FILE
from faultbook.translations.round_trip.files import read_file, write_file
from faultbook.translations.round_trip.incoming import Edit, plan_import
from faultbook.translations.round_trip.outgoing import rows_of
from faultbook.translations.round_trip.rows import MISSING, STALE, TRANSLATED, as_cell
from faultbook.translations.status import accept, select, survey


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

    if args.export:
        return run_gate(export, args)
    with exclusively(Path(FOLDER)), exclusively(Path(FILE)):  # against `import`, and against `--accept`
        return run_gate(take_in, args)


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


def export(project: Project, args: argparse.Namespace) -> int:
    locale = _target(args.locale, project.registry.locales)
    if args.export.exists():
        message = f"{args.export.as_posix()} exists, and may hold a translator's work"
        raise UserError(message, "name another file, or delete that one once it is imported")
    every = rows_of(project, select(project, args.names, locale).texts, locale)
    rows = [row for row in every if not args.pending or row.state != TRANSLATED]
    write_file(args.export, rows, project, locale)
    states = Counter(row.state for row in rows)
    texts = f"{counted(len(rows), 'text')} for `{locale}`"
    _tell(
        f"Wrote {args.export.as_posix()}: {texts}, {states[MISSING]:,} missing, {states[STALE]:,} stale", args
    )
    return 0 if args.format == "text" else report([], args, subject=texts)


def _target(typed: str | None, locales: tuple[str, ...]) -> str:
    first, *others = locales
    if not others:
        raise UserError(f"the registry has only the locale `{first}`", "add another to `locales`")
    if typed is None and len(others) == 1:
        return others[0]
    if (locale := chosen_locale(typed, locales)) == first:
        raise UserError(
            "--export needs the locale to translate into", f"give --locale, one of {listed(others)}"
        )
    return locale


def take_in(project: Project, args: argparse.Namespace) -> int:
    require_encoding(args.encoding)
    rows, encoding = read_file(args.returned, args.encoding, project)
    locales = project.registry.locales
    if args.locale:
        locale = chosen_locale(args.locale, locales)
        if rows and not (rows := [row for row in rows if match_locale(row.locale, locales) == locale]):
            raise UserError(f"{args.returned.as_posix()} has no translations into `{locale}`")
    if args.names:
        ids = {text.subject for text in select(project, args.names, None).texts}
        rows = [row for row in rows if row.id in ids]
    plan = plan_import(project, rows, encoding)
    refusals = [replace(each, severity="warning") if args.skip_refused else each for each in plan.refusals]
    findings = refusals + plan.findings
    has_failed = fails(findings, strict=args.strict)
    if args.dry_run:
        _tell("".join(map(_difference, plan.edits)), args, end="")
    elif not has_failed:
        write_changes(project.root, plan.changes)
    subject = (
        f"{counted(len(rows), 'row')} read, {len(plan.edits):,} changed, "
        f"{plan.confirmed:,} accepted unchanged, {len(refusals):,} refused"
    )
    code = report(findings, args, subject=subject)
    if has_failed or args.dry_run:
        cure = ": mend the refused rows, or give --skip-refused" if fails(refusals) else ""
        _tell(f"nothing was written{cure}", args)
    return code


def _difference(edit: Edit) -> str:
    sides = (("  - ", edit.old), ("  + ", edit.new))
    lines = (indent(as_cell(value), sign, lambda _: True) for sign, value in sides if value)
    return "\n".join([f"{edit.row.id} ({edit.locale})", *lines, "\n"])


def _tell(text: str, args: argparse.Namespace, end: str = "\n") -> None:
    print(printable(text), end=end, file=sys.stderr if args.format == "json" else sys.stdout)
