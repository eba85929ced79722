"""Recognises the unit that ends a label, as in `Power (MW)`.

Most brackets hold something else, such as a year, an id or `(father)`. Only known units count.
"""

import re
from collections.abc import Iterable, Mapping

#: Such as `$1000s` or `'000`. The groups are the currency and the zeros.
MULTIPLE = re.compile(r"(\\\$|[£€¥])? ?[1']?(0?0?(?:,?000)+|00)'?s?")

_BRACKETS = re.compile(r"(.*?\S)\s*(?:\(([^()]+)\)|\[([^\[\]]+)\])")
#: Listed in full, since a rule for prefixes would take `(TV)` for teravolts.
#: A bare M, F, C or B more often names a group.
_SYMBOLS = (
    "m nm µm μm um mm cm dm km g ng µg μg ug mcg mg kg t kt Mt Gt s ns µs μs ms l L µl μl µL μL ml "
    "mL cl dl dL hl W mW kW MW GW TW Wh kWh MWh GWh TWh Wp kWp MWp J kJ MJ GJ TJ PJ N mN kN Pa hPa "
    "kPa MPa GPa Hz kHz MHz GHz V mV kV A µA μA mA Ah mAh Ω kΩ MΩ mol µmol μmol mmol eV keV MeV "
    "GeV cal kcal bar mbar Gy mGy Sv mSv Bq bps kbps Mbps Gbps Mbit Gbit mT "
    "% ‰ ° °C °F ºC ºF ℃ ℉ K h hr min sec d yr wk in ft yd mi lb oz gal qt ha ac sq sqft sqm cu cc "
    "MPG MPH RPM BPM "
    "mph kph kmh kn mpg rpm bpm dB dBm ppm ppb ppt psi atm mmHg inHg Torr hp PS Nm BTU Btu lx "
    "lm cd rad deg px dpi fps pp pts AU ly pc Mpc IU mM µM μM nM kB KB MB GB TB KiB MiB GiB Kg KG "
    "Km KM KW kwh KWh CO2 CO₂ CO2e bn mn mln Mio Mrd Tsd kr zł Rs "
    "USD EUR GBP JPY CHF CAD AUD NZD CNY RMB INR BRL MXN SEK NOK DKK PLN CZK HUF RUB TRY ZAR KRW "
    "SGD HKD TWD IDR THB NGN AED"
)
#: Spelled-out units. Each is also known with a final s.
_WORDS = (
    "meter metre kilometer kilometre centimeter centimetre millimeter millimetre mile yard "
    "gram kilogram milligram kilo pound ounce ton tonne liter litre milliliter millilitre gallon "
    "acre hectare watt kilowatt megawatt volt amp ampere ohm joule newton pascal calorie kelvin "
    "degree radian knot byte pixel bit carat dollar euro cent rupee peso franc lakh crore thousand "
    "million billion trillion percent celsius fahrenheit hertz inch inches foot feet yen yuan "
    "pence square cubic percentage prozent grad"
)
#: Known only in the plural, since `Rent (month)` is a rent per month and not a number of months.
_PLURAL_WORDS = (
    "milliseconds seconds secs minutes mins hours hrs days weeks months quarters years yrs "
    "decades lbs points marks people persons units items rooms bedrooms beats breaths steps words "
    "pages visits cycles charges cases deaths births cups servings cigarettes students employees"
)
_KNOWN_SYMBOLS = set(_SYMBOLS.split())
_KNOWN_WORDS = {*_WORDS.split(), *(f"{word}s" for word in _WORDS.split()), *_PLURAL_WORDS.split()}
_CURRENCY = re.compile(r"[A-Z]{0,2}(\\\$|[£€¥₹₩₽₺₪฿])(k|K|m|M|B|bn|MM)?|[kM](\\\$|[£€])")
#: A plain digit is an exponent only after a length, since `(s1)` and `(t2)` name sessions.
_EXPONENT = re.compile(r"(\^[-−]?[1-4]|[-−][1-4]|(?:(?<=m)|(?<=ft))[23]|⁻?[¹²³⁴]|\.)$")
_IRREGULAR_SINGULARS = {
    "inches": "inch",
    "feet": "foot",
    "people": "person",
    "pence": "penny",
    "pts": "pt",
}


def split_label(label: str) -> tuple[str, str]:
    """Return the text before the final brackets, and the text inside them, which may be empty."""
    if not (match := _BRACKETS.fullmatch(label)):
        return label, ""
    return match[1], re.sub(r"^(in|en) ", "", match[2] or match[3])  # As in `Height (in cm)`.


def infer_unit(label: str, sibling_labels: Iterable[str], singulars: Mapping[str, str]) -> str:
    """Return the known unit that ends `label`, or an empty string.

    `singulars` are a language's own units. A sibling such as `Temp (max)` shows that the brackets
    of `Temp (min)` distinguish columns and hold no unit.
    """
    name, unit = split_label(label)
    if not is_known_unit(unit, singulars) or _is_false_unit(label):
        return ""
    siblings = [split_label(sibling) for sibling in sibling_labels]
    if unit == "L" and any(text == "R" for _, text in siblings):
        return ""
    qualifiers = [text for sibling_name, text in siblings if text and sibling_name == name]
    return unit if all(is_known_unit(text, singulars) for text in qualifiers) else ""


def _is_false_unit(label: str) -> bool:
    """Return whether the brackets hold a function's argument, a plural ending or `minimum`."""
    is_plural_ending = label.endswith("(s)") and f"{label[:-3].lower()}s" in _KNOWN_WORDS
    pattern = r"(?i)(log\d*|ln|sqrt|exp|sin|cos|tan)\(.*\)|\S+\(t\)|P\(.\)|.*temp.*\(min\)"
    return is_plural_ending or bool(re.fullmatch(pattern, label))


def is_known_unit(text: str, singulars: Mapping[str, str]) -> bool:
    """Return whether `text` is a unit, a product of units, or a unit per anything."""
    if text.startswith("%"):
        return True
    numerator = re.split(r"/|\b(?:per|pro|por)\b", text)[0]
    if re.fullmatch(r"(?i)(deg|degrees|°) ?[CF]", numerator.strip()):
        return True
    tokens = [token for token in re.split(r"[\s·⋅*]+", numerator) if token not in ("", "of", "US")]
    return bool(tokens) and all(_is_known_token(token, singulars) for token in tokens)


def _is_known_token(token: str, singulars: Mapping[str, str]) -> bool:
    if MULTIPLE.fullmatch(token):
        return not token.isdecimal()  # `Exam (100)` and `Quiz (1000)` give a maximum or an id.
    symbol = _EXPONENT.sub("", token)
    is_word = symbol.casefold() in _KNOWN_WORDS or symbol in singulars
    return is_word or bool({token, symbol} & _KNOWN_SYMBOLS or _CURRENCY.fullmatch(token))


def get_singular(unit: str, singulars: Mapping[str, str]) -> str:
    """Return the form of `unit` that follows the number 1, as in `mile per hour`."""
    if unit in singulars:
        return singulars[unit]

    def convert_word(match: re.Match[str]) -> str:
        word = match[0]
        if word.casefold() in _IRREGULAR_SINGULARS:
            return _IRREGULAR_SINGULARS[word.casefold()]
        is_plural = word.casefold() in _KNOWN_WORDS or re.fullmatch(r"[a-z]{3,}s", word)
        return re.sub(r"(?<![su])s$", "", word) if is_plural else word

    numerator, *rest = re.split(r"(/| per | of )", unit)
    return "".join([re.sub(r"[A-Za-z]+", convert_word, numerator), *rest])
