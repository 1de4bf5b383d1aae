"""`search.js`: one locale's plain text. All matching is done in the browser (js/matching.js)."""

import re
from collections.abc import Iterator, Sequence

import orjson

from faultbook.common import prose
from faultbook.pages.blocks import Members
from faultbook.registry.fields import localised_values
from faultbook.registry.model import Entry, ProblemType
from faultbook.runtime.core.statuses import PHRASES, phrase
from faultbook.site.assembly.facets import operation_names, prefix_of
from faultbook.site.assembly.renderer import Renderer, html_of
from faultbook.site.assembly.search_exclusion import EXCLUDE, without_excluded_blocks
from faultbook.site.engines import markers

Section = dict[str, str | Sequence[str]]

_ARTICLE = re.compile(r"<article\b[^>]*>(.*)</article>", re.DOTALL)
_NOT_CONTENT = re.compile(
    r"<(script|style|svg|button|form|nav|thead)\b.*?</\1>|<a\b[^>]*\b(?:headerlink|md-content__button)\b.*?</a>",
    re.DOTALL,
)
# A blog's post is found on its own page, or not at all.
_EXCERPT = re.compile(r"<article\b[^>]*\bmd-post--excerpt\b.*?</article>", re.DOTALL)
_HEADING = re.compile(r"<h([1-6])\b([^>]*)>(.*?)</h\1>", re.DOTALL)
_ID = re.compile(r"""\bid=["']?([^\s"'>]+)""")
_LINE_START = re.compile(r"<(?=(?:tr|li|p|pre|dt)\b)")
_CELL_START = re.compile(r"<(?=(?:td|th|br|div|dd)\b)")


def entry_row(entry: Entry, summary: str, site: Renderer) -> bytes:
    markup: list[str] = []
    messages: list[str] = []  # what a response may say, besides the title
    for path, kind, texts in localised_values(entry):
        text = texts.get(site.locale) or site.registry.text(texts, site.locale)
        if isinstance(text, tuple):
            markup += map(prose.to_inline_html, text)
        elif kind.is_markdown:
            markup.append(prose.to_html(text))
        elif path != ("title",):
            messages.append(text)
    if not entry.params:  # else an example's is the same message, filled in
        messages += [body["detail"] for body in entry.examples if isinstance(body.get("detail"), str)]
    has_code = any(each is entry for each in site.registry.by_code.get(entry.code or "", ()))
    row = {
        "key": entry.key,
        "type": getattr(entry, "type", None),
        "code": entry.code if has_code else None,
        "group": entry.group,
        "statuses": getattr(entry, "statuses", ()),
        "retry": site.policy_of(entry).name if isinstance(entry, ProblemType) else None,
        "title": site.title(entry).text,
        "summary": summary,
        "text": prose.text_of("\n".join(markup)),
        "messages": list(dict.fromkeys(filter(None, messages))),
        "members": list(getattr(entry, "members", ())),
        "params": {
            name: html_of(site.shared(param.description, "./")) for name, param in entry.params.items()
        },
        "tags": entry.tags,
        "prefix": prefix_of(entry),
        "operations": operation_names(entry),
        "headers": getattr(entry, "headers", ()),
        "replacedBy": next((each.key for each in reversed(site.registry.successors(entry))), None),
        "deprecated": entry.deprecated is not None,
    }
    return bytes(memoryview(orjson.dumps(row)))  # a copy, as orjson's result keeps its whole buffer


def page_tags(html: str) -> list[str]:
    """Of a page whose markers are not filled yet."""
    slots = map(markers.read_slot, markers.SLOT.finditer(_EXCERPT.sub("", html)))
    return list(dict.fromkeys(argument for name, argument in slots if name == "tag"))


def guide_sections(url: str, html: str, tags: Sequence[str]) -> Iterator[Section]:
    """A built page, cut at its headings."""
    article = _ARTICLE.search(_EXCERPT.sub("", html))
    lead, *pieces = _HEADING.split(
        _NOT_CONTENT.sub("", without_excluded_blocks(article[1])) if article else ""
    )
    page = _text(pieces[2]) if pieces and EXCLUDE not in pieces[1] else ""
    for index in range(0, len(pieces), 4):
        _, attributes, heading, body = pieces[index : index + 4]
        if EXCLUDE in attributes:
            continue
        anchor = _ID.search(attributes) if index else None
        yield {
            "url": url + (f"#{anchor[1]}" if anchor else ""),
            "title": _text(heading),
            "page": page if index else "",
            "tags": () if index else tags,
            "text": _text(body if index else lead + body),
        }


def search_data(site: Renderer, entry_rows: Sequence[bytes], sections: Sequence[Section]) -> bytes:
    registry = site.registry
    # Links in this prose lead from the index's page, which is where the script shows it.
    statuses = {
        str(status): {
            "phrase": phrase(status),
            "retry": site.policy_of_status(status).name,
            "foreignRetry": site.policy_of_foreign_response(status).name,
            "guidance": html_of(site.guidance(status, "./")),
        }
        for status in sorted({*PHRASES, *registry.statuses, *registry.statuses_in_use})
    }
    data = {
        "entries": [orjson.Fragment(row) for row in entry_rows],
        "guides": sections,
        "baseUri": registry.base_uri,
        "codeMember": registry.code_member,
        "groups": {group: site.group_title(group).text for group in registry.group_names},
        "tags": {tag: site.tag_label(tag).text for tag in registry.tags_in_use},
        "fieldErrors": {
            code: registry.text(texts, site.locale) for code, texts in registry.field_errors.items()
        },
        "statuses": statuses,
        "policies": {
            name: [each.label, each.answer, html_of(each.text)] for name, each in site.policies.items()
        },
        "members": _descriptions(site.member_table([(name, False) for name in registry.members], "./")),
        "asyncMembers": _descriptions(site.async_member_table()),
    }
    return b"document.currentScript.data=" + orjson.dumps(data)


def _descriptions(table: Members) -> dict[str, str]:
    return {row.name: html_of(row.description) for row in table.rows}


def _text(html: str) -> str:
    """One line per paragraph, item or table row."""
    blocks = _LINE_START.sub("\0<", _CELL_START.sub(" <", prose.join_wrapped_lines(html)))
    return "\n".join(filter(None, (" ".join(line.split()) for line in prose.text_of(blocks).split("\0"))))
