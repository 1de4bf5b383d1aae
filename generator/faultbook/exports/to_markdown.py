"""One locale's pages, for the folder that another portal serves at `base_uri`."""

import json
from collections import defaultdict
from urllib.parse import urlsplit

from faultbook.common.templating import load_strings
from faultbook.exports import Job
from faultbook.exports.output import FolderExport
from faultbook.pages.entry import describe_entry, index_order
from faultbook.pages.locale_view import LocaleView
from faultbook.pages.markdown import MarkdownView


def render(job: Job) -> FolderExport:
    project, locale = job.load_project(), job.locale
    registry, addresses = project.registry, project.addresses
    reader = LocaleView(registry, locale, load_strings(project.root, locale, "entry", "site"))
    index_url = addresses.index_url(locale)
    groups = registry.group_names
    exported = {index_url.rstrip("/"), *(index_url + name for name in (*registry.entries, *groups))}
    origin = "{0.scheme}://{0.netloc}".format(urlsplit(index_url))

    def address(url: str) -> str:
        """This export's pages are linked by path, which holds in a preview and without a last slash."""
        page = url.partition("#")[0].partition("?")[0].rstrip("/")
        return url[len(origin) :] if page in exported else url

    view = MarkdownView(reader, address, anchors=True)
    files: dict[str, bytes] = {}
    rows: dict[str | None, list[str]] = defaultdict(list)
    for entry in sorted(registry.entries.values(), key=index_order):
        page = describe_entry(entry, reader)
        summary = page.summary
        files[f"{entry.key}/index.md"] = _file(page.title.text, summary, view.body(page))
        for index in {None, entry.group}:
            rows[index].append(view.row(page, summary) + "\n")
    files["index.md"] = _file(reader.say("index_title"), "", "".join(rows[None]))
    for group in groups:
        about = view.passage(reader.group_description(group, "../"), f"{index_url}{group}/")
        body = f"{about}\n\n{''.join(rows[group])}".lstrip("\n")
        files[f"{group}/index.md"] = _file(reader.group_title(group).text, "", body)
    return FolderExport("markdown", files)


def _file(title: str, description: str, body: str) -> bytes:
    # Without its last line, Docusaurus would serve `404-not-found` at `not-found`.
    return (
        f"---\ntitle: {_quoted(title)}\ndescription: {_quoted(description or title)}\n"
        f"parse_number_prefixes: false\n---\n\n{body}"
    ).encode()


def _quoted(text: str) -> str:
    """A YAML string: JSON's, without the characters that YAML forbids or takes for line breaks."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in quoted)
