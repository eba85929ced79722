"""Finds the language that a config names, and puts a bundled lesson's own text into it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linreg_viz.config import bundled, parsing
from linreg_viz.config.layers import Layers, is_bundled
from linreg_viz.config.nodes import Node
from linreg_viz.errors import LessonError, suggest

_WORDS_IN_QUOTES = re.compile(r'(?<=")[^\W\d][\w ]*(?=")')


class Phrase(NamedTuple):
    """English under a key of some mapping. It is only a part of a formula, if it names a group."""

    english: str
    entries: dict[str, Node]
    key: str
    is_quoted: bool = False


def codes() -> list[str]:
    return sorted(path.stem for path in bundled.folder_of("languages").glob("*.yaml"))


def apply_language(tree: Node, layers: Layers) -> None:
    """Puts the file that `language` names in its place, and translates a bundled lesson's text."""
    node = tree.find("language")
    if node and isinstance(node.value, str):
        tree.value["language"] = _read(node, layers)
    if numbers := tree.find("language", "numbers"):
        style = tree.value.setdefault("style", Node({}, numbers.origin))
        if isinstance(style.value, dict):
            style.value.setdefault("numbers", numbers)
    if sentences := _entries(tree, "language", "sentences"):
        _translate(tree, sentences)


def _read(node: Node, layers: Layers) -> Node:
    name = node.value
    if name == "en":
        return Node({}, node.origin)
    if name in codes():
        path = bundled.folder_of("languages") / f"{name}.yaml"
    else:
        path = bundled.locate(name, node.origin.folder)
    layers.files.append(path)
    if not path.is_file():
        message = f"no language or file is called {name}; {suggest(name, ['en', *codes()])}"
        raise LessonError(message, "language")
    return parsing.read(path, layers.problems, inherited=True)


def _translate(tree: Node, sentences: dict[str, Node]) -> None:
    for english, entries, key, is_quoted in [*bundled_phrases(tree)]:
        if (found := sentences.get(english)) and isinstance(text := found.value, str):
            if is_quoted:
                text = entries[key].value.replace(
                    f'"{english}"', '"' + re.sub(r'["\\]', "", text) + '"'
                )
            entries[key] = Node(text, entries.get(key, found).origin)


def bundled_phrases(tree: Node) -> Iterator[Phrase]:
    for entries, keys in [
        (tree.value, ["title"]),
        (_entries(tree, "data"), ["source"]),
        *(
            (entries, [*entries])
            for entries in (_entries(tree, "text"), _entries(tree, "data", "labels"))
        ),
        *((_entries(part), ["say", "ask", "label"]) for part in _parts(tree)),
    ]:
        yield from (Phrase(entries[k].value, entries, k) for k in keys if _is_ours(entries.get(k)))
    columns = _entries(tree, "data", "columns")
    for name in [name for name, formula in columns.items() if _is_ours(formula)]:
        groups = dict.fromkeys(_WORDS_IN_QUOTES.findall(columns[name].value))
        yield from (Phrase(group, columns, name, is_quoted=True) for group in groups)
        _entries(tree, "data").setdefault("labels", Node({}, columns[name].origin))
        if len(name) > 2 and name not in (labels := _entries(tree, "data", "labels")):
            yield Phrase(name, labels, name)


def _is_ours(node: Node | None) -> bool:
    return bool(node and isinstance(node.value, str) and is_bundled(node))


def _entries(tree: Node, *key: str) -> dict[str, Node]:
    node = tree.find(*key)
    return node.value if node and isinstance(node.value, dict) else {}


def _parts(tree: Node) -> Iterator[Node]:
    yield from _entries(tree, "beats").values()
    for node in (tree.find("runs"), tree.find("model")):
        yield from node.value if node and isinstance(node.value, list) else []
