"""Stacks a config on what it extends, and overrides on top of both."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from linreg_viz import limits
from linreg_viz.config import bundled, parsing
from linreg_viz.config.nodes import Blank, Node
from linreg_viz.config.varying import Variation
from linreg_viz.errors import KeyPath, LessonError, Origin, Problem, listing

Source = str | PathLike[str] | Mapping[str, Any]
Overrides = Mapping[str, Any] | Iterable[str]

#: The keys that select what a lesson demonstrates.
METHOD_KEYS = ["scene", "penalty", "method", "telling"]


@dataclass
class Layers:
    """`files` and `problems` fill up while reading, so they are of use after a failure too."""

    files: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: Overrides that are meant for several lessons need not suit each, as if they were inherited.
    shares_overrides: bool = False
    #: An override has narrowed `vary` to one value.
    is_pinned: bool = False
    _files_read: int = 0

    def resolve(self, source: Source, overrides: Overrides = ()) -> Node:
        if isinstance(source, Mapping):
            stack = self._with_parents(Node.of(source, Origin("config")))
        else:
            # Under overrides a file is one more parent, and its keys may fall idle.
            stack = self._read(bundled.find_config(fspath(source)), (), inherited=bool(overrides))
        tree = reduce(self._stack, stack, Node({}, stack[-1].origin))
        merged = self._stack(tree, self._overrides(overrides, tree))
        lost = [
            key
            for key in ("x", "y", "where", "columns")
            if tree.find("data", key) and not merged.find("data", key)
        ]
        if (
            lost
            and tree.find("data", "file")
            and merged.find("data", "file") != tree.find("data", "file")
        ):
            self.notes.append(
                f"a new data.file replaces all of data, so {listing(lost)} no longer apply"
            )
        return merged

    def variants(self, tree: Node, variation: Variation) -> list[Node]:
        """The tree with each value in turn. The author's text was written for them all."""
        trees, key = [], variation.key
        for value, label in zip(variation.values, variation.labels, strict=True):
            own, top = tree.copy(), _nested(key, value)
            self._drop_remarks(own, top, only_bundled=True)
            if key in (("data", "file"), ("data", "table")):
                _drop_made_up_rows(own, value.origin)
            # As the author's own, so that a key which cannot have an effect is an error.
            value = Node(value.copy().value, value.origin._replace(inherited=False))
            own = _with_value(own, key, value)
            own.value["vary"] = Node.of({".".join(key): [label]}, tree.value["vary"].origin)
            trees.append(own)
        return trees

    def _read(self, path: Path, chain: tuple[Path, ...], inherited: bool = False) -> list[Node]:
        self.files.append(path)
        self._files_read += 1
        tree = parsing.read(path, self.problems, inherited)
        return self._with_parents(tree, (*chain, path.resolve()))

    def _with_parents(self, tree: Node, chain: tuple[Path, ...] = ()) -> list[Node]:
        """As one flat stack, lowest first, so that a null reaches every layer below it."""
        extends, stack = tree.value.pop("extends", Node([], tree.origin)), list[Node]()
        for parent in extends.value if isinstance(extends.value, list) else [extends]:
            stack += self._read(self._locate(parent, chain), chain, inherited=True)
        return [*stack, tree]

    def _stack(self, base: Node, top: Node) -> Node:
        self._drop_remarks(base, top)
        return merge(base, top)

    def _drop_remarks(self, base: Node, top: Node, only_bundled: bool = False) -> None:
        for key in _remarks(base):
            remark, section = base.find(*key), base.find(*key[:-1])
            if not (remark and section) or top.find(*key):
                continue
            if (is_bundled(remark) or not only_bundled) and (
                _outlives_its_data(key, remark, base, top)
                or _outlives_its_method(key, remark, base, top)
            ):
                del section.value[key[-1]]
                if not is_bundled(remark) or key == ("model",):
                    name, file = ".".join(map(str, key)), remark.origin.file
                    self.notes.append(f"the {name} in {file} went with its data; set {name}")

    def _locate(self, parent: Node, chain: tuple[Path, ...]) -> Path:
        try:
            if not isinstance(parent.value, str):
                raise LessonError("write a bundled lesson's name, a file, or a list of them")
            # Even if it is absent: a file saved under that name would change the lesson.
            self.files.append(bundled.locate(parent.value, parent.origin.folder))
            path = bundled.find_config(parent.value, parent.origin.folder)
            if path.resolve() in chain:
                raise LessonError(f"{parent.value} leads back to this file; extend another")
            if self._files_read > limits.YAML_NESTING:
                raise LessonError(f"at most {limits.YAML_NESTING} files can extend one another")
        except LessonError as error:
            raise LessonError(str(error), "extends", origin=parent.origin) from None
        return path

    def _overrides(self, overrides: Overrides, tree: Node) -> Node:
        if isinstance(overrides, Mapping):
            pairs = [
                (key, Node.of(v, Origin("overrides", inherited=self.shares_overrides)))
                for key, v in overrides.items()
            ]
        else:
            pairs = [self._assignment(text) for text in overrides]
        # One layer, so that data.file and data.x may come in either order.
        layer = Node({}, tree.origin)
        varied = Variation.of(tree) if pairs and "vary" not in dict(pairs) else None
        for dotted, node in pairs:
            if varied and dotted == ".".join(varied.key):
                self.is_pinned, dotted = True, "vary"
                node = Node({".".join(varied.key): Node([node], node.origin)}, node.origin)
            *parents, last = dotted.split(".")
            branch = layer
            for depth, step in enumerate(parents, 1):
                current = tree.find(*parents[:depth])
                if current and isinstance(current.value, list):
                    message = f"{step} is a list, which is replaced whole: {step}=[…]"
                    raise LessonError(message, origin=node.origin)
                if step not in branch.value or not isinstance(branch.value[step].value, dict):
                    branch.value[step] = Node({}, node.origin)
                branch = branch.value[step]
            branch.value[last] = node
        return layer

    def _assignment(self, text: str) -> tuple[str, Node]:
        key, equals, value = (part.strip() for part in text.partition("="))
        origin = Origin(f"--set {text}", inherited=self.shares_overrides)
        if not (key and equals):
            raise LessonError("write KEY=VALUE, as in training.epochs=50", origin=origin)
        # The shell has already had the quotes, so only lists and mappings are read as YAML.
        quoted = len(value) > 1 and value[0] == value[-1] in "'\""
        if quoted or value[:1] + value[-1:] in ("[]", "{}") or value in ("", "null"):
            typed = value.encode(errors="surrogateescape")  # Under an ASCII locale too.
            return key, parsing.parse(typed, origin, self.problems, tuple(key.split(".")))
        return key, Node(value, origin)


