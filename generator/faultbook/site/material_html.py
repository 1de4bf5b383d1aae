"""All that Faultbook's Python knows about the HTML of Material for MkDocs, which Zensical shares.

Faultbook edits the pages that the engine built, and not the theme's templates. So a site's own overrides
stay in force, and both engines behave alike. Every pattern allows for a minifier's unquoted attributes.

A function here leaves a page as it is when the page lacks its part, because a user may have removed that
part on purpose. `require_known_theme` tells that case from a changed theme, and stops the build.

The stylesheet, the scripts and the `contents*.html` files in templates/site/ use the theme's classes too.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from html import escape, unescape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from faultbook.common.findings import UserError
from faultbook.registry.addresses import FRAME_NAME
from faultbook.registry.loader.site_settings import PAGE_MAKING_PLUGINS, SiteSettings
from faultbook.site import markers
from faultbook.site.languages import theme_word
from faultbook.site.settings import has_version_selector

# Parts of every page

_HTML_LANGUAGE = re.compile(r"""(<html\b[^>]*?\blang=)(?:"[^"]*"|[^\s>]+)""")
_CHARSET = re.compile(r"<meta charset[^>]*>")
_FIRST_ADDRESS = re.compile(r"<(?:link|script)\b|</head>")
_HEADER = re.compile(r"<header\b[^>]*>")
_HEADER_BAR = re.compile(r"<\w+\s[^<>]*\bmd-header__inner\b[^>]*>")
_AFTER_SEARCH = re.compile(r"""<div class=["']?md-header__source|</\w+>\Z""")
_SEARCH_LOCATION = re.compile(r'("location": ?")([^"#]*)')
_CANONICAL = re.compile(r"""<link\b[^>]*\brel=["']?canonical\b[^>]*>""")
_LOCALE_ADDRESS = rf"""href=["']?{re.escape(markers.LOCALE_URL)}([\w-]+)/["']?"""
_LANGUAGE_LINK = re.compile(rf"<(a|link)\b([^>]*?){_LOCALE_ADDRESS}([^>]*)>")
_LANGUAGE_MENU = re.compile(rf"<a\b[^>]*?{_LOCALE_ADDRESS}")
_ARTICLE_START = re.compile(r"<article\b[^>]*>")
_MAIN_END = re.compile("</main>")
_VERSIONED_BASE = re.compile(r'("base": ?)"[^"]*"(?=[^<]*"version": ?\{)')
_SOURCE_LINK = re.compile(
    r"""(<a\b(?=[^>]*\bmd-content__button\b)[^>]*?\bhref="?)((?<=")[^"]*|[^\s>]*)(.*?</a>)""", re.DOTALL
)
_MADE_WITH = re.compile(
    r"""Made with\s+(<a href=["']?https://(?:squidfunk\.github\.io|zensical\.org)/.*?</a>)""", re.DOTALL
)
_NOT_FOUND_HEADING = re.compile("<h1>404 - Not found</h1>")


def with_language(html: str, locale: str) -> str:
    """Declare the page's real language. The theme names the nearest one that it has words for."""
    return _HTML_LANGUAGE.sub(rf'\1"{locale}"', html, count=1)


def with_language_links(html: str, *, in_menu: Mapping[str, str], in_head: Mapping[str, str]) -> str:
    """Set the URL of each locale in the language menu, and in the `<link rel="alternate">` elements.

    The `<link>` of a locale that `in_head` lacks is removed.
    """

    def relink(link: re.Match[str]) -> str:
        tag, before, locale, after = link.groups()
        if tag == "link":
            return f'<link{before}href="{escape(in_head[locale])}"{after}>' if locale in in_head else ""
        # Instant navigation would leave the header in the old language, but it skips a link with a target.
        return f'<a{before}href="{escape(in_menu[locale])}" lang="{locale}" target="_self"{after}>'

    return _LANGUAGE_LINK.sub(relink, html)


def with_version_root(html: str, root: str) -> str:
    """Tell the menu of versions where the site starts. It would take a locale's folder for the version."""
    return _VERSIONED_BASE.sub(lambda base: base[1] + json.dumps(root), html)


def with_theme_words(html: str, strings: Mapping[str, Any]) -> str:
    """Translate the labels that the theme and Markdown have in English only."""
    html = _MADE_WITH.sub(lambda link: escape(strings["made_with"]).replace("{name}", link[1]), html)
    html = html.replace(' title="Permanent link">', f' title="{escape(strings["permanent_link"])}">')
    label = '"clipboard.error":'
    return html.replace(f'{label}"Could not copy to clipboard"', label + json.dumps(strings["copy_failed"]))


def with_canonical(html: str, url: str) -> str:
    """Name another page as the one that search engines should list."""
    return _CANONICAL.sub(lambda _: f'<link rel="canonical" href="{escape(url)}">', html, count=1)


