"""What is said of training runs: how each one moves, and what became of it."""

from collections.abc import Sequence

import numpy as np

from linreg_viz.digits import count, short, told_apart
from linreg_viz.drawing.runner import Runner
from linreg_viz.markup import tint
from linreg_viz.story.wording import Sentence, Wording

SENTENCES = {
    "learning": "Each step, or epoch, nudges [the model](model) to shrink the [errors](error).",
    "downhill": "Each step takes [the point](model) downhill, and [the line](model) follows it.",
    "overshooting": "Each step [overshoots](model), but by less than the one before.",
    "crawling": "The steps soon slow to [a crawl](model), and barely shrink the [errors](error).",
    "sampling": "Each step follows the [errors](error) of a random {count} of the rows.",
    "coasting": "Each step follows the gradient, and [coasts](model) on the steps before it.",
    "thrashing": "The steps are [too large](error): the model jumps about and gains little.",
    "diverging": "The steps are [too large](error), so the errors grow instead of shrinking.",
    "settled": "[Converged](optimum) at epoch {epoch}: more steps would barely lower the error.",
    "short": "The loss converged at epoch {epoch}, but the equation is still short of the best.",
    "unfinished": (
        "[Unfinished](error) at epoch {epoch}: the loss is {loss}, and {best} is possible."
    ),
    "hovering": "[Hovering](error): steps on random rows jitter around the best fit.",
    "diverged": "[Diverged](error): at rate {rate} the loss grows without bound.",
    "unstable": "[Diverged](error): the rate {rate} is above the stable limit of {limit}.",
    "overflow": "{verdict} Numbers overflow after epoch {epoch}.",
    "race_start": "{count} runs will each look for the [lowest error](optimum), one at a time.",
    "descends": Sentence("{label}: steady steps, each of them downhill.", also="rate"),
    "crawls": Sentence("{label}: the steps are so short that it only crawls.", also="rate"),
    "zigzags": Sentence("{label}: each step overshoots, so it zig-zags.", also="rate"),
    "jitters": Sentence(
        "{label}: each step sees only {rows}, at random, so it jitters.", also="rate"
    ),
    "coasts": Sentence("{label}: it gathers speed, like a ball rolling downhill.", also="rate"),
    "adapts": Sentence("{label}: each parameter gets a step size of its own.", also="rate"),
    "explodes": Sentence("{label}: it overshoots by more and more, and blows up.", also="rate"),
    "in_valley": "{label}: steps bounce across a [narrow valley](error), and barely advance.",
    "in_round_bowl": "{label}: the bowl is [round](optimum), so the path heads straight down.",
    "one_row": "one row",
    "some_rows": "{count} rows",
    "race_won": "{label} settles first, at epoch {epoch}.",
    "race_tied": "{label} and {other} settle together, at epoch {epoch}.",
    "race_open": "No run has converged by epoch {epoch}.",
    "race_unstable": Sentence("{label} never will.", also="limit"),
    "race_hovering": "{label} never quite does.",
    "race_rates": "The learning rate sets the length of each step. Try {count} of them.",
    "race_scalings": (
        "Each ring joins equal [errors](error). Scaling {x} changes the shape of this bowl."
    ),
    "in_broad_valley": "{label}: a [broader valley](ink) allows longer steps, with fewer zig-zags.",
    "race_roundest": "{label} wins: the rounder the bowl, the fewer the steps.",
    "uses_all": "{label}: each step sees every row, and heads steadily downhill.",
}


def learning(runner: Runner, say: Wording, is_on_bowl: bool) -> str:
    """Of a run on its own."""
    history = runner.history
    if history.outcome == "diverged":
        return say("diverging")
    # One caption serves the whole run: how it sets out if it arrives, and otherwise how it stalls.
    has_arrived = history.outcome == "converged"
    phase = history.phase(0 if has_arrived else 0.6 * history.end)
    if phase == "crawling" and has_arrived:
        phase = "learning"
    key = "downhill" if phase == "learning" and is_on_bowl else phase
    return say(key, count=count(history.optimizer.rows_per_update))


def outcome(runner: Runner, say: Wording, stops_short: bool) -> str:
    history = runner.history
    if history.outcome == "converged":
        return say("short" if stops_short else "settled", epoch=count(history.converged_epoch or 0))
    if history.outcome == "diverged":
        limit = history.optimizer.stable_limit
        rate, bound = told_apart(history.rate, limit or 0)
        verdict = say("unstable" if limit else "diverged", rate=rate, limit=bound)
        if history.overflowed:
            return say("overflow", verdict=verdict, epoch=count(history.end))
        return verdict
    loss, best = map(runner.loss_digits, (history.loss[-1], history.bowl.best))
    if loss == best:
        loss, best = told_apart(history.loss[-1], history.bowl.best)
    key = "hovering" if history.hovers else "unfinished"
    return say(key, epoch=count(history.epochs), loss=loss, best=best)


def gait(runner: Runner, runners: Sequence[Runner], say: Wording) -> str:
    """Of a run among others, explained by whatever sets it apart."""
    by_shape = len({other.history.bowl.scaling for other in runners}) > 1
    history, rows = runner.history, runner.history.optimizer.rows_per_update
    key, curvatures = history.gait, history.bowl.curvatures
    if by_shape and key == "zigzags" and curvatures[0] > 4 * curvatures[-1]:
        key = "in_valley" if curvatures[0] > 16 * curvatures[-1] else "in_broad_valley"
    elif by_shape and key == "descends" and curvatures[0] < 1.1 * curvatures[-1]:
        key = "in_round_bowl"
    elif key == "descends" and any(other.history.optimizer.is_random for other in runners):
        key = "uses_all"
    return say(
        key,
        label=_name(runner),
        rate=short(history.rate),
        rows=say("one_row" if rows == 1 else "some_rows", count=count(rows)),
    )


def race_start(runners: Sequence[Runner], say: Wording) -> str:
    """By what the runs differ in."""
    histories, key = [runner.history for runner in runners], "race_start"
    if len({history.bowl.scaling for history in histories}) > 1:
        key = "race_scalings"
    elif {h.optimizer.method for h in histories} == {"batch"} and len(
        {h.rate for h in histories}
    ) > 1:
        key = "race_rates"
    return say(key, count=len(runners))


def race_result(runners: Sequence[Runner], say: Wording) -> str:
    done = [runner for runner in runners if runner.history.outcome == "converged"]
    if not done:
        return say("race_open", epoch=count(max(runner.history.end for runner in runners)))
    epoch = min(runner.history.converged_epoch or 0 for runner in done)
    winner, *equals = (_name(r) for r in done if r.history.converged_epoch == epoch)
    by_roundness = sorted(runners, key=lambda r: np.ptp(np.log(r.history.bowl.curvatures)))
    arrivals = [runner.history.converged_epoch or np.inf for runner in by_roundness]
    all_differ = len({runner.history.bowl.scaling for runner in runners}) == len(runners)
    if all_differ and not equals and arrivals == sorted(arrivals):
        return say("race_roundest", label=winner)
    key = "race_tied" if equals else "race_won"
    parts = [say(key, label=winner, other=", ".join(equals), epoch=count(epoch))]
    for runner in runners:
        if runner.history.outcome == "diverged" and (
            limit := runner.history.optimizer.stable_limit
        ):
            parts.append(say("race_unstable", label=_name(runner), limit=short(limit)))
        elif runner.history.hovers:
            parts.append(say("race_hovering", label=_name(runner)))
    return " ".join(parts[:2])


def _name(runner: Runner) -> str:
    return tint(runner.label, runner.role)
