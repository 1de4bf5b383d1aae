import json
import re
import resource
import subprocess

import jsonschema
import pytest
import yaml

from faultbook.registry.check import load_sound_project
from support import BIN, ROOT, faultbook, snapshot, succeed, write

EXISTING_SITE = {
    "mkdocs.yml": """
        site_name: Shop
        site_url: https://shop.example/docs
        theme: {name: material, language: ja}
    """,
    "docs/index.md": "# Shop\n",
}


def assert_clean(folder):
    assert json.loads(succeed(folder, "check", "--strict", "--format", "json").stdout) == []


def test_an_empty_folder_becomes_a_site(tmp_path):
    assert "faultbook new" in succeed(tmp_path, "init").stdout
    assert {name for name in snapshot(tmp_path) if not name.startswith(".faultbook/")} == {
        ".gitignore",
        "docs/en/index.md",
        "docs/ja/index.md",
        "mkdocs.yml",
        "registry/registry.yaml",
    }
    assert (tmp_path / "registry/problems").is_dir()
    assert_clean(tmp_path)
    succeed(tmp_path, "build")
    succeed(tmp_path, "new", "out-of-credit", "--status", "403")
    succeed(tmp_path, "build")
    assert "Out of credit" in (tmp_path / "site/ja/index.html").read_text("utf-8")
    assert (tmp_path / "site/errors/out-of-credit/index.html").is_file()


@pytest.mark.parametrize("name", ["No", "決済 API: v2 #1", "{{ faultbook:x }} [a](b.md) <b>", "1.10"])
def test_options_arrive_as_typed(tmp_path, name):
    options = ["--name", name, "--site-url", "https://a.example/docs", "--locales", "no, pt-BR,ja"]
    assert "cd 'エラー 一覧'" in succeed(tmp_path, "init", "エラー 一覧", *options).stdout
    project = load_sound_project(tmp_path / "エラー 一覧")
    assert project.findings == ()
    assert (project.registry.name, project.site.values["site_name"]) == (name, name)
    assert project.registry.locales == ("no", "pt-BR", "ja")
    assert project.registry.base_uri == "https://a.example/docs/errors/"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--site-url", "docs.example"], "--site-url"),
        (["--site-url", "https://a.example/?x"], "--site-url"),
        (["--locales", "en,../x"], "--locales"),
        (["--locales", "pt-BR,pt-br"], "--locales"),
        (["--locales", "en", "ja"], "--locales en,ja"),
        (["--name", " "], "--name"),
        (["--name", "\udcff"], "not UTF-8"),
    ],
)
def test_a_bad_option_writes_nothing(tmp_path, arguments, cause):
    result = faultbook(tmp_path, "init", *arguments)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.stderr


@pytest.mark.skipif(not str(ROOT).isascii(), reason="an ASCII Python cannot find this checkout")
def test_japanese_survives_an_ascii_locale(tmp_path):
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (tmp_path / ".git").mkdir()
    succeed(tmp_path, "init", "文書", "--name", "決済", "--github-actions", env=env)
    assert load_sound_project(tmp_path / "文書").registry.name == "決済"
    assert "working-directory: 文書" in (tmp_path / ".github/workflows/faultbook.yml").read_text("utf-8")


def test_nothing_is_overwritten(tmp_path):
    mine = snapshot(write(tmp_path, {".gitignore": "/site\n", "docs/en/index.md": "# Mine\n"}))
    assert "Add `site-internal/` and `.site.*` to .gitignore" in succeed(tmp_path, "init").stdout
    after = snapshot(tmp_path)
    assert mine.items() <= after.items()
    again = faultbook(tmp_path, "init", "--name", "Other")
    assert (again.returncode, snapshot(tmp_path)) == (2, after)
    assert "already a Faultbook project" in again.stderr


def test_init_says_to_delete_a_site_that_another_program_built(tmp_path):
    write(tmp_path, EXISTING_SITE | {"site/index.html": "<p>"})
    assert "Delete site/." in succeed(tmp_path, "init").stdout
    assert "registry/async/failed.yaml" in succeed(tmp_path, "new", "async/failed", "--async").stdout


def test_an_existing_site_keeps_its_pages(tmp_path):
    before = snapshot(write(tmp_path, EXISTING_SITE))
    assert "`plugins: [search, faultbook]`" in succeed(tmp_path, "init").stdout
    added = {name.partition("/")[0] for name, _ in snapshot(tmp_path).items() - before.items()}
    assert added == {"registry", ".faultbook"}
    registry = load_sound_project(tmp_path).registry
    assert (registry.name, registry.locales) == ("Shop", ("ja", "en"))
    assert registry.base_uri == "https://shop.example/docs/errors/"


def test_a_zensical_site_gets_no_second_site(tmp_path):
    settings = '[project]\nsite_name = "Shop"\n[project.theme]\nlanguage = "ja"\n'
    before = snapshot(write(tmp_path, {"zensical.toml": settings, "docs/index.md": "# Shop\n"}))
    assert faultbook(tmp_path, "init", "--engine", "mkdocs").returncode == 2
    said = succeed(tmp_path, "init", "--site-url", "https://shop.example/", "--github-actions").stdout
    assert '`site_url = "https://shop.example/"` to zensical.toml' in said and "mkdocs" not in said
    added = {name.partition("/")[0] for name, _ in snapshot(tmp_path).items() - before.items()}
    assert added == {"registry", ".faultbook", ".github"}
    assert "[code,zensical]" in (tmp_path / ".github/workflows/faultbook.yml").read_text("utf-8")


def test_a_new_site_may_start_on_zensical(tmp_path):
    succeed(tmp_path, "init", "--engine", "zensical", "--name", '"決済" \\ 🙂')
    assert not (tmp_path / "mkdocs.yml").exists()
    assert load_sound_project(tmp_path).site.values["site_name"] == '"決済" \\ 🙂'
    succeed(tmp_path, "build")


def test_a_url_that_contradicts_the_existing_site_is_refused(tmp_path):
    result = faultbook(write(tmp_path, EXISTING_SITE), "init", "--site-url", "https://other.example/")
    assert result.returncode == 2
    assert "https://shop.example/docs/" in result.stderr


def test_a_run_that_could_not_write_can_be_repeated(tmp_path):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    command = [BIN / "faultbook", "init"]
    assert subprocess.run(command, cwd=tmp_path, preexec_fn=little_room, capture_output=True).returncode == 2
    succeed(tmp_path, "init")
    assert_clean(tmp_path)


def test_files_name_their_schemas_and_every_commented_field_is_valid(tmp_path):
    succeed(tmp_path, "init", "--locales", "en,no")
    for arguments in (
        ["a", "--status", 401],
        ["b", "--status", 429],
        ["c", "--status", 404],
        ["d", "--async"],
    ):
        succeed(tmp_path, "new", *arguments)
    for path in (tmp_path / "registry").rglob("*.yaml"):
        first, _, text = path.read_text("utf-8").partition("\n")
        schema = json.loads((path.parent / first.partition("$schema=")[2]).read_bytes())
        jsonschema.validate(yaml.safe_load(text), schema)
        path.write_text(re.sub(r"(?m)^# (?=[a-z_]+:|  )", "", text), "utf-8")
    assert_clean(tmp_path)
    registry = load_sound_project(tmp_path).registry
    assert registry.entries["b"].headers == ("Retry-After",)
    assert set(registry.members["request_id"].description) == {"en", "no"}
