import argparse
import gc
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from faultbook.cli.reporting import add_report_options
from faultbook.common.encodings import require_encoding
from faultbook.common.file_changes import write_changes
from faultbook.common.files import exclusively, refuse_windows_device
from faultbook.common.findings import UserError, fails
from faultbook.common.report import FORMATS, printable
from faultbook.importers.merge.plan import plan_import
from faultbook.importers.merge.summary import as_lines, closing_lines, ordered_findings
from faultbook.importers.records import Options
from faultbook.importers.sources.cells import status_of
from faultbook.importers.sources.columns import OF_SEVERAL_COLUMNS, mapped_field
from faultbook.importers.sources.gettext import idle_translations
from faultbook.importers.sources.languages import locale_named
from faultbook.importers.sources.recognise import read_sources
from faultbook.registry import schemas
from faultbook.registry.check import require_sound
from faultbook.registry.loader.discover import FOLDER, is_valid_name
from faultbook.registry.loader.project import load_project
from faultbook.registry.model import ASYNC_PREFIX
from faultbook.runtime.core.statuses import ERROR_STATUSES


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="+",
        metavar="FILE",
        help="source code, OpenAPI, a table, a message bundle, a recording or a catalog",
    )
    add("--status", type=int, metavar="N", help="the HTTP status of records that have none")
    add("--status-from", metavar="REGEX", help="take the status from the code, as '^E([0-9]{3})' does")
    add("--group", metavar="G", help="import into this group")
    add(
        "--records",
        metavar="PATH",
        help="where the records are: keys such as data.errors, a sheet, a heading, an enum or a base class",
    )
    add("--map", action="append", default=[], metavar="FIELD=COLUMN", help="take a field from this column")
    add(
        "--locale",
        action="append",
        default=[],
        metavar="L",
        help="the language of all files, or of each in turn",
    )
    add(
        "--only",
        action="append",
        default=[],
        metavar="PATTERN",
        help="take only codes or types such as '401-*'",
    )
    add("--exclude", action="append", default=[], metavar="PATTERN", help="leave out such codes or types")
    add("--encoding", metavar="NAME", help="the encoding of the text files, such as cp1252 or euc-jp")
    add("--placeholders", metavar="STYLE", help="how the messages spell a value, such as {0}, %%s or none")
    add(
        "--pattern", metavar="REGEX", help="read any text: each match is a row, and each named group a column"
    )
    add("--update", action="store_true", help="also take a status or a text that the source has changed")
    add("--dry-run", action="store_true", help="show the plan and write nothing")
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.status is not None and args.status not in ERROR_STATUSES:
        raise UserError(f"--status {args.status} is not an HTTP error status", "give one from 400 to 599")
    require_encoding(args.encoding)
    if args.group is not None and (not is_valid_name(args.group) or f"{args.group}/" == ASYNC_PREFIX):
        raise UserError(
            f"--group {args.group} cannot be a group's name",
            "use ASCII letters, digits, - and _, but not `async`",
        )
    refuse_windows_device(args.group or "")
    with exclusively(Path(FOLDER)):  # or two imports could each undo the other's edit of the settings
        return _import(args)


def _import(args: argparse.Namespace) -> int:
    project = require_sound(load_project(Path()))
    locales = project.registry.locales
    columns = _columns(args.map, locales)
    status_pattern = _status_pattern(args.status_from)
    options = Options(locales, None, columns, args.encoding, args.records, args.placeholders, args.pattern)
    files = zip(args.files, _locales(args, locales), strict=True)
    sources = read_sources([(name, replace(options, locale=locale)) for name, locale in files])
    gc.collect()  # the command collects rarely, and a parsed source may take hundreds of megabytes
    for record in (record for source in sources for record in source.records):
        record.group = record.group or args.group
        if status_pattern and record.kind == "problem" and not record.statuses:
            record.statuses = _status_in(record.data.get("code") or record.name or "", status_pattern)
    plan = plan_import(
        project,
        sources,
        status=args.status,
        only=args.only,
        exclude=args.exclude,
        update=args.update,
    )
    plan.findings.extend(idle_translations(sources))
    has_result = any(plan.counts[outcome] for outcome in ("new", "updated", "differing", "unchanged")) or any(
        source.catalog for source in sources
    )
    has_failed = not has_result or fails(plan.findings, strict=args.strict)
    if not has_failed and not args.dry_run:
        write_changes(project.root, plan.changes)
    findings = ordered_findings(plan)
    sys.stdout.write(as_lines(findings) if args.format == "text" else FORMATS[args.format](findings))
    lines = closing_lines(plan, sources, has_failed=has_failed, is_dry=args.dry_run)
    print(printable("\n".join(lines)), file=sys.stderr if args.format == "json" else sys.stdout)
    return int(has_failed)


def _status_pattern(text: str | None) -> re.Pattern[str] | None:
    try:
        return None if text is None else re.compile(text)
    except re.error as fault:
        hint = "put the status in parentheses, as in '^E([0-9]{3})'"
        raise UserError(f"--status-from {text} is not a regular expression: {fault}", hint) from None


def _status_in(code: str, pattern: re.Pattern[str]) -> tuple[int, ...]:
    status = status_of(found[found.lastindex or 0]) if (found := pattern.search(code)) else None
    return (status,) if status and status in ERROR_STATUSES else ()


def _columns(pairs: Sequence[str], locales: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    columns = []
    fields = set()
    for pair in pairs:
        name, _, column = map(str.strip, pair.partition("="))
        if not column:
            raise UserError(f"--map {pair} is not FIELD=COLUMN", "for example, --map code=ID")
        if (field := mapped_field(name, locales)) in fields and field[0] not in OF_SEVERAL_COLUMNS:
            raise UserError(f"--map gives `{name}` two columns", "name each one's language, as in `title_ja`")
        fields.add(field)
        columns.append((name, column))
    return tuple(columns)


def _locales(args: argparse.Namespace, locales: tuple[str, ...]) -> list[str | None]:
    named: list[str | None] = []
    for given in args.locale:
        named.append(locale := locale_named(given, locales) or given)
        if not re.fullmatch(schemas.LOCALE_PATTERN, locale):
            raise UserError(f"--locale {given} is not a language tag", "write it like en, ja or pt-BR")
    if len(named) not in (0, 1, len(args.files)):
        raise UserError("give --locale once, or once for each file")
    return named if len(named) > 1 else (named or [None]) * len(args.files)
