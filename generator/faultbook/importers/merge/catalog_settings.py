"""A catalog's settings. A project without entries takes them all; any other keeps what it has."""

from collections.abc import Iterator

from faultbook.common.findings import Place
from faultbook.importers.merge.changes import Change
from faultbook.importers.merge.settings import Settings
from faultbook.importers.records import Definition
from faultbook.registry.addresses import Addresses, lies_under
from faultbook.registry.loader.project import Project
from faultbook.registry.model import Registry
from faultbook.registry.starters import project_files
from faultbook.runtime.statuses import default_policy


def add_catalog_settings(settings: Settings, catalog: Registry, origin: Place) -> None:
    # Only the first of several catalogs finds the project empty.
    is_empty = not settings.project.listing.entries and not settings.changes()
    before = settings.project
    if is_empty:
        settings.set_in_site(_site_values(settings, catalog))
    for name in ("name", "base_uri", "locales", "idempotency_header", "idempotency_methods"):
        mine, theirs = getattr(settings.project.registry, name), getattr(catalog, name)
        if theirs and mine != theirs and is_empty:
            settings.set(name, theirs)
        elif theirs and mine != theirs and name != "locales":
            settings.conflict((name,), mine or "unset", theirs, origin)
    if is_empty and before.site and before.guides.per_locale:
        settings.guide_changes = list(_home_pages(before, settings.project))
    settings.add_locales(catalog.locales)
    settings.add_members(
        {
            name: [
                (Definition(each.schema, each.description, each.example, each.common and is_empty), origin)
            ]
            for name, each in catalog.members.items()
        }
    )
    _add_statuses(settings, catalog, origin)


def _home_pages(before: Project, after: Project) -> Iterator[Change]:
    """Those that `init` wrote name the API and link to its errors, and the first locale needs one."""
    old, new = (
        project_files(each.root, None, name=each.registry.name, site_url=None, locales=each.registry.locales)
        for each in (before, after)
    )
    old_link, new_link = (f"]({each.addresses.folder}index.md)".encode() for each in (before, after))
    for locale in after.registry.locales:
        path = after.root / "docs" / locale / "index.md"
        original = path.read_bytes() if path.is_file() else None
        fresh = new[path].replace(b"](errors/index.md)", new_link)
        is_needed = locale == after.registry.locales[0] and not path.parent.exists()
        if original is None and is_needed:
            yield Change(after.relative(path), fresh)
        elif original is not None:
            content = fresh if original == old.get(path) else original.replace(old_link, new_link)
            if content != original:
                yield Change(after.relative(path), content, original, "follow the new settings")


def _add_statuses(settings: Settings, catalog: Registry, origin: Place) -> None:
    registry = settings.project.registry
    in_use = {*registry.statuses, *(problem.status for problem in settings.original.registry.problems)}
    rows = {}
    for status, row in catalog.statuses.items():
        path, retry = ("statuses", str(status)), row.retry
        # A new row must not change how the entries that are already here are retried.
        if status in in_use and retry != registry.policy_for(status):
            retry = registry.policy_for(status)
            settings.conflict((*path, "retry"), retry, row.retry, origin)
        if known := registry.statuses.get(status):
            settings.add_texts((*path, "guidance"), known.guidance, row.guidance, origin)
        else:
            is_implied = row.guidance and retry == default_policy(status)
            rows[status] = settings.row(retry=None if is_implied else retry, guidance=row.guidance)
    settings.add_rows("statuses", rows)


def _site_values(settings: Settings, catalog: Registry) -> dict[str, str]:
    if (site := settings.project.site) is None:
        return {}
    steps = catalog.base_uri.split("/")
    urls = [site.site_url] if site.site_url and lies_under(catalog.base_uri, site.site_url) else []
    urls += ["/".join(steps[:depth]) + "/" for depth in range(3, len(steps))]
    url = next((url for url in urls if _gives_same_pages(url, catalog)), urls[0])
    values = {} if url == site.site_url else {"site_url": url}
    if site.values.get("site_name") == settings.project.registry.name != catalog.name:
        values["site_name"] = catalog.name
    return values


def _gives_same_pages(site_url: str, catalog: Registry) -> bool:
    """The URL of a page in a later locale shows where the site starts."""
    addresses = Addresses.of(catalog.base_uri, site_url, catalog.locales)
    entry = next(iter(catalog.entries.values()), None)
    return entry is None or addresses.pages(entry.key) == entry.pages
