"""Reading the files that a command names or that `sources` has saved, and saving them there."""

import glob
import os
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from faultbook.common.encodings import require_encoding
from faultbook.common.files import refuse_windows_device, relative_name
from faultbook.common.findings import FindingsError, UserError, error
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.cells import status_of
from faultbook.importers.sources.columns import OF_SEVERAL_COLUMNS, mapped_field
from faultbook.importers.sources.languages import locale_named
from faultbook.importers.sources.recognise import read_sources
from faultbook.recordings.reader import STDIN
from faultbook.registry import schemas
from faultbook.registry.fields import PRIVATE_PREFIX, file_fields, write_record
from faultbook.registry.import_options import ImportOptions
from faultbook.registry.loader.discover import FOLDER, is_valid_name
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ASYNC_PREFIX
from faultbook.runtime.core.statuses import ERROR_STATUSES
from faultbook.yaml_files.editor import Editor


@dataclass(frozen=True)
class Batch:
    """The files of one command or of one item of `sources`, which were read together."""

    options: ImportOptions  # Its paths start from the project, as on the command line.
    sources: Sequence[Source]
    is_saved: bool = False


def read_batch(options: ImportOptions, locales: tuple[str, ...]) -> Batch:
    """Read the files that the options name. `locales` are the registry's."""
    _require_valid(options)
    columns, status_pattern = _columns(options.map, locales), _status_pattern(options.status_from)
    shared = Options(
        locales, None, columns, options.encoding, options.records, options.placeholders, options.pattern
    )
    files = []
    for pattern, locale in zip(options.files, _locales(options, locales), strict=True):
        names = _matching_files(pattern)
        if not names and re.search(r"[*?\[]", pattern):
            raise UserError(f"{pattern} matches no file")
        files += [(name, replace(shared, locale=locale)) for name in names or [pattern]]
    sources = read_sources(files)
    for record in (record for source in sources for record in source.records):
        record.group = record.group or options.group
        if status_pattern and record.kind == "problem" and not record.statuses:
            record.statuses = _status_in(record.data.get("code") or record.name or "", status_pattern)
    return Batch(options, sources)


def read_saved(project: Project) -> list[Batch]:
    """Read every item of `sources`. Raise FindingsError, at their lines, for those that cannot be read."""
    batches, findings = [], []
    for index, saved in enumerate(project.registry.sources):
        options = replace(saved, files=tuple(map(_from_project, saved.files)))
        lost = [number for number, pattern in enumerate(options.files) if not _matching_files(pattern)]
        for number in lost:
            place = project.settings.place("sources", index, "files", number)
            hint = f"correct the path, which starts from {FOLDER}/, or remove it"
            findings.append(error("source-not-found", place, f"{saved.files[number]} matches no file", hint))
        try:
            if not lost:
                batches.append(replace(read_batch(options, project.registry.locales), is_saved=True))
        except UserError as fault:
            place = project.settings.place("sources", index, "files", 0)
            findings.append(error("source-unreadable", place, fault.message, fault.hint))
    if findings:
        raise FindingsError(findings)
    return batches


def as_saved(options: ImportOptions) -> ImportOptions:
    """Return a command's options as `sources` holds them, with paths that start from registry.yaml."""
    for name in options.files:
        if name == STDIN or Path(name).is_fifo() or Path(name) == Path("/dev/stdin"):
            raise UserError("standard input or a pipe cannot be saved", "write it to a file, and import that")
    return replace(options, files=tuple(relative_name(Path(name), Path(FOLDER)) for name in options.files))


