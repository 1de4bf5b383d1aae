"""The kinds of change between two registries, each with how much it matters and what to do about it."""

from dataclasses import dataclass
from typing import NamedTuple

from faultbook.common.findings import Severity
from faultbook.yaml_files.document import DataPath


class ChangeKind(NamedTuple):
    """How one kind of change is reported. The severity `error` marks a breaking change."""

    severity: Severity
    message: str
    hint: str = ""


_KEEP = "keep the entry, and mark it `deprecated`"
_NEW_TYPE = "restore it, or add a new type and deprecate this one"
_NEW_MEMBER = "restore it, and add a member of another name for the new shape"

# These are the hints of `renamed`. Which one applies depends on the successor.
KEEP_URI = (
    "keep raising the old name until they are updated. To rename only the page and the exported class, "
    "delete this file instead, and write `type: {uri}` in the file of `{successor}`"
)
KEEP_CODE = "the file's name is the code that is sent: keep that name, or update the clients first"
KEEP_APART = "`{successor}` has a URI of its own: restore this entry, or update the clients first"

KINDS = {
    "type-removed": ChangeKind("error", "the type `{entry}` was removed", _KEEP),
    "code-removed": ChangeKind("error", "the asynchronous code `{entry}` was removed", _KEEP),
    "uri-changed": ChangeKind(
        "error", "the URI of `{entry}` changed from `{old}` to `{new}`", "keep it with `type: {old}`"
    ),
    "type-moved": ChangeKind(
        "error",
        "moving `{part}` to `{entry}` changed its URI from `{old}` to `{new}`",
        "keep it with `type: {old}`, or leave `deprecated: {{replaced_by: {entry}}}` in the old file",
    ),
    "base-uri-changed": ChangeKind(
        "error",
        "`base_uri` changed from `{old}` to `{new}`, and with it the URIs of {cause}",
        "restore it, or keep each type's URI with `type:`",
    ),
    "status-changed": ChangeKind("error", "the status of `{entry}` changed from {old} to {new}", _NEW_TYPE),
    "status-removed": ChangeKind(
        "error", "`{entry}` is no longer sent with {part}", "keep it in `other_statuses`"
    ),
    "retry-changed": ChangeKind(
        "error",
        "the retry policy of `{entry}` changed from `{old}` to `{new}`{cause}",
        "keep it with `retry: {old}`",
    ),
    "status-retry-changed": ChangeKind(
        "error",
        "the default retry policy of status {part} changed from `{old}` to `{new}`",
        "clients apply it to types that they do not know: restore it, and set `retry` in single entries",
    ),
    "header-removed": ChangeKind(
        "error", "`{entry}` no longer declares the header `{part}`", "keep sending it"
    ),
    "member-removed": ChangeKind("error", "`{entry}` no longer has the member `{part}`", "keep sending it"),
    "member-withdrawn": ChangeKind("error", "the member `{part}` was removed", "keep sending it"),
    "member-not-common": ChangeKind(
        "error", "`{part}` is no longer common, which removes it from {cause}", "restore `common: true`"
    ),
    "member-optional": ChangeKind(
        "error",
        "the member `{part}` of `{entry}` is no longer required",
        "clients rely on it: keep it required",
    ),
    "member-type-changed": ChangeKind(
        "error", "the type of `{part}` changed from `{old}` to `{new}`", _NEW_MEMBER
    ),
    "property-optional": ChangeKind(
        "error", "`{part}` is no longer required", "clients rely on it: keep it required"
    ),
    "param-removed": ChangeKind("error", "`{entry}` no longer has the param `{part}`", "keep sending it"),
    "param-renamed": ChangeKind(
        "error", "the param `{old}` of `{entry}` is now `{new}`", "clients read it by name: keep `{old}`"
    ),
    "param-retyped": ChangeKind(
        "error", "in `{entry}`, the type of the param `{part}` changed from `{old}` to `{new}`", _NEW_TYPE
    ),
    "code-changed": ChangeKind("error", "the code of `{entry}` changed from `{old}` to `{new}`", _NEW_TYPE),
    "code-withdrawn": ChangeKind(
        "error", "`{entry}` no longer has the code `{old}`", "keep it with `code: {old}`"
    ),
    "code-member-changed": ChangeKind(
        "error", "codes are now sent in `{new}`, not in `{old}`", "keep it with `code_member: {old}`"
    ),
    "field-error-removed": ChangeKind(
        "error", "the field error `{part}` was removed", "clients branch on it: keep its row"
    ),
    "idempotency-withdrawn": ChangeKind(
        "error",
        "`{old}` is no longer the idempotency header",
        "clients retry writes with it: keep honouring it",
    ),
    "idempotency-method-removed": ChangeKind(
        "error",
        "the idempotency header is no longer honoured on {part}",
        "clients retry with it: keep honouring it",
    ),
    "idempotency-quoting-changed": ChangeKind(
        "error",
        "an idempotency key is now written as `{new}`, not as `{old}`",
        "released clients send the old form: keep honouring it",
    ),
    "locale-removed": ChangeKind(
        "error", "the locale `{part}` was removed", "links lead to its pages: keep it"
    ),
    "first-locale-changed": ChangeKind(
        "error",
        "the first locale, which responses are sent in, changed from `{old}` to `{new}`",
        "keep `{old}` first in `locales`",
    ),
    "title-changed": ChangeKind(
        "warning",
        "the wire title of `{entry}` changed from `{old}` to `{new}`",
        "clients should not branch on a title, but some do",
    ),
    "slug-changed": ChangeKind(
        "warning",
        "`{old}` is now `{entry}` with the same URI, which moves its page and renames its exported class",
        "keep the file's name if links or code use it",
    ),
    "group-changed": ChangeKind(
        "warning",
        "`{old}` is now `{entry}` and is sent as before, but its page, its class and its `--group` change",
        "leave the file where it was if links or code use it",
    ),
    "renamed": ChangeKind(
        "warning",
        "`{entry}` was renamed to `{new}`, which released clients do not recognise as `{entry}`",
        "{cause}",
    ),
    "successor-changed": ChangeKind(
        "warning",
        "`{entry}` is no longer an earlier name of `{old}`, so code that catches one misses the other",
        "keep only `deprecated: {{replaced_by: {old}}}` in its file",
    ),
    "code-shared": ChangeKind(
        "warning",
        "the code `{part}` meant `{entry}`, and now fits {cause}, so it identifies none of them",
        "give the others a code of their own, unless every client and server is exported with `--group`",
    ),
    "export-renamed": ChangeKind(
        "warning",
        "`{old}` is now `{new}` in {cause}",
        "code that uses it stops working. Names that give one identifier are all renamed: keep them apart",
    ),
    "export-removed": ChangeKind(
        "warning",
        "`{old}` is gone from {cause}",
        "code that uses it stops working: keep `{part}` defined as it was",
    ),
    "member-required": ChangeKind(
        "warning",
        "`{entry}` now requires the member `{part}`, which servers must give",
        "pass it wherever the error is raised, before a server gets this catalog",
    ),
    "member-type-narrowed": ChangeKind(
        "warning",
        "the type of `{part}` narrowed from `{old}` to `{new}`, so servers refuse some old values",
        "correct the values wherever it is given, before a server gets this catalog",
    ),
    "code-fixed": ChangeKind(
        "warning",
        "servers can no longer choose the value of `{part}` in {cause}, because it holds the type's code",
        "stop passing it wherever those are raised, before a server gets this catalog",
    ),
    "code-member-reassigned": ChangeKind(
        "warning",
        "clients now read an error's `code` from `{new}`, and no longer from the member `{old}`",
        "keep it with `code_member: {old}`",
    ),
    "param-added": ChangeKind(
        "warning",
        "`{entry}` has a new param, `{part}`, which servers must give",
        "pass it wherever the error is raised, before a server gets this catalog",
    ),
    "sunset-advanced": ChangeKind(
        "warning",
        "the sunset of `{entry}` was brought forward from {old} to {new}",
        "clients have planned for {old}: keep that date",
    ),
    "member-values-changed": ChangeKind(
        "warning",
        "the values that `{part}` may have changed ({cause})",
        "make sure that clients can read them",
    ),
    "member-not-compared": ChangeKind(
        "warning", "the schema of `{part}` changed, and was not compared: {cause}", "compare the two by hand"
    ),
    "retry-stricter": ChangeKind(
        "warning",
        "released clients do not know `{entry}` with status {part}, and retry it as `{old}`, not `{new}`",
        "use a status whose policy is as strict, or update the clients before it is sent",
    ),
    "framework-type-changed": ChangeKind(
        "warning",
        "the adapters now send a framework's own `{part}` errors as `{new}`, not `{old}`",
        "they choose by name, and never a deprecated type: keep the old one with their `types` option",
    ),
    "type-added": ChangeKind("note", "the type `{entry}` was added"),
    "code-added": ChangeKind("note", "the asynchronous code `{entry}` was added"),
    "deprecated": ChangeKind("note", "`{entry}` was deprecated"),
    "undeprecated": ChangeKind("note", "`{entry}` is no longer deprecated"),
    "code-moved": ChangeKind("note", "`{entry}` is now an earlier name of `{new}`, and is sent as before"),
    "sunset-set": ChangeKind("note", "the sunset of `{entry}` is now {new}"),
    "sunset-removed": ChangeKind("note", "`{entry}` no longer has a sunset"),
    "code-assigned": ChangeKind("note", "`{entry}` now has the code `{new}`"),
    "field-error-added": ChangeKind("note", "the field error `{part}` was added"),
    "status-added": ChangeKind("note", "`{entry}` may now be sent with {part} too"),
    "header-added": ChangeKind("note", "`{entry}` now declares the header `{part}`"),
    "member-added": ChangeKind("note", "`{entry}` now has the member `{part}`"),
    "request-id-required": ChangeKind("note", "`{entry}` now requires `{part}`, which the adapters fill in"),
    "param-now-member": ChangeKind("note", "the param `{part}` of `{entry}` is now a required member"),
    "member-now-param": ChangeKind("note", "the required member `{part}` of `{entry}` is now a param"),
    "member-defined": ChangeKind("note", "the member `{part}` was added"),
    "member-common": ChangeKind("note", "the member `{part}` may now appear on every problem"),
    "property-required": ChangeKind("note", "`{part}` is now required"),
    "member-values-added": ChangeKind("note", "`{part}` may have further values"),
    "member-narrowed": ChangeKind("note", "`{part}` may have fewer values"),
    "idempotency-added": ChangeKind("note", "`{new}` is now honoured on {part}"),
    "locale-added": ChangeKind("note", "the locale `{part}` was added"),
    "pages-moved": ChangeKind(
        "note", "`base_uri` changed from `{old}` to `{new}`, but every type keeps its URI"
    ),
    "text-changed": ChangeKind("note", "the documentation of `{entry}` changed: {cause}"),
    "settings-text-changed": ChangeKind("note", "the text of `{part}` changed"),
}


@dataclass(frozen=True, slots=True)
class Change:
    """One thing that differs between the baseline and the registry."""

    kind: str  # This is a key of `KINDS`.
    key: str = ""  # This is the entry's key, or empty for a change to the settings.
    part: str = ""  # This names the member, param, header, status, method, locale or earlier slug.
    old: str = ""
    new: str = ""
    at: DataPath = ()  # This is the changed value's path in the entry's file, or in the settings.
    # The remaining fields explain the change. They may depend on other changes, so the id leaves them out.
    cause: str = ""
    values: tuple[str, ...] = ()  # These are the values that an `enum` lost or gained.
    successor: str = ""  # This is the key that a removed entry was probably renamed to.

    @property
    def id(self) -> str:
        """The text by which a team accepts this change.

        It is the same whichever baseline shows the change.
        """
        return ":".join(filter(None, (self.kind, self.key, self.part, self.old, self.new)))

    @property
    def is_breaking(self) -> bool:
        return KINDS[self.kind].severity == "error"

    @property
    def can_fail(self) -> bool:
        """Whether the change fails a run with `--strict`, unless it is accepted."""
        return KINDS[self.kind].severity != "note"
