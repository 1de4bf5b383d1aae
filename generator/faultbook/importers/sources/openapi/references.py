"""The local files that an OpenAPI description refers to, read as any file to import is."""

import os
from pathlib import Path

from faultbook.common.findings import UserError
from faultbook.importers.sources.documents import decode, parse, read_bytes
from faultbook.registry.yaml.document import Document
from faultbook.registry.yaml.references import References


def references_from(document: Document, path: Path, encoding: str | None) -> References:
    documents = {os.path.realpath(path): document}

    def read(file: str) -> Document | str:
        if not os.path.isfile(file):  # nor a device or a pipe, which might never end
            return f"there is no file {file}"
        if (real := os.path.realpath(file)) not in documents:
            try:
                with open(file, "rb") as stream:
                    text, notes = decode(read_bytes(stream, file), file, encoding)
                references.findings.update(notes)
                documents[real] = parse(text, file)
            except (UserError, OSError) as fault:
                return str(fault)
        return documents[real]

    references = References(read)
    return references