def put_source(editor: Editor, project: Project, new: ImportOptions) -> bool:
    """Add an item to `sources`, or replace the one with the same files. Tell whether that was possible."""
    saved = project.registry.sources
    item = write_record(new)
    if "sources" not in editor.document.data:
        return editor.add_section("sources", [item])
    files = set(map(_from_project, new.files))
    same = [index for index, old in enumerate(saved) if set(map(_from_project, old.files)) == files]
    if not same:
        return editor.append(("sources",), [item])
    # Someone may have listed one file twice by hand, to split it between groups.
    index = max(
        same, key=lambda index: (saved[index].group == new.group, saved[index].records == new.records)
    )
    old = write_record(saved[index])
    if old.keys() <= item.keys():
        return editor.put(("sources", index), {key: item[key] for key in item if item[key] != old.get(key)})
    # The editor removes no key, so the whole list is written again. Its comments move below it.
    items = list(project.settings.data["sources"])
    items[index] = item | {key: note for key, note in items[index].items() if key.startswith(PRIVATE_PREFIX)}
    return editor.put((), {"sources": items})


def option_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def import_command(options: ImportOptions, *flags: str) -> str:
    """Write the command that imports with these options, as it is typed in a shell."""
    files = (f"./{name}" if name.startswith("-") and name != STDIN else name for name in options.files)
    return shlex.join(["faultbook", "import", *files, *_arguments(options), *flags])


def _arguments(options: ImportOptions) -> Iterator[str]:
    for name in file_fields(ImportOptions):
        given = getattr(options, name) if name != "files" else None
        for value in () if given is None else given if isinstance(given, tuple) else [str(given)]:
            yield from [f"{option_flag(name)}={value}"] if value[:1] == "-" else [option_flag(name), value]


def _from_project(path: str) -> str:
    return posixpath.normpath(posixpath.join(FOLDER, path))


def _matching_files(pattern: str) -> list[str]:
    """Expand a glob. A file that exists is never taken for one, as `app/[id]/errors.ts` would be."""
    if os.path.exists(pattern):
        return [pattern]
    return sorted(filter(os.path.isfile, glob.iglob(pattern, recursive=True)))


def _require_valid(options: ImportOptions) -> None:
    if options.status is not None and options.status not in ERROR_STATUSES:
        raise UserError(f"--status {options.status} is not an HTTP error status", "give one from 400 to 599")
    require_encoding(options.encoding)
    if (group := options.group) is not None and (not is_valid_name(group) or f"{group}/" == ASYNC_PREFIX):
        hint = "use ASCII letters, digits, - and _, but not `async`"
        raise UserError(f"--group {group} cannot be a group's name", hint)
    refuse_windows_device(group or "")


def _status_pattern(text: str | None) -> re.Pattern[str] | None:
    try:
        return None if text is None else re.compile(text)
    except re.error as fault:
        hint = "put the status in parentheses, as in '^E([0-9]{3})'"
        raise UserError(f"--status-from {text} is not a regular expression: {fault}", hint) from None


def _status_in(code: str, pattern: re.Pattern[str]) -> tuple[int, ...]:
    status = status_of(found[found.lastindex or 0]) if (found := pattern.search(code)) else None
    return (status,) if status and status in ERROR_STATUSES else ()


def _columns(pairs: Sequence[str], locales: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    columns = []
    fields = set()
    for pair in pairs:
        name, _, column = map(str.strip, pair.partition("="))
        if not column:
            raise UserError(f"--map {pair} is not FIELD=COLUMN", "for example, --map code=ID")
        if (field := mapped_field(name, locales)) in fields and field[0] not in OF_SEVERAL_COLUMNS:
            raise UserError(f"--map gives `{name}` two columns", "name each one's language, as in `title_ja`")
        fields.add(field)
        columns.append((name, column))
    return tuple(columns)


def _locales(options: ImportOptions, locales: tuple[str, ...]) -> list[str | None]:
    named: list[str | None] = []
    for given in options.locale:
        named.append(locale := locale_named(given, locales) or given)
        if not re.fullmatch(schemas.LOCALE_PATTERN, locale):
            raise UserError(f"--locale {given} is not a language tag", "write it like en, ja or pt-BR")
    if len(named) not in (0, 1, len(options.files)):
        raise UserError("give --locale once, or once for each file")
    return named if len(named) > 1 else (named or [None]) * len(options.files)
