"""Telling whether the argument of `faultbook explain` is a response, a file of responses or a name."""

import os

from faultbook.explain.queries import look_up_query
from faultbook.explain.responses import look_up_responses
from faultbook.explain.result import LookupResult
from faultbook.recordings.log_lines import embedded_objects
from faultbook.recordings.reader import STDIN, read_content, read_recording
from faultbook.registry.model import Registry


def look_up(argument: str, registry: Registry) -> list[LookupResult]:
    """Find the errors that the argument holds or names. An empty argument means standard input."""
    if argument.lstrip().startswith(("{", "[")) or "\n" in argument.strip() or embedded_objects(argument):
        responses = read_content(os.fsencode(argument), "<argument>", search_text=True)
    elif _is_file(argument) or argument in ("", STDIN):
        responses = read_recording(argument or STDIN, search_text=True)
    else:
        return look_up_query(argument, registry)
    return look_up_responses(responses, registry)


def _is_file(argument: str) -> bool:
    """Say whether the argument names a file. A bare word is a slug, even if a file has that name."""
    looks_like_path = "." in argument or os.sep in argument
    return looks_like_path and os.path.exists(argument) and not os.path.isdir(argument)
