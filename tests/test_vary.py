"""One key, several values."""

from pathlib import Path

import numpy as np
import pytest
from making import refusal

from linreg_viz import load
from linreg_viz.config import bundled
from linreg_viz.config.varying import file_tags

NOISY = """
    scene: least_squares
    title: Noise of {value}
    data: {columns: {sd: 1, a: 'uniform(0, 9)', b: '2 * a + normal(0, sd)'}, x: a, y: b}
    vary: {data.columns.sd: [0.5, 4, 3000]}
"""


def written():
    return sorted(path.name for path in Path("output").glob("[!.]*"))


def test_a_file_for_each_value_and_one_player(cli, write):
    write("figures/n.yaml", NOISY + "    output: {size: 640x360, formats: [png, json, html]}")
    assert cli("render", "figures", "--set=animation.frames=4").status == 0
    assert written() == ["n.html", *(f"n@{v}.{f}" for v in (0.5, 3000, 4) for f in ("json", "png"))]
    assert cli("render", "figures", "--set=animation.frames=4").out.count("up to date") == 7
    cli("clean", "output")
    assert written() == []


@pytest.mark.parametrize(
    ("name", "key", "values"),
    [
        ("gradient_descent", "training.learning_rate", [0.01, "50%"]),
        ("gradient_descent", "training", [{"optimizer": "adam"}, {"epochs": 5}]),
        ("standard_error", "sample_size", [8, 50]),
        ("bootstrap", "samples", np.array([20, 50])),
        ("ridge", "seed", [1, 2]),
    ],
)
def test_each_value_gives_what_setting_it_would(name, key, values):
    facts = load(name, {"vary": {key: values}}).facts["vary"]["facts"]
    for value, own in zip(values, facts, strict=True):
        assert own.pop("vary")["key"] == key
        assert own == load(name, {key: value}).facts


def test_the_axes_hold_still_around_every_values_dots(write):
    lesson = load(write("n.yaml", NOISY))
    panels = lesson.each_film(lambda film: film.stage.panels[0])
    assert len({(panel.box, panel.x, panel.y) for panel in panels}) == 1
    assert [panel.rows_out_of_view() for panel in panels] == [0, 0, 0]
    assert [each.scene.title for each in lesson.variants] == [
        f"Noise of {v}" for v in (0.5, 4, "3,000")
    ]


@pytest.mark.parametrize("name", bundled.lessons())
def test_the_data_hold_still_in_every_lesson(name):
    lesson = load(name, {"vary": {"data.source": ["Made up", "Made up " * 30]}})
    boxes = lesson.each_film(lambda film: [panel.box for panel in film.stage.panels])
    assert np.array(boxes[0]) == pytest.approx(np.array(boxes[1]), abs=0.5)


def test_a_figure_names_its_value_unless_that_is_only_its_look():
    [_, fast] = load("gradient_descent", ["vary.training.learning_rate=[0.01, 0.5]"]).variants
    assert "learning rate = 0.5" in fast.scene.credit()
    [_, dark] = load("r_squared", {"vary": {"style.theme": ["light", "dark"]}}).variants
    assert (dark.scene.credit(), dark.settings.style.theme) == ("Made-up data", "dark")


def test_later_layers_replace_or_remove_it(write):
    write("n.yaml", NOISY.replace("{value}", "some"))
    assert load("n.yaml", {"vary": {"seed": [1, 2]}}).facts["vary"]["key"] == "seed"
    assert "vary" not in load("n.yaml", ["vary=null"]).facts


def test_files_keep_the_columns_and_an_item_of_a_list_can_vary(write):
    for name, slope in (("a", 2), ("b", 5)):
        write(f"{name}.csv", "v,u,w\n" + "".join(f"{slope * i},{i},{i % 2}\n" for i in range(9)))
    write(
        "c.yaml",
        "scene: least_squares\ntitle: Mine\ndata: {x: u, y: v}\nvary: {data.file: [a.csv, b.csv]}",
    )
    lessons = load("c.yaml").variants
    assert [(each.scene.title, each.scene.data.y[1]) for each in lessons] == [
        ("Mine", 2),
        ("Mine", 5),
    ]
    runs = (
        load("learning_rates", {"vary": {"runs.0.label": ["Slow", "Timid"]}})
        .variants[1]
        .settings.runs
    )
    assert [run.label for run in runs[:2]] == ["Timid", "About right"]


@pytest.mark.parametrize(
    ("vary", "advice"),
    [
        ("{seed: [1], title: [a]}", "write one key"),
        ("{seed: 3}", "write one key"),
        ("[1, 2]", "write one key"),
        ("{seed: []}", "write one key"),
        (f"{{seed: {[*range(25)]}}}", "the limit is 24"),
        ("{seed: [1, 1]}", "listed twice"),
        ("{training.lerning_rate: [1]}", "did you mean learning_rate"),
        ("{seed: [1, many]}", "(under vary, at many)"),
        ("{panels.7: [fit]}", "write 0 to 1"),
        ("{output.formats: [gif, png]}", "cannot vary"),
    ],
)
def test_mistakes_point_at_their_line(write, vary, advice):
    message = refusal(write("c.yaml", f"extends: gradient_descent\nvary: {vary}"))
    assert message.startswith("c.yaml:2") and advice in message


def test_names_are_safe_and_never_shared(cli, write):
    assert file_tags(["-2", "5%", "normal(0, 1)", "../a"]) == ["-2", "5pct", "normal_0_1", "a"]
    assert file_tags(["a + b", "A * B", "?"]) == ["1_a_b", "2_A_B", "3"]
    write("a.yaml", "extends: r_squared\nvary: {seed: [1, 2]}")
    write("a@2.yaml", "extends: r_squared")
    assert "would both write" in cli("render", ".").err


def test_files_replace_a_parents_formulas(write):
    for name, slope in (("a", 2), ("b", 5)):
        write(f"{name}.csv", "u,v\n" + "".join(f"{i},{slope * i}\n" for i in range(9)))
    write("c.yaml", "extends: least_squares\nvary: {data.file: [a.csv, b.csv]}")
    assert [each.scene.data.y[1] for each in load("c.yaml").variants] == [2, 5]
    tables = [{"u": np.arange(9.0), "v": slope * np.arange(9.0)} for slope in (3, 4)]
    variants = load("least_squares", {"vary": {"data.table": tables}}).variants
    assert [each.scene.data.y[1] for each in variants] == [3, 4]


def test_a_pinned_value_is_still_quoted_and_keeps_the_plain_name(write):
    lesson = load(write("n.yaml", NOISY), ["data.columns.sd=2"])
    assert (lesson.scene.title, lesson.save("a.json").name) == ("Noise of 2", "a.json")


def test_a_key_that_the_scene_lacks_cannot_vary_under_any_layers(write):
    write("c.yaml", "extends: least_squares\nvary: {training.learning_rate: [0.1, 0.2]}")
    assert "training: unknown key" in refusal("c.yaml", ["style.theme=dark"])


def test_clean_knows_values_that_are_gone(cli, write):
    for seeds in ("1, 2", "1, 5"):
        write("f/a.yaml", f"extends: diagnostics\nvary: {{seed: [{seeds}]}}")
        cli("render", "f")
    assert len(written()) == 3 and cli("clean", "output").status == 0 and written() == []
