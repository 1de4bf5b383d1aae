"""YAML the way a person writes it: keys in the given order, literal Japanese, block text, no anchors."""

import re
from typing import Any

import yaml

# Text to PyYAML, a number to YAML 1.2 readers such as ours.
_EXPONENT_OR_OCTAL = re.compile(r"[-+]?[0-9.]+[eE][-+]?[0-9]+|0o?[0-9]+")


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    style = "|" if "\n" in text else "'" if _EXPONENT_OR_OCTAL.fullmatch(text) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(str, _represent_text)


def dump_yaml(data: object) -> str:
    # Never wrap: a fold in Japanese text would lose or gain a space.
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=-1)
