"""Zensical as the engine. It loads no plugin of ours, so each locale's sources are staged for it."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from html import escape, unescape
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from faultbook.common.findings import UserError
from faultbook.common.mappings import merged
from faultbook.registry.loader.front_matter import front_matter_end
from faultbook.registry.loader.guides import is_leftover, is_page, page_url
from faultbook.registry.loader.site_settings import SiteSettings, Tagged, plugin_name
from faultbook.site.engines.plan import VERSION_VARIABLE, LocalePlan, copy_file
from faultbook.site.output_folder import files_below

# MkDocs always has these. Zensical has others, unless it is given a list.
_BUILT_IN_EXTENSIONS: dict[str, Any] = {"toc": {}, "tables": {}, "fenced_code": {}}
_HISTORY_PLUGINS = ("git-authors", "git-revision-date-localized")
_SOURCE_LINK = re.compile(
    r"""(<a\b(?=[^>]*\bmd-content__button\b)[^>]*?\bhref="?)((?<=")[^"]*|[^\s>]*)(.*?</a>)""", re.DOTALL
)
_PATTERN_SIGNS = re.compile(r"[][*?{}\\ ]")
_RULE_AND_TEXT = re.compile(r"-{3}[ \t]*\n(?!(#.*\n)*-{3})")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


class _Dumper(yaml.SafeDumper):
    pass


def _represent_tagged(dumper: _Dumper, tagged: Tagged) -> Any:
    return yaml.compose(tagged.yaml_text)


_Dumper.add_representer(Tagged, _represent_tagged)


def build(site: SiteSettings, plans: Sequence[LocalePlan], out: Path) -> list[str]:
    if find_spec("zensical") is None:
        raise UserError("Zensical is not installed", hint="install Faultbook with its `zensical` extra")
    warnings = ["Zensical does not run `hooks`"] if site.values.get("hooks") else []
    warnings += [
        f"`{name}` is left out: Zensical builds from copies, which have no git history"
        for name in _HISTORY_PLUGINS
        if name in site.plugins
    ]
    for plan in plans:
        # Zensical wants its sources and output beside its configuration.
        with tempfile.TemporaryDirectory(prefix="faultbook-") as folder:
            stage = Path(folder)
            _stage_sources(site, plan, stage / "docs")
            config = stage / "mkdocs.yml"
            config.write_text(
                yaml.dump(_config(site, plan), Dumper=_Dumper, sort_keys=False), encoding="utf-8"
            )
            warnings += _run(config, site.path.parent)
            if "search.json" not in plan.files:  # its own search is off, and this is that one's empty index
                (stage / "site" / "search.json").unlink(missing_ok=True)
            _mend_edit_links(plan, stage / "site")
            for name in files_below(stage / "site"):
                # The theme's overrides may hold leftovers.
                if not (is_leftover(name) or name in plan.unpublished):
                    copy_file(stage / "site" / name, out / plan.prefix / name)
    return list(dict.fromkeys(warnings))


def _stage_sources(site: SiteSettings, plan: LocalePlan, docs: Path) -> None:
    plan.copy_sources(docs)
    pages = {
        name: plan.prepare(name, _with_plain_rule(path.read_text(encoding="utf-8-sig")))
        for name, path in plan.files.items()
        if is_page(name)
    }
    for name, markdown in (pages | plan.generated).items():
        (docs / name).parent.mkdir(parents=True, exist_ok=True)
        (docs / name).write_text(markdown, encoding="utf-8")
    if "awesome-nav" in site.plugins:  # Zensical's ignores `not_in_nav`
        file_name = str(site.plugins["awesome-nav"].get("filename", ".nav.yml"))
        for frame in plan.frames:
            (docs / frame).with_name(file_name).write_text("hide: true\n", encoding="utf-8")


def _with_plain_rule(markdown: str) -> str:
    """Move a horizontal rule off the first line, where Zensical would take it for front matter."""
    return f"\n{markdown}" if _RULE_AND_TEXT.match(markdown) and not front_matter_end(markdown) else markdown


def _mend_edit_links(plan: LocalePlan, built: Path) -> None:
    """Zensical supposes that each page's source lies in docs/ as its copy does."""
    for name in {*plan.generated, *plan.edit_paths}:
        source = plan.edit_paths.get(name)
        for page in (built / page_url(name) / "index.html", built / page_url(name, directory_urls=False)):
            if source != name and page.is_file():
                html = _SOURCE_LINK.sub(partial(_link_to_source, name, source), page.read_text("utf-8"))
                page.write_text(html, encoding="utf-8")


def _link_to_source(name: str, source: str | None, link: re.Match[str]) -> str:
    if source is None:
        return ""
    before, found, after = unescape(link[2]).rpartition(name if name in link[2] else quote(name))
    return link[1] + escape(before + quote(source) + after) + link[3] if found else link[0]


def _config(site: SiteSettings, plan: LocalePlan) -> dict[str, Any]:
    left_out = ("watch", "hooks", "draft_docs")
    values = {name: value for name, value in site.values.items() if name not in left_out}
    theme = {"variant": "classic", **site.theme, **plan.theme}  # classic is Material's look
    if custom_dir := theme.get("custom_dir"):
        theme["custom_dir"] = str(site.path.parent / custom_dir)
    plugins = [
        {name: options}
        for name, options in site.section("plugins").items()
        if plugin_name(name) not in {*plan.dropped_plugins, *_HISTORY_PLUGINS, "faultbook"}
    ]
    extensions = _BUILT_IN_EXTENSIONS | site.section("markdown_extensions")
    values |= plan.settings | {
        "docs_dir": "docs",
        "site_dir": "site",
        # The user's patterns may start with a locale's folder, so name each file instead.
        "exclude_docs": "\n".join("/" + _PATTERN_SIGNS.sub(r"\\\g<0>", name) for name in plan.unpublished),
        "theme": theme,
        "plugins": [*plugins, {"search": {"enabled": False}}],
        "markdown_extensions": [{name: options} for name, options in extensions.items()],
        "extra_css": [plan.stylesheet, *(values.get("extra_css") or ())],
        "extra_javascript": [*(values.get("extra_javascript") or ()), plan.script],
        "not_in_nav": "\n".join([values.get("not_in_nav") or "", *plan.frames]),
    }
    return merged(values, {"extra": plan.extra}) if plan.extra else values


def _run(config: Path, root: Path) -> list[str]:
    command = [sys.executable, "-P", "-X", "utf8", "-m", "zensical", "build", "--config-file", str(config)]
    # The plan's `site_url` has the version already.
    environment = {name: value for name, value in os.environ.items() if name != VERSION_VARIABLE}
    result = subprocess.run(
        command, cwd=root, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    lines = _COLOURS.sub("", result.stdout + result.stderr).strip().splitlines()
    if result.returncode:
        # Of a traceback, only the last line is for the user.
        told = lines[-1:] if any(line.startswith("Traceback") for line in lines) else lines
        raise UserError("Zensical could not build the site:\n" + "\n".join(told))
    return [line.partition(":")[2].strip() for line in lines if line.lower().startswith("warning:")]
