"""Writing and reading a translator's file, in the format that its extension names."""

from collections.abc import Sequence
from pathlib import Path

from faultbook.common.encodings import decode, evident_encoding, read_bytes
from faultbook.common.files import write_atomically
from faultbook.common.findings import UserError
from faultbook.common.templating import load_strings
from faultbook.registry.loader.project import Project
from faultbook.translations.round_trip import as_csv, as_xliff
from faultbook.translations.round_trip.rows import TranslationRow
from faultbook.translations.texts import fields_by_id

_FORMATS = {".xlsx": "xlsx", ".csv": "csv", ".xlf": "xliff", ".xliff": "xliff"}


def write_file(path: Path, rows: Sequence[TranslationRow], project: Project, locale: str) -> None:
    """Write the rows for a translator into `locale`."""
    first = project.registry.locales[0]
    match _format_of(path):
        case "xlsx":
            from faultbook.translations.round_trip import as_xlsx  # Its libraries are slow to import.

            content = as_xlsx.write(rows, first, locale, load_strings(project.root, locale, "translations"))
        case "csv":
            content = as_csv.write(rows, first, locale)
        case _:
            content = as_xliff.write(rows, first, locale)
    write_atomically(path, content)


def read_file(path: Path, encoding: str | None, project: Project) -> tuple[list[TranslationRow], str]:
    """Return the rows of a file that came back, and the encoding in which its texts were saved."""
    kind, file = _format_of(path), path.as_posix()
    content = read_bytes(file)
    if kind == "csv":
        # The export has a BOM. A file of plain ASCII has lost that, and any accents with it.
        encoding = encoding or ("ascii" if content.isascii() else evident_encoding(content))
        return as_csv.read(decode(content, file, encoding)[0], file), encoding
    if kind == "xlsx":
        from faultbook.translations.round_trip import as_xlsx

        return as_xlsx.read(content, file), "utf-8"
    return as_xliff.read(content, file, fields_by_id(project), project.registry.locales), "utf-8"


def _format_of(path: Path) -> str:
    if kind := _FORMATS.get(path.suffix.lower()):
        return kind
    raise UserError(f"{path.as_posix()} is in no format for translations", "use .xlsx, .csv or .xlf")