def keeps_theme_search(site: SiteSettings) -> bool:
    """Say whether the header keeps the theme's own search, instead of getting our box."""
    return site.options.get("search") == "theme"


def with_search_locations(index: str, relink: Callable[[str], str]) -> str:
    """Change each page's address in the index of the theme's own search. It starts at the locale's root."""
    return _SEARCH_LOCATION.sub(lambda location: location[1] + relink(location[2]), index)


def with_search_box(html: str, search_box: str) -> str:
    """Put our search box where the theme's would be: last in the header's bar, but before the repository."""
    bar = _element(_HEADER_BAR.search(html) or _HEADER.search(html))
    return html.replace(bar, _AFTER_SEARCH.sub(lambda tag: search_box + tag[0], bar, count=1), 1)


def with_after_charset(html: str, element: str) -> str:
    """Put an element right after the charset, which browsers look for in the first 1,024 bytes."""
    return _CHARSET.sub(lambda charset: charset[0] + element, html, count=1)


def with_before_addresses(html: str, element: str) -> str:
    """Put an element in the head, before anything that may have a relative address."""
    return _FIRST_ADDRESS.sub(lambda tag: element + tag[0], html, count=1)


def with_start_of_main(html: str, element: str) -> str:
    return re.sub(r"<main\b[^>]*>", lambda tag: tag[0] + element, html, count=1)


def with_end_of_main(html: str, element: str) -> str:
    """Put an element last in `<main>`, which instant navigation replaces for each page."""
    return _MAIN_END.sub(lambda tag: element + tag[0], html, count=1)


def with_article_start(html: str, *, attributes: str, content: str) -> str:
    """Add attributes to the page's `<article>`, and put `content` first in it."""
    return _ARTICLE_START.sub(lambda tag: f"{tag[0][:-1]}{attributes}>{content}", html, count=1)


def with_not_found_content(html: str, content: Callable[[bool], str]) -> str:
    """Replace the heading of the theme's 404 page, or append to a 404 page that the user wrote.

    `content` is told whether it must bring a heading.
    """
    if heading := _NOT_FOUND_HEADING.search(html):
        return html.replace(heading[0], content(True))
    return html.replace("</article>", content(False) + "</article>")


def with_source_links(html: str, name: str, source: str | None) -> str:
    """Point the buttons that edit and view the file `name` at `source`. Without a source, remove them."""

    def relink(link: re.Match[str]) -> str:
        if source is None:
            return ""
        before, found, after = unescape(link[2]).rpartition(name if name in link[2] else quote(name))
        return link[1] + escape(before + quote(source) + after) + link[3] if found else link[0]

    return _SOURCE_LINK.sub(relink, html)


# Parts of a frame

_FRAME_CONTENT = re.compile(rf"<h1\b(?:(?!<h1).)*?{markers.slot('entry')}(?:</p>)?", re.DOTALL)
_ID = re.compile(r"""\bid=["']?([^\s"'>]+)""")
_PERMALINK = re.compile(r"""(<a class=["']?headerlink["']? )href=[^\s>]+(.*?</a>)""", re.DOTALL)
_TABS = re.compile(r"""<nav class=["']?md-tabs\b""")
_SIDEBAR = re.compile(r'<nav class="md-nav md-nav--primary\b')
_CONTENTS = re.compile(r'<nav class="md-nav md-nav--secondary"[^>]*>')
_CONTENTS_LIST = re.compile(r"""<ul\b[^>]*\bdata-md-component=["']?toc\b[^>]*>""")
_CONTENTS_TOGGLE = re.compile(
    r"""<input\b[^>]*\bid=["']?__toc\b[^>]*>|<label\b[^>]*\bfor=["']?__toc\b.*?</label>""", re.DOTALL
)
# With `navigation.indexes` the link may head a section. It is then in a `div`, before any list of pages.
_ACTIVE_LINK = re.compile(
    r"<a\b[^>]*md-nav__link--active.*?</a>(?:(?:(?!<li\b).)*?(?P<list><ul\b[^>]*>)|\s*</div>)?", re.DOTALL
)
_RELATIVE_ADDRESS = re.compile(r"""(\s(?:href|src)=["']?+)(?![/#]|[\w+.-]+:)(?:\./)*""")


def with_frame_content(frame: str, content: str, heading_id: str) -> str:
    """Replace a frame's headings and slot with `content`, whose own heading has the id `heading_id`."""
    old_content = _FRAME_CONTENT.search(frame)
    if old_content is None:
        return markers.SLOT.sub(lambda _: content, frame, count=1)
    if old_id := _ID.search(old_content[0]):
        # The skip link leads to the old heading, and an override may link to the section below it.
        frame = re.sub(f"#{re.escape(old_id[1])}(?:_1)?", "#" + heading_id, frame)
    return _FRAME_CONTENT.sub(lambda _: content, frame, count=1)


