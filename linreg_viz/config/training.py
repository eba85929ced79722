"""Settings for a training run, and how `runs` override them."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import PlainValidator

from linreg_viz import limits
from linreg_viz.config.section import Section, setting
from linreg_viz.config.settings import Unused
from linreg_viz.config.values import Text, Whole, auto, one_or_more
from linreg_viz.engine.bowl import Scaling
from linreg_viz.engine.descent import Outcome
from linreg_viz.engine.optimizers import Method
from linreg_viz.errors import KeyPath

OWNERS = {"batch_size": "mini_batch", "momentum": "momentum", "beta1": "adam", "beta2": "adam"}


class Rate(NamedTuple):
    """A plain number, or a share of a rate that follows from the data."""

    value: float
    of: Literal["one", "limit", "fastest"] = "one"


def _rate(given: Any) -> Rate | None:
    text = str(given)
    if text in ("auto", "fastest"):
        return None if text == "auto" else Rate(1, "fastest")
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = np.nan
    if not 0 < value < np.inf:
        raise ValueError(
            "write a positive number such as 0.05, a share of the stable limit such as 90%,"
            " auto or fastest"
        )
    return Rate(value / 100, "limit") if "%" in text else Rate(value)


class Start(Section):
    intercept: float = setting(0, "The first guess at x = 0.", ge=-1e60, le=1e60)
    slope: Annotated[list[float], one_or_more(float)] = setting(
        [0], "One slope for all features, or one each."
    )


class Training(Section):
    optimizer: Method = setting("batch", "The update rule.")
    learning_rate: Annotated[
        Rate | None, PlainValidator(_rate, json_schema_input_type=float | str)
    ] = setting(
        None,
        "A number, a share of the stable limit such as `90%`, `fastest` for batch descent's"
        " quickest fixed rate, or `auto` for a watchable one.",
    )
    epochs: Annotated[Whole | None, auto(int)] = setting(
        None, "Passes over the data; epoch 0 is the start.", ge=1, le=limits.EPOCHS
    )
    start: Annotated[Start | None, auto(Start)] = setting(
        None, "The first guess, in the data's units; a visibly poor one by default."
    )
    scaling: Scaling = setting("standardize", "What is done to x before training.")
    loss: Literal["mse", "half_mse"] = setting("mse", "`half_mse` is the 1/2m convention.")
    batch_size: Whole = setting(32, "Rows to an update, for `mini_batch`.", ge=1)
    momentum: float = setting(0.9, "The share of its velocity that `momentum` keeps.", ge=0, lt=1)
    beta1: float = setting(0.9, "Adam's decay for the gradient.", ge=0, lt=1)
    beta2: float = setting(0.999, "Adam's decay for the squared gradient.", ge=0, lt=1)
    expect: Outcome | None = setting(None, "Makes any other outcome an error.")

    @property
    def loss_factor(self) -> float:
        """The loss is this many times the MSE."""
        return 0.5 if self.loss == "half_mse" else 1.0


class Run(Training):
    label: Text = setting(..., "The run's name in the figure.")


class Plan(NamedTuple):
    """One run's settings in full, and where its own were written."""

    settings: Training
    label: str
    own: Training
    place: KeyPath

    def key(self, name: str) -> KeyPath:
        return (*self.place, name) if name in self.own.model_fields_set else ("training", name)


def plans(training: Training, runs: Sequence[Run]) -> list[Plan]:
    def overlaid(run: Run) -> Training:
        return training.model_copy(
            update={k: getattr(run, k) for k in run.model_fields_set - {"label"}}
        )

    each = [Plan(overlaid(run), run.label, run, ("runs", i)) for i, run in enumerate(runs)]
    return each or [Plan(training, "", training, ("training",))]


def unused_by(every: Sequence[Plan]) -> Unused:
    for name in Training.model_fields:
        heeded = {p.key(name) for p in every if OWNERS.get(name) in (None, p.settings.optimizer)}
        reached = {plan.key(name) for plan in every}
        for key in reached - heeded:
            yield key, f"only {OWNERS[name]} reads it"
        if ("training", name) not in reached:
            yield ("training", name), "every run sets its own"