def _drop_made_up_rows(tree: Node, varied_in: Origin) -> None:
    """A file replaces the formulas of a parent. The columns that it chose from a file stay."""
    data = tree.find("data")
    if data and isinstance(data.value, dict) and not data.value.keys() & {"file", "table"}:
        for name, node in [*data.value.items()]:
            if name != "symbols" and node.origin.file != varied_in.file:
                del data.value[name]


def _nested(key: tuple[str, ...], value: Node) -> Node:
    return Node({key[0]: _nested(key[1:], value)}, value.origin) if key else value


def _with_value(node: Node | None, key: tuple[str, ...], value: Node, depth: int = 0) -> Node:
    """A number in the key picks an item of a list."""
    if depth == len(key):
        return merge(node, value, key)
    step = key[depth]
    if node and isinstance(node.value, list):
        if not (step.isdecimal() and int(step) < len(node.value)):
            message = f"{step} is no place in this list; write 0 to {len(node.value) - 1}"
            raise LessonError(message, "vary", origin=value.origin)
        node.value[int(step)] = _with_value(node.value[int(step)], key, value, depth + 1)
        return node
    if not (node and isinstance(node.value, dict)):
        node = Node({}, value.origin)
    node.value[step] = _with_value(node.value.get(step), key, value, depth + 1)
    if node.value[step].value is None:
        del node.value[step]
    return node


def is_bundled(node: Node) -> bool:
    return node.origin.folder == bundled.folder_of("configs")


def _remarks(tree: Node) -> list[KeyPath]:
    """The keys that may speak of the data beside it."""
    beats = tree.find("beats")
    names = beats.value if beats and isinstance(beats.value, dict) else ()
    runs = tree.find("runs")
    run_count = len(runs.value) if runs and isinstance(runs.value, list) else 0
    return [
        ("title",),
        ("text", "title"),
        ("training", "expect"),
        *(("runs", index, "expect") for index in range(run_count)),
        ("model",),
        ("annotations",),
        *(("beats", n, k) for n in names for k in ("say", "ask")),
    ]


def _outlives_its_method(key: KeyPath, remark: Node, base: Node, top: Node) -> bool:
    """Return whether `top` replaces the method that a bundled title or caption may name."""
    if not (is_bundled(remark) and key[-1] in ("title", "say", "ask")):
        return False
    names = [*METHOD_KEYS, "level"] if "%" in str(remark.value) else METHOD_KEYS
    pairs = ((base.find(name), top.find(name)) for name in names)
    return any(new and not (old and str(old.value) == str(new.value)) for old, new in pairs)


def _outlives_its_data(key: KeyPath, remark: Node, base: Node, top: Node) -> bool:
    """Bundled text is not trusted with any change to the data or the model."""
    if key == ("text", "title") or (key[-1] == "expect" and not is_bundled(remark)):
        return False
    is_wary = is_bundled(remark) and key[-1] not in ("model", "expect")
    if is_wary and key == ("title",) and top.find("text", "title"):
        return True  # Or it would hide the author's.
    sources = ["file", "table"] + ["columns", "x", "y", "where"] * is_wary
    changes = [top.find("data", name) for name in sources] + [top.find("model")] * is_wary
    rows = [node for name in ("file", "table", "columns") if (node := base.find("data", name))]
    return any(node.origin.file == remark.origin.file for node in rows) and any(changes)


def merge(base: Node | None, top: Node, key: tuple[str, ...] = ()) -> Node:
    """Mappings merge key by key, null removes a key, and anything else replaces."""
    below = base.value if base and isinstance(base.value, dict) else {}
    if base and below and top.value is Blank:
        return base
    if not isinstance(top.value, dict):
        return top
    if key == ("data",) and top.value.keys() & {"file", "table"}:
        below = {name: node for name, node in below.items() if name == "symbols"}
    if key == ("vary",):
        below = {}
    entries = below | {k: merge(below.get(k), v, (*key, k)) for k, v in top.value.items()}
    return Node({k: v for k, v in entries.items() if v.value is not None}, top.origin)
