"""Marks that explain a drawn model: residuals, the slope, the gap between groups, a prediction."""

from collections.abc import Sequence

import numpy as np

from linreg_viz.arrays import Indices
from linreg_viz.data.model import Prediction
from linreg_viz.digits import Digits, number, short
from linreg_viz.drawing import readings, units
from linreg_viz.drawing.fits import MOST_STICKS
from linreg_viz.drawing.marks import rectangles, segments
from linreg_viz.drawing.model_lines import curve
from linreg_viz.drawing.picture import Picture, Series
from linreg_viz.engine.regression import LEVEL
from linreg_viz.engine.rounding import magnitude
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY
from linreg_viz.page.theme import DASHED
from linreg_viz.story.timeline import Moment
from linreg_viz.story.wording import Wording

SENTENCES = {
    "one_residual": "{actual} − {fitted} = {residual}",
    "intercept_label": "the intercept, {value}",
    "no_data": "no data here",
    "not_fitted": "beyond the fitted rows",
    "interval": "{level} prediction interval",
    "weighted_interval": "{interval}, for a row of weight {weight}",
}


def _fitted_spots(picture: Picture, rows: Indices) -> tuple[XY, np.ndarray]:
    rows = rows[np.isin(rows, picture.model.design.rows)]
    everything = picture.model.design.everything
    return picture.spots(rows), picture.model.predict({k: v[rows] for k, v in everything.items()})


def one_residual(panel: Panel, picture: Picture, rows: Indices, say: Wording) -> None:
    (x, y), fitted = _fitted_spots(picture, rows)
    gaps = np.abs(panel.y.share(y) - panel.y.share(fitted))
    row = np.argsort(gaps, kind="stable")[int(0.97 * (len(gaps) - 0.01))]
    digits = Digits.like(max(abs(y[row]), abs(fitted[row])))
    digits = Digits(
        max(digits.decimals, Digits.like(y[row] - fitted[row] or 1, 2).decimals), most=9
    )
    residual = digits(digits.shown(y[row]) - digits.shown(fitted[row]))
    bracketed = digits(fitted[row]) if fitted[row] >= 0 else f"({digits(fitted[row])})"
    text = say("one_residual", actual=digits(y[row]), fitted=bracketed, residual=residual)
    panel.line(([x[row]] * 2, [y[row], fitted[row]]), "error", 4)
    panel.points((x[row], y[row]), "error", 24, hollow=True)
    panel.callout(text, (x[row], y[row]), "error", bold=True, clear=14)


