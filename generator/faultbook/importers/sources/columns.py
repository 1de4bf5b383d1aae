"""Which column of a table holds which field."""

import re
import shlex
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus

from faultbook.common.findings import UserError
from faultbook.common.suggest import did_you_mean, listed
from faultbook.importers.records import Options, excerpt
from faultbook.importers.sources.cells import RETRY_POLICIES, is_blank, is_status, is_uri, yes_or_no
from faultbook.importers.sources.languages import locale_named, locale_of_texts
from faultbook.registry.fields import file_fields
from faultbook.registry.kinds import Localised
from faultbook.registry.loader.discover import is_valid_name
from faultbook.registry.model import ProblemType

TEXT_FIELDS = tuple(
    name for name, each in file_fields(ProblemType).items() if isinstance(each.kind, Localised)
)
FIELDS = ("code", "slug", "type", "status", *TEXT_FIELDS, "params", "retry", "deprecated", "tags")
KEY = "key"  # the column for a record's name in its mapping
OF_SEVERAL_COLUMNS = ("tags", "deprecated")
_IDENTITIES = {("code", None), ("slug", None), ("type", None)}

# Best first, without any "error" before them. `name` and `message` are settled by what else there is.
_NAMES = {
    **{name: name.replace("_", "") for name in TEXT_FIELDS},
    "code": """code slug codes cd コード メッセージid メッセージコード messageid messagecode msgid key キー
        identifier 識別子 id 障害コード""",
    "type": "type typeuri problemtype uri タイプ",
    "status": """httpstatus httpstatuscode httpcode httpresponsecode statuscode status statuses statuscodes
        http responsecode httpステータス httpステータスコード httpコード ステータスコード ステータス
        レスポンスコード""",
    "title": "title summary shortdescription shortmessage タイトル 件名 概要",
    "name": "name constant 名 名称 名前",
    "message": """message messages msg text usermessage defaultmessage messagetext messagetemplate template
        メッセージ メッセージ内容 メッセージ本文 表示メッセージ 文言""",
    "description": """description desc longdescription explanation meaning details
        説明 詳細 内容 意味 解説 詳細説明""",
    "causes": """causes cause possiblecauses possiblecause rootcause reason reasons condition when
        原因 発生原因 考えられる原因 発生条件 条件 理由""",
    "resolution": """resolution solution solutions fix howtofix remedy remediation action recommendedaction
        suggestedaction useraction whattodo troubleshooting workaround recovery suggestion
        対処 対処方法 対処法 対応 対応方法 対策 解決策 解決方法 処置""",
    "params": "argdescriptions argumentdescriptions paramdescriptions parameterdescriptions",
    "retry": """retry retrypolicy retryable retriable isretryable canretry shouldretry
        リトライ リトライ可否 リトライ可 再試行 再試行可否 再試行可""",
    "deprecated": """deprecated isdeprecated deprecation deprecatedsince versiondeprecated obsolete
        非推奨 廃止 廃止予定""",
    "tags": "tags tag category タグ カテゴリ カテゴリー 分類",
}
_MEANINGS = {name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())}
_MEANINGS |= {"": ("name", 90), "番号": ("code", 91), "number": ("code", 91), "no": ("code", 91)}
_OF_ERRORS = re.compile("(?i)code|err|problem|コード|エラー|メッセージ")
_HTTP_CODES = {str(status.value) for status in HTTPStatus}
_WORDS = re.compile(
    r"[A-Z]?[a-z0-9]+|[A-Z0-9]+(?![a-z])|日本語|英語|中国語|韓国語|(?:(?!日本語|英語)[^\W_A-Za-z0-9])+"
)


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    field: str
    locale: str | None = None
    is_mapped: bool = False
    is_locale_guessed: bool = False


@lru_cache(maxsize=4096)
def meaning(header: str, locales: tuple[str, ...]) -> tuple[str, int, str | None] | None:
    """A header's role, how well it names it (lower is better), and its locale."""
    words = _WORDS.findall(unicodedata.normalize("NFKC", header[:80]))
    if role := _role(words):
        return *role, None
    for count in (2, 1):
        for tag, rest in ((words[-count:], words[:-count]), (words[:count], words[count:])):
            locale = locale_named("-".join(tag), locales)
            role = _role(rest) if rest else ("message", 0)
            if locale and role and role[0] in (*TEXT_FIELDS, "name", "message"):
                return *role, locale
    return None


