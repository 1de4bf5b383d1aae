"""Which declarations are errors. They are chosen a set at a time, such as all the members of one enum."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from statistics import median_high

from faultbook.common.findings import UserError
from faultbook.common.mappings import lists_by_key
from faultbook.importers.records import Options, excerpt
from faultbook.importers.sources.code.declarations import LOOSE_CONSTANTS, Declaration
from faultbook.importers.sources.code.values import Literal
from faultbook.importers.sources.columns import TEXT_FIELDS, role_of

MESSAGE_ROLES = frozenset(("message", *TEXT_FIELDS))

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ERROR_WORD = re.compile(r"(?i)err(?:codes?|no)?|(?:error|exception|problem|fault|failure)s?")
_SUCCESS = re.compile("(?i)(?:err(?:or)?|code|status)?_?(?:ok|success|none|no_?error)")
_UNLIKELY, _HAS_NAMES, _HAS_MESSAGES, _PLAINLY_ERRORS = range(4)


def in_sets(declarations: Sequence[Declaration]) -> list[list[Declaration]]:
    """Group declarations into their sets. Only the classes below one base class are a set across files."""

    def set_of(found: Declaration) -> tuple[object, ...]:
        return None if found.definition.is_class else found.node.file, found.set_names[0], found.shape

    return list(lists_by_key((set_of(found), found) for found in declarations).values())


def choose_errors(sets: list[list[Declaration]], options: Options) -> dict[Declaration, str]:
    """Return each declaration with the reason why it is left out, which is empty for an error."""
    names = ", ".join(list(dict.fromkeys(excerpt(members[0].set_names[0]) for members in sets))[:40])
    reasons = {found: _why_no_error(found, options.locales) for members in sets for found in members}
    if options.records:
        reasons = {found: why for found, why in reasons.items() if _is_named(found, options.records)}
        if not reasons:
            raise UserError("--records names no enum, object or class", f"the files have {names or 'none'}")
    else:
        candidates = [rest for members in sets if (rest := [one for one in members if not reasons[one]])]
        unlikely = _unlikely_sets(candidates, options.locales)
        if len(unlikely) == len(candidates):
            hint = f"choose among {names} with --records, or " * bool(sets) + "use --pattern"
            raise UserError("the source files declare nothing that looks like errors", hint)
        for members in unlikely:
            reason = f"{excerpt(members[0].set_names[0])} does not look like a set of errors"
            reasons |= dict.fromkeys(members, reason)
    errors = {found.definition for found, reason in reasons.items() if not reason}
    helpers = [found for found in reasons if (found.users & errors) - {found.definition}]
    return reasons | dict.fromkeys(helpers, "other errors are made from these")


def _unlikely_sets(sets: list[list[Declaration]], locales: tuple[str, ...]) -> list[list[Declaration]]:
    """Return the sets that look less like errors than another. A file such as `errors.ts` is judged alone."""
    ratings = [median_high(_rating(found, locales) for found in members) for members in sets]
    files = [members[0].node.file.name for members in sets]
    best_in = {file: max(in_file) for file, in_file in lists_by_key(zip(files, ratings, strict=True)).items()}
    best = max(ratings, default=_UNLIKELY)
    return [
        members
        for members, file, rating in zip(sets, files, ratings, strict=True)
        if rating == _UNLIKELY or rating < (best_in[file] if _says_error([Path(file).name]) else best)
    ]


def _says_error(names: Sequence[str]) -> bool:
    return any(map(_ERROR_WORD.fullmatch, _WORD.findall(" ".join(names))))


def _is_named(declaration: Declaration, records: str) -> bool:
    patterns = [pattern.strip() for pattern in records.split(",")]
    return any(fnmatchcase(name, pattern) for name in declaration.set_names for pattern in patterns)


def _rating(declaration: Declaration, locales: tuple[str, ...]) -> int:
    """Rate how much a declaration looks like an error."""
    roles = {role_of(name, locales) for name, cell in declaration.values.items() if isinstance(cell, Literal)}
    has_message, is_class = not roles.isdisjoint(MESSAGE_ROLES), declaration.definition.is_class
    # Its own name does not count for a class, as `ErrorHandler` shows. For a constant, `Err…` does.
    names = [name for name in declaration.set_names if not is_class or name != declaration.name]
    names += [] if is_class else _WORD.findall(declaration.name)[:1]
    if "status" in roles or (_says_error(names) and not declaration.is_alias):
        return _PLAINLY_ERRORS
    if has_message:
        return _HAS_MESSAGES
    is_loose = is_class or declaration.set_names == (LOOSE_CONSTANTS,)
    return _HAS_NAMES if not is_loose and (roles or not declaration.values) else _UNLIKELY


def _why_no_error(declaration: Declaration, locales: tuple[str, ...]) -> str:
    has_status = any(role_of(name, locales) == "status" for name in declaration.values)
    if _SUCCESS.fullmatch(declaration.name) and not has_status:  # With a status, that decides.
        return "these stand for success"
    if declaration.raises_another:
        return "these classes only raise an error that is declared elsewhere"
    if not declaration.is_base:
        return ""
    for name, cell in declaration.values.items():
        if isinstance(cell, Literal) and cell.text not in (*declaration.inherited, declaration.name, ""):
            role = role_of(name, locales)
            is_code = role == "code" and not cell.is_default and not re.fullmatch("[45]..", cell.text)
            if is_code or role in MESSAGE_ROLES:
                return ""
    return "these base classes have no message or code of their own"
