"""The author's keys for beats, annotations and axes."""

from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from linreg_viz.config.section import Section, setting
from linreg_viz.config.values import Condition, Position, Prose, auto, one_or_more

Part = Literal[
    "title", "caption", "credit", "equation", "readouts", "residuals", "trail", "labels", "grid",
    "checks",
]  # fmt: skip
Role = Literal["ink", "muted", "data", "model", "error", "optimum", "accent"]
Positions = Annotated[list[Position], one_or_more(float | str)]


class BeatEdit(Section):
    say: Prose | None = setting(None, "A caption of your own.")
    ask: Prose | None = setting(None, "A question, shown as a pause before the beat.")
    skip: bool = setting(False, "Jump to the beat's end.")
    seconds: float | None = setting(None, "Its exact length; motion scales to fit.", gt=0, le=600)

    @model_validator(mode="before")
    @classmethod
    def _is_no_bare_word(cls, given: Any) -> Any:
        if isinstance(given, str):
            raise ValueError("write {say: your caption}, or {skip: true}")
        return given


class Annotation(Section):
    text: Prose = setting("", "What it says. With no place given, it takes an empty spot.")
    row: Condition = setting(None, "Point at the rows for which this formula is true.")
    point: list[Position] = setting([], "Point at `[x, y]`.", min_length=2, max_length=2)
    x: Positions = setting([], "A rule at this x; a pair shades a range.", max_length=2)
    y: Positions = setting([], "A rule at this y; a pair shades a range.", max_length=2)
    panel: str | None = setting(None, "The panel's name; the first by default.")
    since: str | None = setting(None, "The beat in which it arrives.", alias="from")
    until: str | None = setting(None, "The last beat in which it shows.")
    color: Role = setting("ink", "The role whose colour it takes.")

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        given = [key for key in ("row", "point", "x", "y") if getattr(self, key)]
        if given == ["x", "y"]:
            raise ValueError("for a point write point: [x, y]; for two rules, two annotations")
        if len(given) > 1:
            raise ValueError(f"give one place, not {' and '.join(given)}")
        if not (self.text or given):
            raise ValueError("give it text, or a place: row, point, x or y")
        return self


class Axis(Section):
    limits: list[Annotated[Position | None, auto(float | str)]] = setting(
        [None, None], "`[low, high]`; either may be `auto`.", min_length=2, max_length=2
    )
    ticks: list[Position] | None = setting(None, "Where the ticks lie.", max_length=50)
    scale: Literal["linear", "log"] | None = setting(None, "The scene's own by default.")
    label: Prose | None = setting(None, "The axis's name.")


class Axes(Section):
    x: Axis = setting(Axis, "The horizontal axis.")
    y: Axis = setting(Axis, "The vertical axis, with the same keys.")

    @model_validator(mode="before")
    @classmethod
    def _is_under_a_panel(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.keys() & Axis.model_fields.keys():
            raise ValueError("name the panel and then the axis, as in axes: {fit: {x: {…}}}")
        return given
