"""Checks a tree against a scene's settings, and words each failure as advice."""

import re
from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from linreg_viz.config.nodes import Blank, Node
from linreg_viz.errors import KeyPath, Problem, shorten, suggest

WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text (in quotes if it starts with a bracket)",
    "list": "a list, such as [a, b]",
    "dict": "indented lines of key: value",
    "model": "indented lines of key: value",
}
ANY_NAME = "*"
BOUNDS = {"ge": "at least", "gt": "more than", "le": "at most", "lt": "less than"}


def validate[M: BaseModel](tree: Node, model: type[M], problems: list[Problem]) -> M | None:
    try:
        return model.model_validate(tree.plain())
    except ValidationError as failure:
        problems += [Problem(_advice(error, model), error["loc"]) for error in failure.errors()]
        return None


def _advice(error: ErrorDetails, model: type[BaseModel]) -> str:
    kind, given, context = error["type"], error["input"], error.get("ctx", {})
    if kind == "extra_forbidden":
        return f"unknown key; {_nearest_key(error['loc'], model)}"
    if kind == "missing":
        hint = ", as in data: {file: my.csv}" if error["loc"] == ("data",) else ""
        return f"this key is required; add it{hint}"
    if given is Blank:
        return "this key has no value; write one, or remove the line"
    if kind == "value_error":
        return str(context["error"])
    if kind == "literal_error":
        choices = re.findall(r"'([^']+)'", context["expected"])
        return f"{_quote(given)} is not known; {suggest(str(given), choices)}"
    for bound, words in BOUNDS.items():
        if bound in context:
            return f"{_quote(given)} is out of range; write {words} {context[bound]:,.12g}"
    if "max_length" in context:
        unit = "characters" if isinstance(given, str) else "entries"
        return f"this is too long; the limit is {context['max_length']:,} {unit}"
    if "min_length" in context:
        return f"list at least {context['min_length']}"
    if isinstance(given, str) and re.fullmatch(r"-?\d+,\d+", given):
        return f"write {given.replace(',', '.')}, with a decimal point"
    wanted = WANTED.get(kind.partition("_")[0])
    return f"write {wanted}, not {_quote(given)}" if wanted else error["msg"]


def _quote(given: Any) -> str:
    if isinstance(given, list | dict):
        return "a list" if isinstance(given, list) else "keys and values"
    return shorten(str(given))


def _nearest_key(key: KeyPath, model: type[BaseModel]) -> str:
    *parents, name = [step for step in key if isinstance(step, str)]
    known = list(_keys(model))
    siblings = [path[-1] for path in known if _is_under(path[:-1], parents)]
    homes = [path for path in known if path[-1] == name and ANY_NAME not in path]
    if homes and not any(isinstance(step, int) for step in key) and len(parents) < 2:
        section = ".".join(homes[0][:-1])
        return f"it belongs under {section}" if section else "it belongs at the top, unindented"
    return suggest(name, siblings if parents else [*siblings, "extends"])


def _is_under(path: tuple[str, ...], parents: list[str]) -> bool:
    pairs = zip(path, parents, strict=False)
    return len(path) == len(parents) and all(own in (given, ANY_NAME) for own, given in pairs)


def _keys(annotation: Any, parents: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for inner in get_args(annotation):
        yield from _keys(inner, (*parents, ANY_NAME) if get_origin(annotation) is dict else parents)
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            if field.description:
                yield (*parents, field.alias or name)
                yield from _keys(field.annotation, (*parents, name))
