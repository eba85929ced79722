"""Text with maths in it. In markup, `$…$` is always maths and `\\$` is a dollar sign.

Tinted words lie between two noncharacters, the first of which names their role.
"""

import re
from collections.abc import Callable, Iterable, Mapping

# As in pandoc, maths hugs its dollars, so that "$5 a_b and $6" stays money.
_MATHS = re.compile(r"(?<!\\)(\$(?!\s)[^$\n]*[\\^_][^$\n]*(?<![\s\\])\$(?!\d))")
_MARKED_MATHS = re.compile(r"(?<!\\)(\$.+?(?<!\\)\$)")
TINTS = "ink muted data model error optimum accent rose sky umber".split()
UNTINT = "\ufdd0"
_OPENERS = {role: chr(ord(UNTINT) + 1 + index) for index, role in enumerate(TINTS)}
_ROLES = {opener: role for role, opener in _OPENERS.items()}
_SWITCH = re.compile("([\ufdd0-\ufdef])")
#: Control characters other than the line feed, surrogates, and noncharacters.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_WORD = re.compile(r"(?:(?<!\\)\$.+?(?<!\\)\$|[^ \n])+")
_TINTED = re.compile(rf"\[([^\[\]]+)\]\(({'|'.join(TINTS)})\)")
#: {rows|row|rows} is the form that suits the number in {rows}.
_PLURAL = re.compile(r"\{(\w+)\|([^{}]*)\}")
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("0123456789aeijkmnx", "₀₁₂₃₄₅₆₇₈₉ₐₑᵢⱼₖₘₙₓ")
_PLACEHOLDER = re.compile(r"\{(\w+(?:\.[^{}]+?)?)(?::(\.\d[f%]))?\}")


def _remove_control_characters(text: str) -> str:
    """XML forbids them, and no font draws them. Whitespace among them becomes a space."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else "", text)


def literal(text: str) -> str:
    """Markup that shows exactly this text, such as a column's name."""
    return " ".join(_remove_control_characters(text).split()).replace("$", r"\$")


def markup(text: str) -> str:
    """Markup for prose, where `$…$` is maths only if it holds a backslash, ^ or _.

    `[words](role)` sets the words in bold, in the colour of that role's marks.
    """
    parts = _MATHS.split(_remove_control_characters(text))
    parts[::2] = [re.sub(r"(?<!\\)\$", r"\\$", part) for part in parts[::2]]
    return _TINTED.sub(lambda found: tint(found[1], found[2]), "".join(parts))


def tint(marked: str, role: str) -> str:
    """In bold and in a role's colour, but for words that have a tint of their own."""
    return _OPENERS[role] + marked.replace(UNTINT, _OPENERS[role]) + UNTINT


def tints(marked: str) -> list[tuple[str, str | None]]:
    """The stretches of markup, each with its role if it is tinted."""
    first, *rest = _SWITCH.split(marked)
    return [(first, None), *zip(rest[1::2], map(_ROLES.get, rest[::2]), strict=True)]


def tinted_by_word(marked: str) -> str:
    """The same text, which can now be broken at any space."""
    return "".join(
        _WORD.sub(tint(r"\g<0>", role), text) if role else text for text, role in tints(marked)
    )


def plain(marked: str) -> str:
    return _SWITCH.sub("", marked).replace(r"\$", "$")


def readable(marked: str) -> str:
    """For where maths cannot be typeset: $\\theta_1$ becomes θ₁."""
    return "".join(_in_unicode(text) if is_maths else text for text, is_maths in pieces(marked))


def _in_unicode(maths: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    text: str = LatexNodes2Text().latex_to_text(maths)
    text = re.sub(r"_([\daeijkmnx]+)\b", lambda found: found[1].translate(LOWERED), text)
    return re.sub(r"\^(-?\d+)", lambda found: found[1].translate(RAISED), text)


def in_sentences(lines: Iterable[str]) -> str:
    """Each once, with a full stop."""
    return " ".join(line + "." * (line[-1] not in ".?!。") for line in dict.fromkeys(lines) if line)


def pieces(marked: str) -> list[tuple[str, bool]]:
    """The stretches of text and of maths, each with whether it is maths."""
    parts = _MARKED_MATHS.split(marked) if "$" in marked else [marked]
    return [(p, True) if i % 2 else (plain(p), False) for i, p in enumerate(parts) if p]


def placeholders(marked: str) -> set[str]:
    """The {names} outside maths, where braces have their own meaning."""
    prose = " ".join(text for text, is_maths in pieces(marked) if not is_maths)
    return {name for pattern in (_PLACEHOLDER, _PLURAL) for name, _ in pattern.findall(prose)}


def leftover(marked: str) -> str | None:
    """What looks like a placeholder or a tint, but was not taken for one."""
    texts = (_PLACEHOLDER.sub("", text) for text, is_maths in pieces(marked) if not is_maths)
    found = re.search(r"\{\w+[\[:][^{}]*\}|\[[^\[\]]+\]\([a-z]+\)", " ".join(texts))
    return found[0] if found else None


def fill(marked: str, form_for: Callable[[str], int], *sources: Mapping[str, object]) -> str:
    """Each placeholder from the first source that has it. Maths keeps its braces."""

    def look_up(found: re.Match[str]) -> object:
        return next((source[found[1]] for source in sources if found[1] in source), found[0])

    def plural(found: re.Match[str]) -> str:
        given, forms = str(look_up(found)), found[2].split("|")
        return given if given == found[0] else forms[min(form_for(given), len(forms) - 1)]

    def value(found: re.Match[str]) -> str:
        given = look_up(found)
        return format(given, found[2]) if found[2] and hasattr(given, "value") else str(given)

    parts = _MARKED_MATHS.split(marked)
    parts[::2] = [_PLACEHOLDER.sub(value, _PLURAL.sub(plural, part)) for part in parts[::2]]
    return "".join(parts)
