"""What a model says, in the data's units, and what changes from one model to the next."""

import math
from typing import Literal

import numpy as np

from linreg_viz.data.changes import Change
from linreg_viz.data.dataset import Variable
from linreg_viz.data.model import Contrast, FittedModel, Prediction
from linreg_viz.digits import count, number, p_value, per_cent, percent
from linreg_viz.drawing import equation, faults, units
from linreg_viz.drawing.picture import Picture, value_in_words
from linreg_viz.engine.regression import LEVEL, Estimate
from linreg_viz.markup import literal, tint
from linreg_viz.story.wording import Sentence, Wording

SENTENCES = {
    "line": "Least squares finds [the line](model) that comes closest to the points.",
    "curve": "Least squares finds [the curve](model) that comes closest to the points.",
    "pooled": "Least squares finds [one line](ink) for all the points together.",
    "subset_fit": "Least squares fits [the filled points](data), and ignores the hollow ones.",
    "lines": "The model fits one line for each value of {group}.",
    "means": "With only groups to go by, the model predicts [each group's mean](model).",
    "surface": "With two predictors, least squares finds [a surface](model) through the points.",
    "origin_line": "Least squares finds the closest [line through the origin](model).",
    "explains": "[The model](model) explains {share} of the variation in {target}.",
    "explains_mainly": (
        "[The model](model) explains {share} of the variation; its clearest term is {term}."
    ),
    "explains_nothing": "The model explains no more of {target} than chance would.",
    "each_unit": "Each extra {unit} goes with [{amount} {direction}](model) {target}, on average.",
    "each_doubling": "Each doubling of {feature} goes with [{amount} {direction}](model) {target}.",
    "power_law": "A power law: doubling {feature} goes with [{times} times](model) the {target}.",
    "no_clear_slope": "Any slope along {feature} could be [chance alone](error) ({p}).",
    "higher": "higher",
    "lower": "lower",
    "gap": "At the same {feature}, {group} is {amount} {direction} than {other}, on average.",
    "mean_gap": "{group} is {amount} {direction} than {other}, on average.",
    "no_gap": "Any difference by {group} could be [chance alone](error) ({p}).",
    "slopes_differ": "The slopes differ: {slope} for {group}, but {other_slope} for {other}.",
    "slopes_alike": "Any difference in slope by {group} could be [chance alone](error) ({p}).",
    "slope_depends": (
        "The slope of {feature} [depends on {other}](model): it runs from {low} to {high}."
    ),
    "adding": "Now add {terms} to the model.",
    "adding_slopes": "Now let the slope differ by {group}.",
    "adding_groups": "Now tell the points apart by {group}.",
    "removing": "Now take {terms} out of the model.",
    "through_origin": "Now force [the line](model) through the origin.",
    "logging": "Now put {names} on a log scale.",
    "leaving_out": "Now leave out [the hollow points](ink), and fit again.",
    "weighting": "Now give some rows more weight than others.",
    "another": "Now try {model}.",
    "another_on_rows": "Now try {model}, on {rows} rows.",
    "reverses": "[The slope reverses](error): {before} overall, but {after} {where}.",
    "flips": "[The slope reverses](error): it goes from {before} to {after}.",
    "forced": "[The origin forces the slope](error) from {before} to {after}: keep the intercept.",
    "needs_intercept": "[The origin forces this fit](error); the data call for an intercept.",
    "in_each_group": Sentence("within each group", also="group"),
    "with_terms": "with {terms} held",
    "range": "{low} to {high}",
    "dragged": "[{rows}](error) dragged the line: the slope goes from {before} to {after}.",
    "one_row": "One row",
    "some_rows": "{count} rows",
    "unmoved": "The slope [hardly moves](optimum): from {before} to {after}.",
    "cured_curve": "[The bend is gone](optimum): the residuals no longer follow a curve.",
    "cured_uneven_spread": "[The spread is even](optimum) now: the residuals no longer fan out.",
    "adds_nothing": "{terms} [adds nothing clear](error): so small a gain could be chance ({p}).",
    "caution": "Take care: [{fault}](error).",
    "fault_origin": "the data do not head for the origin",
    "predicts": "At {x}, we predict [{fit}](model), with [an interval of {low} to {high}](accent).",
    "extrapolates": "At {x} the model says [{fit}](model), but that is [beyond its data](error).",
    "held_gap": "All else equal, {group} is {amount} {direction} than {other}.",
    "each_unit_alone": (
        "All else equal, each extra {unit} goes with [{amount} {direction}](model) {target}."
    ),
    "each_doubling_alone": (
        "All else equal, doubling {feature} goes with [{amount} {direction}](model) {target}."
    ),
    "power_law_alone": (
        "All else equal, doubling {feature} goes with [{times} times](model) the {target}."
    ),
    "restoring": "Now fit all the points.",
    "surface_of_one": (
        "With one predictor, [the surface](model) tilts one way and is level the other."
    ),
    "predicted_as": "{response} = {value}",
    **equation.SENTENCES,
    **faults.SENTENCES,
}


