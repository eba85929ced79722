"""Parses R's notation for models, as in `log(y) ~ x * group`. It is never run as code."""

import math
import re
from dataclasses import dataclass, field
from itertools import product

from linreg_viz import limits
from linreg_viz.config.formula import Formula
from linreg_viz.errors import FormulaError, shorten

LOG_BASES = {"log": math.e, "log2": 2.0, "log10": 10.0}
#: What to write in place of R functions that are not implemented.
HINTS = {
    "scale": "to standardise, write I((x - mean(x)) / std(x))",
    "relevel": "the baseline is the first level in sorted order; rename it under data.columns",
}
CATEGORICAL_FUNCTIONS = ("C", "factor", "as.factor")

_NAME = r"`[^`]+`|[^\W\d][\w. ]*"
_POWER = r"\^|\*\*"
_POLY_ARGUMENTS = re.compile(
    r"(.+?)\s*,\s*(?:degree\s*=\s*)?(\d+)(?:\s*,\s*raw\s*=\s*(T|TRUE|True|F|FALSE|False))?"
)


@dataclass(frozen=True)
class Factor:
    """A column, or a formula of columns. Two factors are equal if they have the same name."""

    name: str
    #: None for a bare column.
    formula: Formula | None = field(default=None, compare=False)
    #: Written `C(…)`: its numbers are codes for groups.
    is_coded: bool = False
    #: If above zero, it is the orthogonal polynomial of this degree in the value of `formula`.
    orthogonal_degree: int = 0
    #: For `poly(…)`, which crosses as one factor: the factor for each degree.
    components: tuple[Factor, ...] = field(default=(), compare=False)

    @property
    def columns(self) -> list[str]:
        return self.formula.columns if self.formula else [self.name]

    @property
    def log_base(self) -> float | None:
        """The base, if the factor is just the logarithm of one column."""
        function, _, rest = self.name.partition("(")
        is_plain = self.formula and self.columns == [rest[:-1]]
        return LOG_BASES.get(function) if is_plain else None

    @property
    def is_condition(self) -> bool:
        return bool(self.formula and self.formula.is_condition and not self.orthogonal_degree)

    def negate(self) -> Factor:
        """Return the indicator of the rows for which this condition is false."""
        assert self.formula
        return Factor(f"{self.name}[FALSE]", Formula(f"not ({self.formula.text})"))


#: A product of factors.
Term = tuple[Factor, ...]


class Notation:
    def __init__(self, text: str) -> None:
        if len(text) > limits.FORMULA_CHARACTERS:
            raise FormulaError(f"a model has at most {limits.FORMULA_CHARACTERS:,} characters")
        self.text = " ".join(text.split())
        sides = re.split(r"~(?=(?:[^`]*`[^`]*`)*[^`]*$)", self.text.replace("−", "-"))
        if len(sides) != 2 or not all(side.strip() for side in sides):
            raise FormulaError("write the response, a tilde and the terms, as in y ~ x + group")
        parser = _TermParser(sides[1])
        try:
            self.response = _parse_operand(sides[0].strip())
            terms = parser.parse()
        except RecursionError:
            raise FormulaError("its brackets nest too deeply") from None
        self.has_intercept = parser.has_intercept
        self.terms = _expand_polynomials(sorted(terms, key=len))
        if not self.terms:
            raise FormulaError("name a column on the right, as in y ~ x")
        if shared := set(self.response.columns) & set(self.columns):
            raise FormulaError(f"{min(shared)} is on both sides; use it on one")

    @classmethod
    def of(cls, y: str, x: list[str]) -> Notation:
        """Return the sum of the columns `x`, whatever characters their names have."""
        notation = cls("y ~ x")
        notation.text = f"{y} ~ {' + '.join(x)}"
        notation.response, notation.terms = Factor(y), [(Factor(name),) for name in x]
        return notation

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def columns(self) -> list[str]:
        """The columns on the right of the tilde."""
        return list(dict.fromkeys(name for factor in self.factors for name in factor.columns))


def _parse_operand(text: str) -> Factor:
    """Parse the response or the first argument of `poly`, where arithmetic needs no `I(…)`."""
    if re.fullmatch(_NAME, text):
        return Factor(text.strip("`"))
    call = re.fullmatch(r"(\w+)(\(.*\))", text)
    if not (call and _find_closing_bracket(call[2]) == len(call[2]) - 1):
        return _make_computed(text)
    function, argument = call[1], call[2][1:-1].strip()
    return _parse_operand(argument) if function == "I" else _make_call(function, argument)


