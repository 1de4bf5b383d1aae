"""The HTML that replaces each `{{ faultbook:... }}` directive, and each slot of a generated page."""

from collections.abc import Sequence
from typing import Any, TypeVar, get_args
from urllib.parse import urlencode

from markupsafe import Markup

from faultbook.common import prose
from faultbook.pages.blocks import Link
from faultbook.pages.changelog import describe_releases
from faultbook.pages.locale_view import COMMON_MEMBERS, example_of
from faultbook.registry.groups import narrowed
from faultbook.registry.guide_syntax import DIRECTIVES, read_filters
from faultbook.registry.model import ASYNC_PREFIX, Entry, by_status
from faultbook.runtime.core.statuses import RetryPolicy, phrase
from faultbook.site.assembly.facets import facets
from faultbook.site.assembly.renderer import Renderer

# Each item is an entry's group, and the HTML of its row in the index of all entries.
IndexRows = Sequence[tuple[str | None, str]]
SomeEntry = TypeVar("SomeEntry", bound=Entry)

MAX_TABLE_ROWS = 200  # The limit keeps a guide small, however large the registry is.


class Directives:
    """Renders the directives of one page. Each directive has the method of the same name."""

    def __init__(self, renderer: Renderer, entries_url: str, index_rows: IndexRows) -> None:
        self._renderer = renderer
        self._registry = renderer.registry
        self._entries_url = entries_url
        self._index_rows = index_rows
        self._examples = 0

    def fill(self, name: str, argument: str) -> str:
        """Return the HTML for the directive or slot `name`, given the text that follows its name."""
        method = getattr(self, name.replace("-", "_"))
        if name in DIRECTIVES and DIRECTIVES[name].filters:
            return str(method(**dict(read_filters(argument))))
        return str(method(argument) if argument else method())

    def index(self, group: str | None = None) -> str:
        """List all entries. For a group, list its entries and then the ungrouped ones."""
        registry = narrowed(self._registry, group)
        if group:
            rows = [row for wanted in (group, None) for own, row in self._index_rows if own == wanted]
            html = prose.rebased("".join(rows), "../")
        else:
            html = "".join(row for _, row in self._index_rows)
        used = {self._renderer.policy_of(problem).name for problem in registry.problems}
        listing = self._render(
            "index.html",
            group=group,
            facets=facets(self._renderer, registry, group),
            rows=Markup(html),
            statuses=[(status, phrase(status)) for status in registry.statuses_in_use],
            policies=[policy for name, policy in self._renderer.policies.items() if name in used],
            catalog_url=self._renderer.json_url(self._entries_url, "catalog"),
            has_async=bool(registry.async_errors),
        )
        tables = [] if group else self._renderer.common_members(self._entries_url)
        return listing + self._render("common-members.html", id=COMMON_MEMBERS, tables=tables)

    def group_description(self, group: str) -> str:
        description = self._renderer.group_description(group, self._entries_url)
        return self._render("group-description.html", description=description) if description else ""

    def home(self) -> str:
        return self._render("home.html", name=self._registry.name)

    def problems(self, **filters: str) -> str:
        chosen = _selected(sorted(self._registry.problems, key=lambda problem: problem.status), **filters)
        rows = [
            (problem, self._link(problem), self._renderer.policy_of(problem))
            for problem in chosen[:MAX_TABLE_ROWS]
        ]
        return self._render(
            "problems.html",
            rows=rows,
            count=len(chosen),
            has_codes=any(problem.code for problem in chosen),
            status=filters.get("status", ""),
            all_url=self._index_url(**filters),
        )

    def async_errors(self, **filters: str) -> str:
        rows = [
            (self._link(error), self._renderer.message(error.next_action, error.value_names))
            for error in _selected(self._registry.async_errors, **filters)
        ]
        return self._render("async-errors.html", rows=rows)

    def statuses(self, **filters: str) -> str:
        """Tabulate the statuses. With filters, show only those that the matching problem types have."""
        registry = self._registry
        # Only the first few of a status are named, so the current ones lead.
        problems = sorted(
            _selected(registry.problems, **filters), key=lambda problem: bool(problem.deprecated)
        )
        used = by_status(problems)
        rows = [
            {
                "status": status,
                "phrase": phrase(status),
                "guidance": self._renderer.guidance(status, self._entries_url),
                "policy": self._renderer.policy_of_status(status),
                "types": [self._link(problem) for problem in used.get(status, ())],
                "all_url": self._index_url(status=str(status), **filters),
            }
            for status in sorted(used if filters else {*registry.statuses, *used})
        ]
        return self._render("statuses.html", rows=rows)

    def changelog(self, group: str = "") -> str:
        entries = _selected(list(self._registry.entries.values()), group=group)
        releases = describe_releases(entries, self._renderer, self._entries_url)
        return self._render("changelog.html", releases=releases, version=self._registry.version, group=group)

    def field_errors(self) -> str:
        return self._renderer.terms(terms) if (terms := self._renderer.field_errors) else ""

    def members(self) -> str:
        uses = [(name, False) for name in self._registry.members]
        return self._renderer.members(self._renderer.member_table(uses, self._entries_url))

    def retry_policies(self) -> str:
        policies = [self._renderer.policies[name] for name in get_args(RetryPolicy)]
        return self._render("retry-policies.html", policies=policies)

    def example(self, key: str) -> str:
        entry = self._entry(key)
        self._examples += 1
        return self._renderer.example(example_of(entry, entry.examples[0], self._examples))

    def link(self, key: str) -> str:
        entry = self._entry(key)
        link = self._link(entry)
        html = Markup('<a href="{}" title="{}"><code>{}</code></a>').format(
            link.url, link.title.text, link.name
        )
        mark = Markup(' <span class="fb-tag">{}</span>').format(self._renderer.strings["internal"])
        return html + mark if entry.internal else html

    def setting(self, name: str) -> str:
        return Markup("<code>{}</code>").format(getattr(self._registry, name))

    def _entry(self, key: str) -> Entry:
        return self._registry.entries.get(key) or self._registry.entries[ASYNC_PREFIX + key]

    def _index_url(self, group: str = "", **filters: str) -> str:
        return self._entries_url + (group and f"{group}/") + (f"?{urlencode(filters)}" if filters else "")

    def _link(self, entry: Entry) -> Link:
        return self._renderer.link(entry, self._entries_url)

    def _render(self, template: str, **values: Any) -> str:
        return self._renderer.render(template, entries_url=self._entries_url, **values)


def _selected(
    entries: Sequence[SomeEntry], status: str = "", group: str = "", tag: str = ""
) -> list[SomeEntry]:
    """Apply a directive's filters. A `group` selects its own entries, and then the ungrouped ones."""
    if group:
        entries = [entry for wanted in (group, None) for entry in entries if entry.group == wanted]
    return [
        entry
        for entry in entries
        if (not tag or tag in entry.tags) and (not status or int(status) in getattr(entry, "statuses", ()))
    ]
