"""`export openapi --for` gives back the values that it was given, as other people's readers see them."""

import json
import random
import subprocess
from decimal import Decimal

import pytest
import yaml

from support import ENTRY, faultbook, node_package, succeed, write

HEAD = "openapi: 3.1.0\ninfo: {title: A, version: '1'}\n"
FOR = ("export", "openapi", "--for")

# Each spelling, and its value in YAML 1.2's core schema.
CORE = {
    **{
        text: Decimal(text)
        for text in (".01", "+1", "-.5", "1.", "1e3", "-1.E-3", "0755", "1.10", "1e400", "-0")
    },
    **{text: Decimal(text) for text in ("123456789012345678901", "0.1234567890123456789012345", "9" * 60)},
    "0x1F": 31,
    "0o17": 15,
    "12": 12,
    "NULL": None,
    "~": None,
    "TRUE": True,
    "false": False,
    **{text: text for text in ("no", "On", "y", "1_000", "0b11", "-0x1F", "1:30", "1.2.3", "tRUE", "-a")},
    **{text: text for text in ("2026-01-02", "2026-01-02 03:04:05", "2026-01-02T03:04:05Z")},
    "!!str 12": "12",
    "!!int '12'": 12,
    "!!float 1": 1,
    "!!null null": None,
    "!!bool true": True,
}
NOT_JSON = [
    ".inf",
    "-.INF",
    "!Sub x",
    "!Sub '${a}: b'",
    "!Ref 12",
    "!!binary aGk=",
    "!<tag:a.example,2026:b> c",
]
PIECES = [
    *"a1.-:#'\"\\ \n\t,[{*&!%",
    "日本語",
    "。",
    "\u3000",
    "😀",
    "\x85",
    "\u2028",
    "<<",
    "no",
    "e3",
    "\n\n",
]

READ_AS_YAML_12 = """
const yaml = require(process.argv[1]);
const tags = ["scalar", "sequence", "mapping"].map(
  (kind) => new yaml.Type("", { kind, multi: true, construct: (value, tag) => ({ tag, value }) }));
const data = yaml.load(require("fs").readFileSync(0, "utf8"), { schema: yaml.CORE_SCHEMA.extend(tags) });
console.log(JSON.stringify(data["x-data"], (_, value) => typeof value == "number" ? [`${value}`] : value, 1));
"""


class Yaml11(yaml.SafeLoader):
    def tagged(self, tag, node):
        return tag, getattr(self, f"construct_{node.id}")(node, *([] if node.id == "scalar" else [True]))


Yaml11.add_multi_constructor("", Yaml11.tagged)


def as_yaml_11(text):
    return repr(yaml.load(text, Yaml11)["x-data"]).split(",")  # `repr` tells 1 from 1.0 and from True


def as_yaml_12(text):
    command = ["node", "-e", READ_AS_YAML_12, node_package("js-yaml")]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout.split(b"\n")


def exact_json(text):
    return json.loads(text, parse_float=Decimal)["x-data"]


def random_value(chance, indent, *, fits_json):
    """Make what follows a key or a dash, and its value in the core schema."""
    kind = chance.randrange(6 if len(indent) < 8 else 4)
    if kind < 2:
        spelling = chance.choice([*CORE, *([] if fits_json else NOT_JSON)])
        return f" {spelling}\n", CORE.get(spelling)
    if kind == 2:
        text = chance.choice([chance.choice([*CORE]), "".join(chance.choices(PIECES, k=chance.randrange(6)))])
        return f" {json.dumps(text).replace(json.dumps('😀')[1:-1], '😀')}\n", text
    if kind == 3:
        start, end = chance.choice([("", ""), ('"', '"'), (f">-\n{indent}", "")])
        return f" {start}日本語の\n{indent}文です。{end}\n", "日本語の 文です。"
    tag = "" if fits_json else chance.choice(["", "", " !If", " !Fn::Join"])
    keys = chance.sample(
        ["a", "200", "'404'", "no", "'on'", "1.5", "2026-01-02", "'<<'", "true"], chance.randrange(4)
    )
    items = {key: random_value(chance, indent + "  ", fits_json=fits_json) for key in keys}
    lines = "".join(f"{indent}{'-' if kind == 4 else key + ':'}{text}" for key, (text, _) in items.items())
    values = {key.strip("'"): value for key, (_, value) in items.items()}
    empty = " []" if kind == 4 else " {}"
    return f"{tag}{'' if keys else empty}\n{lines}", list(values.values()) if kind == 4 else values


