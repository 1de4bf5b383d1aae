"""Reading other people's files as text, within a limit of size."""

import codecs
import math
import re
from contextlib import nullcontext
from typing import BinaryIO

from faultbook.common.files import read_at_most
from faultbook.common.findings import Finding, Place, UserError, note

MAX_FILE_BYTES = 64 * 1024**2


# Only encodings that show themselves. Any bytes are valid in a one-byte encoding, or nearly.
_EVIDENT_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp932"]


# No other encoding's text gives three kana in a row when read as CP932, and UTF-8's kana give these kanji.
_KANA_RUN = re.compile("[ぁ-んァ-ヶー]{3}")


_MISREAD_KANA = re.compile("[縺繧繝]")


_ENCODING_HINT = "save it as UTF-8, or name its encoding, as in --encoding cp932, euc-jp or cp1252"


def read_bytes(file: str, opened: BinaryIO | None = None) -> bytes:
    with nullcontext(opened) if opened else open(file, "rb") as stream:
        return read_at_most(stream, file, MAX_FILE_BYTES, "split it")


def require_encoding(name: str | None) -> None:
    try:
        "a".encode("utf-8" if name is None else name)
    except (LookupError, ValueError):
        hint = "give a name such as utf-8, cp932, euc-jp or cp1252"
        raise UserError(f"--encoding {name} is not a text encoding", hint) from None


def decode(content: bytes, file: str, encoding: str | None = None) -> tuple[str, list[Finding]]:
    """The text, and a note of its encoding unless that is UTF-8. Raises UserError where in doubt."""
    name = codecs.lookup(encoding or evident_encoding(content)).name.upper()
    try:
        text = content.decode(name).removeprefix("\ufeff")
    except UnicodeDecodeError as fault:
        line = content[: fault.start].decode(name, "replace").count("\n") + 1
        message = f"{file}:{line}: the byte 0x{content[fault.start]:02X} is not valid {name}"
        doubt = "" if encoding else ", and no other encoding is certain"
        raise UserError(message + doubt, f"correct that character, or {_ENCODING_HINT}") from None
    # UTF-16 without a BOM and ISO-2022-JP both pass for UTF-8.
    if text.count("\0") * 100 > len(text) or "\x1b$" in text:
        raise UserError(f"{file} is not text in {name}: it holds NUL bytes or escape codes", _ENCODING_HINT)
    notes = [] if name == "UTF-8" else [note("encoding", Place(file), f"this file is read as {name}")]
    return text.replace("\0", ""), notes  # NUL is padding, from a fixed-width export


def evident_encoding(content: bytes) -> str:
    """UTF-8, unless the file has a BOM or is Japanese in CP932."""
    from charset_normalizer import from_bytes

    # Errors' texts are full of symbols, so no reading is too messy.
    readings = from_bytes(content, cp_isolation=_EVIDENT_ENCODINGS, threshold=math.inf)
    for reading in readings:
        if reading.bom or (_KANA_RUN.search(text := str(reading)) and not _MISREAD_KANA.search(text)):
            return reading.encoding
    return "utf_8"
