"""The numbers that a page shows, as lines of text."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from linreg_viz.markup import readable
from linreg_viz.page.plot import Readout, Words, at
from linreg_viz.page.stage import Stage
from linreg_viz.story.script import Frame
from linreg_viz.story.wording import Phrase


def numbers_at(stage: Stage, frame: Frame) -> list[str]:
    """From headings, readouts and labels; a number with no words, as in a table, is left out."""
    lines = (" ".join(readable(line).split()) for line in _lines(stage, frame))
    return [line for line in dict.fromkeys(lines) if any(map(str.isdecimal, line))]


def _lines(stage: Stage, frame: Frame) -> Iterator[str]:
    def text(words: Words) -> str:
        said: Any = at(words, frame.moment)
        return str(said.text if isinstance(said, Phrase) else said).replace("\n", "; ")

    def readings(readouts: Sequence[Readout], axis: str = "") -> Iterator[str]:
        for readout in readouts:
            is_shown = stage.script.span(readout.since, readout.until).opacity(frame)
            if is_shown and (value := text(readout.value)):
                name = "" if "=" in value else text(readout.name) or axis
                yield f"{name}: {value}" if name else value

    for plot, panel in zip(stage.plots, stage.panels, strict=True):
        if panel.span.opacity(frame):
            yield ": ".join(filter(None, [text(plot.heading), text(plot.note)]))
            yield from readings(
                plot.readouts, plot.y.linear_label or plot.y.label if plot.y else ""
            )
            for span, corner, _, _, block in panel.labelling.texts:
                if block and span.opacity(frame) and corner(frame.moment) is not None:
                    label = block.phrase(frame).text
                    yield label if re.search(r"[^\W\d]{2}|=", label) else ""
    yield from readings(stage.readouts)
