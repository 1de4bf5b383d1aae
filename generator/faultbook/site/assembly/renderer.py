"""Rendering the HTML templates of templates/site/, in one locale's words."""

import re
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any, assert_never

import orjson
from jinja2 import Template, TemplateError
from markupsafe import Markup

from faultbook.common import prose
from faultbook.common.findings import UserError
from faultbook.common.templating import jinja_environment, load_strings, template_error, template_folders
from faultbook.pages.blocks import (
    Block,
    Example,
    Items,
    Links,
    MemberRow,
    Members,
    Passage,
    Policy,
    Prose,
    Terms,
)
from faultbook.pages.entry import EntryPage
from faultbook.pages.locale_view import LocaleView
from faultbook.registry.loader.project import Project
from faultbook.site.languages import direction, language_name
from faultbook.site.settings import published_addresses, site_settings
from faultbook.translations.staleness import outdated_in

_NOTHING = Markup()
_OUTDATED = Markup(" data-outdated")
_OF_LINK = Markup('="link"')
_HOLE = "\0"  # In markup that pages share, this holds the place of what differs between them.
_JSON_KEY = re.compile(r'(?m)^( +)("(?:[^"\\\n]|\\.)*")(?=:)')


def html_of(passage: Passage | None) -> str:
    """Return a passage as HTML that fits in a list item or a table's cell."""
    if passage is None:
        return ""
    if passage.is_markdown:
        html = prose.to_inline_html(passage.text)
        return prose.rebased(html, passage.base) if passage.base else html
    if passage.pieces:
        return "".join(
            escape(text) + (f'<var class="fb-var">{{{name}}}</var>' if name else "")
            for text, name in passage.pieces
        )
    return escape(passage.text)


class _HtmlPassage(Passage):
    """A passage with the properties that templates use to show it."""

    __slots__ = ()

    @property
    def html(self) -> str:
        # Jinja itself escapes plain text.
        return Markup(html_of(self)) if self.is_markdown or self.pieces else self.text

    @property
    def paragraphs(self) -> Markup:
        return Markup(_paragraphs(self))

    @property
    def attributes(self) -> Markup:
        return _attributes(self)

    def __html__(self) -> str:
        return html_of(self)


def _paragraphs(passage: Passage) -> str:
    return prose.rebased(prose.to_html(passage.text), passage.base)


def _attributes(passage: Passage) -> Markup:
    """Return the attributes that mark a text as untranslated or out of date.

    A mark brings a notice to its page, unless it has the value `link`, which a quoted text gets.
    """
    value = _OF_LINK if passage.is_quoted else _NOTHING
    if passage.lang:
        return Markup(' lang="{}" data-untranslated{} dir="{}"').format(
            passage.lang, value, direction(passage.lang)
        )
    return _OUTDATED + value if passage.is_outdated else _NOTHING


# This is all that sections.html knows of a block: its style, and the attributes of its text.
_BlockOutline = tuple[str, Markup]
_WHOLE = ("whole", _NOTHING)  # The block has a template of its own.