def _find_closing_bracket(text: str) -> int:
    """Return the index of the bracket that closes the one at the start of `text`."""
    depth = 0
    for match in re.finditer(r"""`[^`]*`|"[^"]*"|'[^']*'|[()]""", text):
        depth += {"(": 1, ")": -1}.get(match[0], 0)
        if not depth:
            return match.start()
    raise FormulaError("its brackets do not match (inside [ ] or { }, put a model in quotes)")


def _make_computed(source: str) -> Factor:
    formula = Formula(source)
    if formula.is_random:
        raise FormulaError(f"{shorten(source)} draws new values; put that under data.columns")
    name = re.sub(rf"\s*({_POWER})\s*", "^", source.strip()).replace("`", "")
    return Factor(re.sub(r"\(\s+", "(", re.sub(r"\s+\)", ")", name)), formula)


def _make_call(function: str, argument: str) -> Factor:
    if function in HINTS:
        raise FormulaError(HINTS[function])
    needs_backticks = re.fullmatch(_NAME, argument) and not argument.startswith("`")
    source = f"`{argument}`" if needs_backticks else argument
    return _make_computed(f"{function}({source})")


def _make_arithmetic(source: str) -> Factor:
    """Return the factor for `I(source)`. `I(a^2)` is the same factor as `a^2`."""
    factor = _make_computed(source)
    is_power = re.fullmatch(rf"({_NAME})\^\d+", factor.name)
    return factor if is_power else Factor(f"I({factor.name})", factor.formula)


def _make_categorical(function: str, argument: str) -> Factor:
    if re.fullmatch(_NAME, argument):
        return Factor(argument.strip("`"), is_coded=True)
    if "," not in argument and (factor := _make_arithmetic(argument)).is_condition:
        return factor
    raise FormulaError(f"write {function}(column), with just a column's name")


def _get_source(factor: Factor) -> str:
    return f"({factor.formula.text})" if factor.formula else f"`{factor.name}`"


def _make_power(base: Factor, exponent: str) -> Factor:
    if float(exponent) == 1:
        return base
    return Factor(f"{base.name}^{exponent}", Formula(f"{_get_source(base)} ** {exponent}"))


def _make_polynomial(arguments: str) -> Factor:
    match = _POLY_ARGUMENTS.fullmatch(arguments)
    if not (match and 1 <= int(match[2]) <= limits.DEGREE):
        raise FormulaError(
            f"write poly(x, 3) or poly(x, 3, raw=FALSE), with a degree from 1 to {limits.DEGREE}"
        )
    base, degrees = _parse_operand(match[1]), range(1, int(match[2]) + 1)
    name = f"poly({base.name}, {match[2]})"
    if (match[3] or "").startswith("F"):
        formula = Formula(_get_source(base))
        components = [Factor(f"{name}{n}", formula, orthogonal_degree=n) for n in degrees]
    else:
        components = [_make_power(base, str(degree)) for degree in degrees]
    return Factor(name, components=tuple(components))


def _expand_polynomials(terms: list[Term]) -> list[Term]:
    """Replace each term that has a `poly(…)` by one term for each of its degrees."""
    expanded: list[Term] = []
    for term in terms:
        products: list[Term] = [()]
        for factor in term:
            # The first power of `poly(a, 2):a` must not merge with `a`.
            components = [
                _make_arithmetic(_get_source(each)) if each in term else each
                for each in factor.components
            ]
            products = _cross_terms(products, [(each,) for each in components or [factor]])
        expanded = _join_terms(expanded, products)
    return expanded


def _cross_terms(left: list[Term], right: list[Term]) -> list[Term]:
    if len(left) * len(right) > limits.FEATURES:
        raise FormulaError(f"a model has at most {limits.FEATURES} terms; use fewer")
    return _join_terms([], [tuple(dict.fromkeys(a + b)) for a, b in product(left, right)])


def _join_terms(left: list[Term], right: list[Term]) -> list[Term]:
    """Return the union. `a:b` equals `b:a`, and the first spelling is kept."""
    first_spellings = {frozenset(term): term for term in reversed(left + right)}
    return [first_spellings[key] for key in dict.fromkeys(map(frozenset, left + right))]


