"""Deciding what the changelog says: the entries that each release added, renamed and deprecated."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from faultbook.pages.blocks import Link
from faultbook.pages.entry import DeprecationNotice, describe_deprecation
from faultbook.pages.locale_view import LocaleView
from faultbook.pages.versions import release_order
from faultbook.registry.model import Entry

_KINDS = ("added", "renamed", "deprecated")  # A release lists its changes in this order.


@dataclass(slots=True)
class Change:
    kind: str
    link: Link
    notice: DeprecationNotice | None = None
    sunset: str = ""  # This is a whole sentence.


@dataclass(slots=True)
class Release:
    name: str | None  # Deprecations without `since` are gathered in a release that has no name.
    changes: list[Change]


def describe_releases(entries: Iterable[Entry], view: LocaleView, entries_url: str) -> list[Release]:
    """List the releases that changed these entries, newest first."""
    releases: dict[tuple[object, ...], Release] = {}

    def record(name: str | None, change: Change) -> None:
        releases.setdefault(release_order(name), Release(name, [])).changes.append(change)

    for entry in entries:
        if entry.added:
            record(entry.added, Change("added", view.link(entry, entries_url)))
        if deprecated := entry.deprecated:
            link = view.link(replace(entry, deprecated=None), entries_url)  # The change says so already.
            notice = describe_deprecation(entry, view, entries_url, link.url)
            sunset = view.say("sunset", sunset=deprecated.sunset) if deprecated.sunset else ""
            record(
                deprecated.since,
                Change("renamed" if entry.renamed_to else "deprecated", link, notice, sunset),
            )
    for release in releases.values():
        release.changes.sort(key=lambda change: _KINDS.index(change.kind))
    return [releases[order] for order in sorted(releases, reverse=True)]
