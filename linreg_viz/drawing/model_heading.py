"""What stands above a model's panel: its name, what is held, its fault and its numbers."""

import math
from collections.abc import Sequence
from functools import partial

from linreg_viz.drawing import readings
from linreg_viz.drawing.coefficients import scores
from linreg_viz.drawing.picture import Picture
from linreg_viz.markup import literal, tint
from linreg_viz.page.plot import Readout, View
from linreg_viz.story.timeline import Moment
from linreg_viz.story.wording import Wording

SENTENCES = {
    "failing": "✗\N{NO-BREAK SPACE}{fault}",
    "weighted": "Weighted by {weights}",
    "larger_dots": "{weighted}: larger dots count more",
}


def headed(
    view: View, pictures: Sequence[Picture], say: Wording, panels: Sequence[str], warns: bool
) -> View:
    """Numbers show only while a model is at rest, and a fault once the story has `judged` it."""
    is_table = view.plot.name == "table"
    equations = [None if is_table else picture.equation(say) for picture in pictures]
    has_names = len(pictures) > 1 or is_table or not (equations[0] or "table" in panels)
    titles = [tint(p.title(), "ink") if has_names or p.model.label else "" for p in pictures]
    held = [picture.held_in_words(say) if view.plot.name == "fit" else "" for picture in pictures]
    formulas = [picture.model.design.weighting for picture in pictures]
    weights = [say("weighted", weights=literal(each.text)) if each else "" for each in formulas]
    if view.plot.name in ("fit", "plane"):
        weights = [
            say("larger_dots", weighted=text) if picture.model.regression.is_weighted else text
            for text, picture in zip(weights, pictures, strict=True)
        ]
    faults = [readings.fault(picture.model, say) for picture in pictures]

    def note(now: Moment) -> str:
        index = math.ceil(now.model)
        is_failing = warns and faults[index] and now.judged == index + 1
        failing = tint(say("failing", fault=faults[index]), "error") if is_failing else ""
        parts = (
            [titles[index], weights[index], held[index], failing] if now.drawn or is_table else []
        )
        return "    ".join(filter(None, parts))

    def at_rest(texts: list[str], now: Moment) -> str:
        return texts[int(now.model)] if now.drawn == 1 and not now.model % 1 else ""

    readouts = []
    if any(equations):
        names = [equation.name if equation else "" for equation in equations]
        texts = [
            e(p.model.regression.fit) if e else "" for e, p in zip(equations, pictures, strict=True)
        ]
        readouts.append(
            Readout(partial(at_rest, names), partial(at_rest, texts), "model", part="equation")
        )
    if "table" not in panels:
        names, texts = map(list, zip(*scores(pictures, say), strict=True))
        readouts.append(Readout(partial(at_rest, names), partial(at_rest, texts)))
    return view.but(note=note, readouts=readouts)
