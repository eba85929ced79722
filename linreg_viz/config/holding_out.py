"""Settings for scenes that score a model on unseen rows."""

from typing import Literal

from linreg_viz.config.section import setting
from linreg_viz.config.settings import Settings, Unused
from linreg_viz.config.values import Share


class ValidationSettings(Settings):
    validation: Literal["holdout", "k_fold", "leave_one_out"] = setting(
        "k_fold", "How unseen error is measured."
    )
    test_fraction: Share = setting(0.3, "The share held out, for `holdout`.", gt=0, lt=1)
    folds: int = setting(5, "The number of folds, for `k_fold`.", ge=2, le=100)

    def unused(self) -> Unused:
        yield from super().unused()
        for key, reader in (("test_fraction", "holdout"), ("folds", "k_fold")):
            if self.validation != reader:
                yield (key,), f"validation is not {reader}"
