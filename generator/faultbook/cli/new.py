import argparse
from pathlib import Path

from faultbook.common.findings import FindingsError, UserError
from faultbook.registry.loader.project import load_settings
from faultbook.runtime.core.statuses import ERROR_STATUSES
from faultbook.scaffold.starters import add_entry


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "slug", metavar="SLUG", help="the end of the type URI, or the code; GROUP/ may come first"
    )
    kind = parser.add_mutually_exclusive_group(required=True)
    kind.add_argument("--status", type=int, metavar="N", help="the HTTP status of a problem type")
    kind.add_argument("--async", action="store_true", help="an asynchronous error, which has no status")
    parser.add_argument("--code", help="a problem type's code, such as E1001")


def run(args: argparse.Namespace) -> int:
    if args.status is not None and args.status not in ERROR_STATUSES:
        raise UserError(f"{args.status} is not an HTTP error status", hint="use 400 to 599")
    if args.code is not None and args.status is None:
        raise UserError("an asynchronous error's name is its code", hint="leave out --code")
    if args.code is not None and not args.code.strip():
        raise UserError("--code is blank", hint="give a code, or leave it out")
    project = load_settings(Path())
    if not project.has_setting("locales"):
        raise FindingsError(project.findings)
    file = add_entry(project, args.slug, args.status, args.code)
    print(f"wrote {file}\nNext: fill it in, then run `faultbook check`.")
    return 0
