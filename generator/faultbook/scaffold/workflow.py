"""The GitHub Actions workflow that `faultbook init --github-actions` writes."""

import json
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from faultbook.common.file_sources import GitFailed, git
from faultbook.scaffold.starters import as_typed, render


def workflow_path(root: Path) -> Path:
    return _repository(root) / ".github" / "workflows" / "faultbook.yml"


def workflow(root: Path, engine: str) -> bytes:
    folder = as_typed(root.relative_to(_repository(root)).as_posix())
    extras = "code,zensical" if engine == "zensical" else "code"
    return render(
        "workflow.yml", folder=folder, extras=extras, branches=_main_branches(root), source=install_source()
    )


def install_source() -> str:
    """Return the URL that pip installed this copy from (PEP 610), or "" if CI could not fetch it."""
    origin = json.loads(distribution("faultbook").read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if "vcs_info" not in origin or url.scheme == "file":
        return ""
    user, _, host = url.netloc.rpartition("@")
    # Over HTTP even the user's name may be a token. `git@` over SSH is part of the address.
    login = "git@" if url.scheme == "ssh" and user.partition(":")[0] == "git" else ""
    vcs = origin["vcs_info"]
    folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"{vcs['vcs']}+{url.scheme}://{login}{host}{url.path}@{vcs['commit_id']}{folder}"


def _repository(root: Path) -> Path:
    return next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)


def _main_branches(root: Path) -> list[str]:
    with suppress(GitFailed):
        head = git(_repository(root), "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
        return [head.decode().strip().removeprefix("origin/")]
    return ["main", "master"]