def arrival(picture: Picture, say: Wording, is_surface: bool) -> str:
    """As the first model is drawn."""
    model = picture.model
    if is_surface or picture.is_strips:
        surface = "surface" if len(model.numbers) > 1 else "surface_of_one"
        return say(surface if is_surface else "means")
    if picture.group:
        return say("lines", group=say.mention("lines", picture.group))
    if not picture.fits_all_rows:
        return say("subset_fit")
    if model.shape_in(picture.x) == "curved":
        return say("curve")
    if not model.regression.is_centred:
        return say("origin_line")
    return say("pooled" if picture.is_among_groups else "line")


def reading(picture: Picture, say: Wording) -> str:
    model, x, group = picture.model, picture.x, picture.group
    if model.regression.misses_intercept:
        return say("needs_intercept")
    partners, shape = model.partners_of(x), model.shape_in(x)
    has_slope = shape in ("straight", "logged") and not picture.is_strips
    focus = find_focus(picture)
    if has_slope and partners == [group]:
        if group_contrast(picture, in_slope=True).p < LEVEL or not find_clearest_term(model):
            return _own_slopes(picture, say)
        focus = "other_term"
    if focus == "gap":
        return _gap(picture, say)
    if focus == "slope":
        return _slope(picture, say)
    if shape == "straight" and len(partners) == 1 and partners[0] in model.numbers:
        ends = [{partners[0].name: f(model.design.own[partners[0].name])} for f in (np.min, np.max)]
        if model.slope_change(x, *ends).is_clear and model.shape_in(partners[0]) != "curved":
            low, high = (number(model.slope(x, end).estimate, 2) for end in ends)
            names = {"feature": x, "other": partners[0]}
            mentions = {key: say.mention("slope_depends", v) for key, v in names.items()}
            return say("slope_depends", low=low, high=high, **mentions)
    key = "explains" if model.regression.f_p < LEVEL else "explains_nothing"
    target = (
        literal(model.notation.response.name) if model.log_base else say.mention(key, picture.y)
    )
    term = find_clearest_term(model) if focus == "other_term" else None
    return say(
        "explains_mainly" if term else key,
        share=percent(np.nan_to_num(model.regression.r2)),
        target=target,
        term=tint(literal(term or ""), "ink"),
    )


def find_focus(picture: Picture) -> Literal["gap", "slope", "other_term"] | None:
    """Return what the closing caption is about. It prefers a drawn effect that is significant."""
    model, x, group = picture.model, picture.x, picture.group
    p_values: dict[Literal["gap", "slope"], float] = {}
    if group and group in model.groups and not model.partners_of(group):
        p_values["gap"] = group_contrast(picture).p
    has_slope = model.shape_in(x) in ("straight", "logged") and not picture.is_strips
    if has_slope and not model.partners_of(x):
        p_values["slope"] = model.slope(x).p
    for focus, p in p_values.items():
        if p < LEVEL:
            return focus
    if p_values and len(model.design.inputs) > len(p_values) and find_clearest_term(model):
        return "other_term"
    return next(iter(p_values), None)


def find_clearest_term(model: FittedModel) -> str | None:
    """Return the term with the largest |t|, if it and the whole model are significant."""
    terms = dict(zip(model.names, model.regression.terms, strict=True))
    name = max(model.design.names, key=lambda name: np.nan_to_num(abs(terms[name].t)))
    return name if terms[name].is_clear and model.regression.f_p < LEVEL else None


