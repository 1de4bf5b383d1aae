"""Faultbook beside the alternatives, on the same content."""

import re
import statistics
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import content
import httpx
from measure import Command, free_port, is_enough, medians, running, verdict

from faultbook.registry import schemas
from faultbook.registry.catalog import json_bytes

HEAD = ("Work", "Faultbook", "Peer", "Peer's time", "Ratio", "Target")
Row = tuple[str, ...]


def _row(work: str, ours: float, peer: str, theirs: float, target: float) -> Row:
    ratio = theirs / ours
    return (
        work,
        f"{ours:.2f} s",
        peer,
        f"{theirs:.2f} s",
        f"{ratio:.2f}x",
        verdict(f"{target:g}x", ratio >= target),
    )


def _require_pages(count: int, *sites: Path) -> None:
    for site in sites:
        if (found := len(list(site.glob("**/errors/**/index.html")))) < count:
            raise SystemExit(f"{site} has {found} entries' pages, fewer than {count}")


def rows(work: Path, runs: int) -> Iterator[Row]:
    yield from large_rows(work, runs, content.entries(2000))
    for count, target in ((200, 3), (20, 1)):
        few = content.entries(count)
        i18n = content.write_static_i18n(work / f"i18n-{count}", few)
        peers = {"Material with static-i18n": (Command(i18n, ["mkdocs", "build", "--quiet"]), target)}
        if count == 20:
            material = content.write_material(work / f"material-{count}", few)
            peers["Zensical"] = Command(material, ["zensical", "build"]), 1
        yield from _build_rows(content.write_registry(work / f"registry-{count}", few), count, peers, runs)


def _build_rows(
    project: Path, count: int, peers: Mapping[str, tuple[Command, float]], runs: int
) -> Iterator[Row]:
    """The last peer is the fastest, and is also compared with a build that cannot fork."""
    build = Command(project, ["faultbook", "build"])
    commands = [build, replace(build, may_fork=False), *(command for command, _ in peers.values())]
    ours, without_fork, *others = medians(commands, runs)
    _require_pages(2 * count, *(command.folder / "site" for command in commands))
    work = f"`build`, {count:,} entries"
    for (name, (_, target)), theirs in zip(peers.items(), others, strict=True):
        yield _row(work, ours, name, theirs, target)
    yield _row(f"{work}, without fork", without_fork, name, theirs, target)


def large_rows(work: Path, runs: int, made: list[content.Entry]) -> Iterator[Row]:
    size = f"{len(made):,} entries"
    registry = content.write_registry(work / "registry", made)
    material = content.write_material(work / "material", made)
    peers = {
        "Material": (Command(material, ["mkdocs", "build", "--quiet"]), 5),
        "Zensical": (Command(material, ["zensical", "build"]), 6),
        "Hugo, bare theme, no search": (
            Command(content.write_hugo(work / "hugo", made), ["hugo", "--quiet", "--destination", "site"]),
            1.2,
        ),
    }
    yield from _build_rows(registry, len(made), peers, runs)

    build = Command(registry, ["faultbook", "build"])
    cold, again = medians([build, replace(build, is_cold=False)], runs)
    yield _row(f"`build` again with nothing changed, {size}", again, "a cold `build`", cold, 1)

    (work / "problem.schema.json").write_bytes(json_bytes(schemas.schema("problem")))
    files = [f"registry/problems/{entry.slug}.yaml" for entry in made]
    peer = Command(registry, ["check-jsonschema", "--schemafile", str(work / "problem.schema.json"), *files])
    ours, theirs = medians([Command(registry, ["faultbook", "check"]), peer], runs)
    yield _row(f"`check`, {size}", ours, "check-jsonschema", theirs, 4)

    # A title that every format spells alike.
    entry = next(
        each for each in made[len(made) // 2 :] if re.fullmatch("[A-Za-z ]+", each.fields["title"]["en"])
    )
    port = free_port()
    word = entry.fields["title"]["en"]
    watch = Command(registry, ["faultbook", "serve", "--watch", "--port", str(port)])
    ours = _edit_to_served(
        watch, f"registry/problems/{entry.slug}.yaml", word, f"{port}/errors/{entry.slug}/", runs
    )
    port = free_port()
    watch = Command(material, ["mkdocs", "serve", "--livereload", "--dev-addr", f"127.0.0.1:{port}"])
    theirs = _edit_to_served(
        watch, f"docs/en/errors/{entry.slug}.md", word, f"{port}/en/errors/{entry.slug}/", runs
    )
    yield _row(f"an edit to its page served, {size}", ours, "`mkdocs serve`", theirs, 20)


def _edit_to_served(server: Command, file: str, word: str, address: str, runs: int) -> float:
    path = server.folder / file
    original, times = path.read_text(encoding="utf-8"), []
    with running(server), httpx.Client(timeout=120) as client:
        wait_for(client, f"http://127.0.0.1:{address}", word)
        while not is_enough(times, runs):
            run = len(times)
            time.sleep(2)  # until the server has finished with the last change
            started = time.perf_counter()
            path.write_text(original.replace(word, f"Edit number {run}"), encoding="utf-8")
            wait_for(client, f"http://127.0.0.1:{address}", f"Edit number {run}")
            times.append(time.perf_counter() - started)
    return statistics.median(times)


def wait_for(client: httpx.Client, url: str, text: str) -> None:
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if text in client.get(url).text:
                return
        time.sleep(0.01)
    raise SystemExit(f"{url} never showed `{text}`")
