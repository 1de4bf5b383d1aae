"""Rendering a folder of Jinja templates over the catalog, for `export template`, `go` and `java`."""

import traceback
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

import orjson
from jinja2 import FileSystemLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from faultbook.common.files import real_path, relative_name, walk
from faultbook.common.findings import Finding, FindingsError, Place, UserError, error
from faultbook.common.templating import BUILT_IN, jinja_environment
from faultbook.exports import Job
from faultbook.exports.output import MANIFEST_ITEM, FolderExport, digest
from faultbook.exports.template_filters import filters, printable
from faultbook.registry.catalog import catalog_bytes
from faultbook.registry.model import Registry
from faultbook.runtime.core.statuses import PHRASES, default_policy

_SUFFIX = ".jinja"
_PARTIALS = "_partials"


class _RenderedFiles:
    """The files to write. A name is checked when it is added, so a finding can show the template's line."""

    def __init__(self, out: Path) -> None:
        self.contents: dict[str, bytes] = {}
        self._out = real_path(out)
        self._taken: set[str] = set()  # The names are in lower case, because some disks ignore case.
        self._folders: set[str] = set()

    def add(self, name: str, content: bytes) -> None:
        if not MANIFEST_ITEM.fullmatch(name):
            raise ValueError(
                f"cannot write `{name}`: each part of a path holds letters, digits, `_`, `-` and `.`, "
                "and does not start with `.`"
            )
        if not real_path(self._out / name).is_relative_to(self._out):
            raise ValueError(f"cannot write `{name}`: a link leads it out of --out")
        folders = set(map(str, PurePosixPath(name.lower()).parents))
        if name.lower() in self._taken or name.lower() in self._folders or folders & self._taken:
            raise ValueError(f"cannot write `{name}`: another file of this export is in its place")
        self._taken.add(name.lower())
        self._folders |= folders
        self.contents[name] = content

    def add_block(self, name: str, caller: Callable[[], str]) -> str:
        """Add the body of a `{% call file(name) %}` block as a file."""
        self.add(name, caller().encode())
        return ""


def out_folder(job: Job) -> Path:
    """Return `--out`, which an export of several files requires."""
    if job.out is None:
        raise UserError(f"the {job.kind} export is a folder", hint="name it with --out DIR")
    return job.out


def package_name(job: Job) -> str:
    """Return `--package`, or else the name of the `--out` folder."""
    return real_path(out_folder(job)).name if job.package is None else job.package


def render_folder(templates: Path, job: Job) -> FolderExport:
    """Render each `.jinja` file of a folder, and copy the others.

    Raises FindingsError if a template fails.
    """
    out = out_folder(job)
    if not templates.is_dir():
        raise UserError(f"{templates} is not a folder", hint="name the folder that holds your templates")
    if real_path(out).is_relative_to(real_path(templates)):
        raise UserError(
            f"{out} is inside {templates}, so it would be read as templates", "choose another --out"
        )
    names = list(_file_names(templates))
    if not any(name.endswith(_SUFFIX) for name in names):
        raise UserError(f"{templates} holds no template", hint=f"a template's name ends in `{_SUFFIX}`")
    files = _RenderedFiles(out)
    environment = _environment(templates, job.load_project().registry, job.locale)
    environment.globals |= {"package": package_name(job), "file": files.add_block}
    findings = set()
    for name in names:
        try:
            if not name.endswith(_SUFFIX):
                files.add(name, (templates / name).read_bytes())
            elif (text := environment.get_template(name).render()).strip():
                files.add(name.removesuffix(_SUFFIX), text.encode())
        except Exception as mistake:  # A template is a program, and can fail in any way.
            findings.add(_finding(mistake, templates, name))
    if findings:
        raise FindingsError(sorted(findings))
    # The manifest is named after the folder, so a copy of a built-in one takes over that export's files.
    kind = real_path(templates).name
    if job.templates is None:
        return FolderExport(kind, files.contents)
    built_in = BUILT_IN / "exports" / kind
    is_built_in = built_in.is_dir() and _sources(built_in) == _sources(templates)
    return FolderExport(kind, files.contents, _seen_from(real_path(out), real_path(templates)), is_built_in)


@cache
def naming_rules(language: str) -> Any:
    """Load a built-in folder's `_partials/names.jinja`. The result has its variables as attributes."""
    return (
        jinja_environment([BUILT_IN / "exports" / language]).get_template(f"{_PARTIALS}/names.jinja").module
    )


def _seen_from(out: Path, templates: Path) -> str:
    """Return the path from `out` to the templates, for the manifest.

    The manifest is committed, so a path that would go through the disk's root is replaced by its digest.
    """
    path = relative_name(templates, out)
    return path if out.parts[:2] == templates.parts[:2] and path.isprintable() else digest(path)


def _sources(templates: Path) -> dict[str, bytes]:
    return {name: (templates / name).read_bytes() for name in _file_names(templates)}


def _file_names(templates: Path) -> Iterator[str]:
    """Yield the path of each file in the folder, skipping hidden files and `_partials/`."""

    def stop(failure: OSError) -> None:
        raise failure

    for folder, folders, files in walk(templates, stop):
        folders[:] = [name for name in folders if name != _PARTIALS and not name.startswith(".")]
        paths = (folder / name for name in files if not name.startswith("."))
        yield from (path.relative_to(templates).as_posix() for path in paths)


def _environment(templates: Path, registry: Registry, locale: str) -> SandboxedEnvironment:
    environment = SandboxedEnvironment(
        loader=FileSystemLoader([templates, BUILT_IN / "exports/shared"], encoding="utf-8-sig"),
        undefined=StrictUndefined,
        finalize=printable,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    # `--check` needs the same bytes from each run.
    del environment.filters["random"], environment.globals["lipsum"]
    catalog = orjson.loads(catalog_bytes(registry))
    environment.filters |= filters(registry, catalog, locale)
    environment.globals |= {
        "catalog": catalog,
        "locale": locale,
        "http": {
            str(status): {"phrase": phrase, "retry": default_policy(status)}
            for status, phrase in PHRASES.items()
        },
    }
    return environment


def _finding(mistake: Exception, templates: Path, name: str) -> Finding:
    """Report an exception at the template line that raised it, or else at the top of the file `name`."""
    # Jinja gives each template a frame of its own in the traceback, with the template's line.
    frames = [
        (Path(frame.filename), frame.lineno or 1) for frame in traceback.extract_tb(mistake.__traceback__)
    ]
    inside = [(path, line) for path, line in frames if path.resolve().is_relative_to(templates.resolve())]
    path, line = inside[-1] if inside else (templates / name, 1)
    message, hint = str(mistake), "the manual's page on other languages lists what a template can use"
    if isinstance(mistake, TemplateSyntaxError):
        message = mistake.message or message
    elif isinstance(mistake, TemplateNotFound):
        message, hint = f"there is no template `{mistake.name}`", f"give its path from {templates.as_posix()}"
    elif isinstance(mistake, UnicodeDecodeError):
        message, hint = "a template is not UTF-8", "save it as UTF-8"
    lines = path.read_text("utf-8-sig", errors="replace").split("\n") if inside else [""]
    source = lines[min(line, len(lines)) - 1]
    place = Place(
        path.as_posix(), line, len(source) - len(source.lstrip()) + 1, len(source.strip()) or 1, source
    )
    return error("template", place, message, hint)
