"""`export python`: a typed package with one exception class per problem type, the catalog and the runtime."""

import keyword
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple

from faultbook import runtime
from faultbook.common.findings import UserError
from faultbook.exports import Job, descriptions
from faultbook.exports.member_types import TypeField, TypeSyntax, TypeWriter
from faultbook.exports.naming import Meaning, distinct, pascal_case, registry_names
from faultbook.exports.output import FolderExport
from faultbook.exports.source_code import escape_invisible, quoted, render_source
from faultbook.registry.catalog import catalog_record, json_bytes
from faultbook.registry.model import Entry, ProblemType, Registry
from faultbook.runtime.core.errors import status_class

_SERVER_FILES = ("server/", "django.py", "drf.py", "fastapi.py", "flask.py", "starlette.py")
_ADAPTERS = ("django", "drf", "flask", "httpx", "httpx2", "requests", "starlette")
# These comments go at the top of each adapter. Where its library is not installed, Pyright mistakes the
# adapter for that library, which has the same name. That is why it needs so many exceptions.
_LIBRARY_MAY_BE_ABSENT = b"""\
# This module is type-checked where its library may be absent.
# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any
# pyright: reportMissingImports=false, reportMissingModuleSource=false, reportInvalidTypeForm=false
# pyright: reportAttributeAccessIssue=false, reportGeneralTypeIssues=false
"""
_OWN_NAMES = "AsyncCode Any Literal Mapping NotRequired StrEnum TypeAlias TypedDict Union"
# An exported class must not hide a built-in exception such as `TimeoutError`. They are listed here because
# `builtins` differs between versions of Python, and the export must not.
_BUILT_IN_ERRORS = """
    Arithmetic Assertion Attribute BlockingIO BrokenPipe ChildProcess Connection ConnectionAborted
    ConnectionRefused ConnectionReset Environment FileExists FileNotFound Import Index Interrupted Key Lookup
    Memory Name NotImplemented Overflow Permission Recursion Reference Runtime Syntax System Timeout Type
    Unicode Value ZeroDivision
"""
_RESERVED = {
    *_OWN_NAMES.split(),
    "FieldErrorItem",
    *runtime.__all__,
    *("None", "True", "False", "Exception", "Warning", "NotImplemented"),
    *(f"{name}Error" for name in _BUILT_IN_ERRORS.split()),
}
# A value cannot be named like an exception's own attributes and arguments, or a name that its class uses.
_RESERVED_ATTRIBUTES = {
    *keyword.kwlist,
    *dir(runtime.ProblemError),
    *runtime.ProblemError.__annotations__,
    *("self", "detail", "status", "instance", "headers", "property", "super", "Mapping", "ProblemError"),
    *("bool", "float", "int", "str"),
}
# These attributes of every exception may still be keyword arguments. The value is then read as `name_`.
_ON_EVERY_ERROR = {"status_code", "code", "request_id", "idempotency_key", "attempts"}


class _PythonValue(NamedTuple):
    """A param or a member, as a keyword argument and an attribute of the generated code."""

    name: str
    keyword: str
    attribute: str | None  # This is None if `ProblemError` already has an attribute for the value.
    type: str
    required: bool
    description: str


class _ExceptionClass(NamedTuple):
    """The generated class for a problem type."""

    problem: ProblemType
    bases: Sequence[str]
    values: Sequence[_PythonValue] | None  # This is None if a shared base class declares the values.


def _literal(value: Any) -> str | None:
    if isinstance(value, str | int):
        return f"Literal[{quoted(value) if isinstance(value, str) else value}]"
    return "None" if value is None else None


def _typed_dict(name: str, fields: Sequence[TypeField]) -> str:
    lines = (
        f"    {quoted(field.name)}: {field.type if field.required else f'NotRequired[{field.type}]'},\n"
        for field in fields
    )
    return f'{name} = TypedDict("{name}", {{\n{"".join(lines)}}})'


_SYNTAX = TypeSyntax(
    anything="Any",
    scalars={"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"},
    literal=_literal,
    reference='"{}"',  # The name is quoted because it may be defined further down.
    union=lambda choices: f"Union[{', '.join(choices)}]",
    array="list[{}]",
    mapping="dict[str, {}]",
    record=_typed_dict,
    alias="{}: TypeAlias = {}",
)


