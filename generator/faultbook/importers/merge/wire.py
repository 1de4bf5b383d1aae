"""What an error's record sends: its message with params, and its code, as far as `check` allows them."""

from collections.abc import Mapping
from typing import Any

from faultbook.common.findings import Finding, warning
from faultbook.importers.merge.entries import NO_TITLE
from faultbook.importers.placeholders import numbered_name, with_named_placeholders, without_placeholders
from faultbook.importers.records import Record, excerpt
from faultbook.registry.member_schemas.validation import misfit
from faultbook.registry.model import ProblemType, Registry
from faultbook.registry.yaml.writer import commented
from faultbook.runtime.messages import placeholders
from faultbook.runtime.problems import STANDARD_MEMBERS

_KEYWORDS = ("headers", "members")  # of `catalog.error`, beside which params are given


def add_params(record: Record, key: str, registry: Registry, findings: list[Finding]) -> None:
    """A message with placeholders becomes the `detail`."""
    data, entry = record.data, registry.entries.get(key)
    members = {name: use == "required" for name, use in data.get("members", {}).items()}
    members |= {name: False for name, member in registry.members.items() if member.common}
    members |= entry.members if isinstance(entry, ProblemType) else {}
    optional = (name for name, is_required in members.items() if not is_required)
    reserved = {name.lower() for name in (*STANDARD_MEMBERS, *_KEYWORDS, registry.code_member, *optional)}

    def named(field: str) -> dict[str, str]:
        return {
            locale: with_named_placeholders(text, reserved) for locale, text in data.get(field, {}).items()
        }

    titles, details = named("title"), named("detail")
    record.source_texts = {field: data.get(field, {}) for field in ("title", "detail")}
    if any(map(placeholders, titles.values())):
        if not details:
            details, record.source_texts["detail"] = titles, data["title"]
        stand_in = commented(key, NO_TITLE)  # for a message that is nothing but values
        data["title"] = {
            locale: without_placeholders(text) or stand_in for locale, text in data["title"].items()
        }
    if not details:
        return
    # The model is a text that someone has written, or else the source's first.
    written = getattr(entry, "detail", {}).items()
    own = {locale: text for locale, text in written if text != record.source_texts["detail"].get(locale)}
    texts = own or details
    model = next((locale for locale in registry.locales if locale in texts), next(iter(texts)))
    names = dict.fromkeys(placeholders(texts[model]))
    data["detail"] = {}
    for locale, text in details.items():
        if locale in own or names.keys() == set(placeholders(text)):
            data["detail"][locale] = text
        else:
            message = (
                f"{record.label}: the `{locale}` message is left out of `detail`, because its placeholders "
                f"differ: {excerpt(text)}, but `{model}` has {excerpt(texts[model])}"
            )
            hint = "give both the same placeholders in the source, and import it again"
            findings.append(warning("placeholder-mismatch", record.place, message, hint))
    if data["detail"] == data.get("title"):
        del data["detail"]
    if not own:
        data["params"] = {name: _param(name, record) for name in names if name not in members}


def _param(name: str, record: Record) -> dict[str, Any]:
    description = {
        locale: text
        for locale, texts in record.value_descriptions.items()
        for number, text in enumerate(texts, 1)
        if numbered_name(number) == name
    }
    return {"description": description} if description else {}


def drop_unusable_codes(errors: Mapping[str, Record], registry: Registry, findings: list[Finding]) -> None:
    owners = {code: {each.group: each.key for each in entries} for code, entries in registry.by_code.items()}
    for key, record in errors.items():
        entry = registry.entries.get(key)
        if not (code := record.data.get("code")) or getattr(entry, "code", None):
            continue
        group = key.rpartition("/")[0] or None
        by_group = owners.setdefault(code, {})
        rival = by_group.get(group) or by_group.get(None) if group else next(iter(by_group.values()), None)
        for body in record.data.get("examples", ()):  # it is sent as the other codes are
            if str(body.get(registry.code_member)) == code:
                body[registry.code_member] = registry.wire_code(code)
        bodies = [*record.data.get("examples", ()), *(entry.examples if entry else ())]
        if why := f"`{rival}` has it" if rival else _why_not_sendable(code, bodies, registry):
            del record.data["code"]
            message = f"{record.label}: the code {excerpt(code)} is left out, because {why}"
            findings.append(warning("left-out", record.place, message))
        else:
            by_group[group] = key


def _why_not_sendable(code: str, bodies: list[Any], registry: Registry) -> str | None:
    name, sent = registry.code_member, registry.wire_code(code)
    member = registry.members.get(name)
    if member and misfit(member.schema, sent):
        return f"it does not fit the schema of the member `{name}`"
    if any(body.get(name, sent) != sent for body in bodies):
        return f"an example has another `{name}`"
    return None
