"""Amounts in the data's own units, as a sentence needs them."""

import math

from linreg_viz.data.dataset import Variable
from linreg_viz.data.units import MULTIPLE
from linreg_viz.digits import money, per_cent, read_back, short
from linreg_viz.story.wording import Wording

SENTENCES = {
    "percent_points": "points",
    "unit_of": "unit of {feature}",
    "unit_in": "{unit} of {feature}",
}
#: Columns that are their own unit.
PERIODS = "year quarter month week day hour minute second".split()
CURRENCIES = (r"\$", "£", "€", "¥")


def amount(digits: str, variable: Variable) -> str:
    """Such as `12 kg` or `−$3`."""
    if variable.unit in CURRENCIES:
        return money(digits, variable.unit)
    if found := MULTIPLE.fullmatch(variable.unit):
        size = digits.lstrip("−+")
        if math.isnan(value := read_back(size) * 10 ** found[2].count("0")):
            return f"{digits} × {amount('1', variable)}"
        whole = digits.removesuffix(size) + short(value, 12)
        return money(whole, found[1]) if found[1] else whole
    if variable.unit == "%":
        return per_cent(digits)
    is_one = digits.lstrip("−+") == "1"
    return f"{digits} {variable.singular_unit if is_one else variable.unit}".rstrip()


def difference(digits: str, variable: Variable, say: Wording) -> str:
    """Between two percentages, it is points."""
    return f"{digits} {say('percent_points')}" if variable.unit == "%" else amount(digits, variable)


def step(feature: Variable, say: Wording, named: bool = False) -> str:
    """One unit of a feature, as in "each extra …". Among several features it must be `named`."""
    singulars = say.language.singulars
    if feature.clock:
        return singulars.get(plural := say(f"{feature.clock.unit}s"), plural.removesuffix("s"))
    if feature.title in singulars.values() and not feature.unit:
        return feature.title
    if feature.title.lower() in PERIODS and not feature.unit:
        return feature.title.lower()
    if MULTIPLE.fullmatch(feature.unit):
        return say("unit_in", unit=amount("1", feature), feature=say.mention("unit_in", feature))
    if not feature.unit:
        return say("unit_of", feature=say.mention("unit_of", feature))
    unit = feature.singular_unit
    return say("unit_in", unit=unit, feature=say.mention("unit_in", feature)) if named else unit
