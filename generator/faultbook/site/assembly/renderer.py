"""The HTML view of pages: one locale's templates and words."""

import re
from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import orjson
from jinja2 import Environment, Template, TemplateError, TemplateSyntaxError
from markupsafe import Markup

from faultbook.common import prose
from faultbook.common.findings import UserError
from faultbook.common.templating import jinja_environment, load_strings, template_folders
from faultbook.pages.blocks import Example, Members, Passage
from faultbook.pages.reader import Reader
from faultbook.registry.loader.project import Project
from faultbook.site.engines.plan import language_name

_NOTHING = Markup()
_JSON_KEY = re.compile(r'(?m)^( +)("(?:[^"\\\n]|\\.)*")(?=:)')


def html_of(passage: Passage | None) -> str:
    """For a list item or a table's cell."""
    if passage is None or not passage.is_markdown:
        return escape(passage.text) if passage else ""
    markup = prose.to_inline_html(passage.text)
    return prose.rebased(markup, passage.base) if passage.base else markup


class _HtmlPassage(Passage):
    """A passage as templates use it."""

    __slots__ = ()

    @property
    def html(self) -> str:
        return Markup(html_of(self)) if self.is_markdown else self.text  # Jinja escapes plain text

    @property
    def paragraphs(self) -> Markup:
        markup = prose.to_html(self.text)
        return Markup(prose.rebased(markup, self.base) if self.base else markup)

    @property
    def attributes(self) -> Markup:
        return Markup(' lang="{}" data-untranslated').format(self.lang) if self.lang else _NOTHING

    def __html__(self) -> str:
        return html_of(self)


def site_templates(root: Path) -> Environment:
    folders = [folder / "site" for folder in template_folders(root)]
    return jinja_environment(
        folders,
        autoescape=True,
        lstrip_blocks=True,
        keep_trailing_newline=False,
        auto_reload=False,
        optimized=False,
    )


class Renderer(Reader):
    """Templates know it as `site`."""

    passage = _HtmlPassage

    def __init__(self, project: Project, locale: str, templates: Environment) -> None:
        self.root = project.root
        strings = load_strings(self.root, locale, "entry", "site")
        super().__init__(project.registry, locale, strings)
        self.addresses = project.addresses
        names = {other: language_name(self.root, other) for other in self.registry.locales}
        self._templates = templates
        self._shared = {
            **templates.globals,
            "site": self,
            "t": SimpleNamespace(**strings),
            "language_names": names,
        }
        self._loaded: dict[str, Template] = {}
        self._tables: dict[Members, Markup] = {}

    def render(self, template: str, **values: Any) -> str:
        try:
            if template not in self._loaded:
                self._loaded[template] = self._templates.get_template(template)
            # Not `render`, which copies the globals twice for each of thousands of pages.
            loaded = self._loaded[template]
            return "".join(loaded.root_render_func(loaded.new_context(self._shared | values, shared=True)))
        except TemplateSyntaxError as error:
            raise UserError(f"{error.filename}:{error.lineno}: {error.message}") from None
        except (TemplateError, UnicodeDecodeError, TypeError) as error:
            hint = "if it is a copy of an earlier release's template, the changelog says what to change"
            raise UserError(f"templates/site/{template}: {error}", hint) from None

    def example(self, example: Example) -> Markup:
        text = escape(orjson.dumps(example.body, option=orjson.OPT_INDENT_2).decode(), quote=False)
        code = Markup(_JSON_KEY.sub(lambda key: f'{key[1]}<span class="fb-key">{key[2]}</span>', text))
        return Markup(
            self.render("example.html", id=f"fb-example-{example.number}", head=example.head, code=code)
        )

    def members(self, table: Members) -> Markup:
        if table not in self._tables:
            self._tables[table] = Markup(self.render("members.html", rows=table.rows))
        return self._tables[table]

    def json_url(self, entries_url: str, name: str) -> str:
        """The JSON files are in no locale: they lie only beside the first one's pages."""
        if self.locale == self.registry.locales[0]:
            return f"{entries_url}{name}.json"
        folder = self.addresses.folder
        return f"{entries_url}{'../' * (folder.count('/') + 1)}{folder}{name}.json"
