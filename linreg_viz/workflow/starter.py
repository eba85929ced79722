"""`linreg-viz new`: a short commented config that renders as it stands."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from linreg_viz.config import bundled
from linreg_viz.config.layers import Layers, merge
from linreg_viz.config.nodes import Node
from linreg_viz.config.settings import Data, Settings
from linreg_viz.config.validation import validate
from linreg_viz.data.assembly import open_table
from linreg_viz.errors import LessonError, Problem, listing, suggest
from linreg_viz.loading import load
from linreg_viz.markup import placeholders, plain
from linreg_viz.tables.dates import months_called
from linreg_viz.tables.table import Table
from linreg_viz.workflow.choosing import candidates, choose

#: Settings that were tuned to a bundled lesson's own data.
ABOUT_THE_DATA = ("data", "text", "beats", "model", "annotations", "axes")
TUNED = {
    "title",
    "seed",
    "degrees",
    "train_size",
    "test_fraction",
    "at",
    "start",
    "expect",
    "epochs",
    "output",
    "animation",
}
FOOTER = """
# style: {theme: dark}
# output: {formats: [gif, png], size: slide}
"""


def write_starter(
    name: str, lesson: str, data: Path | None, overrides: Sequence[str] = ()
) -> tuple[Path, list[str]]:
    """The file, and notes on what was chosen for the user."""
    path = Path(name if name.endswith((".yaml", ".yml")) else f"{name}.yaml")
    lessons, notes = bundled.lessons(), list[str]()
    if lesson not in lessons:
        raise LessonError(f"no bundled lesson is called {lesson}; {suggest(lesson, lessons)}")
    if os.path.lexists(path):
        raise LessonError(f"{path} exists already, and is left as it is; choose another name")
    wishes = Layers().resolve({}, overrides)
    if data:
        spoken = {"language": node.plain()} if (node := wishes.find("language")) else {}
        language = load(lesson, spoken).settings.language
        with months_called(language.months, language.short_months):
            text, notes = _on_data(lesson, data, path.parent, wishes)
    elif wishes.value or load(lesson).settings.data.file:
        # A bundled table stays in the package, where only `extends` can find it.
        entries = "".join(f"{key}: {_yaml(value)}\n" for key, value in wishes.plain().items())
        text = f"# {lessons[lesson].point}\nextends: {lesson}\n{entries}{FOOTER}"
    else:
        text = lessons[lesson].path.read_text(encoding="utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    try:
        load(path)
    except LessonError as error:
        message = f"wrote {path}, but it needs a change before it renders"
        raise LessonError.of([*LessonError(message).problems, *error.problems]) from None
    return path, notes


def _on_data(lesson: str, data: Path, folder: Path, wishes: Node) -> tuple[str, list[str]]:
    model, problems = load(lesson), list[Problem]()
    reading = wishes.find("data") or Node({}, wishes.origin)
    if not (spec := validate(reading, Data, problems)):
        raise reading.locate(problems)
    table = open_table(spec, data)
    useful = candidates(table)
    fewest = 2 if "plane" in getattr(model.settings, "panels", []) else model.scene.features[0]
    if len(useful) <= fewest or all(column.is_dates for column in useful):
        for column in table.numeric_columns():
            table.values(column)  # A bad cell may be the cause.
        names = listing(column.name for column in table.columns)
        raise LessonError(
            f"{lesson} needs {fewest + 1} columns of numbers that vary; {data} has {names}"
        )
    taken = {table.lookup(name) for name in spec.x}
    free = {column: values for column, values in useful.items() if column not in taken}
    features, target = choose(
        free or useful, table.lookup(spec.y or ""), len(model.scene.data.features)
    )
    x, y = spec.x or [column.name for column in features], spec.y or target.name
    table.refuse_garbled([*x, y])

    given = yaml.safe_load(bundled.lessons()[lesson].path.read_bytes())
    own = _untuned({key: value for key, value in given.items() if key not in ABOUT_THE_DATA})
    own |= {key: _group(table, [*x, y]) for key in model.scene.group_keys}
    spare = [column.name for column in useful if column.name not in (*x, y)]
    own |= {key: (spare or [_group(table, [*x, y])])[0] for key in model.scene.covariate_keys}
    if not placeholders(title := model.scene.say.templates["title"]):
        own["title"] = plain(title)
    own["data"] = {"file": _path_from(folder, data), "x": x if len(x) > 1 else x[0], "y": y}
    own = merge(Node.of(own, wishes.origin), wishes).plain()
    choice = f"  # Columns of numbers: {listing(c.name for c in useful)}\n" * (len(useful) > 2)
    text = (
        f"# Draw this with linreg-viz render, or edit it live with linreg-viz preview.\n"
        f"scene: {own.pop('scene')}\n"
        f"title: {_yaml(own.pop('title', ''))}\n"
        f"data:\n{choice}"
        + "".join(f"  {key}: {_yaml(value)}\n" for key, value in own.pop("data").items())
        + f"  # labels: {_yaml({x[0]: 'A label for the axis'})}\n"
        + "".join(_entry(key, value, type(model.settings)) for key, value in own.items())
        + FOOTER
    )
    note = f"chose x: {listing(x)} and y: {y}; edit the file to choose others"
    return text, [note] if choice and not (spec.x and spec.y) else []


def _path_from(folder: Path, file: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # On Windows, no relative path leads to another drive.
        return file.absolute().as_posix()


def _untuned(settings: Any) -> Any:
    if isinstance(settings, list):
        return [_untuned(item) for item in settings]
    if not isinstance(settings, dict):
        return settings
    kept = {key: _untuned(value) for key, value in settings.items() if key not in TUNED}
    return {key: value for key, value in kept.items() if value != {} and value is not False}


def _group(table: Table, taken: list[str]) -> str:
    """The column that looks most like the names of a few sets."""
    spare = [column for column in table.columns if column.name not in taken] or table.columns
    return min(
        spare, key=lambda c: len(set(c.sample)) if len(set(c.sample)) > 1 else table.rows
    ).name


def _entry(key: str, value: Any, settings: type[Settings]) -> str:
    field = settings.model_fields.get(key)
    comment = f"# {field.description}\n" if field else ""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"{comment}{key}:\n" + "".join(f"  - {_yaml(item)}\n" for item in value)
    return f"{comment}{key}: {_yaml(value)}\n"


def _yaml(value: object) -> str:
    text = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, width=10**6, sort_keys=False
    )
    # What came from --set is text, but a config reads 50 and '50' alike.
    return re.sub(r"(?<=[\[ ])'(-?[\d.]+|true|false)'(?=[,\]}])", r"\1", text).strip()[1:-1]
