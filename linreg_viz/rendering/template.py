"""The presentation that a PowerPoint deck starts from, and where on a slide the figure goes."""

from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER as KIND
from pptx.enum.text import MSO_AUTO_SIZE

from linreg_viz import limits
from linreg_viz.errors import LessonError, suggest

#: In PowerPoint's units, of which an inch has 914,400.
USUAL_HEIGHT, GAP = 6_858_000, 180_000
TITLES = (KIND.TITLE, KIND.CENTER_TITLE)
OPENERS = (KIND.CENTER_TITLE, KIND.SUBTITLE)
CONTENTS = (KIND.OBJECT, KIND.BODY, KIND.PICTURE, KIND.CHART)
FOOTERS = (KIND.FOOTER, KIND.SLIDE_NUMBER, KIND.DATE)


class Area(NamedTuple):
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Template:
    presentation: Any
    layout: Any
    area: Area
    #: The figure fills the slide and has its own title, over the one that the outline shows.
    is_blank: bool = False

    @classmethod
    def blank(cls, size: tuple[int, int]) -> Template:
        """In the figure's shape. The layouts are stretched to it, for slides added by hand."""
        presentation: Any = pptx.Presentation()
        width = round(USUAL_HEIGHT * min(max(size[0] / size[1], 0.15), 7))
        for sheet in [presentation.slide_master, *presentation.slide_layouts]:
            for shape in sheet.shapes:
                if shape.element.xpath("p:spPr/a:xfrm"):
                    shape.left = shape.left * width // presentation.slide_width
                    shape.width = shape.width * width // presentation.slide_width
        presentation.slide_width = width
        presentation.element.sldSz.attrib.pop("type")  # It says 4:3.
        layout = presentation.slide_layouts.get_by_name("Title Only")
        return cls(presentation, layout, Area(0, 0, width, USUAL_HEIGHT), is_blank=True)

    @classmethod
    def open(cls, path: Path, layout_name: str | None) -> Template:
        """Without the slides that it holds."""
        if not path.is_file():
            raise LessonError(f"there is no template {path}")
        try:
            presentation: Any = pptx.Presentation(_as_presentation(path))
        except LessonError, OSError:
            raise
        except Exception:  # A damaged file can fail in the zip, the XML or python-pptx.
            message = f"{path} is not a PowerPoint file that can be read"
            raise LessonError(f"{message}; save it as .pptx, without a password") from None
        if presentation.notes_master.placeholders and not _of_kind(
            presentation.notes_master, [KIND.BODY]
        ):
            message = f"{path} has no place for speaker notes; tick Body in its notes master"
            raise LessonError(message)
        for listed in presentation.element.xpath("p:sldIdLst/p:sldId"):
            presentation.part.drop_rel(listed.rId)
        slide_lists = "p:sldIdLst/* | p:custShowLst | p:extLst/*[*[local-name()='sectionLst']]"
        for element in presentation.element.xpath(slide_lists):
            element.getparent().remove(element)
        layout = _choose_layout(presentation, layout_name, path)
        return cls(presentation, layout, _area(presentation, layout))

    def add_slide(self, title: str) -> Any:
        slide = self.presentation.slides.add_slide(self.layout)
        heading, *_ = _of_kind(slide, TITLES)
        heading.text, heading.text_frame.auto_size = title, MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE
        for shape in [shape for shape in slide.placeholders if shape.shape_id != heading.shape_id]:
            shape.element.getparent().remove(shape.element)
        # python-pptx leaves these out, where PowerPoint copies them from the layout.
        for footer in [] if self.is_blank else _of_kind(self.layout, FOOTERS[:2]):
            if footer.text_frame.text:
                own = deepcopy(footer.element)
                own.xpath("*/p:cNvPr")[0].set("id", str(max(s.shape_id for s in slide.shapes) + 1))
                heading.element.addnext(own)
        return slide


def _as_presentation(path: Path) -> BytesIO:
    """A .potx differs only in the type that it declares, which python-pptx refuses."""
    copy = BytesIO()
    with ZipFile(path) as given, ZipFile(copy, "w") as changed:
        if sum(entry.file_size for entry in given.infolist()) > limits.FILE_BYTES:
            raise LessonError(f"{path} holds over {limits.FILE_BYTES:,} bytes; delete its slides")
        for name in dict.fromkeys(given.namelist()):
            content = given.read(name)
            if name == "[Content_Types].xml":
                for kind in (b"template", b"slideshow"):
                    content = content.replace(b"ml.%s.main" % kind, b"ml.presentation.main")
            changed.writestr(name, content)
    return copy


def _of_kind(sheet: Any, kinds: Any) -> list[Any]:
    return [shape for shape in sheet.placeholders if shape.placeholder_format.type in kinds]


def _choose_layout(presentation: Any, name: str | None, path: Path) -> Any:
    """By default one like Title and Content, or else one like Title Only."""
    every = (layout for master in presentation.slide_masters for layout in master.slide_layouts)
    titled = [layout for layout in every if _of_kind(layout, TITLES)]
    if not titled:
        raise LessonError(f"no layout in {path} has a title; add one in the slide master")
    if name is None:
        return min(titled, key=partial(_unlikeliness, presentation.slide_height))
    for layout in titled:
        if layout.name.casefold() == name.casefold():
            return layout
    advice = suggest(name, (layout.name for layout in titled))
    raise LessonError(f"{path} has no layout with a title that is called {name}; {advice}")


def _unlikeliness(slide_height: int, layout: Any) -> tuple[bool, bool, bool]:
    """That it opens a talk or a section, that it has several contents, and that it has none."""
    is_low = any(area.top > slide_height / 4 for area in _areas(layout, TITLES))
    contents = len(_of_kind(layout, CONTENTS))
    return is_low or bool(_of_kind(layout, OPENERS)), contents > 1, contents == 0


def _areas(layout: Any, kinds: Any) -> list[Area]:
    boxes = ((s.left, s.top, s.width, s.height) for s in _of_kind(layout, kinds))
    return [Area(*box) for box in boxes if None not in box]


def _area(presentation: Any, layout: Any) -> Area:
    """The largest content placeholder or, if that is small, the most room beside the title."""
    width, height = presentation.slide_width, presentation.slide_height
    largest = max(_areas(layout, CONTENTS), key=_extent, default=None)
    if largest and _extent(largest) > width * height / 5:
        return largest
    title, *_ = *_areas(layout, TITLES), Area(0, 0, width, GAP)
    footers = (area.top for area in _areas(layout, FOOTERS) if area.top > 3 * height / 4)
    bottom, right = min(footers, default=height - GAP), width - GAP
    under, after = title.top + title.height, title.left + title.width
    rooms = [
        Area(GAP, under, right - GAP, bottom - under),
        Area(GAP, GAP, right - GAP, title.top - GAP),
        Area(after, GAP, right - after, bottom - GAP),
    ]
    if _extent(room := max(rooms, key=_extent)) < width * height / 10:
        raise LessonError(f"the layout {layout.name} has no room for a figure; choose another")
    return room


def _extent(area: Area) -> int:
    return area.width * area.height
