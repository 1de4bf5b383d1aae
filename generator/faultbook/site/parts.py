"""Pieces that entries' pages and guides both show."""

import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, NamedTuple

import orjson
from markupsafe import Markup

from faultbook.model import Entry, ProblemType
from faultbook.runtime.problems import ASYNC_MEMBERS, STANDARD_MEMBERS
from faultbook.runtime.statuses import phrase
from faultbook.site.renderer import Renderer, Shown
from faultbook.text import prose

_JSON_KEY = re.compile(r'(?m)^( +)("(?:[^"\\\n]|\\.)*")(?=:)')


class Link(NamedTuple):
    url: str
    name: str
    title: Shown


class MemberRow(NamedTuple):
    name: str
    type: str
    required: bool
    description: Shown | None


def link_to(entry: Entry, site: Renderer, entries_url: str) -> Link:
    return Link(f"{entries_url}{entry.key}/", entry.name, site.shown(entry.title, str) or Shown(entry.name))


def example_block(entry: Entry, body: Mapping[str, Any], site: Renderer, block_id: str) -> Markup:
    is_problem = isinstance(entry, ProblemType)
    first = STANDARD_MEMBERS if is_problem else ASYNC_MEMBERS
    ordered = {name: body[name] for name in first if name in body} | dict(body)
    shown = ordered if is_problem else {"status": "failed", "error": ordered}
    text = escape(orjson.dumps(shown, option=orjson.OPT_INDENT_2).decode(), quote=False)
    head = (
        f"HTTP {body['status']} {phrase(body['status'])} · application/problem+json" if is_problem else None
    )
    code = Markup(_JSON_KEY.sub(lambda key: f'{key[1]}<span class="fb-key">{key[2]}</span>', text))
    return Markup(site.render("example.html", id=block_id, head=head, code=code))


def standard_rows(site: Renderer, *, is_async: bool = False) -> list[MemberRow]:
    words = site.strings["async_members" if is_async else "standard_members"]
    return [
        MemberRow(
            name,
            "integer" if name == "status" else "string",
            False,
            Shown(Markup(prose.to_inline_html(words[name]))),
        )
        for name in (ASYNC_MEMBERS if is_async else STANDARD_MEMBERS)
    ]


def extension_rows(site: Renderer, uses: Iterable[tuple[str, bool]], entries_url: str) -> list[MemberRow]:
    members = site.registry.members
    return [
        MemberRow(
            name,
            _type_of(members[name].schema),
            required,
            site.shared_prose(members[name].description, entries_url),
        )
        for name, required in uses
    ]


def _type_of(schema: Any) -> str:
    types = schema.get("type", ()) if isinstance(schema, dict) else ()
    if types == "array" and (item := _type_of(schema.get("items"))):
        return f"({item})[]" if "|" in item else f"{item}[]"
    return types if isinstance(types, str) else " | ".join(types)
