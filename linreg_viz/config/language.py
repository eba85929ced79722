"""A language: its sentences, plurals, dates and numbers. The defaults are English."""

import re
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from linreg_viz.config.formula import Formula, Scope
from linreg_viz.config.section import Section, setting
from linreg_viz.config.values import Condition, Separators, Text

MONTHS = "January February March April May June July August September October November December"


def _form_for(plural: Formula, n: float) -> int:
    scope = Scope(1, lambda _: np.array([n]), lambda a, b: (n, n), lambda _: False, None)
    return int(np.nan_to_num(np.clip(plural.evaluate(scope)[0], 0, 9)))


def _of_n_alone(plural: Formula) -> Formula:
    if plural.columns not in ([], ["n"]) or plural.is_random:
        raise ValueError("write a formula of n alone, such as n != 1")
    _form_for(plural, 1)
    return plural


def _date_pattern(pattern: str) -> str:
    if set(re.findall(r"\{(.*?)\}", pattern)) - {"year", "month", "mm", "day", "dd"}:
        raise ValueError("use only {year}, {month}, {mm}, {day} and {dd}")
    return pattern


def _example(example: str) -> str:
    if "12" not in example:
        raise ValueError("write it with the number 12, as in '12 %' or '12 €'")
    return example.replace(" ", "\N{NO-BREAK SPACE}")


DatePattern = Annotated[Text, AfterValidator(_date_pattern)]


class Language(Section):
    code: str = setting("en", "Its tag, for browsers and screen readers.", max_length=35)
    numbers: Separators | None = setting(None, "What `style.numbers` is by default.")
    percent: Annotated[Text, AfterValidator(_example)] = setting(
        "12%", "Twelve per cent, as an example."
    )
    money: Annotated[Text, AfterValidator(_example)] = setting(
        "€12", "Twelve euros, as an example."
    )
    plural: Annotated[Condition, AfterValidator(_of_n_alone)] = setting(
        None, "Which form of `{rows|row|rows}` a number n takes, from 0; `n != 1` by default."
    )
    lowercase: bool = setting(True, "Whether a label loses its capital within a sentence.")
    singulars: dict[str, Text] = setting({}, "Of units, for sentences about one of them.")
    months: list[Text] = setting(
        [], "Their names, which files may use.", min_length=12, max_length=12
    )
    short_months: list[Text] = setting(
        [], "As `{month}` writes them.", min_length=12, max_length=12
    )
    month_format: DatePattern = setting("{year}-{mm}", "A month on an axis.")
    day_format: DatePattern = setting("{year}-{mm}-{dd}", "A day; `{day}` has no leading zero.")
    sentences: dict[str, Text] = setting({}, "Each English sentence, and its translation.")

    def form_for(self, n: float) -> int:
        return _form_for(self.plural, n) if self.plural else int(n != 1)

    def date(self, iso: str) -> str:
        """From 2020-03 or 2020-03-05. A year alone and a time of day stay as they are."""
        if not (found := re.match(r"(\d{4})-(\d\d)(?:-(\d\d))?", iso)):
            return iso
        year, mm, dd = found.groups("")
        month = (self.short_months or self.months or MONTHS.split())[int(mm) - 1]
        parts = {"year": year, "mm": mm, "month": month, "dd": dd, "day": dd.lstrip("0")}
        pattern = self.day_format if dd else self.month_format
        return re.sub(r"\{(\w+)\}", lambda name: parts[name[1]], pattern) + iso[found.end() :]
