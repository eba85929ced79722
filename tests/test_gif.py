"""The fast path, and the GIFs that come out of it."""

import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from looking import gif_frames, psnr
from making import QUICK, refusal
from matplotlib.animation import FuncAnimation
from PIL import GifImagePlugin, Image, ImageSequence

from linreg_viz import load
from linreg_viz.config import bundled
from linreg_viz.rendering.palette import Palette, packed


@pytest.mark.parametrize("name", bundled.lessons())
def test_fast_frames_match_a_plain_full_redraw(name):
    lesson = load(name, {"output.size": [640, 360]})
    moments = lesson.scene.script.frames
    # Out of order, so that state carried over from another moment would show.
    for index in dict.fromkeys([len(moments) - 1, len(moments) // 3]):
        figure = lesson.figure(index / max(len(moments) - 1, 1))
        with lesson.film.style():
            figure.canvas.draw()
            assert np.array_equal(lesson.film.pixels(moments[index]), figure.canvas.buffer_rgba())


@pytest.mark.parametrize("name", ["optimizers", "least_squares", "coverage", "groups"])
def test_marks_that_rest_and_move_again_leave_no_trace(name):
    lesson, random = load(name, {"output.size": [640, 360]}), np.random.default_rng(0)
    film, fresh = lesson.film, lesson.values[0].shoot()
    with film.style():
        for start in random.integers(len(film.frames) - 20, size=8):
            for step in np.cumsum(random.integers(-1, 4, size=6)):
                frame = film.frames[start + step]
                played = film.pixels(frame)
            fresh.show(frame)
            fresh.canvas.restage(fresh.stage.moving)
            assert np.array_equal(played, fresh.pixels(frame))


def test_every_colour_gets_its_nearest_entry_however_often_it_comes():
    random = np.random.default_rng(0)
    colors = random.integers(256, size=(40, 3)).astype(np.float32)
    palette = Palette(colors, np.full(40, 1e6, np.float32), 255)
    entries = np.frombuffer(palette.to_bytes(), np.uint8).reshape(-1, 3).astype(int)
    pixels = random.integers(256, size=(60_000, 4), dtype=np.uint8)
    pixels[0] = 0  # Black looks like an empty slot of the table.
    distances = ((pixels[:, None, :3] - entries[1:]) ** 2).sum(axis=2)
    for _ in range(2):
        assert np.array_equal(palette.indices(packed(pixels)), 1 + distances.argmin(axis=1))


@pytest.mark.parametrize("name", bundled.lessons())
def test_bundled_gifs_are_small_and_faithful(name, monkeypatch):
    # Or Pillow turns every frame into RGB, and not only those that are compared.
    lazily = GifImagePlugin.LoadingStrategy.RGB_AFTER_DIFFERENT_PALETTE_ONLY
    monkeypatch.setattr(GifImagePlugin, "LOADING_STRATEGY", lazily)
    lesson = load(name)
    assert lesson.save("a.gif").stat().st_size < 2_000_000
    with Image.open("a.gif") as gif, lesson.film.style():
        time, moments = 0, lesson.scene.script.frames
        for index, frame in enumerate(ImageSequence.Iterator(gif)):
            if not index % 25:
                assert (
                    psnr(frame.convert("RGB"), lesson.film.pixels(moments[round(time / 50)])) > 40
                )
            time += frame.info["duration"]


@pytest.mark.parametrize(
    ("frames", "fps", "hold"),
    [(30, 30, 0), (17, 15, 1.5), (25, 50, 0), (9, 7.3, 0.25), (1, 20, 2), (2, 0.1, 600)],
)
def test_duration_is_exact(frames, fps, hold):
    lesson = load(
        "outliers",
        QUICK | {"animation.frames": frames, "animation.fps": fps, "animation.hold": hold},
    )
    delays = [delay for _, delay in gif_frames(lesson.save("a.gif"))]
    assert sum(delays) == pytest.approx(1000 * (frames / fps + hold), abs=5)
    assert min(delays) >= 20 and delays[-1] >= 1000 * hold


@pytest.mark.parametrize("loop", [True, False])
def test_looping(loop):
    with Image.open(load("r_squared", QUICK | {"animation.loop": loop}).save("a.gif")) as gif:
        assert gif.info.get("loop") == (0 if loop else None)


def test_background_is_exact_and_still_pixels_never_flicker():
    lesson = load(
        "gradient_descent",
        {"output.size": [801, 451], "animation.frames": 15, "style.colors.background": "#fdf6e3"},
    )
    frames = np.array([pixels for pixels, _ in gif_frames(lesson.save("a.gif"))])
    drawn = np.array(
        [lesson.film.pixels(moment)[..., :3].copy() for moment in lesson.scene.script.frames]
    )
    still = (drawn == drawn[0]).all(axis=(0, 3))
    assert frames.shape[1:] == (451, 801, 3)
    assert (frames[:, still] == frames[0, still]).all()
    assert (frames[0][(drawn[0] == (253, 246, 227)).all(axis=2)] == (253, 246, 227)).all()


def test_a_matplotlibrc_changes_no_byte(write):
    def render(folder):
        options = [f"--set={key}={value}" for key, value in QUICK.items()]
        command = [
            sys.executable,
            "-m",
            "linreg_viz",
            "render",
            "lasso",
            "--format=gif,png,svg,pdf,html,mp4",
            "-o",
            folder,
        ]
        subprocess.run([*command, *options], check=True, env=os.environ | {"MPLBACKEND": folder})
        return [path.read_bytes() for path in sorted(Path(folder).iterdir())]

    before = render("agg")
    write(
        "matplotlibrc",
        "font.family: serif\naxes.facecolor: red\nsavefig.bbox: tight\ntext.hinting: "
        "none\ntext.usetex: True\nfigure.autolayout: True\n",
    )
    assert render("tkagg") == before


def test_the_callers_settings_are_left_alone():
    with matplotlib.rc_context({"font.size": 3, "backend": "svg"}):
        before = dict(matplotlib.rcParams)
        lesson = load("r_squared", QUICK)
        animation = lesson.animation()
        lesson.save("a.gif")
        animation.save("stock.gif", writer="pillow")
        assert dict(matplotlib.rcParams) == before
    assert isinstance(animation, FuncAnimation)
    assert psnr(gif_frames("stock.gif")[-1][0], gif_frames("a.gif")[-1][0]) > 33


@pytest.mark.parametrize("name", ["a.gif", "a.mp4", "a.html", "a.frames/frame-0000.png"])
def test_an_interruption_leaves_the_old_output_whole(write, name):
    def interrupt(done, total):
        if done == 5:
            raise KeyboardInterrupt

    old = write(name, "old")
    with pytest.raises(KeyboardInterrupt):
        load("r_squared", QUICK).save(old.parts[0], progress=interrupt)
    assert [path for path in Path().rglob("*") if path.is_file()] == [old]
    assert old.read_text() == "old"


def test_memory_is_flat_in_frames():
    def peak(frames):
        lesson = load("gradient_descent", QUICK | {"animation.frames": frames})
        tracemalloc.start()
        lesson.save("a.gif")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)
    assert peak(300) < 1.2 * peak(30)


def test_max_size_keeps_the_duration_and_the_ending():
    settings = {"output.size": [640, 360], "animation.frames": 60}
    full = load("ridge", settings).save("full.gif")
    most = full.stat().st_size // 2
    small = load("ridge", settings | {"output.max_size": most}).save("small.gif")
    assert small.stat().st_size <= most
    assert sum(delay for _, delay in gif_frames(small)) == 5000
    assert psnr(gif_frames(small)[-1][0], gif_frames(full)[-1][0]) > 32
    message = refusal("no.gif", make=load("ridge", settings | {"output.max_size": "1kB"}).save)
    reachable = message.partition("file is ")[2].partition(";")[0]
    assert not Path("no.gif").exists()
    assert load("ridge", settings | {"output.max_size": reachable}).save("no.gif").exists()


def test_max_size_counts_pixels_as_hosts_do():
    settings = {"output.size": [640, 360], "animation.frames": 120}

    def pixels(limit):
        frames = gif_frames(load("ridge", settings | {"output.max_size": limit}).save("a.gif"))
        assert sum(delay for _, delay in frames) == 8000
        return len(frames) * 640 * 360

    assert pixels("1Gpx") > 8e6 >= pixels("8Mpx") > 3e6
    assert pixels(["150kB", "8 Mpx"]) <= 8e6 and Path("a.gif").stat().st_size <= 150_000
    message = refusal("a.gif", make=load("ridge", settings | {"output.max_size": "1kpx"}).save)
    assert pixels(message.partition("file is ")[2].partition(";")[0]) < 4e6
    assert "200Mpx" in refusal("ridge", {"output.max_size": ["1MB", "2MB"]})
