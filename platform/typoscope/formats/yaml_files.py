"""YAML as people type it. Values stay text until a schema reads them, so `no` can be Norwegian."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import yaml

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import Location

MAX_BYTES, MAX_DEPTH, MAX_VALUES = 2**20, 32, 100_000


class _TextLoader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict] = {}  # type: ignore[misc]


_TextLoader.add_implicit_resolver(
    "tag:yaml.org,2002:null", re.compile(r"^(~|null|)$"), ["~", "n", ""]
)
_TextLoader.add_implicit_resolver("tag:yaml.org,2002:merge", re.compile(r"^<<$"), ["<"])


@dataclass(frozen=True)
class Document:
    name: str
    value: Any
    _root: yaml.Node | None

    @classmethod
    def read(cls, file: Location) -> Self:
        return cls.parse(file.read(limit=MAX_BYTES), str(file))

    @classmethod
    def parse(cls, content: bytes | str, name: str) -> Self:
        try:
            loader = _TextLoader(content)
            if (root := loader.get_single_node()) is None:
                return cls(name, None, None)
            _check(root, name)
            return cls(name, loader.construct_document(root), root)
        except yaml.MarkedYAMLError as error:
            line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
            raise TyposcopeError(
                f"{name}{line}: not valid YAML: {error.problem}. Check the indentation (spaces, "
                "not tabs), brackets and quotes."
            ) from error
        except (yaml.YAMLError, ValueError) as error:
            cause = str(error).splitlines()[0]
            raise TyposcopeError(f"{name}: not valid YAML: {cause}. Save it as UTF-8.") from error
        except RecursionError as error:
            raise _too_large(name) from error

    def place(self, path: Sequence[object]) -> str:
        """The file and line of the deepest part of a path of keys that the document has."""
        node, line = self._root, 0
        for step in path:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == step:
                        node, line = value, key.start_mark.line
            elif isinstance(node, yaml.SequenceNode) and step in range(len(node.value)):
                node = node.value[step]
                line = node.start_mark.line
        return f"{self.name}:{line + 1}"


def _check(root: yaml.Node, name: str) -> None:
    """Refuse repeated keys, and documents that aliases blow up or make endless."""
    waiting, seen = [(root, 0)], 0
    while waiting:
        node, depth = waiting.pop()
        seen += 1
        if depth > MAX_DEPTH or seen > MAX_VALUES:
            raise _too_large(name)
        if isinstance(node, yaml.SequenceNode):
            waiting += [(child, depth + 1) for child in node.value]
        elif isinstance(node, yaml.MappingNode):
            keys = set()
            for key, value in node.value:
                if not isinstance(key, yaml.ScalarNode) or key.value in keys:
                    problem = (
                        "is given twice" if isinstance(key, yaml.ScalarNode) else "is not text"
                    )
                    raise TyposcopeError(
                        f"{name}:{key.start_mark.line + 1}: this key {problem}. Keep one plain key."
                    )
                keys.add(key.value)
                waiting.append((value, depth + 1))


def _too_large(name: str) -> TyposcopeError:
    return TyposcopeError(
        f"{name}: over the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values. Simplify it."
    )
