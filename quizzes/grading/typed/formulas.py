"""Reads a formula over the variables and sums that an author names."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from quizzes.grading.typed.errors import Ambiguous, NotRead, Unreadable
from quizzes.grading.typed.expressions import Expression, Name, Operation, list_names, parse
from quizzes.grading.typed.functions import TOTALS
from quizzes.grading.typed.spelling import respell

NAME_PATTERN = r"^[^\W\d_]\w{0,19}$"
# Of each sort: variables, the variables of a point, and named sums.
MAX_NAMES = 12

_SUM_LIMITS = re.compile(
    r"Σ ?(?:\\limits)?_(?:\{[^{}]*\}|[ijk](?:=1)?)(?:\^(?:\{[^{}]*\}|\([nN]\)|[nN]))?"
)
_POINT_INDEX = re.compile(r"_i\b|_i(?=[a-z]_)|_\{i\}|ᵢ")
# Between two equals signs: the end of one formula and the label of another.
_NEXT_EQUATION = re.compile(r";|\b(?:or|and)\b|, ?[^\W\d][^()\[\]{}]*(?:\([^()]*\))?$")
_OTHER_SHAPES = {"ε": "ϵ", "θ": "ϑ", "μ": "µ", "ρ": "ϱ", "φ": "ϕ"}
_LONG_BAR = re.compile(r"\\(?:overline|bar)\{((?:[^{}]|\{[^{}]*\})+)\}")


class FormulaReader:
    """`points` names the variables that each data point has, and `sums` the sums over them."""

    def __init__(
        self, variables: Sequence[str], points: Sequence[str], sums: Mapping[str, str]
    ) -> None:
        self._points = points
        self._spellings = _list_spellings([*variables, *sums, *(["n"] if points else [])], points)
        self._meanings: dict[str, Expression] = {
            f"{name}bar": Operation("mean", (Name(name),)) for name in points
        }
        self._meanings |= {name: self.read_stored(f"sum({body})") for name, body in sums.items()}
        for name in sums:
            if used := set(list_names(self._meanings[name])) & set(sums):
                raise Unreadable(f"The sum {name} uses {min(used)}. Write that one out.")

    def read(self, text: str) -> Expression:
        """Return the formula. Of `dy/dx = 2x`, or of a chain of steps, only the result counts."""
        text = respell(text, self._spellings).rstrip(". ")
        if self._points:
            text = _POINT_INDEX.sub("", _SUM_LIMITS.sub("Σ", text))
            text = _LONG_BAR.sub(r"(mean(\1))", text)
        *steps, result = (side.strip() for side in re.split("[=≈]", text))
        if steps and result == "0" and _is_worked_out(steps[-1], self._spellings):
            raise Ambiguous("That is an equation. Give the formula alone, without “= 0”.")
        if any(_NEXT_EQUATION.search(step) for step in steps[1:]):
            raise Ambiguous("That is more than one formula. Give one.", stored_meaning=result)
        formula = parse(result, self._spellings)
        _check_totals(formula, self._points)
        return formula

    def expand(self, formula: Expression) -> Expression:
        """Write out the means and the named sums."""
        if isinstance(formula, Operation):
            return Operation(formula.operator, tuple(map(self.expand, formula.operands)))
        return self._meanings.get(formula.name, formula) if isinstance(formula, Name) else formula

    def read_stored(self, text: str) -> Expression:
        return self.expand(self.read(self.restate(text)))

    def restate(self, text: str) -> str:
        """Return a stored formula, with its meaning spelled out wherever it is now ambiguous."""
        # Each round settles one ambiguity, and a text has fewer of those than characters.
        for _ in range(len(text)):
            try:
                self.read(text)
            except Ambiguous as error:
                if error.stored_meaning is None:
                    raise
                text = error.stored_meaning.strip()
            else:
                break
        return text


def _list_spellings(names: Sequence[str], point_names: Sequence[str]) -> dict[str, str]:
    """Map each way to type a name to the name. A point's variable x also has its mean, xbar."""
    own = {name: name for name in (*names, *point_names)}
    # A name such as xₖ reaches the tokeniser as x_k.
    spellings = {respell(name): name for name in own if name.isalpha() and name != "π"}
    for name in names:
        spellings |= dict.fromkeys(_list_forms(name), name)
    for name in point_names:
        barred = [f"{name}\u0304", f"{name}\u0305", unicodedata.normalize("NFC", f"{name}\u0304")]
        commands = [rf"\bar {name}", rf"\overline {name}"]
        indexed = [f"{name}_{index}" for index in "jk"] + [f"{name}i", f"{name}[i]"]
        spellings |= dict.fromkeys([name, *indexed], name) | {"N": "n"}
        spellings |= dict.fromkeys([f"{name}bar", f"{name}_bar", *barred, *commands], f"{name}bar")
    # A name as the author wrote it is never another's spelling.
    return spellings | own


def _check_totals(node: Expression, points: Collection[str]) -> None:
    if isinstance(node, Name) and node.name in points:
        raise Unreadable(
            f"{node.name} differs from point to point, so it belongs inside a sum's brackets."
        )
    if isinstance(node, Operation) and node.operator not in TOTALS:
        for operand in node.operands:
            _check_totals(operand, points)
    elif isinstance(node, Operation) and not points:
        raise Unreadable("There is nothing to sum over here.")


def _is_worked_out(text: str, spellings: Mapping[str, str]) -> bool:
    """Tell a formula that was set to zero from a label, such as the b of `b = 0`."""
    try:
        return isinstance(parse(text, spellings), Operation)
    except NotRead:
        return False


def _list_forms(name: str) -> list[str]:
    if greek := _spell_greek(name):
        return greek
    parts = re.fullmatch(r"([^\W\d_]+)(?:_|(?=\d))(\w+)", name) or re.fullmatch(r"(.)(.+)", name)
    if not parts:
        return []
    stem, subscript = parts.groups()
    return [
        letter + lowered
        for letter in (stem, *_spell_greek(stem))
        for lowered in (subscript, f"_{subscript}", f"_{{{subscript}}}")
    ]


def _spell_greek(name: str) -> list[str]:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    try:
        letter = unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBD', 'MD')}")
    except KeyError:
        return []
    return [letter, f"\\{name}", f"\\var{name}", *_OTHER_SHAPES.get(letter, "")]
