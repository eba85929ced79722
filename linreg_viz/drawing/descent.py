"""Views of training runs that show the model itself: in the data, and on its loss curve."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from linreg_viz.arrays import Floats
from linreg_viz.data.dataset import Dataset
from linreg_viz.digits import count
from linreg_viz.drawing import fits, predictions
from linreg_viz.drawing.labels import Named, label_curves
from linreg_viz.drawing.marks import strokes
from linreg_viz.drawing.predictions import Cloud, predictions_view
from linreg_viz.drawing.runner import Runner
from linreg_viz.drawing.trails import draw_trail
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Plot, View
from linreg_viz.page.scales import Scale
from linreg_viz.page.theme import DASHED
from linreg_viz.story.timeline import Moment
from linreg_viz.story.wording import Sentence, Wording

SENTENCES = {
    "first_guess": "first guess",
    "off_chart": "the line is off the chart",
    "all_errors": "All {rows} errors, squared and averaged",
    "all_errors_half": "All {rows} errors, squared, averaged and halved",
    "at_epoch": "epoch {epoch}",
    "converged": "Converged at epoch {epoch}",
    "best": Sentence("lowest possible", also="loss"),
    "exact": "An exact fit has a loss of 0",
    **predictions.SENTENCES,
}
GHOSTS, MOST_NAMED = 8, 4


def reach(runners: Sequence[Runner], x: Floats) -> list[Floats]:
    """Predictions that the axes must hold: each first guess, and the best fit."""
    return [r.history.line(0)(x) for r in runners] + [runners[0].history.bowl.fit(x)]


def fit_view(runners: Sequence[Runner], data: Dataset, say: Wording) -> View:
    if len(data.features) > 1:
        return _predictions_view(runners, data, say)

    def paint(panel: Panel) -> None:
        first = runners[0]
        if len(runners) == 1:
            _draw_ghosts(panel.part("trail").during("learning", "learning"), first, say)
            fits.draw_residuals(
                panel.during(first.beat), data, first.line, grown=lambda now: now.measured
            )
        fits.draw_data(panel, data)
        for run in runners:
            width, own = 5 if len(runners) == 1 else 3.5, panel.during(run.beat)
            fits.draw_line(
                own,
                run.line,
                run.role,
                lambda now: now.drawn,
                width=width,
                dash=run.dash,
                alpha=run.alpha,
            )
        if len(runners) == 1 and first.in_view.stop:
            middle = panel.along((panel.x.grid(5)[[2, 2]], panel.y.grid(5)[[1, 4]]))
            panel.during("result").label(say("off_chart"), middle, "error", bold=True)

    ends = np.array([data.x.min(), data.x.max()])
    return View(fits.fit_plot(data, *reach(runners, ends)), paint)


def _draw_ghosts(panel: Panel, runner: Runner, say: Wording) -> None:
    """Earlier lines stay behind, at even steps of the way."""
    steps = np.unique(runner.travel.searchsorted(np.linspace(0, runner.travel[-1], GHOSTS, False)))
    times, across = runner.history.time[steps], panel.across()
    ghosts = strokes(across, [runner.history.line(time)(across) for time in times])

    def passed(now: Moment) -> XY:
        return ghosts[0][times <= runner.time(now)], ghosts[1][times <= runner.time(now)]

    panel.line(passed, "model", 1.6, alpha=0.3)
    x = panel.x.grid(24)[::-1]
    panel.label(say("first_guess"), (x, runner.history.line(0)(x)))


def _predictions_view(runners: Sequence[Runner], data: Dataset, say: Wording) -> View:
    """With several features no line can be drawn, so the predictions close in on the truth."""
    x = data.matrix[data.shown]

    def predicted(runner: Runner, now: Moment) -> Floats | None:
        return None if (line := runner.line(now)) is None else line(x)

    clouds = [
        Cloud(partial(predicted, run), run.role if len(runners) > 1 else "data", since=run.beat)
        for run in runners
    ]
    return predictions_view(data, data.shown, clouds, reach(runners, x), say).but(name="fit")


def loss_view(runners: Sequence[Runner], say: Wording, x_label: str, y_label: str) -> View:
    histories, bowl = [runner.history for runner in runners], runners[0].history.bowl
    # Beside runs that settle, one that explodes may leave by the top.
    calm = [h.loss for h in histories if h.outcome != "diverged"]
    tops = [*map(np.max, calm), *(8 * h.loss[0] for h in histories if h.outcome == "diverged")]
    top = max(tops) if calm else max(h.loss.max() for h in histories)
    # An exact fit has a loss of zero, which no log axis reaches.
    floor = bowl.best or max(min(h.loss.min() for h in histories) / 3, bowl.tolerance)
    label, held = say("log_axis", label=y_label), (floor, max(top, 2 * floor))
    y = Scale.around(label, held, pad=0.04, log=True, linear_label=y_label).with_margin(-0.07)

    def head(runner: Runner, now: Moment) -> XY:
        return runner.epoch(now), max(runner.loss(now), floor)

    def paint(panel: Panel) -> None:
        if bowl.best:
            lowest = panel.during("result")
            across, level = lowest.level(floor, "optimum", dash=DASHED)
            text = say("best", loss=runners[0].loss_digits(bowl.best))
            lowest.label(text, (across[::-1], level), "optimum")
        curves = []
        for run in runners:
            time, loss = run.history.time, np.maximum(run.history.loss, floor)
            role, width = ("error", 4) if len(runners) == 1 else (run.role, run.width)
            draw_trail(
                panel.during(run.beat), time, time, loss, role, width, run.dash,
                tip=partial(head, run), reached=run.time, alpha=run.alpha,
            )  # fmt: skip
            # Where many curves merge, a name can be trusted only during its own turn.
            until = run.beat if len(runners) > MOST_NAMED and not run.wins else None
            curves.append(Named(run.label, role, (time, loss), run.beat, until, run.records))
        if len(runners) > 1:
            label_curves(panel, curves)
            winner = next(run for run in runners if run.wins)
            _mark_convergence(panel, winner, floor, winner.role, say)
        else:
            _explain_loss(panel, runners[0], floor, say)

    end = max(max(history.end for history in histories), 1)
    x = Scale(x_label, -0.04 * end, 1.04 * end, whole=True)
    note = "" if bowl.best else say("exact")
    return View(
        Plot(
            x,
            y,
            note=note,
            weight=0.56 if len(runners) == 1 else 0.9,
            name="loss",
            holds_still=False,
        ),
        paint,
    )


def _explain_loss(panel: Panel, runner: Runner, floor: float, say: Wording) -> None:
    history = runner.history
    text = say(
        "all_errors" if history.bowl.factor == 1 else "all_errors_half",
        rows=count(history.bowl.fit.rows),
    )
    panel.during("guess", "guess").callout(text, (0, history.loss[0]), "error")
    panel.part("readouts").during("learning", "learning").tag(
        lambda now: say("at_epoch", epoch=runner.epoch_text(now)),
        (panel.x.high, panel.y.high),
        "error",
        align=(1, 1),
        halo=history.outcome == "diverged",  # Its curve ends in that corner.
    )
    _mark_convergence(panel, runner, floor, "optimum", say)


def _mark_convergence(panel: Panel, runner: Runner, floor: float, role: str, say: Wording) -> None:
    history = runner.history
    if (epoch := history.converged_epoch) is not None:
        spot = epoch, max(history.loss[history.step(epoch)], floor)
        panel.during("result").callout(say("converged", epoch=count(epoch)), spot, role, bold=True)
