"""The converter, and a way to put MathML of our own into what it writes."""

import re
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from courses.markup.tex.tokens import TexError

_CONVERTER = LatexToMathML(annotation=True, fancy_error=False, allow_unreliable_rendering=True)
_WHOLE = re.compile(r"<math[^>]*><semantics>(.*)<annotation.*", re.DOTALL)
# Letters and digits are all that the converter takes everywhere, \tag included.
_PLACEHOLDER = "slopewiseinsert"
_PLACED = re.compile(rf"<(mtext|mi|mo)\b[^>]*>{_PLACEHOLDER}(\d+)</\1>")


@lru_cache(maxsize=2000)
def can_convert(tex: str) -> bool:
    try:
        _CONVERTER.convert_with_local_state(tex, displaystyle=False)
    except LatexError:
        return False
    return True


class Converter:
    """Converts the pieces of one formula."""

    def __init__(self, *, display: bool) -> None:
        self._display = display
        self._inserts: dict[str, str] = {}

    def convert(self, tex: str) -> str:
        """Return one MathML element, without a <math> around it."""
        try:
            mathml = _CONVERTER.convert_with_local_state(tex, displaystyle=self._display)
        except LatexError as error:
            raise TexError(re.sub(r"^\d+: ", "", str(error))) from error
        whole = _WHOLE.fullmatch(mathml)
        element = whole[1] if whole else "<mrow></mrow>"
        return _PLACED.sub(lambda found: self._inserts.get(found[2], found[0]), element)

    def insert(self, mathml: str, command: str = r"\text") -> str:
        """Return TeX that converts to this MathML, in the role that the command gives it."""
        number = str(len(self._inserts))
        self._inserts[number] = mathml
        return f"{command}{{{_PLACEHOLDER}{number}}}"

    def style(self, tex: str, css: str) -> str:
        return self.insert(f'<mrow style="{css}">{self.convert(tex)}</mrow>')
