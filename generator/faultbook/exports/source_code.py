"""Generating source code in which the registry's text stays text."""

import json
import re
from collections.abc import Callable
from typing import Any

from faultbook.common.templating import BUILT_IN, jinja_environment

# What ends a line in some language, or makes code read differently from how it runs.
_INVISIBLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]")
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def visible(text: str) -> str:
    return _INVISIBLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def quoted(value: object) -> str:
    """JSON, which is a literal in TypeScript, and for a string in Python too."""
    return visible(_ENCODER.encode(value))


def render_source(template: str, filters: dict[str, Callable[..., str]], **values: Any) -> bytes:
    # Always our own templates: code that must agree with the runtime is not a project's to override.
    environment = jinja_environment([BUILT_IN / "exports"], lstrip_blocks=True)
    environment.filters |= {"quoted": quoted, **filters}
    return environment.get_template(template).render(values).encode()
