"""Seeded bilingual content, written as a registry and as ordinary Markdown for each peer."""

import csv
import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faultbook.registry.check import load_sound_project
from faultbook.runtime.core.messages import fill
from faultbook.yaml_files.writer import dump_yaml

LOCALES = ("en", "ja")
SITE_URL = "https://docs.acme.example/"

_WORDS = {
    "en": "account request token upload video workspace quota invoice region member field value header limit "
    "expired missing invalid locked pending rejected exceeded unknown check renew send wait remove contact "
    "the a of for with before after again current selected payment storage session project report export",
    "ja": "アカウント リクエスト トークン アップロード 動画 ワークスペース 上限 請求書 リージョン メンバー "
    "項目 値 ヘッダー 制限 期限切れ 不足 無効 ロック 保留中 拒否 超過 不明 "
    "確認 更新 送信 待機 削除 連絡 の を に が で は "
    "現在 選択した 支払い ストレージ セッション プロジェクト レポート サーバー",
}
_HEADINGS = {
    "en": ("Causes", "What to do", "Message", "Example"),
    "ja": ("原因", "対処方法", "メッセージ", "例"),
}
_GROUPS = ("", "billing/", "media/", "identity/")


@dataclass(frozen=True)
class Entry:
    slug: str
    fields: dict[str, Any]


def entries(count: int, *, params_in_every: int = 2) -> list[Entry]:
    """About 100 words per language each. All have a code, and three in four a group."""
    chance = random.Random(count)
    words = {locale: text.split() for locale, text in _WORDS.items()}

    def phrase(locale: str, length: int) -> str:
        return (" " if locale == "en" else "").join(chance.choices(words[locale], k=length)).capitalize()

    def sentence(locale: str, length: int) -> str:
        code = f" `{chance.choice(words['en'])}_id`" if chance.random() < 0.3 else ""
        return phrase(locale, length) + code + ("." if locale == "en" else "です。")

    made: list[Entry] = []
    for number in range(count):
        fields = {
            "status": chance.choice([400, 400, 401, 403, 404, 409, 422, 429, 500, 503]),
            "code": f"E{number:05}",
            "title": {locale: phrase(locale, 4) for locale in LOCALES},
            "description": {locale: sentence(locale, 16) + " " + sentence(locale, 14) for locale in LOCALES},
            "causes": {locale: [sentence(locale, 10) for _ in range(3)] for locale in LOCALES},
            "resolution": {locale: [sentence(locale, 10) for _ in range(3)] for locale in LOCALES},
            "detail": {locale: phrase(locale, 6) for locale in LOCALES},
        }
        if number % params_in_every == 0:
            name, place = (f"{chance.choice(words['en'])}_{ending}" for ending in ("key", "name"))
            fields["detail"] = {
                "en": f"{phrase('en', 1)} {{{name}}} {phrase('en', 5).lower()} in {{{place}}}.",
                "ja": f"{{{place}}} の{phrase('ja', 3)} {{{name}}} {phrase('ja', 3)}",
            }
            fields["params"] = {name: {"example": f"id_{number}"}, place: {"example": "acme"}}
        if made and chance.random() < 0.3:
            fields["related"] = [chance.choice(made).slug]
        slug = "-".join([*chance.choices(words["en"], k=2), str(number)])
        made.append(Entry(chance.choice(_GROUPS) + slug, fields))
    return made


def entries_of(project: Path) -> list[Entry]:
    """A real registry's problem types, in English and Japanese."""
    registry = load_sound_project(project).registry
    made = []
    for problem in registry.problems:
        fields: dict[str, Any] = {"status": problem.status}
        for name in ("title", "description", "causes", "resolution", "detail"):
            if texts := getattr(problem, name):
                fields[name] = {locale: texts[registry.shown_locale(texts, locale)] for locale in LOCALES}
        made.append(Entry(problem.slug, fields))
    return made


def write_registry(folder: Path, made: list[Entry]) -> Path:
    settings = {
        "name": "Acme API",
        "base_uri": SITE_URL + "errors/",
        "locales": list(LOCALES),
        "members": {"request_id": {"schema": {"type": "string"}, "example": "req_123", "common": True}},
    }
    files = {f"registry/problems/{entry.slug}.yaml": dump_yaml(entry.fields) for entry in made}
    files |= {f"docs/{locale}/index.md": "# Acme API\n" for locale in LOCALES}
    files["registry/registry.yaml"] = dump_yaml(settings)
    return _write(folder, files | {"mkdocs.yml": _mkdocs(plugins=["search", "faultbook"])})


