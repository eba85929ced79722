"""Places where YAML reads something other than what people mean, and what to write instead."""

import re
from itertools import pairwise

import yaml

from linreg_viz.errors import KeyPath

PROSE_KEYS = {"title", "text", "labels", "label", "source"}
QUOTE_COMMAS = "a comma inside { } or [ ] starts a new entry; put the value in quotes"


def in_scalar(node: yaml.ScalarNode, key: KeyPath) -> str | None:
    source, start, end = (
        node.start_mark.buffer or "",
        node.start_mark.index,
        node.end_mark.index,
    )
    if node.style == '"':
        raw = source[start:end].replace("\\\\", "")
        newline_is_meant = "file" not in key and not re.search(r"\$[^$]*\\n[a-z][^$]*\$", raw)
        if escape := re.search(r"\\[abefrtvLNP0]" if newline_is_meant else r"\\[a-zA-Z]", raw):
            return f"in double quotes {escape[0]} is a control character; use single quotes"
    elif not node.style:
        after = source[end : end + 80]
        if not node.value and (lost := re.match(r" +(#\w+)", after)):
            return f"YAML reads {lost[1]} as a comment; put it in quotes: '{lost[1]}'"
        if PROSE_KEYS.intersection(key) and (lost := re.match(r" (#\d+)", after)):
            return f"YAML drops everything from {lost[1]} on; put the whole text in quotes"
        if re.fullmatch("[“‘].*[”’]", node.value) and not PROSE_KEYS.intersection(key):
            return "these are a word processor's curly quotes; use straight quotes"
    return None


def in_braces(name: yaml.ScalarNode, value: yaml.Node) -> str | None:
    has_no_colon = value.start_mark.index <= name.end_mark.index and value.value == ""
    if has_no_colon and ":" in name.value:
        return f"put a space after the colon in {name.value}"
    if has_no_colon and name.value.isdigit():
        return "a comma inside { } starts a new entry; write numbers as 0.01 or 5000"
    if has_no_colon:
        return f"{QUOTE_COMMAS}, as in {{x: 'uniform(0, 1)'}}, or give each key its own line"
    return None


def in_list(node: yaml.SequenceNode) -> str | None:
    """In [1,200, 1,350] the spacing shows that two numbers were meant, not four."""
    if not node.flow_style or not all(isinstance(v, yaml.ScalarNode) for v in node.value):
        return None
    pairs = list(pairwise(node.value))
    tight = [(a, b) for a, b in pairs if b.start_mark.index - a.end_mark.index == 1]
    spaced = [(a, b) for a, b in pairs if b.start_mark.line == a.end_mark.line]
    numeric = all(a.value.lstrip("-").isdigit() and b.value.isdigit() for a, b in tight)
    if numeric and 1 < len(tight) < len(spaced):
        a, b = tight[0]
        return (
            f"{a.value},{b.value} reads as two numbers; write one number without a comma, "
            "or put a space after every comma"
        )
    return None


def explain_syntax(error: yaml.MarkedYAMLError, lines: list[str]) -> tuple[int, str]:
    """The index of the line to blame, and the advice."""
    assert error.problem_mark
    problem, context = error.problem or "", error.context or ""
    index = min(error.problem_mark.line, len(lines) - 1)
    opened = error.context_mark.line if error.context_mark else index
    if "'\\t'" in problem:
        return index, "YAML does not allow tabs here; use spaces"
    for near in (opened, index, index - 1):
        if re.search(r"^ *\xa0|:\xa0", lines[near]):
            return near, "this line has a no-break space, as pasted text can; type a plain space"
    if lines[index].startswith("```"):
        return index, "``` belongs to Markdown, not to the config; remove this line"
    if "escape" in problem:
        return index, "in double quotes a backslash is an escape; use single quotes"
    if "mapping values" in problem:
        if lines[index].count(":") > 1:
            return index, "a colon and a space start a new key; put the whole value in quotes"
        if index and re.match(r"\s*\w+(:\S|\s*=|\s*$)", lines[index - 1]):
            return index - 1, "write key: value, with a colon and a space"
        return index, "this line is indented further than its neighbours; line it up with them"
    if "quoted scalar" in context:
        return opened, "this quote is never closed"
    if "simple key" in context:
        return opened, "write key: value, with a colon and a space"
    if "flow" in context:
        return opened, f"a bracket is not closed, or a value inside it needs quotes ({problem})"
    if "cannot start any token" in problem or "alias" in problem + context:
        return index, "a value that starts with ` * % @ or & needs quotes around all of it"
    if "single document" in context:
        return index, "a config is one document; remove this ---"
    if "block" in context and "'<block" not in problem and "'-'" not in problem:
        return index, "text follows a closing quote or bracket; put the whole value in quotes"
    if "block" in context:
        return index, "this line's indentation matches no line above it; line it up"
    return index, problem