def _merge_factors(terms: list[Term]) -> list[Term]:
    """Return the single interaction of every factor in `terms`."""
    return [tuple(dict.fromkeys(factor for term in terms for factor in term))]


class _TermParser:
    """Recursive descent with R's precedence, from the lowest: `+ -`, `* /`, `%in%`, `:`, `^`."""

    def __init__(self, text: str) -> None:
        self._remaining = text.strip()
        #: As in R, a 0 or a 1 sets this for the whole model, even from inside brackets.
        self.has_intercept = True
        self._is_subtracting = False

    def parse(self) -> list[Term]:
        terms = self._parse_sum()
        if self._remaining:
            raise self._make_syntax_error()
        return terms

    def _consume(self, pattern: str) -> str:
        if not (match := re.match(pattern, self._remaining)):
            return ""
        self._remaining = self._remaining[match.end() :].lstrip()
        return match[0].strip()

    def _parse_sum(self) -> list[Term]:
        terms: list[Term] = []
        sign = self._consume(r"[-+]") or "+"
        while sign:
            if sign == "+":
                terms = _join_terms(terms, self._parse_summand())
            else:
                self._is_subtracting = not self._is_subtracting
                removed = set(map(frozenset, self._parse_summand()))
                self._is_subtracting = not self._is_subtracting
                terms = [term for term in terms if frozenset(term) not in removed]
            sign = self._consume(r"[-+]")
        return terms

    def _parse_summand(self) -> list[Term]:
        if constant := self._consume(r"[01](?![\w.]|\s*[*:^/%])"):
            self.has_intercept = (constant == "1") != self._is_subtracting
            return []
        terms = self._parse_nesting()
        while operator := self._consume(r"\*(?!\*)|/"):
            right = self._parse_nesting()
            if operator == "*":
                terms = _join_terms(_join_terms(terms, right), _cross_terms(terms, right))
            else:
                terms = _join_terms(terms, _cross_terms(_merge_factors(terms), right))
        return terms

    def _parse_nesting(self) -> list[Term]:
        terms = self._parse_interaction()
        while self._consume("%in%"):
            terms = _cross_terms(terms, _merge_factors(self._parse_interaction()))
        return terms

    def _parse_interaction(self) -> list[Term]:
        terms = self._parse_atom()
        while self._consume(":"):
            terms = _cross_terms(terms, self._parse_atom())
        return terms

    def _parse_atom(self) -> list[Term]:
        if self._consume(r"\("):
            return self._parse_brackets()
        if not (name := self._consume(_NAME)):
            raise self._make_syntax_error()
        is_call = self._remaining.startswith("(") and not name.startswith("`")
        factor = self._parse_call(name) if is_call else Factor(name.strip("`"))
        if self._consume(_POWER):
            if factor.components or not (exponent := self._consume(r"-?\d+(\.\d+)?")):
                raise self._make_syntax_error()
            factor = _make_power(factor, exponent)
        return [(factor,)]

    def _parse_brackets(self) -> list[Term]:
        terms = self._parse_sum()
        if not self._consume(r"\)"):
            raise self._make_syntax_error()
        if not self._consume(_POWER):
            return terms
        if len(terms) < 2 or not (order := self._consume(r"[1-9](?![\d.])")):
            raise FormulaError("for a power of some arithmetic, write I((a + b)^2)")
        crossed = terms
        for _ in range(int(order) - 1):
            crossed = _join_terms(crossed, _cross_terms(crossed, terms))
        return crossed

    def _parse_call(self, function: str) -> Factor:
        end = _find_closing_bracket(self._remaining)
        arguments = self._remaining[1:end].strip()
        self._remaining = self._remaining[end + 1 :].lstrip()
        if function in CATEGORICAL_FUNCTIONS:
            return _make_categorical(function, arguments)
        if function == "poly":
            return _make_polynomial(arguments)
        return _make_arithmetic(arguments) if function == "I" else _make_call(function, arguments)

    def _make_syntax_error(self) -> FormulaError:
        if self._remaining.startswith("."):
            return FormulaError("list the columns in place of the dot")
        cause = "it ends too soon"
        if self._remaining:
            cause = f"cannot read {shorten(self._remaining, 30)}"
        return FormulaError(
            f"{cause}; join terms with + * or :, put arithmetic inside I(…), and put backticks "
            "around a name with other signs"
        )
