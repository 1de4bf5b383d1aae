"""Write the manual's reference tables and the published JSON Schemas from the source. Run it from .venv.

In a page, only the part between the two marker comments is replaced. With `--check`, nothing is written, and
the exit code is 1 if a file is out of date.
"""

import contextlib
import io
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from environment import ROOT

from faultbook.cli import VERBS, main
from faultbook.common.rule_names import Rule
from faultbook.gates.diff.changes import KINDS
from faultbook.registry.fields import Field, Schema, defined, file_fields
from faultbook.registry.import_options import ImportOptions
from faultbook.registry.model import RECORD_CLASSES, AsyncError, ProblemType, Registry
from faultbook.registry.schemas import schema

START = "<!-- scripts/reference.py writes what follows. Change the source, and run it again. -->\n"
END = "<!-- End of what scripts/reference.py writes. -->\n"

HELP = "-h, --help"
# In `--help`, an argument's text follows it on the same line, or further indented on the next.
_ARGUMENT = re.compile(r"(?m)^  (\S+(?: \S+)*)(?:(?:\n )?  +(.+))?")

# These pages explain the verbs. Any other verb has a page of its own name.
GUIDES = {
    "init": "first-project",
    "new": "registry",
    "build": "site",
    "serve": "resolver",
    "export": "exports",
    "probe": "deploying",
}

JSON_TYPES = {
    "string": "text",
    "boolean": "`true` or `false`",
    "integer": "a number",
    "array": "a list",
    "object": "a mapping",
}
# Most fields have one of these definitions. The introduction of fields.md explains the short names.
SHORT_NAMES = {"text": "localised text", "textList": "a localised list", "status": "a status"}

# A break or a warning is shown as the message that `diff` prints, with these values in it. The rows that
# match a kind's name are applied in order.
EXAMPLE_VALUES = {
    "*": {"entry": "locked", "old": "locked", "new": "busy", "part": "owner"},
    "*uri-*|type-moved": {"old": "…/errors/locked", "new": "…/errors/files/locked"},
    "base-uri-*": {"old": "…/errors/", "new": "…/problems/"},
    "type-moved|group-changed": {"entry": "files/locked", "part": "locked"},
    "slug-changed": {"entry": "busy"},
    "successor-changed": {"old": "busy"},
    "status-*|retry-*": {"old": "409", "new": "423", "part": "503"},
    "*retry-*": {"old": "backoff", "new": "never"},
    "header-*": {"part": "Retry-After"},
    "member-type-changed|param-retyped": {"old": "string", "new": "integer"},
    "member-type-narrowed": {"part": "balance", "old": "number", "new": "integer"},
    "member-values-*": {"part": "plan"},
    "property-*": {"part": "owner.name"},
    "param-renamed": {"old": "owner", "new": "holder"},
    "code-*": {"old": "E1", "new": "E2", "part": "E1"},
    "code-removed": {"entry": "timed_out"},
    "code-member-*|code-fixed": {"old": "code", "new": "error_code", "part": "code"},
    "field-error-*": {"part": "too_long"},
    "idempotency-*": {"old": "Idempotency-Key", "part": "PATCH"},
    "idempotency-quoting-*": {"old": "key", "new": '"key"'},
    "*locale-*": {"old": "en", "new": "ja", "part": "ja"},
    "title-*": {"old": "Locked", "new": "File locked"},
    "export-*": {"old": "Locked", "new": "Busy", "cause": "the Python export"},
    "sunset-*": {"old": "2027-12-31", "new": "2027-06-30"},
    "framework-*": {"part": "404", "old": "about:blank", "new": "route-not-found"},
    "base-uri-changed|member-not-common|code-fixed": {"cause": "`locked`, `busy`"},
    "code-shared": {"cause": "`locked`, `mail/busy`"},
    "retry-changed": {"cause": ""},
    "member-values-changed": {"cause": "`enum` lost `free`"},
    "member-not-compared": {"cause": "it has too many alternatives or levels"},
}


def commands() -> Iterator[str]:
    helps = {verb: _help(verb).split("\n\n") for verb in VERBS}
    arguments_of = {verb: _ARGUMENT.findall("\n".join(parts[2:])) for verb, parts in helps.items()}
    counts = Counter(argument for arguments in arguments_of.values() for argument in arguments)
    shared = [argument for argument, count in counts.items() if count > 2]
    yield f"## Shared options\n\n{_argument_table(shared)}"
    for verb, job in VERBS.items():
        # The table has the options that may be left out.
        usage = re.sub(r" \[-[^\]]*\]", "", " ".join(helps[verb][0].split()[1:]))
        arguments = arguments_of[verb]
        if bare := [name for name, about in arguments if not about]:
            sys.exit(f"`faultbook {verb}`: give help text to {', '.join(bare)}")
        guide = ROOT / f"docs/manual/{GUIDES.get(verb, verb)}.md"
        title = guide.read_text("utf-8").partition("\n")[0].removeprefix("# ")
        yield f"## {verb}\n\n`{usage}`: {job}. See [{title}]({guide.name})."
        if own := [argument for argument in arguments if argument not in shared]:
            yield _argument_table(own)
        if names := [
            name.split()[0] for name, about in shared if (name, about) in arguments and name != HELP
        ]:
            yield f"Shared options: {', '.join(f'`{name}`' for name in names)}."


def _argument_table(arguments: Iterable[tuple[str, str]]) -> str:
    rows = ((f"`{name}`", _escaped(about)) for name, about in arguments if name != HELP)
    return _table(("Argument", "Meaning"), rows)