def permalink_of(frame: str) -> tuple[str, str] | None:
    """Return the HTML before and after the id in a heading's link to itself, if headings have such a link."""
    content = _FRAME_CONTENT.search(frame)
    link = _PERMALINK.search(content[0]) if content else None
    return (f'{link[1]}href="#', f'"{link[2]}') if link else None


def with_contents_items(frame: str, items: str) -> str:
    """Replace the items in each table of contents of a page."""
    for start in _CONTENTS_LIST.finditer(frame):
        frame = frame.replace(_element(start), f"{start[0]}{items}</ul>")
    return frame


def contents_title(frame: str, engine: str, locale: str) -> str:
    """Return the title of a page's table of contents, or the theme's default if the page has none."""
    start = _CONTENTS.search(frame)
    label = re.search(r'aria-label=(?:"([^"]+)"|([^\s>"]+))', start[0]) if start else None
    return unescape(label[1] or label[2]) if label else theme_word(engine, locale, "toc")


def with_navigation_of(frame: str, index: str, *, index_url: str, folded_contents: str) -> str:
    """Give a frame the tabs and the sidebar of the page `index`, in which that page is the active item.

    `index_url` leads from the frame to the folder of that page. `folded_contents` is the table of contents
    that a phone shows inside the sidebar.
    """
    tabs, sidebar = (_rebased(_element(part.search(index)), index_url) for part in (_TABS, _SIDEBAR))
    # The entry's table of contents takes the place of the index's.
    sidebar = _CONTENTS_TOGGLE.sub("", sidebar.replace(_element(_CONTENTS.search(sidebar)), ""))
    # Zensical's modern look has a floating button instead, and a page can have only one such toggle.
    if "md-sidebar-button" not in frame and (link := _ACTIVE_LINK.search(sidebar)):
        item = '<li class="md-nav__item">{}</li>' if link["list"] else "<div>{}</div>"
        sidebar = sidebar[: link.end()] + item.format(folded_contents) + sidebar[link.end() :]
    for part, replacement in ((_TABS, tabs), (_SIDEBAR, sidebar)):
        if replacement and (own := _element(part.search(frame))):
            frame = frame.replace(own, replacement)
    return frame


def without_indentation(html: str) -> str:
    """Remove the theme's indentation, which is half of a page's size, unless spaces may matter in `html`."""
    return html if "<pre" in html or "<textarea" in html else re.sub(r"\n\s+", "\n", html)


def _element(start: re.Match[str] | None) -> str:
    """Return the whole element whose start tag was matched, or an empty string without a match."""
    if start:
        html, name, depth = start.string, start[0].split()[0].strip("<>"), 0
        for tag in re.compile(rf"<(/?){name}\b[^>]*>").finditer(html, start.start()):
            depth += -1 if tag[1] else 1
            if not depth:
                return html[start.start() : tag.end()]
    return ""


def _rebased(html: str, base: str) -> str:
    return _RELATIVE_ADDRESS.sub(lambda attribute: attribute[1] + base, html)


# What the search reads of a guide

# On a heading, this attribute keeps the whole section out of the search. Elsewhere it covers the element.
SEARCH_EXCLUDE = "data-search-exclude"

_ARTICLE = re.compile(r"<article\b[^>]*>(.*)</article>", re.DOTALL)
_POST_EXCERPT = re.compile(r"<article\b[^>]*\bmd-post--excerpt\b.*?</article>", re.DOTALL)
_NOT_PROSE = re.compile(
    r"<(script|style|svg|button|form|nav|thead)\b.*?</\1>|<a\b[^>]*\b(?:headerlink|md-content__button)\b.*?</a>",
    re.DOTALL,
)


def without_post_excerpts(html: str) -> str:
    """Remove the excerpts of a blog's posts, so that the search finds a post only on its own page."""
    return _POST_EXCERPT.sub("", html)


def article_of(html: str) -> str:
    """Return the page's own content, without the header, the sidebars and the footer."""
    article = _ARTICLE.search(html)
    return article[1] if article else ""


def prose_of(article: str) -> str:
    """Remove what a reader would not search for, such as scripts, buttons and the links beside headings."""
    return _NOT_PROSE.sub("", article)


def id_among(attributes: str) -> str | None:
    """Return the value of `id` among a tag's attributes."""
    found = _ID.search(attributes)
    return found[1] if found else None


# Noticing that the theme has changed

