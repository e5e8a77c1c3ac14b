"""TeX to MathML."""

from collections.abc import Mapping
from copy import copy
from html import escape

from courses.markup.tex.macros import (
    DEFINING_COMMANDS,
    Expander,
    Macro,
    read_macro,
    take_definitions,
)
from courses.markup.tex.rewriting import Rewriter
from courses.markup.tex.synonyms import SYNONYMS
from courses.markup.tex.tokens import TexError, Tokens, join, tokenise

MAX_FORMULA_LENGTH = 5000
MAX_MACROS = 500

_TOO_DEEP = "it is nested too deeply, or a macro uses itself."
_TOUCH_UPS = {
    # Chromium puts these combining accents beside their letters. The stylesheet finds them by
    # class: it draws \overline and \underline as borders, and \vec as a small ordinary arrow.
    '<mo stretchy="true">\u0332</mo>': '<mo class="bar" stretchy="true">\u0332</mo>',
    '<mo stretchy="false">\u20d7</mo>': '<mo class="arrow" stretchy="false">→</mo>',
    # Sanitising keeps the style of a MathML element, and nothing of a <span>.
    '<mtext><span class="math-core-sans-serif-font">': (
        '<mtext style="font-family:sans-serif"><span>'
    ),
    '<mtext><span style="font-variant-caps: small-caps">': (
        '<mtext style="font-variant-caps:small-caps"><span>'
    ),
}


class Typesetter:
    def __init__(self, macros: Mapping[str, str] | None = None) -> None:
        self._macros = dict(SYNONYMS)
        for name, body in (macros or {}).items():
            if len(tokenise(f"\\{name}")) != 1 or not name:
                raise TexError(f"“{name}” can't be a macro's name. Use letters only.")
            self._macros[f"\\{name}"] = read_macro(body)
        _check_count(self._macros)

    def define(self, tex: str) -> tuple["Typesetter", str]:
        """Return a typesetter with a formula's definitions added, and the rest of the formula."""
        tokens = _read(tex)
        if set(DEFINING_COMMANDS).isdisjoint(tokens):
            return self, tex
        extended = copy(self)
        extended._macros = dict(self._macros)
        rest = take_definitions(tokens, extended._macros)
        _check_count(extended._macros)
        return extended, join(rest)

    def expand_own_macros(self, tokens: Tokens) -> Tokens:
        """Return the formula as one that a typesetter with no macros can convert."""
        own = {name: macro for name, macro in self._macros.items() if macro != SYNONYMS.get(name)}
        if {*own, r"\begin", r"\color", r"\textcolor"}.isdisjoint(tokens) or not own:
            return tokens
        try:
            return Expander(own).expand(tokens)
        except RecursionError as error:
            raise TexError(_TOO_DEEP) from error

    def convert(self, tex: str, *, display: bool = False) -> str:
        typesetter, rest = self.define(tex)
        try:
            tokens = Expander(typesetter._macros).expand(tokenise(rest))
            mathml = Rewriter(display=display).to_mathml(tokens)
        except RecursionError as error:
            raise TexError(_TOO_DEEP) from error
        for written, wanted in _TOUCH_UPS.items():
            mathml = mathml.replace(written, wanted)
        source = escape(tex.strip(), quote=False)
        opening = '<math display="block">' if display else "<math>"
        annotation = f'<annotation encoding="application/x-tex">{source}</annotation>'
        return f"{opening}<semantics>{mathml}{annotation}</semantics></math>"


def check_macros(macros: Mapping[str, str]) -> None:
    """Raise TexError if a macro has a bad name, or uses a command that doesn't exist."""
    typesetter = Typesetter(macros)
    for name in macros:
        try:
            typesetter.convert(f"\\{name}" + "{x}" * 9)
        except TexError as error:
            # Other errors may go away once the macro is used with real arguments.
            if str(error).startswith("Unknown command"):
                raise TexError(f"\\{name} is broken: {error}") from error


def _read(tex: str) -> Tokens:
    if len(tex) > MAX_FORMULA_LENGTH:
        raise TexError(f"a formula can have at most {MAX_FORMULA_LENGTH} characters.")
    return tokenise(tex)


def _check_count(macros: Mapping[str, Macro]) -> None:
    if len(macros) > MAX_MACROS + len(SYNONYMS):
        raise TexError(f"there can be at most {MAX_MACROS} macros.")


_PLAIN = Typesetter()


def typeset(tex: str, *, display: bool = False) -> str:
    """Convert TeX that the product itself wrote, which uses no course's macros."""
    return _PLAIN.convert(tex, display=display)
