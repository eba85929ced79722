"""Timelines, beats and their pace."""

import numpy as np
import pytest
from drawn import Stroke, marks_on
from looking import all_texts, gif_frames
from making import on, sample
from pytest import approx

from linreg_viz import Scene, Settings, Timeline, load
from linreg_viz.config import bundled
from linreg_viz.drawing import fits
from linreg_viz.story.script import Script

DATA = {"columns": {"x": "uniform(1, 9)", "y": "2 * x + normal(5, 1)"}}
every_lesson = pytest.mark.parametrize("name", bundled.lessons())


def script(timeline, **settings):
    settings = Settings.model_validate({"scene": "any", "data": {}, **settings})
    return Script(timeline, settings, lambda moment: "", lambda text, *_: text)


@pytest.mark.parametrize("count", range(2, 30))
def test_a_timeline_gives_the_frames_asked_for(count):
    timeline = Timeline().pause(1).move(3, 2).pause(0).move(7, 0.1).pause(1)
    moments = [frame.moment for frame in script(timeline, animation={"frames": count}).frames]
    assert (len(moments), moments[-1]) == (count, 7)
    assert moments == sorted(moments)
    assert {0, 3} <= set(moments) or count < 3


@pytest.mark.parametrize("seed", range(20))
def test_every_beat_ends_where_its_moves_do_and_can_be_read(seed):
    random, timeline, ends = np.random.default_rng(seed), Timeline(a=0, b=0), []
    for index in range(random.integers(2, 7)):
        timeline.beat(f"beat{index}", "x" * random.integers(1, 80))
        for _ in range(random.integers(3)):
            value = {random.choice(["a", "b"]): random.normal()}
            timeline.move(seconds=random.choice([0, 0.3, 2]), **value)
        ends.append(timeline.end)
    played = script(timeline, animation={"fps": random.choice([7, 20, 30]), "hold": 0})
    assert [*{frame.take: frame.moment for frame in played.frames}.values()] == ends
    assert {*played.key_frames} <= {*played.frames}
    for beat in played.facts():
        assert beat["seconds"] >= max(len(beat["caption"]) / 15, 1.5) - 1e-6


@every_lesson
def test_bundled_captions_are_short_and_no_lesson_gives_advice(name):
    lesson = load(name)
    beats = lesson.facts["beats"]
    assert max(len(beat["caption"]) for beat in beats) <= 80
    assert sum(beat["seconds"] for beat in beats) <= 45
    assert lesson.notes == []


@every_lesson
def test_panels_are_few_and_none_is_a_strip(name):
    film = load(name).film
    for end in film.script.key_frames:
        shown = [panel for panel in film.stage.panels if panel.span.opacity(end)]
        assert 1 <= len(shown) <= 3
        assert all(1.5 * panel.box.width >= panel.box.height - 0.01 for panel in shown)


@pytest.mark.parametrize("animation", [{}, {"speed": 3}, {"frames": 31, "fps": 7}, {"frames": 2}])
def test_the_beats_add_up_to_the_gif(animation):
    lesson = load("r_squared", {"animation": animation, "output.size": "640x360"})
    played = sum(delay for _, delay in gif_frames(lesson.save("a.gif"))) / 1000
    beats = lesson.facts["beats"]
    assert sum(beat["seconds"] for beat in beats) == approx(played, abs=0.011)
    assert [beat["start"] for beat in beats[1:]] == approx(
        np.cumsum([beat["seconds"] for beat in beats[:-1]]), abs=1e-5
    )


def test_nothing_shows_before_it_is_introduced():
    lesson = load("gradient_descent")
    first = lesson.film.pixels(lesson.scene.script.frames[0])[..., :3].reshape(-1, 3)
    for role in ("model", "error", "optimum"):
        assert not (first == np.round(255 * np.array(lesson.film.theme.mark(role)))).all(1).any()


@pytest.mark.parametrize("seed", range(8))
def test_the_first_guess_lies_within_the_data(seed):
    x, y = sample(seed)
    y = np.exp(2 * (y - y.mean()) / y.std()) * (-1) ** seed
    guess = on("gradient_descent", x, y).scene.runners[0].history.line(0)(x)
    assert y.min() <= guess.min() < guess.max() <= y.max()


@pytest.mark.parametrize(
    ("labels", "slope", "ending"),
    [
        ({"x": "Age (years)", "y": "Pay ($)"}, 2, "Each extra year goes with $2.00 higher pay"),
        ({"x": "Dose (mg)", "y": "Risk (%)"}, -2, "Each extra mg goes with 2.00 points lower risk"),
        ({}, 2, "Each extra unit of x goes with 2.00 higher y"),
        ({}, 0, "finds no clear link with x"),
    ],
)
def test_the_ending_reads_the_slope_in_the_datas_units(labels, slope, ending):
    columns = {"x": [1, 2, 3, 4], "y": [slope * x + e for x, e in enumerate([1, -1, -1, 1])]}
    lesson = load({"scene": "least_squares", "data": {"columns": columns, "labels": labels}})
    assert ending in lesson.facts["beats"][-1]["caption"]


class ThereAndBack(Scene):
    """In the manual's plainest form: one unnamed value, a narration, and `build`."""

    sentences = {"title": "There and back"}

    def compute(self):
        self.best = self.fit()

    def facts(self):
        return {"slope": self.best.slope}

    def timeline(self):
        return Timeline().move(1, seconds=1).move(0, seconds=1)

    def narration(self, share):
        return f"{share:.1f}"

    def build(self, stage):
        [panel] = stage.arrange(fits.fit_plot(self.data))
        fits.draw_data(panel, self.data)
        fits.draw_line(panel, lambda _: self.best, width=lambda t: 2 + 6 * t, dash=lambda t: ())


def test_a_timeline_that_returns_is_no_still_and_any_argument_can_move():
    lesson = load({"scene": "there_and_back", "data": DATA}, scenes=[ThereAndBack])
    assert lesson.formats == ["gif"] and lesson.facts["beats"][0]["seconds"] == 2 + 2
    widths = {marks_on(lesson.figure(at).axes[0], Stroke)[-1].style.width for at in (0, 0.5)}
    assert sorted(widths) == approx([2, 8], abs=0.05)


def test_a_plugin_takes_the_authors_keys():
    config = {
        "scene": "there_and_back",
        "data": DATA,
        "beats": {"result": {"say": "Slope {slope}", "ask": "Ready?"}},
        "annotations": [{"text": "Top", "row": "y == max(y)"}],
        "axes": {"fit": {"x": {"ticks": [2.5, 7.5]}}},
        "style": {"numbers": "1.234,5"},
    }
    lesson = load(config, scenes=[ThereAndBack])
    slope = f"{lesson.facts['slope']:.2f}".replace(".", ",")
    assert lesson.facts["panels"] == ["fit"]
    assert {"Ready?", f"Slope {slope}", "Top", "2,5"} <= set(all_texts(lesson))
