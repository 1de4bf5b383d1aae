"""Running Zensical as the engine. It loads no plugin of ours, so it builds from a prepared copy."""

import datetime
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from faultbook.common.files import relative_name
from faultbook.common.findings import UserError
from faultbook.common.mappings import merged
from faultbook.registry.addresses import FRAME_NAME
from faultbook.registry.loader.front_matter import front_matter_end
from faultbook.registry.loader.guides import is_leftover, is_page, page_url
from faultbook.registry.loader.site_settings import SiteSettings, Tagged, nav_targets, plugin_name
from faultbook.site.engines.plan import SCRIPT, STYLESHEET, LocaleBuildPlan, copy_file
from faultbook.site.material_html import with_source_links
from faultbook.site.output_folder import files_below
from faultbook.site.settings import VERSION_VARIABLE

# MkDocs always has these extensions. Zensical has other defaults.
_BUILT_IN_EXTENSIONS: dict[str, Any] = {"toc": {}, "tables": {}, "fenced_code": {}}
_HISTORY_PLUGINS = ("git-authors", "git-revision-date-localized")
# Unless they are told otherwise, the plugins `macros` and `markdownextradata` read these.
_DEFAULT_PLUGIN_FILES = ("main", "_data")
_OUTPUT = "faultbook-output"
_PATTERN_SIGNS = re.compile(r"[][*?{}\\ ]")
_RULE_AND_TEXT = re.compile(r"-{3}[ \t]*\n(?!(#.*\n)*-{3})")
# Zensical draws a frame around the source of a warning, and the frame's first line names the place.
_WARNING = re.compile(r"(?m)(?:^[Ww]arning|^WARNING|: UserWarning):(.*)(?:\n +╭─\[ (.*) \])?")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


class _ConfigDumper(yaml.SafeDumper):
    """Writes the user's settings back as YAML, with any tags such as `!!python/name:`."""


def _node(text: str | bytes) -> Any:
    return yaml.compose(text)


_ConfigDumper.add_representer(Tagged, lambda dumper, tagged: _node(tagged.yaml_text))
# TOML has times of day, and YAML has none.
_ConfigDumper.add_representer(datetime.time, lambda dumper, time: dumper.represent_str(str(time)))


def build(site: SiteSettings, plans: Sequence[LocaleBuildPlan], out: Path) -> list[str]:
    """Build each plan below `out`, and return the warnings."""
    warnings = ["Zensical does not run `hooks`"] if site.values.get("hooks") else []
    warnings += [
        f"`{name}` is left out: Zensical builds from copies, which have no git history"
        for name in _HISTORY_PLUGINS
        if name in site.plugins
    ]
    for plan in plans:
        # Zensical wants its sources and output beside its configuration.
        with tempfile.TemporaryDirectory(prefix="faultbook-") as folder:
            stage, built = Path(folder), Path(folder, _OUTPUT)
            _stage_plugins_files(site, stage)
            _stage_sources(site, plan, stage / _docs_name(site))
            config = stage / "settings.yml"
            config.write_text(
                yaml.dump(_config(site, plan), Dumper=_ConfigDumper, sort_keys=False), encoding="utf-8"
            )
            warnings += _run(config, site.path.parent)
            # Zensical writes an empty index though its search is off.
            if "search" in plan.dropped_plugins and "search.json" not in plan.files:
                (built / "search.json").unlink(missing_ok=True)
            _mend_edit_links(plan, built)
            for name in files_below(built):
                # The theme's overrides may hold an editor's backup files.
                if not (is_leftover(name) or name in plan.unpublished):
                    copy_file(built / name, out / plan.prefix / name)
    return list(dict.fromkeys(warnings))


def _docs_name(site: SiteSettings) -> str:
    """Name the copy of the guides as the user does, since Zensical's default `edit_uri` holds that name."""
    name = relative_name(site.docs_dir, site.path.parent)
    return "docs" if name.startswith(".") or Path(name).is_absolute() else name


