"""Writes values and names for people to read: as plain text, and as TeX."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from quizzes.grading.figures import (
    FIGURES_SHOWN,
    LONGEST_SHOWN,
    LONGEST_TYPED,
    write_plain,
    write_rounded,
)
from quizzes.grading.steps.values import Value

_LONGEST_IN_A_MESSAGE = 80
# A worked-out 1/3 is clearer as a fraction, but 1240/8093 is clearer as a decimal.
_LARGEST_DENOMINATOR_SHOWN = 100

GREEK = (
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "kappa", "lambda"),
    *("mu", "nu", "xi", "pi", "rho", "sigma", "tau", "phi", "chi", "psi", "omega"),
    *("Gamma", "Delta", "Theta", "Lambda", "Pi", "Sigma", "Phi", "Psi", "Omega"),
)
_SHORT_GREEK = {"lam": "lambda", "eps": "epsilon"}
_LETTER = rf"(?:{'|'.join(GREEK)}|[^\W\d_])"
_ACCENTED = re.compile(rf"({_LETTER})_?(bar|hat|tilde)(?:_?(\d+)|_(\w+))?")
_SUBSCRIPTED = re.compile(rf"([^\W\d_]+)_?(\d+)|({_LETTER})_(\w+)")


def write_number(number: Fraction, *, exact: bool = False, figures: int = FIGURES_SHOWN) -> str:
    """Return the number itself if that is short, and else rounded. A given is shown `exact`."""
    if max(abs(number.numerator), number.denominator) < 10**LONGEST_TYPED:
        plain = write_plain(number)
        is_simple = "/" not in plain or number.denominator <= _LARGEST_DENOMINATOR_SHOWN
        if exact or (is_simple and len(plain) <= LONGEST_SHOWN):
            return plain
    return write_rounded(number, LONGEST_SHOWN if exact else figures)


def write_value(value: Value, *, exact: bool = False, figures: int = FIGURES_SHOWN) -> str:
    """Return it as it could be typed: 0.25, [1, 2] or [[1, 2], [3, 4]]."""
    if isinstance(value, tuple):
        return f"[{', '.join(write_value(item, exact=exact, figures=figures) for item in value)}]"
    return write_number(value, exact=exact, figures=figures)


def write_value_tex(value: Value, *, exact: bool = False, figures: int = FIGURES_SHOWN) -> str:
    def write(number: Fraction) -> str:
        return number_to_tex(write_number(number, exact=exact, figures=figures))

    return lay_out(value, write)


def number_to_tex(text: str) -> str:
    text = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", text)
    return re.sub(r"e([-+]\d+)", lambda power: rf" \times 10^{{{int(power[1])}}}", text)


def lay_out(value: object, write: Callable[..., str]) -> str:
    """Return a number, a list or a matrix as TeX, given a way to write an entry."""
    if not isinstance(value, tuple):
        return write(value)
    if not isinstance(value[0], tuple):
        return f"[{', '.join(map(write, value))}]"
    rows = r" \\ ".join(" & ".join(map(write, row)) for row in value)
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"


def write_name_tex(name: str) -> str:
    """Return the usual symbol for a name such as mu, xbar, s1 or sigma_x."""
    if match := _ACCENTED.fullmatch(name):
        symbol, lowered = rf"\{match[2]}{{{_write_word(match[1])}}}", match[3] or match[4]
    elif match := _SUBSCRIPTED.fullmatch(name):
        symbol, lowered = _write_word(match[1] or match[3]), match[2] or match[4]
    else:
        return _write_word(name)
    return f"{symbol}_{{{_write_word(lowered)}}}" if lowered else symbol


def describe_numbers(values: Mapping[str, Value]) -> str:
    def shorten(text: str) -> str:
        return text if len(text) <= _LONGEST_IN_A_MESSAGE else f"{text[:_LONGEST_IN_A_MESSAGE]}…"

    return ", ".join(
        f"{name} = {shorten(write_value(value, exact=True))}" for name, value in values.items()
    )


def _write_word(word: str) -> str:
    word = _SHORT_GREEK.get(word, word)
    if word in GREEK:
        return f"\\{word}"
    if word.isdigit() or (len(word) == 1 and word != "_"):
        return word
    escaped = word.replace("_", r"\_")
    return rf"\mathrm{{{escaped}}}"
