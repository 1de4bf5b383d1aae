"""`export markdown`: one locale's pages, for the folder that another portal serves at `base_uri`."""

import json
from collections import defaultdict
from urllib.parse import urlsplit

from faultbook.common.templating import load_strings
from faultbook.exports import Job
from faultbook.exports.output import FolderExport
from faultbook.pages.entry import describe_entry
from faultbook.pages.locale_view import LocaleView
from faultbook.pages.markdown import MarkdownView
from faultbook.pages.order import index_order
from faultbook.translations.staleness import outdated_in


def render(job: Job) -> FolderExport:
    project, locale = job.load_project(), job.locale
    registry, addresses = project.registry, project.addresses
    locale_view = LocaleView(registry, locale, load_strings(project.root, locale, "entry", "site"))
    locale_view.outdated = outdated_in(project, locale, is_checked=False).texts
    index_url = addresses.index_url(locale)
    groups = registry.group_names
    exported = {index_url.rstrip("/"), *(index_url + name for name in (*registry.entries, *groups))}
    origin = "{0.scheme}://{0.netloc}".format(urlsplit(index_url))

    def address(url: str) -> str:
        """Link to a page of this export by its path alone, so that the link works in a preview too."""
        page = url.partition("#")[0].partition("?")[0].rstrip("/")
        return url[len(origin) :] if page in exported else url

    view = MarkdownView(locale_view, address, anchors=True)
    files: dict[str, bytes] = {}
    rows: dict[str | None, list[str]] = defaultdict(list)  # The key is a group, or None for the main index.
    for entry in sorted(registry.entries.values(), key=index_order):
        page = describe_entry(entry, locale_view)
        summary = page.summary
        files[f"{entry.key}/index.md"] = _page_file(page.title.text, summary, view.body(page))
        for index in {None, entry.group}:
            rows[index].append(view.row(page, summary) + "\n")
    rows[None].append(view.common_members())
    files["index.md"] = _page_file(locale_view.say("index_title"), "", "".join(rows[None]), registry.version)
    for group in groups:
        about = view.passage(locale_view.group_description(group, "../"), f"{index_url}{group}/")
        body = f"{about}\n\n{''.join(rows[group])}".lstrip("\n")
        files[f"{group}/index.md"] = _page_file(locale_view.group_title(group).text, "", body)
    return FolderExport("markdown", files)


def _page_file(title: str, description: str, body: str, version: str | None = None) -> bytes:
    version_line = f"version: {_quoted(version)}\n" if version else ""
    # Without `parse_number_prefixes`, Docusaurus would serve `404-not-found` at `not-found`.
    return (
        f"---\ntitle: {_quoted(title)}\ndescription: {_quoted(description or title)}\n"
        f"{version_line}parse_number_prefixes: false\n---\n\n{body}"
    ).encode()


def _quoted(text: str) -> str:
    """Write a YAML string as JSON does, but also escape what YAML forbids or reads as a line break."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(
        character if character.isprintable() else f"\\U{ord(character):08x}" for character in quoted
    )
