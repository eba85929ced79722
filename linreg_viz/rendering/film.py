"""A scene on its stage, played through FuncAnimation into any writer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from matplotlib.animation import AbstractMovieWriter, FuncAnimation
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from linreg_viz.arrays import Pixels
from linreg_viz.config.settings import Settings
from linreg_viz.digits import number_style
from linreg_viz.page.blocks import Blocks, Captions
from linreg_viz.page.edits import Edits
from linreg_viz.page.fonts import Family, files_of
from linreg_viz.page.framing import Framing
from linreg_viz.page.layout import Layout
from linreg_viz.page.stage import Stage
from linreg_viz.page.theme import Theme
from linreg_viz.page.typesetter import shared_typesetter
from linreg_viz.rendering.canvas import LayeredCanvas
from linreg_viz.rendering.paper import blank_figure, house_style, scale_for
from linreg_viz.scene import Scene
from linreg_viz.story.script import Frame

Progress = Callable[[int, int], object]


class Shape(NamedTuple):
    """What a slide asks of a figure, in place of its own size."""

    size: tuple[int, int]
    has_title: bool = True


class Films(Protocol):
    """A lesson, as the writers of decks know it: a film for each of its values."""

    @property
    def settings(self) -> Settings: ...

    @property
    def variants(self) -> Sequence[object]: ...

    @property
    def font_files(self) -> Sequence[Path]: ...

    def each_film[T](self, work: Callable[[Film], T], shape: Shape | None = None) -> list[T]: ...


class Film:
    def __init__(
        self,
        scene: Scene[Any],
        families: tuple[Family, ...],
        shape: Shape | None = None,
        peers: Sequence[Framing] = (),
        stage_type: type[Stage] = Stage,
    ) -> None:
        """Its axes and panels make room for those of its `peers`."""
        self.scene, self.settings, self.script = scene, scene.settings, scene.script
        self.size, self._has_title = shape or Shape(self.settings.output.size)
        self.theme, self.framing = Theme(self.settings.style), Framing(peers)
        self.frames = self.script.frames
        self.scale = scale_for(self.size) * self.settings.style.text_size
        self.progress: Progress | None = None
        self.families, self.font_files = families, files_of(families)
        with self.style():
            self.figure = blank_figure(self.size, self.scale, self.theme)
            self.stage = self._build(stage_type)
        self.canvas = LayeredCanvas(self.figure)
        self._showing: Frame | None = None

    def _build(self, stage_type: type[Stage]) -> Stage:
        scene, script, hidden = self.scene, self.script, self.settings.hide
        blocks = Blocks(shared_typesetter(self.families, self.figure.dpi), script.distinct)
        layout = Layout(blocks, script, self.framing, *(side / self.scale for side in self.size))
        layout.header(
            scene.title if self._has_title and "title" not in hidden else "",
            "" if "caption" in hidden else Captions(script.caption, script.is_narrated),
            "" if "credit" in hidden else scene.credit(),
        )
        edits = Edits(self.settings, scene.annotations, scene.say, self.framing)
        stage = stage_type(self.figure, self.theme, layout, script, edits)
        stage.perform(scene.build)
        return stage

    @contextmanager
    def style(self) -> Iterator[None]:
        names = [family.name for family in self.families]
        with house_style(names), number_style(self.settings):
            yield

    @contextmanager
    def as_a_still(self) -> Iterator[None]:
        """Without the background, if the author wants stills so."""
        self._show_background(not self.settings.output.transparent)
        try:
            yield
        finally:
            self._show_background(True)

    def _show_background(self, visible: bool) -> None:
        if self.figure.patch.get_visible() != visible:
            self.figure.patch.set_visible(visible)
            self.canvas.restage(self.stage.moving)

    def show(self, frame: Frame) -> None:
        if frame == (last := self._showing):
            return
        self._showing = frame
        if last is None or not self.stage.is_dressed_for(frame):
            self.stage.show(frame)
            self.canvas.restage(self.stage.moving)
        elif frame.moment != last.moment:
            self.canvas.outdate(self.stage.show(frame))

    def pixels(self, frame: Frame) -> Pixels:
        """RGBA, valid until the next frame is drawn."""
        self.show(frame)
        self.canvas.draw_idle()
        return np.asarray(self.canvas.buffer_rgba())

    def release(self) -> Figure:
        """Hand the figure to a caller, on an ordinary canvas that redraws everything."""
        if self._showing is None:
            self.show(self.frames[0])
        FigureCanvasAgg(self.figure)
        return self.figure

    def animation(self, frames: Sequence[Frame]) -> FuncAnimation:
        settings = self.settings.animation
        update: Any = self.show
        return FuncAnimation(
            self.figure, update, frames, interval=1000 / settings.fps, repeat=settings.loop,
            cache_frame_data=False,
        )  # fmt: skip

    def play(self, take: Callable[[Pixels | None], object], frames: Sequence[Frame]) -> None:
        """Hand every frame to `take`, or None for a frame that repeats the last."""
        self.show(frames[0])
        self.animation(frames).save("", _Writer(self.canvas, take), progress_callback=self.progress)


class _Writer(AbstractMovieWriter):
    """Passes on the canvas as `draw_idle` left it, where a stock writer would draw it again."""

    def __init__(self, canvas: LayeredCanvas, take: Callable[[Pixels | None], object]) -> None:
        super().__init__()
        self._canvas, self._take, self._taken = canvas, take, -1

    def setup(self, fig: Figure, outfile: str | Path, dpi: float | None = None) -> None:
        self.fig = fig

    def grab_frame(self, **savefig_kwargs: Any) -> None:
        repeats, self._taken = self._taken == self._canvas.drawings, self._canvas.drawings
        self._take(None if repeats else np.asarray(self._canvas.buffer_rgba()))

    def finish(self) -> None:
        """Files are closed by whoever opened them, and only after a complete run."""
