"""A self-contained player. It holds each GIF's own patches, and the browser decodes them."""

import json
from base64 import b64encode
from collections.abc import Sequence
from functools import partial
from html import escape
from io import BytesIO
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any

from linreg_viz.config.values import Most
from linreg_viz.markup import TINTS, readable, tints
from linreg_viz.rendering import gif
from linreg_viz.rendering.budget import ECONOMIES, Cut, best_cut, within_budget
from linreg_viz.rendering.film import Film, Films
from linreg_viz.rendering.palette import Palette, census
from linreg_viz.story.script import Frame

#: A jump decodes at most this many patches.
WHOLE_EVERY = 24
PLAYER = Path(__file__).with_name("player")

#: One value of one lesson, as the player reads it.
Reel = dict[str, Any]


def write(lessons: Sequence[Films], path: Path, is_deck: bool = False) -> None:
    reels = [each.each_film(partial(reel, among=len(each.variants))) for each in lessons]
    path.write_bytes(page(reels, is_deck).encode())


write_deck = partial(write, is_deck=True)


def page(lessons: list[list[Reel]], is_deck: bool = False, extra: str = "") -> str:
    first = lessons[0][0] if lessons else {}
    files = {
        kind: PLAYER.with_suffix(f".{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    }
    return Template(files.pop("html")).substitute(
        files,
        **{key: escape(first.get(key, "")) for key in ("lang", "title", "summary")},
        # Nothing in it can close the script.
        lessons=json.dumps({"lessons": lessons, "isDeck": is_deck}, separators=(",", ":")).replace(
            "<", "\\u003c"
        ),
        extra=extra,
    )


def reel(film: Film, among: int = 1, heeds_max_size: bool = True) -> Reel:
    """`max_size` holds for a page of this many."""
    found, budget = story_of(film), film.settings.output.max_size
    if not (heeds_max_size and budget and budget.bytes):
        return found | _pictures(film, best_cut(film))
    shell = len(page([[found]]).encode()) - len(json.dumps(found, separators=(",", ":")))

    def attempt(cut: Cut) -> int:
        found.update(_pictures(film, cut))
        return shell + among * (len(page([[found]]).encode()) - shell + 1)

    within_budget(film, Most(budget.bytes), attempt)
    return found


def still_reel(film: Film, frame: Frame) -> Reel:
    """The whole story, with one picture for all of it."""
    palette = Palette(*census([film.pixels(frame)], film.theme), ECONOMIES[0][0])
    return story_of(film) | _pictures(film, Cut(palette, [frame]))


def _pictures(film: Film, cut: Cut) -> Reel:
    stream = BytesIO()
    header, *patches = gif.encode(film, stream, cut, film.settings.animation, WHOLE_EVERY)
    return {"gif": b64encode(stream.getbuffer()).decode(), "header": header.end, "patches": patches}


def story_of(film: Film) -> Reel:
    """All but the pictures."""
    scene, script, layout, hidden = film.scene, film.script, film.stage.layout, film.settings.hide
    beats = [
        {
            "name": script.name_at(end),
            "caption": readable(script.caption_text(end)),
            "first": stretch.start,
            "last": stretch[-1],
        }
        for end, stretch in zip(script.key_frames, script.stretches, strict=True)
    ]
    captions = groupby(range(len(film.frames)), lambda at: script.caption_text(film.frames[at]))
    return {
        "lang": film.settings.language.code,
        "title": readable(scene.title),
        "summary": readable(scene.summary()),
        "value": readable(scene.value_in_words()),
        "heading": _spans("" if "title" in hidden else scene.title),
        "captions": [(next(run), _spans("" if "caption" in hidden else t)) for t, run in captions],
        "credit": readable(scene.credit()) * (layout.has_credit_above and "credit" not in hidden),
        "size": film.size,
        "headerHeight": round(layout.header_height * film.scale),
        "captionSize": layout.caption_size * film.scale,
        "colors": {role: film.theme.code(role) for role in ("background", *TINTS)},
        "labels": {
            key.removeprefix("player_"): readable(scene.say(key))
            for key in scene.say.templates
            if key.startswith("player_")
        },
        "beats": beats,
        "poster": _place_of_poster(film),
        **film.settings.animation.model_dump(include={"fps", "hold", "loop", "wait"}),
    }


def notebook_image(film: Film) -> str:
    """A plain image, because notebooks strip scripts from output that they do not trust."""
    stream = BytesIO()
    gif.encode(film, stream, best_cut(film), film.settings.animation)
    source = f"data:image/gif;base64,{b64encode(stream.getbuffer()).decode()}"
    summary = escape(readable(film.scene.summary()))
    return f'<img alt="{summary}" style="max-width:100%" src="{source}">'


def _spans(marked: str) -> list[tuple[str, str | None]]:
    return [(readable(text), role) for text, role in tints(marked) if text]


def _place_of_poster(film: Film) -> int:
    """The first frame that shows it, or else the last before it, if its beat is not played."""
    poster = film.script.poster
    earlier = sum(frame.take <= poster.take for frame in film.frames)
    return film.frames.index(poster) if poster in film.frames else max(earlier - 1, 0)
