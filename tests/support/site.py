import json
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

ENGINES = ["mkdocs", "zensical"]


class Page(HTMLParser):
    """A built page's tags, as (name, attributes), and its article's text."""

    def __init__(self, path):
        super().__init__()
        self.html = Path(path).read_text(encoding="utf-8")
        self.tags = []
        self.text = ""
        self._in_article = self._in_permalink = False
        self.feed(self.html)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._in_article |= tag == "article"
        self._in_permalink = ("class", "headerlink") in attributes

    def handle_endtag(self, tag):
        self._in_article &= tag != "article"
        self._in_permalink = False

    def handle_data(self, data):
        self.text += data if self._in_article and not self._in_permalink else ""

    def find(self, tag, **wanted):
        return [found for name, found in self.tags if name == tag and wanted.items() <= found.items()]


def assert_site_is_whole(site, root_path="/"):
    """Every link and asset that stays on the site exists, and no marker is left."""
    pages = list(site.rglob("*.html"))
    assert pages
    for path in pages:
        page = Page(path)
        assert not re.search(r"(?i)faultbook.frame|faultbookx|faultbook\.invalid", page.html), path
        url = root_path + path.relative_to(site).as_posix()
        for tag, attributes in page.tags:
            target = attributes.get("href") or attributes.get("src") or attributes.get("action")
            if target and not urlsplit(target).scheme:
                file = site / unquote(urlsplit(urljoin(url, target)).path).removeprefix(root_path)
                assert file.is_file() or (file / "index.html").is_file(), (path, target)
            elif target and (tag != "a" and attributes.get("rel") not in ("canonical", "alternate")):
                raise AssertionError(f"{path} loads {target}")


def search_data(locale_root):
    files = (locale_root / "assets/faultbook").glob("search*.js")
    first, second = (json.loads(file.read_bytes().partition(b"=")[2]) for file in files)
    return first | second
