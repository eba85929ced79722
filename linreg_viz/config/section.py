"""How a group of settings is declared."""

from typing import Any, get_origin

from pydantic import BaseModel, ConfigDict, Field, model_validator

from linreg_viz.config.nodes import Blank


def setting(default: Any, description: str, **bounds: Any) -> Any:
    """Declare a setting. Give `...` if it is required, or a class for a nested section."""
    if isinstance(default, type):
        return Field(default_factory=default, description=description, **bounds)
    return Field(default, description=description, **bounds)


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _skip_blank_sections(cls, given: Any) -> Any:
        """A section whose lines are all commented out is as good as left out."""
        if not isinstance(given, dict):
            return given
        sections = {
            name
            for name, field in cls.model_fields.items()
            if field.default_factory
            or get_origin(field.annotation) is dict
            or name == "annotations"
        }
        return {k: v for k, v in given.items() if not (v is Blank and k in sections)}
