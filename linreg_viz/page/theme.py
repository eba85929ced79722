"""One colour per role, the same in every lesson."""

from collections.abc import Mapping
from functools import cache

from linreg_viz.config.settings import Style

Rgb = tuple[float, float, float]

ROLES = (
    "background",
    "ink",
    "muted",
    "data",
    "model",
    "error",
    "optimum",
    "accent",
    "rose",
    "sky",
    "umber",
)
THEMES = {
    "light": (
        "#ffffff #1b2631 #55616e #e69f00 #0068a5 #c04a00 #007a56 #8a4b9f #d1558f #35a3d9 #80603c"
    ),
    "dark": (
        "#14181f #f1f4f7 #a9b4c0 #f0b429 #5ab4f0 #ff8a5c #3fd0a0 #c39bf5 #f58bb9 #a6e3f7 #c4a584"
    ),
    "print": (
        "#ffffff #000000 #555555 #939393 #000000 #474747 #262626 #7a7a7a #5c5c5c #a0a0a0 #383838"
    ),
}
#: Roles and dashes for lines that stand side by side, so that colour never works alone.
#: They leave out the colours that mean data, error and optimum.
SERIES = ("model", "rose", "ink", "umber", "accent", "sky")
DASHES = ((), (3.6, 2.0), (1.0, 1.0), (5.0, 1.2, 1.0, 1.2), (8.0, 1.5), (2.0, 2.0))
DASHED, DOTTED = DASHES[1:3]
TEXT_CONTRAST = 4.5


class Theme:
    def __init__(self, style: Style) -> None:
        chosen = {role: rgb(code) for role, code in style.colors if code}
        on_dark = luminance(chosen.get("background", (1, 1, 1))) < 0.18
        codes = THEMES[style.theme or ("dark" if on_dark else "light")].split()
        colors = dict(zip(ROLES, map(rgb, codes), strict=True)) | chosen
        for role, share in {"grid": 0.14, "pale": 0.32, "spine": 0.52}.items():
            colors[role] = mix(colors["background"], colors["muted"], share)
        self.colors: Mapping[str, Rgb] = colors

    def mark(self, role: str) -> Rgb:
        return self.colors[role]

    def text(self, role: str) -> Rgb:
        return legible(self.colors[role], self.colors["background"])

    def code(self, role: str) -> str:
        """In hex: of the page, or of text on it."""
        color = self.mark(role) if role == "background" else self.text(role)
        return "#" + bytes(round(255 * channel) for channel in color).hex()


def rgb(code: str) -> Rgb:
    red, green, blue = bytes.fromhex(code[1:])
    return red / 255, green / 255, blue / 255


def mix(a: Rgb, b: Rgb, share: float) -> Rgb:
    red, green, blue = (round(255 * (u + (v - u) * share)) for u, v in zip(a, b, strict=True))
    return red / 255, green / 255, blue / 255


def luminance(color: Rgb) -> float:
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(a: Rgb, b: Rgb) -> float:
    dark, light = sorted([luminance(a), luminance(b)])
    return (light + 0.05) / (dark + 0.05)


@cache
def legible(color: Rgb, background: Rgb) -> Rgb:
    """The colour, moved towards black or white only as far as text needs."""
    extreme = max([(0.0, 0.0, 0.0), (1.0, 1.0, 1.0)], key=lambda c: contrast(c, background))
    shades = (mix(color, extreme, step / 40) for step in range(41))
    return next(shade for shade in shades if contrast(shade, background) >= TEXT_CONTRAST)
