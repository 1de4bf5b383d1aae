"""One locale's templates and words."""

from collections.abc import Callable, Hashable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple, get_args

from jinja2 import (
    Environment,
    Template,
    TemplateError,
    TemplateSyntaxError,
)
from markupsafe import Markup

from faultbook.errors import UserError
from faultbook.loader.project import Project
from faultbook.model import Text
from faultbook.runtime.statuses import RetryPolicy
from faultbook.site.languages import language_name
from faultbook.templating import jinja_environment, load_strings, retry_advice, template_folders
from faultbook.text import prose

_NOTHING = Markup()


class Shown(NamedTuple):
    """Text for the reader. `lang` is set where it is another locale's, for want of a translation."""

    html: Any  # Markup, or a list of it
    lang: str | None = None

    @property
    def attributes(self) -> Markup:
        return Markup(' lang="{}" data-untranslated').format(self.lang) if self.lang else _NOTHING


class Policy(NamedTuple):
    name: str
    label: str
    answer: str
    text: Markup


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


class Renderer:
    def __init__(self, project: Project, locale: str, templates: Environment) -> None:
        self.root = project.root
        self.registry = project.registry
        self.addresses = project.addresses
        self.locale = locale
        self.strings = load_strings(self.root, "entry", locale) | load_strings(self.root, "site", locale)
        self.language_names = {other: language_name(self.root, other) for other in self.registry.locales}
        self.policies = {policy: self._policy(policy) for policy in get_args(RetryPolicy)}
        self._templates = templates
        self._shared = {"t": SimpleNamespace(**self.strings), "language_names": self.language_names}
        self._loaded: dict[str, Template] = {}
        self._parts: dict[Hashable, Markup] = {}

    def render(self, template: str, **values: Any) -> str:
        try:
            if template not in self._loaded:
                self._loaded[template] = loaded = self._templates.get_template(template)
                loaded.globals = dict(loaded.globals)  # Jinja copies its ChainMap, slowly, for each render
            return self._loaded[template].render(self._shared, **values)
        except TemplateSyntaxError as error:
            raise UserError(f"{error.filename}:{error.lineno}: {error.message}") from None
        except (TemplateError, UnicodeDecodeError, TypeError) as error:
            raise UserError(f"templates/site/{template}: {error}") from None

    def part(self, key: Hashable, make: Callable[[], str]) -> Markup:
        """A piece that many pages share, made once."""
        if key not in self._parts:
            self._parts[key] = Markup(make())
        return self._parts[key]

    def shown(self, field: Any, convert: Callable[[Any], Any]) -> Shown | None:
        locale = self.registry.shown_locale(field, self.locale)
        return Shown(convert(field[locale]), None if locale == self.locale else locale) if locale else None

    def shared_prose(self, field: Text, entries_url: str) -> Shown | None:
        """The settings' prose, whose links are written as if on a problem type's page."""
        return self.shown(
            field, lambda text: Markup(prose.rebased(prose.to_inline_html(text), entries_url + "-/"))
        )

    def json_url(self, entries_url: str, name: str) -> str:
        """The JSON files are in no locale: they stand only beside the first one's pages."""
        if self.locale == self.registry.locales[0]:
            return f"{entries_url}{name}.json"
        folder = self.addresses.folder
        return f"{entries_url}{'../' * (folder.count('/') + 1)}{folder}{name}.json"

    def _policy(self, name: str) -> Policy:
        answer, text = retry_advice(self.strings, self.registry, name)
        return Policy(name, self.strings["retry"][name]["label"], answer, Markup(prose.to_inline_html(text)))
