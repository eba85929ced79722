"""H.264 that plays in slide software and browsers, with the colours of the GIF."""

from fractions import Fraction
from itertools import count
from pathlib import Path

import av
import numpy as np

from linreg_viz import limits
from linreg_viz.arrays import Pixels
from linreg_viz.rendering.film import Film

BT709, SRGB_CURVE, LIMITED_RANGE = 1, 13, 1


def write(film: Film, path: Path) -> None:
    animation, (width, height) = film.settings.animation, film.size
    frames = len(film.frames) + round(animation.hold * animation.fps)
    limits.require(limits.FRAME_PIXELS, "animation", "hold", frames=frames, pixels=width * height)
    rate, clock = Fraction(animation.fps).limit_denominator(100), count()
    url = f"file:{path}"  # Otherwise FFmpeg takes `week:1/a.mp4` for a protocol named week.
    with av.open(url, "w", "mp4", {"movflags": "+faststart", "fflags": "+bitexact"}) as file:
        # A fixed number of threads gives the same bytes on any number of cores.
        options = {
            "crf": "17",
            "preset": "veryfast",
            "threads": "2",
            "g": str(round(2 * rate) or 1),
        }
        stream = file.add_stream("libx264", rate, options)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = width + width % 2, height + height % 2, "yuv420p"
        codec.colorspace = codec.color_primaries = BT709
        codec.color_trc, codec.color_range = SRGB_CURVE, LIMITED_RANGE
        frame = av.VideoFrame()

        def take(pixels: Pixels | None) -> None:
            nonlocal frame
            if pixels is not None:
                if height % 2 or width % 2:
                    pixels = np.pad(pixels, ((0, height % 2), (0, width % 2), (0, 0)), "edge")
                frame = av.VideoFrame.from_ndarray(pixels, "rgba").reformat(
                    format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
                )
            frame.pts, frame.time_base = next(clock), 1 / rate
            file.mux(stream.encode(frame))

        film.play(take, film.frames)
        for _ in range(round(animation.hold * rate)):
            take(None)
        file.mux(stream.encode(None))
