"""Decks, and the GIFs of single beats that they are made of."""

from io import BytesIO
from itertools import pairwise
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pptx
import pypdf
import pytest
from looking import gif_frames, psnr
from making import QUICK, refusal
from PIL import Image

from linreg_viz import deck, load

TITLE = '<a href="x">& $\\beta_1$'
SMALL = [f"--set={key}={value}" for key, value in QUICK.items()]


def picture_on(slide):
    [picture] = [shape for shape in slide.shapes if hasattr(shape, "image")]
    return picture


@pytest.fixture
def template():
    presentation = pptx.Presentation()
    presentation.slides.add_slide(presentation.slide_layouts[0]).shapes.title.text = "A sample"
    presentation.core_properties.author = "The university"
    presentation.save("uni.pptx")
    return presentation


@pytest.mark.parametrize("limit", [None, "24kB", "1.2Mpx"])
def test_each_step_plays_once_from_where_the_last_one_ended(limit):
    settings = {"animation.frames": 60, "output.max_size": limit, "beats.guess.skip": True}
    lesson = load("gradient_descent", QUICK | settings)
    paths = sorted(lesson.save("a.steps").iterdir())
    steps = [[frame for frame, _ in gif_frames(path)] for path in paths]
    assert all(np.array_equal(a[-1], b[0]) for a, b in pairwise(steps))
    for path, step, end in zip(paths, steps, lesson.scene.script.key_frames, strict=True):
        assert psnr(step[-1], lesson.film.pixels(end)) > 30
        assert b"NETSCAPE" not in path.read_bytes()
        assert limit != "24kB" or path.stat().st_size <= 24_000
        assert limit != "1.2Mpx" or len(step) * 640 * 360 <= 1.2e6


def test_fewer_steps_remove_only_the_extra_ones(write):
    load("r_squared", QUICK).save("a.steps")
    write("a.steps/step-001 copy.gif", b"mine")
    load("gradient_descent", QUICK).save("a.steps")
    names = sorted(path.stem for path in Path("a.steps").iterdir())
    assert names == ["step-001", "step-001 copy", "step-002", "step-003", "step-004"]


def test_a_slide_for_each_beat_with_its_words():
    lesson = load("gradient_descent", QUICK | {"title": TITLE})
    presentation = pptx.Presentation(deck([lesson, "diagnostics"], "week.pptx"))
    *slides, still = presentation.slides
    steps = sorted(lesson.save("a.steps").iterdir())
    assert presentation.slide_width / presentation.slide_height == pytest.approx(16 / 9)
    for slide, beat, step in zip(slides, lesson.facts["beats"], steps, strict=True):
        assert picture_on(slide).image.blob == step.read_bytes()
        assert slide.shapes.title.text == '<a href="x">& β₁'
        assert beat["caption"] in picture_on(slide).element.xpath("*/p:cNvPr/@descr")[0]
        assert slide.notes_slide.notes_text_frame.text.startswith(beat["caption"])
    first, *_, last = (slide.notes_slide.notes_text_frame.text for slide in slides)
    assert "ŷ = 17.7 + 1.72 x\nMean squared error: 20.2" in last and "ŷ" not in first
    assert picture_on(still).image.size == (1280, 720)


@pytest.mark.parametrize("name", ["uni.pptx", "uni.potx"])
def test_a_template_gives_its_size_and_layout_but_not_its_slides(template, name):
    with ZipFile("uni.pptx") as source, ZipFile("uni.potx", "w") as target:
        for part in source.namelist():
            target.writestr(part, source.read(part).replace(b"presentation.main", b"template.main"))
    lesson = load("r_squared", QUICK)
    made = pptx.Presentation(deck(lesson, "week.pptx", template=name))
    content = template.slide_layouts[1].placeholders[1]
    assert (made.slide_width, made.core_properties.author) == (template.slide_width, "")
    assert len(made.slides) == len(lesson.facts["beats"])
    for slide in made.slides:
        picture = picture_on(slide)
        assert slide.slide_layout.name == "Title and Content"
        assert slide.shapes.title.text == lesson.scene.title
        assert all(shape.text for shape in slide.placeholders)
        assert (picture.top, picture.width) == (content.top, content.width)
        width, height = Image.open(BytesIO(picture.image.blob)).size
        assert width / height == pytest.approx(content.width / content.height, 0.005)
    with ZipFile("week.pptx") as parts:
        assert len(set(parts.namelist())) == len(parts.namelist())
        assert not any(b"A sample" in parts.read(part) for part in parts.namelist())


