"""Brings the many ways to spell a sign or a digit down to one.

Unicode's own normalisation is no use here: it turns 1.5² into 1.52 and 1½ into 11/2.
"""

import re
import unicodedata
from collections.abc import Collection

from quizzes.grading.typed.errors import Unreadable, offer_choices

MAX_LENGTH = 500

_SIGNS = {
    variant: sign
    for sign, variants in {
        "-": "−–—‐‑‒﹣",
        "*": "×·⋅∙•∗✕",
        "/": "÷⁄∕",
        ".": "٫。",
        ",": "،、",
        "'": "٬’ʼ",
        "≈": "≃≅~∼",
        "%": "٪",
        "^": "ˆ",
        "|": "∣│",
        "°": "º˚",
    }.items()
    for variant in variants
} | {"…": "...", "∑": "Σ", "√": " sqrt ", "∛": r" \cbrt ", "∜": " sqrt sqrt ", "π": " pi "}

_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_RAISED = f"{_RAISED_DIGITS}⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
# The index of a data point, ᵢ, is left for the readers that know of points.
_LOWERED = "₀₁₂₃₄₅₆₇₈₉ₐₑₖₘₙᵣₓ"

_ARGUMENT = r"\s*(\{[^{}]*\}|\\pi|\w)"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"^(?:\$\$?|\\[(\[]|`)(.*?)(?:\$\$?|\\[)\]]|`)\.?$", r"\1"),
        (r"\\[lr]?vert|\\mid", "|"),
        (r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|textstyle)(?![a-zA-Z])", ""),
        (r"\\[,;: ]|\\q?quad", " "),
        (r"\\!", ""),
        (r"\{([,.])\}", r"\1"),
        (r"\\[lc]?dots(?![a-z])", "..."),
        (r"\\(?:cdot|times)", "*"),
        (r"\\div", "/"),
        (r"\\(?:approx|simeq|sim)|≈=", "≈"),
        (r"\\pm|\+/-", "±"),
        (r"\\%", "%"),
        (r"\^ ?(?:\\circ|\{\\circ\})|\\degree", "°"),
        (r"\\(?:sum|Sigma)", "Σ"),
        (r"\\(?:text|textbf|mathrm|mathbf|operatorname)\s*\{([^{}]*)\}", r"\1"),
        (r"^\s*\\boxed\s*\{(.*)\}\s*$", r"\1"),
        (r"\\boxed", ""),
        (r"\\widehat", r"\\hat"),
        (r"\{([^{}]*)\\over(?![a-zA-Z])([^{}]*)\}", r"\\frac{\1}{\2}"),
        (r"(?:\{|^)([^{}=]*)\\choose(?![a-zA-Z])([^{}=]*)(?:\}|$)", r"\\binom{\1}{\2}"),
        (r"\\(overline|bar|dot) ?(\d)", r"\\\1{\2}"),
        (r"\\[dtc](frac|binom)", r"\\\1"),
        (rf"\\(frac|binom){_ARGUMENT}\s*(\\pi|\w)", r"\\\1{\2}{\3}"),
        (r"\\(frac|binom)\s*(\\pi|\w)", r"\\\1{\2}"),
        (r"\\(frac|binom)\{\{([^{}]*)\}\}", r"\\\1{\2}"),
        (r"\\sqrt ?\[(\d+)\] ?(\{(?:[^{}]|\{[^{}]*\})*\}|\w)", r"((\2)^(1/\1))"),
        (r"\\(pi|sqrt)", r" \1 "),
        # What Python prints around a number.
        (r"\b(?:np\.|numpy\.)?(?:float(?:16|32|64)?|int(?:16|32|64)?(?=\(-?\d+\)))\(", "("),
        (r"\b(?:np\.|torch\.)?(?:array|tensor)\(([^,()]*)(?:,\s*\w+=[^,()]*)*\)", r"(\1)"),
        (r"\b(?:Fraction|Rational)\((-?\d+),\s*(\d+)\)", r"(\1/\2)"),
        (r"""\bDecimal\(['"]([^'"]*)['"]\)""", r"(\1)"),
        (r"\*\*", "^"),
        (r" +", " "),
    ]
]


_OPENING_BAR = r"\\left ?(?:\||\\l?vert)|\\lvert"
_CLOSING_BAR = r"\\right ?(?:\||\\r?vert)|\\rvert"
_TEX_BARS = re.compile(rf"(?:{_OPENING_BAR})((?:(?!{_OPENING_BAR}).)*?)(?:{_CLOSING_BAR})")
_TIMES_AS_X = re.compile(r"(?<=[\d.]) ?([xX]) ?(?=10 ?\^)")


def respell(text: str, variables: Collection[str] = ()) -> str:
    """Return the text in the one spelling that the tokeniser knows."""
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"That is too long: the limit is {MAX_LENGTH} characters.")
    text = re.sub(f"([{_RAISED_DIGITS}]+)[⁄/]([₀-₉]+)", _write_small_fraction, text)
    text = re.sub(r"(?<![\w)\]}])³√", "∛", text)
    text = re.sub(f"[{_RAISED}]+", lambda run: f"^({_level(run[0])})", text)
    # The space keeps log₂8 from becoming log_28.
    text = re.sub(rf"(?<=[{_LOWERED}])(?=\d)", " ", text)
    text = re.sub(f"[{_LOWERED}]+", lambda run: f"_{_level(run[0])}", text)
    text = re.sub(r"(?:\d[\u0304\u0305])+", lambda run: rf"\overline{{{run[0][::2]}}}", text)
    text = "".join(map(_respell_character, text)).strip()
    while _TEX_BARS.search(text):
        text = _TEX_BARS.sub(r" abs(\1)", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if not variables:
        text = re.sub(r"(?<=\d) ?per ?cent\b", "%", text)
        text = re.sub(r"(?<=\d) ?deg(?:rees?)?\b", "°", text)
    if re.search(r"sqrt \[[^\]]*\] ?[{\\\w]", text):
        raise Unreadable("Write that root as a power, such as 8^(1/3).")
    if (cross := _TIMES_AS_X.search(text)) and cross[1] in variables:
        start = len(text[: cross.start()].rstrip("0123456789."))
        number = text[start : cross.start()]
        choices = [f"{number}*10", f"{number}{cross[1]}*10"]
        raise offer_choices(text, (start, cross.end() + 2), choices, stored=choices[0])
    text = _TIMES_AS_X.sub("*", text)
    # 5!=120 has a factorial, and w!=2 has none.
    if re.search(r"[<>]=|(?<![\d)])!=", text):
        raise Unreadable("That is an inequality. Give the answer itself.")
    return text.strip()


def _write_small_fraction(match: re.Match[str]) -> str:
    return rf"\frac{{{_level(match[1])}}}{{{_level(match[2])}}}"


def _level(raised_or_lowered: str) -> str:
    return unicodedata.normalize("NFKC", raised_or_lowered)


def _respell_character(character: str) -> str:
    if character.isspace():
        return " "
    if character in _SIGNS:
        return _SIGNS[character]
    if character.isascii():
        return character
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if unicodedata.category(character) == "Cf":
        return ""
    form, _, _ = unicodedata.decomposition(character).partition(" ")
    plain = unicodedata.normalize("NFKC", character)
    if form == "<fraction>" and not plain.endswith("⁄"):
        top, bottom = plain.split("⁄")
        return rf"\frac{{{top}}}{{{bottom}}}"
    if form in ("<wide>", "<font>"):
        return _SIGNS.get(plain, plain)
    return character
