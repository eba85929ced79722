"""The rows that a scene's settings ask for, and whether two lessons ask for the same."""

from pathlib import Path
from typing import Any

from linreg_viz.config.nodes import Node
from linreg_viz.config.settings import Settings
from linreg_viz.data.assembly import Wishes, assemble
from linreg_viz.data.dataset import Dataset
from linreg_viz.data.design import Design
from linreg_viz.errors import KeyPath
from linreg_viz.scene import Scene
from linreg_viz.tables.dates import months_called

Rows = tuple[Dataset, list[Design]]


def read_rows(scene: type[Scene[Any]], settings: Settings, path: Path | None) -> Rows:
    groups = {key: getattr(settings, key) for key in scene.group_keys}
    covariates = {key: name for key in scene.covariate_keys if (name := getattr(settings, key))}
    wishes = Wishes(
        groups=groups,
        conditions=_conditions(settings),
        models=settings.model,
        takes_text=scene.fits_models,
        covariates=covariates,
        holds_out_rows=scene.holds_out_rows(settings),
        singulars=settings.language.singulars,
    )
    with months_called(settings.language.months, settings.language.short_months):
        return assemble(settings.data, path, settings.seed, wishes)


def recipe(tree: Node, scene: type[Scene[Any]], settings: Settings, path: Path | None) -> object:
    """All that `read_rows` depends on."""
    keys = ["scene", "data", "model", "seed", *scene.group_keys, *scene.covariate_keys]
    status = path.stat() if path and path.is_file() else None
    return [
        [(key, node.signature()) for key in keys if (node := tree.find(key))],
        scene.holds_out_rows(settings),
        {key: formula.text for key, formula in _conditions(settings).items()},
        [settings.language.months, settings.language.short_months, settings.language.singulars],
        status and (path, status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino),
    ]


def _conditions(settings: Settings) -> dict[KeyPath, Any]:
    notes = enumerate(settings.annotations)
    return {("annotations", index, "row"): note.row for index, note in notes if note.row}
