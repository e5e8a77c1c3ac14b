"""The units that can be typed. To add one, add a row to `_ROWS`.

pint knows many more, but its own look-up guesses: it takes Nm for a yarn count, pcs for parsecs
and e for a charge. So a word is looked up here, and pint is given only the row's name.
"""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache


@dataclass(frozen=True)
class NamedUnit:
    # pint's name for it, unless it `is_own_kind`.
    name: str
    symbol: str
    # What its prefix multiplies it by.
    multiple: Fraction = Fraction(1)
    # A currency, or a thing that is counted. It converts to nothing else.
    is_own_kind: bool = False


@dataclass(frozen=True)
class _Row:
    name: str
    # Capitals matter in a symbol. The first one is written back to the learner.
    symbols: str
    # Capitals don't matter in a word, and it may end in s.
    words: str = ""
    prefixes: str = ""


_PREFIXES = {
    "f": ("femto", -15),
    "p": ("pico", -12),
    "n": ("nano", -9),
    "µ": ("micro", -6),
    "m": ("milli", -3),
    "c": ("centi", -2),
    "d": ("deci", -1),
    "h": ("hecto", 2),
    "k": ("kilo", 3),
    "M": ("mega", 6),
    "G": ("giga", 9),
    "T": ("tera", 12),
    "P": ("peta", 15),
}
_BINARY_PREFIXES = {"Ki": ("kibi", 10), "Mi": ("mebi", 20), "Gi": ("gibi", 30), "Ti": ("tebi", 40)}
_SMALL, _LARGE = "fpnµm", "kMGTP"
_ANY = _SMALL + _LARGE

