"""The sums behind the slope's formula."""

from typing import NamedTuple

from linreg_viz.arrays import Floats
from linreg_viz.engine.linear import Fit


class Products(NamedTuple):
    """`each` is (x − x̄)(y − ȳ) for every row."""

    each: Floats
    positive: float
    negative: float
    sxy: float
    sxx: float

    @property
    def cancel(self) -> bool:
        return abs(self.sxy) <= 1e-9 * self.positive


def products(fit: Fit, x: Floats, y: Floats) -> Products:
    each, sxx = (x - fit.center[0]) * (y - fit.level), fit.rows * float(fit.spread[0]) ** 2
    return Products(each, each[each > 0].sum(), each[each < 0].sum(), fit.slope * sxx, sxx)
