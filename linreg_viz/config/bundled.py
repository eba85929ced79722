"""Finds a config by its path, or by the name of a bundled lesson."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from linreg_viz.errors import LessonError, suggest

#: A course's units, each with its lessons in teaching order.
UNITS = {
    "Lines and least squares": "reading_a_line parameter_sensitivity least_squares r_squared "
    "correlation regression_to_the_mean extrapolation through_origin",
    "Gradient descent": "gradient_step gradient_descent cost_surface learning_rates "
    "feature_scaling optimizers",
    "Several predictors": "multivariable_plane groups simpsons_paradox controlling adjusted_r2 "
    "multicollinearity",
    "Inference": "standard_error coverage bootstrap shuffle_test coefficient_table intervals",
    "Checking a fit": "diagnostics heteroscedasticity heavy_tails log_transform outliers anscombe",
    "Predicting new data": "polynomial_extremes cross_validation degree_sweep bias_variance "
    "ridge lasso model_comparison",
    "Your own scenario": "ev_battery retinopathy_risk delivery_delay study_hours",
}


class Bundled(NamedTuple):
    unit: str
    name: str
    point: str
    path: Path


def folder_of(package: str) -> Path:
    return Path(import_module(f"linreg_viz.{package}").__path__[0])


def lessons() -> dict[str, Bundled]:
    """In teaching order. Each file's first line is a comment that gives the lesson's point."""
    found = {}
    for unit, names in UNITS.items():
        for name in names.split():
            path = folder_of("configs") / f"{name}.yaml"
            heading = path.read_text(encoding="utf-8").partition("\n")[0]
            found[name] = Bundled(unit, name, heading.removeprefix("# "), path)
    return found


def locate(name: str, folder: Path) -> Path:
    """A path as a config gives it. Only ~/ means home, since ~old.csv is a file's name."""
    return Path.home() / name[2:] if name.startswith("~/") else folder / name


def find_config(name: str, folder: Path = Path()) -> Path:
    """The file of that name, or else the bundled lesson."""
    path = locate(name, folder)
    if path.is_file():
        return path
    bundled = " ".join(UNITS.values()).split()
    if name in bundled:
        return folder_of("configs") / f"{name}.yaml"
    nearby = [p.name for p in path.parent.glob("*.y*ml")]
    raise LessonError(
        f"no file or bundled lesson is called {name}; {suggest(name, [*bundled, *nearby])}"
    )
