"""`faultbook export`: write the registry as files that other projects import."""

import argparse
import sys
from functools import cache, partial
from pathlib import Path

from faultbook import exports
from faultbook.cli.reporting import add_group_option, add_internal_option
from faultbook.common.files import real_path
from faultbook.common.findings import FindingsError, UserError
from faultbook.common.report import as_text, printable
from faultbook.common.suggest import listed
from faultbook.exports.output import FileExport, differences, write
from faultbook.registry.check import load_sound_registry

# Each of these options goes only with the exports that it lists.
_EXPORTS_BY_OPTION = {
    "package": ("go", "java", "template"),
    "locales": ("python", "typescript", "go", "java", "template"),
    "client-only": ("python",),
    "openapi-version": ("openapi",),
    "for": ("openapi",),
    "replace-errors": ("openapi",),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=exports.kinds(), help="what to write")
    parser.add_argument("templates", nargs="?", metavar="TEMPLATES", help="template: the folder to render")
    parser.add_argument(
        "--out",
        metavar="PATH",
        help="the file or folder to write; without it, an export of one file goes to standard output",
    )
    add_group_option(parser)
    add_internal_option(parser)
    parser.add_argument(
        "--locale", metavar="L", help="the language of descriptions (default: the registry's first)"
    )
    parser.add_argument(
        "--locales", metavar="L,L", help="exports of code: keep only these languages' texts (default: all)"
    )
    parser.add_argument("--package", metavar="NAME", help="go, java, template: the package of the code")
    parser.add_argument("--client-only", action="store_true", help="python: leave out the server adapters")
    parser.add_argument(
        "--openapi-version", choices=["3.0", "3.1"], help="openapi: the version (default: 3.1)"
    )
    parser.add_argument(
        "--for", metavar="API", help="openapi: write this document, with its errors filled in"
    )
    parser.add_argument(
        "--replace-errors", action="store_true", help="openapi --for: replace the document's error responses"
    )
    parser.add_argument(
        "--strict", action="store_true", help="write nothing, and fail, if there are warnings"
    )
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if PATH is out of date")


def run(args: argparse.Namespace) -> int:
    out = _out_path(args)
    _refuse_other_exports_options(args)
    job = exports.Job(
        args.kind,
        cache(partial(load_sound_registry, internal=args.internal)),
        out,
        locale_option=args.locale,
        templates=Path(args.templates) if args.templates else None,
        package=args.package,
        client_only=args.client_only,
        openapi_version=args.openapi_version,
        api_document=getattr(args, "for"),
        group=args.group,
        locales=() if args.locales is None else tuple(map(str.strip, args.locales.split(","))),
        replace_errors=args.replace_errors,
    )
    output = exports.render(job)
    if isinstance(output, FileExport) and output.warnings:
        if args.strict:
            raise FindingsError(output.warnings)
        sys.stderr.write(as_text(output.warnings))
    if out is None:
        if not isinstance(output, FileExport):
            raise UserError(f"the {args.kind} export is a folder", hint="name it with --out DIR")
        sys.stdout.buffer.write(output.content)
        return 0
    if args.check and (findings := differences(output, out)):
        raise FindingsError(findings)
    changed = not args.check and write(output, out)
    print(printable(f"wrote {out}" if changed else f"{out} is up to date"))
    return 0


def _out_path(args: argparse.Namespace) -> Path | None:
    """Return the path to write, or None for standard output."""
    if args.out == "":  # This is usually an unset shell variable, and must not mean the current folder.
        raise UserError("--out is empty", hint="give it the path to write")
    if args.out in (None, "-"):
        if args.check:
            raise UserError("--check needs something to compare with", hint="add --out PATH")
        return None
    out = Path(args.out)
    real_path(out)  # This refuses a loop of links, which `exists` would take for a missing file.
    return out


def _refuse_other_exports_options(args: argparse.Namespace) -> None:
    if args.templates is not None and args.kind != "template":
        raise UserError(f"the {args.kind} export takes no `{args.templates}`", "name the output with --out")
    for option, kinds in _EXPORTS_BY_OPTION.items():
        if getattr(args, option.replace("-", "_")) not in (None, False) and args.kind not in kinds:
            raise UserError(
                f"--{option} is not an option of the {args.kind} export", f"it goes with {listed(kinds)}"
            )
