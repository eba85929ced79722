"""Lessons on made-up data."""

import numpy as np
import pytest

from linreg_viz import LessonError, load

QUICK = {"output.size": [640, 360], "animation.frames": 12}


def on(scene, x, y, **settings):
    """A scene on arrays. The features are called x0, x1, …"""
    table = {f"x{i}": column for i, column in enumerate(np.reshape(x, (len(y), -1)).T)}
    return load(
        {
            "scene": scene,
            "data": {"table": table | {"y": y}, "x": list(table), "y": "y"},
            **settings,
        }
    )


def sample(seed, rows=60, features=1, noise=1.0):
    """Linear data in units that differ from seed to seed."""
    random = np.random.RandomState(seed)
    z = random.normal(size=(rows, features)) + 0.5 * random.normal(size=(rows, 1))
    y = z @ random.uniform(0.5, 2, features) + random.normal(0, noise, rows)
    x = (z + random.uniform(-5, 5, features)) * 10.0 ** random.uniform(-2, 3, features)
    return x, (y + random.uniform(-5, 5)) * 10 ** random.uniform(-2, 3)


def refusal(*arguments, make=load, **settings):
    with pytest.raises(LessonError) as caught:
        make(*arguments, **settings)
    return str(caught.value)
