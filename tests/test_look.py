"""What is on the page: legible, unclipped, in the right colours and the right words."""

import shutil
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from looking import all_texts, frame_of, text_faults, texts_at
from making import on, refusal
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from scipy.ndimage import center_of_mass

from linreg_viz import load
from linreg_viz.config import bundled
from linreg_viz.config.settings import Style
from linreg_viz.config.values import SIZES
from linreg_viz.digits import Digits, number, percent
from linreg_viz.drawing import Scale
from linreg_viz.markup import markup, pieces
from linreg_viz.page.label import Label
from linreg_viz.page.plot import Face
from linreg_viz.page.theme import THEMES, Theme, contrast
from linreg_viz.page.typesetter import BASELINE, Run, unhinted

every_lesson = pytest.mark.parametrize("name", bundled.lessons())
LONG = "A very long title about gradient descent, its learning rate and the data that it meets "
U, E = np.random.RandomState(0).uniform(size=(2, 40))
AWKWARD = {
    "tiny": (1e-9 * U, 1e-9 * (U + E)),
    "huge": (1e12 * U, 1e12 * (U + E)),
    "unix time": (1.7e9 + 5e4 * U, U + E),
    "exact": (U, 2 * U + 1),
    "constant": (U, 0 * U + 5),
    "three rows": (U[:3], E[:3]),
}


@every_lesson
@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("size", SIZES)
def test_no_text_is_clipped_or_overlaps(name, size, theme):
    assert text_faults(load(name, {"output.size": size, "style.theme": theme}), samples=2) == []


@every_lesson
@pytest.mark.parametrize("size", ["640x360", "1280x720", "3840x2160"])
def test_text_fits_from_smallest_to_largest(name, size):
    assert text_faults(load(name, {"output.size": size})) == []


@pytest.mark.parametrize(
    "name", ["gradient_descent", "polynomial_extremes", "diagnostics", "multivariable_plane"]
)
def test_long_text_wraps(name):
    labels = {"temperature": LONG[:55], "power": LONG[:50]}
    lesson = load(name, {"title": 2 * LONG, "data.labels": labels})
    assert text_faults(lesson) == []
    assert (2 * LONG).strip() in texts_at(lesson)


@pytest.mark.parametrize("count", range(1, 7))
def test_one_to_six_degrees(count):
    assert text_faults(load("polynomial_extremes", {"degrees": [10, 1, 2, 3, 5, 7][:count]})) == []


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize(
    "scene", ["gradient_descent", "diagnostics", "least_squares", "parameter_sensitivity"]
)
def test_awkward_numbers_draw_well(scene, case):
    lesson = on(scene, *AWKWARD[case])
    assert text_faults(lesson, samples=3) == []
    assert not [text for text in texts_at(lesson) if "nan" in text.split() or "e+" in text]


def test_panels_stack_on_a_tall_page():
    wide, tall = (
        load("gradient_descent", {"output.size": s}).figure().axes for s in ("slide", "portrait")
    )
    assert wide[0].get_position().x1 < wide[1].get_position().x0
    assert tall[0].get_position().y0 > tall[1].get_position().y1


def test_contours_keep_their_shape():
    for axes in load("feature_scaling").figure().axes:
        (x0, y0), (x1, y1) = axes.transData.transform([(0, 0), (1, 1)])
        assert x1 - x0 == pytest.approx(y1 - y0)


@pytest.mark.parametrize(
    "style",
    [
        *({"theme": t} for t in THEMES),
        *({"colors": {"background": c}} for c in ("navy", "gray", "gold")),
    ],
)
def test_text_has_contrast(style):
    theme = Theme(Style.model_validate(style))
    assert min(contrast(theme.text(role), theme.mark("background")) for role in theme.colors) >= 4.5


def test_print_is_grey():
    film = load("lasso", {"style.theme": "print"}).film
    assert np.ptp(film.pixels(film.script.poster)[..., :3], axis=2).max() == 0