def all_residuals(panel: Panel, picture: Picture, rows: Indices) -> None:
    (x, y), fitted = _fitted_spots(picture, rows[:: -(-len(rows) // MOST_STICKS)])

    def sticks(now: Moment) -> XY:
        return segments(x, y, x, y + now.measured * (fitted - y))

    panel.part("residuals").behind().line(sticks, "error", 1.8 if len(x) <= 40 else 1.2, alpha=0.6)


def intercept(panel: Panel, picture: Picture, say: Wording) -> None:
    [series], equation, fit = picture.series, picture.equation(say), picture.model.regression.fit
    assert equation
    value = equation.quotes(fit, fit)["intercept"]
    spot = 0, picture.heights(series, np.zeros(1))[0]
    panel.line(
        curve(picture, series, panel, (0, picture.extent(series)[0])), series.role, 2.5, DASHED
    )
    panel.points(spot, "ink", 15, "D")
    panel.callout(
        say("intercept_label", value=units.amount(value, picture.y)), spot, "ink", bold=True
    )


def reading(panel: Panel, picture: Picture, say: Wording) -> None:
    """Whatever the model's reading speaks of, if it can be drawn."""
    model, group = picture.model, picture.group
    if picture.is_strips or model.partners_of(picture.x) or model.regression.misses_intercept:
        return
    if picture.shows_origin and picture.is_simple_line and model.regression.is_centred:
        intercept(panel, picture, say)  # It is what the model through the origin gives up.
    if readings.find_focus(picture) == "gap":
        if readings.group_contrast(picture).p < LEVEL:
            _gap(panel, picture, say)
    elif not group and picture.is_straight and model.slope(picture.x).is_clear:
        _slope_step(panel, picture, say)


def _find_visible_range(
    panel: Panel, picture: Picture, lines: Sequence[Series]
) -> tuple[float, float] | None:
    """Return the range of x in which all `lines` have data and lie within the axis limits."""
    lows, highs = zip(*map(picture.extent, lines), strict=True)
    low, high = max(*lows, panel.x.low), min(*highs, panel.x.high)
    if low >= high:
        return None
    x = np.linspace(low, high, 400)
    heights = np.array([picture.heights(series, x) for series in lines])
    x = x[((panel.y.low <= heights) & (heights <= panel.y.high)).all(axis=0)]
    return (float(x[0]), float(x[-1])) if len(x) > 1 else None


def _slope_step(panel: Panel, picture: Picture, say: Wording) -> None:
    """A round run along x, and the rise that goes with it."""
    [series] = picture.series
    if not (visible := _find_visible_range(panel, picture, [series])):
        return
    low, high = visible
    size = 10.0 ** magnitude((high - low) / 3.5)
    run = max(step * size for step in (1, 2, 5) if step * size <= (high - low) / 3.5)
    # Where the fewest points would lie in the way.
    lefts = np.arange(np.ceil(low / run), np.floor(high / run)) * run
    x, y = picture.spots(picture.model.design.rows[:5000])
    is_below = y < picture.heights(series, x)
    left = min(lefts, key=lambda left: np.sum(is_below & (left < x) & (x < left + 1.4 * run)))
    start, end = picture.heights(series, np.array([left, left + run]))
    across = units.amount(f"+{short(run)}", picture.x)
    if clock := picture.x.clock:
        across += " " + (units.step(picture.x, say) if run == 1 else say(f"{clock.unit}s"))
    up = units.difference("+" * int(end > start) + number(end - start), picture.y, say)
    panel.line(([left, left + run, left + run], [start, start, end]), "ink", 2.5)
    panel.label(
        across, panel.along(([left + 0.5 * run, left + 0.8 * run], [start] * 2)), "ink", bold=True
    )
    panel.label(up, panel.along(([left + run] * 2, [(start + end) / 2, start])), "model", bold=True)


def _gap(panel: Panel, picture: Picture, say: Wording) -> None:
    """Between the two parallel lines that differ most clearly, where both have data."""
    first, second, size, _ = readings.group_contrast(picture)
    pair = picture.series[first], picture.series[second]
    if visible := _find_visible_range(panel, picture, pair):
        low, high = visible
        x = np.array([low + 0.85 * (high - low)])
        heights = [picture.heights(series, x)[0] for series in pair]
        text = ("+" if size.estimate > 0 else "−") + readings.size_of(
            size.estimate, picture.model, say
        )
        panel.line((np.repeat(x, 2), heights), "ink", 2.2)
        panel.points((x, max(heights)), "ink", 11, "^")
        panel.points((x, min(heights)), "ink", 11, "v")
        middle = panel.y.value(panel.y.place(heights).mean())
        # Between lines that lie close, there is room only at an end.
        panel.label(text, (x, [middle, max(heights), min(heights)]), "ink", bold=True)


def draw_held_line(panel: Panel, picture: Picture, prediction: Prediction, say: Wording) -> None:
    """Draw the line that holds the prediction, if its other columns are not at typical values."""
    held = picture.hold_at(prediction.at)
    if held is picture:
        return
    series = held.find_series(prediction.at)
    x, y = curve(held, series, panel)
    panel.line((x, y), "ink", 3.5)
    distances = np.abs(x - prediction.at.get(held.x.name, x[0]))
    far = np.argsort(-distances)[: len(x) // 3 : 4]  # Away from the prediction's own labels.
    panel.callout(held.held_in_words(say), (x[far], y[far]), "ink", bold=True, clear=4)


def beyond_the_data(panel: Panel, picture: Picture, found: Prediction, say: Wording) -> None:
    """The prediction's line, dashed from its last row; shaded where no group goes so far."""
    if picture.is_strips or (reach := found.at.get(picture.x.name)) is None:
        return
    series = picture.find_series(found.at)
    own = picture.model.design.own[picture.x.name]
    last, edge = np.clip(reach, *picture.extent(series)), np.clip(reach, own.min(), own.max())
    if last != reach:
        panel.line(
            curve(picture, series, panel, (last, reach)),
            "ink" if picture.held_overrides else series.role,
            3.5,
            DASHED,
        )
    if edge != reach:
        wall = panel.x.ends[int(reach > edge)]
        panel.behind().shapes(rectangles(edge, panel.y.low, wall, panel.y.high), "pale", 0.3)
        middle = panel.x.value(panel.x.place([edge, reach]).mean())
        key = "no_data" if len(own) == len(picture.x.values) else "not_fitted"
        panel.label(say(key), (middle, panel.y.grid(12)[[0, -1]]), centred=True)


def walk(
    panel: Panel, picture: Picture, found: Prediction, turn: int, level: str, say: Wording
) -> None:
    """Up from x to the model, and across to the y axis. A moment's `walked` counts the walks."""
    x, y = picture.place_of(found.at.get(picture.x.name, 0)), found.fit

    def path(now: Moment) -> XY:
        up, across = np.clip(2 * (now.walked - turn) - np.arange(2), 0, 1)
        top = panel.y.at_share(up * panel.y.share(y))
        return [x, x, panel.x.at_share((1 - across) * panel.x.share(x))], [panel.y.low, top, top]

    def once_there(now: Moment) -> XY | None:
        return (panel.x.low, y) if now.walked >= turn + 1 else None

    panel.line(path, "ink", 2, DASHED)
    panel.line(([x, x], found.prediction), "accent", 5, alpha=0.55)
    panel.points((x, y), "ink", 15)
    panel.tag(units.amount(number(y), picture.y), once_there, "model", (0, 0), bold=True, halo=True)
    ends = [x, x], list(found.prediction)
    text = say("interval", level=level)
    if found.weight is not None:
        text = say("weighted_interval", interval=text, weight=short(found.weight))
    panel.callout(text, ends, "accent", clear=5)
