"""Recognises row labels that name a statistic, such as `Total` or `Median`."""

import re

#: These may occur anywhere in a label, as in "North total".
_WORDS = {
    "sum": r"(sub-?)?totals?|overall|totale|totaal|sum|summe|suma|somme|(ins)?gesamt|итого|всего|"
    r"合計|合计|总计",
    "mean": r"mean|average|avg|mittel(wert)?|durchschnitt|media|média|promedio|moyenne|"
    r"среднее|平均",
    "median": r"median|mediana|médiane|медиана|中央値",
    "std": r"sd|std|stdev|stddev|deviation|streuung|standardabweichung|desviación|écart.type",
    "variance": r"var|variance|varianz|varianza",
    "standard_error": r"sem|standard error|standardfehler",
}
#: These must be the whole label, since Max and Min are also given names.
_WHOLE_LABELS = {
    "min": r"min|minimum|mínimo|lowest",
    "max": r"max|maximum|máximo|highest",
    "count": r"n|count|anzahl",
    "other": r"range|mode|iqr|cv|q[13]|(\w+ )?(quartile|percentile)( \w+)?|spannweite|rango",
}
_PATTERNS = {name: re.compile(rf"(?i)\b({words})\b") for name, words in _WORDS.items()} | {
    name: re.compile(rf"(?i)^({words})( (score|mark|value)s?)?[.:]?$")
    for name, words in _WHOLE_LABELS.items()
}
_MAXIMUM_POINTS = re.compile(
    r"(?i)((points|marks) (possible|available)|out of|höchstpunktzahl|mögliche punkte|"
    r"puntos posibles|points possibles|"
    r"(possible|full|total|max\.?|maximum)( (points|marks?|score|possible|punkte))+)\b"
)


def find_named_statistics(label: str) -> set[str]:
    return {name for name, pattern in _PATTERNS.items() if pattern.search(label)}


def is_maximum_points_label(label: str) -> bool:
    """Return whether `label` marks a grade book's row of attainable points."""
    match = _MAXIMUM_POINTS.match(label)
    return bool(match and re.fullmatch(r"(\W*\(read only\))*\W*", label[match.end() :]))
