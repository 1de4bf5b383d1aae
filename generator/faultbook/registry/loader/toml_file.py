"""Reading a TOML file, with the way back from each of its keys to the line where it stands."""

import re
import tomllib
from collections.abc import Iterator
from functools import cached_property

from faultbook.common.file_sources import FileSource
from faultbook.common.findings import FindingsError, Place, error
from faultbook.common.rule_names import Rule
from faultbook.yaml_files.document import DataPath, Document
from faultbook.yaml_files.reader import REGISTRY_LIMITS
from faultbook.yaml_files.spans import Step

_WORD = r"""(?:[\w-]+|"(?:\\.|[^"\\\n])*"|'[^'\n]*')"""
_KEY = rf"(?>{_WORD}(?:[ \t]*\.[ \t]*{_WORD})*)"
_COMMENT_OR_LONG_TEXT = r"""#.*|"{3}(?:\\[\s\S]|[^\\])*?"{3,5}|'{3}[\s\S]*?'{3,5}"""
_TOKEN = re.compile(rf"{_COMMENT_OR_LONG_TEXT}|(?P<word>{_KEY})(?P<equals>[ \t]*=)?|[][{{}}\n]")
_POSITION = re.compile(r"line (\d+), column (\d+)")


class TomlDocument(Document):
    """A TOML file's text and data. Its paths leave out the table `project`, which wraps Zensical's file."""

    def place(self, *path: Step, key: bool = False) -> Place:
        """Return the place of the key at `path`, or of its nearest parent. A list's indexes are ignored."""
        steps: DataPath = tuple(step for step in path if isinstance(step, str))
        while steps not in self._first_keys and steps:
            steps = steps[:-1]
        word = self._first_keys.get(steps)
        return self.at_offset(word.start(), len(word["word"])) if word else self.at(0, 0)

    @cached_property
    def _first_keys(self) -> dict[DataPath, re.Match[str]]:
        first: dict[DataPath, re.Match[str]] = {}
        for path, word in _keys_in(self.text):
            for length in range(1, len(path) + 1):
                first.setdefault(path[path[0] == "project" : length], word)
        return first


def _keys_in(text: str) -> Iterator[tuple[DataPath, re.Match[str]]]:
    """Yield the whole path of each key and each table's heading in a valid TOML text."""
    parents: list[DataPath] = [()]  # These are the current table, and then each open list or inline table.
    current: DataPath | None = None  # This is the key whose value is being read.
    for token in _TOKEN.finditer(text):
        if token["equals"]:
            current = parents[-1] + _steps(token["word"])
            yield current, token
        elif current is None and token["word"]:
            parents = [_steps(token["word"])]
            yield parents[0], token
        elif current is not None and token[0] in ("[", "{"):
            parents.append(current)
        elif current is not None and token[0] in ("]", "}"):
            current = parents.pop()
        elif token[0] == "\n" and len(parents) == 1:
            current = None


def _steps(dotted_key: str) -> DataPath:
    return tuple(next(iter(tomllib.loads(f"{word} = 0"))) for word in re.findall(_WORD, dotted_key))


def read_toml_file(files: FileSource, file: str) -> TomlDocument:
    """Read a file of a project, or raise FindingsError."""
    document = TomlDocument(file, "")
    try:
        content = files.read(file, REGISTRY_LIMITS.file_bytes)
        if len(content) > REGISTRY_LIMITS.file_bytes:
            raise FindingsError([error(Rule.LIMIT, Place(file), "the file is too large", "shorten it")])
        document.text = content.decode("utf-8-sig").replace("\r\n", "\n")
        data = tomllib.loads(document.text)
    except OSError as cause:
        fault = error(Rule.UNREADABLE_FILE, Place(file), f"{cause.strerror}", "check the file's permissions")
    except UnicodeError:
        fault = error(Rule.ENCODING, Place(file), "the file is not UTF-8", "save it as UTF-8")
    except (ValueError, RecursionError) as cause:
        found = _POSITION.search(str(cause))
        place = document.at(int(found[1]) - 1, int(found[2]) - 1) if found else Place(file)
        fault = error(Rule.SYNTAX, place, f"this is not TOML: {cause}", "check its quotes and brackets")
    else:
        document.data = data.get("project", data)
        return document
    raise FindingsError([fault])
