"""The identifiers that each built-in export gives, without writing the export."""

import re
from collections.abc import Callable, Mapping
from functools import cache

from faultbook.common.templating import BUILT_IN
from faultbook.exports import to_python
from faultbook.exports.naming import Named, registry_names
from faultbook.exports.openapi_components import Components
from faultbook.exports.template_filters import identifiers
from faultbook.exports.to_typescript import _RESERVED as _TYPESCRIPT_RESERVED
from faultbook.registry.model import ProblemType, Registry

_GO, _JAVA = "go/types.go.jinja", "java/Problems.java.jinja"
_WORD_LIST = re.compile(r'\{% set (\w+) = "+([^"]*)"+\.split\(\) %\}')


def _typescript(registry: Registry) -> dict[Named, str]:
    return registry_names(registry, set(_TYPESCRIPT_RESERVED.split())).by_meaning()


def _openapi(registry: Registry) -> dict[Named, str]:
    components = Components(registry, "3.1", registry.locales[0])
    headers = {Named("", header, "header"): name for header, name in components.header_names.items()}
    return components.schemas.names.by_meaning() | headers


def _go(registry: Registry) -> dict[Named, str]:
    types = identifiers(registry.entries, reserved=_word_lists(_GO)["own_names"], prefixes=["Err"])
    names = {Named(key): name for key, name in types.items()}
    for key, entry in registry.entries.items():
        kind = "Problem" if isinstance(entry, ProblemType) else "Failure"
        for value, name in _go_fields(kind, *registry.definitions(entry)).items():
            names[Named(key, value, "field")] = name
    return names


@cache
def _go_fields(kind: str, *values: str) -> dict[str, str]:
    initialisms = _word_lists(_GO)["initialisms"]
    methods = ["Error", "MarshalJSON", "Unwrap", "With" if kind == "Problem" else "InLanguage"]
    return identifiers(values, "pascal", "member", [kind, *methods], initialisms=initialisms)


def _java(registry: Registry) -> dict[Named, str]:
    classes = identifiers(registry.entries, reserved=_word_lists(_JAVA)["own_names"])
    names = {Named(key): name for key, name in classes.items()}
    for key, entry in registry.entries.items():
        # The classes of an entry's names extend each other, so their values compete for the same accessors.
        rivals = (value for alias in registry.families[key] for value in registry.definitions(alias))
        given = _java_accessors("problem" if isinstance(entry, ProblemType) else "failure", *rivals)
        for value in registry.definitions(entry):
            names[Named(key, value, "accessor")] = given[value]
    return names


@cache
def _java_accessors(kind: str, *values: str) -> dict[str, str]:
    return identifiers(values, "camel", "member", {*_word_lists(_JAVA)["taken"], kind})


@cache
def _word_lists(template: str) -> dict[str, set[str]]:
    """Read the lists of words that a template sets. Rendering it would take longer than all of `diff`."""
    source = (BUILT_IN / "exports" / template).read_text("utf-8")
    return {name: set(words.split()) for name, words in _WORD_LIST.findall(source)}


PUBLIC_NAMES: Mapping[str, Callable[[Registry], dict[Named, str]]] = {
    "Python": to_python.public_names,
    "TypeScript": _typescript,
    "OpenAPI": _openapi,
    "Go": _go,
    "Java": _java,
}
