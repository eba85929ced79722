"""The settings that every scene has. The schema and the config reference come from these."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator
from pydantic.json_schema import SkipJsonSchema

from linreg_viz import limits
from linreg_viz.config.editing import Annotation, Axes, BeatEdit, Part
from linreg_viz.config.language import Language
from linreg_viz.config.model import Models
from linreg_viz.config.section import Section, setting
from linreg_viz.config.values import (
    Budget,
    Colour,
    Column,
    Condition,
    Distinct,
    Format,
    Name,
    Poster,
    Prose,
    Separators,
    Size,
    Text,
    Whole,
    auto,
    one_or_more,
)
from linreg_viz.errors import KeyPath
from linreg_viz.formats import FORMATS

Unused = Iterator[tuple[KeyPath, str]]


class Data(Section):
    file: str | None = setting(None, "A CSV, TSV, text or Excel file, relative to the config.")
    sheet: Name | None = setting(None, "A workbook's sheet, by name or by position from 1.")
    table: SkipJsonSchema[Any] = None
    n: Whole | None = setting(
        None, "Rows to make up from formulas; 100 unless lists say otherwise.", ge=2, le=limits.ROWS
    )
    columns: dict[str, Column] = setting(
        {}, "New columns, in order: each a formula or a list of values.", max_length=limits.COLUMNS
    )
    where: Condition = setting(None, "Keep only the rows for which this formula is true.")
    x: Annotated[list[str], one_or_more(str | int)] = setting(
        [], "The feature or features, by name or by position from 1.", max_length=limits.FEATURES
    )
    y: Name | None = setting(None, "The column to predict, by name or by position from 1.")
    labels: dict[str, Prose] = setting(
        {}, "Axis labels by column, or for `x` and `y`; the name by default."
    )
    units: dict[str, Prose] = setting(
        {}, "Units for the captions, by column; by default, a known unit that ends the label."
    )
    symbols: dict[str, Text] = setting({}, "What equations call each column; x and y by default.")
    source: Prose = setting("", "A small credit line, such as `Made-up data`.")
    decimal: Literal["point", "comma"] | None = setting(
        None, "The file's decimal mark, where its numbers can be read both ways."
    )
    dates: Literal["day_first", "month_first", "year_first", "none"] | None = setting(
        None, "How to read 03/04/2020 or 20200403, where the file does not show it."
    )
    separator: Literal["comma", "semicolon", "tab", "space", "bar"] | None = setting(
        None, "What separates a text file's columns; detected by default."
    )
    encoding: str | None = setting(None, "A text file's encoding, if not Unicode or Windows-1252.")
    header: int | None = setting(
        None, "The header's line, or 0 for none; detected by default.", ge=0
    )
    transpose: bool | None = setting(None, "Whether each of the file's rows is really a column.")
    row_names: bool | None = setting(
        None, "If the header is one name short: whether the first column lacks it, or the last."
    )
    missing: Annotated[list[str] | None, one_or_more(str | float)] = setting(
        None, "Codes that mean a missing value, such as `-9999`; `[]` says that there are none."
    )
    summary_rows: Literal["drop", "keep"] = setting(
        "drop", "Whether a file's rows of totals, averages or maximum points are left out."
    )
    flags: Literal["drop"] | None = setting(
        None, "Says that letters after a number, as in `12.5 p`, are status flags and not a unit."
    )
    letter_case: Literal["ignore", "keep"] | None = setting(
        None, "Whether groups that differ only in case, such as `M` and `m`, are one group or two."
    )


def is_workbook(path: str | Path) -> bool:
    return Path(path).suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class Animation(Section):
    frames: Annotated[Whole | None, auto(int)] = setting(
        None, "All frames, pauses included.", ge=1, le=limits.FRAMES
    )
    fps: float = setting(20, "Frames a second.", ge=0.1, le=50)
    speed: float = setting(1, "Plays every beat this many times as fast.", ge=0.1, le=20)
    hold: float = setting(2, "Extra seconds on the last frame.", ge=0, le=600)
    loop: bool = setting(True, "Repeat for ever, or play once.")
    wait: bool = setting(False, "The HTML player waits for a click after each beat.")


class Colors(Section):
    background: Colour | None = setting(None, "The page, to match a slide.")
    ink: Colour | None = setting(None, "Titles and plain numbers.")
    muted: Colour | None = setting(None, "Axis labels and context.")
    data: Colour | None = setting(None, "Observations.")
    model: Colour | None = setting(None, "The fitted line.")
    error: Colour | None = setting(None, "Residuals, losses and failed checks.")
    optimum: Colour | None = setting(None, "The best fit, the truth and passed checks.")
    accent: Colour | None = setting(None, "A rival model, variance and overfitting.")


class Style(Section):
    theme: Annotated[
        Literal["light", "dark", "print"] | None, auto(Literal["light", "dark", "print"])
    ] = setting(None, "`auto` is light, or dark on a dark background. `print` is greyscale.")
    colors: Colors = setting(Colors, "Colours by role: a CSS name or a quoted hex code.")
    font: str | None = setting(None, "An installed family or a font file; Lato by default.")
    notation: Literal["beta", "theta", "wb", "mb"] = setting(
        "beta", "β₀ and β₁, θ₀ and θ₁, w and b, or m and b."
    )
    numbers: Separators = setting(
        "1,234.5", "How numbers are written, by example: `'1.234,5'`.", validate_default=True
    )
    digits: int = setting(3, "Significant figures, as a rule.", ge=2, le=8)
    text_size: float = setting(1, "Scales all text.", ge=0.5, le=2)
    point_size: float = setting(1, "Scales all dots.", ge=0.1, le=4)


class Output(Section):
    formats: Annotated[list[Format] | None, one_or_more(Format), Distinct] = setting(
        None,
        "What to write: a GIF for an animation and a PNG for a still by default.",
        min_length=1,
    )
    size: Size = setting((1280, 720), "`[width, height]` in pixels, or a named size.")
    poster: Poster = setting(
        None, "What stills show: a beat's end, `first`, `last` or a share of the running time."
    )
    transparent: bool = setting(False, "Leave the background out of stills and frames.")
    max_size: Budget | None = setting(
        None, "The most that a GIF or a player may weigh, `1MB`; a GIF's pixels, `200Mpx`; or both."
    )


class Settings(Section):
    """Subclass this to give a scene settings of its own."""

    scene: str = setting(..., "The scene that tells the lesson.")
    title: Prose | None = setting(None, "The heading; the scene's own by default.")
    seed: int = setting(42, "Fixes every random draw and split.", ge=0, le=2**32 - 1)
    data: Data = setting(..., "Where the rows come from.")
    model: Models = setting(
        [],
        "The [model](models.md), in place of `data.x` and `data.y`; `fit` takes a list.",
        max_length=6,
    )
    language: Annotated[
        Language, BeforeValidator(lambda value: value, json_schema_input_type=str | Language)
    ] = setting(
        Language, "`de`, `es`, `en`, or a [language file](languages.md) with the keys below."
    )
    text: dict[str, Prose] = setting({}, "Replacements for the scene's sentences.")
    beats: dict[str, BeatEdit] = setting({}, "Changes to the story, by beat.")
    annotations: list[Annotation] = setting([], "Notes on the panels.", max_length=30)
    axes: dict[str, Axes] = setting({}, "Changes to the axes, by panel.")
    hide: Annotated[list[Part], one_or_more(Part)] = setting([], "Parts to leave out.")
    vary: dict[str, Any] = setting(
        {}, "One dotted key and a list of its values, each of which gets a figure.", max_length=1
    )
    animation: Animation = setting(Animation, "Pace and length.")
    style: Style = setting(Style, "The look.")
    output: Output = setting(Output, "The files.")

    #: Top-level keys whose values come from a bundled lesson.
    _lesson_keys: frozenset[str] = frozenset()

    def set_lesson_keys(self, keys: Iterable[str]) -> None:
        self._lesson_keys = frozenset(keys)

    def is_set_by_author(self, key: str) -> bool:
        """Return False for a default or a bundled lesson's value, which may adapt to the data."""
        return key in self.model_fields_set - self._lesson_keys

    def unused(self) -> Unused:
        """Keys that would have no effect if they were written, each with the reason."""
        data = self.data
        if data.file is None:
            for key in (
                "sheet",
                "separator",
                "encoding",
                "header",
                "transpose",
                "row_names",
                "summary_rows",
            ):
                yield ("data", key), "there is no data.file"
        elif is_workbook(data.file):
            for key in ("separator", "encoding"):
                yield ("data", key), "the file is a workbook"
        else:
            yield ("data", "sheet"), "the file is not a workbook"
        limited = {name for name in self.output.formats or ["gif"] if FORMATS[name].heeds_max_size}
        if not limited:
            yield ("output", "max_size"), "no format is a GIF or a player"
        elif limited == {"html"} and self.output.max_size and not self.output.max_size.bytes:
            yield ("output", "max_size"), "only a GIF's pixels are counted"
        if not any(FORMATS[name].can_be_transparent for name in self.output.formats or ["png"]):
            yield ("output", "transparent"), "only png, svg, pdf and frames can be transparent"
        for key in ("x", "y") if self.model else ():
            yield ("data", key), "the model names the columns"
        if self.animation.frames:
            yield ("animation", "speed"), "animation.frames fixes the length"
        if data.file is not None or data.table is not None:
            yield ("data", "n"), "the table gives the rows (data.where picks some)"