# These plugins are known to remove no part of a page. Any other plugin might.
_HARMLESS_PLUGINS = PAGE_MAKING_PLUGINS | {
    *("faultbook", "git-authors", "git-revision-date-localized", "mike", "minify"),
    *("group", "meta", "offline", "optimize", "privacy", "search", "social", "tags", "typeset"),
}
_BLOCK = re.compile(r"\{%[-+]?\s*block\s+(\w+)")
_EXTENDS = re.compile(r"\{%[-+]?\s*extends\b")


class _ThemePart(NamedTuple):
    """A part of a page that Faultbook must find, unless the user has removed it."""

    description: str
    pattern: re.Pattern[str]
    drawn_by: Collection[str] = ()  # The theme's blocks and partials that hold it, inside `base.html`.


def require_known_theme(site: SiteSettings, *, index: str, frames: Sequence[str], not_found: str) -> None:
    """Raise UserError if one of these built pages lacks a part that the user cannot have removed.

    `index` lists all entries, and `not_found` is the theme's 404 page. An empty page is not examined.
    """
    overridden = _overridden(site)
    if "base" in overridden:
        return
    not_found_heading = _ThemePart("the heading", _NOT_FOUND_HEADING, {"404", "container", "content"})
    expected = [
        ("the index of entries", index, _parts_of_every_page(site, index)),
        *(("an entry's page", frame, _parts_of_frame(site, frame)) for frame in frames),
        ("the 404 page", not_found, [not_found_heading]),
    ]
    for where, html, parts in expected:
        for part in parts:
            if html and overridden.isdisjoint(part.drawn_by) and not part.pattern.search(html):
                raise _changed_theme(part.description, part.pattern, where)


def _parts_of_every_page(site: SiteSettings, html: str) -> Iterator[_ThemePart]:
    yield _ThemePart("the page's language", _HTML_LANGUAGE)
    yield _ThemePart("the charset", _CHARSET, {"site_meta"})
    yield _ThemePart("the header", _HEADER, {"header"})
    yield _ThemePart("the sidebar", _SIDEBAR, {"site_nav", "nav"})
    yield _ThemePart("the article", _ARTICLE, {"container"})
    yield _ThemePart("the end of the main area", _MAIN_END)
    if "navigation.tabs" in _features(site):
        yield _ThemePart("the tabs", _TABS, {"header", "tabs"})
    if markers.LOCALE_URL in html:
        yield _ThemePart("the language menu", _LANGUAGE_MENU, {"header", "alternate"})
    if site.versioning and has_version_selector(site):
        yield _ThemePart("the settings of the menu of versions", _VERSIONED_BASE, {"config"})


def _parts_of_frame(site: SiteSettings, html: str) -> Iterator[_ThemePart]:
    yield from _parts_of_every_page(site, html)
    yield _ThemePart("the heading", _FRAME_CONTENT, {"container", "content"})
    if "toc.integrate" not in _features(site):
        yield _ThemePart("the table of contents", _CONTENTS, {"site_nav", "toc"})
        # These options may leave the frame's one section out, and the theme draws no empty list.
        if not site.section("markdown_extensions").get("toc", {}).keys() & {"toc_depth", "baselevel"}:
            yield _ThemePart("the list in the table of contents", _CONTENTS_LIST, {"site_nav", "toc"})
    # A link to the frame's own Markdown file is left only if `with_source_links` did not find it.
    if "content.action.edit" in _features(site) and f"{FRAME_NAME}/index.md" in html:
        yield _ThemePart("the edit button", _SOURCE_LINK, {"container", "content", "actions"})


def _features(site: SiteSettings) -> Collection[str]:
    return site.theme.get("features") or ()


def _overridden(site: SiteSettings) -> set[str]:
    """Name the templates and blocks that the user overrides. `base` means that any part may be gone."""
    is_our_theme = site.theme.get("name") in ("material", "zensical", None)
    if not is_our_theme or site.values.get("hooks") or site.plugins.keys() - _HARMLESS_PLUGINS:
        return {"base"}
    names: set[str] = set()
    if custom_dir := site.theme.get("custom_dir"):
        folder = site.path.parent / custom_dir
        for file in filter(Path.is_file, folder.glob("**/*.html")):
            text = file.read_text(encoding="utf-8", errors="replace")
            names |= {file.stem, *_BLOCK.findall(text)}
            if not (file.is_relative_to(folder / "partials") or _EXTENDS.search(text)):
                names.add("base")  # This template may draw a whole page by itself.
    return names


def _changed_theme(description: str, pattern: re.Pattern[str], where: str) -> UserError:
    return UserError(
        f"the theme has changed: Faultbook cannot find {description} in {where} "
        f"(it looked for `{pattern.pattern}`)",
        hint="upgrade Faultbook, or go back to the version of mkdocs-material or zensical that last built "
        "this site, and report this message",
    )
