"""The files with which static hosts serve the site properly. None of their rules is per entry."""

import itertools
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from urllib.parse import quote, unquote

import jinja2

from faultbook.common.findings import Finding, Place, note
from faultbook.common.templating import jinja_environment, rendered, template_folders
from faultbook.registry.addresses import FORWARDING_MARK, kept_paths
from faultbook.registry.loader.guides import HOST_FILES
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ASYNC_PREFIX
from faultbook.runtime.core.languages import IMPLIED_SCRIPTS, match_locale
from faultbook.site.output_folder import MARKER, folders_of

CLOUDFLARE_MAX_FILES = 20_000
CLOUDFLARE_MAX_HEADER_RULES = 100

_MAX_FILE_NAME_BYTES = 255
# Kept from the user's docs, whether or not the engine copies them.
_USERS_FILES = (".nojekyll", *HOST_FILES)


def host_files(project: Project, paths: Collection[str]) -> tuple[dict[str, bytes], list[Finding]]:
    """What to add to a site that holds `paths`, and notes on hosts' limits."""
    templates = _templates(project)
    own = project.guides.own[project.addresses.locales[0]]
    files = {".nojekyll": b""} | {name: own[name].read_bytes() for name in _USERS_FILES if name in own}
    if "_headers" in own or "_headers" not in paths:  # else another plugin wrote it
        theirs = files.get("_headers", b"").decode("utf-8-sig", "surrogateescape").rstrip()
        ours = rendered(templates, "_headers.j2", theirs=theirs)
        files["_headers"] = f"{theirs}\n\n{ours}".strip().encode(errors="surrogateescape") + b"\n"
    findings = []
    root = unquote(project.addresses.root_path)
    if not root.isprintable() or re.search(r'[$"\\?]', root):
        message = f"there is no nginx.conf, because nginx cannot quote the path `{root}`"
        findings.append(_note(project, message, "other hosts are not affected"))
    elif "nginx.conf" not in paths and "nginx.conf" not in files:
        # Its variables are named after the site, so that one server can include several.
        variable = f"faultbook_{zlib.crc32(root.encode()):x}"
        languages = _languages(project.addresses.locales)
        files["nginx.conf"] = rendered(
            templates, "nginx.conf.j2", root=root, v=variable, languages=languages
        ).encode()
    files |= _forwarding_pages(project, templates, [*paths, *files])
    return files, [*findings, *_limit_notes(project, files, len({*paths, *files, MARKER}))]


def _languages(locales: Sequence[str]) -> dict[str, str]:
    """Each start of a language tag that decides a locale, before any shorter start of it."""
    steps = [locale.lower().split("-") for locale in locales]
    starts = {"-".join(each[:length]) for each in steps for length in range(1, len(each) + 1)}
    starts |= {
        *IMPLIED_SCRIPTS,
        *(f"{tag.partition('-')[0]}-{script}" for tag, script in IMPLIED_SCRIPTS.items()),
    }
    return {
        start: locale for start in sorted(starts, reverse=True) if (locale := match_locale(start, locales))
    }


def _forwards(project: Project) -> Iterator[tuple[str, str, str, str, str]]:
    """(path, target, canonical URL, title, locale) for kept type URIs, and folders of asynchronous errors."""
    registry, addresses = project.registry, project.addresses
    first = addresses.locales[0]
    for path, key in kept_paths(registry, addresses).items():
        entry = registry.entries[key]
        yield path, addresses.page_path(key, first), entry.pages[first], entry.title[first], first
    groups = {
        group for each in registry.async_errors for group in ("", f"{each.group}/" if each.group else "")
    }
    for locale, group in itertools.product(addresses.locales, sorted(groups)):
        prefix = addresses.prefix(locale)
        path, index = prefix + addresses.disk_folder + ASYNC_PREFIX + group, prefix + addresses.folder + group
        yield path.rstrip("/"), f"{index}?status=async", addresses.site_url + index, registry.name, locale


def _forwarding_pages(project: Project, templates: jinja2.Environment, paths: list[str]) -> dict[str, bytes]:
    """Unlike a redirect rule, such a page works on every host."""
    forwards = list(_forwards(project))
    taken = {path.lower() for path in paths} if forwards else set()  # the disk may ignore case
    folders = {folder for path in taken for folder in folders_of(path)}
    pages = {}
    for path, target, canonical, title, locale in forwards:
        file = path if path.endswith(".html") else f"{path}/index.html"
        above = set(folders_of(file.lower()))
        too_long = max(len(step.encode()) for step in file.split("/")) > _MAX_FILE_NAME_BYTES
        if too_long or file.lower() in taken or file.lower() in folders or not taken.isdisjoint(above):
            continue
        taken.add(file.lower())
        folders |= above
        values = {"canonical": canonical, "title": title, "locale": locale, "mark": FORWARDING_MARK}
        target = "../" * file.count("/") + target
        pages[file] = rendered(templates, "forward.html.j2", target=target, **values).encode()
    return pages


def _limit_notes(project: Project, files: dict[str, bytes], count: int) -> Iterator[Finding]:
    if count > CLOUDFLARE_MAX_FILES:
        message = f"the site has {count:,} files; Cloudflare Pages' free plan takes {CLOUDFLARE_MAX_FILES:,}"
        yield _note(project, message, "use a paid plan or another host")
    rules = len(re.findall(rb"(?m)^\s*(?:/|https://)", files.get("_headers", b"")))
    if rules > CLOUDFLARE_MAX_HEADER_RULES:
        message = f"_headers has {rules} rules; Cloudflare Pages reads {CLOUDFLARE_MAX_HEADER_RULES}"
        yield _note(project, message, "join rules with `*`")


def _note(project: Project, message: str, hint: str) -> Finding:
    return note("host-limit", Place(project.settings.file), message, hint)


def _templates(project: Project) -> jinja2.Environment:
    folders = [folder / "hosts" for folder in template_folders(project.root)]
    environment = jinja_environment(folders, autoescape=jinja2.select_autoescape(["html.j2"]))
    environment.filters |= {"url": quote, "pattern": _pattern}
    environment.globals |= {"folder": project.addresses.disk_folder, "locales": project.addresses.locales}
    return environment


def _pattern(text: str) -> str:
    """A regular expression for exactly `text`, with nothing in it that nginx's parser would read."""
    return re.sub(rb"[^\w/-]", lambda match: rb"\x%02x" % match[0][0], text.encode()).decode()
