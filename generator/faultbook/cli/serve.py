import argparse
import signal
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from faultbook.cli.reporting import add_internal_option, excerpt
from faultbook.common.findings import FindingsError, UserError
from faultbook.common.report import as_error, counted, printable, summary
from faultbook.registry.loader.project import Project
from faultbook.registry.loader.site_settings import ENGINES
from faultbook.resolver.hosting import Hosting, hosting
from faultbook.resolver.publication import Publication
from faultbook.site.builder import SiteBuilder


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s, this machine only")
    parser.add_argument(
        "--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes a free one"
    )
    parser.add_argument(
        "--watch", action="store_true", help="rebuild after each edit, and reload the browser"
    )
    parser.add_argument("--engine", choices=ENGINES, help="default: the project's own")
    add_internal_option(parser)


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.port <= 65535:
        raise UserError(f"{args.port} is not a port", hint="use 1 to 65535, or 0 for a free one")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # A normal exit stops the server and cleans up.
    with suppress(KeyboardInterrupt), hosting(args.host, args.port, live=args.watch) as host:
        tempfile.tempdir = str(host.folder.parent)  # The builds' lock file is then deleted with the site.
        builder = SiteBuilder(Path(), host.folder, args.engine, internal=args.internal, at_type_uris=True)
        if args.watch:
            _build_on_each_edit(builder, host)
        else:
            _start(builder, host)
            host.require_running(seconds=None)
    return 0


def _start(builder: SiteBuilder, host: Hosting) -> tuple[Project, Publication]:
    """Build the site for the first time, hand it to the server, and print its address."""
    project = builder.build()
    publication = Publication.of(project)
    _say(excerpt(project.findings))
    host.publish(publication)
    entries = counted(len(project.registry.entries), "entry", "entries")
    index = host.origin + project.addresses.root_path + project.addresses.folder
    print(printable(f"Serving {entries} at {index} (Ctrl-C stops)"), flush=True)
    return project, publication


def _build_on_each_edit(builder: SiteBuilder, host: Hosting) -> None:
    from faultbook.resolver.rebuilder import Rebuilder, findings_since  # Only --watch needs watchfiles.

    rebuilder = Rebuilder(builder)
    previous, publication = _start(builder, host)
    while True:
        host.require_running()
        if not (changed := rebuilder.changes()):
            continue
        started = time.perf_counter()
        try:
            project = rebuilder.rebuild(changed)
            publication = Publication.of(project)
        except Exception as error:  # A user's template, hook or plugin can raise anything.
            failure = _describe(error) + "Still serving the last good site.\n"
            host.publish(replace(publication, failure=failure))
            _say(failure)
            continue
        host.publish(publication)
        _say(excerpt(findings_since(previous, project)))
        previous = project
        print(f"Rebuilt in {time.perf_counter() - started:.2f} s: {summary(project.findings)}", flush=True)


def _describe(error: Exception) -> str:
    if isinstance(error, FindingsError):
        return excerpt(error.findings)
    if isinstance(error, UserError):
        return as_error(error.message, error.hint)
    return as_error(f"{type(error).__name__}: {error}")


def _say(text: str) -> None:
    sys.stderr.write(printable(text))
    sys.stderr.flush()
