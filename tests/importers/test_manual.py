import re
import shlex

from support import ROOT, succeed, write

BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def test_the_page_s_commands_print_what_it_shows(tmp_path):
    for _, name, text in BLOCK.findall((ROOT / "docs/manual/import.md").read_text(encoding="utf-8")):
        if name:
            write(tmp_path, {name: text})
            continue
        for step in re.split(r"(?m)^\$ faultbook ", text)[1:]:
            command, _, shown = step.partition("\n")
            output = succeed(tmp_path, *shlex.split(command)).stdout
            assert output == shown or not shown
    succeed(tmp_path, "build")
    assert "Check the &lt;id&gt; in the path." in (tmp_path / "site/errors/00123/index.html").read_text(
        "utf-8"
    )
    assert len(list(tmp_path.glob("copy/registry/problems/*.yaml"))) == 4
