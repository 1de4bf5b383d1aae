import subprocess
from contextlib import contextmanager

import httpx

from support import BIN, ENTRY, MKDOCS, SETTINGS, free_port, make_project, server

# Loopback, so that nothing here can reach another host. No server listens on port 1.
ORIGIN = "http://127.0.0.1:1"
KEYS = [
    "conflict",
    "404",
    "a.b",
    "Mixed_Case",
    "billing/conflict",
    "async/job-failed",
    "async/billing/export-failed",
]


def site_project(folder, root="/", entries="errors/", files=None):
    """Awkward slugs, a group, asynchronous errors, a URN, and type URIs kept from older addresses."""
    url = ORIGIN + root
    return make_project(
        folder,
        {
            "mkdocs.yml": MKDOCS.replace("https://docs.acme.example/", url),
            "registry/registry.yaml": SETTINGS.replace("https://docs.acme.example/errors/", url + entries),
            **{f"registry/problems/{key}.yaml": ENTRY for key in KEYS[:-2]},
            **{f"registry/{key}.yaml": ENTRY.removeprefix("status: 409\n") for key in KEYS[-2:]},
            "registry/problems/billing/regrouped.yaml": ENTRY + f"type: {url}{entries}regrouped\n",
            "registry/problems/named.yaml": ENTRY + "type: urn:acme:named\n",
            "registry/problems/moved.yaml": ENTRY + f"type: {url}probs/old-name\n",
            "docs/en/index.md": "# Welcome\n",
            "docs/ja/index.md": "# ようこそ\n",
            "docs/en/guide.md": "# Guide\n",
            "docs/ja/guide.md": "# ガイド\n",
            "docs/en/.well-known/security.txt": "Contact: mailto:security@acme.example\n",
            **(files or {}),
        },
    )


@contextmanager
def client_of(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
        yield client


@contextmanager
def serving(project, *options):
    """A client of `faultbook serve`, whose output goes to serve.log beside the project."""
    port = free_port()
    command = [BIN / "faultbook", "serve", "--port", port, *options]
    log = project.parent / "serve.log"
    with (
        log.open("wb") as output,
        server(command, port, cwd=project, stdout=output, stderr=subprocess.STDOUT) as url,
        client_of(url) as client,
    ):
        yield client
    assert "Traceback" not in log.read_text("utf-8")