def test_stamped_text_looks_like_matplotlibs_own():
    figure = load("gradient_descent").figure()
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    stamped = np.array(canvas.buffer_rgba(), float)
    figure.dpi *= 1 + 1e-9  # At any other resolution, labels write ordinary text.
    canvas.draw()
    written = np.array(canvas.buffer_rgba(), float)
    for label in (label for label in figure.findobj(Label) if label.text):
        left, bottom, right, top = label.get_window_extent().padded(3).extents.astype(int)
        ink = [
            (255 - image[720 - top : 720 - bottom, left:right]).sum()
            for image in (stamped, written)
        ]
        assert ink[0] == pytest.approx(ink[1], rel=0.06)


@pytest.mark.parametrize("text", ["Temperature", "jy", "_", "−", "AVATAR ✓ Тест"])
def test_a_stamp_has_matplotlibs_ink_in_matplotlibs_place(text):
    setter, face = load("r_squared").film.stage.blocks.typesetter, Face(25)
    run, margin = Run(text, False), setter.margin(face)
    stamp = setter.stamp(run, face, False).astype(float)
    page = RendererAgg(*stamp.shape[::-1], setter.dpi)
    baseline = len(stamp) - margin - round(BASELINE * face.size)
    with unhinted():
        page.draw_text(page.new_gc(), margin, baseline, text, setter.font_of(run, face), 0)
    written = np.asarray(page.buffer_rgba())[..., 3].astype(float)
    assert stamp.sum() == pytest.approx(written.sum(), rel=0.01)
    slack = 0.55 if matplotlib.__version_info__ >= (3, 11) else 1.5  # 3.10 rounds its own.
    assert center_of_mass(stamp) == pytest.approx(center_of_mass(written), abs=slack)


@pytest.mark.parametrize(
    ("notation", "form"),
    [("theta", "θ₀ + θ₁ x"), ("wb", "w x + b"), ("mb", "m x + b")],
)
def test_notation_changes_everywhere(notation, form):
    texts = texts_at(load("parameter_sensitivity", {"style.notation": notation}))
    assert f"Model: ŷ = {form};" in texts
    assert "β" not in "".join(texts)


@every_lesson
def test_every_word_can_be_translated(name):
    scene = load(name).scene
    lesson = load(name, {"text": dict.fromkeys(scene.say.templates, "§")})
    own = scene.characters().replace("".join(scene.say.templates.values()), "")
    words = {w for text in all_texts(lesson) for w in text.split()}
    assert [w for w in words if w.isalpha() and len(w) > 2 and w not in own] == []


@pytest.mark.parametrize(
    ("text", "maths"),
    [
        ("From $5 to $10", []),
        ("50% of $$", []),
        ("$5 per a_b, or $6", []),
        (r"Fit $\beta_1$ for $9", [r"$\beta_1$"]),
    ],
)
def test_money_stays_money(text, maths):
    found = pieces(markup(text))
    assert [piece for piece, is_maths in found if is_maths] == maths
    assert "".join(piece for piece, _ in found) == text


def test_column_names_are_never_maths():
    lesson = load({"scene": "r_squared", "data": {"columns": {"$a_1$ {b0}": U, "y": E}}})
    assert "$a_1$ {b0}" in texts_at(lesson)


def test_bad_maths_is_a_mistake(write):
    lesson = load(write("c.yaml", "extends: r_squared\ntitle: The $\\thetta$\n"))
    assert refusal(make=lesson.figure).startswith("c.yaml:2: cannot typeset the maths")


def test_any_matplotlib_artist_can_move():
    lesson = load("r_squared")
    film, panel = lesson.film, lesson.film.stage.panels[0]
    marker = panel.axes.axvline(20)
    panel.animate(marker, lambda now: marker.set_xdata([20 + 10 * now.tilt] * 2))
    for tilt in (1, 0.5):
        fast = film.pixels(frame_of(lesson, tilt=tilt)).copy()
    film.canvas.draw()
    assert marker.get_xdata()[0] == 25 and np.array_equal(fast, film.canvas.buffer_rgba())