class SiteTemplates:
    """The site's templates, preferring those in the project at `root`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._environment = jinja_environment(
            [folder / "site" for folder in template_folders(root)],
            autoescape=True,
            lstrip_blocks=True,
            keep_trailing_newline=False,
            auto_reload=False,
            optimized=False,
        )
        self._compiled: dict[str, Template] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # A compiled template cannot be pickled, so another process compiles those that it uses.
        return SiteTemplates, (self._root,)

    def compile_all(self) -> None:
        """Compile the templates before they are needed. A broken one is reported when it is used."""
        for name in self._environment.list_templates(extensions=["html"]):
            with suppress(TemplateError, UnicodeDecodeError):
                self._compile(name)

    def render(self, name: str, values: Mapping[str, Any]) -> str:
        try:
            return (self._compiled.get(name) or self._compile(name)).render(values)
        except Exception as error:
            raise template_error(name, error) from None

    def _compile(self, name: str) -> Template:
        template = self._compiled[name] = self._environment.get_template(name)
        return template


class Renderer(LocaleView):
    """Renders HTML for one locale. The templates know this object as `site`, and its strings as `t`."""

    passage = _HtmlPassage

    def __init__(self, project: Project, locale: str, templates: SiteTemplates) -> None:
        self.root = project.root
        strings = load_strings(self.root, locale, "entry", "site")
        super().__init__(project.registry, locale, strings)
        self.addresses = published_addresses(project)
        self.engine = site_settings(project).engine
        self.is_new_site = project.guides.per_locale
        self.is_internal_site = project.has_internal_parts
        self._templates = templates
        self._common_values = {
            "site": self,
            "t": SimpleNamespace(**strings),
            "language_names": {other: language_name(other, strings) for other in self.registry.locales},
        }
        self._fragments: dict[tuple[str, Hashable], Markup] = {}
        self.use_project(project)

    def use_project(self, project: Project) -> None:
        """Switch to a newer state of the project, in which only entries may have changed."""
        self.forget_tables()  # The entries decide which rows of the settings are notes.
        self._fragments.clear()
        outdated = outdated_in(project, self.locale)
        self.registry, self.outdated, self.outdated_guides = project.registry, outdated.texts, outdated.guides

    def render(self, template: str, **values: Any) -> str:
        return self._templates.render(template, self._common_values | values)

    def render_once(self, template: str, key: Hashable, **values: Any) -> Markup:
        """Render a fragment that many pages share. Later calls with an equal `key` get the same HTML."""
        if (html := self._fragments.get((template, key))) is None:
            html = self._fragments[template, key] = Markup(self.render(template, **values))
        return html

    def sections(self, page: EntryPage, permalink: tuple[str, str] | None) -> Markup:
        """Render the sections of an entry's page.

        Thousands of pages have only a few outlines, so each is rendered once, with holes for the texts.
        """
        outline, texts = [], []
        for part, sections in page.parts.items():
            for section in sections:
                blocks = []
                for block in section.blocks:
                    block_outline, text = self._split(block)
                    blocks.append(block_outline)
                    texts.append(text)
                outline.append((part, section.id, section.heading, tuple(blocks)))
        shared = self.render_once(
            "sections.html",
            (permalink, *outline),
            sections=outline,
            permalink=permalink,
            policy=page.policy or self.async_policy,
            content=_HOLE,
        )
        pieces = str(shared).split(_HOLE)
        if len(pieces) != len(texts) + 1:
            raise UserError("the template sections.html must show `content` once for each block")
        whole = pieces + texts
        whole[::2], whole[1::2] = pieces, texts
        return Markup("".join(whole))

    def _split(self, block: Block) -> tuple[_BlockOutline, str]:
        """Separate a block into what pages may share, and the HTML of its own text."""
        match block:
            case Prose():
                passage, attributes = block.passage, _attributes(block.passage)
                if block.role == "text" and passage.is_markdown:
                    return ("paragraphs", attributes), _paragraphs(passage)
                return (block.role, attributes), html_of(passage)
            case Items():
                style = "steps" if block.is_ordered else "items"
                items = "</li>\n<li>".join(map(html_of, block.passages))
                return (style, _attributes(block.passages[0])), f"<li>{items}</li>"
            case Policy():
                return (block.name, _NOTHING), html_of(block.text)
            case Example():
                return _WHOLE, self.example(block)
            case Members():
                return _WHOLE, self.members(block)
            case Terms():
                return _WHOLE, self.terms(block)
            case Links():
                rows = (self.render_once("link.html", link.url, link=link) for link in block.links)
                return ("items", _NOTHING), "".join(f"<li>{row}</li>" for row in rows)
            case _:
                assert_never(block)

    def example(self, example: Example) -> Markup:
        """Render an example's JSON in its captioned box. Thousands of examples share a few boxes."""
        number, head = example.number, example.head
        box = self.render_once(
            "example.html", (number, head), id=f"fb-example-{number}", head=head, code=_HOLE
        )
        code = _highlighted(orjson.dumps(example.body, option=orjson.OPT_INDENT_2))
        return Markup(str(box).replace(_HOLE, code))

    def members(self, table: Members) -> Markup:
        return self.render_once("members.html", tuple(map(_row_key, table.rows)), rows=table.rows)

    def member_rows(self, rows: Iterable[MemberRow]) -> Markup:
        """Render the rows of a table of members. Tables that differ still share most of their rows."""
        return Markup(
            "\n".join([self.render_once("member-row.html", _row_key(row), row=row) for row in rows])
        )

    def terms(self, terms: Terms) -> Markup:
        rows = [(name, name in terms.internal, _passage_key(meaning)) for name, meaning in terms.meanings]
        return self.render_once(
            "terms.html",
            (terms.columns, *rows),
            meanings=terms.meanings,
            columns=terms.columns,
            internal=terms.internal,
        )

    def json_url(self, entries_url: str, name: str) -> str:
        """Return the link to a JSON file. All locales share those that lie beside the first one's pages."""
        return f"{self.original_url(entries_url)}{name}.json"

    def original_url(self, entries_url: str) -> str:
        """Turn a link to this locale's index of entries into a link to the first locale's."""
        if self.locale == self.registry.locales[0]:
            return entries_url
        folder = self.addresses.folder
        return f"{entries_url}{'../' * (folder.count('/') + 1)}{folder}"


@lru_cache(maxsize=256)  # An entry's pages are written close together, and all show the same examples.
def _highlighted(json: bytes) -> str:
    text = escape(json.decode(), quote=False)
    return _JSON_KEY.sub(lambda key: f'{key[1]}<span class="fb-key">{key[2]}</span>', text)


def _row_key(row: MemberRow) -> Hashable:
    return row.name, row.type, row.required, row.description and _passage_key(row.description)


def _passage_key(passage: Passage) -> Hashable:
    """Return a value that two passages in a table share only if their HTML is the same."""
    return passage.text, passage.is_markdown, passage.lang, passage.base, passage.is_outdated, *passage.pieces
