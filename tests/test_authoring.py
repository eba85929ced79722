"""The author's keys, in every scene."""

import re
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from itertools import product
from random import Random

import numpy as np
import pandas as pd
import pytest
from drawn import Frame
from looking import all_texts, frame_of, psnr, text_faults, texts_at
from making import QUICK, refusal
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image
from pytest import approx

from linreg_viz import LessonError, load
from linreg_viz.config import bundled
from linreg_viz.config.editing import Axes


def descent(**keys):
    return load({"extends": "gradient_descent", **keys})


def mistake(write, text):
    config = write("c.yaml", f"extends: gradient_descent\n{text}\n")
    return refusal(make=lambda: load(config).check())


@pytest.mark.parametrize("name", bundled.lessons())
def test_every_key_in_every_lesson(name):
    plain = load(name)
    beats, data = [beat["name"] for beat in plain.facts["beats"]], plain.scene.data
    shown = [p for p in plain.film.stage.panels if p.span.opacity(frame_of(plain))]
    panel = next((p for p in shown if p.x.label and p.x.marks is None), shown[0])
    keys = {
        "beats": {beats[0]: {"ask": "Ready?"}},
        "annotations": [{"text": "Look", "panel": panel.name, "from": beats[-1]}],
        "hide": ["title", "credit", "grid"],
        "data": {"symbols": {data.target.name: "Q"}},
        "style": {"numbers": "1.234,5", "digits": 4, "text_size": 0.9, "point_size": 0.7},
        "animation": {"speed": 2, "hold": 0},
        "output": {"poster": beats[-1], "transparent": True, "formats": ["png", "gif"]},
    }
    keys["beats"].setdefault(beats[-1], {}).update(say="All [{rows} rows](data)", seconds=3)
    if panel.x.label:
        keys["axes"] = {panel.name: {"x": {"label": "Along"}}}
        keys["annotations"].append({"text": "Rule", "panel": panel.name, "x": panel.x.grid(3)[1]})
    if with_rows := [p for p in shown if p.reported]:
        row = {"text": "Row", "row": "row > 0", "panel": with_rows[0].name, "from": beats[-1]}
        keys["annotations"].append(row)
    lesson = load({"extends": name, **keys})

    first, *_, last = lesson.facts["beats"]
    assert (first["caption"], last["caption"], last["seconds"]) == (
        "Ready?",
        f"All {data.rows} rows",
        3,
    )
    texts = texts_at(lesson)
    assert {note["text"] for note in keys["annotations"]} <= set(texts)
    assert ("Along" in texts) == bool(panel.x.label)
    everything = " ".join(all_texts(lesson))
    assert plain.scene.title not in everything and "Made-up" not in everything
    assert not re.search(r"\d\.(?!\d{3}(?!\d))\d|\b0\.\d|ŷ|ȳ", everything)
    assert text_faults(lesson, samples=2) == []
    assert Image.open(lesson.save("a.png")).getpixel((0, 0))[3] == 0


def test_a_skipped_beat_leaves_its_marks_and_a_question_holds_the_picture():
    lesson = descent(beats={"guess": {"skip": True}, "learning": {"ask": "Which way?"}})
    names = [beat["name"] for beat in lesson.facts["beats"]]
    assert names == ["data", "ask_learning", "learning", "result"]
    asking, guess = Frame(lesson, "ask_learning"), Frame(descent(), "guess")
    assert asking.lines(0, "model")[-1] == approx(guess.lines(0, "model")[-1])


def test_seconds_stretch_the_motion_and_speed_leaves_them_alone():
    usual, own = descent(), descent(beats={"learning": {"seconds": 20}}, animation={"speed": 2})
    assert own.facts["beats"][2]["seconds"] == 20
    assert own.facts["beats"][1]["seconds"] == approx(
        usual.facts["beats"][1]["seconds"] / 2, abs=0.05
    )
    assert len(own.scene.script.distinct) > 2 * len(usual.scene.script.distinct)