def _help(verb: str) -> str:
    """Return what `--help` prints, which is argparse's only public list of a parser's arguments."""
    os.environ.update(COLUMNS="1000", PYTHON_COLORS="0")
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
        main([verb, "--help"])
    # A list of choices gets spaces, so that a page can wrap it.
    return re.sub(r"\{\S+\}", lambda choices: choices[0].replace(",", ", "), printed.getvalue())


def fields() -> Iterator[str]:
    problem, failure = file_fields(ProblemType), file_fields(AsyncError)
    shared = {name: field for name, field in problem.items() if failure.get(name) == field}
    sections = {
        "Every entry": shared,
        "Problem types": {name: field for name, field in problem.items() if name not in shared},
        "Asynchronous errors": {name: field for name, field in failure.items() if name not in shared},
        "Settings": file_fields(Registry),
    }
    for heading, declared in sections.items():
        yield f"## {heading}\n\n{_field_table(declared)}"
        for name, field in declared.items():
            if name == "sources":
                names = ", ".join(f"`{option}`" for option in file_fields(ImportOptions) if option != "files")
                yield (
                    "### In each item of `sources`\n\n`files` lists paths from this file, which may hold "
                    f"`*`, `?` and `**`. The rest are [import's options](commands.md#import): {names}."
                )
            elif record_class := field.kind.record_class:
                place = "In" if name == "deprecated" else "In each item of"
                yield f"### {place} `{name}`\n\n{_field_table(file_fields(record_class))}"


def _field_table(declared: Mapping[str, Field]) -> str:
    rows = [
        (
            f"`{name}`" + " (required)" * field.is_required,
            _value(field.kind.written or {}),
            _sentence(field.about),
        )
        for name, field in declared.items()
    ]
    return _table(("Field", "Value", "Meaning"), rows)


def _value(written: Schema) -> str:
    """Say in a few words which values a schema allows."""
    if name := written.get("$ref", "").rpartition("/")[2]:
        return SHORT_NAMES.get(name) or _value(schema("settings")["$defs"][name])
    if "enum" in written:
        return ", ".join(f"`{value}`" for value in written["enum"])
    types = written.get("type", [])
    if types == "string" and "title" in written:
        return str(written["title"])
    names = [types] if isinstance(types, str) else types
    return ", or ".join(JSON_TYPES[name] for name in names) or "any value"


def rules() -> Iterator[str]:
    for level, heading in (("error", "Errors"), ("warning", "Warnings"), ("note", "Notes")):
        rows = [(f"`{rule}`", _sentence(rule.about)) for rule in Rule if rule.level == level]
        yield f"## {heading}\n\n{_table(('Rule', 'Meaning'), rows)}"


def changes() -> Iterator[str]:
    for severity, heading in (("error", "Breaking changes"), ("warning", "Warnings")):
        rows = [(f"`{name}`", _example(name)) for name, kind in KINDS.items() if kind.severity == severity]
        yield f"## {heading}\n\n{_table(('Kind', 'Example'), rows)}"
    notes = ", ".join(f"`{name}`" for name, kind in KINDS.items() if kind.severity == "note")
    yield f"## Notes\n\nThese break nothing: {notes}."


def _example(kind: str) -> str:
    values = {"cause": "…"}
    for patterns, row in EXAMPLE_VALUES.items():
        if any(fnmatchcase(kind, pattern) for pattern in patterns.split("|")):
            values |= row
    return _sentence(KINDS[kind].message.format_map(values))


def _sentence(text: str) -> str:
    return _escaped(text[0].upper() + text[1:].removesuffix(".") + ".")


def _escaped(text: str) -> str:
    """Convert a description, in which only backticks are markup, to Markdown."""
    parts = text.split("`")
    parts[::2] = [re.sub(r"[*\[]", r"\\\g<0>", part).replace("<", "&lt;") for part in parts[::2]]
    parts[::2] = [re.sub(r"--[a-z][a-z-]*", r"`\g<0>`", part) for part in parts[::2]]
    return "`".join(parts)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (header, *rows)]
    return "\n".join([f"| {lines[0]} |", "|---" * len(header) + "|", *(f"| {line} |" for line in lines[1:])])


def registry_schema() -> dict[str, Any]:
    """Join the schemas of the three kinds of file into one that accepts any of them."""
    files: dict[str, Any] = {kind: dict(schema(kind)) for kind in RECORD_CLASSES}
    for file in files.values():
        dialect, shared = file.pop("$schema"), file.pop("$defs")
    return {
        "$schema": dialect,
        "title": "Faultbook registry file",
        "description": "Any file of a Faultbook registry. "
        "`faultbook export schema` writes one schema per kind of file.",
        "anyOf": list(map(defined, files)),
        "$defs": files | shared,
    }


def current_files() -> Iterator[tuple[Path, str]]:
    """Yield each generated file with the text that it should have."""
    for name, content in (("registry", registry_schema()), ("catalog", schema("catalog"))):
        yield ROOT / f"generator/faultbook/schemas/{name}.schema.json", json.dumps(content, indent=2) + "\n"
    for write_blocks in (commands, fields, rules, changes):
        page = ROOT / f"docs/manual/{write_blocks.__name__}.md"
        before, _, after = re.split(f"{re.escape(START)}|{re.escape(END)}", page.read_text("utf-8"))
        blocks = "".join(f"\n{block}\n" for block in write_blocks())
        yield page, f"{before}{START}{blocks}\n{END}{after}"


if __name__ == "__main__":
    stale = {path: text for path, text in current_files() if path.read_text("utf-8") != text}
    if stale and "--check" in sys.argv:
        names = ", ".join(path.name for path in stale)
        sys.exit(f"Out of date: {names}. Run `.venv/bin/python scripts/reference.py`.")
    for path, text in stale.items():
        path.write_bytes(text.encode())
