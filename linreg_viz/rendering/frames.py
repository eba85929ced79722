"""Numbered PNGs, as Beamer's \\animategraphics wants them."""

import shutil
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from linreg_viz.arrays import Pixels
from linreg_viz.rendering.film import Film
from linreg_viz.rendering.stills import save_png

IN_FLIGHT = 3


def write(film: Film, folder: Path) -> None:
    paths: list[Path] = []
    saving: list[Future[None]] = []
    repeats: list[int] = []
    transparent = film.settings.output.transparent

    def take(pixels: Pixels | None) -> None:
        paths.append(folder / f"frame-{len(paths):04}.png")
        if pixels is None:
            repeats.append(len(paths) - 1)
            return
        # Compression takes longer than drawing, and Pillow lets threads share it.
        saving.append(pool.submit(save_png, pixels.copy(), paths[-1], transparent))
        if len(saving) >= IN_FLIGHT:
            saving.pop(0).result()

    with ThreadPoolExecutor(IN_FLIGHT) as pool, film.as_a_still():
        film.play(take, film.frames)
        for future in saving:
            future.result()
    for index in repeats:
        shutil.copyfile(paths[index - 1], paths[index])
