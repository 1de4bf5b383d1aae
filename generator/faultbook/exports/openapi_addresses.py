"""The addresses in an OpenAPI document that are relative to their own file, as seen from the result."""

import os
import posixpath
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from faultbook.common.files import relative_name
from faultbook.openapi.references import REMOTE, Node

_FROM_THE_FILE = {("externalValue",), ("operationRef",)}
# OpenAPI's versions disagree on whether these start at the file or at the API's server.
_FROM_FILE_OR_SERVER = {
    ("externalDocs", "url"),
    ("license", "url"),
    ("contact", "url"),
    ("info", "termsOfService"),
}


class RelativeAddresses:
    def __init__(self, project: Path, source: str, out: Path | None) -> None:
        """`source` is the main document. Without `out`, the result is taken to stand beside it."""
        self._project, self._source = project, source
        self._folder = (out or project / source).parent

    def moved(self, node: Node) -> Any:
        """Return a scalar as the result must hold it: a relative address still leads to the same file."""
        is_from_file, written = node.path[-1:] in _FROM_THE_FILE, node.value
        if not (is_from_file or node.path[-2:] in _FROM_FILE_OR_SERVER) or type(written) is not str:
            return written
        name = re.split("[?#]", written)[0]
        if REMOTE.match(name) or name.startswith("/") or not (name or is_from_file):
            return written
        folder, rest = posixpath.dirname(node.document.file), written[len(name) :]
        file = posixpath.normpath(posixpath.join(folder, unquote(name))) if name else node.document.file
        if file == self._source and rest.startswith("#"):
            return rest
        if name and relative_name(self._project / folder, self._folder) == ".":
            return written
        if not (is_from_file or os.path.isfile(self._project / file)):
            return written
        return quote(relative_name(self._project / file, self._folder)) + rest
