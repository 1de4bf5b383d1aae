"""The texts that can be translated: each localised field of the registry, and each guide."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from faultbook.common.findings import Place
from faultbook.common.report import printable
from faultbook.registry.groups import narrowed
from faultbook.registry.loader.guides import copies_guides
from faultbook.registry.loader.project import LocalisedField, Project, localised_fields
from faultbook.registry.model import ASYNC_PREFIX
from faultbook.yaml_files.document import Document

Part = Literal["entries", "settings", "guides"]


@dataclass(slots=True)
class Translatable:
    """A field or a guide, in every locale that has it."""

    part: Part
    owner: str  # This is `problems/<slug>`, `async/<code>`, `settings` or `guides/<path>`.
    id: str  # This names the text in the lock file, and in a translator's file.
    values: Mapping[str, str | tuple[str, ...]]  # This is the text by locale.
    origin: LocalisedField | Mapping[str, Document]  # A guide has one document for each locale.

    @property
    def label(self) -> str:
        """The words by which a finding names the text."""
        return f"`{self.origin.label}`" if isinstance(self.origin, LocalisedField) else "the guide"

    @property
    def files(self) -> list[str]:
        documents = (
            [self.origin.document] if isinstance(self.origin, LocalisedField) else self.origin.values()
        )
        return [document.file for document in documents]

    def place(self, locale: str) -> Place:
        """Return where the text is written in a locale or, if it is missing, where to report that."""
        if isinstance(self.origin, LocalisedField):
            return self.origin.document.place(*self.origin.path, locale, key=True)
        return Place(self.origin[locale].file if locale in self.origin else self.files[0])


def translatables(project: Project) -> Iterator[Translatable]:
    """Yield every localised field of the registry, and then every guide."""
    yield from _fields(project)
    yield from _guides(project)


def fields_by_id(project: Project) -> dict[str, LocalisedField]:
    """Return each localised field of the registry, by the id of its text."""
    return {text.id: text.origin for text in _fields(project) if isinstance(text.origin, LocalisedField)}


def entry_texts(project: Project, group: str | None) -> list[Translatable]:
    """Return the texts of all entries, or of one group's and the ungrouped ones."""
    owners = set(map(owner_name, narrowed(project.registry, group).entries))
    return [text for text in _fields(project) if text.owner in owners]


def owner_name(key: str) -> str:
    """Return the name with which the ids of an entry's texts start."""
    return key if key.startswith(ASYNC_PREFIX) else f"problems/{key}"


def _fields(project: Project) -> Iterator[Translatable]:
    for field in localised_fields(project):
        if field.owner is None:
            text_id = _normalised(f"settings {field.label}")
            yield Translatable("settings", "settings", text_id, field.values, field)
        else:
            owner = owner_name(field.owner)
            yield Translatable("entries", owner, f"{owner} {field.label}", field.values, field)


def _guides(project: Project) -> Iterator[Translatable]:
    documents_by_guide: dict[str, dict[str, Document]] = {}
    for page in project.guide_pages:
        documents_by_guide.setdefault(_normalised(f"guides/{page.name}"), {})[page.locale] = page.document
    # In any other site, only a guide that has a translation is tracked.
    are_all_tracked = project.guides.per_locale and copies_guides(project.site)
    for guide, documents in documents_by_guide.items():
        if project.registry.locales[0] in documents and (are_all_tracked or len(documents) > 1):
            values = {locale: document.text for locale, document in documents.items()}
            yield Translatable("guides", guide, guide, values, documents)


def _normalised(name: str) -> str:
    """Make a name fit for a line of the lock file. It is composed, as macOS may decompose a file's name."""
    return " ".join(printable(unicodedata.normalize("NFC", name)).split())
