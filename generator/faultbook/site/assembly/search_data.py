"""Writing `search.js`, the plain text of one locale's site. The browser does all the matching."""

from collections.abc import Sequence

import orjson

from faultbook.common import prose
from faultbook.pages.blocks import Members
from faultbook.registry.fields import localised_values
from faultbook.registry.model import Entry, ProblemType
from faultbook.runtime.core.statuses import PHRASES, phrase
from faultbook.site.assembly.facets import operation_names, prefix_of
from faultbook.site.assembly.guide_sections import GuideSection
from faultbook.site.assembly.renderer import Renderer, html_of


def entry_row(entry: Entry, summary: str, renderer: Renderer) -> bytes:
    """Return, as JSON, all that the search and the index's filters know about one entry."""
    markup: list[str] = []
    messages: list[str] = []  # These are what a response may say, besides the title.
    for path, kind, texts in localised_values(entry):
        text = texts.get(renderer.locale) or renderer.registry.text(texts, renderer.locale)
        if isinstance(text, tuple):
            markup += map(prose.to_inline_html, text)
        elif kind.is_markdown:
            markup.append(prose.to_html(text))
        elif path != ("title",):
            messages.append(text)
    if not entry.params:  # With parameters, an example only repeats the message with values filled in.
        messages += [body["detail"] for body in entry.examples if isinstance(body.get("detail"), str)]
    has_code = any(owner is entry for owner in renderer.registry.by_code.get(entry.code or "", ()))
    successors = renderer.registry.successors(entry)
    row = {
        "key": entry.key,
        "type": getattr(entry, "type", None),
        "code": entry.code if has_code else None,
        "group": entry.group,
        "statuses": getattr(entry, "statuses", ()),
        "retry": renderer.policy_of(entry).name if isinstance(entry, ProblemType) else None,
        "title": renderer.title(entry).text,
        "summary": summary,
        "text": prose.text_of("\n".join(markup)),
        "messages": list(dict.fromkeys(filter(None, messages))),
        "members": list(getattr(entry, "members", ())),
        "params": {
            name: html_of(renderer.shared(param.description, "./")) for name, param in entry.params.items()
        },
        "tags": entry.tags,
        "prefix": prefix_of(entry),
        "operations": operation_names(entry),
        "headers": getattr(entry, "headers", ()),
        "replacedBy": successors[-1].key if successors else None,
        "deprecated": entry.deprecated is not None,
    }
    # The bytes are copied to save memory, because orjson's result holds on to a much larger buffer.
    return bytes(memoryview(orjson.dumps(row)))


def search_data(renderer: Renderer, entry_rows: Sequence[bytes], sections: Sequence[GuideSection]) -> bytes:
    """Return the content of `search.js`. It is a script, so that it also loads from a local file."""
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
    data = {
        "entries": [orjson.Fragment(row) for row in entry_rows],
        "guides": sections,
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
    return b"document.currentScript.data=" + orjson.dumps(data)


def _descriptions(table: Members) -> dict[str, str]:
    return {row.name: html_of(row.description) for row in table.rows}
