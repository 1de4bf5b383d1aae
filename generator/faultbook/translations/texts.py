"""The texts that can be translated: each localised field of the registry, and each guide."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from faultbook.common.findings import Place
from faultbook.common.report import printable
from faultbook.registry.loader.project import LocalisedField, Project, localised_fields
from faultbook.registry.model import ASYNC_PREFIX
from faultbook.yaml_files.document import Document

Part = Literal["entries", "settings", "guides"]


@dataclass(slots=True)
class Translatable:
    """A field or a guide, in every locale that has it."""

    part: Part
    owner: str  # `problems/<slug>`, `async/<code>`, `settings` or `guides/<path>`
    subject: str  # its name in the state file
    values: Mapping[str, str | tuple[str, ...]]
    origin: LocalisedField | Mapping[str, Document]  # for a guide, each locale's page

    @property
    def label(self) -> str:
        return f"`{self.origin.label}`" if isinstance(self.origin, LocalisedField) else "the guide"

    @property
    def files(self) -> list[str]:
        documents = (
            [self.origin.document] if isinstance(self.origin, LocalisedField) else self.origin.values()
        )
        return [document.file for document in documents]

    def place(self, locale: str) -> Place:
        if isinstance(self.origin, LocalisedField):
            return self.origin.document.place(*self.origin.path, locale, key=True)
        return Place(self.origin[locale].file if locale in self.origin else self.files[0])


def translatables(project: Project) -> Iterator[Translatable]:
    for field in localised_fields(project):
        if field.owner is None:
            yield Translatable(
                "settings", "settings", _one_line(f"settings {field.label}"), field.values, field
            )
        else:
            owner = field.owner if field.owner.startswith(ASYNC_PREFIX) else f"problems/{field.owner}"
            yield Translatable("entries", owner, f"{owner} {field.label}", field.values, field)
    versions: dict[str, dict[str, Document]] = {}
    for page in project.guide_pages:
        versions.setdefault(_one_line(f"guides/{page.name}"), {})[page.locale] = page.document
    for owner, pages in versions.items():
        # A site from before Faultbook is not expected in translation.
        if project.registry.locales[0] in pages and (project.guides.per_locale or len(pages) > 1):
            yield Translatable(
                "guides", owner, owner, {locale: page.text for locale, page in pages.items()}, pages
            )


def _one_line(name: str) -> str:
    # macOS may hand back a file's name decomposed.
    return " ".join(printable(unicodedata.normalize("NFC", name)).split())