def size_of(change: float, model: FittedModel, say: Wording) -> str:
    """A difference on the response's scale, without its sign: a percentage if that is logged."""
    if model.log_base:
        return per_cent(
            number(100 * abs(math.expm1(min(change * math.log(model.log_base), 700))), 2)
        )
    return units.difference(number(abs(change)), model.target, say)


def _direction(change: float, say: Wording) -> str:
    return say("higher" if change > 0 else "lower")


def _slope(picture: Picture, say: Wording) -> str:
    model, x = picture.model, picture.x
    slope, is_logged = model.slope(x), model.shape_in(x) == "logged"
    if slope.p >= LEVEL and (picture.held or not model.regression.r2 > 0.25):
        return say("no_clear_slope", feature=say.mention("no_clear_slope", x), p=p_value(slope.p))
    if (
        picture.is_straight
        and (simple := picture.equation(say))
        and model.design.names[0] == x.name
    ):
        return simple.in_words(model.regression.fit, even_if_flat=True)
    key = "each_unit" if not is_logged else "power_law" if model.log_base else "each_doubling"
    key += "_alone" * bool(picture.held)
    return say(
        key,
        unit=units.step(x, say, named=bool(picture.held)),
        feature=say.mention(key, x),
        target=say.mention(key, picture.y),
        amount=size_of(slope.estimate, model, say),
        direction=_direction(slope.estimate, say),
        times=number(float(model.unlogged(np.array(slope.estimate)))),
    )


def group_contrast(picture: Picture, in_slope: bool = False) -> Contrast:
    settings = [picture.setting(series) for series in picture.series]
    return picture.model.contrast(settings, picture.x if in_slope else None)


def _by_chance(key: str, p: float, picture: Picture, say: Wording) -> str:
    """Names the grouping, since another in the same model may matter."""
    return say(key, group=say.mention(key, picture.group or picture.x), p=p_value(p))


def _gap(picture: Picture, say: Wording) -> str:
    first, second, gap, p = group_contrast(picture)
    if not p < LEVEL:
        return _by_chance("no_gap", p, picture, say)
    is_adjusted = picture.x in picture.model.numbers
    return say(
        "held_gap" if picture.held else "gap" if is_adjusted else "mean_gap",
        feature=say.mention("gap", picture.x),
        group=picture.tinted_name(picture.series[second], say),
        other=picture.tinted_name(picture.series[first], say),
        amount=tint(size_of(gap.estimate, picture.model, say), "ink"),
        direction=_direction(gap.estimate, say),
    )


def _own_slopes(picture: Picture, say: Wording) -> str:
    model, x, contrast = picture.model, picture.x, group_contrast(picture, in_slope=True)
    if not contrast.p < LEVEL:
        return _by_chance("slopes_alike", contrast.p, picture, say)
    pair = picture.series[contrast.second], picture.series[contrast.first]
    slopes = [
        tint(_coefficient(model, x, model.slope(x, picture.setting(s))), s.role) for s in pair
    ]
    names = [picture.tinted_name(series, say) for series in pair]
    return say(
        "slopes_differ", slope=slopes[0], other_slope=slopes[1], group=names[0], other=names[1]
    )


def _coefficient(model: FittedModel, x: Variable, slope: Estimate) -> str:
    """As in the table, where a logged column's is not for a doubling."""
    bases = [
        f.log_base for f in model.notation.factors if f.log_base and x in model.design.columns_of(f)
    ]
    return number(slope.estimate * (math.log2(bases[0]) if bases else 1))


