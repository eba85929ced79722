"""A slide for each beat: a GIF that plays once, with its alt text and speaker notes."""

from collections.abc import Sequence
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from pptx.dml.color import RGBColor

from linreg_viz import limits
from linreg_viz.markup import in_sentences, readable
from linreg_viz.page.transcript import numbers_at
from linreg_viz.rendering import steps
from linreg_viz.rendering.film import Film, Films, Shape
from linreg_viz.rendering.template import Template

#: In place of the time of writing, so that the same lessons give the same bytes.
EPOCH = datetime(1980, 1, 1)


class Slide(NamedTuple):
    gif: bytes
    background: str
    title: str
    hides_title: bool
    name: str
    description: str
    notes: str


def write(lessons: Sequence[Films], path: Path, template: Template | None = None) -> None:
    template = template or Template.blank(lessons[0].settings.output.size)
    for lesson in lessons:
        for slides in lesson.each_film(_slides, _shape(template, lesson)):
            for slide in slides:
                _add(template, slide)
    _describe(template.presentation)
    _save(template.presentation, path)


def _shape(template: Template, lesson: Films) -> Shape:
    """It fills its area, with as many pixels to the slide as the lesson has of its own."""
    (width, height), slide = lesson.settings.output.size, template.presentation
    density = (width * height / (slide.slide_width * slide.slide_height)) ** 0.5
    area = template.area
    density = max(density, limits.SMALLEST_SIDE / min(area.width, area.height))
    return Shape((round(density * area.width), round(density * area.height)), template.is_blank)


def _slides(film: Film) -> list[Slide]:
    scene, script, slides = film.scene, film.script, []
    title, background = readable(scene.title), film.theme.code("background")
    captions = [script.caption_text(end) for end in script.key_frames]
    for place, (end, gif) in enumerate(zip(script.key_frames, steps.gifs(film), strict=True)):
        caption, value = readable(captions[place]), readable(scene.value_in_words())
        numbers = [*filter(None, [value]), *numbers_at(film.stage, end)]
        coming = [readable(scene.say("next_up", caption=c)) for c in captions[place + 1 :][:1] if c]
        description = in_sentences([title, caption, *numbers])
        notes = "\n\n".join(filter(None, [caption, "\n".join(numbers), *coming]))
        name = script.name_at(end)
        slides.append(
            Slide(gif, background, title, "title" in film.settings.hide, name, description, notes)
        )
    return slides


def _add(template: Template, slide: Slide) -> None:
    # On a blank slide the picture covers the title, which only names it in the outline.
    page = template.add_slide("" if slide.hides_title and not template.is_blank else slide.title)
    if template.is_blank:
        page.background.fill.solid()
        page.background.fill.fore_color.rgb = RGBColor.from_string(slide.background[1:])
    picture = page.shapes.add_picture(BytesIO(slide.gif), *template.area)
    picture.name = slide.name
    picture.element.xpath("*/p:cNvPr")[0].set("descr", slide.description)
    page.notes_slide.notes_text_frame.text = slide.notes


def _describe(presentation: Any) -> None:
    """The template's author, dates and thumbnail are not this deck's."""
    package = presentation.part.package
    for relation in [*package.iter_rels()]:
        if relation.reltype.endswith(("/thumbnail", "/core-properties")):
            package.drop_rel(relation.rId)
    properties = presentation.core_properties
    properties.title = presentation.slides[0].shapes.title.text[:255]
    properties.last_modified_by, properties.modified = "", EPOCH


def _save(presentation: Any, path: Path) -> None:
    presentation.save(dated := BytesIO())
    with ZipFile(dated) as source, ZipFile(path, "w") as target:
        for name in source.namelist():
            entry = ZipInfo(name, EPOCH.timetuple()[:6])
            entry.create_system = 0
            target.writestr(
                entry, source.read(name), ZIP_STORED if name.endswith(".gif") else ZIP_DEFLATED
            )