_ROWS = [
    _Row("meter", "m", "metre meter", f"{_SMALL}cdhkMG"),
    _Row("micron", "µm", "micron"),
    _Row("angstrom", "Å", "angstrom ångström"),
    _Row("inch", "in", "inch inches"),
    _Row("foot", "ft", "foot feet"),
    _Row("yard", "yd yds", "yard"),
    _Row("mile", "mi", "mile"),
    _Row("furlong", "furlong", "furlong"),
    _Row("nautical_mile", "nmi", "nautical_mile"),
    _Row("astronomical_unit", "au AU", "astronomical_unit"),
    _Row("light_year", "ly", "light_year lightyear"),
    _Row("parsec", "pc", "parsec", "kMG"),
    _Row("hectare", "ha", "hectare"),
    _Row("acre", "acre", "acre"),
    _Row("liter", "L l", "litre liter", f"{_SMALL}cdhkM"),
    _Row("cubic_centimeter", "cc"),
    _Row("gallon", "US_gal gal", "gallon us_gallon"),
    _Row("imperial_gallon", "imp_gal", "imperial_gallon uk_gallon"),
    _Row("fluid_ounce", "US_fl_oz fl_oz", "fluid_ounce"),
    _Row("gram", "g", "gram gramme", f"{_SMALL}cdhkM"),
    _Row("kilogram", "kg kgs Kg KG", "kilo"),
    _Row("microgram", "µg mcg"),
    _Row("metric_ton", "t", "tonne metric_ton", "kMG"),
    _Row("pound", "lb lbs", "pound"),
    _Row("ounce", "oz", "ounce"),
    _Row("stone", "stone", "stone"),
    _Row("dalton", "Da amu", "dalton", "kM"),
    _Row("second", "s sec", "second sec", _SMALL + "k"),
    _Row("minute", "min", "minute min"),
    _Row("hour", "h", "hour hr"),
    _Row("day", "day d", "day"),
    _Row("week", "week", "week wk"),
    _Row("fortnight", "fortnight", "fortnight"),
    _Row("month", "month mo", "month mth"),
    _Row("year", "year y a", "year annum"),
    _Row("year", "yr", "yr", "kMG"),
    _Row("hertz", "Hz", "hertz hz", "m" + _LARGE),
    _Row("kilometer_per_hour", "km/h", "kph kmh kmph"),
    _Row("mile_per_hour", "mph", "mph"),
    _Row("knot", "kn", "knot"),
    _Row("newton", "N", "newton", _ANY),
    _Row("force_pound", "lbf"),
    _Row("dyne", "dyn", "dyne"),
    _Row("pascal", "Pa", "pascal", _ANY + "h"),
    _Row("bar", "bar", "bar", "mk"),
    _Row("standard_atmosphere", "atm", "atmosphere"),
    _Row("millimeter_Hg", "mmHg mm_Hg", "mmhg"),
    _Row("torr", "Torr", "torr"),
    _Row("pound_force_per_square_inch", "psi", "psi"),
    _Row("joule", "J", "joule", _ANY),
    _Row("erg", "erg", "erg"),
    _Row("calorie", "cal", "calorie", "k"),
    _Row("electron_volt", "eV", "electronvolt electron_volt", "m" + _LARGE),
    _Row("watt_hour", "Wh", "watt_hour", "m" + _LARGE),
    _Row("british_thermal_unit", "Btu", "btu"),
    _Row("watt", "W", "watt", _ANY),
    _Row("horsepower", "hp", "horsepower"),
    _Row("ampere", "A", "ampere amp", _SMALL + "kM"),
    _Row("coulomb", "C", "coulomb", _SMALL + "k"),
    _Row("volt", "V", "volt", _ANY),
    _Row("ohm", "Ω ohm", "ohm", _ANY),
    _Row("siemens", "S", "siemens", _SMALL),
    _Row("farad", "F", "farad", _SMALL),
    _Row("henry", "H", "henry henries", _SMALL),
    _Row("tesla", "T", "tesla", _SMALL),
    _Row("weber", "Wb", "weber", _SMALL),
    _Row("mole", "mol", "mole mol", _SMALL + "k"),
    _Row("molar", "M", "molar", _SMALL),
    _Row("candela", "cd", "candela"),
    _Row("lumen", "lm", "lumen"),
    _Row("lux", "lx", "lux"),
    _Row("becquerel", "Bq", "becquerel", _LARGE),
    _Row("gray", "Gy", "gray", _SMALL),
    _Row("sievert", "Sv", "sievert", _SMALL),
    _Row("kelvin", "K", "kelvin", "µm"),
    _Row("kelvin", "K °K degK", "°kelvin"),
    _Row("degree_Celsius", "°C °c oC degC", "celsius centigrade °celsius °centigrade"),
    _Row("degree_Fahrenheit", "°F °f oF degF", "fahrenheit °fahrenheit"),
    _Row("delta_degree_Celsius", "Δ°C ΔK delta_degC"),
    _Row("delta_degree_Fahrenheit", "Δ°F delta_degF"),
    _Row("radian", "rad", "radian rad", "µm"),
    _Row("degree", "°"),
    _Row("arcminute", "arcmin", "arcminute"),
    _Row("turn", "rev", "rev revolution turn"),
    _Row("revolutions_per_minute", "rpm", "rpm"),
    _Row("steradian", "sr", "steradian"),
    _Row("percent", "%", "percent per_cent pct"),
    _Row("permille", "‰", "permille per_mille"),
    _Row("ppm", "ppm", "ppm"),
    _Row("bit", "bit b", "bit", _LARGE),
    _Row("byte", "B", "byte", _LARGE),
]
# pint's own decade is a ratio of frequencies.
_MANY_YEARS = {10: ("decade",), 100: ("century", "centuries"), 1000: ("millennium", "millennia")}
# Each symbol that is written back, and the words for it.
CURRENCIES = {
    "$": "$ dollar usd",
    "€": "€ euro eur",
    "£": "£ gbp",
    "¥": "¥ yen jpy",
    "₹": "₹ rupee inr",
}
_OTHER_KINDS = {
    **CURRENCIES,
    "dB": "db decibel",
    "nat": "nat",
    "pp": "pp percentage_point",
}
# A thing that is counted may be left out of a rate, as in 72/min.
COUNTED = {
    "people": "people person inhabitant",
    "queries": "query queries",
    "batches": "batch batches",
    "px": "px pixel",
    "FLOP": "flop",
    **{
        f"{word}s": word
        for word in (
            *("beat", "birth", "call", "car", "case", "cell", "click", "customer", "death"),
            *("epoch", "error", "event", "example", "frame", "image", "item", "iteration"),
            *("mark", "operation", "page", "parameter", "patient", "point", "request"),
            *("sample", "step", "student", "token", "unit", "user", "visit", "word"),
        )
    },
}

