"""Commented starting points for a project and for an entry. Nothing here replaces a file."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import jinja2

from faultbook.common.files import refuse_windows_device, write_atomically
from faultbook.common.findings import UserError
from faultbook.common.prose import escaped
from faultbook.common.templating import BUILT_IN, jinja_environment, load_strings
from faultbook.registry import schemas
from faultbook.registry.addresses import lies_under
from faultbook.registry.check import new_findings
from faultbook.registry.loader.discover import FOLDER, NAME_RULE, EntryFile, is_valid_name
from faultbook.registry.loader.project import Project, load_entries
from faultbook.registry.loader.site_settings import ZENSICAL_FILE, SiteSettings
from faultbook.registry.model import ASYNC_PREFIX, FileKind
from faultbook.runtime.core.statuses import phrase
from faultbook.yaml_files.writer import dump_yaml

PLACEHOLDER_NAME = "Example API"
PLACEHOLDER_URL = "https://docs.api.example/"
DEFAULT_LOCALES = ("en", "ja")
IGNORED = ("site/", "site-internal/", ".site.*")
SCHEMA_FOLDER = ".faultbook"

_MANDATORY_HEADERS = {401: "WWW-Authenticate", 405: "Allow", 407: "Proxy-Authenticate", 426: "Upgrade"}
_OPTIONS = {
    "name": "--name must not be blank",
    "base_uri": "--site-url must be an http or https URL, without a query or fragment",
    "locales": "--locales must be distinct language tags, such as en,ja,pt-BR",
}


def project_files(
    root: Path,
    site: SiteSettings | None,
    *,
    name: str | None,
    site_url: str | None,
    locales: Sequence[str],
    engine: str,
) -> dict[Path, bytes]:
    """Make a new project's files. The settings come last, so that an interrupted `init` can be run again."""
    if site:
        name = str(site.values.get("site_name") or PLACEHOLDER_NAME) if name is None else name
        locales = locales or _locales_around(str(site.theme.get("language") or "en").replace("_", "-"))
    name = PLACEHOLDER_NAME if name is None else " ".join(name.split())
    locales = list(locales or DEFAULT_LOCALES)
    site_url = _site_url(site_url, site)
    settings = {"name": name, "base_uri": site_url + "errors/", "locales": locales}
    for fault in schemas.validator("settings").iter_errors(settings):
        raise UserError(_OPTIONS[str(fault.instance_path[0])])
    if len({locale.lower() for locale in locales}) < len(locales):
        raise UserError(_OPTIONS["locales"])

    files = {}
    if site is None:  # An existing site has its own home page.
        for locale in locales:
            page = home_page(root, locale, name)
            if locale in _started_in_english(locales) or page != home_page(root, "en", name):
                files[root / "docs" / locale / "index.md"] = page
        files[root / ".gitignore"] = render("gitignore", ignored=IGNORED)
        configuration = ZENSICAL_FILE if engine == "zensical" else "mkdocs.yml"
        files[root / configuration] = render(configuration, name=name, site_url=site_url)
    files[root / FOLDER / "registry.yaml"] = render(
        "registry.yaml", schema=_schema_file("settings"), **settings
    )
    return files


def home_page(root: Path, locale: str, name: str) -> bytes:
    words = load_strings(root, locale, "scaffold")
    return render("index.md", heading=words["heading"].format(name=_markdown_text(name)), words=words)


def write_missing(files: Mapping[Path, bytes]) -> list[Path]:
    missing = [path for path in files if not os.path.lexists(path)]
    for path in missing:
        write_atomically(path, files[path])
    return missing


