"""A scene's plots under the author's `axes` and `hide`, with room for their annotations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from linreg_viz.config.editing import Axis
from linreg_viz.config.settings import Settings
from linreg_viz.digits import short
from linreg_viz.errors import KeyPath, LessonError
from linreg_viz.markup import markup
from linreg_viz.page.annotations import Note
from linreg_viz.page.framing import Framing
from linreg_viz.page.plot import Plot, Readout, panel_names
from linreg_viz.page.scales import Scale
from linreg_viz.story.wording import Wording

#: A value that must be in view, with the key that asks for it.
Wanted = tuple[float, KeyPath]


@dataclass(frozen=True)
class Edits:
    settings: Settings
    notes: Sequence[Note]
    say: Wording
    framing: Framing

    def readouts(self, readouts: Sequence[Readout]) -> list[Readout]:
        return [readout for readout in readouts if readout.part not in self.settings.hide]

    def plots(self, plots: Sequence[Plot]) -> list[Plot]:
        """An edit to `fit` reaches `fit2` as well, unless that has one of its own."""
        names, edited = panel_names(plots), []
        for plot, name in zip(plots, names, strict=True):
            notes = [note for note in self.notes if (note.given.panel or names[0]) == name]
            key = name if name in self.settings.axes else plot.name
            held = self._held(plot, name)
            x, y = (self._scale(held, side, key, notes) for side in "xy")
            question = "" if "caption" in self.settings.hide else plot.question
            readouts = self.readouts(plot.readouts)
            edited.append(replace(plot, x=x, y=y, name=name, readouts=readouts, question=question))
        return edited

    def _held(self, plot: Plot, name: str) -> Plot:
        if not (plot.x and plot.y and plot.holds_still):
            return plot
        scale = self.framing.scale
        return replace(plot, x=scale(plot.x, name, "x"), y=scale(plot.y, name, "y"))

    def _scale(self, plot: Plot, side: str, name: str, notes: Sequence[Note]) -> Scale | None:
        scale: Scale | None = getattr(plot, side)
        axis: Axis = getattr(self.settings.axes.get(name), side, Axis.model_construct())
        key: KeyPath = ("axes", name, side)
        typed = [place for note in notes for place in note.places(side)]
        if scale is None or scale.marks == ():
            if typed or axis.model_fields_set:
                message = f"the {plot.name} panel has no {side} axis of numbers; choose another"
                raise LessonError(message, *(typed[0][1] if typed else key))
            return scale
        typed += [(text, (*key, "ticks")) for text in axis.ticks or []]
        wanted = [(scale.read(text, *where), where) for text, where in typed]
        if axis.scale == "log" and (plot.has_areas or plot.equal or scale.clock):
            cause = "dates" if scale.clock else "areas and shapes"
            raise LessonError(f"a log axis would falsify this panel's {cause}", *key, "scale")
        scale = _framed(self._labelled(scale, axis), axis, wanted, key)
        if axis.ticks is None:
            return scale
        return scale.with_ticks([scale.read(text) for text in axis.ticks])

    def _labelled(self, scale: Scale, axis: Axis) -> Scale:
        if axis.label is not None:
            return replace(scale, label=markup(axis.label))
        if axis.scale == "log" and not scale.log:
            return replace(scale, label=self.say("log_axis", label=scale.label).strip())
        if axis.scale == "linear" and scale.log:
            return replace(scale, label=scale.linear_label or scale.label)
        return scale


def _framed(scale: Scale, axis: Axis, wanted: list[Wanted], key: KeyPath) -> Scale:
    """Within the author's limits; an automatic end moves out to hold whatever is wanted."""
    log = scale.log if axis.scale is None else axis.scale == "log"
    low, high = (text and scale.read(text, *key, "limits") for text in axis.limits)
    fixed = [(end, (*key, "limits")) for end in (low, high) if isinstance(end, float)]
    held = scale.held or (scale.low, scale.high)
    for value, where in wanted + fixed:
        if log and value <= 0:
            raise LessonError(f"a log axis cannot hold {short(value)}; stay above zero", *where)
    if log and held[0] <= 0 and low is None:
        message = (
            "a log axis cannot hold this panel's values of zero or less; add limits: [1, auto]"
        )
        raise LessonError(message, *key, "scale")
    values = [value for value, _ in wanted]
    if log != scale.log or not all(scale.low <= value <= scale.high for value in values):
        zero = [0] if scale.log and not log and held[0] < 0.2 * held[1] else []
        fresh = Scale.around("", held, zero, values, [end for end, _ in fixed], log=log)
        kept = [scale.low, scale.high] if log == scale.log else []
        scale = replace(scale, low=min([fresh.low, *kept]), high=max([fresh.high, *kept]), log=log)
    scale = replace(
        scale,
        low=low if isinstance(low, float) else scale.low,
        high=high if isinstance(high, float) else scale.high,
        has_fixed_limits=bool(fixed),
    )
    scale = replace(scale, ticked=None) if fixed or values else scale
    if not scale.span > 1e-13 * abs(scale.high):
        message = f"the axis would run from {short(scale.low)} to {short(scale.high)}"
        raise LessonError(f"{message}; the low end comes first", *key, "limits")
    for value, where in wanted:
        if not scale.low <= value <= scale.high:
            raise LessonError(
                f"{short(value, 8)} lies outside {'.'.join(map(str, key))}.limits", *where
            )
    return scale
