"""The `faultbook` command. Each verb is a module with `configure(parser)` and `run(args)`."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from keyword import iskeyword

from faultbook.common.findings import FindingsError, UserError
from faultbook.common.report import as_error, as_text, summary

VERBS = {
    "init": "start a project that builds",
    "new": "start an entry",
    "import": "turn source code, OpenAPI, tables, message bundles or recordings into entries",
    "check": "report every finding in the registry and the guides",
    "build": "check, then write the site",
    "serve": "build, then serve the site as the resolver of its type URIs",
    "explain": "explain a slug, URI, code, status or response body",
    "export": "write the catalog, OpenAPI, code for servers and clients, Markdown or schemas",
    "diff": "find breaking changes since a catalog or a git ref",
    "coverage": "say how finished the entries are, and what to write next",
    "translations": "list pending translations; exchange writers' and translators' files",
    "verify": "check recorded responses against the registry",
    "probe": "check that every type URI resolves on the deployed site",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code: 0 if all is well, 1 for findings, 2 if it could not run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may be unable to show Japanese.
    try:
        code = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        return code
    except FindingsError as stopped:
        sys.stderr.write(as_text(stopped.findings) + summary(stopped.findings) + "\n")
        return 1
    except UserError as error:
        return _could_not_run(error.message, error.hint)
    except BrokenPipeError:
        # The program that read the output, such as `head`, has ended. Python's last flush must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    except OSError as error:
        return _could_not_run(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130


def _run(argv: Sequence[str]) -> int:
    # A registry has many objects and no cycles, so the garbage collector would search it often and in vain.
    gc.set_threshold(500_000, 50, 50)
    atexit.register(gc.freeze)  # This spares its last search, when Python exits.
    chosen = _main_parser().parse_args(argv)
    if chosen.directory:
        os.chdir(chosen.directory)
    # Only the chosen verb is imported, so that each starts as fast as its own needs allow.
    verb = importlib.import_module("faultbook.cli." + chosen.verb + ("_" if iskeyword(chosen.verb) else ""))
    parser = argparse.ArgumentParser(prog=f"faultbook {chosen.verb}", description=VERBS[chosen.verb])
    verb.configure(parser)
    start = len(argv) - len(chosen.arguments)
    if argv[start - 1] == "--":  # argparse drops a `--` that directly follows the verb.
        start -= 1
    arguments = argv[start:]
    # The intermixed parser would take what follows `--` for options too.
    parse = parser.parse_args if "--" in arguments else parser.parse_intermixed_args
    code: int = verb.run(parse(arguments))
    return code


def _main_parser() -> argparse.ArgumentParser:
    verbs = "\n".join(f"  {name:<14}{job}" for name, job in VERBS.items())
    parser = argparse.ArgumentParser(
        prog="faultbook",
        usage="faultbook [-C DIR] COMMAND [options]",
        description=f"Write each API error once.\n\ncommands:\n{verbs}",
        epilog="Exit codes: 0 fine, 1 findings, 2 could not run. See `faultbook COMMAND --help`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("-C", dest="directory", metavar="DIR", help="run as if started in DIR")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    parser.add_argument("verb", metavar="COMMAND", choices=VERBS, help=argparse.SUPPRESS)
    rest = parser.add_argument("arguments", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    rest.required = False
    return parser


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *args: object, **kwargs: object) -> None:
        from importlib.metadata import version

        print("faultbook", version("faultbook"))
        parser.exit()


def _could_not_run(message: str, hint: str = "") -> int:
    sys.stderr.write(as_error(message, hint))
    return 2
