"""What a careful reader would notice in a figure."""

from itertools import combinations

import numpy as np
from matplotlib.axis import Axis
from PIL import Image, ImageSequence

from linreg_viz.markup import plain
from linreg_viz.page.label import Label


def labels_in(artist):
    """As findobj does, but without having matplotlib build the ticks that are never drawn."""
    for child in artist.get_children():
        if isinstance(child, Label):
            yield child
        elif not isinstance(child, Axis):
            yield from labels_in(child)


def text_boxes(film):
    """Each visible text with its box in points, less the space above and below its letters."""
    scale = film.figure.dpi / 72
    for label in labels_in(film.figure):
        if label.text.strip() and label.get_visible() and label.opacity == 1:
            box = label.get_window_extent().extents / scale
            slack = 0.13 * label.face.size * np.array([0, 1, 0, -1])
            yield plain(label.text), box + slack, label.face.size


def text_faults(lesson, samples=8):
    """Clipped, overlapping or tiny text, at the end of each beat and at frames between."""
    film, faults = lesson.film, set()
    width, height = film.stage.layout.width, film.stage.layout.height
    moving = film.script.distinct
    with film.style():
        for frame in {*film.script.key_frames, *moving[:: max(1, len(moving) // samples)]}:
            film.show(frame)
            boxes = list(text_boxes(film))
            for text, (left, bottom, right, top), size in boxes:
                if left < 0 or bottom < 0 or right > width or top > height:
                    faults.add(f"clipped: {text}")
                if size < 18 and text.replace("\n", " ") != plain(film.scene.credit()):
                    faults.add(f"tiny: {text}")
            for (first, a, _), (second, b, _) in combinations(boxes, 2):
                if (
                    min(a[2], b[2]) - max(a[0], b[0]) > 0.5
                    and min(a[3], b[3]) - max(a[1], b[1]) > 0.5
                ):
                    faults.add(f"overlap: {first} | {second}")
    return sorted(faults)


def frame_of(lesson, beat=None, **values):
    """The end of a beat, by default the last, with some of its moment's values changed."""
    script = lesson.scene.script
    names = [take.beat.name for take in script.takes]
    frame = script.end_of(names.index(beat)) if beat else script.key_frames[-1]
    return frame._replace(moment=frame.moment._replace(**values)) if values else frame


def texts_at(lesson, beat=None, **values):
    lesson.film.show(frame_of(lesson, beat, **values))
    return [text.replace("\n", " ") for text, *_ in text_boxes(lesson.film)]


def all_texts(lesson):
    """At the end of every beat."""
    return [text for beat in lesson.facts["beats"] for text in texts_at(lesson, beat["name"])]


def gif_frames(path):
    """Each stored frame as RGB, with its delay in milliseconds."""
    with Image.open(path) as gif:
        return [
            (np.asarray(f.convert("RGB")), f.info["duration"]) for f in ImageSequence.Iterator(gif)
        ]


def psnr(a, b):
    error = np.mean(np.subtract(np.asarray(a)[..., :3], np.asarray(b)[..., :3], dtype="f4") ** 2)
    return 10 * np.log10(255**2 / max(error, 1e-9))
