"""TeX to MathML."""

import re
from collections.abc import Mapping

from math_core import LatexError, LatexToMathML

MAX_FORMULA_LENGTH = 5000
MAX_MACROS = 500
NUMBERED_ENVIRONMENT = re.compile(
    r"\\begin\{(?P<name>align|alignat|equation|gather|multline)(?P<star>\*?)\}"
)

# Chromium puts these combining marks beside their letters. The stylesheet finds them by class: it
# draws \overline and \underline as borders, and \vec as a small ordinary arrow.
_ACCENTS = {
    '<mo stretchy="true">\u0332</mo>': '<mo class="bar" stretchy="true">\u0332</mo>',
    '<mo stretchy="false">\u20d7</mo>': '<mo class="arrow" stretchy="false">→</mo>',
}
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|def|(?P<operator>DeclareMathOperator))(?P<star>\*?)"
    r"\s*\{?\\(?P<name>[A-Za-z]+)\}?\s*(?:\[\d\]|(?:#\d)+)?\s*\{"
)


class TexError(ValueError):
    pass


class Typesetter:
    def __init__(self, macros: Mapping[str, str] | None = None) -> None:
        self._macros = dict(macros or {})
        if len(self._macros) > MAX_MACROS:
            raise TexError(f"there can be at most {MAX_MACROS} macros.")
        try:
            self._converter = LatexToMathML(
                macros={name: _respell(body) for name, body in self._macros.items()},
                annotation=True,
                fancy_error=False,
                allow_unreliable_rendering=True,
            )
        except LatexError as error:
            raise TexError(_describe(error)) from error

    def extend(self, macros: Mapping[str, str]) -> "Typesetter":
        return Typesetter({**self._macros, **macros})

    def convert(self, tex: str, *, display: bool = False) -> str:
        if len(tex) > MAX_FORMULA_LENGTH:
            raise TexError(f"a formula can have at most {MAX_FORMULA_LENGTH} characters.")
        if r"\tag" in tex and not NUMBERED_ENVIRONMENT.search(tex):
            tex = rf"\begin{{equation}}{tex}\end{{equation}}"
        try:
            mathml = self._converter.convert_with_local_state(_respell(tex), displaystyle=display)
        except LatexError as error:
            raise TexError(_describe(error)) from error
        for accent, marked in _ACCENTS.items():
            mathml = mathml.replace(accent, marked)
        return mathml


def split_definitions(tex: str) -> tuple[dict[str, str], str]:
    """Return the macros that a formula defines, and what is left of it."""
    macros = {}
    while len(tex) <= MAX_FORMULA_LENGTH and (found := _DEFINITION.search(tex)):
        depth = 1
        for brace in re.compile(r"\\.|[{}]").finditer(tex, found.end()):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                break
        else:
            raise TexError(f"the definition of \\{found['name']} is never closed.")
        body = tex[found.end() : brace.start()]
        macros[found["name"]] = (
            rf"\operatorname{found['star']}{{{body}}}" if found["operator"] else body
        )
        tex = tex[: found.start()] + tex[brace.end() :]
    return macros, tex


def _respell(tex: str) -> str:
    """The converter knows colours by number only as `\\color[HTML]{…}`."""
    tex = re.sub(r"(color)\{#([0-9a-fA-F]{6})\}", r"\1[HTML]{\2}", tex.strip())
    return re.sub(r"\\textcolor(\[\w+\]\{[^{}]*\})\{", r"{\\color\1 ", tex)


def _describe(error: LatexError) -> str:
    return re.sub(r"^(?:macro\d+:)?\d+: ", "", str(error))


_PLAIN = Typesetter()


def typeset(tex: str, *, display: bool = False) -> str:
    """Convert TeX that the product itself wrote, which uses no course's macros."""
    return _PLAIN.convert(tex, display=display)
