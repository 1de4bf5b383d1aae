"""Every localised field of a project, with where it was written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from faultbook.registry.fields import localised_values
from faultbook.registry.loader.project import Project
from faultbook.registry.yaml.document import DataPath, Document


@dataclass(slots=True)
class LocalisedField:
    owner: str | None  # an entry's key, or None for the settings
    document: Document
    path: DataPath
    values: Mapping[str, str | tuple[str, ...]]  # never empty
    is_prose: bool  # CommonMark, not plain text

    @property
    def label(self) -> str:
        return ".".join(map(str, self.path))


def localised_fields(project: Project) -> Iterator[LocalisedField]:
    for path, kind, values in localised_values(project.registry):
        yield LocalisedField(None, project.settings, path, values, kind.is_markdown)
    for entry, document in project.entries():
        key = entry.key
        for path, kind, values in localised_values(entry):
            yield LocalisedField(key, document, path, values, kind.is_markdown)
