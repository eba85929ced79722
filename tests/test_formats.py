"""Every other format, decoded."""

import json
import xml.etree.ElementTree as ET
from pathlib import Path

import av
import numpy as np
import pypdf
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from looking import psnr
from making import QUICK, refusal
from PIL import Image

from linreg_viz import deck, load
from linreg_viz.formats import FORMATS
from linreg_viz.rendering import writers

HOSTILE = "</script><b>& $\\beta_1$ --> $$"


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


@pytest.mark.parametrize("lesson", ["diagnostics", "multivariable_plane"])
def test_every_format_for_a_still_and_an_animation(cli, lesson):
    quick = ["--set=animation.frames=6"] * (lesson != "diagnostics")
    outcome = cli(
        "render", lesson, "--format", ",".join(FORMATS), "--set=output.size=640x360", *quick
    )
    assert (outcome.status, len(outcome.out.splitlines())) == (0, len(FORMATS))
    facts = json.loads(Path(f"output/{lesson}.json").read_bytes())
    assert facts == load(lesson, [word.removeprefix("--set=") for word in quick]).facts
    assert Path(f"output/{lesson}.txt").read_text(encoding="utf-8") == facts["summary"] + "\n"


@pytest.mark.parametrize(("poster", "index"), [("first", 0), (0.5, 6), ("last", 11)])
def test_the_poster_picks_the_moment(poster, index):
    lesson = load("r_squared", QUICK | {"output.poster": poster})
    lesson.save("a.frames")
    assert np.array_equal(pixels(lesson.save("a.png")), pixels(f"a.frames/frame-{index:04}.png"))


def test_vectors_hold_text_as_text_and_no_bitmap():
    lesson = load("gradient_descent", {"title": HOSTILE})
    svg = ET.parse(lesson.save("a.svg"))
    assert svg.find("{*}title").text == "</script><b>& β₁ --> $$"
    assert not [node for node in svg.iter() if node.tag.endswith(("}script", "}b", "}image"))]
    [page] = pypdf.PdfReader(lesson.save("a.pdf")).pages
    assert "Converged at epoch 49" in " ".join(page.extract_text().split())
    assert not page.images


def test_mp4():
    lesson = load(
        "gradient_descent",
        QUICK | {"output.size": [641, 361], "style.colors.background": "#305080"},
    )
    content = lesson.save("a.mp4").read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")
    with av.open("a.mp4") as video:
        stream = video.streams.video[0]
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == (
            "h264",
            "yuv420p",
            642,
            362,
        )
        assert video.duration / av.time_base == pytest.approx(12 / 20 + 2)
        last = [*video.decode(stream)][-1].to_ndarray(format="rgb24")[:361, :641]
    assert last[2, 2].tolist() == pytest.approx([0x30, 0x50, 0x80], abs=3)
    assert psnr(last, pixels(lesson.save("a.png"))) > 30


def test_without_the_video_extra_nothing_is_rendered(cli, monkeypatch):
    monkeypatch.setattr(writers, "find_spec", lambda name: None)
    outcome = cli("render", "r_squared", "--format=png,mp4")
    assert outcome.status == 2 and "pip install" in outcome.err
    assert not Path("output").exists()


def test_a_shorter_rerun_leaves_no_stale_frames(write):
    write("a.frames/frame-notes.png", "mine")
    load("r_squared", QUICK).save("a.frames")
    load("r_squared", QUICK | {"animation.frames": 2}).save("a.frames")
    names = sorted(path.name for path in Path("a.frames").iterdir())
    assert names == ["frame-0000.png", "frame-0001.png", "frame-notes.png"]


def test_the_handout_holds_the_end_of_each_beat():
    lesson = load("least_squares", QUICK)
    sheet = pixels(lesson.save("a.handout.png"))
    assert sheet.shape[1] == 3 * 640
    for column, moment in enumerate(lesson.scene.script.key_frames[-3:]):
        assert np.array_equal(
            sheet[-280:, 640 * column :][:, :640], lesson.film.pixels(moment)[-280:, :, :3]
        )


def test_an_input_is_never_overwritten(write):
    table = write("t.txt", "1 2\n2 5\n3 5\n")
    assert "inputs" in refusal("t.txt", make=load("r_squared", {"data.file": table}).save)
    assert table.read_text().startswith("1 2")


def test_a_pdf_embeds_postscript_outlines_as_such():
    builder, pen = FontBuilder(1000, isTTF=False), T2CharStringPen(600, None)
    pen.moveTo((0, 0)), pen.lineTo((500, 0)), pen.lineTo((250, 700)), pen.closePath()
    builder.setupGlyphOrder(glyphs := [".notdef", "e"])
    builder.setupCharacterMap({ord("e"): "e"})
    builder.setupCFF("Wedge", {}, dict.fromkeys(glyphs, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Wedge", "styleName": "Regular", "psName": "Wedge"})
    builder.setupOS2(), builder.setupPost(), builder.save("wedge.otf")
    for font, kind in [(None, "/Type0"), ("wedge.otf", "/Type3")]:
        lesson = load("diagnostics", {"style.font": font})
        for path in (lesson.save("a.pdf"), deck(["diagnostics", lesson], "b.pdf")):
            fonts = pypdf.PdfReader(path).pages[-1]["/Resources"]["/Font"]
            assert {fonts[name]["/Subtype"] for name in fonts} == {kind}


def test_facts_survive_a_shell_that_reads_them_in_another_encoding(cli):
    printed = cli("facts", "r_squared").out.encode().decode("cp437")
    assert json.loads(printed) == load("r_squared").facts and "R²" in json.loads(printed)["summary"]
