"""A config as a tree in which every value knows where it was written."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from linreg_viz.config.bundled import folder_of
from linreg_viz.errors import KeyPath, LessonError, Origin, Problem


class Blank:
    """The value of a key with nothing after its colon."""


@dataclass(frozen=True)
class Node:
    """`value` is a dict or list of nodes, raw text, Blank, None for null, or a Python object."""

    value: Any
    origin: Origin

    @classmethod
    def of(cls, value: Any, origin: Origin) -> Node:
        if isinstance(value, Mapping):
            return cls({str(key): cls.of(item, origin) for key, item in value.items()}, origin)
        if isinstance(value, list | tuple | range):
            return cls([cls.of(item, origin) for item in value], origin)
        return cls(str(value) if isinstance(value, PurePath) else value, origin)

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        return self.value

    def copy(self) -> Node:
        """Of the branches, which reading prunes. The leaves may be large, and are shared."""
        if isinstance(self.value, dict):
            return Node({key: item.copy() for key, item in self.value.items()}, self.origin)
        if isinstance(self.value, list):
            return Node([item.copy() for item in self.value], self.origin)
        return self

    def signature(self) -> object:
        """Equal for trees that say the same. Arrays and frames must be the very same objects."""
        if isinstance(self.value, dict):
            return [(key, item.signature()) for key, item in self.value.items()]
        if isinstance(self.value, list):
            return [item.signature() for item in self.value]
        return self.value if isinstance(self.value, str | int | float) else id(self.value)

    def find(self, *key: str | int) -> Node | None:
        node = self
        for step in key:
            children = dict(enumerate(node.value)) if isinstance(node.value, list) else node.value
            if not isinstance(children, dict) or step not in children:
                return None
            node = children[step]
        return node

    def origin_of(self, key: KeyPath) -> Origin:
        """Where the key was written or, if it was left out, the nearest key around it."""
        # A setting that takes a list may have been given its one item alone.
        node = self.find(*key) or self.find(*(step for step in key if step != 0))
        return node.origin if node else self.origin_of(key[:-1])

    def locate(self, problems: Iterable[Problem]) -> LessonError:
        """An error with each problem at the line of its key, or of the text that it quotes."""

        def origin(problem: Problem) -> Origin:
            quoting = (
                node.origin
                for node in self._texts()
                if problem.quote and problem.quote in node.value
            )
            return problem.origin or next(quoting, self.origin_of(problem.key))

        placed = sorted(
            ((origin(p), p) for p in problems), key=lambda pair: (pair[0].file, pair[0].line or 0)
        )
        return LessonError.of(_pointed(problem, where) for where, problem in placed)

    def _texts(self) -> Iterator[Node]:
        if isinstance(self.value, str):
            yield self
        elif isinstance(self.value, dict | list):
            for child in self.value.values() if isinstance(self.value, dict) else self.value:
                yield from child._texts()


def _pointed(problem: Problem, origin: Origin) -> Problem:
    if origin.inherited and origin.folder == folder_of("configs") and not problem.origin:
        problem = problem._replace(message=f"{problem.message} (set this key in your own config)")
    return problem._replace(origin=origin)
