"""Redraws one config whenever anything that it reads is saved."""

import secrets
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from linreg_viz import catalog
from linreg_viz.config.layers import Layers
from linreg_viz.errors import LessonError
from linreg_viz.lesson import Lesson
from linreg_viz.loading import Loader
from linreg_viz.page.framing import Framing
from linreg_viz.rendering import html
from linreg_viz.rendering.film import Film
from linreg_viz.variant import Variant
from linreg_viz.workflow.jobs import Job

PATIENCE_SECONDS = 20


class Outdated(Exception):
    """Something was saved while the frames were being drawn."""


class Place(NamedTuple):
    """What the browser shows."""

    value: int
    beat: str
    share: float


class Studio:
    """The latest news for the browser, under a version that is new each time."""

    def __init__(self, job: Job) -> None:
        self.job, self.changed = job, threading.Condition()
        self.state: dict[str, Any] = {"config": job.source, "reels": [], "error": "", "notes": []}
        self.stamps: dict[Path, tuple[float, int, int] | None] = {}
        self.place: Place | None = None
        #: What earlier saves have left.
        self._values: Sequence[Variant] = ()
        self._framings: Sequence[Framing] = ()
        self._reels: list[html.Reel] = []

    def render(self) -> None:
        """The picture on screen first, and then all the others."""
        started = time.time()
        try:
            lesson = self._load()
            self._reels = lesson.each_film(self._reel)
            news: dict[str, Any] = {"error": "", "notes": lesson.notes}
        except Outdated:
            return
        except (LessonError, OSError) as error:
            news = {"error": str(error)}
        except Exception:  # A plugin's bug is the user's to see and mend, like any other.
            news = {"error": traceback.format_exc()}
        seconds = time.time() - started
        print(news["error"] or f"drew {self.job.source} in {seconds:.2f} s", file=sys.stderr)
        self._tell(news | {"draft": None, "reels": self._reels})

    def _load(self) -> Lesson:
        """Whatever comes of it, notes what to watch."""
        started, layers, config = time.time(), Layers(), Path(self.job.source)
        found = _stamp(config)
        try:
            scenes = catalog.load_plugins(self.job.plugins)
            loader = Loader(layers, self.job.source, self.job.overrides, scenes, self._values)
            if self.place:
                self._sketch(loader, self.place)
            lesson = loader.lesson()
            self._values, self._framings = lesson.values, lesson.framings()
            return lesson
        finally:
            self.stamps = {path: _stamp(path) for path in [*layers.files, *self.job.plugins]}
            for path, stamp in self.stamps.items():
                if stamp and started < stamp[0] < time.time():
                    self.stamps[path] = None  # It was saved in the meantime, so load again.
            self.stamps[config] = found  # Even if it was missing, and so was not read.

    def _sketch(self, loader: Loader, place: Place) -> None:
        """Before the other values are computed, so it leaves them the room that they had."""
        with suppress(LessonError):  # A real mistake comes up again, in its proper turn.
            variant = loader.variant(min(place.value, len(loader) - 1))
            film = variant.shoot(peers=self._framings if len(loader) > 1 else ())
            with film.style():
                self._tell({"draft": _draft(place, film), "reels": [], "error": ""})

    def _reel(self, film: Film) -> html.Reel:
        def give_way(done: int, total: int) -> None:
            if not done % 8 and self.is_stale():
                raise Outdated

        film.progress = give_way
        return html.reel(film, heeds_max_size=False) | _panels(film)

    def _tell(self, news: dict[str, Any]) -> None:
        with self.changed:
            self.state = self.state | news | {"version": secrets.token_hex(8)}
            self.changed.notify_all()

    def is_stale(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self.stamps.items())

    def news_after(self, version: str) -> dict[str, Any]:
        with self.changed:
            has_news = self.changed.wait_for(
                lambda: self.state.get("version", version) != version, PATIENCE_SECONDS
            )
            return self.state if has_news else {}


def _draft(place: Place, film: Film) -> html.Reel:
    script = film.script
    names = [script.name_at(end) for end in script.key_frames]
    stretch = script.stretches[names.index(place.beat) if place.beat in names else -1]
    frame = film.frames[stretch[round(place.share * (len(stretch) - 1))]]
    return html.still_reel(film, frame) | _panels(film) | {"isHeld": True}


def _panels(film: Film) -> html.Reel:
    layout, ends = film.stage.layout, film.script.key_frames
    panels = [
        {
            "name": panel.name,
            "left": panel.box.left / layout.width,
            "bottom": panel.box.bottom / layout.height,
            "beats": [place for place, end in enumerate(ends) if panel.span.opacity(end)],
        }
        for panel in film.stage.panels
    ]
    return {"panels": panels}


def _stamp(path: Path) -> tuple[float, int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime, status.st_size, status.st_ino