def test_text_quotes_what_is_on_screen_in_its_beat():
    say = {"say": "{slope} {intercept} {runs.0.converged_epoch} {least_squares.loss} {y_hat}"}
    lesson = descent(
        beats={"guess": say, "result": say},
        title="{rows} days {of sun} {unknown}",
        text={"best": "R² {r2}"},
    )
    captions = [beat["caption"] for beat in lesson.facts["beats"]]
    assert (captions[1], captions[3]) == ("−0.815 89.17 49 20.2 ŷ", "1.72 17.7 49 20.2 ŷ")
    assert {"100 days {of sun} {unknown}", "R² 0.910"} <= set(texts_at(lesson))


def test_a_row_is_ringed_where_it_lies_among_the_rows_that_are_kept():
    note = {"text": "Top", "row": "power == max(power)", "color": "accent"}
    lesson = descent(annotations=[note], data={"n": 20_000, "where": "temperature < 30"})
    data, frame = lesson.scene.data, Frame(lesson)
    top = data.x[data.y.argmax()], data.y.max()
    assert frame.dots(0, "accent")[0].ravel() == approx(top)


@pytest.mark.parametrize("seed", range(6))
def test_an_annotation_covers_no_dot(seed):
    note = {"text": "A middling day", "row": "row == 7"}
    lesson = descent(annotations=[note], seed=seed)
    frame, axes = Frame(lesson), lesson.film.figure.axes[0]
    left, bottom, right, top = dict(frame.texts)[note["text"]]
    x, y = axes.transData.transform(frame.dots(0, "data")[0].T).T
    assert not ((left < x) & (x < right) & (bottom < y) & (y < top)).any()


def test_annotations_fade_in_and_out_with_their_beats_and_widen_the_axes():
    lesson = descent(
        annotations=[{"text": "Later", "point": [70, 140], "from": "guess", "until": "guess"}]
    )
    assert ["Later" in texts_at(lesson, beat) for beat in ("data", "guess", "learning")] == [
        False,
        True,
        False,
    ]
    panel, script = lesson.film.stage.panels[0], lesson.scene.script
    assert panel.x.high > 70 and panel.y.high > 140
    assert len({script.span("guess", "guess").opacity(frame) for frame in script.frames}) > 3


def test_dates_place_annotations_limits_and_ticks():
    table = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=90), "y": np.arange(90) % 7})
    axes = {"fit": {"x": {"limits": ["2023-12-01", "auto"], "ticks": ["2024-01-01", "2024-03-01"]}}}
    notes = [{"text": "February", "x": ["2024-02-01", "2024-03-01"]}]
    lesson = load(
        {"scene": "r_squared", "data": {"table": table}, "axes": axes, "annotations": notes}
    )
    assert {"2024-01", "2024-03", "February"} <= set(texts_at(lesson))
    assert np.ptp(Frame(lesson).shapes(0, "ink")[0][0]) == approx(29)


@pytest.mark.parametrize("side", "xy")
@pytest.mark.parametrize("name", ["gradient_descent", "r_squared", "intervals", "outliers"])
def test_a_straight_line_is_a_curve_on_a_log_axis(name, side):
    lesson = load(name, {f"axes.fit.{side}.scale": "log"})
    x, y = max(Frame(lesson).lines(0, "model"), key=lambda line: line.shape[1])
    assert len(x) > 50 and np.polyval(np.polyfit(x, y, 1), x) == approx(y, rel=1e-3)
    assert any(text.endswith("(log scale)") for text in texts_at(lesson))


def test_hidden_parts_give_up_their_room():
    usual, bare = descent(), descent(hide=["title", "caption", "equation", "readouts", "residuals"])
    assert bare.film.stage.panels[0].box.height > usual.film.stage.panels[0].box.height + 70
    assert not Frame(bare).lines(0, "error") and not [t for t in all_texts(bare) if "ŷ" in t]


