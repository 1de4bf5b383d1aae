"""Keeping the relative URLs of an OpenAPI document working when it is written to another folder."""

import os
import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from faultbook.common.files import relative_name
from faultbook.openapi.references import REMOTE, Node

# A URL in one of these fields is relative to the file that holds it.
_FROM_THE_FILE = {("externalValue",), ("operationRef",)}
# OpenAPI's versions disagree on whether a URL in these fields is relative to the file or to the API's server,
# so it is rewritten only if the file that it names exists.
_FROM_FILE_OR_SERVER = {
    ("externalDocs", "url"),
    ("license", "url"),
    ("contact", "url"),
    ("info", "termsOfService"),
}


class RelativeAddresses:
    """Rewrites relative URLs for the file `out`.

    `source` is the API's main document. Without `out`, the result is assumed to be in the same folder as
    that.
    """

    def __init__(self, project: Path, source: str, out: Path | None) -> None:
        self._project, self._source = project, source
        self._folder = (out or project / source).parent

    def moved(self, node: Node) -> Any:
        """Return a scalar's value. If it is a relative URL, rewrite it to lead to the same file as before."""
        is_from_file, written = node.path[-1:] in _FROM_THE_FILE, node.value
        if not (is_from_file or node.path[-2:] in _FROM_FILE_OR_SERVER) or type(written) is not str:
            return written
        name = re.split("[?#]", written)[0]
        if REMOTE.match(name) or name.startswith("/") or not (name or is_from_file):
            return written
        folder, query_and_fragment = posixpath.dirname(node.document.file), written[len(name) :]
        file = posixpath.normpath(posixpath.join(folder, unquote(name))) if name else node.document.file
        if file == self._source and query_and_fragment.startswith("#"):
            return query_and_fragment
        if name and relative_name(self._project / folder, self._folder) == ".":
            return written
        if not (is_from_file or os.path.isfile(self._project / file)):
            return written
        return quote(relative_name(self._project / file, self._folder)) + query_and_fragment
