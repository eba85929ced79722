"""`vary`: one key and its values, each of which gives a config of its own."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from linreg_viz import limits
from linreg_viz.config.nodes import Blank, Node
from linreg_viz.errors import LessonError, shorten

EXAMPLE = "as in vary: {training.learning_rate: [0.01, 0.1, 0.9]}"
#: Under these keys, the values differ in their looks and not in their numbers.
COSMETIC = (
    "animation",
    "annotations",
    "axes",
    "beats",
    "hide",
    "language",
    "output",
    "style",
    "text",
    "title",
)
LONGEST_TAG = 40


class Variation(NamedTuple):
    key: tuple[str, ...]
    values: list[Node]

    @classmethod
    def of(cls, tree: Node) -> Variation | None:
        """The key may be dotted, or written out as nested keys."""
        node, key = tree.find("vary"), list[str]()
        if node is None or node.value is Blank or node.value == {}:
            return None
        while isinstance(node.value, dict) and len(node.value) == 1:
            [(steps, node)] = node.value.items()
            key += steps.split(".")
        values = node.value.tolist() if hasattr(node.value, "tolist") else node.value
        if not key or not isinstance(values, list) or not values:
            message = f"write one key with a list of values, {EXAMPLE}"
        elif key[0] in ("vary", "extends") or key == ["output"] or key[:2] == ["output", "formats"]:
            message = f"{'.'.join(key)} cannot vary; choose another key"
        elif len(values) > limits.VARIED_VALUES:
            message = f"{len(values):,} values are too many; the limit is {limits.VARIED_VALUES}"
        else:
            nodes = [v if isinstance(v, Node) else Node.of(v, node.origin) for v in values]
            labels = cls((), nodes).labels
            if not (twice := [label for label in labels if labels.count(label) > 1]):
                return cls(tuple(key), nodes)
            message = f"{shorten(twice[0])} is listed twice; keep one"
        raise LessonError(message, "vary", origin=node.origin)

    @property
    def labels(self) -> list[str]:
        """Tables and arrays are known by their places."""
        return [label_of(node) or str(place) for place, node in enumerate(self.values, 1)]


def label_of(node: Node) -> str:
    """A value as it was written."""
    if isinstance(node.value, dict):
        labels = {key: label_of(item) for key, item in node.value.items()}
        return ", ".join(f"{key}: {label}" for key, label in labels.items() if label)
    if isinstance(node.value, list):
        return ", ".join(map(label_of, node.value))
    if isinstance(node.value, float):
        return f"{node.value:.12g}"
    if node.value is None or node.value is Blank:
        return "null"
    return "" if getattr(node.value, "shape", ()) else str(node.value)


def value_of(label: str) -> Any:
    """A number, if it is one."""
    with suppress(ValueError):
        return int(label)
    return float(label) if re.fullmatch(r"-?\d*\.?\d+(e[-+]?\d+)?", label) else label


def file_tags(labels: Sequence[str]) -> list[str]:
    """Safe in any file name and URL. If two would be alike, all are numbered."""
    words = (re.findall(r"[\w.-]+", label.replace("%", "pct")) for label in labels)
    tags = ["_".join(each)[:LONGEST_TAG].strip("._") for each in words]
    if all(tags) and len({tag.casefold() for tag in tags}) == len(tags):
        return tags
    return [f"{place}_{tag}".rstrip("_") for place, tag in enumerate(tags, 1)]
