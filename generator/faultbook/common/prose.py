"""Rendering a registry's CommonMark as HTML that is safe to show, or as plain text."""

import html
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urljoin

import comrak

from faultbook.common.cjk import is_japanese, joins_without_space

# Strikethrough stays off, because it would take the `~` of `1~64` for markup.
_EXTENSIONS = comrak.ExtensionOptions(cjk_friendly_emphasis=True, table=True)
# Raw HTML is shown. comrak also empties `javascript:` and similar links.
_RENDERING = comrak.RenderOptions(escape=True)

_HEADING = re.compile(r"<(/?)h[1-6]>")
_REMOTE_IMAGE = re.compile(r'<img src="((?:[A-Za-z][\w+.-]*:|//)(?<!data:)[^"]*)" alt="([^"]*)"[^>]*>')
_EMPTIED_LINK = re.compile(r'<a href=""[^>]*>(.*?)</a>|<img src="" alt="([^"]*)"[^>]*>', re.DOTALL)
_SOFT_BREAK = re.compile(
    r"(?s:<pre.*?</pre>)|([^\s>])((?:</(?:code|em|strong|a)>)*)\n(?=(?:<[^/>][^>]*>)*([^\s<]))"
)
_TARGET = re.compile(r'<(?:a href|img src)="([^"]+)"')
_RELATIVE_TARGET = re.compile(r'(<(?:a href|img src)=")(?![A-Za-z][\w+.-]*:|/)([^"#?]+)')
# `_` inside a word is no emphasis.
_INLINE_MARKUP = r"[\\`*\[<~|]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|!(?=\[)"
# A link in angle brackets and an escape are matched only to step over them.
_ANGLE_BRACKET = re.compile(r"<(?:https?://[^\s<>]*|[\w.+-]+@[\w.-]+)>|(\\?<)|\\.")
_TAG = re.compile(r"<[^>]*>")
_LINK = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)
_MARKUP = (
    (r'<img [^>]*alt="([^"]*)"[^>]*>', r"\1"),
    (
        r"<pre[^>]*><code[^>]*>|</code></pre>|(?<=<tr>)\n|</?(?:table|thead|tbody|ul|ol|blockquote)[^>]*>\n|</tr>\n",
        "",
    ),
    (r"</?code>", "`"),
    (r"<li>\n?", "- "),
    (r"</t[dh]>\n(?=<t[dh])", " | "),
)


@lru_cache(maxsize=1024)  # A page and its row in the search data show the same prose.
def to_html(markdown: str) -> str:
    """Render CommonMark. Raw HTML is shown as text, headings become `<h3>`, and remote images are links."""
    text = comrak.markdown_to_html(markdown, _EXTENSIONS, None, _RENDERING)[:-1]
    if "\n" in markdown and not markdown.isascii():
        text = join_wrapped_lines(text)
    if "<h" in text:  # The page has its own headings of levels 1 and 2.
        text = _HEADING.sub(r"<\1h3>", text)
    if "](" in markdown or "]:" in markdown or "<" in markdown:
        # An image from elsewhere would tell its host who reads the page.
        text = _REMOTE_IMAGE.sub(lambda image: f'<a href="{image[1]}">{image[2] or image[1]}</a>', text)
        text = _EMPTIED_LINK.sub(lambda link: link[1] or link[2] or "", _without_inner_links(text))
    return text


def _without_inner_links(markup: str) -> str:
    """Remove the links inside other links, which HTML does not allow."""
    depth = 0

    def outermost(tag: re.Match[str]) -> str:
        nonlocal depth
        depth += -1 if tag[1] else 1
        return tag[0] if depth == (0 if tag[1] else 1) else ""

    return re.sub(r"<(/?)a\b[^>]*>", outermost, markup)


@lru_cache(maxsize=1024)
def to_inline_html(markdown: str) -> str:
    """Render CommonMark for a list item or a table's cell, without the `<p>` around a single paragraph."""
    text = to_html(markdown)
    return text[3:-4] if text.startswith("<p>") and text.find("</p>") == len(text) - 4 else text


def escaped(text: str, *, also: str = "", spelling: Callable[[str], str] = "\\{}".format) -> str:
    """Escape one line of plain text, so that Markdown shows it as it is.

    `also` holds further characters that are markup in some dialect, and `spelling` escapes one character.
    """
    return _markup(also).sub(lambda found: spelling(found[0]), text)


@lru_cache
def _markup(also: str) -> re.Pattern[str]:
    return re.compile(f"{_INLINE_MARKUP}|[{re.escape(also)}]" if also else _INLINE_MARKUP)


def without_html(markdown: str) -> str:
    """Escape the raw HTML in CommonMark, so that another renderer shows it as text, as our site does."""
    if "<" not in markdown:
        return markdown
    # Inside code, `<` must stay as it is, and only a parser knows what is code. So each `<` is replaced with
    # a numbered entity, and the text is rendered. The entities that are not decoded are those in code.
    mark = "\ue000" * (markdown.count("\ue000") + 1)
    probe = _ANGLE_BRACKET.sub(lambda at: f"&lt;{mark}{at.start()};" if at[1] else at[0], markdown)
    in_code = set(map(int, re.findall(f"&amp;lt;{mark}([0-9]+);", to_html(probe))))
    return _ANGLE_BRACKET.sub(lambda at: "&lt;" if at[1] and at.start() not in in_code else at[0], markdown)


def text_of(markup: str) -> str:
    """Return the text of HTML, without its tags."""
    return html.unescape(_TAG.sub("", markup)) if "<" in markup or "&" in markup else markup


def rebased(markup: str, base: str) -> str:
    """Put `base`, which is a relative URL, before each relative link in HTML."""

    def rebase(link: re.Match[str]) -> str:
        path = posixpath.normpath(base + link[2])
        return f"{link[1]}{path}{'/' if link[2].endswith('/') else ''}"

    return _RELATIVE_TARGET.sub(rebase, markup) if base else markup


def link_targets(markdown: str) -> list[str]:
    """Return the address of each link and image in CommonMark."""
    if "](" not in markdown and "]:" not in markdown and "<" not in markdown:
        return []
    return [html.unescape(target) for target in _TARGET.findall(to_html(markdown))]


def join_wrapped_lines(text: str) -> str:
    """Remove the line breaks in HTML that a browser would show as spaces inside Japanese or Chinese text."""
    in_japanese = is_japanese(text)

    def join(match: re.Match[str]) -> str:
        if match[1] and joins_without_space(match[1], match[3], in_japanese=in_japanese):
            return match[1] + match[2]
        return match[0]

    return _SOFT_BREAK.sub(join, text)


def plain_text(markdown: str, page: str) -> str:
    """Render CommonMark as plain text.

    Each link's address is resolved against `page`, and follows its text.
    """

    def spell_out(link: re.Match[str]) -> str:
        address = html.unescape(link[1])
        with suppress(ValueError):
            address = urljoin(page, address)
        return link[2] if text_of(link[2]) == address else f"{link[2]} ({html.escape(address)})"

    markup = _LINK.sub(spell_out, to_html(markdown))
    for pattern, replacement in _MARKUP:
        markup = re.sub(pattern, replacement, markup)
    return text_of(markup).strip()
