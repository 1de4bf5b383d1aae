import argparse

from faultbook.cli.reporting import add_report_options, report, run_gate
from faultbook.common.findings import note
from faultbook.common.report import counted
from faultbook.gates.translations import accept, select, survey
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.translation_state import FILE


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="a slug, a code, a guide's file or `settings` (default: all)"
    )
    parser.add_argument("--accept", action="store_true", help=f"record them as up to date, in {FILE}")
    parser.add_argument("--locale", metavar="L", help="only this locale")
    add_report_options(parser)


def run(args: argparse.Namespace) -> int:
    return run_gate(_translations, args)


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
        findings += [note("coverage", place, str(coverage), "") for coverage in coverages]
    return report(findings, args, subject=subject)
