"""The generated Python and TypeScript agree: on the runtime's table, and on mutations of it."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

from faultbook.exports import output, to_python, to_typescript
from faultbook.registry.catalog_reader import read_catalog
from support import ROOT, program
from support.exports import bare_python, compile_module, run

HERE = Path(__file__).parent
CASES = json.loads((ROOT / "tests/runtime/cases.json").read_bytes())
GROUPS = [name for name, value in CASES.items() if isinstance(value, list)]
MUTATIONS = int(os.environ.get("MUTATIONS", 3000))


@pytest.fixture(scope="module")
def answer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agreement")
    records = {"errors": CASES["catalog"], **CASES["catalogs"]}
    registries = {name: read_catalog(json.dumps(record).encode(), name) for name, record in records.items()}
    output.write(to_python.package(registries["errors"], "en"), folder / "errors")
    for name, registry in registries.items():
        (folder / f"{name}.mts").write_bytes(
            to_typescript.module(registry, registry.locales[0])
            + b"export { fill, phraseOf, placeOf, quotedKey, rejectedFields };"
        )
    compile_module(folder, *(f"{name}.mts" for name in CASES["catalogs"]))
    shutil.copy(HERE / "answer_cases.mjs", folder)

    def answer(language, cases):
        if language == "python":
            return json.loads(bare_python(folder, (HERE / "answer_cases.py").read_text(), json.dumps(cases)))
        return json.loads(run([program("node"), "answer_cases.mjs"], folder, json.dumps(cases)))

    return answer


@pytest.mark.parametrize("language", ["python", "typescript"])
def test_the_table(answer, language):
    answers = answer(language, CASES)
    for group in GROUPS:
        for case, found in zip(CASES[group], answers[group], strict=True):
            assert found == case["expect"], case["name"]


def mutated(text, chance):
    place = chance.randrange(len(text) + 1)
    piece = chance.choice(["", *'0129 \t\n,:-"\\[]{}', "null", "\\ud800", "日", "\xa0", ", 7"])
    return text[:place] + piece + text[place + chance.randrange(3) :]


def test_mutations_of_the_table(answer):
    chance = random.Random(1)
    bodies = [case for case in CASES["parse"] if "body" in case]
    timed = [case for case in CASES["retry"] if case.get("headers")]
    cases = CASES | {
        # Without `url`: the two platforms' URL parsers repair a malformed relative type differently.
        "parse": [
            {"status": chance.randrange(400, 600), "body": mutated(case["body"], chance)}
            for case in chance.choices(bodies, k=MUTATIONS)
        ],
        "recognise": [
            case | {"body": mutated(case["body"], chance)}
            for case in chance.choices(CASES["recognise"], k=MUTATIONS)
        ],
        "fill": [
            {
                "message": mutated(case["message"], chance),
                "values": case["values"] | {"b": chance.uniform(-9, 9) * 10.0 ** chance.randrange(-12, 25)},
            }
            for case in chance.choices(CASES["fill"], k=MUTATIONS)
        ],
        "retry": [
            *(
                case | {"headers": {name: mutated(value, chance) for name, value in case["headers"].items()}}
                for case in chance.choices(timed, k=MUTATIONS)
            ),
            *(
                chance.choice(CASES["retry"])
                | {"status": chance.randrange(400, 510), "options": case["options"]}
                for case in chance.choices(CASES["retry"], k=MUTATIONS)
            ),
        ],
    }
    python, typescript = answer("python", cases), answer("typescript", cases)
    for group in GROUPS:
        for case, ours, theirs in zip(cases[group], python[group], typescript[group], strict=True):
            assert ours == theirs, case
