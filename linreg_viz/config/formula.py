"""The formula language: arithmetic on columns. It is interpreted here and never run as code."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from linreg_viz import limits
from linreg_viz.errors import FormulaError, shorten, suggest

_ONE_VALUE = "abs sqrt exp log log2 log10 sin cos tan tanh floor ceil sign"
FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    **{name: (1, getattr(np, name)) for name in _ONE_VALUE.split()},
    "mean": (1, np.nanmean),
    "std": (1, np.nanstd),
    "round": (2, lambda value, places=0: np.round(value, int(places))),
    "min": (2, lambda a, b=None: np.nanmin(a) if b is None else np.minimum(a, b)),
    "max": (2, lambda a, b=None: np.nanmax(a) if b is None else np.maximum(a, b)),
    "clip": (3, np.clip),
    "where": (3, np.where),
}
CONSTANTS = {"pi": np.pi, "e": np.e}


class Draw(NamedTuple):
    method: str
    parameters: tuple[str, ...]
    mean: Callable[..., Any]


DRAWS = {
    "uniform": Draw("uniform", ("low", "high"), lambda low, high: (low + high) / 2),
    "normal": Draw("normal", ("mean", "sd"), lambda mean, sd: mean),
    "lognormal": Draw("lognormal", ("mean", "sd"), lambda mean, sd: np.exp(mean + sd**2 / 2)),
    "laplace": Draw("laplace", ("mean", "scale"), lambda mean, scale: mean),
    "student_t": Draw("standard_t", ("df",), lambda df: 0 * df),
    "exponential": Draw("exponential", ("mean",), lambda mean: mean),
    "poisson": Draw("poisson", ("mean",), lambda mean: mean),
    "binomial": Draw("binomial", ("trials", "p"), lambda trials, p: trials * p),
    "randint": Draw("randint", ("low", "high"), lambda low, high: (low + high - 1) / 2),
}

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide, ast.Mod: np.mod, ast.Pow: np.power,
    ast.USub: np.negative, ast.UAdd: np.positive,
    ast.Not: np.logical_not, ast.And: np.logical_and, ast.Or: np.logical_or,
    ast.Eq: np.equal, ast.NotEq: np.not_equal, ast.Lt: np.less, ast.LtE: np.less_equal,
    ast.Gt: np.greater, ast.GtE: np.greater_equal,
}  # fmt: skip
_SYNTAX = (
    ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.Call, ast.Name, ast.Constant, ast.Load,
    *_OPERATORS,
)  # fmt: skip
_RESPELLED = {"^": "**", "−": "-", "×": "*", "\n": " ", "\xa0": " "}
#: A name with dots, as in `Sepal.Length`, unless it is called, as in `np.log(x)`.
_DOTTED_NAME = r"(?<![\w.])[^\W\d]\w*+\.[\w.]*+(?!\s*\()"
_RESPELLED_TOKEN = re.compile(
    rf"""`(?P<quoted>[^`]*)`|(?P<dotted>{_DOTTED_NAME})|"[^"]*"|'[^']*'|[\^−×\n\xa0]"""
)


@dataclass(frozen=True)
class Scope:
    """What a formula sees. Without `random`, each draw gives its mean."""

    rows: int
    numbers: Callable[[str], Any]
    comparable: Callable[[str, str], tuple[Any, Any]]
    is_dates: Callable[[str], bool]
    random: np.random.RandomState | None
    #: Where `mean(x)` and its like look, if not here: a model's own rows, while it predicts.
    whole: Scope | None = None


class Formula:
    def __init__(self, text: str) -> None:
        if len(text) > limits.FORMULA_CHARACTERS:
            raise FormulaError(f"a formula has at most {limits.FORMULA_CHARACTERS:,} characters")
        self.text = text
        self._quoted: dict[str, str] = {}
        source = _RESPELLED_TOKEN.sub(self._respell, text)
        try:
            self._tree = ast.parse(source.strip(), mode="eval").body
        except SyntaxError, ValueError, RecursionError, MemoryError:
            raise FormulaError(f"cannot read {shorten(text)}; {_syntax_hint(text)}") from None
        for node in ast.walk(self._tree):
            _check(node)

    def _respell(self, found: re.Match[str]) -> str:
        if not found.lastgroup:
            return _RESPELLED.get(found[0], found[0])
        alias = f"_quoted_{len(self._quoted)}"
        self._quoted[alias] = found[found.lastgroup]
        return f" {alias} "

    @property
    def names(self) -> set[str]:
        """Of the columns, constants and functions that it mentions."""
        found = (node.id for node in ast.walk(self._tree) if isinstance(node, ast.Name))
        return {self._quoted.get(name, name) for name in found}

    @property
    def steps(self) -> int:
        """How many times it passes over a column."""
        return sum(
            isinstance(node, ast.operator | ast.cmpop | ast.Call) for node in ast.walk(self._tree)
        )

    @property
    def depends_on_other_rows(self) -> bool:
        return any(map(_is_summary, ast.walk(self._tree))) or bool(self.names & {"row", "linspace"})

    @property
    def columns(self) -> list[str]:
        """The names that are not called, as they come in the text."""
        called = {id(node.func) for node in ast.walk(self._tree) if isinstance(node, ast.Call)}
        names = [n for n in ast.walk(self._tree) if isinstance(n, ast.Name) and id(n) not in called]
        names.sort(key=lambda node: node.col_offset)
        return list(dict.fromkeys(self._quoted.get(node.id, node.id) for node in names))

    @property
    def is_condition(self) -> bool:
        """Whether its value is true or false."""
        is_negation = isinstance(self._tree, ast.UnaryOp) and isinstance(self._tree.op, ast.Not)
        return is_negation or isinstance(self._tree, ast.Compare | ast.BoolOp)

    @property
    def is_random(self) -> bool:
        return any(_called(node) in (*DRAWS, "linspace") for node in ast.walk(self._tree))

    def evaluate(self, scope: Scope) -> Any:
        try:
            with np.errstate(all="ignore"):
                value = self._text if _makes_text(self._tree) else self._number
                return np.broadcast_to(value(self._tree, scope), scope.rows)
        except FormulaError:
            raise
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise FormulaError(f"cannot compute {shorten(self.text)}: {error}") from None

    def _text(self, node: ast.expr, scope: Scope) -> Any:
        if isinstance(node, ast.Constant) and _is_text(node):
            return np.array(node.value)
        if not (isinstance(node, ast.Call) and _makes_text(node)):
            raise FormulaError('where gives numbers or text, not both: where(x > 0, "yes", "no")')
        test, *choices = node.args
        return np.where(self._number(test, scope), *(self._text(each, scope) for each in choices))

    def _number(self, node: ast.expr, scope: Scope) -> Any:
        # Floats throughout: 9 ** 9 ** 9 overflows at once instead of running for ever.
        return np.asarray(self._value(node, scope), dtype=float)

    def _value(self, node: ast.expr, scope: Scope) -> Any:
        match node:
            case ast.Constant(value=str(text)):
                raise FormulaError(f'"{text}" is text; put backticks around a column\'s name')
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                return scope.numbers(self._quoted.get(name, name))
            case ast.UnaryOp(op=op, operand=operand):
                return _OPERATORS[type(op)](self._number(operand, scope))
            case ast.BinOp():
                return self._chain(node, scope)
            case ast.BoolOp(op=op, values=values):
                return reduce(_OPERATORS[type(op)], [self._number(v, scope) for v in values])
            case ast.Compare(left=left, ops=ops, comparators=others):
                nodes = [left, *others]
                # Each operand once, since it may be a random draw.
                operands = [
                    None if _is_text(n) or isinstance(n, ast.Name) else self._number(n, scope)
                    for n in nodes
                ]
                pairs = pairwise(zip(nodes, operands, strict=True))
                sides = [self._sides(a, b, scope) for a, b in pairs]
                tests = [_OPERATORS[type(op)](*pair) for op, pair in zip(ops, sides, strict=True)]
                return reduce(np.logical_and, tests)
        assert isinstance(node, ast.Call)
        if scope.whole and _is_summary(node):
            return self._value(node, scope.whole)
        name, arguments = _called(node), [self._number(arg, scope) for arg in node.args]
        if name in FUNCTIONS:
            return FUNCTIONS[name][1](*arguments)
        if name == "linspace":
            return np.linspace(float(arguments[0]), float(arguments[1]), scope.rows)
        if scope.random is None:
            return DRAWS[name].mean(*arguments)
        if name == "binomial":
            arguments[0] = arguments[0].astype(int)
        return getattr(scope.random, DRAWS[name].method)(*arguments, size=scope.rows)

    def _chain(self, node: ast.expr, scope: Scope) -> Any:
        """In a loop, since a long sum nests as deeply as it is long."""
        steps = []
        while isinstance(node, ast.BinOp):
            steps.append((_OPERATORS[type(node.op)], node.right))
            node = node.left
        value = self._number(node, scope)
        for operator, right in reversed(steps):
            value = operator(value, self._number(right, scope))
        return value

    def _sides(
        self, left: tuple[ast.expr, Any], right: tuple[ast.expr, Any], scope: Scope
    ) -> tuple[Any, ...]:
        """Each side is a node and its value, which is None for a name or a text."""
        match left[0], right[0]:
            case ast.Name(id=name), ast.Constant(value=str(text)):
                return scope.comparable(self._quoted.get(name, name), text)
            case ast.Name(id=name), ast.Constant(value=int(day)) if (
                day > 190_000 and scope.is_dates(name := self._quoted.get(name, name))
            ):
                return scope.comparable(name, str(day))
            case ast.Name(id=name), other if not any(
                isinstance(n, ast.Name) for n in ast.walk(other)
            ):
                if scope.is_dates(name := self._quoted.get(name, name)):
                    raise FormulaError(
                        f'{name} holds dates; compare it with one in quotes, like "2020-03-04"'
                    )
            case ast.Constant() | ast.BinOp(), ast.Name():
                return self._sides(right, left, scope)[::-1]
        return tuple(
            self._number(node, scope) if value is None else value for node, value in (left, right)
        )


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _makes_text(node: ast.AST) -> bool:
    choices = node.args[1:] if isinstance(node, ast.Call) and _called(node) == "where" else []
    return any(_is_text(choice) or _makes_text(choice) for choice in choices)


def _is_summary(node: ast.AST) -> bool:
    """Whether it makes one number of a whole column."""
    is_unary = isinstance(node, ast.Call) and len(node.args) == 1
    return is_unary and _called(node) in ("mean", "std", "min", "max")


def _called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _check(node: ast.AST) -> None:
    if isinstance(node, ast.BitAnd | ast.BitOr):
        raise FormulaError('write "and" or "or" between conditions')
    listed = isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn)
    if listed or (
        isinstance(node, ast.BoolOp) and any(isinstance(v, ast.Constant) for v in node.values)
    ):
        raise FormulaError("write each comparison in full, as in a == 1 or a == 2")
    if isinstance(node, ast.Tuple):
        raise FormulaError(
            "write numbers without commas (5000, 0.5), and a list of values inside [ ]"
        )
    odd_constant = isinstance(node, ast.Constant) and not isinstance(node.value, int | float | str)
    if odd_constant or not isinstance(node, _SYNTAX):
        raise FormulaError(
            "a formula holds only numbers, columns, arithmetic, comparisons and functions such "
            "as log(x); put backticks around a name with a space"
        )
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        raise FormulaError(f"write a function's name alone, as in {node.func.attr}(x)")
    if isinstance(node, ast.Call):
        _check_call(_called(node), len(node.args))


def _check_call(name: str, count: int) -> None:
    exact = {n: draw.parameters for n, draw in DRAWS.items()} | {"linspace": ("first", "last")}
    if name in exact and count != len(exact[name]):
        raise FormulaError(f"write {name}({', '.join(exact[name])})")
    if name in FUNCTIONS:
        most = FUNCTIONS[name][0]
        if not (1 if most < 3 else most) <= count <= most:
            raise FormulaError(f"{name} takes {most} value{'s' * (most > 1)}, not {count}")
    elif name not in exact:
        advice = suggest(name, [*FUNCTIONS, *exact]) if name else "write * to multiply"
        raise FormulaError(f"{name or 'this'} is not a function; {advice}")


def _syntax_hint(text: str) -> str:
    if re.search(r"(?<![\"'])\b\d{4}-\d\d-\d\d", text):
        return 'put a date in double quotes, as in "2024-12-01"'
    if text.count("(") != text.count(")"):
        return "its brackets do not match (inside { } or [ ], put a formula in quotes)"
    if re.search(r"[“”‘’]|[=!]= *[^\W\d]\w* +\w+ *$", text):
        return 'put text in straight quotes, as in name == "ford pinto"'
    if re.search(r"[^=<>!]=[^=]", text):
        return "write == to compare"
    if re.search(r"\b\d+ ?[a-df-zA-Z(]", text):
        return "write * to multiply, as in 2 * x"
    return "check its operators, and put backticks around a name with spaces"