@pytest.mark.parametrize(
    ("keys", "equation"),
    [
        ({"data": {"symbols": {"temperature": "T", "power": "P"}}}, "P̂ = 17.7 + 1.72 T"),
        ({"data": {"symbols": {"power": "MW"}}}, "predicted MW = 17.7 + 1.72 x"),
        ({"style": {"digits": 5, "numbers": "1 234,5"}}, "ŷ = 17,718 + 1,7179 x"),
        ({"style": {"digits": 2}}, "ŷ = 18 + 1.7 x"),
    ],
)
def test_symbols_and_digits(keys, equation):
    assert equation in texts_at(load({"extends": "r_squared", **keys}))


def test_one_lessons_number_style_does_not_reach_another():
    comma, usual = load("r_squared", {"style.numbers": "1.234,5"}), load("r_squared")
    assert "Total: 22.288" in texts_at(comma) and "Total: 22,288" in texts_at(usual)


def test_transparency_is_for_stills_and_frames_alone():
    lesson = load("r_squared", QUICK | {"output.transparent": True})
    clear = Image.open(lesson.save("a.frames") / "frame-0011.png")
    assert clear.getpixel((0, 0))[3] == 0
    assert "#ffffff" not in lesson.save("a.svg").read_text().partition('id="axes_1"')[0]
    opaque = load("r_squared", QUICK)
    assert lesson.save("a.gif").read_bytes() == opaque.save("b.gif").read_bytes()
    over_white = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear)
    assert psnr(over_white, Image.open(opaque.save("b.png"))) > 40


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("beats: {lerning: {skip: true}}", "did you mean learning"),
        ("beats: {guess: {sey: Hello}}", "choose from say"),
        ("beats: {guess: {say: '{slop}'}}", "did you mean {slope}"),
        ("beats: {data: &s {skip: true}, guess: *s, learning: *s, result: *s}", "keep one"),
        ("output: {poster: gues}", "did you mean guess"),
        ("axes: {los: {y: {scale: linear}}}", "did you mean loss"),
        ("axes: {fit: {x: {limits: [50, 20]}}}", "low end comes first"),
        ("axes: {fit: {x: {limits: [0, 30], ticks: [40]}}}", "lies outside"),
        ("axes: {fit: {x: {limits: [low, 30]}}}", "write a number"),
        ("axes: {loss: {x: {scale: log}}}", "limits: [1, auto]"),
        ("annotations: [{text: A, row: power > 1e4}]", "no row has"),
        ("annotations: [{text: A, row: powr > 1}]", "did you mean power"),
        ("annotations: [{text: A, row: power > 1, panel: loss}]", "choose from fit"),
        ("annotations: [{text: A, x: 30, y: 60}]", "point: [x, y]"),
        ("annotations: [{text: A, from: result, until: data}]", "swap them"),
        ("annotations: [{text: A, panel: loss, until: data}]", "does not show in those beats"),
        ("annotations: [{text: A, frm: data}]", "did you mean from"),
        ("annotations: [{text: A, panel: plane}]", "choose from fit, loss"),
        ("beats: {guess: skip}", "{skip: true}"),
        ("beats: {guess: {say: 'A [b](red)'}}", "[words](model)"),
        ("axes: {x: {limits: [0, 50]}}", "name the panel"),
        ("annotations: [{text: A, row: power > 2024-12-01}]", "quotes"),
        ("hide: [legend]", "choose from title"),
        ("style: {numbers: german}", "'1.234,5'"),
        ("data: {symbols: {temp: T}}", "temperature"),
        ("text: {best: '{lost}'}", "did you mean {loss}"),
    ],
)
def test_a_mistake_names_its_line_and_the_way_out(write, text, words):
    message = mistake(write, text)
    assert message.startswith("c.yaml:2: ") and words in message


def test_areas_refuse_a_log_axis():
    lesson = load("least_squares", {"axes.fit.y.scale": "log"})
    assert "areas" in refusal(make=lesson.check)


