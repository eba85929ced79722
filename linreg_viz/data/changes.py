"""What really changes from one model to the next."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from linreg_viz.data.dataset import Variable
from linreg_viz.data.model import FittedModel
from linreg_viz.engine.influence import REAL_CHANGE
from linreg_viz.engine.regression import LEVEL, Estimate

Verdict = Literal["forced", "reverses", "dragged", "unmoved", "cured", "adds_nothing", "other"]


@dataclass(frozen=True)
class Change:
    old: FittedModel
    new: FittedModel
    #: The column along which the figure draws both.
    x: Variable

    @cached_property
    def added(self) -> list[str]:
        return [name for name in _terms(self.new) if name not in _terms(self.old)]

    @cached_property
    def removed(self) -> list[str]:
        return [name for name in _terms(self.old) if name not in _terms(self.new)]

    @property
    def same_response(self) -> bool:
        return self.old.notation.response == self.new.notation.response

    @cached_property
    def left_out(self) -> int:
        return int(np.isin(self.old.design.rows, self.new.design.rows, invert=True).sum())

    @cached_property
    def same_rows(self) -> bool:
        return bool(np.array_equal(self.old.design.rows, self.new.design.rows))

    @property
    def same_weights(self) -> bool:
        old, new = (getattr(model.design.weighting, "text", "") for model in (self.old, self.new))
        return old == new

    @property
    def same_data(self) -> bool:
        return self.same_response and self.same_rows and self.same_weights

    @property
    def splits_a_pooled_line(self) -> bool:
        """Whether a line along x alone gains other columns, and nothing else changes."""
        only_adds = bool(self.added) and not self.removed and "Intercept" not in self.added
        return only_adds and self.same_data and len(self.old.design.inputs) == 1

    @cached_property
    def slopes(self) -> tuple[Estimate, list[Estimate]] | None:
        """The old model's one slope along x, and the new one's for each of its groups."""
        old, new, x = self.old, self.new, self.x
        shapes = {old.shape_in(x), new.shape_in(x)}
        if not self.same_response or shapes not in ({"straight"}, {"logged"}) or old.partners_of(x):
            return None
        match new.partners_of(x):
            case []:
                return old.slope(x), [new.slope(x)]
            case [group] if group.name in new.design.groups:
                levels = new.design.groups[group.name]
                return old.slope(x), [new.slope(x, {group.name: level}) for level in levels]
        return None

    @cached_property
    def gain(self) -> float | None:
        """The p-value of the added terms, if the new model is the old one and more."""
        is_nested = self.added and not self.removed and self.same_data
        old, new = self.old.regression, self.new.regression
        if is_nested and old.freedom > new.freedom:
            return new.gain_over(old)
        return None

    @cached_property
    def verdict(self) -> Verdict:
        if self.new.regression.misses_intercept:
            is_alone = self.removed == ["Intercept"] and not self.added and self.same_data
            return "forced" if self.slopes and is_alone else "other"
        if self.slopes and not self.old.regression.misses_intercept:
            before, after = self.slopes
            if before.is_clear and all(s.is_clear and s.t * before.t < 0 for s in after):
                return "dragged" if self._only_drops_rows else "reverses"
            if self._only_drops_rows:
                shift = abs(after[0].estimate - before.estimate)
                is_real = shift > max(REAL_CHANGE * abs(after[0].estimate), after[0].se)
                return "dragged" if is_real else "unmoved" if shift < before.se else "other"
        if self._is_cured:
            return "cured"
        return "adds_nothing" if self.gain is not None and self.gain >= LEVEL else "other"

    @property
    def _only_drops_rows(self) -> bool:
        is_subset = 0 < self.left_out == len(self.old.design.rows) - len(self.new.design.rows)
        is_few = 10 * self.left_out <= len(self.old.design.rows) + 10
        same_terms = not (self.added or self.removed)
        return is_subset and is_few and same_terms and self.same_weights

    @property
    def _is_cured(self) -> bool:
        """On the same columns, the check that failed now passes. Groups have their own story."""
        old, new = self.old, self.new
        check = {"curve": "linearity", "uneven_spread": "constant_variance"}.get(
            old.diagnosis.fault
        )
        if not check or old.design.inputs.keys() != new.design.inputs.keys():
            return False
        if new.partners_of(self.x) != old.partners_of(self.x) and new.groups:
            return False
        is_hidden = new.diagnosis.fault in ("influential", "curve")
        return not is_hidden and new.diagnosis.checks[check].p_value >= LEVEL


def _terms(model: FittedModel) -> list[str]:
    names = [":".join(factor.name for factor in term) for term in model.notation.terms]
    return ["Intercept"] * model.notation.has_intercept + names
