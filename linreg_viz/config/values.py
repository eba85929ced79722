"""Kinds of value that settings share, each read as people type it."""

import re
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, WithJsonSchema

from linreg_viz import limits
from linreg_viz.errors import suggest
from linreg_viz.formats import FORMATS

SIZES = {
    "slide": (1920, 1080),
    "slide_4x3": (1440, 1080),
    "blog": (1200, 675),
    "square": (1080, 1080),
    "portrait": (1080, 1350),
}


def auto(kind: Any) -> BeforeValidator:
    """Lets an optional setting be written as `auto`, which becomes None."""
    return BeforeValidator(
        lambda value: None if isinstance(value, str) and value == "auto" else value,
        json_schema_input_type=kind | Literal["auto"],
    )


def one_or_more(kind: Any) -> BeforeValidator:
    return BeforeValidator(
        lambda value: value if isinstance(value, list) else [value],
        json_schema_input_type=kind | list[kind],
    )


def _distinct[T](values: list[T]) -> list[T]:
    for index, value in enumerate(values):
        if value in values[:index]:
            raise ValueError(f"{value} is listed twice; keep one")
    return values


def _whole(value: Any) -> Any:
    """Takes 1e6 and 10,000 as whole numbers."""
    if isinstance(value, str) and re.fullmatch(r"\d{1,3}(\.\d{3})+", value):
        raise ValueError(f"write {value.replace('.', '')}, without the point")
    if isinstance(value, str) and re.fullmatch(r"\d+(\.\d+)?[eE]\+?\d\d?|\d{1,3}(,\d{3})+", value):
        return float(value.replace(",", ""))
    return value


def _share(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch(r"\d+(\.\d+)? ?%", value):
        return float(value[:-1]) / 100
    return value


def _colour(value: str) -> str:
    from PIL import ImageColor

    try:
        channels = ImageColor.getrgb(value)
    except ValueError:
        message = f"{value} is not a colour; write a name such as navy, or '#2980b9'"
        raise ValueError(message) from None
    if channels[3:] not in ((), (255,)):
        raise ValueError(f"{value} is see-through, which a GIF cannot show; write a solid colour")
    return "#" + bytes(min(channel, 255) for channel in channels[:3]).hex()


def _size(value: Any) -> tuple[int, int]:
    if isinstance(value, str) and value in SIZES:
        return SIZES[value]
    sides = re.split(r"\s*[x×,]\s*", value) if isinstance(value, str) else value
    if not (isinstance(sides, list) and len(sides) == 2 and all(str(s).isdecimal() for s in sides)):
        raise ValueError(
            f"write [width, height] in pixels, or a name: {suggest(str(value), SIZES)}"
        )
    width, height = map(int, sides)
    low, high = limits.SMALLEST_SIDE, limits.LARGEST_SIDE
    if not (low <= width <= high and low <= height <= high and width * height <= limits.PIXELS):
        raise ValueError(
            f"each side must be {low} to {high:,} pixels, with at most {limits.PIXELS:,} in all"
        )
    return width, height


class Most(NamedTuple):
    bytes: int | None = None
    #: Width × height × stored frames, as hosts count them.
    pixels: int | None = None


def _budget(value: Any) -> Most:
    found: dict[str, int] = {}
    for each in value if isinstance(value, list) and value else [value]:
        match = re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:([kmg])(i?))?(b|px|p|)", str(each).lower())
        unit = "pixels" if match and "p" in match[4] else "bytes"
        if not match or not float(match[1]) or unit in found:
            raise ValueError("write a size such as 1MB, 500kB or 200Mpx, or [1MB, 200Mpx]")
        power = " kmg".index(match[2] or " ")
        found[unit] = max(int(float(match[1]) * (1024 if match[3] else 1000) ** power), 1)
    return Most(**found)


def _separators(example: Any) -> tuple[str, str]:
    """The marks between thousands and before decimals."""
    match = re.fullmatch(r"1([,.'’\s]?)234([.,·])5\d*", str(example))
    if not match or match[1] == match[2]:
        raise ValueError("write 1234.5 as you want it: '1,234.5', '1.234,5', '1 234,5' or '1234.5'")
    return match[1].replace(" ", "\N{NO-BREAK SPACE}"), match[2]


def _poster(value: Any) -> float | str | None:
    """A share of the running time, or a beat's name."""
    value = {"auto": None, "first": 0, "last": 1}.get(str(value), _share(value))
    if value is None or (isinstance(value, str) and value[:1].isalpha()):
        return value
    if not re.fullmatch(r"\d*\.?\d+(e-\d+)?", str(value)) or not 0 <= float(value) <= 1:
        raise ValueError("write a beat's name, first, last, or a share from 0 to 1")
    return float(value)


def _place(value: Any) -> str | dict[str, str]:
    return (
        {name: str(each) for name, each in value.items()} if isinstance(value, dict) else str(value)
    )


def _nothing_if_false(value: Any) -> Any:
    return "" if value is False or (isinstance(value, str) and value.lower() == "false") else value


def _column(value: Any) -> Any:
    from linreg_viz.config.formula import Formula  # It imports numpy.

    if isinstance(value, str | int | float):
        return Formula(str(value))
    if isinstance(value, list) or hasattr(value, "__array__"):
        return value
    raise ValueError("write a formula, or a list of values")


Format: TypeAlias = Literal[tuple(FORMATS)]  # type: ignore[valid-type]  # noqa: UP040
Distinct = AfterValidator(_distinct)
Whole = Annotated[int, BeforeValidator(_whole)]
Share = Annotated[float, BeforeValidator(_share)]
Name = Annotated[str, WithJsonSchema({"type": ["string", "integer"]})]
Degree = Annotated[int, Field(ge=0, le=limits.DEGREE)]
Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]
Prose = Annotated[
    Text, BeforeValidator(_nothing_if_false, json_schema_input_type=Text | Literal[False])
]
#: A number or a date. Only its axis knows which.
Position = Annotated[
    str, PlainValidator(lambda value: str(value), json_schema_input_type=float | str)
]
#: A position along x, or one for each of several columns.
Place = Annotated[
    Any, PlainValidator(_place, json_schema_input_type=float | str | dict[str, float | str])
]
Separators = Annotated[
    tuple[str, str], PlainValidator(_separators, json_schema_input_type=str | float)
]
Poster = Annotated[float | str | None, PlainValidator(_poster, json_schema_input_type=float | str)]
Colour = Annotated[str, AfterValidator(_colour)]
Size = Annotated[
    tuple[int, int],
    PlainValidator(_size, json_schema_input_type=tuple[int, int] | Literal[tuple(SIZES)]),
]
Budget = Annotated[Most, PlainValidator(_budget, json_schema_input_type=str | int | list[str])]
Column = Annotated[Any, PlainValidator(_column, json_schema_input_type=str | float | list[Any])]
Condition = Annotated[
    Any, PlainValidator(lambda value: _column(str(value)), json_schema_input_type=str)
]
