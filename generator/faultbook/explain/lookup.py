"""Telling whether the argument of `faultbook explain` is a name, a text that holds errors, or a file."""

import json
import os
import sys

from faultbook.common.files import read_at_most
from faultbook.common.findings import UserError
from faultbook.explain.logs import errors_in_log
from faultbook.explain.queries import named_by, no_such_error
from faultbook.explain.result import LookupResult
from faultbook.recordings.reader import STDIN
from faultbook.registry.model import Registry

MAX_BYTES = 256 * 1024**2
_MOST_TYPED = 200  # One line of at most this many characters may be a name, or a mistyped one.
_CUT_IT = "give only the end of the log, as `tail` does"


def look_up(argument: str, registry: Registry) -> list[LookupResult]:
    """Find the errors that the argument names or holds. An empty argument means standard input."""
    text = _read(argument) if argument in ("", STDIN) or _is_file(argument) else argument
    is_query = len(text) <= _MOST_TYPED and "\n" not in text.strip()
    named = named_by(text, registry) if is_query else []
    if results := named or errors_in_log(text, registry):
        return results
    if is_query and text.strip() and not text.lstrip().startswith(("{", "[", "<")):
        raise no_such_error(text.strip(), registry)
    message = "nothing was recognised: the text has no type, code, message or status of an error"
    raise UserError(message, "give a problem's body, a log, a traceback, or the output of `curl -i`")


def _is_file(argument: str) -> bool:
    """Say whether the argument names a file. A bare word is a slug, even if a file has that name."""
    looks_like_path = "." in argument or os.sep in argument
    return looks_like_path and os.path.exists(argument) and not os.path.isdir(argument)


def _read(name: str) -> str:
    """Read a file or standard input. It may be UTF-16, which PowerShell's `>` writes."""
    if name not in ("", STDIN):
        with open(name, "rb") as stream:
            content = read_at_most(stream, name, MAX_BYTES, _CUT_IT)
    elif sys.stdin is None:
        raise UserError("standard input is closed", hint="name a file")
    else:
        content = read_at_most(sys.stdin.buffer, "standard input", MAX_BYTES, _CUT_IT)
    return content.decode(json.detect_encoding(content), "replace")