def render(job: Job) -> FolderExport:
    if job.out is not None:
        _require_importable(job.out.resolve().name)
    return package(job.load_project().registry, job.locale, client_only=job.client_only)


def package(registry: Registry, locale: str, *, client_only: bool = False) -> FolderExport:
    """Return the package's files, with doc comments in `locale`."""
    record = catalog_record(registry)
    files = {f"runtime/{path}": source for path, source in _runtime_modules(client_only).items()}
    files |= _PackageWriter(registry, runtime.Catalog(record).request_id_member, locale).modules()
    # JSON never holds three bare quotes in a row, so it cannot end the raw string around it.
    text = escape_invisible(json_bytes(record).decode())
    files["_catalog.py"] = render_source("python_catalog.py.jinja", {}, text=text)
    return FolderExport("python", files | {"py.typed": b""})


def public_names(registry: Registry) -> dict[Meaning, str]:
    """Return the package's classes, types, keywords and attributes, by what each stands for."""
    request_id = runtime.Catalog(catalog_record(registry.with_entries(()))).request_id_member
    return _PackageWriter(registry, request_id, registry.locales[0]).public_names()


def _runtime_modules(client_only: bool) -> dict[str, bytes]:
    """Return the runtime's files by their paths in it. A client's package leaves out the server's half."""
    root = Path(runtime.__file__).parent
    sources = {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(root.rglob("*.py"))}
    sources |= {f"{name}.py": _LIBRARY_MAY_BE_ABSENT + sources[f"{name}.py"] for name in _ADAPTERS}
    if client_only:
        return {path: source for path, source in sources.items() if not path.startswith(_SERVER_FILES)}
    return sources


