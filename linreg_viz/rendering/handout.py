"""The end of each beat on one sheet, each under its numbered caption."""

from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

from linreg_viz.page.blocks import Block
from linreg_viz.page.label import Label
from linreg_viz.page.layout import MARGIN
from linreg_viz.rendering.film import Film
from linreg_viz.rendering.paper import blank_figure
from linreg_viz.rendering.stills import save_png

MOST_PICTURES = 9


def write(film: Film, path: Path) -> None:
    scene, scale, (width, height), ends = film.scene, film.scale, film.size, film.script.key_frames
    frames = [ends[round(i)] for i in np.linspace(0, len(ends) - 1, min(len(ends), MOST_PICTURES))]
    columns = 2 if len(frames) == 4 else min(len(frames), 3)
    rows, cut = -(-len(frames) // columns), round(film.stage.layout.header_height * scale)

    # Each picture is shown small, so the sheet's own type is larger than a frame's.
    blocks, room, hidden = film.stage.blocks, width / scale - 2 * MARGIN, film.settings.hide
    heading = "" if "title" in hidden else scene.title
    title = blocks.set(heading, "ink", columns * room, 31 + 7 * columns, bold=True)
    credit = blocks.set(
        "" if "credit" in hidden else scene.credit(), "muted", room, 17 + 3 * columns
    )
    texts = ["" if "caption" in hidden else film.script.caption_text(frame) for frame in frames]
    captions = [
        blocks.set(f"{number}. {text}", "ink", room, 22 + 3 * columns)
        for number, text in enumerate(texts, 1)
    ]
    head = round((title.height + credit.height + 30) * scale)
    band = round((max(caption.height for caption in captions) + 30) * scale)
    pitch = band + height - cut
    size = (columns * width, head + rows * pitch)
    sheet = blank_figure(size, scale, film.theme)

    def place(block: Block, x: float, y: float) -> None:
        label, (text, role) = (
            Label(blocks.typesetter, film.theme, block.face, (0, 1)),
            block.phrase(ends[0]),
        )
        label.text = blocks.typesetter.wrap(text, block.face, block.room)
        label.role = role
        label.position = x / scale + MARGIN, (size[1] - y) / scale - 20
        sheet.add_artist(label)

    corners = [(i % columns * width, head + i // columns * pitch) for i in range(len(frames))]
    place(title, 0, 0)
    place(credit, 0, title.height * scale)
    for caption, corner in zip(captions, corners, strict=True):
        place(caption, *corner)
    canvas = FigureCanvasAgg(sheet)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())
    for frame, (x, y) in zip(frames, corners, strict=True):
        pixels[y + band : y + pitch, x : x + width] = film.pixels(frame)[cut:]
    save_png(pixels, path)
