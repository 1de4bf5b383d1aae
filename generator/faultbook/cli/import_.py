"""Importing errors from other files, and checking that the registry still agrees with those files."""

import argparse
import gc
import sys
from pathlib import Path

from faultbook.cli.reporting import add_report_options, formatted, report
from faultbook.common.file_changes import write_changes
from faultbook.common.files import exclusively
from faultbook.common.findings import FindingsError, UserError, fails
from faultbook.common.report import counted, printable
from faultbook.importers.drift import find_drift
from faultbook.importers.merge.plan import plan_import
from faultbook.importers.merge.summary import as_lines, closing_lines, ordered_findings
from faultbook.importers.saved_sources import Batch, as_saved, option_flag, read_batch, read_saved
from faultbook.registry.check import require_sound
from faultbook.registry.fields import file_fields
from faultbook.registry.import_options import ImportOptions, OptionKind, RepeatedOption
from faultbook.registry.loader.discover import FOLDER
from faultbook.registry.loader.project import Project, load_project

_HOW_TO_SAVE = "run `faultbook import FILE... --save` once"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        metavar="FILE",
        help="source code, OpenAPI, a table, a message bundle, a recording or a catalog; or a glob of "
        "such files (default: the saved sources)",
    )
    for name, field in file_fields(ImportOptions).items():
        if name != "files" and isinstance(field.kind, OptionKind):
            add(
                option_flag(name),
                action="append" if isinstance(field.kind, RepeatedOption) else "store",
                type=int if name == "status" else str,
                metavar=field.kind.metavar,
                help=field.about.replace("%", "%%"),
            )
    add("--save", action="store_true", help="record the files and the options above in `sources`")
    add("--update", action="store_true", help="also take a status or a text that the source has changed")
    add("--check", action="store_true", help="write nothing; fail if the sources and the registry disagree")
    add("--dry-run", action="store_true", help="show the plan and write nothing")
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    given = {name: value for name in file_fields(ImportOptions) if (value := getattr(args, name)) is not None}
    given |= {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
    options = ImportOptions(**given)
    for name in () if options.files else (*given, *["save"] * args.save):
        if name not in ("files", "only", "exclude"):
            hint = f"name the files too, or edit `sources` in {FOLDER}/registry.yaml"
            raise UserError(f"{option_flag(name)} applies only to files on the command line", hint)
    if not args.check:
        with exclusively(Path(FOLDER)):  # Otherwise two imports could undo each other's edit of the settings.
            return _import(options, args)
    if args.save or args.update:
        raise UserError("--check writes nothing, so it takes neither --save nor --update")
    try:
        return _check(options, args)
    except FindingsError as stopped:  # A program may be reading the chosen format.
        return report(stopped.findings, args, subject="Stopped")


def _read(options: ImportOptions, project: Project) -> tuple[list[Batch], ImportOptions]:
    """Read the named files, or else the saved ones. Also return the options that choose among the latter."""
    if options.files:
        return [read_batch(options, project.registry.locales)], ImportOptions()
    return read_saved(project), options


def _check(options: ImportOptions, args: argparse.Namespace) -> int:
    project = require_sound(load_project(Path()), internal=True)
    batches, selection = _read(options, project)
    if not batches:  # The generated workflow runs in such a project too.
        return report([], args, subject=f"No source is saved, so nothing was compared ({_HOW_TO_SAVE})")
    sources = [source for batch in batches for source in batch.sources]
    records = sum(len(source.records) + len(source.skipped) for source in sources)
    subject = f"{counted(records, 'record')} in {counted(len(sources), 'file')}"
    return report(find_drift(project, batches, selection), args, subject=subject)


def _import(options: ImportOptions, args: argparse.Namespace) -> int:
    project = require_sound(load_project(Path()), internal=True)
    to_save = as_saved(options) if args.save else None
    batches, selection = _read(options, project)
    if not batches:
        raise UserError("no file is named, and no source is saved", f"name the files, or {_HOW_TO_SAVE}")
    gc.collect()  # The command collects rarely, and a parsed source may take hundreds of megabytes.
    sources = [source for batch in batches for source in batch.sources]
    plan = plan_import(project, batches, selection, update=args.update, to_save=to_save)
    has_result = any(plan.counts[outcome] for outcome in ("new", "updated", "differing", "unchanged")) or any(
        source.catalog for source in sources
    )
    has_failed = not has_result or fails(plan.findings, strict=args.strict)
    if not has_failed and not args.dry_run:
        write_changes(project.root, plan.changes)
    findings = ordered_findings(plan)
    sys.stdout.write(formatted(findings, args, as_lines))
    lines = closing_lines(plan, sources, has_failed=has_failed, is_dry=args.dry_run)
    print(printable("\n".join(lines)), file=sys.stderr if args.format == "json" else sys.stdout)
    return int(has_failed)