def action(before: Picture, after: Picture, change: Change, say: Wording) -> str:
    """As one model turns into the next."""
    logged = [after.x] * (after.x_is_log and before.x is after.x and not before.x_is_log)
    logged += [after.y] * bool(
        after.model.log_base and before.y is after.y and not before.model.log_base
    )
    same_columns = before.model.design.inputs.keys() == after.model.design.inputs.keys()
    is_same_model = change.same_response and not (change.added or change.removed)
    if not (change.same_rows or is_same_model):
        row_count = count(len(after.model.design.rows))
        return say("another_on_rows", model=tint(after.title(), "ink"), rows=row_count)
    if logged and same_columns:
        return say("logging", names=say.listing((say.mention("logging", v) for v in logged), 2))
    if change.same_response and not (change.added and change.removed):
        if "Intercept" in change.removed:
            is_plain = change.removed == ["Intercept"] and not after.model.regression.is_centred
            return say("through_origin") if is_plain else _another(after, say)
        same_others = {*after.held} <= {*before.held}
        if after.group and not before.group and change.added and same_others:
            return say("adding_groups", group=say.mention("adding_groups", after.group))
        if (
            after.group
            and after.model.partners_of(after.x) == [after.group]
            and len(change.added) == 1
        ):
            return say("adding_slopes", group=say.mention("adding_slopes", after.group))
        if terms := change.added or change.removed:
            return say("adding" if change.added else "removing", terms=_listed(terms, say))
        if change.left_out:
            return say("leaving_out")
        if not change.same_rows and after.fits_all_rows:
            return say("restoring")
        if after.model.design.weighting and not before.model.design.weighting:
            return say("weighting")
    return _another(after, say)


def _another(picture: Picture, say: Wording) -> str:
    return say("another", model=tint(picture.title(), "ink"))


def verdict(after: Picture, change: Change, say: Wording) -> str | None:
    """What changed, if that is more than the new model's own reading tells."""
    if change.verdict == "cured":
        return say(f"cured_{change.old.diagnosis.fault}")
    if change.verdict == "adds_nothing":
        return say("adds_nothing", terms=_listed(change.added, say), p=p_value(change.gain or 1))
    if change.verdict == "other" or not change.slopes:
        return None
    old, new = change.slopes
    texts = [_coefficient(change.new, change.x, s) for s in sorted(new, key=lambda s: s.estimate)]
    if after.group:
        where = say("in_each_group", group=say.mention("in_each_group", after.group))
    else:
        where = say("with_terms", terms=_listed(change.added, say))
    is_plain = change.verdict == "reverses" and not change.splits_a_pooled_line
    return say(
        "flips" if is_plain else change.verdict,
        before=tint(_coefficient(change.old, change.x, old), "ink"),
        after=tint(
            texts[0] if len(new) == 1 else say("range", low=texts[0], high=texts[-1]), "model"
        ),
        where=where,
        rows=say("one_row" if change.left_out == 1 else "some_rows", count=count(change.left_out)),
    )


def _listed(terms: list[str], say: Wording) -> str:
    return tint(say.listing(map(literal, terms), 2), "ink")


def fault(model: FittedModel, say: Wording) -> str:
    """Empty if the checks find none."""
    if model.diagnosis.fault == "none":
        return ""
    if model.diagnosis.fault == "curve" and model.regression.misses_intercept:
        return say("fault_origin")
    return faults.clause(model.diagnosis, model.data, say)


def prediction(picture: Picture, found: Prediction, asked: dict[str, float], say: Wording) -> str:
    def setting(name: str, value: float) -> str:
        variable = picture.model.design.inputs[name]
        if variable.levels or variable in picture.model.groups:
            name = literal(variable.name_of(value))
            return name if len(name) > 3 else f"{say.mention('predicts', variable)} {name}"
        text = value_in_words(variable, value)
        is_plain = len(asked) == 1 and (variable.unit or variable.clock)
        return text if is_plain else f"{say.mention('predicts', variable)} {text}"

    is_derived = picture.model.notation.response.formula and not picture.model.log_base
    if picture.group and picture.group.name in found.at:  # Which line it is on goes with it.
        asked = asked | {picture.group.name: found.at[picture.group.name]}
    fit, low, high = (number(value) for value in (found.fit, *found.prediction))
    return say(
        "extrapolates" if found.extrapolates else "predicts",
        x=say.listing((setting(*each) for each in asked.items() if each[0] in found.at), 3),
        fit=say("predicted_as", response=picture.y.label, value=fit)
        if is_derived
        else units.amount(fit, picture.y),
        low=low,
        high=high,
    )