def role_of(header: str, locales: tuple[str, ...]) -> str:
    """Empty for a header that is not known."""
    return found[0] if (found := meaning(header, locales)) else ""


def _role(words: Sequence[str]) -> tuple[str, int] | None:
    name = "".join(words).casefold()
    if after_error := re.fullmatch("(?:api)?(?:error|err|エラー)(.*)", name):
        role, rank = _MEANINGS.get(after_error[1], ("", 0))
        return (role, rank - 50) if role else None
    # Alone, `No.` numbers the rows.
    return None if name in ("", "no", "番号", "number") else _MEANINGS.get(name)


def lists_errors(header: Sequence[str], rows: Sequence[Sequence[str]], locales: tuple[str, ...]) -> bool:
    """A column `Code` or `Error` says so, unless it holds HTTP's codes. `Name` may head any table."""
    for index, name in enumerate(header):
        if role_of(name, locales) in ("code", "name", "type") and _OF_ERRORS.search(name):
            cells = {row[index] for row in rows if row[index]}
            if not (cells <= _HTTP_CODES and any(map(_is_error_status, cells))):
                return True
    return False


def mapped_index(header: Sequence[str], name: str) -> int | None:
    wanted = _comparable(name)
    found = next((index for index, cell in enumerate(header) if cell and _comparable(cell) == wanted), None)
    if found is None and name.isascii() and name.isdigit() and 0 < int(name[:9]) <= len(header):
        return int(name) - 1
    return found


def mapped_field(name: str, locales: tuple[str, ...]) -> tuple[str, str | None]:
    """`title_ja` or `title.ja` as a field and a locale. The usual names of columns work too."""
    if name in ("slug", "params"):
        return name, None
    found = meaning(name, locales)
    field = {"message": "title", "name": "code"}.get(found[0], found[0]) if found else ""
    if not found or (found[2] and field not in TEXT_FIELDS):
        hint = did_you_mean(name, FIELDS, f"use {listed(FIELDS)}; text may name a locale, as in `title_ja`")
        raise UserError(f"--map: {excerpt(name)} is not a field", hint)
    return field, found[2]


