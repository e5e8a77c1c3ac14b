"""Reads one number as it is written: a decimal, a repeating decimal or a mixed number."""

import re
from decimal import Decimal
from fractions import Fraction

from quizzes.grading.typed.errors import Ambiguous, Unreadable, offer_choices

MAX_EXPONENT = 400

_EXPONENT = r"(?:[eE][+-]?\d+)?"
# A space joins digits only in regular groups: 12 345, 78.539 816 and 3.14159 26535.
_SPACED_DECIMALS = r"[.,](?:\d{3}(?: \d{3})* \d{1,4}|\d{5}(?: \d{5})* \d{1,5})(?![\d/!]|[.,]\d)"
_NUMERAL = re.compile(
    r"(?:[1-9]\d{0,2}(?: \d{3}(?!\d))+|\d+(?:_\d{3}(?!\d))*|(?=[.,]\d))"
    rf"(?:{_SPACED_DECIMALS}|[.,']\d+)*(?:\.(?![.\d]))?{_EXPONENT}"
)
_UNSPACED = re.compile(rf"(?:\d+|(?=[.,]\d))(?:[.,']\d+)*(?:\.(?![.\d]))?{_EXPONENT}")
_WITHOUT_COMMAS = re.compile(rf"(?:\d+\.?\d*|\.\d+){_EXPONENT}")
_SPACED_EXPONENT = re.compile(r" ?([eE]) ?([-+]?) ?(\d+)(?![.,]?\d)")

_MIXED = re.compile(r"(\d+)(?: (\d+) ?/ ?(\d+)(?![\d.,])| ?\\frac\{(\d+)\}\{(\d+)\})")
_REPEATING = re.compile(r"(\d*)[.,](\d*)\\(?:overline|bar|dot)\{(\d+)\}")
_BRACKETED_REPEAT = re.compile(r"(\d*[.,]\d*)\((\d+)\)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(?:\1\d{3})*")
_LAKHS = re.compile(r"[1-9]\d?(?:,\d{2})+,\d{3}")

# A value, and where its text ends.
Found = tuple[Decimal | Fraction, int]


def starts_number(text: str, at: int) -> bool:
    return bool(_NUMERAL.match(text, at) or _REPEATING.match(text, at))


def read_number_at(text: str, at: int, *, raised: bool, divides: bool, in_list: bool) -> Found:
    """Read the number that starts at a place.

    A `raised` one is an exponent or a base, and ends at a space. One that `divides` follows a
    slash. `in_list`, a comma ends it.
    """
    if in_list and (match := _WITHOUT_COMMAS.match(text, at)):
        return _read_decimal(match)
    if match := _REPEATING.match(text, at):
        whole, fixed, repeated = match.groups()
        head = int(whole + fixed or 0) + Fraction(int(repeated), 10 ** len(repeated) - 1)
        return head / 10 ** len(fixed), match.end()
    if match := _BRACKETED_REPEAT.match(text, at):
        raise Ambiguous(
            f"{match[0]} could be a repeating decimal or {match[1].rstrip('.,')} × {match[2]}. "
            "Type a fraction, or use *."
        )
    if not raised and (match := _MIXED.match(text, at)) and (mixed := _read_mixed(match, divides)):
        return mixed, match.end()
    match = (_UNSPACED if raised else _NUMERAL).match(text, at)
    assert match
    if not raised and "e" not in match[0].lower():
        _refuse_spaced_exponent(match)
    return _read_decimal(match)


def _read_mixed(match: re.Match[str], divides: bool) -> Fraction | None:
    """Return None where the space only groups thousands, as in 1 000/4."""
    text, span = match.string, match.span()
    whole, top, bottom = (int(group) for group in match.groups() if group)
    as_sum = f"({whole} + {top}/{bottom})"
    if match[2] and _THOUSANDS.fullmatch(f"{match[1]} {match[2]}"):
        if top < 100 or top >= bottom:
            return None
        raise offer_choices(text, span, [as_sum, f"{whole}{top}/{bottom}"], stored=as_sum)
    if top >= bottom or divides or text[span[1] :].lstrip()[:1] in ("/", "^", "!"):
        raise offer_choices(text, span, [as_sum, f"({whole}*{top}/{bottom})"])
    return whole + Fraction(top, bottom)


def _refuse_spaced_exponent(numeral: re.Match[str]) -> None:
    """With a space in it, 2.5 e-3 may as well hold Euler's number."""
    if match := _SPACED_EXPONENT.match(numeral.string, numeral.end()):
        letter, sign, digits = match.groups()
        product = f"{numeral[0]}*{letter} {sign or '*'} {digits}"
        span = (numeral.start(), match.end())
        choices = [f"{numeral[0]}e{sign}{digits}", product.replace("E", "e")]
        raise offer_choices(numeral.string, span, choices, stored=product)


def _read_decimal(match: re.Match[str]) -> Found:
    """The value keeps as many figures as were typed."""
    digits, _, exponent = match[0].lower().partition("e")
    if exponent and abs(int(exponent)) > MAX_EXPONENT:
        raise Unreadable(f"An exponent can be at most {MAX_EXPONENT}.")
    if digits.count(",") == 1 and _THOUSANDS.fullmatch(digits):
        span = (match.start(), match.start() + len(digits))
        raise offer_choices(match.string, span, [digits.replace(",", mark) for mark in ("", ".")])
    return Decimal(f"{_drop_grouping(digits.removesuffix('.'))}e{exponent or 0}"), match.end()


def _drop_grouping(text: str) -> str:
    text = re.sub(r"[.,][\d ]+$", lambda end: end[0].replace(" ", ""), text.replace("_", ""))
    marks = re.findall(r"\D", text)
    if marks in ([], ["."], [","]):
        return text.replace(",", ".")
    whole, decimals = text, ""
    if marks[-1] in ".," and marks[-1] not in marks[:-1]:
        whole, _, decimals = text.rpartition(marks[-1])
    if _THOUSANDS.fullmatch(whole) or _LAKHS.fullmatch(whole):
        return re.sub(r"\D", "", whole) + "." + decimals
    if "," in marks:
        raise Ambiguous(f"{text} looks like several values. Give one number.")
    raise Unreadable(f"{text} isn't a number: check its decimal point.")