def test_a_hidden_title_leaves_a_templates_placeholder_empty(template):
    lesson = load("diagnostics", {"hide": ["title"]})
    [slide] = pptx.Presentation(deck(lesson, "a.pptx", template="uni.pptx")).slides
    assert slide.shapes.title.text == ""


def test_an_override_that_reaches_no_lesson_is_a_mistake(cli):
    outcome = cli("deck", "diagnostics", "r_squared", "-o", "a.pdf", "--set", "training.epochs=5")
    assert outcome.status == 2 and "no lesson in this deck has a key training" in outcome.err


def test_in_no_layout_does_the_figure_cover_the_title(template):
    lesson = load("diagnostics")
    for layout in (each.name for each in template.slide_layouts if each.name != "Blank"):
        [slide] = pptx.Presentation(
            deck(lesson, "a.pptx", template="uni.pptx", layout=layout)
        ).slides
        a, b = slide.shapes.title, picture_on(slide)
        across = min(a.left + a.width, b.left + b.width) - max(a.left, b.left)
        assert min(across, min(a.top + a.height, b.top + b.height) - max(a.top, b.top)) <= 0


def test_a_pdf_has_a_vector_page_for_each_beat_and_value():
    lessons = [
        load("r_squared", {"vary": {"seed": [1, 2]}}),
        load("ridge", {"output.size": "square"}),
    ]
    pages = pypdf.PdfReader(deck(lessons, "week.pdf")).pages
    beats = [b for lesson in lessons for each in lesson.variants for b in each.facts["beats"]]
    for page, beat in zip(pages, beats, strict=True):
        assert "".join(beat["caption"].split()) in "".join(page.extract_text().split())
        assert not page.images and page.mediabox == pages[0].mediabox


def test_a_folder_is_taken_in_name_order(cli, write):
    write("week/course.yaml", "style: {theme: dark}")
    for name in ("10 last", "2 second", "1 first"):
        write(f"week/{name}.yaml", f"extends: [diagnostics, course.yaml]\ntitle: {name}")
    assert cli("deck", "week", "-o", "week.pptx", "--set=animation.speed=2").status == 0
    titles = [slide.shapes.title.text for slide in pptx.Presentation("week.pptx").slides]
    assert titles == ["1 first", "2 second", "10 last"]


@pytest.mark.parametrize("format", ["pptx", "pdf", "html"])
def test_the_same_bytes_and_no_edit_is_lost(cli, format, monkeypatch):
    path, words = Path(f"week.{format}"), ["deck", *SMALL, "-o", f"week.{format}"]
    assert cli(*words, "outliers").status == 0
    first = path.read_bytes()
    assert cli(*words, "r_squared").status == 0
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert cli(*words, "outliers").status == 0 and path.read_bytes() == first
    path.write_bytes(first + b"edited")
    assert "--force" in cli(*words, "outliers").err and path.read_bytes().endswith(b"edited")
    assert cli(*words, "outliers", "--force").status == 0 and path.read_bytes() == first
    assert not [*Path().glob(".draft*")]


@pytest.mark.parametrize(
    ("path", "options", "advice"),
    [
        ("a.key", {}, ".pptx, .pdf, .html"),
        ("a.pdf", {"template": "uni.pptx"}, "for a .pptx deck"),
        ("a.pptx", {"template": "none.pptx"}, "there is no template"),
        ("a.pptx", {"template": "notes.txt"}, "not a PowerPoint file"),
        ("a.pptx", {"template": "uni.pptx", "layout": "title onyl"}, "did you mean Title Only"),
        ("uni.pptx", {"template": "uni.pptx", "force": True}, "is the template"),
    ],
)
def test_mistakes_are_named(template, write, path, options, advice):
    write("notes.txt", "words")
    assert advice in refusal("r_squared", path, make=deck, **options)


def test_every_broken_config_is_reported_and_nothing_is_written(cli, write):
    write("a.yaml", "extends: r_squared\nsede: 1")
    write("b.yaml", "scene: r_sqared")
    outcome = cli("deck", ".", "ridge", "-o", "week.pdf")
    assert outcome.status == 2 and "a.yaml:2" in outcome.err and "b.yaml:1" in outcome.err
    assert not Path("week.pdf").exists()


def test_a_deck_replaces_neither_a_figure_nor_a_neighbours_table(cli, write):
    assert cli("deck", "diagnostics", "ridge", "-o", "ridge.pdf").status == 0
    assert "is a deck" in cli("render", "ridge", "--format=pdf", "-o", ".").err
    write("g/n.yaml", "scene: fit\ndata: {file: d.html}"), write("g/d.html", "a,b\n1,2\n")
    assert "n.yaml reads" in cli("deck", "diagnostics", "-o", "g/d.html", "--force").err