def test_fonts():
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf"), "own.ttf")
    for font in ("own.ttf", "dejavu serif"):
        assert load("r_squared", {"style.font": font}).film.families[0].name == "DejaVu Serif"
    assert "did you mean DejaVu Serif" in refusal(
        make=load("r_squared", {"style.font": "DejaVu Serf"}).figure
    )


def test_lato_comes_back_after_matplotlib_has_forgotten_it(monkeypatch):
    before = load("r_squared").save("a.svg").read_bytes()
    others = [entry for entry in font_manager.fontManager.ttflist if entry.name != "Lato"]
    monkeypatch.setattr(font_manager.fontManager, "ttflist", others)
    assert load("r_squared").save("a.svg").read_bytes() == before
    assert any(entry.name == "Lato" for entry in others)


def test_missing_characters_come_from_another_font():
    if not any("Devanagari" in file for file in font_manager.findSystemFonts()):
        pytest.skip("no Devanagari font is installed")
    lesson = load("r_squared", {"title": "रैखिक प्रतिगमन"})
    if matplotlib.__version_info__ < (3, 11):
        assert "needs matplotlib 3.11" in refusal(make=lesson.figure)
        return
    assert len(lesson.film.families) == 3
    assert lesson.save("a.png").exists()  # A missing glyph would warn, which is an error here.


def test_a_font_of_boxes_does_not_count_as_having_a_character(monkeypatch):
    boxes = font_manager.FontEntry("/System/LastResort.otf", ".LastResort")
    monkeypatch.setattr(
        font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist, boxes]
    )
    assert "no font called" in refusal(make=load("r_squared", {"style.font": ".LastResort"}).figure)


def test_characters_that_no_font_has_are_named():
    message = refusal(make=load("r_squared", {"title": "A \U00030000"}).figure)
    assert "\U00030000" in message and "style.font" in message


def test_numbers():
    assert [Digits(1)(v) for v in (-0.01, 5154.68, -3, 1e155)] == [
        "0.0",
        "5,154.7",
        "−3.0",
        "1.00×10¹⁵⁵",
    ]
    assert [percent(v) for v in (0.004, 0.5, 0.996, 1)] == ["0.4%", "50%", "99.6%", "100%"]


def test_large_and_small_numbers_follow_one_rule():
    assert [number(v) for v in (726_748_736, 6e9, 1_632_211, 0.00052, 5.2e-5)] == [
        "7.27×10⁸", "6.00×10⁹", "1,632,211", "0.000520", "5.20×10⁻⁵",
    ]  # fmt: skip
    assert Digits(9)(2 + 1 / 3) == "2.3333"
    ticks = Scale("", 0, 7e9).ticks(300, lambda _: 80)
    assert [text for _, text in ticks] == ["0", "2×10⁹", "4×10⁹", "6×10⁹"]


@pytest.mark.parametrize("size", ["1280x720", "1400x600", "square"])
def test_words_stay_whole_in_narrow_panels(size):
    runs = [{"label": "Unreasonable", "learning_rate": rate / 10} for rate in range(1, 7)]
    lesson = load("learning_rates", {"runs": runs, "panels": ["valley"], "output.size": size})
    words = " ".join(texts_at(lesson)).split()
    assert (words.count("converged"), words.count("Unreasonable")) == (6, 7)


@pytest.mark.parametrize("name", ["gradient_descent", "gradient_step"])
def test_the_prediction_can_have_a_symbol_of_the_authors(name):
    texts = "\n".join(all_texts(load(name, {"text.prediction_symbol": "h({x})"})))
    assert "h(x) = " in texts and "ŷ" not in texts


def test_a_shortened_name_keeps_its_true_start_and_end():
    setter, name = load("r_squared").film.stage.blocks.typesetter, "Public school in an urban area"
    for room in range(60, 240, 5):
        start, end = (short := setter.shorten(name, Face(20), room)).split("…")
        assert name.startswith(start) and name.endswith(end)
        assert setter.width(short, Face(20)) <= room