def choose_columns(header: Sequence[str], rows: Sequence[Sequence[str]], options: Options) -> list[Column]:
    chosen: dict[tuple[str, str | None], Column] = {}

    def cells(index: int) -> list[str]:
        return [row[index] for row in rows if index < len(row) and row[index]]

    def mostly(index: int, test: Callable[[str], bool]) -> bool:
        return sum(map(test, cells(index))) * 2 > len(cells(index))

    def take(field: str, index: int, locale: str | None = None, *, is_mapped: bool = False) -> bool:
        is_free = (field, locale) not in chosen and all(each.index != index for each in chosen.values())
        if is_free or is_mapped:
            chosen[field, locale] = Column(index, field, locale, is_mapped)
        return is_free

    several: list[Column] = []
    for name, wanted in options.columns:
        if (index := mapped_index(header, wanted)) is not None:
            field, locale = mapped_field(name, options.locales)
            if field in OF_SEVERAL_COLUMNS:
                several.append(Column(index, field, is_mapped=True))
            else:
                take(field, index, locale, is_mapped=True)
    meanings = [
        (found, index) for index, cell in enumerate(header) if (found := meaning(cell, options.locales))
    ]
    offers: dict[str, list[tuple[int, str | None]]] = {role: [] for role in _NAMES}
    for (role, _, locale), index in sorted(meanings, key=lambda pair: pair[0][1]):
        if all(column.index != index for column in several):
            offers[role].append((index, locale))

    for index, _ in offers["status"]:
        # Else it may be the row's own state, such as `draft`.
        if "http" in _comparable(header[index]) or any(map(is_status, cells(index))) or not cells(index):
            take("status", index)
    for index, _ in offers["type"]:
        if mostly(index, is_uri):
            take("type", index)
    names = [index for index, _ in offers["name"] + offers["type"] if mostly(index, is_valid_name)]
    codes = [index for index, _ in offers["code"]]
    for index in codes:  # beside a `name`, a `code` of 404 is a status
        others = [other for other in (*codes, *names) if other != index and not mostly(other, str.isdigit)]
        if (others or ("code", None) in chosen or ("type", None) in chosen) and mostly(
            index, _is_error_status
        ):
            take("status", index)
    for index in (*codes, *names):
        take("code", index)
    if codes and not chosen.keys() & _IDENTITIES:  # it was mapped to `status` too
        chosen["slug", None] = Column(codes[0], "slug")
    if (key := chosen.get(("code", None))) and not key.is_mapped and _comparable(header[key.index]) == KEY:
        for index, cell in enumerate(header):  # unless it only counts the rows
            if _comparable(cell) in ("number", "番号") and cells(index)[:1] not in ([], ["0"], ["1"]):
                chosen.setdefault(("slug", None), Column(key.index, "slug"))
                chosen["code", None] = Column(index, "code")
    for field in TEXT_FIELDS:
        for index, locale in offers[field]:
            take(field, index, locale)
    for index, locale in offers["name"]:
        if not chosen.keys() & _IDENTITIES and not locale:
            take("code", index)
        elif index not in names:
            take("title", index, locale)

    def languages(index: int, locale: str | None) -> set[str | None]:
        return {locale, locale or locale_of_texts(cells(index), options.locales)}

    # The messages are one field in all languages: the detail, if any of them stands beside a title.
    titled = {
        each
        for (field, locale), column in chosen.items()
        if field == "title"
        for each in languages(column.index, locale)
    }
    are_details = any(languages(*offer) & titled for offer in offers["message"])
    for index, locale in offers["message"]:
        if are_details or not take("title", index, locale):
            take("detail", index, locale)
    for index, locale in offers["title"]:  # a `summary` beside a `title`
        take("description", index, locale)
    for index, _ in offers["params"]:
        take("params", index)
    for index, _ in offers["retry"]:
        if mostly(
            index, lambda cell: cell in RETRY_POLICIES or is_blank(cell) or yes_or_no(cell) is not None
        ):
            take("retry", index)
    used = {column.index for column in chosen.values()}
    if not chosen.keys() & _IDENTITIES and (status := chosen.get(("status", None))):
        # A table of statuses, unless some unknown column may hold codes.
        may_be_codes = any(mostly(index, is_valid_name) for index in range(len(header)) if index not in used)
        statuses = cells(status.index)
        if not may_be_codes and len(set(statuses)) == len(statuses) and all(map(str.isdigit, statuses)):
            chosen["slug", None] = Column(status.index, "slug")
    # An error's other names stay searchable.
    others = [index for index, cell in enumerate(header) if _comparable(cell) in (KEY, "identifier", "type")]
    used |= {column.index for column in several}
    offers["tags"] += offers["name"] + [(index, None) for index in others if mostly(index, is_valid_name)]
    for field in OF_SEVERAL_COLUMNS:
        several += (Column(index, field) for index in sorted({index for index, _ in offers[field]} - used))
    return [*chosen.values(), *several]


def unknown_layout(file: str, header: Sequence[str], columns: Sequence[Column], why: str) -> UserError:
    """With the options that would read the table, if its unknown columns come in the usual order."""
    known = {column.field for column in columns} | {
        "code" for column in columns if column.field in ("slug", "type")
    }
    unused = [cell for index, cell in enumerate(header) if cell and all(c.index != index for c in columns)]
    lacking = [field for field in ("code", "title") if field not in known] or ["title"]
    guesses = list(zip(lacking, [*unused, "COLUMN", "COLUMN"], strict=False))
    if header and is_valid_name(header[0]) and any(map(str.isdigit, header[0])):  # a record, not a header
        guesses = [("code", "1"), ("title", "2")]
    options = " ".join(f"--map {shlex.quote(f'{field}={name[:200]}')}" for field, name in guesses)
    found = ", ".join(excerpt(cell) for cell in header[:40] if cell)
    return UserError(
        f"{file}: {why}. The columns are {found}",
        f"name a column, or its number, for each field, as in `{options}`. The fields are {listed(FIELDS)}",
    )


def _is_error_status(cell: str) -> bool:
    return (
        is_status(cell)
        and re.match(r"[45][0-9][0-9](?![\w-])", unicodedata.normalize("NFKC", cell)) is not None
    )


def _comparable(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
