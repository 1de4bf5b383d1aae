"""The identifiers that each built-in export would give to a registry. `diff` compares them."""

from collections.abc import Callable, Mapping

from faultbook.exports import to_go, to_java, to_openapi, to_python, to_typescript
from faultbook.exports.naming import Meaning
from faultbook.registry.model import Registry

PUBLIC_NAMES: Mapping[str, Callable[[Registry], dict[Meaning, str]]] = {
    "Python": to_python.public_names,
    "TypeScript": to_typescript.public_names,
    "OpenAPI": to_openapi.public_names,
    "Go": to_go.public_names,
    "Java": to_java.public_names,
}
