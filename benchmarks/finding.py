"""How often a quoted message finds its entry first, and how long a keystroke takes, in Chromium."""

import itertools
import re
import shutil
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import content
from measure import BIN
from playwright.sync_api import Browser, Page, sync_playwright
from tracebacks import tracebacks

from faultbook.registry.check import load_sound_project
from faultbook.registry.model import Registry

HEAD = (
    "Registry",
    "Language",
    "With values",
    "Fixed",
    "Short",
    "After a log's prefix",
    "After a traceback",
    "Traceback alone",
    "All, found first",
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
_FILTER, _HEADER, _PASTE = "article input[type=search]", "header input[type=search]", "article textarea"
_MOST_SHORT = 12  # A short message has no more characters than this, besides its values.
_PREFIXES = (
    "2027-01-04T10:00:00.123Z ERROR [worker-3] ",
    "Jan  4 10:00:00 web-1 app[2817]: request failed: ",
    "[2027/01/04 10:00:00] [エラー] 処理を中断しました: ",
)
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

# This enters each text into a box, and returns its first row's link and badge, and the line above the rows.
_ENTER = """async ([selector, texts]) => {
  const box = document.querySelector(selector), place = box.closest("article, header"), answers = [];
  const count = place.querySelector(".fb-count");
  box.focus();
  for (const text of texts) {
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    while (count.dataset.loading) await scheduler.postTask(() => {}, { priority: "background" });
    const [link, badge] = ["a", ".fb-status"].map((part) => place.querySelector(`.fb-row ${part}`));
    answers.push([link?.href ?? "", badge?.textContent ?? "", count.textContent]);
  }
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return answers;
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    """Start a Chromium that can reach no host but this one."""
    if not (program := shutil.which("chromium")):
        raise SystemExit("Chromium is not installed")
    options = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=options)


def rows(work: Path, samples: Path | None) -> Iterator[Row]:
    failures = list(tracebacks([401, 404, 409, 429, 503]))
    seeded = content.entries(2000, params_in_every=1)
    projects = {"2,000 seeded entries with params": content.write_registry(work / "seeded", seeded)}
    for name, arguments in SAMPLES.items() if samples else ():
        projects[name] = work / name
        locales = "en,ja" if name == "Exastro" else "en"
        run_faultbook(
            work, "init", name, "--name", name, "--site-url", content.SITE_URL, "--locales", locales
        )
        run_faultbook(
            work / name, "import", *(str(samples / word) if "/" in word else word for word in arguments)
        )
    with chromium() as browser:
        for name, project in projects.items():
            run_faultbook(project, "build")
            registry = load_sound_project(project).registry
            for locale in registry.locales:
                page = _open_index(browser, project, "" if locale == registry.locales[0] else locale)
                keystrokes = list(_keystrokes(page, registry, locale))
                yield name, locale, *_found_first(page, registry, locale, failures), *keystrokes
                page.close()


def _keystrokes(page: Page, registry: Registry, locale: str) -> Iterator[str]:
    typed = [text[:end] for text in _TYPED[locale] for end in (*range(1, len(text) + 1), 0)]
    for box in (_FILTER, _HEADER):
        times = _milliseconds(page, box, typed) if len(registry.entries) >= 2000 else []
        yield f"{statistics.median(times):.0f} ms, slowest {max(times):.0f}" if times else ""


def _found_first(page: Page, registry: Registry, locale: str, failures: list[tuple[int, str]]) -> list[str]:
    """Return the share that is found first for each way to quote a message, and then for all of them."""
    owners: dict[str, list[str]] = {}
    for entry in registry.entries.values():
        owners.setdefault(entry.detail.get(locale) or entry.title.get(locale, ""), []).append(entry.key)
    owners.pop("", None)
    values = itertools.cycle(_VALUES)

    def hits(box: str, messages: list[str], leads: Sequence[str] = ("",)) -> list[bool]:
        filled = (_PLACEHOLDER.sub(lambda _: next(values), message) for message in messages)
        texts = [lead + text for lead, text in zip(itertools.cycle(leads), filled)]
        if box != _PASTE:
            texts = [" ".join(text.splitlines()) for text in texts]
        return [
            url.endswith(tuple(f"/errors/{key}/" for key in owners[message]))
            for message, (url, _, _) in zip(messages, page.evaluate(_ENTER, [box, texts]), strict=True)
        ]

    # An entry that was imported without a message has its code as its title, which is too easy to find.
    worded = [message for message in owners if message not in registry.entries]
    short = [message for message in worded if len(_PLACEHOLDER.sub("", message)) <= _MOST_SHORT]
    wrapped = [f"{traceback}\napp.errors.ApiError: " for _, traceback in failures]
    answers = page.evaluate(_ENTER, [_PASTE, [traceback for _, traceback in failures]])
    columns = [
        hits(_FILTER, [message for message in owners if _PLACEHOLDER.search(message)]),
        hits(_FILTER, [message for message in owners if not _PLACEHOLDER.search(message)]),
        hits(_FILTER, short) + hits(_PASTE, short, _PREFIXES),
        hits(_PASTE, worded[::4], _PREFIXES),
        hits(_PASTE, worded[1::20], wrapped),
        # A traceback alone must be explained by its status, with no entry of another status first.
        [
            str(status) in verdict and badge in ("", str(status))
            for (status, _), (_, badge, verdict) in zip(failures, answers, strict=True)
        ],
    ]
    columns.append([hit for column in columns for hit in column])
    return [f"{statistics.mean(column):.1%} of {len(column):,}" if column else "" for column in columns]


def _milliseconds(page: Page, box: str, texts: list[str]) -> list[float]:
    """Of the page's processor time, from each input until its results are painted."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})
    totals = []
    for text in ["", *texts]:
        page.evaluate(_ENTER, [box, [text]])
        metrics = tools.send("Performance.getMetrics")["metrics"]
        totals.append(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))
    tools.detach()
    return [(after - before) * 1e3 for before, after in itertools.pairwise(totals)]


def _open_index(browser: Browser, project: Path, prefix: str) -> Page:
    page = browser.new_page()
    page.goto((project / "site" / prefix / "errors/index.html").as_uri())
    page.fill(_FILTER, "error")
    page.wait_for_url("**?q=error")  # the data is loaded
    return page


def run_faultbook(folder: Path, *arguments: str) -> None:
    subprocess.run([BIN / "faultbook", *arguments], cwd=folder, check=True, capture_output=True)
