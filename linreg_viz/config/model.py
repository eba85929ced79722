"""The `model` setting."""

from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator

from linreg_viz.config.section import Section, setting
from linreg_viz.config.values import Condition, Text


def _notation(text: Any) -> Any:
    from linreg_viz.config.notation import Notation  # It imports numpy.

    if not isinstance(text, str):
        raise ValueError("write a model as text, such as y ~ x + group")
    return Notation(text)


class Model(Section):
    formula: Annotated[Any, PlainValidator(_notation, json_schema_input_type=str)] = setting(
        ..., "In R's notation, such as `y ~ x * group`."
    )
    label: Text = setting("", "Its name in the figure.")
    where: Condition = setting(None, "Fit only the rows for which this formula is true.")
    weights: Condition = setting(None, "A formula for each row's weight.")


def _listed(given: Any) -> Any:
    """One model or several, each a formula or a mapping."""
    models = given if isinstance(given, list) else [given]
    return [{"formula": model} if isinstance(model, str) else model for model in models]


Models = Annotated[
    list[Model], BeforeValidator(_listed, json_schema_input_type=str | Model | list[str | Model])
]
