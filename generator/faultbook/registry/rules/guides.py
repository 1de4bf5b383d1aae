"""Checks that the files under docs/ can be published, and that the guides' directives can be rendered."""

from collections.abc import Iterator

from faultbook.common.findings import Finding, Place, error, warning
from faultbook.common.rule_names import Rule
from faultbook.common.suggest import did_you_mean, listed
from faultbook.registry.guide_syntax import (
    DIRECTIVES,
    SETTINGS,
    Directive,
    find_directives,
    find_malformed_directives,
    read_filters,
)
from faultbook.registry.loader.front_matter import front_matter_end, front_matter_fault
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ASYNC_PREFIX, Registry
from faultbook.registry.public import INTERNAL_MARKER


def files_in_docs(project: Project) -> Iterator[Finding]:
    """Report files that cannot be read, that share an address, or that are in no locale's folder."""
    for path, reason in project.guides.unreadable.items():
        hint = "repair it, or move it away from the guides"
        yield error(Rule.UNREADABLE_FILE, Place(project.relative(path)), reason, hint)
    for beside, inside in project.guides.clashes.items():
        message = f"this file and {project.relative(inside)} would be published at the same address"
        hint = "files beside the locale folders belong to the first locale: keep one of the two"
        yield error(Rule.RESERVED_PATH, Place(project.relative(beside)), message, hint)
    for files in (*project.guides.own.values(), *project.guides.withheld.values()):
        for marker in (path for path in files.values() if path.name == INTERNAL_MARKER):
            message = "this folder is a site of `build --internal`, and would be published with the guides"
            yield error(
                Rule.INTERNAL_TARGET, Place(project.relative(marker)), message, "move the folder away"
            )
    for page in project.guides.strays:
        folder = project.relative(project.guides.folders[project.registry.locales[0]])
        hint = f"move it into {folder}/ to publish it, or list it under the site's `exclude_docs`"
        yield error(
            Rule.STRAY_FILE, Place(project.relative(page)), "this page is in no locale's folder", hint
        )


def unlisted_locales(project: Project) -> Iterator[Finding]:
    for locale, home in project.guides.unlisted.items():
        message = f"this folder is not published, because `{locale}` is not in `locales`"
        hint = "add the locale, delete or exclude the folder, or move it into the first locale's"
        yield warning(Rule.UNKNOWN_LOCALE, Place(project.relative(home)), message, hint)


def locale_suffixes(project: Project) -> Iterator[Finding]:
    """Report the pages that are named as for an i18n plugin, since each would be a page of its own."""
    first = project.guides.locales[0]
    for name, path in project.guides.own[first].items():
        stem, _, locale = name.removesuffix(".md").rpartition(".")
        if stem and name.endswith(".md") and locale in project.guides.locales:
            message = f"a suffix makes no translation, so this is a separate page in `{first}`"
            hint = f"move it to {project.relative(project.guides.folders[locale])}/{stem}.md"
            yield warning(Rule.LOCALE_SUFFIX, Place(project.relative(path)), message, hint)


def unreadable_guides(project: Project) -> Iterator[Finding]:
    for page in project.guide_pages:
        if page.fault:
            yield error(
                Rule.UNREADABLE_FILE, Place(page.document.file), page.fault, "guides are UTF-8 text files"
            )
        elif fault := front_matter_fault(page.document.text):
            offset, reason = fault
            message = f"the front matter would be published as text: {reason}"
            hint = 'write `key: "value"` lines between the dashes, or a blank line after a horizontal rule'
            yield error(Rule.SYNTAX, page.document.at_offset(offset, 1), message, hint)


def directives(project: Project) -> Iterator[Finding]:
    """Report directives that are unknown, misplaced or malformed, or that have a wrong argument."""
    keys = project.listing.entry_keys()
    for page in project.guide_pages:
        text = page.document.text
        for directive in find_directives(text):
            if fault := _misuse(directive, project, keys) or _misplacement(directive, text):
                place = page.document.at_offset(directive.start, directive.end - directive.start)
                yield error(Rule.GUIDE_DIRECTIVE, place, *fault)
        for start, end in find_malformed_directives(text):
            if start < front_matter_end(text):
                message, hint = "a directive cannot stand in front matter", "move it into the text below"
            else:
                message = "this directive is malformed, so it would be published as text"
                hint = "write `{{ faultbook:NAME ARGUMENT }}` on one line, or put it in code to show it"
            yield error(Rule.GUIDE_DIRECTIVE, page.document.at_offset(start, end - start), message, hint)


def _misuse(directive: Directive, project: Project, keys: set[str]) -> tuple[str, str] | None:
    """Return a message and a hint if the directive's name or argument is wrong."""
    name, argument = directive.name, directive.argument
    if name not in DIRECTIVES:
        return f"`{name}` is not a directive", did_you_mean(
            name, DIRECTIVES, f"use one of {listed(DIRECTIVES)}"
        )
    expected = DIRECTIVES[name].argument
    if expected == "none" and argument:
        return f"`{name}` takes no argument", f"remove `{argument}`"
    if expected == "selection" and argument:
        return _wrong_filter(directive, project.registry)
    if name == "field-errors" and not project.registry.field_errors:
        return "the registry has no `field_errors`", f"add them to {project.settings.file}"
    if expected == "entry" and argument not in keys and ASYNC_PREFIX + argument not in keys:
        message = f"there is no entry `{argument}`" if argument else f"`{name}` needs an entry"
        return message, did_you_mean(argument, keys, "give a slug, or `async/` and a code")
    if expected == "setting" and not (argument in SETTINGS and project.has_setting(argument)):
        return f"the registry has no setting `{argument}`", f"use one of {listed(SETTINGS)} that is set"
    return None


def _wrong_filter(directive: Directive, registry: Registry) -> tuple[str, str] | None:
    allowed = DIRECTIVES[directive.name].filters
    usage = " ".join("[STATUS]" if name == "status" else f"[{name}=NAME]" for name in allowed)
    try:
        filters = read_filters(directive.argument)
    except ValueError:
        return "a quotation mark is not closed", 'write a name with spaces as `tag="rate limit"`'
    known = {
        "status": [str(status) for status in registry.statuses_in_use],
        "group": list(registry.group_names),
        "tag": list(registry.tags_in_use),
    }
    for index, (name, value) in enumerate(filters):
        is_repeated = name in dict(filters[:index])
        if name not in allowed or is_repeated or (name == "status" and not value.isdecimal()):
            word = value if name == "status" else f"{name}={value}"
            return f"`{directive.name}` cannot take `{word}`", f"write `{directive.name} {usage}`"
        if value not in known[name]:
            otherwise = f"use one of {listed(known[name])}, or none" if known[name] else "remove it"
            if name == "status":
                return f"no problem type has the status `{value}`", otherwise
            return f"no entry has the {name} `{value}`", did_you_mean(value, known[name], otherwise)
    return None


def _misplacement(directive: Directive, text: str) -> tuple[str, str] | None:
    """Return a message and a hint if the directive cannot stand where it is."""
    before = text[text.rfind("\n", 0, directive.start) + 1 : directive.start]
    after = text[directive.end : directive.end + 80].partition("\n")[0]
    if before.lstrip().startswith("#"):
        return "a directive cannot stand in a heading", "move it into the text below"
    if DIRECTIVES[directive.name].is_block and (before.strip(" \t>") or after.strip()):
        return (
            f"`{directive.name}` makes a block, so it needs a line of its own",
            "move it to its own paragraph",
        )
    return None
