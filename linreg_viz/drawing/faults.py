"""A diagnosis in words, the same in every scene."""

from linreg_viz.data.dataset import Dataset
from linreg_viz.engine.diagnosis import Diagnosis
from linreg_viz.story.wording import Wording

SENTENCES = {
    "fault_influential": "single rows steer the fit",
    "fault_dependent": "each error is tied to the one before",
    "in_row_order": "in row order, {fault}",
    "fault_curve": "the errors bend with {feature}",
    "fault_uneven_spread": "the errors' spread changes with {feature}",
    "fault_skewed": "the errors are skewed to one side",
    "fault_heavy_tails": "there are more large errors than a bell curve allows",
    "the_prediction": "the prediction",
}


def followed(found: Diagnosis, data: Dataset, say: Wording) -> str:
    """What a curve or an uneven spread follows."""
    return (
        say("the_prediction")
        if found.feature is None
        else say.name_of(data.features[found.feature])
    )


def clause(found: Diagnosis, data: Dataset, say: Wording) -> str:
    fault = say(f"fault_{found.fault}", feature=followed(found, data, say))
    is_out_of_sight = found.fault == "dependent" and not data.time  # No axis shows that order.
    return say("in_row_order", fault=fault) if is_out_of_sight else fault
