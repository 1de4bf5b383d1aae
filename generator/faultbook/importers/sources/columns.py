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
from faultbook.importers.sources.cells import is_status, is_uri, says_internal, yes_or_no
from faultbook.importers.sources.languages import locale_named, locale_of_texts
from faultbook.registry.fields import file_fields
from faultbook.registry.kinds import Localised
from faultbook.registry.loader.discover import is_valid_name
from faultbook.registry.model import ProblemType

TEXT_FIELDS = tuple(
    name for name, field in file_fields(ProblemType).items() if isinstance(field.kind, Localised)
)
FIELDS = (
    "code",
    "slug",
    "type",
    "status",
    *TEXT_FIELDS,
    "params",
    "retry",
    "deprecated",
    "tags",
    "added",
    "internal",
)
KEY = "key"  # the column for a record's name in its mapping
OF_SEVERAL_COLUMNS = ("tags", "deprecated")
_IDENTITIES = ("code", "slug", "type")

# Best first, without any "error" before them. `name` and `message` are settled by what else there is.
_NAMES = {
    **{name: name.replace("_", "") for name in TEXT_FIELDS},
    "code": """code slug codes cd コード メッセージid メッセージコード messageid messagecode msgid key キー
        identifier 識別子 id 障害コード defaultcode""",
    "type": "type typeuri problemtype uri タイプ",
    "status": """httpstatus httpstatuscode httpcode httpresponsecode statuscode status statuses statuscodes
        http responsecode httpステータス httpステータスコード httpコード ステータスコード ステータス
        レスポンスコード""",
    "title": "title summary shortdescription shortmessage タイトル 件名 概要",
    "name": "name constant 名 名称 名前",
    "message": """message messages msg text usermessage defaultmessage messagetext messagetemplate template
        msgfmt messageformat messagefmt msgformat defaultdetail
        メッセージ メッセージ内容 メッセージ本文 表示メッセージ 文言""",
    "description": """description desc longdescription explanation meaning details
        説明 詳細 内容 意味 解説 詳細説明 comment""",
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
    "added": "added addedin versionadded introduced introducedin 追加バージョン 追加日",
    "internal": """internal isinternal xinternal internalonly private visibility
        内部 内部用 社内用 非公開 公開範囲""",
    "tags": "tags tag category タグ カテゴリ カテゴリー 分類",
}
_MEANINGS = {name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())}
_MEANINGS |= {"": ("name", 90), "番号": ("code", 91), "number": ("code", 91), "no": ("code", 91)}
_OF_ERRORS = re.compile("(?i)code|err|problem|コード|エラー|メッセージ")
_OF_STATUS = re.compile("status|http|ステータス")
_OF_VISIBILITY = re.compile("(?i)visibility|公開範囲")
_OF_NUMBER = re.compile(r"number$|番号$|^(no|num|nr)\.?$")
_HTTP_CODES = {str(status.value) for status in HTTPStatus}
_WORDS = re.compile(
    r"[A-Z]?[a-z0-9]+|[A-Z0-9]+(?![a-z])|日本語|英語|中国語|韓国語|(?:(?!日本語|英語)[^\W_A-Za-z0-9])+"
)


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    field: str
    locale: str | None = None
    is_mapped: bool = False  # by `--map`, or by a name that leaves no doubt, so no cell goes to another field
    is_locale_guessed: bool = False


@lru_cache(maxsize=4096)
def meaning(header: str, locales: tuple[str, ...]) -> tuple[str, int, str | None] | None:
    """Return what a header names: its role, how surely (lower is better), and its locale."""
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
    """Return a header's role, such as `status` or `message`. It is empty for an unknown header."""
    return found[0] if (found := meaning(header, locales)) else ""


def _role(words: Sequence[str]) -> tuple[str, int] | None:
    name = "".join(words).casefold()
    if after_error := re.fullmatch("(?:api)?(?:error|err|エラー)(.*)", name):
        role, rank = _MEANINGS.get(after_error[1], ("", 0))
        return (role, rank - 50) if role else None
    # Alone, `No.` numbers the rows.
    return None if name in ("", "no", "番号", "number") else _MEANINGS.get(name)


