"""From a config to a lesson, or to one for each value under `vary`."""

from collections.abc import Iterable, Sequence
from typing import Any

from linreg_viz.config.layers import Layers, Overrides, Source
from linreg_viz.config.varying import Variation
from linreg_viz.errors import LessonError, shorten
from linreg_viz.lesson import Lesson
from linreg_viz.scene import Scene
from linreg_viz.variant import Variant


def load(
    source: Source, overrides: Overrides = (), scenes: Iterable[type[Scene[Any]]] = ()
) -> Lesson:
    """Read and compute a lesson from a bundled name, a path or a dict.

    `overrides` maps dotted keys to values, or lists `KEY=VALUE` as `--set` does. `scenes` are
    classes of your own that the config may name. Raises LessonError for a mistake in any of it.
    """
    return Loader(Layers(), source, overrides, [*scenes]).lesson()


class Loader:
    """Computes each value when it is first asked for, from `earlier` ones' rows where it can.

    The `layers` tell which files were read, even after a failure.
    """

    def __init__(
        self,
        layers: Layers,
        source: Source,
        overrides: Overrides,
        scenes: Sequence[type[Scene[Any]]],
        earlier: Sequence[Variant] = (),
    ) -> None:
        self._layers, self._scenes, self._earlier = layers, scenes, earlier
        tree = layers.resolve(source, overrides)
        self._variation = Variation.of(tree)
        self._trees = layers.variants(tree, self._variation) if self._variation else [tree]
        self._computed: dict[int, Variant] = {}

    def __len__(self) -> int:
        return len(self._trees)

    def variant(self, place: int) -> Variant:
        if place not in self._computed:
            earlier = [*self._computed.values(), *self._earlier]
            try:
                variant = Variant(self._layers, self._trees[place], self._scenes, earlier)
            except LessonError as error:
                if not (place and self._variation):
                    raise
                blame = f" (under vary, at {shorten(self._variation.labels[place])})"
                problems = (each._replace(message=each.message + blame) for each in error.problems)
                raise LessonError.of(problems) from None
            self._computed[place] = variant
        return self._computed[place]

    def lesson(self) -> Lesson:
        is_varied = self._variation and not self._layers.is_pinned
        return Lesson([*map(self.variant, range(len(self)))], only=None if is_varied else 0)
