"""Checks that placeholders name values that every occurrence has, and are the same in every language."""

from collections.abc import Container, Iterator, Mapping

from faultbook.common.findings import Finding, Place, error, warning
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean, listed
from faultbook.registry.loader.project import Project
from faultbook.registry.model import MESSAGE_FIELDS, Entry
from faultbook.runtime.core.field_messages import FIELD_LIMITS, FIELD_MESSAGES
from faultbook.runtime.core.messages import placeholders
from faultbook.yaml_files.document import DataPath, Document

# Validators such as Pydantic use these names for the rejected value, or for text that quotes it.
_INPUT_NAMES = ("input", "input_value", "value", "error", "tag")
# Validators give these codes these constraints too, although our own messages do not use them.
_MORE_CONSTRAINTS = {
    "min_length max_length min_value max_value required blank null empty": FIELD_LIMITS,
    "max_digits max_whole_digits max_decimal_places": FIELD_LIMITS,
    "minLength maxLength": ("min_length", "max_length"),
    "minimum maximum exclusiveMinimum exclusiveMaximum": ("comparison",),
    "too_small too_big": ("min_size", "max_size"),
    "union_tag_invalid union_tag_not_found": ("discriminator",),
    "invalid_type": ("expected", "format"),
    "type": ("type",),
}


def placeholders_in_entries(project: Project) -> Iterator[Finding]:
    first = project.registry.locales[0]
    for entry, document in project.entries():
        if "{" not in document.text and not entry.renamed_to:
            continue
        for locale, title in entry.title.items() if "title" in document.data else ():
            for name in placeholders(title)[:1]:
                message = f"a title never varies, so `{{{name}}}` is sent as it is"
                place = _place(document, name, ("title", locale))
                yield warning(Rule.UNKNOWN_PLACEHOLDER, place, message, "put the values into `detail`")
        for field in MESSAGE_FIELDS:
            # An earlier name may keep its successor's message, and change the values that fill it.
            if document.data.keys() & {field, "params", "members"}:
                texts = getattr(entry, field, {})
                yield from _unknown(entry, texts, document, field)
                yield from _mismatches(texts, first, document, (field,), entry.value_names)


def placeholders_in_field_errors(project: Project) -> Iterator[Finding]:
    for code, texts in project.registry.field_errors.items():
        at = ("field_errors", code)
        yield from _mismatches(texts, project.registry.locales[0], project.settings, at, None)
        for locale, text in texts.items():
            for name in sorted({*placeholders(text)}.intersection(_INPUT_NAMES)):
                message = f"`{{{name}}}` would send the rejected input back"
                hint = "name only the constraint, as `{max_length}` does"
                yield error(
                    Rule.INPUT_PLACEHOLDER, _place(project.settings, name, (*at, locale)), message, hint
                )
            if code in FIELD_MESSAGES:
                yield from _unknown_constraints(code, text, project.settings, (*at, locale))


def _unknown_constraints(code: str, text: str, document: Document, at: DataPath) -> Iterator[Finding]:
    known = {name for message in FIELD_MESSAGES[code] for name in placeholders(message["en"])}
    known.update(*(names for codes, names in _MORE_CONSTRAINTS.items() if code in codes.split()))
    for name in sorted({*placeholders(text)}.difference(known, _INPUT_NAMES)):
        message = f"no validator gives `{code}` the constraint `{name}`, so this message would not be used"
        hint = did_you_mean(
            name, known, f"use {listed(sorted(known))}" if known else "remove the placeholder"
        )
        yield warning(Rule.UNKNOWN_PLACEHOLDER, _place(document, name, at), message, hint)


def _unknown(entry: Entry, texts: Mapping[str, str], document: Document, field: str) -> Iterator[Finding]:
    for locale, text in texts.items():
        for name in sorted({*placeholders(text)}.difference(entry.value_names)):
            mend = (
                "make that member `required`"
                if name in getattr(entry, "members", ())
                else "add it to `params`"
            )
            hint = did_you_mean(
                name, entry.value_names, f"{mend}, or write `\\{{{name}}}` for the braces themselves"
            )
            message = f"`{{{name}}}` names no param and no required member, so it is sent as it is"
            yield warning(Rule.UNKNOWN_PLACEHOLDER, _place(document, name, (field, locale)), message, hint)


def _mismatches(
    texts: Mapping[str, str], first: str, document: Document, at: DataPath, known: Container[str] | None
) -> Iterator[Finding]:
    for locale, text in texts.items():
        if locale != first and (how := placeholder_difference(text, texts.get(first, text), known)):
            hint = f"use the placeholders of the `{first}` text, in any order"
            place = document.place(*at, locale, key=True)
            yield error(Rule.PLACEHOLDER_MISMATCH, place, f"the `{locale}` text {how}", hint)


def placeholder_difference(text: str, source: str, known: Container[str] | None = None) -> str:
    """Say which placeholders a translation lacks or adds, or return an empty text if none.

    If `known` is given, only those names count.
    """
    found, wanted = (
        {f"{{{name}}}" for name in placeholders(message) if known is None or name in known}
        for message in (text, source)
    )
    faults = (("lacks", wanted - found), ("adds", found - wanted))
    return " and ".join(f"{verb} {listed(sorted(names))}" for verb, names in faults if names)


def _place(document: Document, name: str, path: DataPath) -> Place:
    return document.place_of_text(f"{{{name}}}", *path)
