"""Source files as tables: one for each set of errors in each file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from faultbook.common.findings import UserError, note, warning
from faultbook.common.mappings import lists_by_key
from faultbook.importers.records import Options, Source, excerpt
from faultbook.importers.sources.code.cells import name_columns, spell_interpolations
from faultbook.importers.sources.code.choice import MESSAGE_ROLES, choose_errors, in_sets
from faultbook.importers.sources.code.declarations import Declaration, DeclarationFinder
from faultbook.importers.sources.code.syntax import SourceFile
from faultbook.importers.sources.code.values import INTERPOLATION, Computed, Literal
from faultbook.importers.sources.columns import meaning, role_of
from faultbook.importers.sources.table import keyed_table, read_table
from faultbook.importers.titles import NO_TITLE, is_english, title_from_name
from faultbook.tables.rows import TableRow
from faultbook.yaml_files.writer import commented

_LISTED = 8  # names in one note
_CODE_OF_WORDS = re.compile("[A-Za-z][A-Za-z_.-]{3,}")


def read_code(texts: Mapping[str, tuple[str, Options]]) -> list[Source]:
    """Read files that may refer to each other. `texts` has each one's text and options, by its name."""
    files = {SourceFile(name, text): options for name, (text, options) in texts.items()}
    sources = {file: _empty_source(file) for file in files}
    options = next(iter(files.values()))  # only the locale differs from file to file
    finder = DeclarationFinder(list(files), options.locales)
    sets = in_sets(finder.declarations())
    for members in sets:
        name_columns(members, options)
    reasons = choose_errors(sets, options)
    _report_choice(reasons, sources)
    errors = [found for found, reason in reasons.items() if not reason]
    _report_unread_code(finder, errors, sources)
    _require_mapped_columns(errors, options)
    _name_constants_by_code(errors, options.locales)
    _qualify_shared_names(errors, options.locales)
    for file, in_file in lists_by_key((found.node.file, found) for found in errors).items():
        _read_tables(in_file, sources[file], files[file])
    return list(sources.values())


def _empty_source(file: SourceFile) -> Source:
    language = file.language
    source = Source(file.name, language.name, placeholder_styles=language.placeholder_styles)
    if place := file.syntax_error():
        message = f"this cannot be read as {language.name}, so errors near it may be missing"
        source.findings.append(warning("syntax", place, message, "correct it, or use --pattern"))
    return source


def _report_choice(reasons: Mapping[Declaration, str], sources: Mapping[SourceFile, Source]) -> None:
    """Name the declarations that are left out, and the base classes that are not."""
    told = (((found.node.file, why), found) for found, why in reasons.items() if why or found.is_extended)
    for (file, reason), group in lists_by_key(told).items():
        names = ", ".join(excerpt(found.name or found.set_names[0]) for found in group[:_LISTED])
        names += f" and {len(group) - _LISTED} more" * (len(group) > _LISTED)
        if reason:
            rule, message = "not-an-error", f"not imported, because {reason}: {names}"
            hint = "to choose the sets yourself, give their names as --records A,B"
        else:
            rule, message = "base-class", f"imported, because these base classes have their own text: {names}"
            hint = "if one is never raised, leave it out with --exclude NAME"
        sources[file].findings.append(note(rule, group[0].node.place, message, hint))


def _report_unread_code(
    finder: DeclarationFinder, errors: Sequence[Declaration], sources: Mapping[SourceFile, Source]
) -> None:
    """Report the conditions in errors' values, and the functions beside them that may make more errors."""
    definitions = {error.definition for error in errors}
    conditions = (node for user, node in finder.evaluator.conditions if user in definitions)
    for file, place in dict.fromkeys((node.file, node.place) for node in conditions):
        message = "this value depends on a condition, and only its first alternative is imported"
        sources[file].findings.append(note("computed", place, message))
    for function in finder.computed_functions(errors):
        message = f"{excerpt(function.name)} may make an error, but its result is computed, so it is left out"
        hint = "if it is an error, make the function's body one `return`, or write its entry by hand"
        sources[function.node.file].findings.append(warning("computed", function.node.place, message, hint))


def _name_constants_by_code(errors: Sequence[Declaration], locales: tuple[str, ...]) -> None:
    """Name a constant such as `ErrCoupon` as clients know it, `COUPON_USED`, if that code is its alone."""
    codes = (
        (cell.text.strip(), error)
        for error in errors
        for column, cell in error.values.items()
        if isinstance(cell, Literal) and role_of(column, locales) == "code"
    )
    for code, (error, *others) in lists_by_key(codes).items():
        is_constant = error.node.role in ("variable", "constant", "function")
        if is_constant and _CODE_OF_WORDS.fullmatch(code) and not others:
            error.name = code


