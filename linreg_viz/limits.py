"""Every limit in one place. Each is checked before the work that it bounds."""

import math

from linreg_viz.errors import LessonError

ROWS = 10_000_000
COLUMNS = 2_000
CELLS = 200_000_000
FEATURES = 200
#: Of a column that stands for groups.
LEVELS = 50
LARGEST_VALUE = 1e60  # Its fourth power still fits in a float.
FILE_BYTES = 250_000_000
EPOCHS = 1_000_000
UPDATES = 3_000_000
#: Numbers held at once: rows × a model's terms, or a run's updates × its terms.
MODEL_CELLS = 50_000_000
#: Passes over a row's value, such as rows × terms × epochs. About a minute's worth.
WORK = 1_000_000_000
LEAVES = 5_000_000
DEGREE = 30
FRAMES = 10_000
SMALLEST_SIDE = 320
LARGEST_SIDE = 7_680
PIXELS = 7_680 * 4_320
FRAME_PIXELS = FRAMES * 2_560 * 1_440
YAML_BYTES = 500_000
YAML_NESTING = 20
YAML_VALUES = 200_000
FORMULA_CHARACTERS = 2_000
TEXT_CHARACTERS = 500
VARIED_VALUES = 24
DECK_LESSONS = 200

# Not a refusal: above this, the picture shows a sample and the fit still uses every row.
POINTS_DRAWN = 3_000
# Nor are these: costly methods get so many rows, and the small print says so.
ROWS_RESAMPLED = 100_000
ROWS_FOR_TREES = 50_000
ROWS_IN_MOTION = 10_000


def require(limit: int, *key: str | int, **factors: int) -> None:
    """Refuses settings that are each allowed, but whose product is not."""
    if math.prod(factors.values()) > limit:
        product = " × ".join(f"{count:,} {name}" for name, count in factors.items())
        raise LessonError(f"{product} is past the limit of {limit:,}; use fewer", *key)
