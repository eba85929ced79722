"""Facts as the author's text quotes them: by dotted path, and written as any other number."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np

from linreg_viz.digits import count, fixed, number, per_cent
from linreg_viz.markup import literal


class Quoted(str):
    """A number as the figure writes it, which the author may round: `{slope:.1f}`, `{r2:.0%}`."""

    value: float

    def __new__(cls, text: str, value: float) -> Self:
        quoted = super().__new__(cls, text)
        quoted.value = value
        return quoted

    def __format__(self, spec: str) -> str:
        if not spec:
            return str(self)
        decimals = int(spec[1])
        return (
            per_cent(fixed(100 * self.value, decimals))
            if "%" in spec
            else fixed(self.value, decimals)
        )


def quotable(facts: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each fact's path and markup. The last item of a list is also -1."""
    if isinstance(facts, np.ndarray | np.generic):
        facts = facts.tolist()
    if isinstance(facts, list | tuple):
        if not any(isinstance(item, Mapping | list) for item in facts):
            yield path, ", ".join(map(_written, facts))
        facts = dict(enumerate(facts)) | ({-1: facts[-1]} if facts else {})
    if isinstance(facts, Mapping):
        for key, item in facts.items():
            yield from quotable(item, f"{path}.{key}" if path else str(key))
    else:
        yield path, _written(facts)


def _written(fact: Any) -> str:
    if fact is None:
        return "–"
    if isinstance(fact, bool):
        return str(fact).lower()
    if isinstance(fact, int):
        return Quoted(count(fact), fact)
    return Quoted(number(fact), fact) if isinstance(fact, float) else literal(str(fact))
