"""YAML text to nodes. Values stay text until a setting's type converts them."""

import re
from pathlib import Path

import yaml

from linreg_viz import limits
from linreg_viz.config import traps
from linreg_viz.config.nodes import Blank, Node
from linreg_viz.errors import KeyPath, LessonError, Origin, Problem
from linreg_viz.inputs import read_input


class Loader(yaml.BaseLoader):
    """Resolves no types, and stops at the nesting limit."""

    depth = 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        if self.depth >= limits.YAML_NESTING:
            problem = f"nesting deeper than the limit of {limits.YAML_NESTING}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


def read(path: Path, problems: list[Problem], inherited: bool = False) -> Node:
    origin = Origin(str(path), folder=path.parent, inherited=inherited)
    if path.stat().st_size > limits.YAML_BYTES:
        message = f"a config holds at most {limits.YAML_BYTES:,} bytes; put rows in a data.file"
        raise LessonError(message, origin=origin)
    node = parse(read_input(path), origin, problems)
    if node.value is Blank:
        raise LessonError("the file is empty; start with extends: gradient_descent", origin=origin)
    if not isinstance(node.value, dict):
        message = "a config is lines of key: value, such as scene: gradient_descent"
        raise LessonError(message, origin=node.origin)
    return node


def parse(source: bytes, origin: Origin, problems: list[Problem], key: KeyPath = ()) -> Node:
    """Traps that leave the rest readable are added to `problems`."""
    try:
        root = yaml.compose(source, Loader)
    except yaml.reader.ReaderError as error:
        line = source[: error.position].count(b"\n") + 1
        message = "this is not plain UTF-8 text; save the file with the UTF-8 encoding"
        raise LessonError(message, origin=origin._replace(line=line)) from None
    except yaml.MarkedYAMLError as error:
        assert error.problem_mark
        lines = _lines(error.problem_mark)
        index, message = traps.explain_syntax(error, lines)
        where = origin if key else origin._replace(line=index + 1, text=lines[index])
        raise LessonError(message, *key, origin=where) from None
    if root is None:
        return Node(Blank, origin)
    return _Tree(_lines(root.start_mark), origin, problems, numbered=not key).convert(root, key)


def _lines(mark: yaml.Mark) -> list[str]:
    return re.split("\r\n|[\n\r\x85\u2028\u2029]", (mark.buffer or "").strip("\ufeff\0"))


class _Tree:
    def __init__(self, lines: list[str], origin: Origin, problems: list[Problem], numbered: bool):
        self.lines, self.origin, self.problems, self.numbered = lines, origin, problems, numbered
        self.values = 0

    def origin_of(self, node: yaml.Node) -> Origin:
        index = min(node.start_mark.line, len(self.lines) - 1)
        if not self.numbered:
            return self.origin
        return self.origin._replace(line=index + 1, text=self.lines[index])

    def convert(self, node: yaml.Node, key: KeyPath, named_at: yaml.Node | None = None) -> Node:
        origin = self.origin_of(named_at or node)
        self.values += 1
        if self.values > limits.YAML_VALUES or len(key) > limits.YAML_NESTING:
            message = (
                f"aliases expand past the limit of {limits.YAML_VALUES:,} values "
                f"or {limits.YAML_NESTING} levels"
            )
            raise LessonError(message, origin=origin)
        if isinstance(node, yaml.MappingNode):
            return Node(self.entries(node, key), origin)
        if isinstance(node, yaml.SequenceNode):
            if advice := traps.in_list(node):
                self.problems.append(Problem(advice, key, origin))
            return Node([self.convert(v, (*key, i)) for i, v in enumerate(node.value)], origin)
        assert isinstance(node, yaml.ScalarNode)
        if advice := traps.in_scalar(node, key):
            self.problems.append(Problem(advice, key, origin))
        if not node.style and node.value in ("", "~", "null"):
            return Node(None if node.value else Blank, origin)
        return Node(node.value.strip(), origin)

    def entries(self, node: yaml.MappingNode, key: KeyPath) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for name_node, value_node in node.value:
            origin = self.origin_of(name_node)
            if not isinstance(name_node, yaml.ScalarNode):
                message = "text that starts with { or [ needs quotes: write '{like this}'"
                raise LessonError(message, *key, origin=origin)
            name = name_node.value.strip()
            if node.flow_style and (advice := traps.in_braces(name_node, value_node)):
                raise LessonError(advice, *key, origin=origin)
            child = self.convert(value_node, key if name == "<<" else (*key, name), name_node)
            if name == "<<" and isinstance(child.value, dict):
                merged |= child.value
            elif name in own:
                first = f" (first on line {line})" if (line := own[name].origin.line) else ""
                message = f"this key is given twice{first}; keep one"
                self.problems.append(Problem(message, (*key, name), origin))
            else:
                own[name] = child
        return merged | own