def test_one_file_serves_a_course(write):
    write(
        "course.yaml",
        """
        text: {epoch: Epoche, end: 'Bis {best}', r_squared: {start: Alles}}
        axes: {loss: {y: {scale: linear}}}
        """,
    )
    shares, steps = (
        load({"extends": [n, "course.yaml"]}) for n in ("r_squared", "gradient_descent")
    )
    assert "Alles" in all_texts(shares) and "Alles" not in all_texts(steps)
    assert "explains 91%" in shares.facts["summary"] and len(shares.notes) == 2
    assert any(text.startswith("Epoche") for text in texts_at(steps))
    assert "no such sentence" in refusal(
        {"extends": ["r_squared", write("t.yaml", "text: {epoh: E}").name]}
    )


def test_keys_of_a_parents_scene_fall_away():
    assert load({"extends": "anscombe", "scene": "r_squared"}).facts["rows"] == 44


def test_null_in_a_later_parent_removes_a_key(write):
    write("auto.yaml", "training: {epochs: null}")
    assert load({"extends": ["gradient_descent", "auto.yaml"]}).settings.training.epochs is None


def test_a_child_adds_a_column_and_uses_it():
    columns = {"wind": "uniform(0, 10)", "power": "temperature - wind"}
    data, usual = descent(data={"columns": columns}).scene.data, descent().scene.data
    assert data.x == approx(usual.x) and 8 < np.ptp(data.x - data.y) < 10
    circle = {"data": {"columns": {"a": "b", "b": "a"}}, "scene": "r_squared"}
    assert "no column" in refusal(circle)


def test_remarks_go_with_their_data():
    lesson = descent(data={"columns": {"power": "2 * temperature + normal(0, 1)"}})
    assert "solar" not in lesson.facts["summary"]


def test_false_is_no_title(write):
    lesson = load(write("c.yaml", "extends: r_squared\ntitle: false\n"))
    assert lesson.scene.title == "" and "false" not in texts_at(lesson)


def test_words_take_the_colour_of_their_marks_across_lines_but_names_stay_text():
    words = "very " * 25 + "long"
    lesson = descent(beats={"data": {"say": f"A [{words}](accent) tale"}})
    picture = lesson.film.pixels(frame_of(lesson, "data"))[..., :3]
    rows = np.flatnonzero(
        (picture == np.round(255 * np.array(lesson.film.theme.text("accent")))).all(2).any(1)
    )
    assert np.ptp(rows) > 35 and lesson.facts["beats"][0]["caption"] == f"A {words} tale"
    named = load(
        {"scene": "r_squared", "data": {"columns": {"[a](model)": [1, 2, 4], "y": [1, 3, 4]}}}
    )
    assert "[a](model)" in texts_at(named)


@pytest.mark.parametrize("dpi", [72, 100])
def test_a_tight_bounding_box_only_crops(dpi):
    def ink(**options):
        load("gradient_descent").figure().savefig(file := BytesIO(), dpi=dpi, **options)
        picture = Image.open(file).convert("L")
        return picture.crop(picture.point(lambda grey: 255 * (grey < 200)).getbbox()).resize(
            (96, 54), Image.BOX
        )

    assert np.abs(np.asarray(ink(), float) - np.asarray(ink(bbox_inches="tight"))).max() < 20


def test_a_lesson_offers_its_poster_to_documents():
    lesson = load("r_squared")
    canvas = FigureCanvasAgg(lesson.figure())
    canvas.draw()
    assert np.array_equal(
        Image.open(BytesIO(lesson._repr_png_())), np.asarray(canvas.buffer_rgba())[..., :3]
    )


def test_zooming_in_leaves_the_line_true():
    lesson = load("intervals", {"axes.fit.x.limits": [30, 40]})
    for x, y in Frame(lesson).lines(0, "model")[:2]:
        assert y == approx(lesson.facts["intercept"] + lesson.facts["slope"] * x)
    assert "leave 3" in lesson.notes[0]


def test_more_digits_change_no_verdict():
    assert load("anscombe", {"style.digits": 6}).facts["same_summary"]


def test_a_worked_step_is_never_left_out():
    lesson = load("least_squares", {"style.text_size": 1.4})
    assert sum(" = " in text for text in texts_at(lesson)) == 5
    assert "do not fit" in refusal(make=load("least_squares", {"style.text_size": 2}).check)


