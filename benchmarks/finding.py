"""How often a quoted message finds its entry first, and how long a keystroke takes, in Chromium."""

import itertools
import re
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import content
from measure import BIN
from playwright.sync_api import Browser, Page, sync_playwright

from faultbook.registry.check import load_sound_project
from faultbook.registry.model import Registry

HEAD = (
    "Registry",
    "Language",
    "With values, found first",
    "Fixed, found first",
    "Keystroke in the index",
    "In the header",
)
Row = tuple[str, ...]

# What to import, from the folder of samples.
SAMPLES = {
    "Exastro": ["exastro/API_EN.json", "exastro/API_JA.json", "--status", "400"],
    "Telethon": ["telethon/errors.csv"],
    "EOAP": ["eoap/bundled-openapi.yaml"],
    "SmartBear": ["smartbear/responses.jsonl"],
}
_BOXES = ("article", "header")
_PLACEHOLDER = re.compile(r"\{\w*\}|%[sd]|<\w+>")
# Some are words of other messages, and some outweigh their own.
_VALUES = (
    "acme",
    "30",
    "550e8400-e29b-41d4-a716-446655440000",
    "/var/tmp/job 7/out.yaml",
    "本番環境",
    "file",
    "ops@example.com",
    "Connection refused",
)
_TYPED = {
    "en": ["token expired", "e", "429", "The request for acme was rejected after the quota ran out."],
    "ja": ["アカウント 期限切れ", "の", "サーバ", "ファイル acme のアップロードが拒否されました。"],
}

# Each text's first result.
_ENTER = """async ([place, texts]) => {
  const box = document.querySelector(`${place} input[type=search]`), answers = [];
  box.focus();
  for (const text of texts) {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    for (let turn = 0; turn < 5; turn++) await null;
    answers.push(document.querySelector(`${place} .fb-row a`)?.href ?? "");
  }
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return answers;
}"""


def rows(work: Path, samples: Path | None) -> Iterator[Row]:
    if not (chromium := shutil.which("chromium")):
        raise SystemExit("Chromium is not installed")
    seeded = content.entries(2000, params_in_every=1)
    projects = {"2,000 seeded entries with params": content.write_registry(work / "seeded", seeded)}
    for name, arguments in SAMPLES.items() if samples else ():
        projects[name] = work / name
        locales = "en,ja" if name == "Exastro" else "en"
        _run(work, "init", name, "--name", name, "--site-url", content.SITE_URL, "--locales", locales)
        _run(work / name, "import", *(str(samples / each) if "/" in each else each for each in arguments))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for name, project in projects.items():
            _run(project, "build")
            registry = load_sound_project(project).registry
            for locale in registry.locales:
                page = _open_index(browser, project, "" if locale == registry.locales[0] else locale)
                keystrokes = list(_keystrokes(page, registry, locale))
                yield name, locale, *_found_first(page, registry, locale), *keystrokes
                page.close()


def _keystrokes(page: Page, registry: Registry, locale: str) -> Iterator[str]:
    typed = [text[:end] for text in _TYPED[locale] for end in (*range(1, len(text) + 1), 0)]
    for place in _BOXES:
        times = _milliseconds(page, place, typed) if len(registry.entries) >= 2000 else []
        yield f"{statistics.median(times):.0f} ms, slowest {max(times):.0f}" if times else ""


def _found_first(page: Page, registry: Registry, locale: str) -> Iterator[str]:
    owners: dict[str, list[str]] = {}
    for entry in registry.entries.values():
        owners.setdefault(entry.detail.get(locale) or entry.title.get(locale, ""), []).append(entry.key)
    values = itertools.cycle(_VALUES)
    for has_values in (True, False):
        messages = [each for each in owners if each and bool(_PLACEHOLDER.search(each)) == has_values]
        quoted = [" ".join(_PLACEHOLDER.sub(lambda _: next(values), each).splitlines()) for each in messages]
        answers = page.evaluate(_ENTER, ["article", quoted])
        hits = sum(
            url.endswith(tuple(f"/errors/{key}/" for key in owners[message]))
            for message, url in zip(messages, answers, strict=True)
        )
        yield f"{hits / len(messages):.1%} of {len(messages):,}" if messages else ""


def _milliseconds(page: Page, place: str, texts: list[str]) -> list[float]:
    """Of the page's processor time, from each input until its results are painted."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    totals = []
    for text in ["", *texts]:
        page.evaluate(_ENTER, [place, [text]])
        metrics = tools.send("Performance.getMetrics")["metrics"]
        totals.append(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))
    tools.detach()
    return [(after - before) * 1e3 for before, after in itertools.pairwise(totals)]


def _open_index(browser: Browser, project: Path, prefix: str) -> Page:
    page = browser.new_page()
    page.goto((project / "site" / prefix / "errors/index.html").as_uri())
    page.fill("article input[type=search]", "error")
    page.wait_for_url("**?q=error")  # the data is loaded
    return page


def _run(folder: Path, *arguments: str) -> None:
    subprocess.run([BIN / "faultbook", *arguments], cwd=folder, check=True, capture_output=True)