def write_api(file: Path, made: list[Entry]) -> Path:
    """An OpenAPI document with an operation for every five entries, which it returns."""
    paths = {
        f"/things/{start}": {
            "get": {
                "responses": {"200": {"description": "Done"}},
                "x-problem-types": [entry.slug for entry in made[start : start + 5]],
            }
        }
        for start in range(0, len(made), 5)
    }
    document = {"openapi": "3.1.0", "info": {"title": "Acme API", "version": "1"}, "paths": paths}
    file.write_text(dump_yaml(document), encoding="utf-8")
    return file


def write_csv(file: Path, made: list[Entry]) -> Path:
    texts = [(name, locale) for name in ("title", "description") for locale in LOCALES]
    with file.open("w", encoding="utf-8", newline="") as opened:
        table = csv.writer(opened)
        table.writerow(["code", "status", *(f"{name}_{locale}" for name, locale in texts)])
        for fields in (entry.fields for entry in made):
            table.writerow([fields["code"], fields["status"], *(fields[name][each] for name, each in texts)])
    return file


def write_material(folder: Path, made: list[Entry]) -> Path:
    """For stock Material and Zensical. Entries stay out of the navigation, which is their fastest set-up."""
    config = _mkdocs(plugins=["search"], nav=["index.md"], not_in_nav="*.md")
    return _write(
        folder, _pages(made, "docs", "index") | {"docs/index.md": "# Acme API\n", "mkdocs.yml": config}
    )


def write_static_i18n(folder: Path, made: list[Entry]) -> Path:
    languages = [{"locale": locale, "name": locale, "default": locale == "en"} for locale in LOCALES]
    config = _mkdocs(plugins=["search", {"i18n": {"docs_structure": "folder", "languages": languages}}])
    return _write(folder, _pages(made, "docs", "index") | {"mkdocs.yml": config})


def write_hugo(folder: Path, made: list[Entry]) -> Path:
    languages = {locale: {"contentDir": f"content/{locale}"} for locale in LOCALES}
    config = {"baseURL": SITE_URL, "languages": languages, "disableKinds": ["taxonomy", "term", "rss"]}
    head = '<!doctype html><html lang="{{ .Site.Language.Lang }}"><title>{{ .Title }}</title>'
    layouts = {
        "layouts/_default/single.html": head + "{{ .Content }}</html>",
        "layouts/_default/list.html": head
        + '{{ range .Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}',
    }
    return _write(folder, _pages(made, "content", "_index") | layouts | {"hugo.json": json.dumps(config)})


def _mkdocs(**settings: Any) -> str:
    return dump_yaml(
        {"site_name": "Acme API", "site_url": SITE_URL, "theme": {"name": "material"}, **settings}
    )


def _pages(made: list[Entry], folder: str, index: str) -> dict[str, str]:
    pages = {f"{folder}/{locale}/{index}.md": "# Acme API\n" for locale in LOCALES}
    return pages | {
        f"{folder}/{locale}/errors/{entry.slug}.md": _markdown(entry, locale)
        for entry in made
        for locale in LOCALES
    }


def _markdown(entry: Entry, locale: str) -> str:
    absent = {name: dict.fromkeys(LOCALES, "") for name in ("description", "causes", "resolution", "detail")}
    fields, (causes, steps, message, example) = absent | entry.fields, _HEADINGS[locale]
    params = {name: param["example"] for name, param in fields.get("params", {}).items()}
    code = {"code": fields["code"]} if "code" in fields else {}
    up = "../" * entry.slug.count("/")
    body = {
        "type": f"{SITE_URL}errors/{entry.slug}",
        "title": fields["title"]["en"],
        "status": fields["status"],
    }
    body |= {**code, "detail": fill(fields["detail"]["en"], params), "request_id": "req_123", **params}
    values = [f"## {message}", fields["detail"][locale], "\n".join(f"- `{{{name}}}`" for name in params)]
    blocks = [
        f"---\n{dump_yaml({'title': fields['title'][locale]})}---",
        f"# {fields['title'][locale]}",
        fields["description"][locale],
        f"## {steps}",
        "\n".join(f"1. {item}" for item in fields["resolution"][locale]),
        f"## {causes}",
        "\n".join(f"- {item}" for item in fields["causes"][locale]),
        *(values if params else ()),
        f"## {example}",
        f"```json\n{json.dumps(body, indent=2)}\n```",
        *(f"[{slug}]({up}{slug}.md)" for slug in fields.get("related", ())),
    ]
    return "\n\n".join(blocks) + "\n"


def _write(folder: Path, files: dict[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
