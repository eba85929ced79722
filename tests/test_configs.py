"""The config language, and errors that teach the fix."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from looking import all_texts
from making import refusal

from linreg_viz import limits, load
from linreg_viz.config import bundled

BASE = "extends: gradient_descent\n"
LAUGHS = "a: &a [x, x, x, x, x, x, x, x]\n" + "".join(
    f"{b}: &{b} [{', '.join([f'*{a}'] * 8)}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("training:\n  learning_rat: 0.1", 3, "did you mean learning_rate?"),
        ("epochs: 5", 2, "belongs under training"),
        ("data:\n  title: A", 3, "belongs at the top"),
        ("scene: gradient_decent", 2, "did you mean gradient_descent?"),
        ("scene: lasso", 2, "extends: lasso"),
        ("seed: 1\nseed: 2", 3, "twice (first on line 2)"),
        ("style:\n  colors:\n    model: #2980b9", 4, "'#2980b9'"),
        ("style: {colors: {model: bleu}}", 2, "not a colour"),
        ('title: "Finding $\\theta$"', 2, "single quotes"),
        ('title: "The $\\nabla$"', 2, "single quotes"),
        ('title: "The $\\sigma$"', 2, "single quotes"),
        ("title: Lecture 1: fits", 2, "in quotes"),
        ("title: Lecture #1", 2, "drops everything from #1"),
        ("title: 'Open", 2, "never closed"),
        ("title:", 2, "no value"),
        ("training:\n\tepochs: 5", 3, "tabs"),
        ("training:\n  epochs: 5\n   loss: mse", 4, "indented further"),
        ("training: {epochs:5}", 2, "space after the colon"),
        ("training: {epochs: many}", 2, "whole number"),
        ("training:\n  learning_rate: 0,05", 3, "0.05"),
        ("training: {scaling: standardise}", 2, "did you mean standardize?"),
        ("data:\n  columns: {power: normal(0, 1)}", 3, "in quotes"),
        ("data:\n  columns:\n    power: [1,200, 1,350, 2,100]", 4, "two numbers"),
        ("data:\n  columns:\n    power: [1, 2]", 4, "100 rows"),
        ("data:\n  labels: {powr: P}", 3, "did you mean power?"),
        ("data: {file: nowhere.csv}", 2, "no file"),
        ("output: {size: 16:9}", 2, "[width, height]"),
        ("output: {formats: [gif, jpg]}", 2, "jpg is not known"),
        ("panels: [fit, fit]", 2, "twice"),
        ("panels: [plane]", 2, "two features"),
        ("text: {convergd: Done}", 2, "did you mean converged?"),
        ("text:\n  converged: At {epoc}", 3, "did you mean {epoch}?"),
        ("training: {momentum: 0.5}", 2, "no effect"),
        ("training: {epochs: 9}\nruns: [{label: a, epochs: 3}]", 2, "every run sets its own"),
        ("data:\n  columns:\n    a: row", 4, "do not use it"),
        ("training: {epochs: 1.000}", 2, "1000"),
        ("data: {file: ~old.csv}", 2, "no file"),
        ("turn: true", 2, "no effect"),
        ("data: {sheet: 2}", 2, "no effect"),
        ("data: {n: 1e10}", 2, f"{limits.ROWS:,}"),
        ("training: {epochs: 1e9}", 2, f"{limits.EPOCHS:,}"),
        ("training: {epochs: 900000, optimizer: stochastic}", 2, "past the limit"),
        ("animation: {frames: 99999}", 2, f"{limits.FRAMES:,}"),
        ("animation: {fps: 60}", 2, "at most 50"),
        ("output: {size: [7000, 7000]}", 2, f"{limits.PIXELS:,}"),
        ("panels: " + "[" * 5000, 2, "nesting"),
        ("panels: &me [*me]", 2, "aliases"),
        (LAUGHS, 2, "aliases"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_has_a_line_and_advice(write, text, line, advice):
    message = refusal(write("c.yaml", (BASE + text + "\n").encode()))
    assert message.startswith(f"c.yaml:{line}: ") and advice in message
    assert f"{line} | " in message


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("", "empty"),
        ("just words", "key: value"),
        ("extends: c.yaml", "leads back"),
        ("extend: lasso", "did you mean extends?"),
        ("scene: r_squared", "required"),
        ("extends: diagnostics\nanimation: {fps: 5}", "still"),
        ("title: Größe".encode("cp1252"), "UTF-8"),
        ("#" * (limits.YAML_BYTES + 1), "at most"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_whole_file_mistakes(write, content, advice):
    message = refusal(write("c.yaml", content))
    assert message.startswith("c.yaml") and advice in message


def test_mistakes_are_reported_together_and_in_order(write):
    path = write("c.yaml", BASE + "seed: 1\ntitel: A\nseed: 2\ndata:\n  columns:\n    power: 2 +\n")
    places = [line.split(": ")[0] for line in refusal(path).splitlines()[::2]]
    assert places == ["c.yaml:3", "c.yaml:4", "c.yaml:7"]


def test_values_are_read_by_their_keys_type(write):
    text = (
        BASE
        + "title: No\ntraining: {learning_rate: 1e-3, epochs: 1e3}\nanimation: {loop: no}\nstyle:\n"
    )
    for content in (
        text.encode(),
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.encode("utf-16"),
    ):
        lesson = load(write("c.yaml", content))
        assert (lesson.settings.title, lesson.settings.animation.loop) == ("No", False)
        assert [lesson.facts["runs"][0][key] for key in ("learning_rate", "epochs")] == [
            0.001,
            1000,
        ]


def test_layers_merge_and_paths_follow_their_file(write):
    write("course/t.csv", "a,b\n1,2\n2,5\n3,5\n")
    write("course/base.yaml", BASE + "data: {file: t.csv}\ntraining: {epochs: 7, momentum: 0.1}\n")
    write("week/c.yaml", "extends: ../course/base.yaml\ntraining: {start: null}\npanels: [loss]\n")
    settings = load("week/c.yaml", ["title=Part 1: #2, really", "output.size=[800, 450]"]).settings
    assert (
        settings.training.epochs,
        settings.training.learning_rate.value,
        settings.training.start,
    ) == (7, 0.05, None)
    assert (settings.panels, settings.data.columns) == (["loss"], {})
    assert (settings.title, settings.output.size) == ("Part 1: #2, really", (800, 450))
    assert load("r_squared", ["data.x=b", "data.file=course/t.csv"]).scene.data.names == ["b"]


def test_a_title_goes_with_the_data_that_it_came_with(write):
    write("t.csv", "a,b\n1,2\n2,5\n3,5\n")
    write("course.yaml", "title: Week 1\n")
    write("own.yaml", "scene: r_squared\ntitle: Rents\ndata: {columns: {a: row, b: a}}\n")
    table, formula = {"file": "t.csv"}, {"columns": {"health": "charges"}}

    def title(parents, data):
        return load({"extends": parents, "data": data}).scene.title

    assert "battery" not in title("ev_battery", table) + title("ev_battery", formula)
    assert "battery" in title("ev_battery", {"n": 50})
    assert title(["ev_battery", "course.yaml"], table) == "Week 1"
    assert title("own.yaml", {"columns": {"b": "2 * a"}}) == "Rents" != title("own.yaml", table)
    assert title("cost_surface", table) == load("cost_surface").scene.title


STORED = Path(__file__).with_name("configs_v1.yaml").read_text(encoding="utf-8").split("---\n")[1:]


@pytest.mark.parametrize("text", STORED, ids=lambda text: text.split()[1])
def test_configs_of_format_1_still_open(write, text):
    """Each replaces every sentence that its scene had, and uses every placeholder."""
    write("study_hours.csv", "hours,mark\n1,40\n2,55\n4,61\n")
    lesson = load(write("stored.yaml", text.encode()))
    shown = all_texts(lesson)
    assert any("§" in words for words in shown)
    assert not [note for note in lesson.notes if "passed over" in note]
    assert not [words for words in shown if "{" in words]


def test_a_mistake_is_blamed_on_the_layer_that_made_it(write):
    write("base.yaml", BASE + "seed: -1\n")
    assert refusal(write("c.yaml", "extends: base.yaml\n")).startswith("base.yaml:2: seed")
    assert refusal("lasso", ["seed=x"]).startswith("--set seed=x: seed")
    assert "KEY=VALUE" in refusal("lasso", ["seed"])
    assert "replaced whole" in refusal("optimizers", ["runs.0.label=A"])


def test_the_schema_accepts_every_lesson_and_rejects_typos(cli):
    validator = jsonschema.Draft202012Validator(json.loads(cli("schema").out))
    validator.check_schema(validator.schema)
    for lesson in bundled.lessons().values():
        validator.validate(yaml.safe_load(lesson.path.read_bytes()))
    assert validator.is_valid(
        {"extends": "lasso", "data": {"x": 1, "y": 2}, "output": {"size": "blog"}}
    )
    assert not validator.is_valid({"training": {"learning_rat": 1}})
    assert not validator.is_valid({"scene": "r_squared", "degrees": [1]})


@pytest.mark.parametrize("name", bundled.lessons())
def test_new_works_for_every_lesson(cli, write, name):
    rows = (f"{'ab'[i % 2]},{i},{i * i % 37},{3 * i + i * i % 11}\n" for i in range(40))
    write("my data/t.csv", "kind,No,size: cm,price ($)\n" + "".join(rows))
    assert cli("new", "copy", "--from", name).status == 0
    assert load("copy.yaml").facts == load(name).facts
    assert cli("new", "week/own", "--from", name, "--data", "my data/t.csv").status == 0
    text = Path("week/own.yaml").read_text().lower() + load("week/own.yaml").to_json().lower()
    assert not [word for word in ("solar", "temperature", "bhadla", "made-up") if word in text]


def test_new_never_overwrites(cli, write):
    path = write("mine.yaml", "precious")
    assert cli("new", "mine").status == 2
    assert path.read_text() == "precious"
