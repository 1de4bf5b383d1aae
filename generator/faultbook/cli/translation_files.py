"""`translations --export` and `translations --import`."""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from textwrap import indent

from faultbook.cli.reporting import report
from faultbook.common.findings import UserError, fails
from faultbook.common.report import counted, printable
from faultbook.common.suggest import listed
from faultbook.common.templating import chosen_locale
from faultbook.gates.translations import select
from faultbook.importers.merge.changes import write_changes
from faultbook.importers.round_trip.files import read_file, write_file
from faultbook.importers.round_trip.incoming import Edit, plan_import
from faultbook.importers.round_trip.outgoing import rows_of
from faultbook.importers.round_trip.rows import MISSING, STALE, TRANSLATED, as_cell
from faultbook.importers.sources.documents import require_encoding
from faultbook.registry.loader.project import Project
from faultbook.runtime.languages import match_locale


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
