"""MkDocs hooks with which one set of pages reads well both on a Git host and as a site.

A page may link to any file or folder of the repository. The site gets a copy of each under `repository/`.
"""

import posixpath
import re
from html import escape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[2]
MANUAL = ROOT / "docs/manual"
OUTSIDE = "repository/"

_LINK = re.compile(r"(?<=\]\()[\w./-]+(?=[)#])")
_COPIED_AS_IT_IS = (".md", ".json", ".png")
_MADE_BY_TOOLS = re.compile(r"/\.|/__pycache__/|^examples/.*/site[/-]")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add whatever the pages link to outside the manual, and whatever that links to in turn."""
    unread = list(MANUAL.glob("*.md"))
    for page in unread:
        for link in _LINK.findall(page.read_text("utf-8")):
            target = _target(page, link)
            if not target or files.get_file_from_path(name := _name_in_site(target)):
                continue
            content = target.read_bytes() if target.suffix in _COPIED_AS_IT_IS else _source_page(target)
            files.append(File.generated(config, name, content=content, inclusion=InclusionLevel.NOT_IN_NAV))
            if target.suffix == ".md":
                unread.append(target)
    return files


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Point each link at its target's place in the site. A dead link stays, so that MkDocs reports it."""
    name = page.file.src_uri
    source = ROOT / name.removeprefix(OUTSIDE) if name.startswith(OUTSIDE) else MANUAL / name

    def moved(link: re.Match[str]) -> str:
        target = _target(source, link[0])
        return posixpath.relpath(_name_in_site(target), posixpath.dirname(name) or ".") if target else link[0]

    return _LINK.sub(moved, markdown) if source.is_file() else markdown


def on_post_page(output: str, page: Page, **_: object) -> str:
    """Declare a Japanese page's language, so that browsers choose Japanese glyphs and voices."""
    is_japanese = page.file.src_uri.endswith(".ja.md")
    return output.replace("<article ", '<article lang="ja" ', 1) if is_japanese else output


def _target(page: Path, link: str) -> Path | None:
    target = (page.parent / link).resolve()
    return target if target.exists() and ROOT in target.parents else None


def _name_in_site(path: Path) -> str:
    if MANUAL in path.parents:
        return path.relative_to(MANUAL).as_posix()
    return OUTSIDE + path.relative_to(ROOT).as_posix() + ("" if path.suffix in _COPIED_AS_IT_IS else ".md")


def _source_page(path: Path) -> str:
    """Write a page that shows a source file, or every file of a folder."""
    parts = ["---\nsearch: {exclude: true}\n---", f"# {path.relative_to(ROOT).as_posix()}"]
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        name = file.relative_to(ROOT).as_posix()
        if file.is_file() and not _MADE_BY_TOOLS.search(name):
            # On one line, nothing in the file can be taken for Markdown.
            text = escape(file.read_text("utf-8", "replace")).replace("\n", "&#10;")
            start = "<details open>" if file == path else "<details>"
            parts.append(f"{start}<summary>{escape(name)}</summary><pre><code>{text}</code></pre></details>")
    return "\n\n".join(parts)
