"""Where a registry's files hold text, which YAML may cut short at a `#` or a comma."""

from collections.abc import Set
from itertools import pairwise

from faultbook.registry.fields import localised_names
from faultbook.registry.model import Registry
from faultbook.yaml_files.document import DataPath
from faultbook.yaml_files.typing_slips import TextFields

_PROSE_FIELDS = {"name", *localised_names(Registry)} - {"tags"}
# These hold values of the team's own choosing, in an entry or in a member's JSON Schema.
_VALUE_FIELDS = {"tags", "example", "examples", "enum", "const", "default", "pattern"}
# The keys directly below these are names that the team chose, so one called `title` is not that field.
_TABLES_OF_NAMES = ("members", "params", "properties")


def _is_prose(path: DataPath) -> bool:
    # The settings map each tag to its label, while an entry only lists tags.
    is_tag_label = len(path) > 1 and path[0] == "tags" and isinstance(path[1], str)
    return is_tag_label or _is_below(path, _PROSE_FIELDS)


def _is_text(path: DataPath) -> bool:
    if path[:1] == ("examples",) and path[2:] in (("type",), ("status",)):
        return False
    return _is_prose(path) or _is_below(path, _VALUE_FIELDS)


def _is_below(path: DataPath, fields: Set[str]) -> bool:
    return any(step in fields and parent not in _TABLES_OF_NAMES for parent, step in pairwise(("", *path)))


TEXT_FIELDS = TextFields(_is_text, _is_prose)
