"""Taking things out of a bundled OpenAPI document: what is internal, and components that nothing uses."""

from collections.abc import Container, Iterable, Iterator
from typing import Any
from urllib.parse import unquote

from faultbook.common.findings import UserError
from faultbook.common.mappings import lists_by_key
from faultbook.exports.openapi.bundle import Bundle
from faultbook.openapi.references import Node, References
from faultbook.openapi.walk import operations_in
from faultbook.registry.loader.operations import INTERNAL, hides, internal_marks
from faultbook.runtime.server.fastapi_document import METHODS, PROBLEM_TYPES
from faultbook.runtime.server.openapi_schemas import JsonObject

Component = tuple[str, str]  # This is a section's name, and the name of a component in it.


def drop_slugs(document: JsonObject, hidden: Container[str]) -> None:
    """Take the `hidden` slugs out of every `x-problem-types`."""
    for part in _parts(document):
        if isinstance(part, dict) and isinstance(slugs := part.get(PROBLEM_TYPES), list):
            slugs[:] = [slug for slug in slugs if str(slug) not in hidden]


def drop_internal(bundle: Bundle, root: Node, references: References) -> None:
    """Take out the internal operations, webhooks and tags, and the components that only they used."""
    document = bundle.document
    hidden = lists_by_key(
        ((section, found.path), found.method)
        for section in ("paths", "webhooks")
        for found in operations_in(root, references, section)
        if hides(internal_marks(found, root))
    )
    if isinstance(tags := document.get("tags"), list):
        tags[:] = [tag for tag in tags if bundle.resolved(tag).get(INTERNAL) in (None, False)]
    if not hidden:
        return
    never_used = unused_components(document)
    shared = {address for address in _references_into_paths(document) if bundle.resolved({"$ref": address})}
    for (section, name), methods in hidden.items():
        items = bundle.resolved(document[section])
        # An item behind a `$ref` is copied, because another path may use it too.
        item = bundle.resolved(items[name]) | items[name]
        items[name] = {key: part for key, part in item.items() if key not in ("$ref", *methods)}
        if items[name].keys().isdisjoint(METHODS):
            del items[name]
    for section, name in unused_components(document, never_used):
        bundle.remove(section, name)
    for address in sorted(shared & _references_into_paths(document)):
        if not bundle.resolved({"$ref": address}):
            message = f"a public part of the document refers to `{address}`, which is internal"
            raise UserError(message, "move what they share to `components`, or give --internal")


def _references_into_paths(document: JsonObject) -> set[str]:
    addresses = (part.get("$ref") for part in _parts(document) if isinstance(part, dict))
    return {address for address in addresses if isinstance(address, str) and address.startswith("#/paths/")}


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
