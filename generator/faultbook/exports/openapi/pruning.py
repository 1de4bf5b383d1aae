"""Taking things out of a bundled OpenAPI document: hidden slugs, and components that are no longer used."""

from collections.abc import Container, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from faultbook.runtime.server.fastapi_document import PROBLEM_TYPES
from faultbook.runtime.server.openapi_schemas import JsonObject

Component = tuple[str, str]  # This is a section's name, and the name of a component in it.


def drop_slugs(document: JsonObject, hidden: Container[str]) -> None:
    """Take the `hidden` slugs out of every `x-problem-types`."""
    for part in _parts(document):
        if isinstance(part, dict) and isinstance(slugs := part.get(PROBLEM_TYPES), list):
            slugs[:] = [slug for slug in slugs if str(slug) not in hidden]


def components_of(document: JsonObject) -> dict[Component, Any]:
    sections = document.get("components")
    return {
        (section, name): value
        for section, named in (sections.items() if isinstance(sections, dict) else ())
        for name, value in (named.items() if isinstance(named, dict) else ())
    }


def unused_components(document: JsonObject, used_anyway: Iterable[Component] = ()) -> set[Component]:
    """Return the components that no chain of references leads to, from the document or from `used_anyway`."""
    unused = components_of(document)
    pending = [{**document, "components": None}, *(unused.pop(key, None) for key in used_anyway)]
    while pending:
        for part in _parts(pending.pop()):
            match part.split("/") if isinstance(part, str) else None:
                case ["#", "components", section, name, *_]:
                    key = section, unquote(name).replace("~1", "/").replace("~0", "~")
                    pending.append(unused.pop(key, None))
    return set(unused)


def _parts(value: Any) -> Iterator[Any]:
    """Yield a value and all the values inside it."""
    pending = [value]
    while pending:
        yield (part := pending.pop())
        pending += part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
