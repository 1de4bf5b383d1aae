"""Every rule that `check` reports, with what it finds. The manual's table of rules is made from this."""

from enum import StrEnum
from typing import Self

from faultbook.common.findings import Severity


class Rule(StrEnum):
    """A rule's name, with its usual `level`. The settings can change any level but `error`."""

    about: str
    level: Severity

    def __new__(cls, name: str, about: str = "", level: Severity = "error") -> Self:
        rule = str.__new__(cls, name)
        rule._value_, rule.about, rule.level = name, about, level
        return rule

    ACCIDENTAL_ANCHOR = "accidental-anchor", "Text starts with `&`, so YAML drops its first word."
    ACCIDENTAL_COMMENT = (
        "accidental-comment",
        "YAML cuts unquoted text at a `#`, as in `Max # of items`. With no space after it, this is an error.",
        "warning",
    )
    API_DOCUMENT = "api-document", "A file in the `openapi` setting is not a readable OpenAPI 3 document."
    BASE_URI_OUTSIDE_SITE = "base-uri-outside-site", "The type URIs do not lie under the site's `site_url`."
    BRACES = "braces", "Text starts with `{` and has no quotes, so YAML reads it as a mapping."
    BROKEN_LINK = (
        "broken-link",
        "A link leads to no page of the site. In a guide under `docs/<locale>/`, this is an error.",
        "warning",
    )
    BULLET = "bullet", "A list's item starts with `・`, or with `-` and no space."
    DEPRECATED_TYPE = "deprecated-type", "An OpenAPI operation returns a deprecated type.", "warning"
    DUPLICATE_CODE = "duplicate-code", "Two entries of one group have the same code."
    DUPLICATE_KEY = "duplicate-key", "A key appears twice in one mapping."
    DUPLICATE_URI = "duplicate-uri", "Two entries have the same type URI."
    EMPTY_FILE = "empty-file", "A file of the registry holds nothing."
    ENCODING = "encoding", "A file is neither UTF-8 nor UTF-16."
    EXAMPLE_MISMATCH = "example-mismatch", "An example disagrees with its entry, or with a member's schema."
    FIELDS_AS_TEXT = (
        "fields-as-text",
        "The validation type cannot list rejected fields in `errors`.",
        "warning",
    )
    FLOW_COMMA = (
        "flow-comma",
        "A comma splits unquoted text, as in `[Wait, then retry]`. Between braces, this is always an error.",
        "warning",
    )
    FULL_WIDTH_COLON = "full-width-colon", "A key is followed by `：` instead of `:`."
    FULL_WIDTH_COMMA = "full-width-comma", "Items are separated by `、` instead of `,`."
    FULL_WIDTH_SPACE = "full-width-space", "A line is indented with a full-width space."
    GUIDE_DIRECTIVE = "guide-directive", "A guide's `{{ faultbook:... }}` is unknown, misplaced or malformed."
    I18N_PLUGIN = "i18n-plugin", "The site has another plugin that makes its languages."
    INCOMPLETE_EXAMPLE = "incomplete-example", "No example can be made for a required member.", "warning"
    INPUT_PLACEHOLDER = "input-placeholder", "A field error's message would quote the rejected value."
    INTERNAL_MARK = (
        "internal-mark",
        "An `x-internal` is neither `true` nor `false`, or stands where it hides nothing.",
        "warning",
    )
    INTERNAL_TARGET = "internal-target", "A public link, directive or `replaced_by` names an internal entry."
    INVALID_CODE = "invalid-code", "A code does not fit the schema of the member that carries it."
    INVALID_SCHEMA = "invalid-schema", "The schema of a member or a param is not a usable JSON Schema."
    INVALID_SLUG = "invalid-slug", "A file's or a group's name cannot be part of a URL."
    INVALID_TYPE = "invalid-type", "An entry's type is `about:blank`, which means that it has none."
    INVALID_VALUE = "invalid-value", "A field has a value that it does not allow."
    LIMIT = "limit", "A file is too large, or is nested too deeply."
    LOCALE_SUFFIX = "locale-suffix", "A translated guide is named like `guide.ja.md`.", "warning"
    MEMBER_NAME = "member-name", "RFC 9457 advises against a member's or param's name, such as `id`.", "note"
    MISSING_FIELD = "missing-field", "A required field is absent."
    MISSING_SETTINGS = "missing-settings", "There is no `registry/registry.yaml`."
    MISSING_SPACE = "missing-space", "A key's colon has no space after it, as in `en:text`."
    MISSING_TRANSLATION = "missing-translation", "A text is absent in one of the locales.", "warning"
    MISSING_WIRE_TITLE = "missing-wire-title", "An entry has no title in the first locale, which is sent."
    PLACEHOLDER_MISMATCH = "placeholder-mismatch", "A translation has other placeholders than its source."
    PUBLISHED_KEY = "published-key", "An `x-` key is published, as a name or inside data.", "note"
    RELATIVE_TYPE = "relative-type", "A type URI has no scheme, so it varies with the request.", "warning"
    REPLACEMENT_CYCLE = "replacement-cycle", "A chain of `replaced_by` goes in a circle."
    RESERVED_MEMBER = "reserved-member", "A member or param has a name that another member already has."
    RESERVED_PATH = "reserved-path", "Two files would be published at the same address."
    RESERVED_SLUG = "reserved-slug", "The site needs an entry's path for a guide, a group or its own files."
    SEVERAL_DOCUMENTS = "several-documents", "A file holds more than one YAML document."
    SITE_CONFIG = "site-config", "The site's configuration cannot be read, or does not fit the registry."
    SLUG_COLLISION = "slug-collision", "Two files' names differ only in letter case, or in their suffix."
    STALE_TRANSLATION = "stale-translation", "A text changed after its translation was accepted.", "warning"
    STRAY_FILE = "stray-file", "A file would be ignored where it is. A README and hidden files are fine."
    SUNSET_PASSED = "sunset-passed", "A deprecated entry's `sunset` is in the past.", "warning"
    SYNTAX = "syntax", "A file is not valid YAML, or a guide's front matter is broken."
    TRANSLATION_STATE = "translation-state", "The lock file of translations is damaged.", "warning"
    UNKNOWN_FIELD = "unknown-field", "A file has a field that its kind of file does not have."
    UNKNOWN_GROUP = "unknown-group", "The settings describe a group that has no entry.", "warning"
    UNKNOWN_LOCALE = (
        "unknown-locale",
        "A folder of guides is in a locale that is not listed. For an entry's text, this is always an error.",
        "warning",
    )
    UNKNOWN_MEMBER = "unknown-member", "An entry lists a member that the settings do not define."
    UNKNOWN_PLACEHOLDER = "unknown-placeholder", "A `{word}` names no value, or is in a title.", "warning"
    UNKNOWN_TARGET = "unknown-target", "`related` or `replaced_by` names no entry."
    UNKNOWN_TYPE = (
        "unknown-type",
        "An OpenAPI response has an unregistered type. In `x-problem-types`, this is always an error.",
        "warning",
    )
    UNPUBLISHED_NOTE = "unpublished-note", "Nothing uses an `x-` row of the settings' tables.", "warning"
    UNREADABLE_FILE = "unreadable-file", "A file cannot be read, or is not a regular file."
    UNRESOLVED_REFERENCE = "unresolved-reference", "An OpenAPI document's `$ref` leads nowhere.", "warning"
    WINDOWS_NAME = "windows-name", "Windows refuses a file's name, such as `con` or `aux`.", "warning"
    WRONG_TYPE = "wrong-type", "A value is of the wrong kind, such as a list where text is due."
