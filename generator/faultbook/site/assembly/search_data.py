"""Writing the search's data for one locale. The browser does all the matching.

A small file has the entries' names and titles, so that a code or a URI is found before the large one, with
the prose, has arrived. Both are scripts, so that they also load from a local file.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson

from faultbook.common import prose
from faultbook.pages.blocks import Members
from faultbook.registry.fields import localised_values
from faultbook.registry.model import Entry, ProblemType
from faultbook.runtime.core.statuses import PHRASES, phrase
from faultbook.site.assembly.facets import operation_names, prefix_of
from faultbook.site.assembly.guide_sections import GuideSection
from faultbook.site.assembly.renderer import Renderer, html_of

NAMES_FILE = "assets/faultbook/search-names.js"
PROSE_FILE = "assets/faultbook/search.js"


class SearchRow(NamedTuple):
    """One entry's part of each file, as JSON."""

    key: str
    names: bytes
    prose: bytes


def entry_row(entry: Entry, renderer: Renderer) -> SearchRow:
    """Return all that the search and the index's filters know about one entry."""
    # The text's first line is the description. Where it is empty, a result shows the entry's message.
    markup: list[str] = [] if entry.description else [""]
    messages: list[str] = []  # These are what a response may say, besides the title.
    for path, kind, texts in localised_values(entry):
        text = texts.get(renderer.locale) or renderer.registry.text(texts, renderer.locale)
        if isinstance(text, tuple):
            markup += map(prose.to_inline_html, text)
        elif kind.is_markdown and text:
            markup.append(prose.to_html(text))
        elif path != ("title",):
            messages.append(text)
    if not entry.params:  # With parameters, an example only repeats the message with values filled in.
        messages += [body["detail"] for body in entry.examples if isinstance(body.get("detail"), str)]
    has_code = any(owner is entry for owner in renderer.registry.by_code.get(entry.code or "", ()))
    successors = renderer.registry.successors(entry)
    title, type_uri = renderer.title(entry).text, getattr(entry, "type", None)
    names = _without_empty_values(
        key=entry.key,
        type=None if type_uri == renderer.registry.base_uri + entry.key else type_uri,
        code=entry.code if has_code else None,
        title=title,
        group=entry.group,
        statuses=getattr(entry, "statuses", ()),
        retry=renderer.policy_of(entry).name if isinstance(entry, ProblemType) else None,
        tags=entry.tags,
        prefix=prefix_of(entry),
        replacedBy=successors[-1].key if successors else None,
        deprecated=entry.deprecated is not None,
        internal=entry.internal,
    )
    rest = _without_empty_values(
        text="\n".join(prose.text_of(html).replace("\n", " ") for html in markup),
        messages=[message for message in dict.fromkeys(messages) if message not in ("", title)],
        members=list(getattr(entry, "members", ())),
        params={
            name: html_of(renderer.shared(param.description, "./")) for name, param in entry.params.items()
        },
        operations=operation_names(entry),
        headers=getattr(entry, "headers", ()),
    )
    return SearchRow(entry.key, names, rest)


def _without_empty_values(**values: Any) -> bytes:
    # The bytes are copied to save memory, because orjson's result holds on to a much larger buffer.
    return bytes(memoryview(orjson.dumps({name: value for name, value in values.items() if value})))


def search_files(
    renderer: Renderer, rows: Sequence[SearchRow], sections: Sequence[GuideSection]
) -> dict[str, bytes]:
    """Return the content of both files, by their paths from the locale's root."""
    registry = renderer.registry
    # Links in this prose lead from the index's page, which is where the script shows it.
    statuses = {
        str(status): {
            "phrase": phrase(status),
            "retry": renderer.policy_of_status(status).name,
            "foreignRetry": renderer.policy_of_foreign_response(status).name,
            "guidance": html_of(renderer.guidance(status, "./")),
        }
        for status in sorted({*PHRASES, *registry.statuses, *registry.statuses_in_use})
    }
    names = {
        "entries": [orjson.Fragment(row.names) for row in rows],
        "indexTitle": renderer.strings["index_title"],
        "baseUri": registry.base_uri,
        "codeMember": registry.code_member,
        "groups": {group: renderer.group_title(group).text for group in registry.group_names},
        "tags": {tag: renderer.tag_label(tag).text for tag in registry.tags_in_use},
        "fieldErrors": {
            code: registry.text(texts, renderer.locale) for code, texts in registry.field_errors.items()
        },
        "statuses": statuses,
        "policies": {
            name: [policy.label, policy.answer, html_of(policy.text)]
            for name, policy in renderer.policies.items()
        },
        "members": _descriptions(renderer.member_table([(name, False) for name in registry.members], "./")),
        "asyncMembers": _descriptions(renderer.async_member_table()),
    }
    # The prose goes by key, because a browser's cache may hold the two files of different builds.
    rest = {"prose": {row.key: orjson.Fragment(row.prose) for row in rows}, "guides": sections}
    files = {NAMES_FILE: names, PROSE_FILE: rest}
    return {path: b"document.currentScript.data=" + orjson.dumps(data) for path, data in files.items()}


def _descriptions(table: Members) -> dict[str, str]:
    return {row.name: html_of(row.description) for row in table.rows}
