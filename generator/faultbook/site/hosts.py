"""The files that make static hosts serve the site properly. None of them needs a rule for each entry."""

import itertools
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

import jinja2

from faultbook.common.findings import Finding, Place, note
from faultbook.common.templating import jinja_environment, rendered, template_folders
from faultbook.registry.addresses import FORWARDING_MARK, custom_type_paths
from faultbook.registry.loader.guides import HOST_FILES, copies_guides
from faultbook.registry.loader.project import Project
from faultbook.registry.model import ASYNC_PREFIX
from faultbook.runtime.languages import IMPLIED_SCRIPTS, match_locale
from faultbook.site.output_folder import MARKER, folders_of
from faultbook.site.settings import deployed_addresses

CLOUDFLARE_MAX_FILES = 20_000
CLOUDFLARE_MAX_HEADER_RULES = 100

_MAX_FILE_NAME_BYTES = 255
# These are copied from the user's docs, whether or not the engine copies them.
_USERS_FILES = (".nojekyll", *HOST_FILES)


def host_files(project: Project, paths: Collection[str]) -> tuple[dict[str, bytes], list[Finding]]:
    """Return the files to add to a site that holds `paths`, and a note on each host's limit it exceeds."""
    templates = _templates(project)
    own = project.guides.own[project.addresses.locales[0]]
    files = {".nojekyll": b""} | {name: own[name].read_bytes() for name in _USERS_FILES if name in own}
    if "_headers" in own or "_headers" not in paths:  # Otherwise another plugin wrote it.
        theirs = files.get("_headers", b"").decode("utf-8-sig", "surrogateescape").rstrip()
        ours = rendered(templates, "_headers.j2", theirs=theirs)
        files["_headers"] = f"{theirs}\n\n{ours}".strip().encode(errors="surrogateescape") + b"\n"
    findings = []
    root = unquote(deployed_addresses(project).root_path)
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
    """Map each start of a language tag, such as `zh-hant`, to its locale. Longer starts come first."""
    tags = [locale.lower().split("-") for locale in locales]
    starts = {"-".join(subtags[:length]) for subtags in tags for length in range(1, len(subtags) + 1)}
    starts |= {
        *IMPLIED_SCRIPTS,
        *(f"{tag.partition('-')[0]}-{script}" for tag, script in IMPLIED_SCRIPTS.items()),
    }
    return {
        start: locale for start in sorted(starts, reverse=True) if (locale := match_locale(start, locales))
    }


class _Forwarding(NamedTuple):
    """An address without a page of its own, and the page that a browser is sent to from there."""

    path: str
    target: str  # This is a link from the site's root.
    canonical: str
    title: str
    locale: str


def _forwardings(project: Project) -> Iterator[_Forwarding]:
    """Forward each URI that an entry sets with `type`, and each folder of asynchronous errors."""
    registry, addresses = project.registry, project.addresses
    first = addresses.locales[0]
    for path, key in custom_type_paths(registry, addresses).items():
        entry = registry.entries[key]
        yield _Forwarding(
            path, addresses.page_path(key, first), entry.pages[first], entry.title[first], first
        )
    for locale in () if copies_guides(project.site) else addresses.locales[1:]:  # It may have no home page.
        yield _Forwarding(
            locale, f"{locale}/{addresses.folder}", addresses.index_url(locale), registry.name, locale
        )
    groups = {f"{error.group}/" for error in registry.async_errors if error.group}
    folders = ["", *sorted(groups)] if registry.async_errors else []
    for locale, folder in itertools.product(addresses.locales, folders):
        prefix = addresses.prefix(locale)
        path = (prefix + addresses.disk_folder + ASYNC_PREFIX + folder).rstrip("/")
        index = prefix + addresses.folder + folder
        yield _Forwarding(path, f"{index}?status=async", addresses.site_url + index, registry.name, locale)


def _forwarding_pages(project: Project, templates: jinja2.Environment, paths: list[str]) -> dict[str, bytes]:
    """Make a page for each forwarded address that is free. Unlike a redirect rule, it works on every host."""
    forwardings = list(_forwardings(project))
    taken = {path.lower() for path in paths} if forwardings else set()  # The disk may ignore case.
    folders = {folder for path in taken for folder in folders_of(path)}
    pages = {}
    for path, target, canonical, title, locale in forwardings:
        file = path if path.endswith(".html") else f"{path}/index.html"
        above = set(folders_of(file.lower()))
        too_long = max(len(step.encode()) for step in file.split("/")) > _MAX_FILE_NAME_BYTES
        if too_long or file.lower() in taken or file.lower() in folders or not taken.isdisjoint(above):
            continue
        taken.add(file.lower())
        folders |= above
        values = {"canonical": canonical, "title": title, "locale": locale, "mark": FORWARDING_MARK}
        target = "../" * file.count("/") + target
        page = rendered(
            templates, "forward.html.j2", target=target, is_internal=project.has_internal_parts, **values
        )
        pages[file] = page.encode()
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
    """Write a regular expression for exactly `text`, without characters that nginx's parser would read."""
    return re.sub(rb"[^\w/-]", lambda match: rb"\x%02x" % match[0][0], text.encode()).decode()
