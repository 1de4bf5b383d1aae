"""The Markdown that Faultbook gives the engine: its own pages, and the slots that it adds to the guides."""

import json
from collections.abc import Mapping
from typing import Any

from faultbook.registry.addresses import FRAME_NAME
from faultbook.registry.guide_syntax import DIRECTIVES, find_directives
from faultbook.registry.loader.project import Project
from faultbook.site import markers

# Material's social card would be a picture of a marker, on a page whose title is one.
_NO_SOCIAL_CARD = {"social": {"cards": False}}
_NO_TABLE_OF_CONTENTS = {"hide": ["toc"]}
# The theme's own search, where a site keeps it, finds only the user's pages.
_NOT_IN_THEME_SEARCH = {"search": {"exclude": True}}


def frame_folders(project: Project) -> dict[int, str]:
    """Return the folder of each frame, by the number of slashes in the keys of the entries that use it.

    A frame lies as deep as its entries, so that its relative links suit them. Internal entries count too,
    because the engine starts before they are known.
    """
    depths = {source.key.count("/") for source in project.whole.listing.entries}
    return {depth: project.addresses.disk_folder + f"{FRAME_NAME}/" * (depth + 1) for depth in sorted(depths)}


def frame_page() -> str:
    """Write the page that the engine builds in place of the entries' pages."""
    meta = _front_matter(markers.TITLE, markers.DESCRIPTION, **_NO_SOCIAL_CARD)
    # The theme draws a table of contents, and its button on a phone, only for a page with a section.
    return f"{meta}\n\n# {markers.TITLE}\n\n## {markers.TITLE}{slot_paragraph('entry')}"


def page_with_slot(title: str, description: str, slot_name: str) -> str:
    """Write a page that has only a heading and one slot, such as the index of all entries."""
    meta = _front_matter(title, description, **_NO_TABLE_OF_CONTENTS)
    return f"{meta}\n\n# {title}{slot_paragraph(slot_name)}"


def group_page(group: str, description: str) -> str:
    """Write a group's index. The theme adds its heading, because Markdown would make an id of the marker."""
    meta = _front_matter(markers.group_title(group), description, **_NO_TABLE_OF_CONTENTS, **_NO_SOCIAL_CARD)
    return meta + slot_paragraph("group-description", group) + slot_paragraph("index", group)


def _front_matter(title: str, description: str, **more: Any) -> str:
    meta = {"title": title, "description": description, **_NOT_IN_THEME_SEARCH, **more}
    return f"---\n{json.dumps(meta, ensure_ascii=False)}\n---"


def slot_paragraph(slot_name: str, argument: str = "") -> str:
    return f"\n\n{markers.slot(slot_name, argument)}\n"


def is_left_out_of_search(meta: Mapping[str, Any]) -> bool:
    """Say whether a page's front matter sets `search.exclude`."""
    search = meta.get("search")
    return isinstance(search, dict) and bool(search.get("exclude"))


def search_slots(meta: Mapping[str, Any]) -> str:
    """Write the slots that tell our search about a page's `search.exclude` and `tags`."""
    if is_left_out_of_search(meta):
        return slot_paragraph("unsearched")
    tags = meta.get("tags")
    return "".join(slot_paragraph("tag", str(tag)) for tag in tags) if isinstance(tags, list) else ""


def with_slots_for_directives(markdown: str) -> str:
    """Replace each `{{ faultbook:... }}` directive in a guide with its slot."""
    for directive in reversed(list(find_directives(markdown))):
        if directive.name in DIRECTIVES:
            slot = markers.slot(directive.name, directive.argument)
            if DIRECTIVES[directive.name].is_block:
                # The slot becomes a paragraph. Its indent keeps it inside any admonition or list.
                indent = markdown[markdown.rfind("\n", 0, directive.start) + 1 : directive.start]
                slot = f"\n{indent}{slot}\n"
            markdown = markdown[: directive.start] + slot + markdown[directive.end :]
    return markdown
