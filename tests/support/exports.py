"""Awkward registries, and ways to compile and run what is exported from them."""

import json
import subprocess
import sys

from support import BIN, SETTINGS, make_project, node_package, program

NASTY = "a \"\"\" ''' \\ \\N{x} */ /* `${x}` {{ 7*7 }} {% raw %} </script> @ts-nocheck"
NASTY += ' \u2028 \u202e \x7f 日本語😀 "'
ODD_SLUGS = (
    *("404", "None", "import", "a.b", "a-b", "a_b", "1.10", "11.0", "---", "__proto__", "constructor"),
    *("none-problem", "true", "status-409", "request-id-member", "timeout-error", "x" * 200),
)
MEMBERS = {
    "request_id": {"schema": {"type": "string"}, "common": True, "example": "r"},
    "limit": {"schema": {"type": "integer"}, "example": 3, "description": NASTY},
    "plan": {"schema": {"enum": ["free", NASTY, 1, True, None]}},
    "ratio": {"schema": {"enum": [0.5, [1]]}},
    "tree": {
        "schema": {
            "$defs": {"leaf": {"$anchor": "leaf", "type": "string", "minLength": 1}, "a/b": {"type": "null"}},
            "type": "object",
            "required": ["name"],
            "properties": {
                "name": {"$ref": "#leaf"},
                "children": {"type": "array", "items": {"$ref": "#"}},
                "note": {"anyOf": [{"$ref": "#/$defs/leaf"}, {"$ref": "#/$defs/a~1b"}]},
                "$ref-like": {"const": {"a": "#/x"}},
                NASTY: {"type": ["object", "null"], "properties": {"class": True}},
            },
        },
        "example": {"name": "a", "children": [{"name": "b"}]},
    },
    "scoped": {
        "schema": {
            "$id": "https://docs.acme.example/scoped",
            "type": "array",
            "items": {"$ref": "inner"},
            "$defs": {"inner": {"$id": "inner", "$ref": "#/$defs/n", "$defs": {"n": {"type": "number"}}}},
        }
    },
    "circular": {"schema": {"anyOf": [{"type": "string"}, {"$ref": "#"}]}},
    "json": {
        "schema": {
            "anyOf": [{"type": "string"}, {"type": "object", "additionalProperties": {"$ref": "#"}}],
        }
    },
    **{
        name: {"schema": {"type": "string"}}
        for name in (
            *("violated-policies", "a-b", "a_b", "class", "args", "problem", "headers", "members", "self"),
            *("str", "property", "super", "Mapping", "LimitMember", "__proto__", "理由", "9", "None", NASTY),
        )
    },
}


def yaml_text(data):
    return json.dumps(data, ensure_ascii=False).translate({0x2028: "\\u2028", 0x7F: "\\u007f"})


def awkward_project(folder, names=()):
    """Legal, and made to break generated code. A slug is added for each of `names`."""
    title = {"en": NASTY, "ja": "題"}
    entry = {"status": 409, "title": title, "description": f"{NASTY}\n# mypy: ignore-errors\n\n[a](../404/)"}
    slugs = {slug.lower(): slug for slug in (*(f"{name}_" for name in names), *ODD_SLUGS)}.values()
    problems = {slug: {**entry} for slug in slugs}
    problems["everything"] = {
        **entry,
        "type": "urn:acme:*/'`${x}`{{y}}",
        "other_statuses": [423],
        "headers": ["Retry-After", "X-a|b"],
        "members": {name: "required" if name in ("limit", "request_id") else "optional" for name in MEMBERS},
        "examples": [{"limit": 1, "request_id": "r"}, {"status": 423, "limit": 2, "request_id": "r"}],
    }
    problems["old"] = {
        **entry,
        "deprecated": {"since": NASTY, "replaced_by": "404"},
        "headers": ["retry-after"],
    }
    settings = SETTINGS.replace("Acme API", yaml_text(NASTY)) + f"members: {yaml_text(MEMBERS)}\n"
    files = {f"registry/problems/{slug}.yaml": yaml_text(data) for slug, data in problems.items()}
    files |= {
        f"registry/async/{code}.yaml": yaml_text({"title": title}) for code in ("None", "a.b", "name", "7")
    }
    return make_project(folder, {"registry/registry.yaml": settings, **files})


def run(command, folder, stdin=None):
    result = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def bare_python(folder, code, stdin=None):
    """Run with the standard library and `folder` alone: Faultbook cannot be imported."""
    return run([sys.executable, "-S", "-E", "-W", "error", "-X", "utf8", "-c", code], folder, stdin)


def mypy(folder, *targets):
    """With --strict an unused `type: ignore` fails, so each one asserts that a mistake is caught."""
    run([BIN / "mypy", "--strict", *targets], folder)


def tsc(folder, *arguments):
    run([program("node"), node_package("typescript/bin/tsc"), "--strict", *arguments], folder)


def compile_module(folder, *files):
    """`errors.mts` to `errors.mjs`."""
    tsc(folder, "--target", "es2022", "--module", "nodenext", "--skipLibCheck", "errors.mts", *files)