def test_an_annotation_follows_the_line_and_numbers_can_be_rounded():
    lesson = descent(
        annotations=[{"text": "{slope:.1f}, {rows:.0f}", "from": "guess"}], title="{r2:.0%}"
    )
    assert "−0.8, 100" in texts_at(lesson, "guess")
    assert {"1.7, 100", "91%"} <= set(texts_at(lesson))


def test_a_course_sets_symbols_and_captions_where_they_fit(write):
    write(
        "course.yaml", "data: {symbols: {x: t, wind: W}}\nbeats: {result: {say: 'Slope {slope}'}}\n"
    )
    line, paths = (load({"extends": [name, "course.yaml"]}) for name in ("r_squared", "lasso"))
    assert {"Slope 1.72", "ŷ = 17.7 + 1.72 t"} <= set(texts_at(line))
    assert "switches off" in paths.facts["summary"] and "{slope}" in paths.notes[0]


def test_a_row_of_an_earlier_set_can_be_pointed_at():
    lesson = load("anscombe", {"annotations": [{"text": "Stray", "row": "y == max(y)"}]})
    assert len(Frame(lesson, "set3").dots(0, "ink")) == 1 and not Frame(lesson, "set2").dots(
        0, "ink"
    )


def test_a_title_under_text_replaces_a_bundled_lessons():
    assert load({"extends": "least_squares", "text": {"title": "Mine"}}).scene.title == "Mine"


def test_question_is_a_beat_wherever_beats_are_named():
    note = {"text": "Look", "x": 40, "from": "ask_learning", "until": "ask_learning"}
    beats = {"learning": {"ask": "Which way?"}, "ask_learning": {"seconds": 7}}
    lesson = descent(beats=beats, annotations=[note], output={"poster": "ask_learning"})
    seconds = {beat["name"]: beat["seconds"] for beat in lesson.facts["beats"]}
    assert seconds["ask_learning"] == 7
    assert [name for name in seconds if "Look" in texts_at(lesson, name)] == ["ask_learning"]


def list_axis_edits(scale):
    low, middle, high = scale.at_share(np.array([0.2, 0.47, 0.8])).tolist()
    other_scale = "linear" if scale.log else "log"
    return [{"limits": [low, high]}, {"ticks": [middle]}, {"label": "Q"}, {"scale": other_scale}]


def has_axis_edit(scale, edit):
    match edit:
        case {"limits": limits}:
            return [scale.low, scale.high] == approx(limits)
        case {"ticks": ticks}:
            return [value for value, _ in scale.marks] == approx(ticks)
        case {"label": label}:
            return scale.label == label
    return scale.log == (edit["scale"] == "log")


@pytest.mark.parametrize("name", bundled.lessons())
def test_every_axis_key_on_every_panel_takes_effect_or_is_refused(name):
    lesson, accepted = load(name), []
    stage, plots = lesson.film.stage, [view.plot for view in lesson.scene.views()]
    for (index, panel), side in product(enumerate(stage.panels), "xy"):
        for edit in list_axis_edits(getattr(panel, side)):
            axes = {panel.name: Axes.model_validate({side: edit})}
            settings = lesson.settings.model_copy(update={"axes": axes})
            with suppress(LessonError):
                plot = replace(stage.edits, settings=settings).plots(plots)[index]
                assert has_axis_edit(getattr(plot, side), edit)
                accepted.append((index, panel.name, side, edit))
    # Drawing is slow, so one seeded choice is followed through the layout.
    for index, panel_name, side, edit in Random(name).sample(accepted, min(len(accepted), 1)):
        edited = load(name, {"axes": {panel_name: {side: edit}}})
        assert has_axis_edit(getattr(edited.film.stage.panels[index], side), edit)


def test_limits_hold_on_a_panel_with_equal_units():
    lesson = load("correlation", {"axes": {"standard": {"x": {"limits": [-1, 1]}}}})
    [panel] = [panel for panel in lesson.film.stage.panels if panel.name == "standard"]
    assert (panel.x.low, panel.x.high, panel.aspect) == approx((-1, 1, 1))