def _require_importable(name: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise UserError(
            f"the package is named after its folder, and Python cannot import `{name}`",
            hint="end --out in a name such as `api_errors`",
        )


class _PackageWriter:
    """Names the package's classes, types and values, and writes the modules that depend on the registry.

    `request_id` is the name of the member that a server's adapter fills in, if the registry has one.
    """

    def __init__(self, registry: Registry, request_id: str | None, locale: str) -> None:
        self.registry = registry
        self.request_id = request_id
        self.locale = locale
        self.names = registry_names(registry, _RESERVED)
        self.types = TypeWriter(_SYNTAX)
        for name, member in registry.members.items():
            self.types.define(self.names.members[name], member.schema)
        self.reserved = {*_RESERVED_ATTRIBUTES, *self.types.definitions} - _ON_EVERY_ERROR
        self.keywords = distinct({name: _keyword_name(name, self.reserved) for name in registry.members})
        self.common = [name for name, member in registry.members.items() if member.common]
        # Types with the same values share a base class, which keeps the module small and its import quick.
        self.bases: dict[tuple[_PythonValue, ...], str] = {}

    def modules(self) -> dict[str, bytes]:
        registry, names = self.registry, self.names.entries
        filters: dict[str, Callable[..., str]] = {
            "docstring": _docstring,
            "summary": lambda entry: descriptions.summary(registry, entry, names, self.locale),
        }
        classes = self._classes()
        failures = [(error, self._values(error)) for error in registry.async_errors]
        common = [value for name in self.common if (value := self._member(name, False)).attribute]
        module = render_source(
            "python.py.jinja",
            filters,
            registry=registry,
            names=names,
            runtime_names=runtime.__all__,
            definitions=self.types.definitions,
            bases=self.bases,
            classes=classes,
            failures=failures,
            common=self.common,
        )
        return {
            "__init__.py": module,
            "runtime/core/common_members.py": render_source("python_common.py.jinja", filters, values=common),
        }

    def public_names(self) -> dict[Meaning, str]:
        names = self.names.by_meaning()
        for member in self.common:  # These become attributes of `ProblemError` itself.
            if attribute := self._member(member, False).attribute:
                names[Meaning("", member, "attribute")] = attribute
        types = {("", member): name for member, name in self.names.members.items()}
        for key, entry in self.registry.entries.items():
            # A response with a renamed type raises the class of the new name. On that class, the same
            # attribute may belong to a different value, which then hides this entry's.
            aliases = self.registry.families[key] if entry.renamed_to else ()
            family_attributes = {
                (other.attribute, other.name)
                for alias in aliases
                for other in self._values(alias)
                if other.attribute
            }
            for value in self._values(entry):
                names[Meaning(key, value.name, "keyword")] = value.keyword
                is_hidden = any(
                    word == value.attribute and name != value.name for word, name in family_attributes
                )
                if isinstance(entry, ProblemType) and not is_hidden:
                    names[Meaning(key, value.name, "attribute")] = value.attribute or value.keyword
                if value.name in entry.params:
                    types[key, value.name] = value.type
        for (key, value_name), whole in types.items():
            for part in self.types.parts.get(whole, ()):
                names[Meaning(key, value_name, "type" + part.removeprefix(whole))] = part
        return names

    def _classes(self) -> list[_ExceptionClass]:
        """List the exception classes, each after its base classes.

        A renamed type derives from the classes of its earlier names, so that `except OldName` still catches
        it.
        """
        problems = {problem.key: problem for problem in self.registry.problems}
        earlier: dict[str, list[str]] = {key: [] for key in problems}
        for key, problem in problems.items():
            if problem.renamed_to in earlier:
                earlier[problem.renamed_to].append(key)
        own_values = {key: self._values(problem) for key, problem in problems.items()}
        uses = Counter(own_values.values())
        classes = []
        for key in TopologicalSorter(earlier).static_order():
            problem, values = problems[key], own_values[key]
            bases = [self.names.entries[old] for old in earlier[key]]
            by_status = f"http_errors.{status_class(problem.status).__name__}"
            if problem.renamed_to:
                classes.append(_ExceptionClass(problem, bases or ["ProblemError"], values))
            elif bases or uses[values] == 1:
                classes.append(_ExceptionClass(problem, [*bases, by_status], values))
            else:
                shared = self.bases.setdefault(values, f"_Members{len(self.bases) + 1}")
                classes.append(_ExceptionClass(problem, [shared, by_status], None))
        return classes

    def _values(self, entry: Entry) -> tuple[_PythonValue, ...]:
        """Return an entry's params and members. Where two want the same name, the member keeps it."""
        if not isinstance(entry, ProblemType):
            return tuple(self._params(entry, ("next_action", "locale")))
        # The runtime fills in these two members, so a caller need not give them.
        filled_in = (self.request_id, entry.code and self.registry.code_member)
        members = [
            self._member(name, required and name not in filled_in) for name, required in entry.members.items()
        ]
        taken = [name for member in members for name in (member.keyword, member.attribute) if name]
        return (*self._params(entry, taken), *members)

    def _member(self, name: str, required: bool) -> _PythonValue:
        member, word = self.registry.members[name], self.keywords[name]
        # `ProblemError` has `request_id` and `code`, which serve for these two members if they are strings.
        inherited = {"request_id": self.request_id, "code": self.registry.code_member}.get(word) == name
        attribute = None if inherited and member.schema.get("type") == "string" else _attribute_name(word)
        description = self.registry.text(member.description, self.locale)
        return _PythonValue(name, word, attribute, self.names.members[name], required, description)

    def _params(self, entry: Entry, taken: Collection[str]) -> list[_PythonValue]:
        words = distinct({name: _keyword_name(name, self.reserved, taken) for name in entry.params})
        owner = self.names.entries[entry.key]
        return [
            _PythonValue(
                name,
                words[name],
                _attribute_name(words[name]),
                self.types.expression(f"{owner}_{pascal_case(name)}Param", param.schema),
                True,
                self.registry.text(param.description, self.locale),
            )
            for name, param in entry.params.items()
        ]


def _attribute_name(word: str) -> str:
    return f"{word}_" if word in _ON_EVERY_ERROR else word


def _keyword_name(member: str, reserved: Collection[str], taken: Collection[str] = ()) -> str:
    """Make a Python name of a member's or a param's name, adding `_` while it is reserved or taken."""
    name = re.sub(r"[^A-Za-z0-9_]", "_", member)
    if not name[0].isalpha():
        name = f"member_{name}"
    if name in reserved:
        name += "_"
    while name in taken:
        name += "_"
    return name


def _docstring(text: str, indent: int) -> str:
    """Write a text as a docstring whose lines after the first are indented by `indent` spaces."""
    body = escape_invisible(text.replace("\\", "\\\\").replace('"', '\\"'))
    if "\n" in body:
        body = re.sub(r"\n(?!\n)", "\n" + " " * indent, body + "\n")
    return f'"""{body}"""'