def add_entry(project: Project, name: str, status: int | None, code: str | None = None) -> str:
    """Write a problem type or, without a status, an asynchronous error, and return its file's name."""
    kind: FileKind = "problem" if status else "async-error"
    entry = EntryFile.new(kind, name if status else name.removeprefix(ASYNC_PREFIX))
    _require_free(project, entry)
    words = " ".join(re.findall(r"[A-Z]?[a-z]+[0-9]*|[A-Z0-9]+(?![a-z])", name.rpartition("/")[2]))
    content = render(
        "entry.yaml",
        name=name.rpartition("/")[2],
        code=code,
        schema="../" * entry.file.count("/") + _schema_file(kind)
        if (project.root / _schema_file(kind)).is_file()
        else None,
        status=status,
        title=words.capitalize() if re.search("[A-Za-z]{2}", words) else phrase(status) if status else name,
        locales=project.registry.locales,
        titled=_started_in_english(project.registry.locales),
        header=status and _MANDATORY_HEADERS.get(status),
        retry=status and project.registry.policy_for(status),
    )
    # The rules of `check` decide whether the name and the code are free, even if another entry is broken.
    if caused := new_findings(
        load_entries(project), {entry.file: content}, lambda finding: finding.severity == "error"
    ):
        # A rule may report the clash in the existing file. The message must then name that file.
        message = caused[0].message.replace(entry.file, caused[0].place.file)
        raise UserError(message, hint="choose another name or code")
    if not write_missing({project.root / entry.file: content}):
        raise UserError(f"{entry.file} already exists")
    return entry.file


def as_typed(argument: str) -> str:
    """Return an argument or a path as it was typed, even if the system's locale is not UTF-8."""
    try:
        return argument.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise UserError(f"`{argument}` is not UTF-8 text") from None


def render(template: str, **values: object) -> bytes:
    return _environment().get_template(f"{template}.j2").render(values).encode()


def _require_free(project: Project, entry: EntryFile) -> None:
    if not all(map(is_valid_name, entry.name.split("/", 1))):
        hint = f"use {NAME_RULE}; a group and `/` may come first"
        raise UserError(f"`{entry.name}` cannot be a slug or code", hint)
    refuse_windows_device(entry.name)
    if entry.name.lower().endswith((".yaml", ".yml")):
        raise UserError(f"`{entry.name}` is a file's name", hint="leave out the extension")
    for group in project.listing.groups():
        if entry.group and entry.group != group and entry.group.lower() == group.lower():
            raise UserError(
                f"the group `{entry.group}` differs only in case from `{group}`", "use that spelling"
            )
    for other in project.listing.entries:
        if other.key.lower() == entry.key.lower():
            raise UserError(f"{other.file} already exists", hint="edit it, or choose another name")


def _site_url(given: str | None, site: SiteSettings | None) -> str:
    own = site.site_url if site else None
    url = (own or PLACEHOLDER_URL) if given is None else given.strip().rstrip("/") + "/"
    if site and own and not (lies_under(url, own) and lies_under(own, url)):
        raise UserError(f"--site-url is not {own}, the `site_url` of {site.path.name}", hint="leave it out")
    return url


def _locales_around(language: str) -> Sequence[str]:
    """Choose the locales for an existing site. Its theme's language comes first, as its pages are in it."""
    others = DEFAULT_LOCALES if language in DEFAULT_LOCALES else ()
    return list(dict.fromkeys([language, *others]))


def _started_in_english(locales: Sequence[str]) -> set[str]:
    """Return the locales that get English starter texts: the first, which needs a text, and English ones.

    In any other locale, English would pass for a translation.
    """
    return {locales[0], *(locale for locale in locales if locale.lower().partition("-")[0] == "en")}


def _schema_file(kind: FileKind) -> str:
    return f"{SCHEMA_FOLDER}/{schemas.file_name(kind)}"


def _markdown_text(text: str) -> str:
    # Python-Markdown takes a backslash before only some characters.
    return escaped(text, also="_{}]>&#", spelling=lambda character: f"&#{ord(character)};")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja_environment([BUILT_IN / "scaffold"])
    environment.filters["scalar"] = lambda text: dump_yaml([text]).removeprefix("- ").rstrip("\n")
    environment.filters["toml"] = lambda text: json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")
    return environment
