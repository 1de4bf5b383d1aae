"""Which column each value of a declaration goes to, and how its text is written there."""

from collections.abc import Sequence
from typing import NamedTuple

from faultbook.common.mappings import lists_by_key
from faultbook.importers.placeholders import style_scores
from faultbook.importers.records import Options, Source
from faultbook.importers.sources.code.declarations import Cells, Declaration
from faultbook.importers.sources.code.values import INTERPOLATION, UNNAMED, Computed, Literal
from faultbook.importers.sources.columns import meaning, role_of
from faultbook.importers.sources.languages import locale_of_texts
from faultbook.runtime.core.statuses import ERROR_STATUSES

# These say nothing about what they hold. A row has its own `name` and `comment`.
_VAGUE_NAMES = ("value", "_value_", "name", "comment")
# How each style of placeholder opens and closes a name, where it is not with single braces.
_AROUND_NAMES = {
    "%s": ("%(", ")s"),
    "{{name}}": ("{{", "}}"),
    "${name}": ("${", "}"),
    "%{name}": ("%{", "}"),
    "<name>": ("<", ">"),
    "%name%": ("%", "%"),
}


class _Form(NamedTuple):
    """What a column holds, by the look of its values."""

    role: str = ""
    rank: int = 1  # of two columns with one role, the lower has it
    locale: str = ""


def name_columns(members: Sequence[Declaration], options: Options) -> None:
    """Rename the values of one set. A value whose name tells nothing is named by the form of its column."""
    mapped = {column.casefold() for _, column in options.columns}
    columns = lists_by_key(pair for member in members for pair in member.values.items())
    roles = {key: "" if _is_vague(key) else role_of(key, options.locales) for key in columns}
    forms = {
        key: _Form() if key.casefold() in mapped else _form(key, roles[key], values, options.locales)
        for key, values in columns.items()
    }
    ranks = {key: (key.casefold() not in mapped, not roles[key], forms[key].rank) for key in columns}
    for member in members:
        cells: Cells = {}
        taken: dict[str, str] = {}  # the roles that the row has, each with the locale of its text
        for key in sorted(member.values, key=ranks.__getitem__):
            value, form = member.values[key], forms[key]
            if value in cells.values():  # a constructor's parameter, and the field that it is assigned to
                continue
            if form.role and form.role not in taken:
                name = form.role
            elif form.role == "message" and taken["message"] not in (form.locale, ""):
                name = f"message_{form.locale}"
            elif form.role == "message" and _is_vague(key) and "description" not in taken:
                name = "description"
            else:
                name = f"{key} field" if key.lower() in ("name", "comment") else key
            if isinstance(value, Literal):
                taken.setdefault(name if form.role else roles[key], form.locale)
            if isinstance(value, Literal) or name not in cells:
                cells[name] = value
        member.values = cells
    _join_synonyms(members, mapped, options.locales)


def _join_synonyms(members: Sequence[Declaration], mapped: set[str], locales: tuple[str, ...]) -> None:
    """Make one column of names such as `status` and `statusCode`, if no row has both."""
    names = dict.fromkeys(
        name for member in members for name in member.values if name.casefold() not in mapped
    )
    known = (((found[0], found[2]), name) for name in names if (found := meaning(name, locales)))
    for first, *others in lists_by_key(known).values():
        if others and all(len(member.values.keys() & {first, *others}) <= 1 for member in members):
            for member in members:
                member.values = {first if key in others else key: cell for key, cell in member.values.items()}


def _is_vague(key: str) -> bool:
    return key.startswith(UNNAMED) or key.lower() in _VAGUE_NAMES


def _form(key: str, role: str, values: Sequence[Literal | Computed], locales: tuple[str, ...]) -> _Form:
    literals = [value for value in values if isinstance(value, Literal)]
    texts = [literal.text for literal in literals]
    if role in ("", "type") and sum(literal.form == "status" for literal in literals) * 2 > len(literals):
        return _Form("status", rank=0)
    if role or not (literals or _is_vague(key)):
        return _Form()
    if sum(literal.is_sentence for literal in literals) * 2 >= len(literals):
        return _Form("message", 1 if literals else 2, locale_of_texts(texts, locales))
    if not _is_vague(key) or literals[0].form == "boolean":
        return _Form()
    numbers = [int(literal.text) for literal in literals if literal.form in ("number", "status")]
    errors = sum(number in ERROR_STATUSES for number in numbers)
    if errors and errors + sum(number in range(200, 205) for number in numbers) == len(literals):
        return _Form("status")
    return _Form("code" if len(set(texts)) * 2 > len(texts) else "")


def spell_interpolations(rows: list[dict[str, str]], source: Source, options: Options) -> None:
    """Write the values inside f-strings and template literals in the style of the file's other messages."""
    opening_mark, closing_mark = INTERPOLATION.split("{}")
    if not (marked := [(row, name) for row in rows for name in row if opening_mark in row[name]]):
        return
    scores = style_scores(text for row in rows for name, text in row.items() if name != "comment")
    style = options.placeholders or max(("{name}", *source.placeholder_styles), key=scores.__getitem__)
    opening, closing = _AROUND_NAMES.get(style, ("{", "}"))
    for row, name in marked:
        row[name] = row[name].replace(opening_mark, opening).replace(closing_mark, closing)
    source.placeholder_styles = ("{}" if style == "{0}" else style,)  # `{}` allows both numbers and names
