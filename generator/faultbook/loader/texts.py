"""Every localised field of a project, with where it was written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from faultbook.loader.document import DataPath, Document
from faultbook.loader.project import Project
from faultbook.model import AsyncError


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
    registry, settings = project.registry, project.settings
    for name, member in registry.members.items():
        if member.description:
            yield LocalisedField(None, settings, ("members", name, "description"), member.description, True)
    for status, row in registry.statuses.items():
        if row.guidance:
            yield LocalisedField(None, settings, ("statuses", str(status), "guidance"), row.guidance, True)
    for entry, document in project.entries():
        key = entry.key
        plain = ("title", "detail", "next_action") if isinstance(entry, AsyncError) else ("title", "detail")
        for name in (*plain, "description", "causes", "resolution"):
            if values := getattr(entry, name):
                yield LocalisedField(key, document, (name,), values, name not in plain)
        if entry.deprecated and entry.deprecated.note:
            yield LocalisedField(key, document, ("deprecated", "note"), entry.deprecated.note, True)
