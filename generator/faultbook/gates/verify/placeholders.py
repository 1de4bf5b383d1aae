"""Finding the placeholders that a server has sent without filling them."""

from collections.abc import Iterable, Mapping
from typing import Any

from faultbook.runtime.core.messages import as_text, fill, placeholders

# These members hold messages, so braces in them did not come from a value.
_TEXT_MEMBERS = ("title", "detail", "next_action", "errors")


class PlaceholderCheck:
    """Finds the placeholders of the registry's `messages` in a text that a server sent.

    A server may write a text of its own, so each of `value_names` counts as a placeholder too.
    """

    def __init__(self, messages: Iterable[str], value_names: Iterable[str] = ()) -> None:
        messages = list(messages)
        names = {*value_names, *(name for message in messages for name in placeholders(message))}
        filled = [fill(message, dict.fromkeys(names, " ")) for message in messages]
        # This counts how often each name is in braces on purpose, because a message writes it as `\{name}`.
        self._literals = {
            name: max((text.count(f"{{{name}}}") for text in filled), default=0) for name in sorted(names)
        }

    def unfilled(self, text: str, members: Mapping[str, Any]) -> list[str]:
        """List the names that `text` has in braces, unless one of the `members` beside it put them there."""
        names = [name for name, literals in self._literals.items() if text.count(f"{{{name}}}") > literals]
        if not names:
            return names
        values = [as_text(value) for member, value in members.items() if member not in _TEXT_MEMBERS]
        return [name for name in names if not any(f"{{{name}}}" in value for value in values)]
