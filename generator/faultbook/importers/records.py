"""The records that every kind of source is read into."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from faultbook.common.files import with_newlines
from faultbook.common.findings import Finding, Place, warning
from faultbook.registry.fields import ValueKind, file_fields
from faultbook.registry.kinds import Localised
from faultbook.registry.model import ASYNC_PREFIX, RECORD_CLASSES, Entry, FileKind, Registry
from faultbook.runtime.core.json_types import JSON_TYPES
from faultbook.runtime.core.problems import STANDARD_MEMBERS

SUB_ERRORS = re.compile(r"(?i)sub[-_]?(class|code|error|type)(e?s)?|children")  # the keys that hold them

_EXCERPT_LENGTH = 80


@dataclass(frozen=True)
class Options:
    """What the command line and the project say about one source."""

    locales: tuple[str, ...]  # the registry's
    locale: str | None = None
    columns: tuple[tuple[str, str], ...] = ()  # `--map`: each field, and its column
    encoding: str | None = None
    records: str | None = None
    placeholders: str | None = None  # the one style of its placeholders, by example, such as `{0}`
    pattern: str | None = None  # a regular expression whose matches are the rows


@dataclass(slots=True)
class SourceRecord:
    """One error as a source tells it: a partial entry. It has a name, a `type`, or both."""

    place: Place
    name: str | None = None  # what the source calls it, such as its code
    kind: FileKind = "problem"
    # As in a registry file. Texts are by locale, and `members` is a mapping.
    data: dict[str, Any] = field(default_factory=dict)
    # By locale: titles that were made from other text. They fill a gap, and never replace a title.
    spare_titles: dict[str, str] = field(default_factory=dict)
    definitions: dict[str, "MemberDefinition"] = field(
        default_factory=dict
    )  # of its members, for the settings
    group: str | None = None
    key: str = ""  # of its entry, once that is chosen
    source_key: str = ""  # what the other records of a catalog call it
    is_native: bool = False  # its placeholders are already spelled as in a registry
    value_descriptions: dict[str, list[str]] = field(default_factory=dict)  # by locale, then by position
    # A retry policy that may come from its status. It is written only if the entry would get another.
    resolved_retry: str | None = None
    code_holder: str = (
        ""  # the key of another entry that has its code, while its own entry has a different one
    )

    @property
    def key_prefix(self) -> str:
        """Return what comes before the name in its entry's key, such as `async/billing/`."""
        return ("" if self.kind == "problem" else ASYNC_PREFIX) + (f"{self.group}/" if self.group else "")

    @property
    def type(self) -> str | None:
        return self.data.get("type")

    @property
    def identities(self) -> list[str]:
        """List all that the error is known by: its name, its code and its type."""
        return list(dict.fromkeys(filter(None, (self.name, self.data.get("code"), self.type))))

    @property
    def label(self) -> str:
        return excerpt(self.name or self.type)

    @property
    def statuses(self) -> tuple[int, ...]:
        return (self.data["status"], *self.data.get("other_statuses", ())) if "status" in self.data else ()

    @statuses.setter
    def statuses(self, statuses: tuple[int, ...]) -> None:
        if statuses:
            self.data["status"] = statuses[0]
        if len(statuses) > 1:
            self.data["other_statuses"] = list(statuses[1:])

    @property
    def locales(self) -> list[str]:
        """List the locales of all its texts, with repeats."""
        texts = (value for name, value in self.data.items() if isinstance(self.kind_of(name), Localised))
        deprecated = self.data.get("deprecated")
        note = deprecated.get("note", {}) if isinstance(deprecated, dict) else {}
        return [locale for by_locale in (*texts, note, self.value_descriptions) for locale in by_locale]

    @property
    def is_earlier_name(self) -> bool:
        deprecated = self.data.get("deprecated")
        return "title" not in self.data and isinstance(deprecated, dict) and "replaced_by" in deprecated

    def kind_of(self, name: str) -> ValueKind:
        return file_fields(RECORD_CLASSES[self.kind])[name].kind

    def set_text(self, name: str, locale: str, text: object) -> None:
        """Store a text as the loader would read it, so that it can be compared with an entry's."""
        if isinstance(text, str) and (text := with_newlines(text).strip()):
            self.data.setdefault(name, {}).update(self.kind_of(name).read(text, locale))

    def add_member(self, name: str, definition: "MemberDefinition", *, is_required: bool = False) -> None:
        self.definitions[name] = definition
        self.data.setdefault("members", {})[name] = "required" if is_required else "optional"

    def drop_members(self, names: Iterable[str]) -> None:
        for name in names:
            self.definitions.pop(name, None)
            self.data.get("members", {}).pop(name, None)

    def add_tags(self, tags: Iterable[str]) -> None:
        self.data["tags"] = list(dict.fromkeys(filter(None, (*self.data.get("tags", ()), *tags))))


@dataclass(slots=True)
class MemberDefinition:
    """What a source says about an extension member."""

    schema: Mapping[str, Any]
    description: Mapping[str, str] = field(default_factory=dict)
    example: Any = None
    is_declared: bool = True  # False where the schema only follows from a value


@dataclass
class Source:
    file: str
    kind: str
    records: list[SourceRecord] = field(default_factory=list)
    skipped: list[Finding] = field(default_factory=list)  # one for each record that cannot be an entry
    skipped_names: dict[Finding, Sequence[str]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    catalog: Registry | None = None
    layouts: list[str] = field(default_factory=list)  # where each table is, and what its columns became
    # The styles of placeholder that the file's format or language allows, by example. Empty allows any.
    placeholder_styles: tuple[str, ...] = ()
    requested_style: str | None = None  # what `--placeholders` says, which overrides those
    # From a gettext file: by locale, each source message with its translation.
    translations: dict[str, dict[str, str]] = field(default_factory=dict)

    def skip(self, place: Place, reason: str, hint: str = "", *, names: Sequence[str] = ()) -> None:
        """Report a record that cannot be an entry. `--only` and `--exclude` go by its `names`."""
        self.skipped.append(finding := warning("skipped", place, reason, hint))
        if names:
            self.skipped_names[finding] = names


def without_fixed_members(body: Mapping[str, Any], entry: Entry, registry: Registry) -> dict[str, Any]:
    """Return an example body without the members that the loader would add to it."""
    fixed = registry.fixed_members(entry)
    return {name: value for name, value in body.items() if value not in fixed.get(name, [])[:1]}


def is_extension(name: str) -> bool:
    return name.lower() not in STANDARD_MEMBERS and bool(name.strip()) and name != "<<"


def definition_from_value(value: Any) -> MemberDefinition:
    return MemberDefinition({} if value is None else {"type": JSON_TYPES[type(value)]}, is_declared=False)


def excerpt(value: object) -> str:
    """Quote a value for a finding: in backticks, on one line, and cut short."""
    value = str(value).lower() if isinstance(value, bool) else value
    text = " ".join((" / ".join(map(str, value)) if isinstance(value, tuple | list) else str(value)).split())
    return f"`{text[:_EXCERPT_LENGTH]}…`" if len(text) > _EXCERPT_LENGTH else f"`{text}`"


def where(place: Place) -> str:
    return f"{place.file}:{place.line}"
