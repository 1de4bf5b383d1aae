"""Other people's files as text, and as JSON or YAML data, within limits."""

import math
import re
from typing import BinaryIO

from faultbook.errors import UserError
from faultbook.findings import Finding, Place
from faultbook.loader.document import Document, Step
from faultbook.loader.yaml_reader import Limits, read_yaml

MAX_FILE_BYTES = 64 * 1024**2
# Text may triple on its way to UTF-8.
LIMITS = Limits(file_bytes=3 * MAX_FILE_BYTES, depth=128, alias_growth=20_000_000)

_ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
_JSON_START = re.compile(r'\s*(?:\[\s*)*\{\s*"')
# What JSON allows in a string and YAML does not. An escaped backslash is matched only to step over it.
_JSON_ONLY = re.compile(
    r"(?i)\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})|([\x7f-\x9f\u2028\u2029\ufffe\uffff])"
)


def read_bytes(stream: BinaryIO, file: str) -> bytes:
    content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise UserError(f"{file} is larger than the limit of {MAX_FILE_BYTES // 1024**2} MiB", "split it")
    return content


def decode(content: bytes, file: str) -> str:
    from charset_normalizer import from_bytes

    # Errors' texts are full of symbols, so no reading is too messy. Valid UTF-8 is never an accident,
    # though `é` in it also reads as two kana of CP932.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    best = next((each for each in readings if "utf_8" in each.could_be_from_charset), readings.best())
    text = "" if best is None else str(best).removeprefix("\ufeff")
    if best is None or text.count("\0") * 100 > len(text):
        raise UserError(f"{file} is not text in UTF-8, UTF-16, CP932 or Windows-1252", "save it as UTF-8")
    return text.replace("\0", "")  # padding, from a fixed-width export


def parse(text: str, file: str) -> tuple[Document, list[Finding]]:
    """The document, and a finding for each key that it repeats. Raises UserError if it is malformed."""
    if is_json := _JSON_START.match(text):
        text = _JSON_ONLY.sub(_as_yaml_escape, text)
    document, findings = read_yaml(text.encode(errors="replace"), file, LIMITS, foreign=True)
    if document.data is None:
        fault = findings[-1]
        place = f"{file}:{fault.place.line}:{fault.place.column}"
        if is_json and fault.rule == "syntax":
            raise UserError(f"{place}: this is not valid JSON", "look for a missing comma, quote or bracket")
        raise UserError(f"{place}: {fault.message}", fault.hint)
    return document, findings


def place_in(document: Document, *path: Step) -> Place:
    """Without the line's text: minified JSON is all one line."""
    place = document.place(*path, key=True)
    return Place(place.file, place.line, place.column)


def _as_yaml_escape(match: re.Match[str]) -> str:
    if match[1]:
        return bytes.fromhex(match[1] + match[2]).decode("utf-16-be")
    return f"\\u{ord(match[3]):04x}" if match[3] else match[0]
