"""Running Zensical as the engine. It loads no plugin of ours, so it builds from a prepared copy."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml

from faultbook.common.findings import UserError
from faultbook.common.mappings import merged
from faultbook.registry.loader.front_matter import front_matter_end
from faultbook.registry.loader.guides import is_leftover, is_page, page_url
from faultbook.registry.loader.site_settings import SiteSettings, Tagged, plugin_name
from faultbook.site.engines.plan import SCRIPT, STYLESHEET, LocaleBuildPlan, copy_file
from faultbook.site.material_html import with_source_links
from faultbook.site.output_folder import files_below
from faultbook.site.settings import VERSION_VARIABLE

# MkDocs always has these extensions. Zensical has other defaults, unless it is given a list.
_BUILT_IN_EXTENSIONS: dict[str, Any] = {"toc": {}, "tables": {}, "fenced_code": {}}
_HISTORY_PLUGINS = ("git-authors", "git-revision-date-localized")
_PATTERN_SIGNS = re.compile(r"[][*?{}\\ ]")
_RULE_AND_TEXT = re.compile(r"-{3}[ \t]*\n(?!(#.*\n)*-{3})")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


class _ConfigDumper(yaml.SafeDumper):
    """Writes the user's settings back as YAML, with any tags such as `!!python/name:`."""


def _represent_tagged(dumper: _ConfigDumper, tagged: Tagged) -> Any:
    return yaml.compose(tagged.yaml_text)


_ConfigDumper.add_representer(Tagged, _represent_tagged)


def build(site: SiteSettings, plans: Sequence[LocaleBuildPlan], out: Path) -> list[str]:
    """Build each plan below `out`, and return the warnings."""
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
                yaml.dump(_config(site, plan), Dumper=_ConfigDumper, sort_keys=False), encoding="utf-8"
            )
            warnings += _run(config, site.path.parent)
            # Zensical writes an empty index though its search is off.
            if "search" in plan.dropped_plugins and "search.json" not in plan.files:
                (stage / "site" / "search.json").unlink(missing_ok=True)
            _mend_edit_links(plan, stage / "site")
            for name in files_below(stage / "site"):
                # The theme's overrides may hold an editor's backup files.
                if not (is_leftover(name) or name in plan.unpublished):
                    copy_file(stage / "site" / name, out / plan.prefix / name)
    return list(dict.fromkeys(warnings))


def _stage_sources(site: SiteSettings, plan: LocaleBuildPlan, docs: Path) -> None:
    """Copy a locale's files to `docs`, and write its pages there with our slots in them."""
    plan.copy_sources(docs)
    pages = {
        name: plan.prepare(name, _with_plain_rule(path.read_text(encoding="utf-8-sig")))
        for name, path in plan.files.items()
        if is_page(name)
    }
    for name, markdown in (pages | plan.generated).items():
        (docs / name).parent.mkdir(parents=True, exist_ok=True)
        (docs / name).write_text(markdown, encoding="utf-8")
    if "awesome-nav" in site.plugins:  # Zensical's version of this plugin ignores `not_in_nav`.
        file_name = str(site.plugins["awesome-nav"].get("filename", ".nav.yml"))
        for frame in plan.frames:
            (docs / frame).with_name(file_name).write_text("hide: true\n", encoding="utf-8")


def _with_plain_rule(markdown: str) -> str:
    """Move a horizontal rule off the first line, where Zensical would take it for front matter."""
    return f"\n{markdown}" if _RULE_AND_TEXT.match(markdown) and not front_matter_end(markdown) else markdown


def _mend_edit_links(plan: LocaleBuildPlan, built: Path) -> None:
    """Point each page's edit link at its real source. Zensical takes the copy's path for the source's."""
    for name in {*plan.generated, *plan.edit_paths}:
        source = plan.edit_paths.get(name)
        for page in (built / page_url(name) / "index.html", built / page_url(name, directory_urls=False)):
            if source != name and page.is_file():
                html = with_source_links(page.read_text("utf-8"), name, source)
                page.write_text(html, encoding="utf-8")


def _config(site: SiteSettings, plan: LocaleBuildPlan) -> dict[str, Any]:
    """Return the user's mkdocs.yml as Zensical needs it for one plan."""
    left_out = ("watch", "hooks", "draft_docs")
    values = {name: value for name, value in site.values.items() if name not in left_out}
    theme = {"variant": "classic", **site.theme, **plan.theme}  # The classic variant looks like Material.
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
        "plugins": [*plugins, *[{"search": {"enabled": False}}] * ("search" in plan.dropped_plugins)],
        "markdown_extensions": [{name: options} for name, options in extensions.items()],
        "extra_css": [STYLESHEET, *(values.get("extra_css") or ())],
        "extra_javascript": [*(values.get("extra_javascript") or ()), SCRIPT],
        "not_in_nav": "\n".join([values.get("not_in_nav") or "", *plan.frames]),
    }
    return merged(values, {"extra": plan.extra}) if plan.extra else values


def _run(config: Path, root: Path) -> list[str]:
    """Run Zensical in the folder `root`, and return its warnings."""
    command = [sys.executable, "-P", "-X", "utf8", "-m", "zensical", "build", "--config-file", str(config)]
    # The plan's `site_url` has the version already.
    environment = {name: value for name, value in os.environ.items() if name != VERSION_VARIABLE}
    result = subprocess.run(
        command, cwd=root, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    lines = _COLOURS.sub("", result.stdout + result.stderr).strip().splitlines()
    if result.returncode:
        # Of a traceback, only the last line is for the user.
        reasons = lines[-1:] if any(line.startswith("Traceback") for line in lines) else lines
        raise UserError("Zensical could not build the site:\n" + "\n".join(reasons))
    return [line.partition(":")[2].strip() for line in lines if line.lower().startswith("warning:")]
