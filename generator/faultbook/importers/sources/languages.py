"""Which language a file, a column or a text is in."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from faultbook.importers.records import Options

# Not all of ISO 639-1: most pairs of letters in a name are no language.
_LANGUAGES = frozenset(
    re.findall(
        r"\w+",
        "ar bg bn ca cs da de el en es et fa fi fr he hi hr hu it ja ko lt lv nb nl pl pt ro ru sk sl sr sv "
        "th tr uk vi zh",
    )
)
_ALSO_WORDS = ("id", "no", "ms", "is")  # languages only as a whole file name, or in the registry
_NAMES = {
    **dict.fromkeys(("english", "eng", "英語", "英文", "英"), "en"),
    **dict.fromkeys(("japanese", "jp", "jpn", "日本語", "和文", "和"), "ja"),
    **dict.fromkeys(("chinese", "中国語"), "zh"),
    **dict.fromkeys(("korean", "韓国語"), "ko"),
    "french": "fr",
    "german": "de",
    "spanish": "es",
}
_TAG = re.compile(r"([^\W\d_]+)(?:[-_](han[st]|latn|cyrl))?(?:[-_]([a-z]{2}|[0-9]{3}))?")
_KANA = re.compile("[\u3041-\u30ff\uff66-\uff9f]")
_HANGUL = re.compile("[\uac00-\ud7a3]")
_EAST_ASIAN = re.compile("[\u3041-\u30ff\uff66-\uff9f\u4e00-\u9fff\uac00-\ud7a3]")
_TWO_WORDS = re.compile("[A-Za-z] [A-Za-z]")
_LONGEST_JAPANESE_WITHOUT_KANA = 300


def locale_named(name: str, locales: tuple[str, ...]) -> str | None:
    """Find the locale that `EN`, `ja_JP` or `英語` stands for, in the registry's spelling if it has one."""
    name = name.lower()
    own = {locale.lower(): locale for locale in reversed(locales)}
    if spelled := own.get(name.replace("_", "-")):
        return spelled
    if not (tag := _TAG.fullmatch(name)):
        return None
    language = _NAMES.get(tag[1], tag[1])
    if language in own:
        return own[language]
    if language not in _LANGUAGES:
        return None
    kin = [locale for locale in locales if locale.partition("-")[0] == language]
    if kin and not (tag[2] or tag[3]):
        return kin[0]
    return "-".join(filter(None, (language, (tag[2] or "").title(), (tag[3] or "").upper())))


def stated_locale(file: str, options: Options) -> str | None:
    """Take the locale from `--locale`, or from a name such as API_EN.json or locales/ja/errors.json."""
    if options.locale:
        return options.locale
    path = PurePosixPath(file)
    if path.stem.lower() in _ALSO_WORDS:
        return path.stem.lower()
    words = re.findall(r"[^\W_]+", path.stem)
    names = ["-".join(words[-count:]) for count in (3, 2, 1)]
    if words and words[0].lower() in options.locales:
        names.append(words[0])
    names.append(path.parent.name)
    return next(filter(None, (locale_named(name, options.locales) for name in names)), None)


def locale_of_text(text: str, expected: str, locales: tuple[str, ...]) -> str:
    """Return the expected locale, unless the text is English among Japanese ones, or the reverse."""
    letters = list(filter(str.isalpha, text))
    if locales and expected.partition("-")[0] == "en" and len(_EAST_ASIAN.findall(text)) * 2 > len(letters):
        return locale_of_texts([text], locales)
    is_english = (
        expected.partition("-")[0] in ("ja", "zh", "ko") and text.isascii() and _TWO_WORDS.search(text)
    )
    return english if is_english and (english := locale_named("en", locales) or "") in locales else expected


def locale_of_texts(texts: Iterable[str], locales: tuple[str, ...]) -> str:
    """Return the registry's first locale, unless the script of the texts shows another."""
    texts = [text for text in texts if text]
    unspaced = [text for text in texts if _EAST_ASIAN.search(text)]
    candidates = [locale for locale in locales if locale.partition("-")[0] in ("ja", "zh")]
    if len(unspaced) * 2 <= len(texts):
        is_misfit = locales[0] in candidates and all(map(str.isascii, texts))
        english = locale_named("en", locales)
        return english if is_misfit and english and english in locales else locales[0]
    joined = "".join(unspaced)
    if _KANA.search(joined):
        return locale_named("ja", locales) or "ja"
    if _HANGUL.search(joined):
        return locale_named("ko", locales) or "ko"
    han = "".join(_EAST_ASIAN.findall(joined))
    # Simplified Chinese has characters that the Japanese character set lacks.
    if len(joined) > _LONGEST_JAPANESE_WITHOUT_KANA or b"?" in han.encode("cp932", "replace"):
        return locale_named("zh", locales) or "zh"
    return candidates[0] if candidates else locales[0]