def _stage_plugins_files(site: SiteSettings, stage: Path) -> None:
    """Copy the project's files and modules that the options of plugins and extensions name.

    Zensical looks for them beside its configuration, and follows no link that leads away from there.
    """
    root = site.path.parent
    options = [*site.plugins.values(), *site.section("markdown_extensions").values()]
    skipped = {site.docs_dir, site.site_dir, root / _docs_name(site)}
    texts = nav_targets(options)  # It yields the texts at any depth.
    for text in {*_DEFAULT_PLUGIN_FILES, *texts}:
        for path in (Path(os.path.normpath(root / name)) for name in (text, f"{text}.py")):
            if root not in path.parents or any(map(path.is_relative_to, skipped)):
                continue
            if os.path.isfile(path):
                copy_file(path, stage / path.relative_to(root))
            elif os.path.isdir(path):
                for name in files_below(path):
                    if os.path.isfile(path / name) and skipped.isdisjoint((path / name).parents):
                        copy_file(path / name, stage / path.relative_to(root) / name)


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
        for file in {docs / file_name, *docs.rglob(file_name)}:
            _ignore_frames(file)


def _ignore_frames(file: Path) -> None:
    """Make a file of `awesome-nav` ignore the frames. A broken file is left for Zensical to report.

    The file is edited as nodes, so that a title such as `No` or `1.10` keeps its spelling.
    """
    with suppress(yaml.YAMLError, RecursionError):
        settings = _node(file.read_bytes() if file.is_file() else "") or _node("{}")
        if isinstance(settings, yaml.MappingNode):
            if all(key.value != "ignore" for key, _ in settings.value):
                settings.value += _node("ignore: $inherit").value
            _add_frames_to_ignore(settings, is_top=True)
            file.write_text(yaml.serialize(settings), encoding="utf-8")


def _add_frames_to_ignore(node: yaml.Node, *, is_top: bool = False) -> None:
    """Extend the `ignore` of a file and that of each `glob` in it, since each replaces the one above it."""
    if isinstance(node, yaml.SequenceNode):
        for child in node.value:
            _add_frames_to_ignore(child)
    elif isinstance(node, yaml.MappingNode):
        has_options = is_top or any(key.value == "glob" for key, _ in node.value)
        for index, (key, child) in enumerate(node.value):
            if has_options and key.value == "ignore":
                patterns = _node(f"- {FRAME_NAME}/\n- {FRAME_NAME}/index.md")
                patterns.value[:0] = child.value if isinstance(child, yaml.SequenceNode) else [child]
                node.value[index] = key, patterns
            else:
                _add_frames_to_ignore(child)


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
    """Return the user's settings as Zensical needs it for one plan."""
    left_out = ("watch", "hooks", "draft_docs")
    values = {name: value for name, value in site.values.items() if name not in left_out}
    theme = site.theme | plan.theme
    if site.own_engine == "mkdocs":  # The site keeps its look and its Markdown while it tries Zensical.
        theme.setdefault("variant", "classic")
        values["markdown_extensions"] = _BUILT_IN_EXTENSIONS | site.section("markdown_extensions")
    if custom_dir := theme.get("custom_dir"):
        theme["custom_dir"] = str(site.path.parent / custom_dir)
    plugins = [
        {name: options}
        for name, options in site.section("plugins").items()
        if plugin_name(name) not in {*plan.dropped_plugins, *_HISTORY_PLUGINS, "faultbook"}
    ]
    values |= plan.settings | {
        "docs_dir": _docs_name(site),
        "site_dir": _OUTPUT,
        # The user's patterns may start with a locale's folder, so name each file instead.
        "exclude_docs": "\n".join("/" + _PATTERN_SIGNS.sub(r"\\\g<0>", name) for name in plan.unpublished),
        "theme": theme,
        "plugins": [*plugins, *[{"search": {"enabled": False}}] * ("search" in plan.dropped_plugins)],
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
    output = _COLOURS.sub("", result.stdout + result.stderr).strip()
    warnings = [f"{place}: " * bool(place) + text.strip() for text, place in _WARNING.findall(output)]
    if result.returncode:
        # Of a traceback, only the last line is for the user.
        reasons = [*warnings, output.splitlines()[-1]] if "Traceback (most" in output else [output]
        raise UserError("Zensical could not build the site:\n" + "\n".join(reasons))
    return warnings
