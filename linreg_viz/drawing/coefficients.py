"""A model's coefficients, as a table and in words."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from linreg_viz.data.changes import Change
from linreg_viz.data.model import FittedModel
from linreg_viz.digits import Digits, count, number, p_number, p_value
from linreg_viz.drawing.picture import Picture
from linreg_viz.drawing.table import Cell, table_view
from linreg_viz.markup import literal, tint
from linreg_viz.page.plot import LETTER_WIDTH, View
from linreg_viz.story.wording import Wording

SENTENCES = {
    "intercept": "Intercept",
    "estimate": "Estimate",
    "se": "SE",
    "p": "p",
    "r2": "R²",
    "uncentred_r2": "Uncentred R²",
    "rows": "Rows",
    "more_terms": "and {count} more",
    "term_clear": (
        "{term}: {estimate} is {t} standard errors from 0, [too far for chance](optimum)."
    ),
    "term_unclear": (
        "{term}: {estimate} could be [chance alone](error), given its standard error ({p})."
    ),
    "term_exact": "{term}: {estimate} has no standard error, since the fit is exact.",
    "t": "t",
    "rse": "Residual SE",
    "f": "F",
}
MOST_ROWS = 10


def scores(pictures: Sequence[Picture], say: Wording) -> list[tuple[str, str]]:
    """The name and the value of the one number that sums up each one's model."""
    models = [picture.model for picture in pictures]
    changes = (Change(a.model, b.model, b.x) for a, b in pairwise(pictures))
    kinds = {model.regression.is_centred for model in models}
    # An uncentred R² would seem to beat a centred one.
    if len(kinds) > 1 and all(change.same_data for change in changes):
        return [_rse(model, say) for model in models]
    return [_r2(model, say) for model in models]


def _r2(model: FittedModel, say: Wording) -> tuple[str, str]:
    fit = model.regression
    return say("r2" if fit.is_centred else "uncentred_r2"), Digits.of_shares()(fit.r2)


def _rse(model: FittedModel, say: Wording) -> tuple[str, str]:
    return say("rse"), number(model.regression.rse)


def coefficients_view(
    model: FittedModel, score: tuple[str, str], say: Wording, lit: Mapping[int, str], in_full: bool
) -> View:
    """`lit` names the beat in which each term, by its place, is under discussion."""
    fit, heads = model.regression, ["estimate", "se", *["t"] * in_full, "p"]
    rows = [[Cell(), *(Cell(say(head), "muted") for head in heads)]]
    for name, term in [*zip(model.names, fit.terms, strict=True)][:MOST_ROWS]:
        # An estimate and its error end at the same place, with two figures of the error.
        places = max(Digits.like(term.estimate).decimals, Digits.like(term.se or 1, 2).decimals)
        digits = Digits(min(places, Digits.like(term.se or term.estimate, 4).decimals), most=7)
        texts = {
            "estimate": digits(term.estimate),
            "se": digits(term.se),
            "t": Digits(2)(term.t),
            "p": p_number(term.p),
        }
        title = say("intercept") if name == "Intercept" else literal(name)
        rows.append([Cell(title), *(Cell(texts[head]) for head in heads)])
    if (more := len(model.names) - MOST_ROWS) > 0:
        rows.append([Cell(say("more_terms", count=count(more)), "muted"), *[Cell()] * len(heads)])
    summary = [_r2(model, say), _rse(model, say), (say("f"), number(fit.f))] if in_full else [score]
    summary.append((say("rows"), count(model.data.rows)))
    for index, (name, text) in enumerate(summary):
        blanks = [Cell()] * (len(heads) - 1)
        rows.append([Cell(name, "muted", gap=0.5 * (not index)), Cell(text, bold=True), *blanks])
    view = table_view("table", rows, align=1, lit={place + 1: beat for place, beat in lit.items()})
    longest = [max(len(str(cell.words)) for cell in column) for column in zip(*rows, strict=True)]
    return view.but(narrowest=sum(0.9 * LETTER_WIDTH * (min(length, 18) + 2) for length in longest))


def term_in_words(model: FittedModel, place: int, say: Wording) -> str:
    term = model.regression.terms[place]
    return say(
        "term_exact" if not term.se else "term_clear" if term.is_clear else "term_unclear",
        term=tint(literal(model.names[place]), "accent"),
        estimate=number(term.estimate),
        t=number(abs(term.t), 2),
        p=p_value(term.p),
    )
