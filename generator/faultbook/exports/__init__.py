"""Files that other projects import, generated from the model.

`to_<kind>.py` is the export `<kind>`. It defines `render(job)`, which returns a `File` or a `Folder`.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from faultbook.common.templating import chosen_locale
from faultbook.exports.output import FileExport, FolderExport
from faultbook.registry.groups import narrowed
from faultbook.registry.loader.project import Project

_PREFIX = "to_"


@dataclass(frozen=True)
class Job:
    kind: str
    load_whole_project: Callable[[], Project]  # not every export needs one
    out: Path | None  # None for standard output
    language: str | None = None  # `--locale`, as typed
    templates: Path | None = None
    package: str | None = None
    client_only: bool = False
    openapi_version: str | None = None
    api_document: str | None = None  # `--for`
    group: str | None = None

    def load_project(self) -> Project:
        """Load the project with only `--group`'s part of the registry."""
        return self._part

    @cached_property
    def _part(self) -> Project:
        project = self.load_whole_project()
        return replace(project, registry=narrowed(project.registry, self.group))

    @property
    def locale(self) -> str:
        """The registry's locale that descriptions are written in."""
        return chosen_locale(self.language, self.load_project().registry.locales)


def kinds() -> list[str]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(name.removeprefix(_PREFIX) for name in names if name.startswith(_PREFIX))


def render(job: Job) -> FileExport | FolderExport:
    output: FileExport | FolderExport = importlib.import_module(f"{__name__}.{_PREFIX}{job.kind}").render(job)
    return output
