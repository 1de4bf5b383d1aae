"""Files that other projects import, generated from the model.

`to_<kind>.py` is the export `<kind>`. It defines `render(job)`, which returns a `FileExport` or a
`FolderExport` and writes nothing. `output.py` puts that on disk.
"""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from faultbook.common.templating import chosen_locale
from faultbook.exports.chosen_locales import with_only_locales
from faultbook.exports.output import FileExport, FolderExport
from faultbook.registry.groups import narrowed
from faultbook.registry.loader.project import Project

_PREFIX = "to_"


@dataclass(frozen=True)
class Job:
    """What `faultbook export` was asked to write. Most fields are the option of the same name."""

    kind: str
    load_whole_project: Callable[[], Project]  # This is a function because `export schema` needs no project.
    out: Path | None  # None stands for standard output.
    locale_option: str | None = None  # This is `--locale` as it was typed.
    templates: Path | None = None
    package: str | None = None
    client_only: bool = False
    openapi_version: str | None = None
    api_document: str | None = None  # This is `--for`.
    group: str | None = None
    locales: tuple[str, ...] = ()  # If this is empty, all locales are kept.
    replace_errors: bool = False

    def load_project(self) -> Project:
        """Load the project with only `--group`'s part of the registry, in the languages of `--locales`."""
        return self._narrowed_project

    @cached_property
    def _narrowed_project(self) -> Project:
        project = self.load_whole_project()
        registry = narrowed(project.registry, self.group)
        if self.locales:
            registry = with_only_locales(registry, self.locales)
        return replace(project, registry=registry)

    @property
    def locale(self) -> str:
        """The registry's locale that descriptions are written in."""
        return chosen_locale(self.locale_option, self.load_project().registry.locales)


def kinds() -> list[str]:
    """List the exports, one for each `to_<kind>.py`."""
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(name.removeprefix(_PREFIX) for name in names if name.startswith(_PREFIX))


def render(job: Job) -> FileExport | FolderExport:
    """Run the export that the job names. Only that export's module is imported."""
    output: FileExport | FolderExport = importlib.import_module(f"{__name__}.{_PREFIX}{job.kind}").render(job)
    return output
