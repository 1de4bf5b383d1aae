"""Statuses, codes, URIs and answers as people type them."""

import re
import unicodedata
from functools import lru_cache
from typing import get_args

from faultbook.registry import schemas
from faultbook.registry.loader.discover import is_valid_name
from faultbook.runtime.core.statuses import PHRASES, RetryPolicy

_BY_PHRASE = {re.sub("[^a-z]", "", phrase.lower()): status for status, phrase in PHRASES.items()}
_NUMBER = re.compile(r"(?<![0-9.])(-?[0-9]{1,18})(?:[.,]0+)?(?![0-9xX]|\.[0-9])")
_EXPONENT = re.compile(r"[0-9]\.?[0-9]*[eE]\+?0*2")
_RANGE = re.compile(r"[0-9]{3} ?[-~〜–] ?[0-9]{3}")
# `429 (500 a minute)`, but not `400 (or 422)`
_ASIDE = re.compile(r"(?<=[0-9]) *\((?!(?:[0-9, /]|or|または)+\))[^()]*\)")
_NO_STATUS = re.compile(r"(?i)[-‐–—―ー?]*|n/?a|none|null|tbd|なし|[45]xx")
_EXCEL_TEXT = re.compile(r'="(.*)"|`(.*)`|\'([0-9]+)')
_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S+|[/#]\S+")
_USABLE_TYPE = re.compile(schemas.schema("problem")["properties"]["type"]["pattern"])
RETRY_POLICIES = get_args(RetryPolicy)
_YES = re.compile(r"(?i)true|yes|y|1|はい|可|可能|あり|有|する|[○◯〇✓✔✅☑]\ufe0f?")
_NO = re.compile(r"(?i)false|no|n|0|いいえ|不可|なし|無|しない|[×✗✕❌]")
_INTERNAL = re.compile(r"(?i)internal|private|x|内部用?|社内用?|非公開")
_PUBLIC = re.compile(r"(?i)public|external|外部|社外|公開")


@lru_cache(maxsize=1024)
def numbers_in(cell: str) -> tuple[int, ...] | None:
    """List the statuses that a cell names, errors or not. Return None if it says something else."""
    text = re.sub(r"(?i)http/[0-9.]+ ", "", unicodedata.normalize("NFKC", cell)).strip(" `")
    text = _ASIDE.sub("", text).strip()
    if _EXPONENT.fullmatch(text):
        text = f"{float(text):g}"
    if _NO_STATUS.fullmatch(text):
        return ()
    if status := _BY_PHRASE.get(re.sub("[^a-z0-9]", "", text.lower())):
        return (status,)
    return None if _RANGE.search(text) else tuple(dict.fromkeys(map(int, _NUMBER.findall(text)))) or None


def is_status(cell: str) -> bool:
    numbers = numbers_in(cell)
    return bool(numbers) and all(100 <= abs(number) <= 599 for number in numbers or ())


def status_of(value: object) -> int | None:
    """Read a body's `status`, which some servers send as text."""
    numbers = numbers_in(str(value)) if isinstance(value, int | float | str) else None
    return numbers[0] if numbers and len(numbers) == 1 and 100 <= numbers[0] <= 599 else None


def code_in(cell: str) -> str:
    if wrapped := _EXCEL_TEXT.fullmatch(cell):
        cell = wrapped[wrapped.lastindex or 0].strip()
    half_width = cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")
    return half_width if is_valid_name(half_width) else cell


def yes_or_no(cell: str) -> bool | None:
    cell = cell.rstrip(".。")
    return True if _YES.fullmatch(cell) else False if _NO.fullmatch(cell) else None


def says_internal(cell: str) -> bool | None:
    """Read whether an error is internal, from a yes, a no or a word such as `public`. None means unclear."""
    return True if _INTERNAL.fullmatch(cell) else False if _PUBLIC.fullmatch(cell) else yes_or_no(cell)


def is_blank(cell: str) -> bool:
    """Tell whether a cell only says that it is empty, as `-` and `n/a` do."""
    return _NO_STATUS.fullmatch(cell) is not None


def is_uri(text: str) -> bool:
    return _URI.fullmatch(text) is not None


def why_no_type(uri: str) -> str | None:
    if uri == "about:blank":
        return "`about:blank` means that a problem has no type of its own"
    return (
        None
        if _USABLE_TYPE.fullmatch(uri)
        else "its `type` holds a character that no URI may, such as a space"
    )
