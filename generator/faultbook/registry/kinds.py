"""The kinds of value that fields hold."""

from collections.abc import Mapping
from types import NoneType
from typing import Any

from faultbook.registry.fields import Items, Kind, Line, Localised, LocalisedItems, defined
from faultbook.runtime import messages

_STRING = {"type": "string"}
_STRING_OR_NULL = {"type": ["string", "null"]}
_BOOLEAN = {"type": "boolean"}

NAME_PATTERN = "[A-Za-z0-9._-]+"


class _MemberUses(Kind):
    """Each member's name, to whether it is required."""

    def read(self, written: list[str] | dict[str, Any], first_locale: str) -> dict[str, bool]:
        uses = written if isinstance(written, dict) else dict.fromkeys(written)
        return {name: use in ("required", {"required": True}) for name, use in uses.items()}

    def write(self, value: Mapping[str, bool]) -> dict[str, str]:
        return {name: "required" if is_required else "optional" for name, is_required in value.items()}

    def load(self, stored: dict[str, Any]) -> dict[str, bool]:
        return {name: use["required"] for name, use in stored.items()}

    def dump(self, value: Mapping[str, bool]) -> dict[str, Any]:
        return {name: {"required": is_required} for name, is_required in value.items()}


class _Status(Kind):
    def read(self, written: float, first_locale: str) -> int:
        return int(written)  # JSON Schema takes 404.0 for an integer


class _Examples(Kind):
    def __init__(self, title: str, /, **types: str) -> None:
        properties = {name: {"type": json_type} for name, json_type in types.items()}
        written = {"type": "array", "items": {"title": title, "type": "object", "properties": properties}}
        super().__init__(written, {"type": "array", "minItems": 1, "items": {"type": "object"}})

    def load(self, stored: list[Any]) -> tuple[Any, ...]:
        return tuple(stored)


PLAIN_TEXT = Localised(is_markdown=False)
MARKDOWN = Localised(is_markdown=True)
MARKDOWN_ITEMS = LocalisedItems()

LABELS = Items(Line(defined("line"), _STRING))
REFERENCE = Kind(defined("reference"), _STRING_OR_NULL, NoneType)
REFERENCES = Items(Kind(defined("reference"), _STRING))
HEADER = Kind(defined("header"), _STRING_OR_NULL, NoneType)
HEADERS = Items(Kind(defined("header"), _STRING), examples=[["Retry-After"]])
STATUS = _Status(defined("status"), defined("status"))
STATUSES = Items(STATUS)
RETRY_POLICY = Kind(defined("retry"), defined("retry"))
FLAG = Kind({**_BOOLEAN, "default": False}, _BOOLEAN, bool)
ANY_VALUE = Kind({}, {}, NoneType)
JSON_SCHEMA = Kind({"type": "object", "examples": [{"type": "string"}]}, {"type": "object"}, dict)
DATE_OR_VERSION = Kind({"examples": ["2027-01-31"], **defined("line")}, _STRING_OR_NULL, NoneType)

DATE = Kind(
    {"title": "a date", **_STRING, "pattern": "^[0-9]{4}-[0-9]{2}-[0-9]{2}$", "examples": ["2027-06-30"]},
    _STRING_OR_NULL,
    NoneType,
)
CODE = Kind(
    {"title": "text on one line", **_STRING, "pattern": r"^\S([^\x00-\x1f]*\S)?$", "examples": ["E1001"]},
    _STRING_OR_NULL,
    NoneType,
)
CODE_MEMBER = Line({**defined("line"), "default": "code"}, _STRING, lambda: "code")
PARAM_SCHEMA = Kind({"type": "object", "default": _STRING}, {"type": "object"}, _STRING.copy)
PARAM_NAME = {"title": "a name of ASCII letters, digits and `_`", **_STRING, "pattern": f"^{messages.NAME}$"}
GROUP_NAME = {"title": "a sub-folder's name", "pattern": f"^{NAME_PATTERN}$"}

FILE_NAME = Kind(None, {**_STRING, "pattern": f"^{NAME_PATTERN}$"})
SLUG = Kind(None, {**_STRING, "pattern": f"^({NAME_PATTERN}/)?{NAME_PATTERN}$"})
GROUP = Kind(None, {**FILE_NAME.stored, **_STRING_OR_NULL}, NoneType)
DERIVED_FLAG = Kind(None, _BOOLEAN, bool)
DERIVED_TEXT = Kind(None, _STRING)
OPTIONAL_DERIVED_TEXT = Kind(None, _STRING_OR_NULL, NoneType)
PATHS = Items(Kind(defined("line"), _STRING), examples=[["../api/openapi.yaml"]])
PAGES = Kind(None, defined("text"))
API_NAME = Line({"examples": ["Acme API"], **defined("line")}, _STRING)
BASE_URI = Kind(
    {
        "title": "an http or https URL that ends with `/`, without a query or fragment",
        **_STRING,
        "pattern": r'^https?://[^\s/?#<>"\\]+/([^\s/?#<>"\\]+/)*$',
        "examples": ["https://docs.acme.example/errors/"],
    },
    _STRING,
)
TYPE_URI = Kind(
    {
        "title": "a URI without spaces",
        **_STRING,
        "pattern": r'^[^\s<>"\\\x00-\x1f\x7f]+$',
        "examples": ["urn:acme:problem:out-of-credit"],
    },
    _STRING,
)
LOCALES = Items(Kind(defined("locale"), _STRING), minItems=1, examples=[["en", "ja"]])
LOCALES.stored = {**LOCALES.stored, "minItems": 1}
METHODS = Items(Kind({"enum": ["POST", "PATCH", "PUT", "DELETE"]}, _STRING), minItems=1, default=["POST"])
MEMBER_USES = _MemberUses(
    {
        "type": ["array", "object"],
        "items": defined("line"),
        "uniqueItems": True,
        "additionalProperties": {
            "title": "`required` or `optional`",
            "type": ["string", "object", "null"],
            "pattern": "^(required|optional)$",
            "additionalProperties": False,
            "properties": {
                "required": {"description": "True if every occurrence carries the member.", **_BOOLEAN}
            },
        },
    },
    {
        "type": "object",
        "additionalProperties": {
            "type": "object",
            "required": ["required"],
            "properties": {"required": _BOOLEAN},
        },
    },
    dict,
)
PROBLEM_EXAMPLES = _Examples(
    "an example body", type="string", title="string", status="integer", detail="string", instance="string"
)
ASYNC_EXAMPLES = _Examples(
    "an example error", code="string", title="string", detail="string", next_action="string"
)