# Words that stand for several units together.
ABBREVIATIONS = {
    "bpm": "beats/min",
    "fps": "frames/s",
    "wpm": "words/min",
    "mpg": "mi/gal",
    "ppb": "ng/g",
    "Nm": "N m",
    "Ns": "N s",
    "Ah": "A h",
    "mAh": "mA h",
    "kNm": "kN m",
    "kgm": "kg m",
    "kgms": "kg m s",
    "bps": "bit/s",
    **{f"{prefix}bps": f"{prefix}bit/s" for prefix in "kMG"},
}
# What people also mean by these symbols. The key's kind of unit shows which is meant.
SECOND_MEANINGS = {
    "C": "°C",
    "F": "°F",
    "ms": "m s",
    "kms": "km s",
    "lb": "lbf",
    "oz": "fl_oz",
}
# What people may have meant, but too loosely to be marked as that.
LOOK_ALIKES = {
    "m": ("min", "month", "mi"),
    "M": ("m",),
    "ms": ("m",),
    "S": ("s",),
    "H": ("h",),
    "mS": ("ms",),
    "nm": ("N m", "nmi"),
    "kt": ("kn",),
    "°": ("°C", "°F"),
    "°C": ("C",),
    "°F": ("F",),
    "lb": ("£",),
    "pp": ("%",),
    "%": ("pp",),
    "pc": ("%",),
}


def find_unit(word: str) -> NamedUnit | None:
    symbols, words = _list_names()
    lower = word.lower()
    # Without the test of length, Ms would be the plural of a word.
    singular = lower.removesuffix("s") if len(word) > 2 else lower
    return symbols.get(word) or words.get(lower) or words.get(singular)


def list_other_cases(word: str) -> list[str]:
    """Return the symbols that differ from a word only in their capitals."""
    known = (*_list_names()[0], *ABBREVIATIONS)
    return [symbol for symbol in known if symbol.lower() == word.lower() and symbol != word]


@cache
def _list_names() -> tuple[dict[str, NamedUnit], dict[str, NamedUnit]]:
    symbols: dict[str, NamedUnit] = {}
    words: dict[str, NamedUnit] = {}

    def add(row: _Row, prefix: str = "", spelled: str = "", multiple: Fraction | int = 1) -> None:
        own = row.symbols.split()
        unit = NamedUnit(row.name, prefix + own[0].replace("_", " "), Fraction(multiple))
        for start in (prefix, "u") if prefix == "µ" else (prefix,):
            symbols.update({start + symbol: unit for symbol in own})
        words.update({spelled + word: unit for word in row.words.split()})

    for row in _ROWS:
        for prefix in row.prefixes:
            spelled, power = _PREFIXES[prefix]
            add(row, prefix, spelled, Fraction(10) ** power)
        if row.name in ("bit", "byte"):
            for prefix, (spelled, power) in _BINARY_PREFIXES.items():
                add(row, prefix, spelled, 2**power)
    # These come last, so that a unit's own symbol wins over a prefixed one.
    for row in _ROWS:
        add(row)
    for symbol, spellings in (_OTHER_KINDS | COUNTED).items():
        unit = NamedUnit(symbol, symbol, is_own_kind=True)
        words.update(dict.fromkeys(spellings.split(), unit))
    for prefix in _LARGE:
        multiple = Fraction(10) ** _PREFIXES[prefix][1]
        symbols[f"{prefix}FLOP"] = replace(words["flop"], symbol=f"{prefix}FLOP", multiple=multiple)
    for years, names in _MANY_YEARS.items():
        unit = NamedUnit("year", names[0], Fraction(years))
        words.update(dict.fromkeys(names, unit))
    symbols |= dict.fromkeys(["Km", "KM", "kms"], symbols["km"]) | {"KB": symbols["kB"]}
    return symbols, words
