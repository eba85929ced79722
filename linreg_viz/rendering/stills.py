"""Moments as PNG, SVG or PDF, with the same bytes every time."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from io import BytesIO
from pathlib import Path

from matplotlib import rc_context
from PIL import Image

from linreg_viz.arrays import Pixels
from linreg_viz.markup import readable
from linreg_viz.page import fonts
from linreg_viz.rendering.film import Film, Films, Shape
from linreg_viz.rendering.paper import house_style


def save_png(pixels: Pixels, path: Path | BytesIO, transparent: bool = False) -> None:
    picture = Image.fromarray(pixels).convert("RGBA" if transparent else "RGB")
    picture.save(path, "PNG", compress_level=3)


def write_png(film: Film, path: Path | BytesIO) -> None:
    with film.as_a_still():
        save_png(film.pixels(film.script.poster), path, film.settings.output.transparent)


def write_svg(film: Film, path: Path) -> None:
    _write_vector(film, path, "svg", Date=None, Description=readable(film.scene.summary()))


def write_pdf(film: Film, path: Path) -> None:
    with _embedding(film.font_files):
        _write_vector(film, path, "pdf", CreationDate=None, Subject=readable(film.scene.summary()))


def write_pages(lessons: Sequence[Films], path: Path) -> None:
    """One PDF, with a page for the end of each beat, all of the first lesson's size."""
    from matplotlib.backends.backend_pdf import PdfPages

    def add(film: Film) -> None:
        pages.infodict().setdefault("Title", readable(film.scene.title))
        with film.as_a_still(), _embedding(files):
            for end in film.script.key_frames:
                film.show(end)
                pages.savefig(film.figure)

    shape, document = Shape(lessons[0].settings.output.size), BytesIO()
    files = [file for lesson in lessons for file in lesson.font_files]
    with (
        house_style(),
        _embedding(files),
        PdfPages(document, metadata={"CreationDate": None}) as pages,
    ):
        for lesson in lessons:
            lesson.each_film(add, shape)
    path.write_bytes(document.getbuffer())


def _embedding(font_files: Sequence[Path]) -> AbstractContextManager[None]:
    """matplotlib embeds any font as TrueType if asked, which makes a faulty PDF of other fonts."""
    return rc_context({"pdf.fonttype": 42 if all(map(fonts.is_truetype, font_files)) else 3})


def _write_vector(film: Film, path: Path, format: str, **metadata: str | None) -> None:
    film.show(film.script.poster)
    page = BytesIO()  # On a full disk, matplotlib's own clean-up would hide the cause.
    with film.as_a_still():
        title = readable(film.scene.title)
        film.figure.savefig(page, format=format, metadata={"Title": title, **metadata})
    path.write_bytes(page.getbuffer())
