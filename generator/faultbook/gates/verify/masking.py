"""Quoting from a recording without its secrets. Servers put them in titles and paths too."""

import re
from functools import lru_cache

MASK = "…"

_MAX_SHOWN = 200
_ASCII_RUN = re.compile(r"[!-~]+")
_PLAIN_WORD = re.compile(r"[(]?(?:[A-Z]?[a-z]{1,19}|[A-Z]{1,8})(?:['-][A-Za-z][a-z]{0,19})*[).,!]{0,2}")
# Whatever follows one of these is a value, even if it reads like a word.
_VALUE_FOLLOWS = re.compile(r"(?is)([:=：\"`「]|(?<!\w)'|\b(?:bearer|basic) ).+")
# `quota`, `QuotaExceeded`, `QUOTA`, `InvalidURL`, `2fa`, `E1001`, `404`, `v1alpha1`
_NAME_PART = re.compile(
    r"(?:[a-z]{1,20}|[A-Z]{1,20}?)?(?:[A-Z][a-z]{2,20})*|(?:[A-Z][a-z]{2,20})+[A-Z]{2,4}|[0-9][a-z]{1,3}"
    r"|[A-Za-z]{0,5}[0-9]{1,8}|v[0-9]{1,2}[a-z]{1,8}[0-9]?"
)
_SEGMENT = re.compile(r"[^/:#]+")


@lru_cache(maxsize=1024)
def _prose(text: str) -> str:
    value = _VALUE_FOLLOWS.search(text)
    kept = text[: value.start()] if value else text
    words = _ASCII_RUN.sub(lambda run: run[0] if _PLAIN_WORD.fullmatch(run[0]) else MASK, kept)
    return words + (value[1] + MASK if value else "")


def masked_prose(text: str) -> str:
    """Only plain words. That also makes `Order 1 not found` and `Order 2 not found` one message."""
    return _prose(text[:_MAX_SHOWN])


def masked_name(name: str) -> str:
    """A type, a code or a path, without a query, credentials, or any part that looks like a token."""
    return _name(name[:_MAX_SHOWN])


@lru_cache(maxsize=1024)
def _name(text: str) -> str:
    name, query_mark, _ = re.sub("//[^/]*@", "//", text).partition("?")
    if " " in name:
        return masked_prose(name)
    name, *parameters = re.split("[=;]", name, maxsplit=1)
    shown = _SEGMENT.sub(lambda part: part[0] if _is_name(part[0]) else MASK, name)
    return shown + (f"?{MASK}" if query_mark else MASK if parameters else "")


def _is_name(segment: str) -> bool:
    return all(_NAME_PART.fullmatch(part) for part in re.split(r"[-_.]|[^\0-~]+", segment))
