"""The HTML view of pages: one locale's templates and words."""

import re
from contextlib import suppress
from functools import lru_cache
from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

import markupsafe
import orjson
from jinja2 import Environment, Template, TemplateError
from markupsafe import Markup

from faultbook.common import prose
from faultbook.common.templating import jinja_environment, load_strings, template_error, template_folders
from faultbook.pages.blocks import Example, Members, Passage, Terms
from faultbook.pages.locale_view import LocaleView
from faultbook.registry.loader.project import Project
from faultbook.site.engines.plan import published_addresses
from faultbook.site.languages import direction, name_in
from faultbook.translations.staleness import outdated_in

_escaped = lru_cache(maxsize=1024)(markupsafe.escape)  # most of a page is words that every page has
_NOTHING = Markup()
_OUTDATED = Markup(" data-outdated")
_OF_LINK = Markup('="link"')
_JSON_KEY = re.compile(r'(?m)^( +)("(?:[^"\\\n]|\\.)*")(?=:)')


def html_of(passage: Passage | None) -> str:
    """For a list item or a table's cell."""
    if passage is None:
        return ""
    if passage.is_markdown:
        return prose.rebased(prose.to_inline_html(passage.text), passage.base)
    if passage.pieces:
        return "".join(
            escape(text) + (f'<var class="fb-var">{{{name}}}</var>' if name else "")
            for text, name in passage.pieces
        )
    return escape(passage.text)


class _HtmlPassage(Passage):
    """A passage as templates use it."""

    __slots__ = ()

    @property
    def html(self) -> str:
        return Markup(html_of(self)) if self.is_markdown or self.pieces else self.text  # Jinja escapes it

    @property
    def paragraphs(self) -> Markup:
        return Markup(prose.rebased(prose.to_html(self.text), self.base))

    @property
    def attributes(self) -> Markup:
        """Mark a text that is untranslated or out of date. Only a mark without a value brings a notice."""
        value = _OF_LINK if self.is_link_title else _NOTHING
        if self.lang:
            marks = Markup(' lang="{}" data-untranslated{} dir="{}"')
            return marks.format(self.lang, value, direction(self.lang))
        return _OUTDATED + value if self.is_outdated else _NOTHING

    def __html__(self) -> str:
        return html_of(self)


def site_templates(root: Path) -> Environment:
    folders = [folder / "site" for folder in template_folders(root)]
    templates = jinja_environment(
        folders,
        autoescape=True,
        lstrip_blocks=True,
        keep_trailing_newline=False,
        auto_reload=False,
        optimized=False,
    )
    # Now, while the engine is at work. A broken one is reported where it is used.
    for name in templates.list_templates(extensions=["html"]):
        with suppress(TemplateError, UnicodeDecodeError):
            templates.get_template(name).root_render_func.__globals__["escape"] = _printed
    return templates


def _printed(value: object) -> str:
    """What `{{ value }}` writes. Jinja only joins these, so none needs a `Markup` of its own."""
    if type(value) is str:
        return _escaped(value)
    if type(value) is Markup:
        return value
    return html_of(value) if type(value) is _HtmlPassage else markupsafe.escape(value)


class Renderer(LocaleView):
    """Templates know it as `site`."""

    passage = _HtmlPassage

    def __init__(self, project: Project, locale: str, templates: Environment) -> None:
        self.root = project.root
        strings = load_strings(self.root, locale, "entry", "site")
        super().__init__(project.registry, locale, strings)
        self.addresses = published_addresses(project)
        self.is_new_site = project.guides.per_locale
        names = {other: name_in(strings, other) for other in self.registry.locales}
        self._templates = templates
        self._shared = {
            **templates.globals,
            "site": self,
            "t": SimpleNamespace(**strings),
            "language_names": names,
        }
        self._loaded: dict[str, Template] = {}
        self._blocks: WeakKeyDictionary[Members | Terms, Markup] = WeakKeyDictionary()
        self._figures: dict[tuple[int, str | None], list[str]] = {}
        self.follow(project)

    def follow(self, project: Project) -> None:
        """Take up a version of the project with the same settings file."""
        self.forget_tables()  # the entries decide which rows of the settings are notes
        outdated = outdated_in(project, self.locale)
        self.registry, self.outdated, self.outdated_guides = project.registry, outdated.texts, outdated.guides

    def render(self, template: str, **values: Any) -> str:
        try:
            if template not in self._loaded:
                self._loaded[template] = self._templates.get_template(template)
            # Not `render`, which copies the globals twice for each of thousands of pages.
            loaded = self._loaded[template]
            return "".join(loaded.root_render_func(loaded.new_context(self._shared | values, shared=True)))
        except Exception as error:
            raise template_error(template, error) from None

    def example(self, example: Example) -> Markup:
        text = escape(orjson.dumps(example.body, option=orjson.OPT_INDENT_2).decode(), quote=False)
        code = _JSON_KEY.sub(lambda key: f'{key[1]}<span class="fb-key">{key[2]}</span>', text)
        # Thousands of examples share a few figures, so each is rendered once, with a hole for the code.
        if (kind := (example.number, example.head)) not in self._figures:
            figure = self.render(
                "example.html", id=f"fb-example-{example.number}", head=example.head, code="\0"
            )
            self._figures[kind] = figure.split("\0")
        return Markup(code.join(self._figures[kind]))

    def members(self, table: Members) -> Markup:
        return self._once(table, "members.html", rows=table.rows)

    def terms(self, terms: Terms) -> Markup:
        return self._once(terms, "terms.html", meanings=terms.meanings, columns=terms.columns)

    def _once(self, block: Members | Terms, template: str, **values: Any) -> Markup:
        """A block that many pages share is rendered once, and forgotten when no page holds it."""
        if (html := self._blocks.get(block)) is None:
            html = self._blocks[block] = Markup(self.render(template, **values))
        return html

    def json_url(self, entries_url: str, name: str) -> str:
        """The JSON files are in no locale: they lie only beside the first one's pages."""
        return f"{self.original_url(entries_url)}{name}.json"

    def original_url(self, entries_url: str) -> str:
        """To the first locale's index."""
        if self.locale == self.registry.locales[0]:
            return entries_url
        folder = self.addresses.folder
        return f"{entries_url}{'../' * (folder.count('/') + 1)}{folder}"
