"""What scenes draw with. Importing this does not import matplotlib."""

from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import XY, Key, Plot, Readout, View
from linreg_viz.page.scales import Scale
from linreg_viz.page.stage import Stage
from linreg_viz.page.theme import DASHED, DASHES, DOTTED, SERIES
from linreg_viz.story.wording import Phrase, Sentence

__all__ = [
    "DASHED", "DASHES", "DOTTED", "SERIES", "XY", "Key", "Panel", "Phrase", "Plot", "Readout",
    "Scale", "Sentence", "Stage", "View",
]  # fmt: skip
