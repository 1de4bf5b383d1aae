"""What the server's process is told about the site after each build."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

from faultbook.common.templating import load_strings
from faultbook.registry.addresses import Addresses, kept_paths
from faultbook.registry.loader.project import Project


@dataclass(frozen=True)
class Publication:
    addresses: Addresses
    keys: frozenset[str]
    kept: Mapping[str, str]  # path to key
    not_found: Mapping[str, str]  # locale to the `detail` of a 404
    build: str = field(default_factory=lambda: secrets.token_hex(8))
    failure: str = ""  # why the latest edit is not in the site

    @classmethod
    def of(cls, project: Project) -> "Publication":
        registry = project.registry
        return cls(
            addresses=project.addresses,
            keys=frozenset(registry.entries),
            kept=kept_paths(registry, project.addresses),
            not_found={
                locale: str(load_strings(project.root, locale, "resolver")["not_found"])
                for locale in registry.locales
            },
        )
