"""What every kind of source is read into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from faultbook.findings import Finding, Place, warning
from faultbook.model import Registry
from faultbook.schemas import FileKind
from faultbook.text.cjk import unwrap

PLAIN_FIELDS = ("title", "detail", "next_action")
_EXCERPT_LENGTH = 80


@dataclass(frozen=True)
class Options:
    """What the command line and the project say about one source."""

    locales: tuple[str, ...]  # the registry's
    locale: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # `--map`
    encoding: str | None = None


@dataclass(slots=True)
class Record:
    """One error as a source tells it. It has a code, a type URI, or both."""

    place: Place
    code: str | None = None
    type: str | None = None
    kind: FileKind = "problem"
    statuses: tuple[int, ...] = ()
    texts: dict[tuple[str, str], str | tuple[str, ...]] = field(default_factory=dict)  # by field and locale
    # By locale: text that can serve as the title where nothing gives one.
    spare_titles: dict[str, str] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)  # `headers`, `related` and `tags`
    values: dict[str, Any] = field(default_factory=dict)  # `retry` and `deprecated`
    members: dict[str, bool] = field(default_factory=dict)  # name to "is required"
    definitions: dict[str, "Definition"] = field(default_factory=dict)
    examples: list[dict[str, Any]] = field(default_factory=list)

    @property
    def label(self) -> str:
        return excerpt(self.code or self.type)

    def set_text(self, name: str, locale: str, text: object) -> None:
        """In the form that the loader resolves it to, so that the two can be compared."""
        if isinstance(text, str) and (text := text.replace("\r\n", "\n").replace("\r", "\n").strip()):
            self.texts[name, locale] = unwrap(text) if name in PLAIN_FIELDS else text


@dataclass(slots=True)
class Definition:
    """An extension member."""

    schema: Mapping[str, Any]
    description: Mapping[str, str] = field(default_factory=dict)
    example: Any = None
    common: bool = False
    is_declared: bool = True  # False where the schema only follows from a value


@dataclass
class Source:
    file: str
    kind: str
    records: list[Record] = field(default_factory=list)
    skipped: list[Finding] = field(default_factory=list)  # one for each record that cannot be an entry
    findings: list[Finding] = field(default_factory=list)
    catalog: Registry | None = None

    def skip(self, place: Place, reason: str, hint: str = "") -> None:
        self.skipped.append(warning("skipped", place, reason, hint))


def excerpt(value: object) -> str:
    """In backticks, on one line and short, for a message."""
    text = " ".join((" / ".join(map(str, value)) if isinstance(value, tuple) else str(value)).split())
    return f"`{text[:_EXCERPT_LENGTH]}…`" if len(text) > _EXCERPT_LENGTH else f"`{text}`"


def where(place: Place) -> str:
    return f"{place.file}:{place.line}"