def random_document(seed, *, fits_json):
    chance = random.Random(seed)
    items = [random_value(chance, "    ", fits_json=fits_json) for _ in range(1500)]
    return f"{HEAD}x-data:\n{''.join(f'  -{text}' for text, _ in items)}".encode(), [
        value for _, value in items
    ]


def exported(project, source, out):
    succeed(project, *FOR, source, "--out", out)
    return (project / out).read_bytes()


def test_yaml_reads_the_same_in_both_versions(project):
    source, _ = random_document(1, fits_json=False)
    result = exported(write(project, {"api.yaml": source}), "api.yaml", "public.yaml")
    assert as_yaml_11(result) == as_yaml_11(source)
    assert as_yaml_12(result) == as_yaml_12(source)


def test_json_has_the_exact_values_of_the_core_schema(project):
    source, values = random_document(2, fits_json=True)
    result = exported(write(project, {"api.yaml": source}), "api.yaml", "a.json")
    assert exact_json(result) == values
    assert exact_json(exported(project, "a.json", "b.json")) == values
    assert as_yaml_11(exported(project, "a.json", "c.yaml")) == repr(json.loads(result)["x-data"]).split(",")


def test_what_is_filled_or_taken_in_keeps_its_values(project):
    paths = """\
paths:
  /a:
    get:
      x-problem-types: [busy]
      responses:
        409: {description: !Sub x, content: {application/problem+json: {schema: {maxProperties: +1}}}}
x-generated-by: our own tool
x-data: [&a {b: .01}, {<<: *a, c: 0x1F}, $ref: part.yaml]
"""
    files = {"api.yaml": HEAD + paths, "part.yaml": "!If {200: 1e3}", "registry/problems/busy.yaml": ENTRY}
    result = succeed(write(project, files), *FOR, "api.yaml", "--out", "public.yaml")
    assert "schema refuses `busy`: see its `maxProperties`" in result.stderr
    public = yaml.load((project / "public.yaml").read_bytes(), Yaml11)
    assert public["paths"]["/a"]["get"]["responses"][409]["description"] == ("!Sub", "x")
    assert public["x-data"] == [{"b": 0.01}, {"b": 0.01, "c": 31}, ("!If", {200: "1e3"})]
    assert public["x-generated-by"] == "our own tool"
    exported(write(project, {"part.yaml": "a: b"}), "api.yaml", "public.yaml")  # It knows its own result.


def test_what_json_cannot_hold_is_refused_at_its_place(project):
    values = [*NOT_JSON, ".nan", "!If [a]", "!If {}", "!Key a: b", "!!int a"]
    write(project, {"api.yaml": HEAD + "x-data:\n" + "".join(f"- {value}\n" for value in values)})
    result = faultbook(project, *FOR, "api.yaml")
    assert (result.returncode, result.stdout) == (1, "")
    for line in range(4, 4 + len(values)):
        assert f"api.yaml:{line}:3: error[wrong-type]: JSON cannot hold" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "x-a: 1\nx-a: 2", "api.yaml:4:1: error[duplicate-key]"),
        (f"%YAML 1.1\n---\n{HEAD}x-a: no", "api.yaml:5: this value may depend on the line `%YAML 1.1`"),
        (
            HEAD + "paths: {/a: {get: {x-problem-types: [busy], responses: !Include a}}}",
            "its `responses` has a tag",
        ),
        (HEAD + "paths: {/a: {get: {x-problem-types: [busy], responses: {409: Busy}}}}", "is not a mapping"),
        (
            HEAD + "paths: {/a: {get: {x-problem-types: [busy]}}}\ncomponents: [a]",
            "its `components` has a tag",
        ),
    ],
)
def test_what_would_be_lost_is_refused(project, text, message):
    write(project, {"api.yaml": text, "registry/problems/busy.yaml": ENTRY})
    result = faultbook(project, *FOR, "api.yaml", "--out", "public.yaml")
    assert (result.returncode > 0, (project / "public.yaml").exists()) == (True, False)
    assert message in result.stderr