def lists_errors(header: Sequence[str], rows: Sequence[Sequence[str]], locales: tuple[str, ...]) -> bool:
    """Tell whether a table has a column such as `Code` or `Error` that holds more than HTTP's codes."""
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
    """Split `title_ja` or `title.ja` into a field and a locale. The usual names of columns work too."""
    if name in ("slug", "params"):
        return name, None
    found = meaning(name, locales)
    field = {"message": "title", "name": "code"}.get(found[0], found[0]) if found else ""
    if not found or (found[2] and field not in TEXT_FIELDS):
        hint = did_you_mean(name, FIELDS, f"use {listed(FIELDS)}; text may name a locale, as in `title_ja`")
        raise UserError(f"--map: {excerpt(name)} is not a field", hint)
    return field, found[2]


def choose_columns(header: Sequence[str], rows: Sequence[Sequence[str]], options: Options) -> list[Column]:
    """Give each field the column that `--map` names, or else the best one by its name and its cells."""
    choice = _Choice(header, rows, options)
    choice.take_status()
    choice.take_code_and_slug()
    choice.take_texts()
    choice.take_the_rest()
    return choice.columns


class _Choice:
    """The columns that are chosen so far. A column is taken once, and so is a field in one locale."""

    def __init__(self, header: Sequence[str], rows: Sequence[Sequence[str]], options: Options) -> None:
        self.as_typed = header
        self.header = [_comparable(cell) for cell in header]
        self.cells = [
            [row[index] for row in rows if index < len(row) and row[index]] for index in range(len(header))
        ]
        self.locales = options.locales
        self.columns = [
            Column(index, *mapped_field(name, options.locales), is_mapped=True)
            for name, wanted in options.columns
            if (index := mapped_index(header, wanted)) is not None
        ]
        # For each role, the index and the locale of the columns whose names have it, the best first.
        self.named: dict[str, list[tuple[int, str | None]]] = {role: [] for role in _NAMES}
        meanings = {
            index: found for index, cell in enumerate(header) if (found := meaning(cell, self.locales))
        }
        for index, (role, _, locale) in sorted(meanings.items(), key=lambda pair: pair[1][1]):
            self.named[role].append((index, locale))
        self.unknown = [index for index in range(len(header)) if index not in meanings]

    def take_status(self) -> None:
        for index in self._indexes("status"):
            # Without any status in it, `status` is the row's own state, such as `draft`.
            cells = self.cells[index]
            if "http" in self.header[index] or any(map(is_status, cells)) or not cells:
                self._take("status", index)
        for index in self.unknown:
            if _OF_STATUS.search(self.header[index]) and self._mostly(index, is_status):
                self._take("status", index)

    def take_code_and_slug(self) -> None:
        for index in self._indexes("type"):
            if self._mostly(index, is_uri):
                self._take("type", index)
        names = [index for index in self._indexes("name", "type") if self._mostly(index, is_valid_name)]
        codes = self._indexes("code")
        for index in codes:  # beside a name, a `code` of 404 is a status
            words = [other for other in (*codes, *names) if other != index and not self._are_numbers(other)]
            if (words or self._column("code", "type")) and self._mostly(index, _is_error_status):
                self._take("status", index)
        for index in (*codes, *names):
            self._take("code", index)
        if not (code := self._column("code")):
            if codes and not self._column(*_IDENTITIES):  # it was mapped to `status` too
                self.columns.append(Column(codes[0], "slug"))
        elif self.header[code.index] in (KEY, "name") and not code.is_mapped:
            for index in filter(self._holds_error_numbers, self.unknown):
                self.columns.remove(code)
                self._take("code", index)
                self._take("slug", code.index)
                break
        else:
            for index in names:
                cells = self.cells[index]
                is_usable = len(set(cells)) == len(cells) and all(map(is_valid_name, cells))
                if self.header[index] == "name" and is_usable:
                    self._take("slug", index)

    def take_texts(self) -> None:
        for field in TEXT_FIELDS:
            for index, locale in self.named[field]:
                self._take(field, index, locale)
        for index, locale in self.named["name"]:
            if not self._column(*_IDENTITIES) and not locale:
                self._take("code", index)
            elif not self._mostly(index, is_valid_name):
                self._take("title", index, locale)
        # The messages are one field in all languages: the detail, if any of them stands beside a title.
        titles = [(column.index, column.locale) for column in self.columns if column.field == "title"]
        are_details = self._languages(titles) & self._languages(self.named["message"])
        for index, locale in self.named["message"]:
            if are_details or not self._take("title", index, locale):
                self._take("detail", index, locale)
        for index, locale in self.named["title"]:  # a `summary` beside a `title`
            self._take("description", index, locale)

    def take_the_rest(self) -> None:
        for field in ("params", "retry", "added"):
            for index in self._indexes(field):
                self._take(field, index)
        for index in self._indexes("internal"):  # A column of that name may hold notes instead.
            if _OF_VISIBILITY.search(self.header[index]) and self._is_free(index):
                for cell in (cell for cell in self.cells[index] if yes_or_no(cell) is not None):
                    column = excerpt(self.as_typed[index])
                    message = f"{excerpt(cell)} under {column} may mean public or internal"
                    raise UserError(message, hint="write `public` or `internal` in that column")
            if self._mostly(index, lambda cell: says_internal(cell) is not None):
                self._take("internal", index)
        for index in self.unknown if self._column(*_IDENTITIES) else ():
            if self._mostly(index, lambda cell: _is_error_status(cell) and cell[:3] in _HTTP_CODES):
                self._take("status", index)
        if not self._column(*_IDENTITIES) and (status := self._column("status")):
            # In a table of statuses, each names its entry, unless some other column may hold codes.
            free = filter(self._is_free, range(len(self.header)))
            may_be_codes = any(self._mostly(index, is_valid_name) for index in free)
            statuses = self.cells[status.index]
            if not may_be_codes and len(set(statuses)) == len(statuses) and all(map(str.isdigit, statuses)):
                self.columns.append(Column(status.index, "slug"))
        # An error's other names become tags, so that they stay searchable.
        other_names = [
            index
            for index, name in enumerate(self.header)
            if name in (KEY, "identifier", "type") and self._mostly(index, is_valid_name)
        ]
        for index in sorted({*self._indexes("tags", "name"), *other_names}):
            self._take("tags", index)
        for index in sorted(self._indexes("deprecated")):
            self._take("deprecated", index)

    def _take(self, field: str, index: int, locale: str | None = None) -> bool:
        has_field = any((column.field, column.locale) == (field, locale) for column in self.columns)
        if not self._is_free(index) or (has_field and field not in OF_SEVERAL_COLUMNS):
            return False
        self.columns.append(Column(index, field, locale, is_mapped=self.header[index] == "comment"))
        return True

    def _is_free(self, index: int) -> bool:
        return all(column.index != index for column in self.columns)

    def _column(self, *fields: str) -> Column | None:
        return next((column for column in self.columns if column.field in fields), None)

    def _indexes(self, *roles: str) -> list[int]:
        return [index for role in roles for index, _ in self.named[role]]

    def _mostly(self, index: int, test: Callable[[str], bool]) -> bool:
        return sum(map(test, self.cells[index])) * 2 > len(self.cells[index])

    def _are_numbers(self, index: int) -> bool:
        return self._mostly(index, str.isdigit)

    def _holds_error_numbers(self, index: int) -> bool:
        """Tell whether a column is named as a number, and does more than count the rows from 1."""
        cells = self.cells[index]
        counts_rows = cells == [str(number + 1) for number in range(len(cells))]
        return bool(_OF_NUMBER.search(self.header[index])) and not counts_rows and self._is_free(index)

    def _languages(self, columns: Sequence[tuple[int, str | None]]) -> set[str | None]:
        """Collect the locales that these columns name, or else None and the locale of their cells."""
        guessed = (locale_of_texts(self.cells[index], self.locales) for index, named in columns if not named)
        return {*(locale for _, locale in columns), *guessed}


def unknown_layout(file: str, header: Sequence[str], columns: Sequence[Column], why: str) -> UserError:
    """Refuse a table, and suggest the options that read it if its columns come in the usual order."""
    known = {column.field for column in columns} | {
        "code" for column in columns if column.field in ("slug", "type")
    }
    unused = [
        cell for index, cell in enumerate(header) if cell and all(column.index != index for column in columns)
    ]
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
