"""A standalone typed package: one exception class per problem type, the catalog and the runtime."""

import keyword
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from faultbook import runtime
from faultbook.common.findings import UserError
from faultbook.exports import Job, prose
from faultbook.exports.member_types import Field, TypeWriter
from faultbook.exports.naming import distinct, registry_names
from faultbook.exports.output import Folder
from faultbook.exports.source import quoted, render_source, visible
from faultbook.registry.catalog import catalog_record, json_bytes
from faultbook.registry.model import Registry

_CLIENT_MODULES = ("__init__", "httpx", "requests")
_OWN_NAMES = "AsyncCode Any Literal Mapping NotRequired StrEnum TypeAlias TypedDict Union"
# Spelled out, since `builtins` differs between Pythons. Importing one of these would hide the real one.
_BUILT_IN_ERRORS = """
    Arithmetic Assertion Attribute BlockingIO BrokenPipe ChildProcess Connection ConnectionAborted
    ConnectionRefused ConnectionReset Environment FileExists FileNotFound Import Index Interrupted Key Lookup
    Memory Name NotImplemented Overflow Permission Recursion Reference Runtime Syntax System Timeout Type
    Unicode Value ZeroDivision
"""
_RESERVED = {
    *_OWN_NAMES.split(),
    *runtime.__all__,
    *("None", "True", "False", "Exception", "Warning", "NotImplemented"),
    *(f"{name}Error" for name in _BUILT_IN_ERRORS.split()),
}
# What an exception already has, what its constructor takes, and what a class's body refers to.
_RESERVED_ATTRIBUTES = {
    *keyword.kwlist,
    *dir(runtime.ProblemError),
    *runtime.ProblemError.__annotations__,
    *("self", "detail", "status", "instance", "headers", "int", "str", "property", "super", "Mapping"),
}


class _Member(NamedTuple):
    name: str
    attribute: str
    type: str
    required: bool
    description: str


class _Types(TypeWriter):
    ANYTHING = "Any"
    SCALARS = MappingProxyType(
        {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
    )

    def literal(self, value: Any) -> str | None:
        if value is None:
            return "None"
        if isinstance(value, str | int):
            return f"Literal[{quoted(value) if isinstance(value, str) else value}]"
        return None

    def reference(self, name: str) -> str:
        return quoted(name)  # it may be defined further down

    def union(self, choices: Sequence[str]) -> str:
        return f"Union[{', '.join(choices)}]"

    def array(self, item: str) -> str:
        return f"list[{item}]"

    def mapping(self, value: str) -> str:
        return f"dict[str, {value}]"

    def define_record(self, name: str, fields: Sequence[Field]) -> str:
        lines = (
            f"    {quoted(field.name)}: {field.type if field.required else f'NotRequired[{field.type}]'},\n"
            for field in fields
        )
        return f'{name} = TypedDict("{name}", {{\n{"".join(lines)}}})'

    def define_alias(self, name: str, target: str) -> str:
        return f"{name}: TypeAlias = {target}"


def render(job: Job) -> Folder:
    if job.out is not None:
        _require_importable(job.out.resolve().name)
    return package(job.load_project().registry, job.locale, client_only=job.client_only)


def package(registry: Registry, locale: str | None = None, *, client_only: bool = False) -> Folder:
    record = catalog_record(registry)
    files = {f"runtime/{name}.py": source for name, source in _runtime_modules(client_only).items()}
    files["__init__.py"] = _module(registry, runtime.Catalog(record).request_id_member, locale)
    # JSON never holds three bare quotes in a row, so it cannot end the raw string around it.
    text = visible(json_bytes(record).decode())
    files["_catalog.py"] = render_source("python_catalog.py.jinja", {}, text=text)
    return Folder("python", files | {"py.typed": b""})


def _runtime_modules(client_only: bool) -> dict[str, bytes]:
    """A client needs its own modules and whatever they import."""
    sources = {path.stem: path.read_bytes() for path in Path(runtime.__file__).parent.glob("*.py")}
    wanted = list(_CLIENT_MODULES if client_only else sources)
    for name in wanted:
        wanted += {*re.findall(r"^ *from \.(\w+) import", sources[name].decode(), re.M)}.difference(wanted)
    return {name: sources[name] for name in sorted(wanted)}


def _require_importable(name: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise UserError(
            f"the package is named after its folder, and Python cannot import `{name}`",
            hint="end --out in a name such as `api_errors`",
        )


def _module(registry: Registry, filled_in: str | None, locale: str | None) -> bytes:
    """`filled_in` is the member that the server's adapter adds, so that no caller has to."""
    names = registry_names(registry, _RESERVED)
    types = _Types()
    for name, member in registry.members.items():
        types.define(names.members[name], member.schema)
    reserved = {*_RESERVED_ATTRIBUTES, *types.definitions}
    attributes = distinct({name: _attribute(name, reserved) for name in registry.members})
    # Types with the same members share a base class, which keeps the module small and its import quick.
    bases: dict[tuple[tuple[str, bool], ...], str] = {}
    classes = [
        (problem, bases.setdefault(tuple(problem.members.items()), f"_Members{len(bases) + 1}"))
        for problem in registry.problems
    ]
    members = {
        base: [
            _Member(
                name,
                attributes[name],
                names.members[name],
                required and name != filled_in,
                prose.first_text(registry, registry.members[name].description, locale),
            )
            for name, required in uses
        ]
        for uses, base in bases.items()
    }
    return render_source(
        "python.py.jinja",
        {
            "docstring": _docstring,
            "summary": lambda entry: prose.summary(registry, entry, names.entries, locale),
        },
        registry=registry,
        names=names.entries,
        runtime_names=runtime.__all__,
        definitions=types.definitions,
        bases=members,
        classes=classes,
    )


def _attribute(member: str, reserved: Collection[str]) -> str:
    name = re.sub(r"[^A-Za-z0-9_]", "_", member)
    if not name[0].isalpha():
        name = f"member_{name}"
    return f"{name}_" if name in reserved else name


def _docstring(text: str, indent: int) -> str:
    body = visible(text.replace("\\", "\\\\").replace('"', '\\"'))
    if "\n" in body:
        body = re.sub(r"\n(?!\n)", "\n" + " " * indent, body + "\n")
    return f'"""{body}"""'
