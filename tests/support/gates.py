"""A small registry with one of everything, and ways to change it, for the gates' tests."""

import copy
import json
import os
import subprocess

from faultbook.yaml_files.writer import dump_yaml
from support import faultbook, make_project, program, write

BASE = "https://docs.acme.example/errors/"
PROBLEM_JSON = "application/problem+json"

REGISTRY = {
    "registry": {
        "name": "Acme API",
        "base_uri": BASE,
        "locales": ["en", "ja"],
        "idempotency_header": "Idempotency-Key",
        "idempotency_methods": ["POST", "PATCH"],
        "members": {
            "request_id": {"schema": {"type": "string"}, "common": True},
            "limit": {"schema": {"type": "integer"}, "example": 10},
            "plan": {"schema": {"type": "string", "enum": ["free", "pro"]}},
            "errors": {
                "schema": {
                    "type": "array",
                    "items": {
                        "type": "object",
                        "required": ["detail"],
                        "properties": {"detail": {"type": "string"}, "pointer": {"type": "string"}},
                    },
                }
            },
        },
        "statuses": {"409": {"retry": "after-change"}},
    },
    "problems/conflict": {
        "status": 409,
        "title": {"en": "Conflict", "ja": "競合しています"},
        "description": {"en": "The resource is busy.", "ja": "リソースは使用中です。"},
    },
    "problems/invalid": {
        "status": 400,
        "other_statuses": [422],
        "title": {"en": "Invalid input", "ja": "入力が無効です"},
        "members": ["errors"],
    },
    "problems/too-fast": {
        "status": 429,
        "title": {"en": "Too fast", "ja": "頻度が高すぎます"},
        "members": {"limit": "required", "plan": "optional"},
        "headers": ["Retry-After"],
    },
    "async/broken_file": {
        "title": {"en": "Broken file", "ja": "ファイルが壊れています"},
        "next_action": {"en": "Upload it again.", "ja": "再度アップロードしてください。"},
    },
}


def edited(edits):
    """REGISTRY with {"file path.in.it": value} applied. None deletes."""
    files = copy.deepcopy(REGISTRY)
    for target, value in edits.items():
        file, _, path = target.partition(" ")
        *parents, last = [file, *filter(None, path.split("."))]
        holder = files
        for step in parents:
            holder = holder.setdefault(step, {})
        if value is None:
            holder.pop(last, None)
        else:
            holder[last] = copy.deepcopy(value)
    return files


def put_registry(folder, edits=None):
    for path in folder.glob("registry/*/**/*.yaml"):
        path.unlink()
    files = {f"registry/{name}.yaml": dump_yaml(data).encode() for name, data in edited(edits or {}).items()}
    return write(make_project(folder), files)


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    isolated = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    result = subprocess.run(
        [program("git"), *identity, *arguments], cwd=folder, env=isolated, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def commit(folder, message="change"):
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", message)
    return folder


def findings_of(folder, *arguments, **options):
    """The exit code, and the findings."""
    result = faultbook(folder, *arguments, "--format", "json", **options)
    assert result.stdout, result.stderr
    return result.returncode, json.loads(result.stdout)


def rules(findings):
    return sorted(finding["rule"] for finding in findings)


def body(slug="conflict", **members):
    """A sound problem, but for `members`. `...` leaves one out."""
    entry = REGISTRY.get(f"problems/{slug}", REGISTRY["problems/conflict"])
    whole = {"type": BASE + slug, "title": entry["title"]["en"], "status": entry["status"], **members}
    return {name: value for name, value in whole.items() if value is not ...}


def har_entry(status, content, headers=None, url="https://api.acme.example/things", method="GET"):
    headers = {"Content-Type": PROBLEM_JSON} if headers is None else headers
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    return {
        "request": {"method": method, "url": url, "headers": []},
        "response": {
            "status": status,
            "headers": [{"name": name, "value": value} for name, value in headers.items()],
            "content": {"size": 0, "mimeType": ""} | ({} if text is None else {"text": text}),
        },
    }


def har(*entries, indent=2):
    log = {"version": "1.2", "creator": {"name": "test", "version": "1"}, "entries": entries}
    return json.dumps({"log": log}, indent=indent).encode()