def _require_mapped_columns(errors: Sequence[Declaration], options: Options) -> None:
    columns = ["name", "comment", *sorted({name for found in errors for name in found.values})]
    for _, column in options.columns:
        if column.casefold() not in map(str.casefold, columns):
            hint = "the columns are " + ", ".join(map(excerpt, columns[:40]))
            raise UserError(f"--map names {excerpt(column)}, which no error in the code has", hint)


def _qualify_shared_names(errors: Sequence[Declaration], locales: tuple[str, ...]) -> None:
    """Put its set's name before a name that two errors have, as in `UserErrors.NotFound`.

    Namesakes with different columns are one error, such as a key in a map of messages and in one of statuses.
    """
    for namesakes in lists_by_key((found.name, found) for found in errors if found.name).values():
        by_set = {found.set_names[0]: found.values for found in namesakes}
        if len(by_set) > 1:
            columns = [column for cells in by_set.values() for column in _meanings(list(cells), locales)]
            for found in namesakes if len(columns) > len(set(columns)) else ():
                found.name = f"{found.set_names[0]}.{found.name}"


def _read_tables(errors: Sequence[Declaration], source: Source, options: Options) -> None:
    """Read the errors of one file. Each set has its own table, since each has its own columns."""
    rows = {found: _row_of(found, source, options) for found in errors}
    spell_interpolations(list(rows.values()), source, options)
    for name, members in lists_by_key((found.set_names[0], found) for found in errors).items():
        header = {column.casefold(): column for found in members for column in rows[found]}
        mapped = tuple(pair for pair in options.columns if pair[1].casefold() in header)
        unknown = [column for column in header.values() if not role_of(column, options.locales)]
        if not mapped and MESSAGE_ROLES.isdisjoint(role_of(key, options.locales) for key in header.values()):
            # A table without a message is refused for its unknown columns, but these hold no sentence.
            for found in members:
                rows[found] = {column: cell for column, cell in rows[found].items() if column not in unknown}
        table = keyed_table([(TableRow(found.node.place, ()), rows[found]) for found in members])
        table.name = name
        read_table(table, source, replace(options, columns=mapped))
    # A doc comment such as "Raised when…" is written for programmers, so the name makes a better title.
    for record in source.records:
        if "title" not in record.data and (title := title_from_name(record.name or "")):
            title = title if "detail" in record.data else commented(title, NO_TITLE)
            record.spare_titles = {locale: title for locale in record.locales if is_english(locale)}


def _row_of(error: Declaration, source: Source, options: Options) -> dict[str, str]:
    """Return an error's cells as text, and report each computed value that would have been used."""
    cells = {
        column: cell if _is_fixed(cell, role_of(column, options.locales)) else Computed(error.node)
        for column, cell in error.values.items()
    }
    row = {column: cell.text.strip() for column, cell in cells.items() if isinstance(cell, Literal)}
    for column, cell in cells.items():
        if isinstance(cell, Computed) and _is_missed(column, list(row), options):
            message = f"{excerpt(error.name)}: its {excerpt(column)} is computed, so it is left out"
            hint = "write a literal, or also give the file that defines the constant"
            source.findings.append(warning("computed", cell.node.place, message, hint))
    row = {"name": error.name, **row, "comment": error.comment}
    if error.is_deprecated:
        row["deprecated"] = "yes"
    return {column: cell for column, cell in row.items() if cell}


def _is_fixed(cell: Literal | Computed, role: str) -> bool:
    """Tell whether a cell stands as it is. A code with a hole, or a flag that callers set, varies."""
    if isinstance(cell, Computed):
        return True
    has_hole = INTERPOLATION[0] in cell.text
    return not (has_hole and role in ("code", "type", "status")) and not (cell.is_default and role == "retry")


def _is_missed(column: str, others: Sequence[str], options: Options) -> bool:
    """Tell whether import would have used a column, and no other cell of the row stands in for it."""
    if any(column.casefold() == mapped.casefold() for _, mapped in options.columns):
        return True
    lacking = _meanings([column], options.locales) - _meanings(others, options.locales)
    return any(role in ("status", "code", "message", "title", "detail", "description") for role, _ in lacking)


def _meanings(columns: Sequence[str], locales: tuple[str, ...]) -> set[tuple[str, str | None]]:
    """Return the role and the locale of each column whose name is known."""
    return {(found[0], found[2]) for column in columns if (found := meaning(column, locales))}
